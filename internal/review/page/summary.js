
/**
 * A clip's line in the list.
 * @typedef {object} Row
 * @property {string} id
 * @property {string} status
 * @property {string} [reason]
 * @property {string} [next]
 * @property {number} items
 * @property {string} [label]
 * @property {string[]} [warnings]
 * @property {string} [path] of its thumbnail
 * @property {number} index
 * @property {string} [text] what a search looks at, once one has
 */

/** @typedef {{title: string, answer: {kind: string, min: number, max: number}}} Task */
/** @typedef {{rule: string, item?: string, message: string}} Warning */
/** @typedef {{label: string, text: string}} Note */
/** @typedef {{label?: string, text?: string, at?: number}} ItemOption */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} task
 * @property {string} question
 * @property {ItemOption[]} [options]
 * @property {string} kind of its answer
 * @property {string[]} [gold] without its spans
 * @property {number[][]} [gold_spans]
 * @property {boolean} [bad_gold]
 * @property {number[][]} [spans] of evidence
 * @property {number[]} [evidence]
 * @property {{by: string, name: string}[]} [groups]
 * @property {Note[]} [notes]
 */

/**
 * @typedef {PlayerClip & {
 *   facts?: string[], names?: string[], labels?: Note[], items?: Item[], warnings?: Warning[], no_video?: string
 * }} Details
 */

/** @type {{licence: string, tasks: Record<string, Task>, clips: Row[], left_out: number}} */
const summary = JSON.parse($("summary").textContent ?? "");
summary.clips.forEach((clip, index) => (clip.index = index));
const clipByID = new Map(summary.clips.map((clip) => [clip.id, clip]));

/**
 * A clip's details are parsed when they are needed, so that a large build opens at once.
 * @param {Row} clip
 * @returns {Details}
 */
const details = (clip) => JSON.parse($("details").children[clip.index].textContent ?? "");

/** @param {Row} clip */
const clipURL = (clip) => "#" + encodeURIComponent(clip.id);

/** @param {string} status */
const statusName = (status) => (status === "ok" ? "built" : status);

/** @param {string} status */
function badge(status) {
  const tone = { ok: "good", withheld: "quiet" }[status] ?? "bad";
  return el(`span.badge.${tone}`, {}, statusName(status));
}

const byStatus = Map.groupBy(summary.clips, (clip) => clip.status);

/** @type {Map<string, Row[]>} */
const byWarning = new Map();
for (const clip of summary.clips) {
  for (const rule of clip.warnings ?? []) {
    if (!byWarning.has(rule)) byWarning.set(rule, []);
    byWarning.get(rule)?.push(clip);
  }
}
