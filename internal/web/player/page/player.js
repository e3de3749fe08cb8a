
/** @typedef {{path: string, at: number, role: string, context?: boolean}} Still */
/** @typedef {{start: number, end: number, text: string}} Line */
/** @typedef {{name: string, path?: string, text?: string}} Asset */

/**
 * @typedef {object} PlayerClip
 * @property {number} length
 * @property {VideoFile} [video]
 * @property {string} [audio]
 * @property {Still[]} [stills]
 * @property {Line[]} [lines]
 * @property {string} [no_transcript]
 * @property {Asset[]} [assets]
 */

/** The player's keys, for a page's list of keys. */
const playerKeys = [
  ["space", "play or pause"],
  [", .", "back or forward one frame"],
  ["← →", "back or forward one second"],
  ["[ ]", "previous and next mark on the timeline"],
];

/**
 * A Player is the video, its timeline and its transcript. When it is paused, it shows the frame
 * that a build extracts for its time. Without a video it shows stills, or only plays audio.
 */
class Player {
  /** @param {PlayerClip} clip */
  static canShow(clip) {
    return Boolean(clip.video || clip.audio || clip.stills);
  }

  /** @param {PlayerClip} clip @param {string} [streamURL] where a served page finds the clip's Stream */
  constructor(clip, streamURL) {
    this.clip = clip;
    /** The moment shown, counted from the span's start as annotations are. */
    this.time = 0;
    this.frame = 0;
    this.playing = false;
    /** The last moment that may be seen or heard. */
    this.limit = Infinity;
    this.soughtAt = 0;
    /** Whether the canvas has the paused frame. */
    this.covered = false;
    this.frames = clip.video && new Frames(clip.video, clip.length);
    this.neighbours = clip.video && streamURL
      ? new Neighbours(fileURL(clip.video.path), streamURL, () => this.coverFromNeighbours())
      : undefined;
    const path = clip.video?.path ?? clip.audio;
    this.media = path ? this.mediaElement(path) : undefined;
    this.seeker = this.frames && this.media instanceof HTMLVideoElement ? this.seekerOf(this.media, this.frames) : undefined;
    this.canvas = el("canvas", { hidden: true });
    this.missed = el("p.lost.overlay");
    this.seeking = el("p.seeking.overlay", {}, "Seeking…");
    this.seekingTimer = 0;
    this.waiting = el("p.lost.overlay", {}, "The server does not answer. The clip comes back when it does.");
    this.screen = el("div.screen", { onclick: () => this.toggle(), role: "img", ariaLabel: "The clip" },
      this.media, this.canvas, clip.audio && el("p.lost", {}, "Audio only"));

    this.lines = (clip.lines ?? []).map((line) => ({ ...line, node: this.lineButton(line) }));
    this.transcript = el("div.transcript", { role: "group", ariaLabel: "Transcript" },
      this.lines.length ? this.lines.map((line) => line.node) : el("p.quiet", {}, clip.no_transcript));
    this.timeline = new Timeline(clip.length, (time) => this.pauseAt(time));
    this.clock = el("span.clock");
    this.playButton = el("button.play", { onclick: () => this.toggle(), title: "Play or pause (space)" }, "Play");
    this.node = el("section.player", { ariaLabel: "Player" },
      this.screen, this.transcript, el("div.timeline", {}, this.timeline.track, this.controls()));
    this.report(0);
    if (this.frames?.isSource) this.keepToSpan();
  }

  /** A source opens at its own start and plays on to its own end, neither of which need be the clip's. */
  keepToSpan() {
    this.limit = this.clip.length;
    this.canvas.hidden = false;
    this.seek(0);
  }

  /** @param {string} path */
  mediaElement(path) {
    const media = el(this.frames ? "video" : "audio", { src: fileURL(path), preload: "auto" });
    const advice = this.frames?.isSource
      ? "This browser cannot play the source, or it has moved. Run 'benchcut review' again; 'benchcut build' makes clips."
      : `${path} cannot be played. 'benchcut verify' tells whether it is missing or damaged.`;
    const giveUp = () => fill(this.screen, el("p.lost", {}, advice));
    media.onerror = afterOutage(() => this.reload(), giveUp, () => this.screen.append(this.waiting));
    media.ontimeupdate = () => media.paused || this.stopAtLimit() || this.report(this.playingTime());
    media.onplaying = () => {
      this.uncover();
      this.watchLimit();
    };
    // The clip's end and a keyboard's media keys start and stop it too.
    media.onplay = media.onpause = () => {
      if (media.paused === this.playing) this.toggle();
      this.playButton.textContent = this.playing ? "Pause" : "Play";
    };
    media.onseeked = () => this.uncover();
    return media;
  }

