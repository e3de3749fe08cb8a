
// Answers that are typed and then read: numbers and spans. Text that cannot be read is never sent. It stays in its
// field with the reason, and the answer that was saved before it stands.

/** By typedKey. @type {Map<string, {text: string, why: string, number: number}>} */
const unreadable = new Map();

/** @param {string} key */
const typedKey = (key) => `${view.id}\n${key}`;

/** @typedef {{parts: string[]} | {why: string}} Reading */

// Few enough digits that String never writes an exponent.
const decimalPattern = String.raw`(?:\d{1,12}(?:\.\d{0,6})?|\.\d{1,6})`;

/** @param {string} text @returns {Reading} */
function readNumber(text) {
  const typed = text.trim().replace("−", "-");
  if (!typed) return { parts: [] };
  if (new RegExp(`^[-+]?${decimalPattern}$`).test(typed)) return { parts: [String(Number(typed))] };
  return { why: "write one number in digits, with no unit, commas or more than six decimals, as in 1250.5" };
}

/** Seconds, from seconds or a clock time, or else NaN. @param {string} text */
function readTime(text) {
  const typed = text.trim().replace(/\s*s$/, "");
  if (!new RegExp(String.raw`^(?:${decimalPattern}|\d{1,3}(?::[0-5]\d){1,2}(?:\.\d{0,6})?)$`).test(typed)) return NaN;
  return +typed.split(":").reduce((sum, part) => sum * 60 + Number(part), 0).toFixed(6);
}

/** The typed ends of each span. @param {string} text */
const typedSpans = (text) => text.split(/[,;\n]/).filter((entry) => entry.trim())
  .map((entry) => entry.split(/[-–−]|\bto\b/).map((end) => end.trim()));

/** @param {string} text @param {number} most 0 for any number @returns {Reading} */
function readSpans(text, most) {
  const spans = typedSpans(text).map((ends) => ends.map(readTime));
  if (spans.some((ends) => ends.length !== 2 || ends.some(Number.isNaN))) {
    return { why: "a span needs a start and an end, as in 12.5 - 30 or 0:12.5 - 0:30" };
  }
  if (spans.some(([start, end]) => end <= start)) return { why: "a span must end after it starts" };
  if (most && spans.length > most) return { why: `give only ${plural(most, "span")}` };
  return { parts: spans.map((ends) => ends.join("-")) };
}

/** A reply's option, and the parts that are typed. @param {string} key */
function partsOf(key) {
  const given = labelOf(key).reply ?? [];
  const chosen = formOf(key).kind === "grounded" ? given.filter((part) => /^[A-Z]$/.test(part)) : [];
  return { chosen, typed: given.slice(chosen.length) };
}

/** What the selected answer's field holds. */
function typedText() {
  const parts = partsOf(selected).typed.map((part) => (hasSpans(selected) ? part.replace("-", " - ") : part));
  return unreadable.get(typedKey(selected))?.text ?? parts.join(", ");
}

/** Saves what is typed for the selected answer, if it can be read. @param {string} text @param {string} [field] */
function takeTyped(text, field) {
  const reading = hasSpans(selected) ? readSpans(text, formOf(selected).max) : readNumber(text);
  if ("why" in reading) {
    unreadable.set(typedKey(selected), { text, why: reading.why, number: view.number });
    return field ? drawAroundEditor() : draw();
  }
  unreadable.delete(typedKey(selected));
  reply([...partsOf(selected).chosen, ...reading.parts], field);
}

/** @param {string} name */
function typedField(name) {
  const field = textField(name, typedText(), () => {});
  field.oninput = () => takeTyped(field.value, "reply");
  return field;
}

/** Why the selected answer's text is not saved, if it is not. */
function typedFault() {
  const [typed, saved] = [unreadable.get(typedKey(selected)), labelOf(selected).reply];
  return typed && `Not saved: ${typed.why}.${saved ? ` The saved answer is ${spelled(selected)}.` : ""}`;
}

/** Names the other questions that have such text. */
function typedElsewhere() {
  const numbers = [...unreadable.values()].map((typed) => typed.number).filter((n) => n !== view.number);
  return numbers.length > 0 && `What you typed for question ${numbers.join(" and ")} cannot be read, and is not saved.`;
}

/**
 * Makes a time the start or the end of the last span. Where several are asked for, a start after a whole span
 * begins another.
 * @param {0 | 1} side @param {number} time
 */
function markSpan(side, time) {
  const spans = typedSpans(typedText());
  const last = spans.at(-1);
  if (!last || (side === 0 && formOf(selected).max !== 1 && last[0] && last[1])) spans.push(["", ""]);
  spans[spans.length - 1][side] = String(time);
  takeTyped(spans.map(([start, end = ""]) => `${start} - ${end}`).join(", "));
  say(`Marked ${seconds(time)} as the ${side ? "end" : "start"}`);
}

/** @param {0 | 1} side */
function markPlayerFrame(side) {
  const at = player?.markedTime();
  if (at === undefined || player?.isStuck()) return warn("The frame is not on screen, so it cannot be marked.");
  markSpan(side, at);
}

/** @param {Form} form */
function spansControl({ max }) {
  const [title, example] = max === 1
    ? ["The span, in seconds", "Start - end"]
    : ["The spans in seconds, the likeliest first", "Start - end, start - end"];
  return section(title, typedField(example), player && el("div.choices", {},
    button("s", "Start at this frame", () => markPlayerFrame(0)),
    button("f", "End at this frame", () => markPlayerFrame(1))));
}
