
const stateWords = {
  open: "to do",
  unfinished: "unfinished",
  rejected: "rejected",
  accepted: "accepted",
  changed: "changed",
  given: "answered",
  settled: "settled by the raters",
};

/** Draws all that depends on the answers. */
function draw() {
  const keys = allKeys();
  if (!keys.includes(selected)) {
    if (typing) $("editor").focus(); // or the text would run on in another label
    selected = keys.find(isOpen) ?? keys[0] ?? "";
  }
  keepingFocus($("editor"), editorView);
  const story = document.getElementById("story");
  if (story) {
    fill(story, ...storyView());
    player?.limitTo(storyEnd());
    story.scrollTop = story.scrollHeight;
  }
  drawAroundEditor();
}

/** Leaves the editor's controls alone, since one may be typed in. */
function drawAroundEditor() {
  keepingFocus($("labels"), () => groups().map(groupView));
  keepingFocus($("actions"), actionButtons);
  $("labels").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (selected) {
    const fault = view.status.faults[selected];
    $("heading").textContent = labelKinds[kindOf(selected)].heading(selected);
    $("state").className = `state ${stateOf(selected)}`;
    $("state").textContent = isOpen(selected) && hasDraft(selected) ? "draft" : stateWords[stateOf(selected)];
    setNotice("fault", typedFault() ?? (fault && `Not finished: ${fault}.`));
  }
  const marks = allKeys().flatMap((key) => {
    const at = labelOf(key).rejected ? undefined : labelOf(key).score?.at_sec;
    return at === undefined ? [] : [{ at, role: key === selected ? "evidence" : "other" }];
  });
  player?.timeline.setMarks(marks.filter((mark, i) =>
    mark.role === "evidence" || !marks.some((m, j) => m.at === mark.at && (j < i || m.role === "evidence"))));
  drawProgress();
}

function drawProgress() {
  const unsaved = outbox.waiting.length > 0;
  const failed = outbox.trouble || unreadable.size > 0;
  $("saved").textContent = failed ? "Not saved" : unsaved ? "Saving…" : "Saved";
  $("saved").className = `badge ${failed ? "bad" : unsaved ? "quiet" : "good"}`;
  $("saved").ariaLive = outbox.trouble ? "polite" : "off";
  setNotice("unsaved", outbox.trouble
    ? `Your last changes are not saved: ${outbox.trouble}. Keep this tab open; it tries again every second.`
    : typedElsewhere());
  $("count").textContent = `${number(done)} of ${number(about.total)} finished`;
  Object.assign($("bar"), { max: about.total, value: done });
  setNotice("complete",
    done === about.total && !unsaved && !failed && "Everything is finished and saved. You can close this tab.");
  fill($("badges"),
    el("span.quiet", {}, `${number(view.number)} of ${number(about.total)} · ${about.rater}`),
    view.blind && el("span.badge.warn", {}, "blind: the draft is hidden"),
    view.disputed && el("span.badge.warn", {}, `${view.disputed.length} in dispute`),
    view.status.finished && el("span.badge.good", {}, "finished"));
}

/** Changes a notice only if its text does, since a screen reader speaks it. @param {string} id @param {Leaf} text */
function setNotice(id, text) {
  $(id).hidden = !text;
  if (text && $(id).textContent !== text) $(id).textContent = String(text);
}

/** What the last action has to say. */
let warning = "";
/** Notices of work that was not saved. They stay until the person dismisses them. @type {string[]} */
let keptNotices = [];

/** @param {string} text */
function warn(text) {
  warning = text;
  drawMessage();
}

/** @param {string} text */
function keepNotice(text) {
  keptNotices.push(text);
  drawMessage();
}

function dismissNotices() {
  keptNotices = [];
  warn("");
}

function drawMessage() {
  const stray = strayText && (typingAhead
    ? outbox.trouble && `The next answer will start with: “${strayText}”`
    : `No text field is open. Press Esc to stop typing: “${strayText}”`);
  setNotice("message", [...keptNotices, stray, warning].filter(Boolean).join("\n"));
  $("dismiss").hidden = !keptNotices.length;
  $("dismiss").onclick = dismissNotices;
}

/** Tells a screen reader what a key has done. @param {string} text */
const say = (text) => $("spoken").replaceChildren(text);

/**
 * Fills a part anew, and gives the focus to the control that takes the place of the one that had it.
 * A text's place is taken only by the same text, with the cursor where it was.
 * @param {HTMLElement} part
 * @param {() => Child} content
 */
function keepingFocus(part, content) {
  const controls = () => [...part.querySelectorAll("button, textarea, select")];
  const had = document.activeElement;
  const place = controls().findIndex((control) => control === had);
  fill(part, content());
  if (place < 0) return;
  if (!(had instanceof HTMLTextAreaElement)) {
    const heir = /** @type {HTMLElement | undefined} */ (controls()[place]);
    return (heir?.tagName === had?.tagName ? heir : $("editor"))?.focus();
  }
  const same = [...part.querySelectorAll("textarea")].find((field) => field.ariaLabel === had.ariaLabel);
  (same ?? $("editor")).focus();
  same?.setSelectionRange(had.selectionStart, had.selectionEnd);
}

/** @param {Group} group */
function groupView({ title, keys }) {
  const chips = keys.map((key) => {
    const kind = labelKinds[kindOf(key)];
    const cover = kind.cover?.(key);
    return el(`button.state.${stateOf(key)}`, {
      onclick: () => select(key),
      ariaLabel: `${cover ?? `${kind.heading(key)}, ${kind.chip(key)}`}, ${stateWords[stateOf(key)]}`,
      ariaCurrent: key === selected ? "true" : null,
      tabIndex: key === selected ? 0 : -1, // the arrow keys reach the others
    }, cover ?? kind.chip(key));
  });
  return el("div.group", {}, el("span", { title }, title), el("div", {}, chips));
}

/** @returns {Child} */
function editorView() {
  if (!selected) {
    return [el("h2", { id: "heading" }, "No labels yet"), el("p.quiet", {}, "Add the first label with a button below.")];
  }
  const kind = labelKinds[kindOf(selected)];
  const { rejected, reason } = labelOf(selected);
  return [
    el("header", {}, el("h2", { id: "heading" }, kind.heading(selected)), el("span", { id: "state" })),
    el("p.notice.warn", { id: "fault", role: "status", hidden: true }),
    votesView(selected),
    el("div.fields", {}, rejected
      ? section("Why it is rejected", textField("Reason", reason, (answer, text) => (answer.reason = text)))
      : kind.editor(selected)),
  ];
}

/** Draws what stays the same while a clip is open. */
function drawClip() {
  document.title = `${view.id} · ${about.title} · benchcut annotate`;
  $("title").textContent = $("title").title = view.id;
  document.body.dataset.mode = about.mode;
  fill($("media"),
    !view.parts && player?.node,
    view.story && el("ol", { id: "story", ariaLabel: "The story so far", tabIndex: 0 }),
    !player && !view.story && view.media?.assets?.map(({ path, name, text }) =>
      (path ? picture(path, name) : el("p", {}, text))),
    view.parts && messageView());
  $("media").scrollTop = 0;
  keepingFocus($("moves"), moveButtons);
  const hints = [["↓ ↑", "label"], ["e", "edit text"], ["Esc", "leave text"]];
  if (player) hints.unshift(["space", "play"], [", .", "frame"], ["← →", "second"], ["[ ]", "mark"]);
  fill($("hints"), keyList(hints));
}
