
const keys = [
  ["j k", "next and previous clip"],
  ["/", "search"],
  ...playerKeys,
  ["a", "show or hide the answers"],
  ["o", "this overview"],
];

function overview() {
  const built = byStatus.get("ok") ?? [];
  const absent = [...byStatus].filter(([status]) => status !== "ok");
  /** @param {Row[]} clips */
  const items = (clips) => clips.reduce((sum, clip) => sum + clip.items, 0);
  const allItems = items(summary.clips);
  const leftOut = `The release has ${plural(summary.left_out, "more clip")} that this build did not select. `;
  return el("article.overview", {},
    el("h1", {}, `${number(built.length)} of ${plural(summary.clips.length, "clip")} built`),
    el("p.quiet", {},
      allItems > 0 && `They have ${number(items(built))} of ${plural(allItems, "item")}. `,
      summary.left_out > 0 && leftOut,
      summary.licence),
    el("div.shares", {}, built.length > 0 && share(["ok", built]), absent.map(share)),
    el("h2", {}, "Not built"),
    absent.length ? absent.map(missingCard) : el("p.quiet", {}, "Nothing is missing."),
    el("h2", {}, "Warnings"),
    byWarning.size ? [...byWarning].map(warningCard) : el("p.quiet", {}, "There are none."),
    el("h2", {}, "Keys"),
    keyList(keys));
}

/** @param {string} id */
function unknownClip(id) {
  return el("article.overview", {},
    el("h1", {}, "No such clip"),
    el("p.notice.bad", { role: "alert" }, `This build has no clip called “${id}”.`),
    el("p", {}, "Search the list, or go to the ", el("a", { href: "#" }, "overview"), "."));
}

/** @param {[string, Row[]]} group */
function share([status, clips]) {
  const bar = badge(status);
  bar.textContent = "";
  bar.style.flex = String(clips.length);
  return bar;
}

/**
 * A card lists the first few of its clips, and filters the list for the rest.
 * @param {Node} heading
 * @param {Row[]} clips
 * @param {Filters} filters
 * @param {Leaf[]} content
 */
function card(heading, clips, filters, ...content) {
  const open = () => {
    setFilters(filters);
    step(1);
  };
  return el("section.card", {},
    el("header", {},
      heading, el("b", {}, plural(clips.length, "clip")), el("button", { onclick: open }, "Review them")),
    content);
}

/** @param {Row[]} clips */
function clipLinks(clips) {
  const most = 6;
  return el("p.ids", {},
    clips.slice(0, most).map((clip) => el("a", { href: clipURL(clip) }, clip.id)),
    clips.length > most && el("span.quiet", {}, `and ${number(clips.length - most)} more`));
}

/** @param {[string, Row[]]} group */
function missingCard([status, clips]) {
  const most = 5;
  const reasons = [...Map.groupBy(clips, (clip) => clip.reason)].sort((a, b) => b[1].length - a[1].length);
  const commonest = reasons.slice(0, most).map(([reason, alike]) =>
    el("div.reason", {},
      el("p", {}, reason), alike[0].next && el("p.quiet", {}, "What to do: ", alike[0].next), clipLinks(alike)));
  return card(badge(status), clips, { status }, ...commonest,
    reasons.length > most && el("p.reason.quiet", {}, `and ${plural(reasons.length - most, "other reason")}`));
}

/** @param {[string, Row[]]} group */
function warningCard([rule, clips]) {
  const example = details(clips[0]).warnings?.find((warning) => warning.rule === rule);
  return card(el("span.badge.warn", {}, rule), clips, { warning: rule },
    el("div.reason", {},
      el("p", {}, clips.length > 1 && el("span.quiet", {}, "For example: "), example?.message), clipLinks(clips)));
}
