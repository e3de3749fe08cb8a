
// The motivations pipeline: a story's behaviours, and the needs and desires behind each.

/** @param {Answer} answer */
const behaviourOf = (answer) => /** @type {Behaviour} */ (answer.behaviour);

/** @returns {Group[]} */
const behaviourGroups = () => [{ title: "Behaviours", keys: keysOf("behaviour") }];

function addBehaviour() {
  /** @param {string[]} needs */
  const motives = (needs) => needs.map((need) => ({ need, option: need, applies: false }));
  const { character = "", picture = 1 } = labelOf(selected).behaviour ?? {};
  addLabel("behaviour", (id) => ({
    behaviour: { id, character, behaviour: "", picture, maslow: motives(about.maslow), reiss: motives(about.reiss) },
  }));
}

labelKinds.behaviour = {
  heading(key) {
    const { character, behaviour } = labelOf(key).behaviour ?? view.offered[key]?.behaviour ?? {};
    return behaviour ? `${character}: ${behaviour}` : "A new behaviour";
  },
  chip: (key) => `${keysOf("behaviour").indexOf(key) + 1} ${labelOf(key).behaviour?.character ?? ""}`,
  moment: (key) => view.story?.[(labelOf(key).behaviour?.picture ?? 1) - 1]?.at_sec,
  brief(answer) {
    const { character, behaviour, picture, maslow, reiss } = behaviourOf(answer);
    const applying = [...maslow, ...reiss].filter((motive) => motive.applies);
    return [`${character}: ${behaviour} (picture ${picture})`, ...applying.map(({ need, option }) =>
      el("p", {}, el("b", {}, need), " ", el("span.quiet", {}, option)))];
  },
  editor(key) {
    const { character, behaviour, picture, maslow, reiss } = behaviourOf(labelOf(key));
    const pictures = range(1, view.story?.length ?? 1).map((n) => [String(n), `Picture ${n}`]);
    return [
      el("div.line-up", {},
        textField("Character", character, (answer, text) => (behaviourOf(answer).character = text)),
        menu("Where it is seen", pictures, String(picture), (answer, n) => (behaviourOf(answer).picture = Number(n)))),
      textField("What they do", behaviour, (answer, text) => (behaviourOf(answer).behaviour = text)),
      section("Maslow’s needs that apply", maslow.map((motive, i) => motiveRow("maslow", motive, i))),
      section("Reiss’s desires that apply", reiss.map((motive, i) => motiveRow("reiss", motive, i))),
    ];
  },
};

/** @param {"maslow" | "reiss"} theory @param {Motive} motive @param {number} i */
function motiveRow(theory, { need, option, applies }, i) {
  const place = theory === "reiss" ? about.maslow.length + i : i;
  const flip = () => editSelected((answer) => (behaviourOf(answer)[theory][i].applies = !applies));
  return el("div.line-up.motive", {},
    Object.assign(toggle(letterKey(place), need, applies, flip), { title: about.meanings[need] }),
    textField(`Option for ${need}`, option, (answer, text) => (behaviourOf(answer)[theory][i].option = text)));
}

/** The story up to the selected behaviour, since only that may decide its motives. */
function storyView() {
  const story = view.story ?? [];
  const seen = story.slice(0, labelOf(selected).behaviour?.picture ?? story.length);
  const scenes = seen.map(({ path, at_sec, text }, i) => el("li", {},
    path && picture(path, `Picture ${i + 1}`),
    el("p", {},
      el("b", {}, `Picture ${i + 1} `), text, " ",
      at_sec !== undefined && button("", `Show ${seconds(at_sec)}`, () => player?.pauseAt(at_sec)))));
  return [scenes, seen.length < story.length && el("li.quiet", {}, `The story has ${story.length} pictures in all.`)];
}
