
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
  chip: (key) => contentOf(key).name || view.offered[key]?.name || "(no name)",
  brief: (answer) => answer.name,
  editor: (key) => section("Name them by their appearance, such as “woman in yellow”",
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
    scaleControl(scale, score.value, (value) => editSelected((answer) => warn(setValue(scoreOf(answer), value))), levels),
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

/** Which side of the scale's middle a value is on: -1, 0 or 1. @param {number | undefined} value */
const sideOf = (value) => Math.sign(2 * (value ?? NaN) - about.rubric.scale.min - about.rubric.scale.max);

/**
 * Whether a text is an edit of another: half of the shorter one's runs of four characters are in
 * both. The texts alone decide, so that it holds after a reload and in any language.
 * @param {string} text
 * @param {string} source
 */
function stemsFrom(text, source) {
  const [few, many] = [text, source]
    .map((whole) => new Set(range(0, Math.max(whole.length - 4, 0)).map((i) => whole.slice(i, i + 4))))
    .sort((a, b) => a.size - b.size);
  return text.includes(source) || 2 * [...few].filter((run) => many.has(run)).length >= few.size;
}

/**
 * Evidence for one side of the scale is none for another. So a score that changes sides loses the
 * frame, cues and rationale that it took over, edited or not, and keeps what this person gave it.
 * @param {Score} score
 * @param {number} value
 * @returns {string} what the person should know about the rationale
 */
function setValue(score, value) {
  const was = { ...score };
  const [from, to] = [sideOf(score.value), sideOf(value)];
  score.value = value;
  if (from === to) return "";
  const draft = view.offered[selected]?.score;
  for (const other of [draft, ...(view.votes?.[selected] ?? []).map((vote) => vote.answer.score)]) {
    if (!other || sideOf(other.value) !== from) continue;
    if (score.at_sec === other.at_sec) delete score.at_sec;
    score.cues = score.cues?.filter((cue) => !other.cues?.includes(cue));
    if (score.rationale && other.rationale && stemsFrom(score.rationale, other.rationale)) delete score.rationale;
  }
  // A slip of the finger, once corrected, costs nothing.
  const isBare = score.at_sec === undefined && !score.cues?.length && !score.rationale;
  if (isBare && sideOf(draft?.value) === to) Object.assign(score, draft, { value });
  if (was.value === undefined || !was.rationale) return "";
  return score.rationale === was.rationale
    ? `Your rationale was written for ${scoreText(was)}. Check that it fits ${scoreText(score)}.`
    : `The rationale for ${scoreText(was)} is removed. Undo brings it back.`;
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
  if (player?.isStuck()) return warn("The frame is not on screen, so it cannot be marked.");
  if (at === undefined || view.media?.video?.zero === null) {
    return warn("A frame can be marked only where the build has the clip and its stills. Build with both.");
  }
  editSelected((answer) => (scoreOf(answer).at_sec = at));
  say(`Marked frame ${player?.frame}`);
}
