
// The human baseline: the message that a model would get, and the answers that it would give.

/** @param {string} key */
const formOf = (key) => /** @type {Form} */ (view.items?.[key]);

function messageView() {
  let images = 0;
  const parts = (view.parts ?? []).map(({ kind, text, path = "" }) => {
    if (kind === "text") return el("p", {}, text?.trim());
    if (kind === "image") return el("a", { href: fileURL(path), target: "_blank" }, picture(path, `Image ${++images}`));
    return el(kind === "video" ? "video" : "audio", { src: fileURL(path), controls: true });
  });
  return el("article.message", { ariaLabel: "The question", tabIndex: 0 }, parts);
}

/** @param {string[]} values @param {string} [field] */
const reply = (values, field) => change({ [selected]: values.join("") ? { reply: values } : null }, field);

labelKinds.item = {
  heading: (key) => formOf(key).name,
  chip: (key) => (formOf(key).kind === "open" ? "" : labelOf(key).reply?.join(", ")) || formOf(key).name,
  brief: (answer) => answer.reply?.join(", "),
  editor(key) {
    const form = formOf(key);
    const given = labelOf(key).reply ?? [];
    if (form.kind === "rating") {
      return scaleControl(form, given.length ? Number(given[0]) : undefined, (value) => reply([String(value)]));
    }
    if (form.kind === "letters") return lettersControl(form, given);
    const field = textField("Your answer", given[0], () => {});
    field.oninput = () => reply([field.value], "reply");
    return field;
  },
};

/** @param {Form} form @param {string[]} given */
function lettersControl({ min, max, options }, given) {
  /** One more than may be chosen takes the place of the earliest. @param {string} name */
  const choose = (name) => reply(given.includes(name) ? toggled(given, name) : [...given, name].slice(-max));
  const letters = range(0, options - 1).map((i) =>
    toggle(letterKey(i), el("b", {}, letter(i)), given.includes(letter(i)), () => choose(letter(i))));
  return section(min === max ? `Choose ${max}` : "Choose all that apply", el("div.scale", {}, letters));
}
