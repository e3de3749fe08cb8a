
// The human baseline: the message that a model would get, and the answers that it would give.

/** @param {string} key */
const formOf = (key) => /** @type {Form} */ (view.items?.[key]);

/** @param {string} key */
const hasSpans = (key) => ["spans", "grounded"].includes(formOf(key).kind);

/** @param {string} key */
const isInWords = (key) => ["open", "caption"].includes(formOf(key).kind);

/** Whether the selected label is answered by typing. Spans are not, where a player needs the keys. */
function wantsText() {
  const kind = view.items?.[selected]?.kind ?? "";
  return ["open", "caption", "number"].includes(kind) || (kind === "spans" && !player);
}

function messageView() {
  const all = view.parts ?? [];
  const hasOptions = all.some((part) => part.option);
  const canMark = keysOf("item").some(hasSpans);
  const timestamp = /\[[\d.]+ s\]$/; // it is shown above its frame, so that frames can stand in rows
  let images = 0;
  const parts = all.map(({ kind, text = "", path = "", option, at }, i) => {
    if (kind === "system") return el("p.system", {}, el("small", {}, "System message"), text);
    if (kind === "text") {
      const words = (all[i + 1]?.at === undefined ? text : text.replace(timestamp, "")).trim();
      return words && el("p", {}, words);
    }
    if (kind === "video" && player) return player.node;
    if (kind !== "image") return recording(kind === "video" ? "video" : "audio", path);
    const name = option ? `Option ${option}` : `${hasOptions ? "Context" : "Image"} ${++images}`;
    const time = at !== undefined && all[i - 1]?.text?.match(timestamp)?.[0];
    return el(option ? "figure.option" : "figure", {},
      (hasOptions || time) && el("figcaption", {},
        el("span", {}, [hasOptions && name, time].filter(Boolean).join(" ")),
        canMark && at !== undefined && [markButton(0, at), markButton(1, at)]),
      el("a", { href: fileURL(path), target: "_blank" }, picture(path, name)));
  });
  return el("article.message", { ariaLabel: "The question", tabIndex: 0 }, parts);
}

/** @param {0 | 1} side @param {number} at */
function markButton(side, at) {
  const text = side ? "End" : "Start";
  return Object.assign(button("", text, () => markSpan(side, at)), { ariaLabel: `${text} at ${seconds(at)}` });
}

/** @param {"video" | "audio"} tag @param {string} path */
function recording(tag, path) {
  const node = el(tag, { src: fileURL(path), controls: true });
  node.onerror = afterOutage(() => node.load(), () => node.replaceWith(el("p.lost", {}, `${path} cannot be played`)));
  return node;
}

/** @param {string[]} values @param {string} [field] */
const reply = (values, field) => change({ [selected]: values.join("") ? { reply: values } : null }, field);

/** An answer as the question names its options. @param {string} key */
function spelled(key) {
  const { labels } = formOf(key);
  return labelOf(key).reply?.map((part) => (/^[A-Z]$/.test(part) && labels?.[part.charCodeAt(0) - 65]) || part).join(", ");
}

labelKinds.item = {
  heading: (key) => formOf(key).name,
  chip: (key) => (isInWords(key) ? "" : spelled(key)) || formOf(key).name,
  brief: (answer) => answer.reply?.join(", "),
  editor(key) {
    const form = formOf(key);
    const given = labelOf(key).reply ?? [];
    switch (form.kind) {
      case "rating":
        return scaleControl(form, given.length ? Number(given[0]) : undefined, (value) => reply([String(value)]));
      case "letters":
        return lettersControl(form, given, reply);
      case "yes_no":
        return section("Choose 1", el("div.scale", {}, ["yes", "no"].map((word, i) =>
          toggle(String(i + 1), el("b", {}, word), given[0] === word, () => reply([word])))));
      case "number":
        return typedField("A number");
      case "spans":
        return spansControl(form);
      case "grounded": {
        const choose = (/** @type {string[]} */ chosen) => reply([...chosen, ...partsOf(key).typed]);
        return [lettersControl({ ...form, min: 1, max: 1 }, partsOf(key).chosen, choose), spansControl(form)];
      }
    }
    const field = textField(form.kind === "caption" ? "Your caption" : "Your answer", given[0], () => {});
    field.oninput = () => reply([field.value], "reply");
    return field;
  },
};

/** @param {Form} form @param {string[]} given @param {(chosen: string[]) => void} answer */
function lettersControl({ min, max, options, labels }, given, answer) {
  /** One more than may be chosen takes the place of the earliest. @param {string} name */
  const choose = (name) => answer(given.includes(name) ? toggled(given, name) : [...given, name].slice(-max));
  const letters = range(0, options - 1).map((i) =>
    toggle(letterKey(i), el("b", {}, labels?.[i] ?? letter(i)), given.includes(letter(i)), () => choose(letter(i))));
  return section(min === max ? `Choose ${max}` : "Choose all that apply", el("div.scale", {}, letters));
}