  /** @param {HTMLVideoElement} video @param {Frames} frames */
  seekerOf(video, frames) {
    return new Seeker(video, frames, {
      landed: () => this.cover(video, video.videoWidth, video.videoHeight),
      missed: () => this.miss(video, frames),
    });
  }

  /**
   * Decodes a frame that the video element does not reach, or else says why it is not shown. Chromium
   * drops a frame that starts within a millisecond of the one before.
   * @param {HTMLVideoElement} video @param {Frames} frames
   */
  async miss(video, frames) {
    const sought = this.soughtAt;
    await this.neighbours?.surround(this.frame, frames.last);
    if (this.covered || this.soughtAt !== sought) return;
    const canSeek = video.seekable.length > 0 && video.seekable.end(0) > 0;
    this.missed.textContent = "This frame cannot be shown, because " + (canSeek
      ? "the browser skips it. Try the frame before or after it." +
        (frames.isSource ? " If the source has changed, run 'benchcut review' again." : "")
      : "the video does not seek. Open the page from disk, or from a server that answers range requests.");
    this.seeking.remove();
    this.canvas.after(this.missed);
  }

  /** Loads the clip again, and comes back to the same frame. */
  reload() {
    if (!this.media?.hasAttribute("src")) return; // the player is closed
    this.waiting.remove();
    this.neighbours?.restart();
    this.media.load();
    this.playButton.textContent = "Play";
    this.pauseAt(this.time);
  }

  /** Whether the screen has failed to show the frame that the clock names. */
  isStuck() {
    if (!this.media || !this.frames) return false;
    const late = !this.covered && performance.now() - this.soughtAt > 2000;
    return Boolean(this.media.error) || this.missed.isConnected || late;
  }

  /** Keeps all that follows a moment out of the video, the audio and the transcript. @param {number} limit */
  limitTo(limit) {
    if (limit === this.limit) return;
    this.limit = limit;
    const said = this.lines.filter((line) => line.end <= limit);
    if (this.lines.length) fill(this.transcript, said.map((line) => line.node));
    if (this.time > limit) this.pauseAt(limit);
    else if (this.playing) this.watchLimit();
  }

  stopAtLimit() {
    // A little early, since the video plays on until the next check.
    const reached = this.playing && this.playingTime() >= this.limit - 0.04;
    if (reached) this.pauseAt(this.limit);
    return reached;
  }

  /** The element itself tells its time only four times a second. */
  watchLimit() {
    if (this.playing && this.limit < Infinity && !this.stopAtLimit()) requestAnimationFrame(() => this.watchLimit());
  }

  /** @param {Line} line */
  lineButton(line) {
    const content = [el("time", {}, line.start.toFixed(1)), el("span", {}, line.text)];
    return el("button.line", { onclick: () => this.seek(line.start) }, content);
  }

  controls() {
    /** @param {number} by @param {string} text @param {string} title */
    const stepper = (by, text, title) => el("button", { onclick: () => this.step(by), title, ariaLabel: title }, text);
    return el("p.controls", {},
      this.media && this.playButton,
      this.frames && [stepper(-1, "‹", "Previous frame (,)"), stepper(1, "›", "Next frame (.)")],
      this.clock, this.timeline.legend);
  }

  /** The actions of playerKeys. @returns {Record<string, () => void>} */
  shortcuts() {
    return {
      " ": () => this.toggle(),
      ",": () => this.step(-1),
      ".": () => this.step(1),
      ArrowLeft: () => this.seek(this.time - 1),
      ArrowRight: () => this.seek(this.time + 1),
      "[": () => this.stepMark(-1),
      "]": () => this.stepMark(1),
    };
  }

  playingTime() {
    return (this.seeker?.queued ?? this.media?.currentTime ?? 0) + (this.frames?.zero ?? 0);
  }

  toggle() {
    if (!this.media) return;
    if (this.playing) return this.pause();
    this.playing = true;
    const atEnd = this.time >= this.limit || (this.frames ? this.frame === this.frames.last : this.media.ended);
    if (atEnd || this.frames) this.seek(atEnd ? 0 : this.time);
    this.media.play().catch(() => {}); // a pause or another clip came first
  }

