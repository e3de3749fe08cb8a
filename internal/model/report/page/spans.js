
/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {SVGElement}
 */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/**
 * Round times from 0 to an end.
 * @param {number} end
 * @returns {number[]}
 */
function ticksTo(end) {
  const most = 8;
  const power = 10 ** Math.floor(Math.log10(end / most));
  const step = power * ([1, 2, 5].find((factor) => factor * power * most >= end) ?? 10);
  return Array.from({ length: Math.floor(end / step + 1e-9) + 1 }, (_, i) => +(i * step).toPrecision(6));
}

/**
 * Draws an answer's spans below the gold's, on the clip's time axis. A span that leaves the clip is cut at the
 * axis's end, so that a wild one does not shrink the others.
 * @param {Spans} spans
 * @returns {SVGElement}
 */
function spansView({ length, gold, pred, iou }) {
  const end = Math.max(length, ...(length ? gold : [...gold, ...pred]).flat()) || 1;
  const share = (/** @type {number} */ time) => 100 * Math.min(Math.max(time / end, 0), 1);
  /** @type {(span: number[], kind: string, y: number) => SVGElement} */
  const bar = ([from, to], kind, y) => shape("rect", {
    class: kind, y, height: 10, rx: 2,
    x: `${share(Math.min(from, to))}%`, width: `${Math.max(Math.abs(share(to) - share(from)), 0.3)}%`,
  }, shape("title", {}, `${from}–${to} s`));
  const overlap = `IoU ${iou.toFixed(3)}`;
  const name = `The answer against the gold: ${overlap}`;
  return shape("svg", { class: "spans", height: 48, role: "img", "aria-label": name },
    ...ticksTo(end).flatMap((time) => [
      shape("line", { x1: `${share(time)}%`, x2: `${share(time)}%`, y1: 2, y2: 32 }),
      shape("text", { x: `${share(time)}%`, y: 44, "text-anchor": "middle" }, `${time} s`),
    ]),
    shape("line", { x1: 0, x2: "100%", y1: 32, y2: 32 }),
    shape("text", { x: -8, y: 13, "text-anchor": "end" }, "gold"),
    shape("text", { x: -8, y: 27, "text-anchor": "end" }, "answer"),
    shape("text", { x: "100%", dx: 12, y: 27 }, pred.length ? overlap : "no span"),
    ...gold.map((span) => bar(span, "gold", 4)),
    ...pred.map((span, rank) => bar(span, rank ? "pred later" : "pred", 18)).reverse(),
  );
}
