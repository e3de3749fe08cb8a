
// The pivots pipeline: a cast, and a score on each dimension for each directed pair.

/** @param {string} id */
const personName = (id) => labelOf(`person/${id}`).name || "(no name)";

/** @returns {Group[]} */
function pairGroups() {
  const cast = keysOf("person");
  const ids = cast.filter((key) => !labelOf(key).rejected).map(idOf);
  const pairs = ids.flatMap((subject) => ids.filter((target) => target !== subject).map((target) => ({
    title: `${personName(subject)} → ${personName(target)}`,
    keys: about.rubric.dimensions.map((dimension) => `score/${subject}/${target}/${dimension.key}`),
  })));
  return [{ title: "Cast", keys: cast }, ...pairs];
}

const addPerson = () => addLabel("person", () => ({ name: "" }));

labelKinds.person = {
  heading: () => "Person",
  chip: (key) => labelOf(key).name || view.offered[key]?.name || "(no name)",
  brief: (answer) => answer.name,
  editor: (key) => section("Name them by what one sees, such as “woman in yellow”",
    textField("Name", labelOf(key).name, (answer, text) => (answer.name = text))),
};

/** @param {string} key */
function dimensionOf(key) {
  return /** @type {Dimension} */ (about.rubric.dimensions.find((dimension) => dimension.key === key.split("/")[3]));
}

/** @param {Answer} answer */
const scoreOf = (answer) => (answer.score ??= {});

/** @param {Score | undefined} score */
function scoreText(score) {
  if (score?.value === undefined) return "";
  return about.rubric.scale.min < 0 ? signed(score.value) : String(score.value);
}

labelKinds.score = {
  heading(key) {
    const [, subject, target] = key.split("/");
    return `${dimensionOf(key).name}: ${personName(subject)} → ${personName(target)}`;
  },
  chip: (key) => `${dimensionOf(key).key} ${scoreText(labelOf(key).score)}`,
  moment: (key) => labelOf(key).score?.at_sec,
  brief: ({ score }) => [
    el("b", {}, scoreText(score)), " ", evidenceLink("", score?.at_sec), " ",
    score?.cues?.map((cue) => about.rubric.cues?.[cue]).join(", "), el("p.quiet", {}, score?.rationale),
  ],
  editor: (key) => scoreEditor(dimensionOf(key), labelOf(key).score ?? {}),
};

/** @param {Dimension} dimension @param {Score} score */
function scoreEditor(dimension, score) {
  const { scale } = about.rubric;
  const levels = { [scale.min]: dimension.low, [scale.max]: dimension.high, ...dimension.levels };
  const cues = Object.entries(about.rubric.cues ?? {}).map(([cue, name], i) =>
    toggle(letterKey(i), name, Boolean(score.cues?.includes(cue)), () => toggleCue(cue)));
  return [
    el("p.quiet", {}, dimension.definition),
    scaleControl(scale, score.value, (value) => editSelected((answer) => (scoreOf(answer).value = value)), levels),
    section("Evidence", el("div.choices", {},
      button("m", "Mark this frame", markEvidence),
      score.at_sec !== undefined && [
        evidenceLink("v", score.at_sec),
        button("Backspace", "Unmark", () => editSelected((answer) => delete scoreOf(answer).at_sec)),
      ])),
    cues.length > 0 && section("Cues", el("div.choices", {}, cues)),
    section("Rationale", textField("Rationale", score.rationale, (answer, text) => (scoreOf(answer).rationale = text))),
  ];
}

/** @param {string} cue */
function toggleCue(cue) {
  editSelected((answer) => (scoreOf(answer).cues = toggled(scoreOf(answer).cues ?? [], cue)));
}

/** @param {string} key @param {number | undefined} at */
function evidenceLink(key, at) {
  if (at === undefined) return false;
  const frame = player?.frames ? `frame ${player.frames.at(at)}, ` : "";
  return button(key, `Show ${frame}${seconds(at)}`, () => player?.pauseAt(at));
}

function markEvidence() {
  const at = player?.markedTime();
  if (at === undefined || view.media?.video?.zero === null || player?.media?.error) {
    return warn("A frame can be marked only where the build has the clip and its stills. Build with both.");
  }
  editSelected((answer) => (scoreOf(answer).at_sec = at));
  say(`Marked frame ${player?.frame}`);
}
