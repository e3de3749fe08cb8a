
/** @param {string} key */
function select(key) {
  selected = key;
  draw();
  $("editor").scrollTop = 0;
  $("editor").focus();
  if (!selected) return;
  if (wantsText() && isOpen(selected)) focusField();
  const kind = labelKinds[kindOf(selected)];
  const moment = kind.moment?.(selected);
  if (moment !== undefined && !player?.playing) player?.pauseAt(moment);
  say(`${kind.heading(selected)}, ${kind.chip(selected)}, ${$("state").textContent}`);
}

/** @param {number} by */
function selectBeside(by) {
  const keys = allKeys();
  select(keys[keys.indexOf(selected) + by] ?? selected);
}

/** Goes to the next label that needs work or, once the server has found none, to the next clip. */
async function goOn() {
  const [from, gesture, notices] = [view, gestures, keptNotices.length];
  const keys = allKeys();
  const place = keys.indexOf(selected);
  const ahead = [...keys.slice(place + 1), ...keys.slice(0, place + 1)];
  if (ahead.some(isOpen)) return select(ahead.find(isOpen) ?? "");
  await outbox.sending;
  // The person has done something else meanwhile, or has yet to see that a change was refused.
  if (view !== from || gestures !== gesture || keptNotices.length > notices) return;
  const unfinished = ahead.find((key) => view.status.faults[key]);
  if (unfinished) select(unfinished);
  else if (view.status.finished && view.status.unfinished) await openClip(view.status.unfinished);
  else if (!view.status.finished) warn("This clip has no labels left. Add one, or reject the clip.");
}

function accept() {
  if (typedFault()) return focusField();
  if (isOpen(selected) && hasDraft(selected)) change({ [selected]: view.offered[selected] });
  if (!selected || !isOpen(selected)) return typeAheadOf(goOn);
  say("There is no draft to accept. Give your own answer.");
  if (wantsText()) focusField();
}

/** The open drafts, but for those that the page still hides. */
const acceptable = () =>
  allKeys().filter((key) => isOpen(key) && hasDraft(key) && !labelKinds[kindOf(key)].cover?.(key));

function acceptAll() {
  change(Object.fromEntries(acceptable().map((key) => [key, view.offered[key]])));
  goOn();
}

/** Rejects the label or restores it. A rejection keeps the person's own answer for that. */
function reject() {
  const answer = view.answers[selected];
  const isBareName = kindOf(selected) === "person" && !view.offered[selected] && !hasDependants(selected);
  if (labelOf(selected).rejected) change({ [selected]: answer?.before ?? null });
  else if (isBareName) change({ [selected]: null });
  else {
    change({ [selected]: { rejected: true, before: answer } });
    focusField();
  }
}

async function rejectClip() {
  if (view.answers.clip?.rejected) return change({ clip: null });
  const asked = view;
  const reason = await askFor("Why is this clip rejected?");
  if (!reason) return;
  if (view.id !== asked.id) return warn(`${asked.id} was not rejected, because another clip was opened meanwhile.`);
  change({ clip: { rejected: true, reason } });
  goOn();
}

function addButtons() {
  const chain = about.pipeline === "chains" && selectedChain();
  return [
    about.pipeline === "pivots" && button("i", "Add a person", addPerson),
    about.pipeline === "motivations" && button("i", "Add a behaviour", addBehaviour),
    chain && button("i", "Add a question", () => addQuestion(chain)),
    about.pipeline === "chains" && button("c", "Add a chain", addChain),
  ];
}

function actionButtons() {
  const onward = button("Enter", isOpen(selected) && hasDraft(selected) ? "Accept" : "Go on", accept);
  onward.className = "primary";
  const undoButton = Object.assign(button("u", "Undo", undo), { disabled: !undoSteps.length });
  if (about.mode === "baseline") return [onward, undoButton];
  if (view.answers.clip?.rejected) return [onward, button("r", "Keep the clip", rejectClip), undoButton];
  const { rejected } = labelOf(selected);
  const rejection = kindOf(selected) === "score" ? "No score" : "Reject";
  const canReject = selected && selected !== "clip" && (!rejected || view.answers[selected]);
  return [
    onward,
    // It keeps its place when it has nothing to do, so that no other button slides under the pointer.
    about.mode === "rate" &&
      Object.assign(button("a", "Accept the rest", acceptAll), { disabled: !acceptable().length }),
    Boolean(canReject) && button("x", rejected ? "Restore" : rejection, reject),
    ...addButtons(),
    button("r", "Reject the clip", rejectClip),
    undoButton,
  ];
}

function moveButtons() {
  /** @param {string} key @param {string} text @param {string | undefined} id */
  const link = (key, text, id) => Object.assign(button(key, text, () => openClip(id ?? "")), { disabled: !id });
  return [
    link("p", "Previous", view.previous),
    link("n", "Next", view.next),
    button("o", "Unfinished", async () => openClip((await fetchView(view.id)).status.unfinished ?? view.id)),
    button("g", "Go to", async () => openClip((await askFor("A clip’s number or id")) || view.id)),
    button("?", "Keys", showHelp),
  ];
}

function showHelp() {
  const keys = [
    ["Enter", "accept the draft, and go on to the next label or clip"],
    ["a", "accept all the clip’s remaining drafts"],
    ["↓ ↑ j k", "next and previous label"],
    ["1 2 3", "and so on: choose a score, from the scale’s low end"],
    ["⇧A ⇧B", "and so on: choose an option, or tick a cue or a motive"],
    ["m v ⌫", "mark this frame as evidence, show it again, unmark it"],
    ["s f", "in a baseline, start or end a span at this frame"],
    ["e", "edit the label’s text; Tab moves to its other fields, and Enter presses a button there"],
    ["Esc Enter", "leave a text field; text is saved as you type"],
    ["Esc", "dismiss a notice of a change that was not saved"],
    ["x r", "reject the label or the whole clip, and type why; or restore it"],
    ["i c", "add a person, a question or a behaviour; add a chain"],
    ["u", "undo, across clips too"],
    ["n p o g", "next, previous and next unfinished clip; go to any"],
    ...playerKeys,
  ];
  const close = el("button", { onclick: () => dialog("help").close() }, "Close");
  fill($("help"), el("header", {}, el("h2", {}, "Keys"), close), keyList(keys));
  dialog("help").showModal();
}
