
// What an adjudicator sees, and a rater never does.

labelKinds.clip = {
  heading: () => "The whole clip",
  chip: (key) => (isOpen(key) ? "Keep or reject?" : labelOf(key).rejected ? "Rejected" : "Kept"),
  brief: () => "kept",
  editor: () => [
    el("p", {}, "The raters are tied on whether to keep this clip."),
    el("div.choices", {}, toggle("K", "Keep it", Boolean(view.answers.clip), () => change({ clip: {} }))),
  ],
};

/** @param {string} key */
function votesView(key) {
  const votes = view.votes?.[key];
  if (!votes) return false;
  const rows = votes.map(({ rater, answer, blind, unfinished }) => el("div.vote", {},
    el("span", {}, rater, blind && el("small.quiet", {}, " no draft")),
    el("div", {}, unfinished ? "Began an answer, and left it unfinished." : voteText(key, answer)),
    !unfinished && toggle("", "Take", isTaken(key, answer), () => change({ [key]: answer }))));
  const finished = votes.filter((vote) => !vote.unfinished);
  const takeNext = () => {
    const taken = finished.findLastIndex((vote) => isTaken(key, vote.answer));
    change({ [key]: finished[(taken + 1) % finished.length].answer });
  };
  const evidence = kindOf(key) === "score" &&
    el("p.quiet", {}, "If you give no frame or cues, your score gets those of the raters who gave it.");
  return section("All answers", rows, button("t", "Try each answer in turn", takeNext), evidence);
}

/** @param {string} key @param {Answer} answer */
function voteText(key, answer) {
  return answer.rejected ? `Rejected. ${answer.reason ?? ""}` : labelKinds[kindOf(key)].brief(answer);
}

/** @param {string} key @param {Answer} answer */
const isTaken = (key, answer) => view.answers[key] === answer;
