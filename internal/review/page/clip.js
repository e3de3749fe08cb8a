
/** @type {Player | undefined} */
let player;

/** @param {Row} row */
function clipView(row) {
  const clip = details(row);
  if (clip.video?.needs_chromium && !navigator.userAgent.includes("Chrome/")) {
    clip.video = undefined;
    clip.no_video = "The source is not played, since this browser may show the wrong frames of it. " +
      "Chrome and Edge play it, and 'benchcut build' makes clips for any browser.";
  }
  player = Player.canShow(clip) ? new Player(clip) : undefined;
  player?.timeline.setMarks(clip.stills ?? []);
  const items = clip.items ?? [];
  const context = clip.stills?.filter((still) => still.context) ?? [];
  // What has options to judge comes before a long table of scores.
  const tasks = [...Map.groupBy(items, (item) => item.task).values()]
    .sort((a, b) => Number(Boolean(b[0].options)) - Number(Boolean(a[0].options)));
  return el("article.clip", {},
    el("header", {},
      el("h1", {}, row.id), badge(row.status),
      el("span.actions", {},
        items.length > 0 && el("button", { id: "answers", onclick: toggleAnswers }, answersLabel()),
        el("button", { onclick: () => step(-1), title: "Previous clip (k)" }, "Previous"),
        el("button", { onclick: () => step(1), title: "Next clip (j)" }, "Next"))),
    el("p.facts", {}, clip.facts?.map((fact) => el("span", {}, fact))),
    row.status !== "ok" &&
      el("div.notice.bad", {}, el("p", {}, row.reason), row.next && el("p", {}, "What to do: ", row.next)),
    clip.warnings?.map(notice),
    player?.node,
    clip.no_video && el("p.notice.quiet", {}, clip.no_video),
    clip.video?.is_source && el("p.quiet", {}, "This plays the source itself, which was checked when the page was written."),
    clip.labels && [el("h2", {}, "Labels"), el("dl.labels", {}, clip.labels.map(noteEntry))],
    clip.assets && [el("h2", {}, "Restored files"), assetsView(clip.assets)],
    tasks.map((inTask) => taskView(clip, inTask)),
    context.length > 0 && [
      el("h2", {}, "Context frames"),
      el("div.strip", {}, context.map((still) => stillView(clip, still.at))),
    ]);
}

/** @param {Warning} warning */
const notice = (warning) => el("p.notice.warn", {}, el("b", {}, warning.rule), " ", warning.message);

/** @param {Note} note */
const noteEntry = (note) => [el("dt", {}, note.label), el("dd", {}, note.text)];

/** @param {Asset[]} assets */
function assetsView(assets) {
  const pictures = assets.map(({ name, path }) => path &&
    el("figure", {}, el("button.shot", { onclick: enlarge }, picture(path, name)), el("figcaption", {}, name)));
  const texts = assets.map(({ name, path, text }) => !path &&
    el("div.prose", {}, el("small", {}, name), el("p", {}, text)));
  return [el("div.strip", {}, pictures), ...texts];
}

/** A still that leads to its moment. @param {Details} clip @param {number} at @param {string} [label] */
function stillView(clip, at, label) {
  const still = clip.stills?.find((still) => still.at === at);
  const caption = [label, seconds(at)].filter(Boolean).join(" · ");
  const onclick = () => showMoment(at);
  return el("figure", {},
    still
      ? el("button.shot", { onclick, title: "Go to this moment" }, picture(still.path, caption))
      : el("span.lost", {}, "not built"),
    el("figcaption", {},
      label && el("b", {}, label), seconds(at),
      still && el("button.link", { onclick: enlarge }, "Enlarge")));
}

/** @param {number} at */
function showMoment(at) {
  player?.pauseAt(at);
  player?.screen.scrollIntoView({ block: "nearest" }); // in a small window it scrolls with the rest
}

/** @param {Details} clip @param {Item[]} items of one task */
function taskView(clip, items) {
  return [
    el("h2", {}, summary.tasks[items[0].task].title, el("small", {}, plural(items.length, "item"))),
    el("div.items", {}, items.map((item) => itemView(clip, item))),
  ];
}

/** @param {Item} item */
const isRating = (item) => item.kind === "rating";

