
// The list draws only the rows in view.
const rowHeight = 58;
const anyWarning = "*";
let shown = summary.clips;
/** @type {Row | undefined} */
let current;

const filterControls = {
  search: /** @type {HTMLInputElement} */ ($("search")),
  status: /** @type {HTMLSelectElement} */ ($("status")),
  warning: /** @type {HTMLSelectElement} */ ($("warning")),
};
/** @typedef {Partial<Record<keyof typeof filterControls, string>>} Filters */

/** Spells text alike whatever its case, accents, quotation marks and dashes. @param {string} text */
function plain(text) {
  return text.replace(/[‘’ʼ´]/g, "'").replace(/[“”]/g, '"').replace(/[‐-―−]/g, "-")
    .normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/** A clip's own text, without the words that benchcut puts around every clip. @param {Row} row */
function searchText(row) {
  if (row.text === undefined) {
    const { names = [], labels = [], lines = [], assets = [], items = [] } = details(row);
    const answers = items.flatMap((item) => (isOpen(item) ? (item.gold ?? []) : []));
    const notes = items.flatMap((item) => item.notes ?? []).filter((note) => note.label !== "Provenance");
    const passages = [...labels, ...lines, ...assets, ...notes, ...items.flatMap((item) => item.options ?? [])];
    const texts = [
      row.id, row.reason, ...names, ...answers,
      ...items.flatMap((item) => [item.id, item.question]),
      ...passages.map((passage) => passage.text),
    ];
    row.text = plain(texts.join("\n"));
  }
  return row.text;
}

function applyFilters() {
  const [search, status, warning] = Object.values(filterControls).map((control) => control.value);
  remember({ search, status, warning });
  const words = plain(search).split(/\s+/).filter(Boolean);
  shown = summary.clips.filter(
    (clip) =>
      (!status || clip.status === status) &&
      (!warning || clip.warnings?.some((rule) => warning === anyWarning || rule === warning)) &&
      words.every((word) => searchText(clip).includes(word)),
  );
  const filtered = Boolean(status || warning || words.length);
  $("count").textContent = (filtered ? `${number(shown.length)} of ` : "") + plural(summary.clips.length, "clip");
  $("clear").hidden = !filtered;
  $("rows").style.height = `${shown.length * rowHeight}px`;
  $("list").scrollTop = 0;
  drawRows();
}

/** @param {Filters} filters */
function setFilters({ search = "", status = "", warning = "" }) {
  filterControls.search.value = search;
  // A new build may lack a choice that was made in the last.
  filterControls.status.value = byStatus.has(status) ? status : "";
  filterControls.warning.value = warning === anyWarning || byWarning.has(warning) ? warning : "";
  applyFilters();
}

/** The filters last as long as the tab. A browser may refuse to store them. @param {Filters} filters */
function remember(filters) {
  try {
    sessionStorage.setItem(location.pathname, JSON.stringify(filters));
  } catch {
    // They then last as long as the page.
  }
}

/** @returns {Filters} */
function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem(location.pathname) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {Row} clip */
function makeRow(clip) {
  return el("a.row", { href: clipURL(clip), title: clip.id },
    clip.path ? el("img.thumb", { src: fileURL(clip.path), alt: "", decoding: "async" }) : el("span.thumb"),
    el("span.about", {},
      el("b", {}, clip.id),
      el("small", {},
        clip.status !== "ok" && badge(clip.status),
        clip.items > 0 ? plural(clip.items, "item") : clip.label && el("span.label", {}, clip.label),
        clip.warnings && el("span.badge.warn", {}, clip.warnings.length > 1 ? "warnings" : clip.warnings[0]))));
}

/** @type {Map<Row, HTMLElement>} */
let drawn = new Map();

function drawRows() {
  const first = Math.max(0, Math.floor($("list").scrollTop / rowHeight) - 4);
  const inView = shown.slice(first, first + Math.ceil($("list").clientHeight / rowHeight) + 8);
  const rows = new Map(inView.map((clip) => [clip, drawn.get(clip) ?? makeRow(clip)]));
  for (const [clip, row] of drawn) if (!rows.has(clip)) row.remove();
  let next = $("rows").firstChild;
  [...rows].forEach(([clip, row], i) => {
    row.style.top = `${(first + i) * rowHeight}px`;
    row.ariaCurrent = clip === current ? "page" : null;
    // Rows that stay are not moved, which would take the focus from them.
    if (row === next) next = row.nextSibling;
    else $("rows").insertBefore(row, next);
  });
  drawn = rows;
}

/** The place of the open clip in the filtered list, or -1. */
const currentPlace = () => (current ? shown.indexOf(current) : -1);

function scrollToCurrent() {
  const list = $("list");
  const top = currentPlace() * rowHeight;
  if (top >= 0) list.scrollTop = clamp(list.scrollTop, top + rowHeight - list.clientHeight, top);
  drawRows();
}

/** @param {number} by */
function step(by) {
  const next = shown[currentPlace() + by];
  if (next) go(clipURL(next));
}

function startList() {
  /** @param {string} value @param {string} name @param {Row[]} clips */
  const choice = (value, name, clips) => el("option", { value }, `${name} (${number(clips.length)})`);
  for (const [status, clips] of byStatus) $("status").append(choice(status, statusName(status), clips));
  $("warning").append(choice(anyWarning, "Any warning", summary.clips.filter((clip) => clip.warnings)));
  for (const [rule, clips] of byWarning) $("warning").append(choice(rule, rule, clips));
  for (const control of Object.values(filterControls)) control.addEventListener("input", applyFilters);
  $("clear").onclick = () => setFilters({});
  $("list").onscroll = drawRows;
  new ResizeObserver(drawRows).observe($("list"));
  setFilters(remembered());
  // On the way back from another page, a browser resets the controls after the script has run.
  addEventListener("pageshow", () => {
    setFilters(remembered());
    scrollToCurrent();
  });
}
