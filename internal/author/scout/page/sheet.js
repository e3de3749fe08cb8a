// Served by `scout --strike`, the sheet saves each click in the clip list. Opened as a file it cannot,
// so it keeps the strikes in the browser and offers the list as a download.
"use strict";

const boxes = [...document.querySelectorAll("input")];
const count = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));
const listName = button.dataset.name ?? "";
const note = document.createElement("span");

/**
 * @param {string} text whether the strikes are in the list
 * @returns {void}
 */
function show(text) {
  count.value = `${boxes.filter((box) => box.checked).length} of ${boxes.length} kept`;
  note.textContent = text;
}

/** @returns {void} */
function saveInList() {
  let listed = new Set(boxes.filter((box) => box.checked).map((box) => box.name));
  let queue = Promise.resolve();
  let waiting = 0;
  let fault = "";

  /**
   * @param {RequestInit} request
   * @returns {Promise<void>}
   */
  async function exchange(request) {
    try {
      const reply = await fetch("api/list", request);
      if (!reply.ok) throw new Error(await reply.text());
      listed = new Set(/** @type {{listed: string[]}} */ (await reply.json()).listed.values());
    } catch (error) {
      fault = error instanceof TypeError ? "benchcut scout --strike has stopped; run it again." : String(error);
    }
    if (--waiting > 0) return;
    for (const box of boxes) box.checked = listed.has(box.name);
    show(fault ? `Not saved: ${fault}` : `Saved in ${listName}.`);
  }

  /**
   * @param {RequestInit} request
   * @returns {void}
   */
  function send(request) {
    waiting++;
    queue = queue.then(() => exchange(request));
  }

  for (const box of boxes) {
    box.addEventListener("change", () => {
      if (waiting === 0) fault = "";
      show("Saving…");
      send({ method: "POST", body: JSON.stringify({ id: box.name, keep: box.checked }), keepalive: true });
    });
  }
  window.addEventListener("focus", () => send({})); // another tab or an editor may have changed the list
  button.hidden = true;
  send({});
}

/**
 * A checkbox's value is its line of the list, so a strike does not pass to another span of that name.
 * @param {HTMLInputElement} box
 * @returns {string}
 */
function keyOf(box) {
  return `benchcut scout ${location.pathname} ${box.value}`;
}

/**
 * @param {(storage: Storage) => void} use
 * @returns {void}
 */
function withStorage(use) {
  let kept = "They are kept in this browser";
  try {
    use(localStorage);
  } catch {
    kept = "This browser does not let the page store them";
  }
  show(
    `Strikes made here are not in ${listName}. ${kept}: save the list, and replace that file with it. ` +
      `To strike rows out of the file itself, run: benchcut scout --strike ${listName}`,
  );
}

/** @returns {void} */
function restore() {
  withStorage((storage) => {
    for (const box of boxes) box.checked = (storage.getItem(keyOf(box)) ?? String(box.defaultChecked)) === "true";
  });
}

/** @returns {void} */
function download() {
  const lines = boxes.filter((box) => box.checked).map((box) => box.value);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([button.dataset.header ?? "", ...lines], { type: "text/csv" }));
  link.download = listName;
  link.click();
}

/** @returns {void} */
function keepInBrowser() {
  for (const box of boxes) {
    box.addEventListener("change", () => withStorage((storage) => storage.setItem(keyOf(box), String(box.checked))));
  }
  window.addEventListener("storage", restore);
  button.addEventListener("click", download);
  restore();
}

// A double click strikes a row once.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && /** @type {Element} */ (event.target).closest("label, input")) event.preventDefault();
});
note.setAttribute("role", "status");
button.after(note);
if (document.querySelector("script[data-served]")) saveInList();
else keepInBrowser();
