
/** @typedef {{at: number, role: string}} Mark */

/** A Timeline shows where the player is, and marks that lead to their moments. */
class Timeline {
  /** A click this many pixels from a mark means that mark. */
  static reach = 8;

  /** @param {number} length @param {(time: number) => void} goTo */
  constructor(length, goTo) {
    this.length = length;
    this.goTo = goTo;
    /** @type {Mark[]} */
    this.marks = [];
    this.head = el("span.head");
    this.legend = el("span.legend");
    this.track = el("div.track", { onclick: (event) => this.click(event) }, this.head);
  }

  /** @param {Mark[]} marks */
  setMarks(marks) {
    this.marks = marks.toSorted((a, b) => a.at - b.at);
    fill(this.track, this.head, this.marks.map((mark, i) => this.button(mark, i)));
    const roles = new Set(marks.map((mark) => mark.role));
    fill(this.legend, [...roles].sort().map((role) => el("span", {}, el(`i.${role}`), role)));
  }

  /** @param {Mark} mark @param {number} i */
  button(mark, i) {
    const title = `${mark.role} at ${seconds(mark.at)}`;
    const button = el(`button.mark.${mark.role}`, { title, ariaLabel: title, type: "button" });
    // A button is no wider than the gap to the next, so that none covers another.
    const gaps = [this.marks[i - 1], this.marks[i + 1]].map((other) => Math.abs((other?.at ?? Infinity) - mark.at));
    button.style.width = `min(${2 * Timeline.reach}px, ${this.percent(Math.min(...gaps))})`;
    button.style.left = this.percent(mark.at);
    button.onclick = () => this.goTo(mark.at);
    return button;
  }

  /** @param {MouseEvent} event */
  click(event) {
    if (event.target instanceof HTMLButtonElement) return;
    const box = this.track.getBoundingClientRect();
    const pixel = this.length / box.width;
    const time = (event.clientX - box.left) * pixel;
    const [nearest] = this.marks.toSorted((a, b) => Math.abs(a.at - time) - Math.abs(b.at - time));
    this.goTo(nearest && Math.abs(nearest.at - time) <= Timeline.reach * pixel ? nearest.at : time);
  }

  /** @param {number} time */
  show(time) {
    this.head.style.left = this.percent(time);
  }

  /** @param {number} time */
  percent(time) {
    return `${Math.min(time / this.length, 1) * 100}%`;
  }
}
