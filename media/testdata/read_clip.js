// Reads a numbered clip as read_clip.py does, in a <video> element. Frames are given by their times.
async (/** @type {string} */ base64, /** @type {number[]} */ times, /** @type {number[]} */ wanted) => {
  const video = Object.assign(document.createElement("video"), { muted: true });
  document.body.append(video);
  const bytes = Uint8Array.from(atob(base64), c => c.charCodeAt(0));
  const next = (/** @type {string} */ event) => new Promise((resolve, reject) => {
    video.addEventListener(event, resolve, { once: true });
    video.onerror = () => reject(new Error(video.error?.message));
  });
  const load = () => {
    video.src = URL.createObjectURL(new Blob([bytes], { type: "video/mp4" }));
    return next("loadeddata");
  };
  const canvas = new OffscreenCanvas(160, 90).getContext("2d", { willReadFrequently: true });
  if (!canvas) throw new Error("the browser has no 2D canvas");
  // The picture's number, and the place in the clip that the browser gives it.
  const look = () => {
    const frame = new VideoFrame(video);
    canvas.drawImage(frame, 0, 0, 160, 90);
    const index = times.findLastIndex(t => t <= frame.timestamp / 1e6 + 0.001);
    frame.close();
    let number = 0;
    for (let bit = 0; bit < 16; bit++) number |= Number(canvas.getImageData(10 * bit + 5, 3, 1, 1).data[1] > 127) << bit;
    return { index, number };
  };

  // A busy machine drops frames in playback, so -1 stands for one that was not seen.
  const played = times.map(() => -1);
  await load();
  const watch = () => {
    const { index, number } = look();
    played[index] = number;
    video.requestVideoFrameCallback(watch);
  };
  const ended = next("ended");
  video.requestVideoFrameCallback(watch);
  await Promise.all([video.play(), ended]);
  const seen = [...played];

  const sought = [];
  for (const index of wanted) {
    await load();
    video.currentTime = times[index] + 0.005;
    await next("seeked");
    // The new frame is put up a moment after the event.
    for (let tries = 0; look().index !== index && tries < 500; tries++) await new Promise(r => setTimeout(r, 10));
    sought.push(look().number);
  }
  return { played: seen, sought };
}
