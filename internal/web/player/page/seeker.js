/**
 * A Seeker moves a video element to a frame, and checks that it got there. The "seeked" event does
 * not tell: it can come before the frame does, and it also comes when a server without range
 * requests has left the element at the clip's start.
 */
class Seeker {
  /** How long the frame may take after "seeked", in milliseconds. */
  static patience = 500;

  /**
   * @param {HTMLVideoElement} video
   * @param {Frames} frames
   * @param {{landed: () => void, missed: () => void}} on a frame that was missed may still land
   */
  constructor(video, frames, on) {
    this.video = video;
    this.frames = frames;
    this.on = on;
    /** The frame to report, if any. @type {number | undefined} */
    this.wanted = 0;
    /** The frame that the element holds, by that frame's own timestamp. @type {number | undefined} */
    this.held = undefined;
    /** The time to seek to when the present seek ends. @type {number | undefined} */
    this.queued = undefined;
    this.retried = false;
    this.timer = 0;
    this.watch();
    video.addEventListener("emptied", () => (this.held = undefined));
    video.addEventListener("loadeddata", () => this.expect());
    video.addEventListener("seeked", () => (this.queued === undefined ? this.expect() : this.moveTo(this.queued)));
  }

  /** Goes to a frame, and reports whether it landed. @param {number} frame */
  show(frame) {
    this.wanted = frame;
    this.retried = false;
    this.moveTo(this.frames.videoTime(frame));
  }

  /** Goes to a frame for playback, which needs no report. @param {number} frame */
  cue(frame) {
    this.wanted = undefined;
    this.moveTo(this.frames.videoTime(frame));
  }

  cancel() {
    this.wanted = this.queued = undefined;
  }

  /** Whether the element has yet to reach the last time that it was given. */
  isPending() {
    return this.queued !== undefined || this.video.seeking || this.video.readyState < this.video.HAVE_CURRENT_DATA;
  }

  /** @param {number} time */
  moveTo(time) {
    // Firefox's decoder can fail when one seek interrupts another.
    this.queued = this.video.seeking ? time : undefined;
    if (this.queued === undefined) this.video.currentTime = time;
    this.expect(); // an element that cannot seek at all sends no event
  }

  watch() {
    this.video.requestVideoFrameCallback((_, { mediaTime }) => {
      this.watch();
      this.held = this.frames.nearest(mediaTime);
      this.check();
    });
  }

  expect() {
    // A new frame is reported before the next animation frame. One that was held already is not.
    requestAnimationFrame(() => this.check());
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), Seeker.patience);
  }

  check() {
    if (this.wanted !== undefined && this.held === this.wanted && !this.isPending()) this.on.landed();
  }

  /** A frame that arrives during the report of the one before goes unreported, so ask twice. */
  retry() {
    if (this.wanted === undefined || this.held === this.wanted || this.isPending()) return;
    if (this.retried) return this.on.missed();
    this.retried = true;
    // A seek to the time that the element already has is skipped.
    this.moveTo(this.frames.videoTime(this.wanted, 0.002));
  }
}
