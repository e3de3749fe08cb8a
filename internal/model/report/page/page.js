// Leads from a figure to its items. Each run's answers stay packed until one of its cells is opened.
"use strict";

/**
 * @typedef {object} Asking One request about an item, and its reply.
 * @property {string} gold
 * @property {string} [pred]
 * @property {string} [said]
 * @property {boolean} [stale] The build no longer has what was shown.
 * @property {boolean} [unread] Some part of the item's answer could not be read.
 * @property {string} [read_by] The model that read the answer from the reply.
 * @property {string[]} [references] The gold of a caption.
 * @property {Spans} [spans]
 *
 * @typedef {object} Spans An answer's spans and the gold's, in seconds.
 * @property {number} length Of the clip, or 0 if that is not known.
 * @property {number[][]} gold
 * @property {number[][]} pred The best first.
 * @property {number} iou Of the first.
 *
 * @typedef {object} Metric
 * @property {string} key
 * @property {number[]} [scale] What the credits 0 and 1 stand for.
 * @property {boolean} [corpus] No item has a credit by itself.
 *
 * @typedef {object} Item
 * @property {string} id
 * @property {number[]} in Its columns.
 * @property {(number | null)[]} earned By metric.
 * @property {Asking[]} askings One, or one for each rotation of the options.
 *
 * @typedef {{columns: string[], metrics: Metric[], items: Item[]}} Answers
 * @typedef {{kind: string, lines?: number[], link?: string}} Part
 * @typedef {{lines: string[], parts: Part[], requests: Record<string, number[][]>}} Shown
 */