/** @param {Item} item */
const isOpen = (item) => ["open", "caption", "number"].includes(item.kind);

/** @param {Details} clip @param {Item} item */
function itemView(clip, item) {
  const ofPictures = item.options?.some((option) => option.at !== undefined);
  const evidence = item.options && !ofPictures ? (item.evidence ?? []) : [];
  const shots = evidence.filter((at) => clip.stills?.some((still) => still.at === at));
  const warnings = ofPictures || shots.length ? clip.warnings?.filter((warning) => warning.item === item.id) : [];
  const groups = item.groups?.map((group) => el("span", {}, `${group.by} `, el("b", {}, group.name)));
  const options = item.options?.map((option, i) => optionView(clip, item, option, letter(i)));
  /** @type {HTMLElement} */
  const node = el("section.item", {},
    el("header", {},
      el("div", {}, el("h3", {}, item.question), el("p.facts", {}, el("span", {}, item.id), groups)),
      isRating(item) && scaleView(item),
      el("button.reveal", { onclick: () => node.classList.toggle("revealed") },
        el("span.ask", {}, isRating(item) ? "Show score" : "Show answer"), el("span.told", {}, "Hide"))),
    warnings?.map(notice),
    el("div.body", {},
      shots.length > 0 && el("div.shots", {}, shots.map((at) => stillView(clip, at))),
      options && el(ofPictures ? "div.candidates" : "div.options", {}, options)),
    answerView(clip, item));
  return node;
}

/** @param {Details} clip @param {Item} item @param {ItemOption} option @param {string} name */
function optionView(clip, item, option, name) {
  const node = option.at === undefined
    ? el("p", {}, el("b", {}, option.label ?? name), el("span", {}, option.text))
    : stillView(clip, option.at, option.label ?? name);
  node.classList.toggle("gold", Boolean(item.gold?.includes(name)));
  return node;
}

/** @param {Item} item */
function scaleView(item) {
  const { min, max } = summary.tasks[item.task].answer;
  const values = range(min, max).map(String);
  return el("span.scale", {}, values.map((value) => el(item.gold?.includes(value) ? "span.gold" : "span", {}, value)));
}

/** A time that leads to its moment, where there is a player. @param {number} at */
const momentView = (at) =>
  (player ? el("button.link", { onclick: () => showMoment(at) }, seconds(at)) : el("span", {}, seconds(at)));

/** Each span's ends, and where it lies in the clip. @param {Details} clip @param {number[][]} spans */
function spansView(clip, spans) {
  return spans.map((ends) => {
    const [from, to] = ends.map((time) => 100 * clamp(time / clip.length, 0, 1)).sort((a, b) => a - b);
    const bar = el("i");
    Object.assign(bar.style, { left: `${from}%`, width: `${to - from}%` });
    return el("div.span", {},
      el("span", {}, momentView(ends[0]), " to ", momentView(ends[1])), clip.length > 0 && el("span.extent", {}, bar));
  });
}

/** @param {Item} item */
function goldText(item) {
  if (item.bad_gold) return "The release's answer cannot be used; 'benchcut validate' says why.";
  if (!item.gold) return item.gold_spans ? "" : "The release has no gold answer.";
  const labelOf = (/** @type {string} */ name) => item.options?.[name.charCodeAt(0) - 65]?.label ?? name;
  return item.gold.map(labelOf).join(isOpen(item) ? "\n" : ", ");
}

/** @param {Details} clip @param {Item} item */
function answerView(clip, item) {
  const heading = { rating: "Score", caption: "References" }[item.kind] ?? "Answer";
  const evidence = [...(item.evidence ?? []).map(momentView), ...spansView(clip, item.spans ?? [])];
  return el("dl.answer", {},
    el("dt", {}, heading), el("dd", {}, goldText(item), spansView(clip, item.gold_spans ?? [])),
    evidence.length > 0 && [el("dt", {}, "Evidence"), el("dd", {}, evidence)],
    item.notes?.map(noteEntry));
}

const answersLabel = () => (document.body.classList.contains("revealed") ? "Hide answers" : "Show answers");

function toggleAnswers() {
  document.body.classList.toggle("revealed");
  for (const item of document.querySelectorAll(".item.revealed")) item.classList.remove("revealed");
  document.getElementById("answers")?.replaceChildren(answersLabel());
}
