
/**
 * Draws a chain, with causes above their results.
 * @param {Chain} chain
 * @param {string} [subject] the id of a node or a subchain to bring out
 */
function chainGraph(chain, subject) {
  const link = chain.subchains.find((subchain) => subchain.id === subject);
  const lit = link ? [...link.causes, link.result] : [subject];
  const depth = depths(chain);
  const boxes = new Map(chain.nodes.map((node) => {
    const causes = chain.subchains.filter((subchain) => subchain.result === node.id).flatMap((s) => s.causes);
    const box = el("div.node", {}, el("small", {}, `${node.id} · ${node.kind}`), node.text,
      causes.length > 0 && el("span.unseen", {}, `. Caused by ${causes.join(" and ")}.`));
    box.dataset.kind = node.kind;
    box.classList.toggle("lit", lit.includes(node.id));
    return [node.id, box];
  }));
  const rows = [...Map.groupBy(chain.nodes, (node) => depth.get(node.id) ?? 0)].sort((a, b) => a[0] - b[0]);
  const arrows = svgElement("svg", { "aria-hidden": "true" });
  const graph = el("div.graph", {},
    arrows, rows.map(([, nodes]) => el("div.rank", {}, nodes.map((node) => boxes.get(node.id)))));
  // Where the boxes are is known only once their text is laid out.
  new ResizeObserver(() => {
    const paths = chain.subchains.flatMap(({ causes, result }) => causes.map((cause) => {
      const rowsSkipped = (depth.get(result) ?? 0) - (depth.get(cause) ?? 0) - 1;
      return arrow(boxes.get(cause), boxes.get(result), rowsSkipped);
    }));
    fill(arrows, paths);
  }).observe(graph);
  return graph;
}

/** Each node's row. A chain that is being edited may have a cycle. @param {Chain} chain */
function depths(chain) {
  const depth = new Map(chain.nodes.map((node) => [node.id, 0]));
  for (let round = 0; round < chain.nodes.length; round++) {
    for (const { causes, result } of chain.subchains) {
      depth.set(result, Math.max(depth.get(result) ?? 0, ...causes.map((cause) => (depth.get(cause) ?? 0) + 1)));
    }
  }
  // A first cause stands right above its earliest result, which keeps its arrow short.
  for (const { id } of chain.nodes.filter((node) => depth.get(node.id) === 0)) {
    const results = chain.subchains.filter(({ causes }) => causes.includes(id)).map(({ result }) => result);
    if (results.length) depth.set(id, Math.min(...results.map((result) => depth.get(result) ?? 1)) - 1);
  }
  return depth;
}

/** @param {HTMLElement | undefined} from @param {HTMLElement | undefined} to @param {number} rowsSkipped */
function arrow(from, to, rowsSkipped) {
  if (!from || !to) return false;
  const [x1, y1] = [from.offsetLeft + from.offsetWidth / 2, from.offsetTop + from.offsetHeight];
  const [x2, y2] = [to.offsetLeft + to.offsetWidth / 2, to.offsetTop];
  if (rowsSkipped > 0) {
    // It runs down the margin, so as not to pass behind the rows between.
    const margin = Math.max(18 - 5 * rowsSkipped, 2);
    const [top, side] = [y1 + 6, y2 + to.offsetHeight / 2];
    const route = `M${from.offsetLeft + 12},${y1} V${top} H${margin} V${side} H${to.offsetLeft}`;
    return svgElement("path", { d: `${route} m-6,-4 l6,4 l-6,4` });
  }
  return svgElement("path", { d: `M${x1},${y1} C${x1},${y2 - 6} ${x2},${y1 + 2} ${x2},${y2} m-4,-6 l4,6 l4,-6` });
}

/** @param {string} tag @param {Record<string, string>} attributes */
function svgElement(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}
