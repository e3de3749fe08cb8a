
const outbox = new Outbox(
  (status) => {
    done = status?.done ?? done;
    drawAroundEditor();
  },
  async (refused, why) => {
    undoSteps.length = 0;
    if (refused === view) await openClip(view.id);
    warn(`Your last change to ${refused.id} was not saved: ${why}. The page shows what is saved.`);
  },
);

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
    return warn(`That cannot be opened: ${/** @type {Error} */ (error).message}.`);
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

/** Takes in what another tab has saved while this one was away. */
async function refresh() {
  const [shown, steps] = [view, undoSteps.length];
  if (!shown || outbox.waiting.length) return;
  const fresh = await fetchView(shown.id).catch(() => undefined); // saving tells why
  if (!fresh || view !== shown || outbox.waiting.length || steps !== undoSteps.length) return;
  const changed = canonical(fresh.answers) !== canonical(view.answers);
  ready?.player?.close();
  ready = undefined;
  Object.assign(view, fresh);
  done = view.status.done;
  // A click may be what brought the focus, and the editor is not drawn anew under it for nothing.
  if (changed) draw();
  else drawProgress();
  prepareNext(openings);
}

/** @returns {Record<string, () => void>} */
const shortcuts = () => ({
  ArrowDown: () => selectBeside(1),
  ArrowUp: () => selectBeside(-1),
  j: () => selectBeside(1),
  k: () => selectBeside(-1),
  e: focusField,
  ...player?.shortcuts(),
});

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key } = event;
  const target = /** @type {Element} */ (event.target);
  if (!view || isBrowserKey(event) || event.isComposing || document.querySelector("dialog[open]")) return;
  if (target.matches("textarea, select")) {
    if (key !== "Escape" && (key !== "Enter" || event.shiftKey || target.matches("select"))) return;
    event.preventDefault();
    return $("editor").focus();
  }
  // These keys already mean something to the control that has the focus.
  if (target.matches("video, audio") || (target.matches("button, a") && [" ", "Enter"].includes(key))) return;
  // Shift decides a letter's case, so that Caps Lock ticks nothing by mistake.
  const name = /^[a-z]$/i.test(key) ? (event.shiftKey ? key.toUpperCase() : key.toLowerCase()) : key;
  const control = [...document.querySelectorAll("button")].find((node) => node.dataset.key === name);
  if (!control && !Object.hasOwn(shortcuts(), name)) return;
  event.preventDefault();
  if (!control) return shortcuts()[name]();
  if (event.repeat) return; // a held key must not accept drafts unseen
  warn("");
  control.click();
  if (control.ariaPressed) announceToggle(name);
}

/** @param {string} key */
function announceToggle(key) {
  const control = [...$("editor").querySelectorAll("button")].find((node) => node.dataset.key === key);
  control?.scrollIntoView({ block: "nearest" });
  say(`${control?.lastChild?.textContent}, ${control?.ariaPressed === "true" ? "on" : "off"}`);
}

async function start() {
  about = await ask("about");
  const wanted = addressedClip();
  await openClip(wanted || about.resume, true);
  if (view) return;
  const why = $("message").textContent ?? "";
  await openClip(about.resume, true);
  warn(why);
}

addEventListener("keydown", onKey);
// A button that was clicked gives the keys back, so that space plays and does not click it again.
addEventListener("mousedown", (event) => {
  if (!(/** @type {Element} */ (event.target).closest("main button, nav button"))) return;
  event.preventDefault();
  $("editor").focus({ preventScroll: true });
});
addEventListener("hashchange", () => openClip(addressedClip() || about.resume, true));
addEventListener("focus", refresh);
addEventListener("beforeunload", (event) => outbox.waiting.length && event.preventDefault());
start().catch((error) => warn(`The page cannot start: ${error.message}.`));
