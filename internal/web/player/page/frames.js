
/**
 * @typedef {object} VideoFile
 * @property {string} path
 * @property {boolean} [is_source] the file may have frames before and after these
 * @property {boolean} [needs_chromium] no other browser is known to find the right frames in it
 * @property {number} first
 * @property {{frames: number, length: number, period?: number}[]} runs
 * @property {number | null} zero the file's time 0, counted from the span's start
 */

/** Frames converts between a frame's number, the video element's time and an annotation's time. */
class Frames {
  /** A time this close before a frame's own names that frame, as it does in a build. */
  static tolerance = 1e-6;
  /** How far the timestamp that a browser reports may be from a frame's own. */
  static rounding = 0.003;

  /** @param {VideoFile} video @param {number} length of the span */
  constructor(video, length) {
    this.length = length;
    this.isSource = Boolean(video.is_source);
    this.zero = video.zero ?? 0;
    /** When each frame comes on screen, in the video element's time. */
    this.starts = [video.first];
    for (const run of video.runs) {
      const from = this.starts[this.starts.length - 1];
      for (let i = 1; i <= run.frames; i++) {
        const { period, length, frames } = run;
        this.starts.push(period ? this.starts[this.starts.length - period] + length : from + (length * i) / frames);
      }
    }
    this.last = this.starts.length - 1;
  }

  /** The frame that a build extracts for an annotation's time. @param {number} time */
  at(time) {
    return this.playingAt(time - this.zero);
  }

  /** The frame on screen at a time of the video element. @param {number} videoTime */
  playingAt(videoTime) {
    let [low, high] = [0, this.last];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.starts[middle] <= videoTime + Frames.tolerance) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  /**
   * The frame that has a timestamp which a browser has rounded, or -1 for a frame of a source that is none of these.
   * @param {number} timestamp
   */
  nearest(timestamp) {
    const frame = this.playingAt(timestamp);
    const next = this.starts[frame + 1] ?? Infinity;
    const nearest = next - timestamp < timestamp - this.starts[frame] ? frame + 1 : frame;
    return this.isSource && Math.abs(this.starts[nearest] - timestamp) > Frames.rounding ? -1 : nearest;
  }

  /**
   * Where to seek for a frame: just after its own timestamp, since browsers round times down.
   * @param {number} frame
   * @param {number} [margin] seconds
   */
  videoTime(frame, margin = 0.001) {
    const duration = (this.starts[frame + 1] ?? Infinity) - this.starts[frame];
    return this.starts[frame] + Math.min(margin, duration / 3);
  }

  /**
   * The time to store for a frame: its midpoint, as a whole millisecond, which
   * no reader's rounding turns into a neighbour.
   * @param {number} frame
   */
  timeOf(frame) {
    const from = frame === 0 ? 0 : this.starts[frame] + this.zero;
    const to = frame === this.last ? this.length : this.starts[frame + 1] + this.zero;
    const middle = (from + to) / 2;
    const rounded = Math.floor((middle + Frames.tolerance) * 1000) / 1000;
    return this.at(rounded) === frame ? rounded : +middle.toFixed(6);
  }
}
