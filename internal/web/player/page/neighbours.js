
/** @typedef {{offset: number, size: number, frame: number, key?: boolean}} Packet */
/** @typedef {{codec: string, description: string, packets: Packet[]}} Stream */

/**
 * Neighbours keeps the frames around a paused one decoded. A video element decodes from the last
 * keyframe at every seek, which can take several times as long as a step may. Only a page that is
 * served can read a clip's bytes; wherever a frame is not here, the player seeks.
 */
class Neighbours {
  /** How many frames are kept on each side. More are decoded when half of them are used up. */
  static reach = 30;
  static widest = 960;

  /** @param {string} videoURL @param {string} streamURL @param {() => void} onDecoded */
  constructor(videoURL, streamURL, onDecoded) {
    this.videoURL = videoURL;
    this.streamURL = streamURL;
    this.onDecoded = onDecoded;
    /** @type {Map<number, ImageBitmap>} */
    this.pictures = new Map();
    this.centre = 0;
    this.busy = false;
    this.stopped = typeof VideoDecoder === "undefined";
    /** @type {Stream | undefined} */
    this.stream = undefined;
  }

  /** @param {number} frame @param {number} last the clip's last frame */
  async surround(frame, last) {
    this.centre = frame;
    if (this.busy) return;
    this.busy = true;
    try {
      while (!this.stopped && this.lacking(Neighbours.reach / 2, last).length) {
        await this.decode(this.lacking(Neighbours.reach, last));
        this.onDecoded();
      }
    } catch {
      this.stopped = true; // seeking still works
    }
    this.busy = false;
  }

  /** @param {number} reach @param {number} last */
  lacking(reach, last) {
    const near = range(Math.max(this.centre - reach, 0), Math.min(this.centre + reach, last));
    return near.filter((frame) => !this.pictures.has(frame));
  }

  /** @param {number[]} frames ascending */
  async decode(frames) {
    this.forget((frame) => Math.abs(frame - this.centre) > Neighbours.reach);
    const stream = (this.stream ??= /** @type {Stream} */ (await (await fetch(this.streamURL)).json()));
    const wanted = new Set(frames);
    const from = stream.packets.findLastIndex((packet) => packet.key && packet.frame <= frames[0]);
    const to = stream.packets.findLastIndex((packet) => wanted.has(packet.frame));
    const chunks = await this.read(stream.packets.slice(from, to + 1));

    /** @type {Promise<void>[]} */
    const kept = [];
    const decoder = new VideoDecoder({
      // Each packet was given its frame's number as its timestamp, so no frame can pass for another.
      output: (frame) => (wanted.delete(frame.timestamp) ? kept.push(this.keep(frame)) : frame.close()),
      error: () => {}, // flush reports it
    });
    const description = Uint8Array.from(atob(stream.description), (c) => c.charCodeAt(0));
    decoder.configure({ codec: stream.codec, description });
    for (const chunk of chunks) decoder.decode(chunk);
    await decoder.flush();
    decoder.close();
    await Promise.all(kept);
    if (wanted.size) throw new Error("the decoder left frames out");
  }

  /** @param {Packet[]} packets */
  async read(packets) {
    const first = Math.min(...packets.map((packet) => packet.offset));
    const end = Math.max(...packets.map((packet) => packet.offset + packet.size));
    // Through the browser's cache, this would wait for the video element's own request to end.
    const response = await fetch(this.videoURL, { cache: "no-store", headers: { Range: `bytes=${first}-${end - 1}` } });
    const bytes = await response.arrayBuffer();
    return packets.map(({ offset, size, frame, key }) => {
      const data = new Uint8Array(bytes, offset - first, size);
      return new EncodedVideoChunk({ type: key ? "key" : "delta", timestamp: frame, data });
    });
  }

  /** @param {VideoFrame} frame */
  async keep(frame) {
    const { timestamp, displayWidth, displayHeight } = frame;
    const scale = Math.min(Neighbours.widest / Math.max(displayWidth, displayHeight), 1);
    const size = { resizeWidth: Math.round(displayWidth * scale), resizeHeight: Math.round(displayHeight * scale) };
    const bitmap = await createImageBitmap(frame, size).finally(() => frame.close());
    if (this.stopped) bitmap.close();
    else this.pictures.set(timestamp, bitmap);
  }

  /** @param {(frame: number) => boolean} unwanted */
  forget(unwanted) {
    for (const [frame, bitmap] of this.pictures) {
      if (!unwanted(frame)) continue;
      bitmap.close();
      this.pictures.delete(frame);
    }
  }

  /** Tries again after a failure, which may have been the server's. */
  restart() {
    this.stopped = typeof VideoDecoder === "undefined";
  }

  close() {
    this.stopped = true;
    this.forget(() => true);
  }
}
