// Each checkbox's value is its line of the clip list, so saving only joins those that are ticked.

const boxes = [...document.querySelectorAll("input")];
const count = /** @type {HTMLOutputElement} */ (document.querySelector("output"));
const button = /** @type {HTMLButtonElement} */ (document.querySelector("button"));

/** @returns {string[]} */
function keptLines() {
  return boxes.filter((box) => box.checked).map((box) => box.value);
}

/** @returns {void} */
function showCount() {
  count.value = `${keptLines().length} of ${boxes.length} kept`;
}

/** @returns {void} */
function save() {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([button.dataset.header ?? "", ...keptLines()], { type: "text/csv" }));
  link.download = button.dataset.name ?? "";
  link.click();
}

document.addEventListener("change", showCount);
button.addEventListener("click", save);
showCount();
