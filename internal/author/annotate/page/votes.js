
// What an adjudicator sees, and a rater never does.

labelKinds.clip = {
  heading: () => "The whole clip",
  chip: (key) => (isOpen(key) ? "Keep or reject?" : labelOf(key).rejected ? "Rejected" : "Kept"),
  brief: () => "kept",
  editor: () => [
    el("p", {}, "As many raters kept this clip as rejected it."),
    el("div.choices", {}, toggle("K", "Keep it", Boolean(view.answers.clip), () => change({ clip: {} }))),
  ],
};

/** @param {string} key */
function votesView(key) {
  const votes = view.votes?.[key];
  if (!votes) return false;
  const rows = votes.map(({ rater, answer, blind }) => el("div.vote", {},
    el("span", {}, rater, blind && el("small.quiet", {}, " no draft")),
    el("div", {}, answer.rejected ? `Rejected. ${answer.reason ?? ""}` : labelKinds[kindOf(key)].brief(answer)),
    toggle("", "Take", isTaken(key, answer), () => change({ [key]: answer }))));
  const takeNext = () => {
    const taken = votes.findLastIndex((vote) => isTaken(key, vote.answer));
    change({ [key]: votes[(taken + 1) % votes.length].answer });
  };
  return section("All answers", rows, button("t", "Take each in turn", takeNext));
}

/** @param {string} key @param {Answer} answer */
const isTaken = (key, answer) => view.answers[key] === answer;