  /** Stops on a known frame: a video that is merely paused may show one beside its time. */
  pause() {
    if (this.playing) this.pauseAt(this.playingTime());
  }

  /** @param {number} time */
  pauseAt(time) {
    this.playing = false;
    this.media?.pause();
    this.seek(time);
  }

  /** The time that names the frame on screen, which is paused for it. */
  markedTime() {
    this.pause();
    return this.frames?.timeOf(this.frame);
  }

  /** @param {number} by frames */
  step(by) {
    this.pause();
    if (this.frames) this.pauseAt(this.frames.timeOf(clamp(this.frame + by, 0, this.frames.last)));
  }

  /** @param {number} by 1 or -1 */
  stepMark(by) {
    const now = this.playing ? this.playingTime() : this.time;
    const ahead = this.timeline.marks.filter((mark) => (mark.at - now) * by > Frames.tolerance);
    this.pauseAt(ahead.at(by > 0 ? 0 : -1)?.at ?? now);
  }

  /** @param {number} time */
  seek(time) {
    this.report(clamp(time, 0, Math.min(this.clip.length, this.limit)));
    this.soughtAt = performance.now();
    if (!this.media) return;
    this.covered = false;
    this.seeker?.cancel();
    if (!this.seeker) this.media.currentTime = this.time;
    else if (this.playing) this.seeker.cue(this.frame);
    else if (!this.coverFromNeighbours()) {
      this.seeker.show(this.frame);
      // The last picture must not stand for long under the new frame's number.
      this.seekingTimer ||= setTimeout(() => this.missed.isConnected || this.canvas.after(this.seeking), 150);
    }
  }

  /** Shows the paused frame if it is still to be shown and has been decoded, and reports whether it did. */
  coverFromNeighbours() {
    const decoded = this.neighbours?.pictures.get(this.frame);
    if (!decoded || this.playing || this.covered) return false;
    this.seeker?.cancel();
    this.cover(decoded, decoded.width, decoded.height);
    return true;
  }

  /**
   * Shows the paused frame in front of the video element. Even when the element holds that frame,
   * Chromium on a busy machine can leave an earlier one on screen.
   * @param {CanvasImageSource} source @param {number} width @param {number} height
   */
  cover(source, width, height) {
    Object.assign(this.canvas, { width, height, hidden: false });
    this.canvas.getContext("2d")?.drawImage(source, 0, 0, width, height);
    this.covered = true;
    this.shown();
  }

  /** Shows the video element again, once it is where it is to play from. */
  uncover() {
    if (!this.playing || this.seeker?.isPending()) return;
    this.canvas.hidden = true;
    this.shown();
  }

  shown() {
    clearTimeout(this.seekingTimer);
    this.seekingTimer = 0;
    this.seeking.remove();
    this.missed.remove();
    this.screen.dataset.frame = String(this.frame);
    if (this.frames && !this.playing && this.node.isConnected) this.neighbours?.surround(this.frame, this.frames.last);
  }

  /** Brings all but the video element to a time. @param {number} time */
  report(time) {
    this.time = time;
    this.frame = this.frames?.at(time) ?? 0;
    this.timeline.show(time);
    const frame = this.frames ? `frame ${this.frame} · ` : "";
    this.clock.textContent = `${frame}${Math.max(time, 0).toFixed(3)} / ${seconds(this.clip.length)}`;
    for (const { node, start, end } of this.lines) {
      const now = start <= time && time < end;
      if (now && !node.classList.contains("now")) {
        this.transcript.scrollTop = node.offsetTop - this.transcript.clientHeight / 3;
      }
      node.classList.toggle("now", now);
    }
    if (!this.frames && this.clip.stills) {
      const [nearest] = this.clip.stills.filter((still) => still.at <= this.limit)
        .sort((a, b) => Math.abs(a.at - time) - Math.abs(b.at - time));
      fill(this.screen, nearest && picture(nearest.path, `The still at ${seconds(nearest.at)}`));
    }
  }

  /** Gives the decoders back at once; a browser allows only so many. */
  close() {
    this.neighbours?.close();
    this.seeker?.cancel();
    this.playing = false;
    if (!this.media) return;
    this.media.onerror = this.media.onpause = null;
    this.media.removeAttribute("src");
    this.media.load();
  }
}
