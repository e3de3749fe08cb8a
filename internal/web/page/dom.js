"use strict";

/** @typedef {Node | string | number | boolean | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | (Leaf | Leaf[])[])[]} Child */

/**
 * Makes an element, such as "p.notice.warn". Children that are strings become text nodes, so that
 * nothing from a release or a model is ever parsed as markup. False and empty ones are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag | `${Tag}.${string}`} name
 * @param {Partial<HTMLElementTagNameMap[NoInfer<Tag>]>} [properties]
 * @param {Child[]} children
 */
function el(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(/** @type {Tag} */ (tag)), properties);
  node.classList.add(...classes);
  fill(node, children.flat());
  return /** @type {HTMLElementTagNameMap[Tag]} */ (node);
}

/**
 * Replaces an element's children, as el takes them.
 * @param {Element} node
 * @param {Child[]} children
 */
function fill(node, ...children) {
  const leaves = children.flat(3).filter((child) => child || child === 0);
  node.replaceChildren(...leaves.map((child) => (child instanceof Node ? child : String(child))));
}

/** @param {string} id of an element that the page's HTML has */
const $ = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
const dialog = (id) => /** @type {HTMLDialogElement} */ ($(id));

/** @param {string} path of a file in the build, or the address of one elsewhere on this disk */
const fileURL = (path) =>
  (path.startsWith("file:///") ? path : "./" + path.split("/").map(encodeURIComponent).join("/"));

/** @param {number} time */
const seconds = (time) => `${+time.toFixed(3)} s`;

/** @param {number} n */
const number = (n) => n.toLocaleString("en");

/** @param {number} n @param {string} noun */
const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {number} index */
const letter = (index) => String.fromCharCode(65 + index);

/** @param {number} value @param {number} low @param {number} high */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @param {number} first @param {number} last */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** @param {string} path @param {string} alt */
function picture(path, alt) {
  const image = el("img", { src: fileURL(path), alt, loading: "lazy", decoding: "async" });
  const giveUp = () => image.replaceWith(el("span.lost", {}, `${path} is missing`));
  image.onerror = afterOutage(() => (image.src = fileURL(path)), giveUp);
  return image;
}

/** @param {string[][]} keys each as the keys' names with spaces between, and what they do */
function keyList(keys) {
  const entries = keys.map(([names, does]) => [
    el("dt", {}, names.split(" ").map((name) => el("kbd", {}, name))),
    el("dd", {}, does),
  ]);
  return el("dl.keys", {}, entries);
}

/** The clip's id in the page's address. */
function addressedClip() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // an address that was edited by hand
  }
}

/**
 * Whether a key is pressed with one that makes it the browser's. AltGr is not such a key: many
 * keyboards need it for the brackets.
 * @param {KeyboardEvent} event
 */
function isBrowserKey(event) {
  return (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
}
