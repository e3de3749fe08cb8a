
/** @type {Element | undefined} */
let zoomed;

/** @param {Element | null | undefined} figure */
function zoom(figure) {
  const image = figure?.querySelector("img");
  if (!figure || !image) return;
  zoomed = figure;
  const close = el("button", {}, "Close"); // a click anywhere in the dialog closes it
  fill($("zoom"),
    el("img", { src: image.src, alt: image.alt }),
    el("p", {}, image.alt, el("small", {}, "← → previous and next frame"), close));
  if (!dialog("zoom").open) dialog("zoom").showModal();
  close.focus();
}

/** Flipping between two candidates in one place shows how little they differ. @param {string} key */
function zoomBeside(key) {
  if (key === "ArrowLeft") zoom(zoomed?.previousElementSibling);
  if (key === "ArrowRight") zoom(zoomed?.nextElementSibling);
}

/** @param {Event} event */
const enlarge = (event) => zoom(/** @type {Element} */ (event.target).closest("figure"));

const closeZoom = () => dialog("zoom").close();
