
const pageTitle = document.title;
/** The address names the clip, so that the browser's history and bookmarks work. */
let routed = "";

function route() {
  closeZoom();
  player?.close();
  player = undefined;
  routed = addressedClip();
  current = clipByID.get(routed);
  if (current) fill($("main"), clipView(current));
  else fill($("main"), routed ? unknownClip(routed) : overview());
  document.title = routed ? `${current?.id ?? "No such clip"} · ${pageTitle}` : pageTitle;
  $("main").scrollTop = 0;
  if ($("main").getBoundingClientRect().top < 0) $("main").scrollIntoView(); // a narrow page scrolls as a whole
  $("home").ariaCurrent = routed ? null : "page";
  scrollToCurrent();
  focusMain();
}

/** Gives the keys to the clip, so that PageDown scrolls its questions and space plays it. */
function focusMain() {
  $("main").focus({ preventScroll: true });
}

/** @param {string} address */
function go(address) {
  location.hash = address;
  route();
}

/** @returns {Record<string, () => void>} */
const shortcuts = () => ({
  j: () => step(1),
  k: () => step(-1),
  o: () => go("#"),
  a: toggleAnswers,
  "/": () => $("search").focus(),
  ...player?.shortcuts(),
});

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key } = event;
  const target = /** @type {Element} */ (event.target);
  if (isBrowserKey(event)) return;
  if (dialog("zoom").open) return zoomBeside(key);
  if (target === $("search")) {
    if (key === "Enter" && shown.length) go(clipURL(shown[0]));
    if (key === "Escape") focusMain();
    return;
  }
  // These keys already mean something to the control that has the focus.
  if (key === " " && target.matches("select, button")) return;
  if (key.startsWith("Arrow") && target.matches("select")) return;
  if (!Object.hasOwn(shortcuts(), key)) return;
  event.preventDefault();
  shortcuts()[key]();
}

$("zoom").onclick = closeZoom;
addEventListener("pagehide", closeZoom);
addEventListener("click", (event) => {
  const byMouse = event.detail > 0;
  if (byMouse && /** @type {Element} */ (event.target).closest("button, a") && !dialog("zoom").open) focusMain();
});
addEventListener("keydown", onKey);
addEventListener("hashchange", () => addressedClip() !== routed && route());
startList();
route();