const pageSize = 50;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function byID(id, type) {
  const node = document.getElementById(id);
  if (!(node instanceof type)) throw new Error(`the page has no ${id}`);
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/**
 * Reads a script element that holds JSON, gzipped, as a string of base64.
 * @param {string} id
 * @returns {Promise<unknown>}
 */
function unpack(id) {
  let value = unpacked.get(id);
  if (!value) {
    const bytes = Uint8Array.from(atob(JSON.parse(byID(id, HTMLScriptElement).text)), (c) => c.charCodeAt(0));
    value = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
    unpacked.set(id, value);
  }
  return value;
}

const panel = byID("panel", HTMLDialogElement);
const runChoice = byID("run", HTMLSelectElement);
const filter = byID("filter", HTMLSelectElement);
const list = byID("items", HTMLDivElement);
const more = byID("more", HTMLButtonElement);

let cell = { column: "", metric: "" };

/** @param {HTMLButtonElement} button */
function openCell(button) {
  const { runs = "", column = "", metric = "" } = button.dataset;
  cell = { column, metric };
  const model = button.closest("tr")?.cells[0].textContent;
  byID("panel-title", HTMLHeadingElement).textContent = `${model}: ${metric}, ${column}`;
  runChoice.replaceChildren(
    ...runs.split(" ").map((run) => new Option(byID(`answers-${run}`, HTMLScriptElement).dataset.title, run)),
  );
  filter.value = "all";
  list.replaceChildren();
  panel.showModal();
  void listItems();
}

async function listItems() {
  const run = runChoice.value;
  const answers = /** @type {Answers} */ (await unpack(`answers-${run}`));
  if (run !== runChoice.value) return;
  const column = answers.columns.indexOf(cell.column);
  const metric = answers.metrics.findIndex(({ key }) => key === cell.metric);
  for (const option of filter.options) {
    option.disabled = Boolean(answers.metrics[metric].corpus) && ["right", "wrong"].includes(option.value);
  }
  const inCell = answers.items.filter((item) => item.in.includes(column));
  /** @type {Record<string, (item: Item) => boolean>} */
  const filters = {
    all: () => true,
    right: (item) => item.earned[metric] === 1,
    wrong: (item) => (item.earned[metric] ?? 1) < 1,
    unparsed: (item) => item.askings.some((asking) => asking.unread),
  };
  const items = inCell.filter(filters[filter.value]);
  byID("count", HTMLSpanElement).textContent = `${items.length} of ${inCell.length} items` +
    (answers.metrics[metric].corpus ? `. ${cell.metric} is a figure of them all, so none has a credit of its own.` : "");

  list.replaceChildren();
  const showMore = () => {
    const from = list.childElementCount;
    list.append(...items.slice(from, from + pageSize)
      .map((item) => itemView(item, creditView(item.earned[metric], answers.metrics[metric]), run)));
    more.hidden = list.childElementCount === items.length;
  };
  more.onclick = showMore;
  showMore();
}

/**
 * @param {number | null} credit
 * @param {Metric} metric
 * @returns {HTMLElement | string}
 */
function creditView(credit, { scale, corpus }) {
  if (corpus) return "";
  if (credit === null) return make("span", { className: "unknown" }, "no verdict");
  const [low, high] = scale ?? [0, 1];
  const className = { 0: "wrong", 1: "right" }[credit] ?? "partial";
  const score = `${+(low + credit * (high - low)).toFixed(3)} of ${high}`;
  return make("span", { className }, scale || className === "partial" ? score : className);
}

/**
 * @param {Item} item
 * @param {HTMLElement | string} credit
 * @param {string} run
 * @returns {HTMLElement}
 */
function itemView(item, credit, run) {
  const [{ spans }, reader] = [item.askings[0], item.askings.find((a) => a.read_by)?.read_by];
  const view = make("details", { className: "item" }, make("summary", {},
    credit,
    make("span", { className: "id" }, item.id),
    make("span", { className: "pred" }, `answer ${item.askings.map((a) => a.pred ?? "unparsed").join(" / ")}`),
    make("span", { className: "gold" }, `gold ${item.askings.map((a) => a.gold).join(" / ")}`),
    reader ? make("span", { className: "reader" }, `read by the model ${reader}`) : "",
    spans ? spansView(spans) : "",
  ));
  view.addEventListener("toggle", async () => view.append(...(await askingsView(item, run))), { once: true });
  return view;
}

/**
 * @param {Item} item
 * @param {string} run
 * @returns {Promise<HTMLElement[]>}
 */
async function askingsView(item, run) {
  const number = byID(`answers-${run}`, HTMLScriptElement).dataset.shown;
  const shown = number === "-1" ? undefined : /** @type {Shown} */ (await unpack(`shown-${number}`));
  return item.askings.flatMap((asking, rotation) => {
    const which = item.askings.length > 1 ? ` in rotation ${rotation + 1}` : "";
    let saw = [make("p", {}, "This report was made without the build that the run asked about.")];
    if (shown && asking.stale) saw = [make("p", {}, "The build no longer has what this request showed.")];
    const parts = shown && !asking.stale ? shown.requests[item.id][rotation].map((i) => partView(shown, i)) : saw;
    return [
      make("h4", {}, `What the model said${which}`),
      make("pre", { className: "said" }, asking.said ?? ""),
      ...(asking.references
        ? [make("h4", {}, "References"), make("pre", { className: "references" }, asking.references.join("\n"))]
        : []),
      make("h4", {}, `What it saw${which}`),
      make("div", { className: "saw" }, ...parts),
    ];
  });
}

/**
 * @param {Shown} shown
 * @param {number} index
 * @returns {HTMLElement}
 */
function partView(shown, index) {
  const { kind, lines = [], link = "" } = shown.parts[index];
  const name = link.slice(link.lastIndexOf("/") + 1);
  if (kind === "image") return make("a", { href: link, target: "_blank" }, make("img", { src: link, alt: name }));
  if (kind === "sound") return make("audio", { src: link, controls: true, preload: "none" });
  if (kind === "video") return make("video", { src: link, controls: true, preload: "metadata" });
  const text = make("pre", {}, lines.map((line) => shown.lines[line]).join(""));
  if (/^\[[\d.]+ s\]$/.test(text.textContent ?? "")) text.className = "timestamp"; // so that frames stand in rows
  return kind === "system" ? make("div", { className: "system" }, make("small", {}, "System message"), text) : text;
}

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element && event.target.closest("button[data-runs]");
  if (button instanceof HTMLButtonElement) openCell(button);
});
runChoice.addEventListener("change", listItems);
filter.addEventListener("change", listItems);
