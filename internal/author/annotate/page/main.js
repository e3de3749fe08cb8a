
const outbox = new Outbox(
  (status) => {
    done = status?.done ?? done;
    drawAroundEditor();
  },
  (refused, key, why, saved) => {
    // Either side may lack the label.
    const name = nameIn({ ...refused, answers: { ...saved, ...refused.answers } }, key);
    if (refused === view && key === selected) interruptTyping();
    forget(refused.id, key);
    takeIn(refused, saved);
    keepNotice(`Your change to “${name}” in ${refused.id} was not saved: ${why}. The page shows what is saved.`);
  },
);

serverAnswers = () => ask("about").then(() => true, () => false);

/** Shows the answers that are saved, except where changes still wait. @param {View} clip @param {Sheet} saved */
function takeIn(clip, saved) {
  const keys = Object.keys({ ...clip.answers, ...saved })
    .filter((key) => !outbox.has(clip, key) && canonical(saved[key]) !== canonical(clip.answers[key]));
  const changes = Object.fromEntries(keys.map((key) => [key, saved[key] ?? null]));
  applyChanges(clip.answers, changes);
  for (const key of Object.keys({ ...clip.stored, ...saved })) {
    if (!outbox.has(clip, key)) applyChanges(clip.stored, { [key]: saved[key] ?? null });
  }
  if (clip !== view) return;
  // A click may be what brought the focus, and the page is not drawn anew under it for nothing.
  if (keys.length) draw();
  else drawProgress();
}

/** The next clip, with its video loading. @type {{view: View, player?: Player} | undefined} */
let ready;
/** Counts the clips asked for, so that a slow one does not take the place of a later one. */
let openings = 0;

/** @param {View} clip */
function playerFor({ media }) {
  if (!media || !Player.canShow(media)) return undefined;
  return new Player(media, `api/stream?path=${encodeURIComponent(media.video?.path ?? "")}`);
}

/** @param {string} id or a clip's number @param {boolean} [fromAddress] */
async function openClip(id, fromAddress) {
  const opening = ++openings;
  const prepared = ready?.view.id === id ? ready : undefined;
  // The server does not know the latest of a clip whose changes still wait.
  const known = outbox.waiting.find((batch) => batch.view.id === id)?.view ?? prepared?.view;
  try {
    const next = known ?? (await fetchView(id));
    if (opening !== openings) return;
    if (!known) done = next.status.done;
    view = next;
  } catch (error) {
    return warn(`The clip cannot be opened: ${/** @type {Error} */ (error).message}.`);
  }
  player?.close();
  if (!prepared) ready?.player?.close();
  player = prepared ? prepared.player : playerFor(view);
  ready = undefined;
  const address = "#" + encodeURIComponent(view.id);
  if (fromAddress || address === location.hash) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  warn("");
  drawClip();
  player?.pauseAt(0);
  select("");
  prepareNext(opening);
}

/** @param {number} opening */
async function prepareNext(opening) {
  await outbox.sending;
  const id = view.status.finished ? view.next : (view.status.unfinished ?? view.next);
  if (!id || id === view.id) return;
  const next = await fetchView(id).catch(() => undefined); // opening it tells why
  if (!next || opening !== openings || ready) return;
  ready = { view: next, player: playerFor(next) };
  for (const { kind, path } of next.parts ?? []) if (kind === "image" && path) new Image().src = fileURL(path);
}

/**
 * Gives up a view of a clip that was drafted or built again since.
 * @param {View} stale @param {string} consequence
 */
function reopen(stale, consequence) {
  undoSteps = undoSteps.filter((step) => step.clip !== stale.id);
  ready?.player?.close();
  ready = undefined;
  keepNotice(`${stale.id} has changed since this tab opened it. ${consequence}`);
  if (stale !== view) return;
  interruptTyping();
  openClip(stale.id, true);
}

/** Takes in what another tab has saved while this one was away. */
async function refresh() {
  const [shown, status] = [view, view?.status];
  if (!shown || outbox.waiting.length) return;
  const fresh = await fetchView(shown.id).catch(() => undefined); // saving tells why
  // A save gives the view a new status, and makes what was fetched before it stale.
  if (!fresh || view !== shown || outbox.waiting.length || view.status !== status) return;
  if (fresh.basis !== shown.basis) return reopen(shown, "The page shows it as it is now.");
  ready?.player?.close();
  ready = undefined;
  Object.assign(view, { ...fresh, answers: view.answers, stored: view.stored });
  done = view.status.done;
  takeIn(view, fresh.answers);
  prepareNext(openings);
}

async function start() {
  about = await ask("about");
  const [wanted, typedIn] = [addressedClip(), history.state];
  await openClip(wanted || about.resume, true);
  if (view) return resumeTyping(typedIn);
  const why = warning;
  await openClip(about.resume, true);
  warn(why);
}

addEventListener("hashchange", () => openClip(addressedClip() || about.resume, true));
addEventListener("focus", refresh);
addEventListener("beforeunload", (event) => (outbox.waiting.length || unreadable.size) && event.preventDefault());
start().catch((error) => warn(`The page cannot start: ${error.message}.`));
