
// Undo takes back this tab's own changes, and never what another tab has made of them since.

/** @type {{clip: string, key: string, before: Changes, after: Changes, field?: string}[]} */
let undoSteps = [];

/** @param {Changes} changes about to be made @param {string} [field] as for change */
function remember(changes, field) {
  const [last, now] = [undoSteps.at(-1), before(view.answers, changes)];
  const sameField = field && last?.field === field && last.key === selected && last.clip === view.id;
  if (sameField && canonical(last.after) === canonical(now)) last.after = { ...changes };
  else undoSteps.push({ clip: view.id, key: selected, before: now, after: { ...changes }, field });
}

/** Takes a label out of every step. @param {string} clip @param {string} key */
function forget(clip, key) {
  for (const step of undoSteps) if (step.clip === clip) delete step.before[key];
  undoSteps = undoSteps.filter((step) => Object.keys(step.before).length);
}

async function undo() {
  const step = undoSteps.at(-1);
  if (step && step.clip !== view.id) await openClip(step.clip);
  if (!step || step.clip !== view.id || step !== undoSteps.at(-1)) return;
  undoSteps.pop();
  unreadable.delete(typedKey(step.key));
  // This tab's later steps are undone already, so whatever is about a label that it added is another's.
  const taken = Object.keys(step.before).filter((key) => canonical(view.answers[key]) !== canonical(step.after[key]) ||
    (!step.before[key] && !view.offered[key] && hasDependants(key)));
  for (const key of taken) {
    delete step.before[key];
    forget(step.clip, key);
  }
  if (Object.keys(step.before).length) send(step.before, 0);
  select(step.key);
  warn(taken.length ? `Undo skipped ${plural(taken.length, "label")} that another tab has changed since.` : "");
}
