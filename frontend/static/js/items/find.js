/** Finding text in a table's caption, cells and notes, whatever its case and spacing. */
import { element } from "../common/dom.js";

const searchable = (text) => text.normalize("NFKC").toLowerCase().replaceAll("−", "-").replace(/\s+/g, "");

/**
 * @param {import("./grid.js").Grid | null} grid
 * @param {HTMLElement[]} above the caption @param {HTMLElement[]} below the notes
 * @param {() => void} leave
 */
export function findBar(grid, above, below, leave) {
  let [hits, at] = [[], 0]; // a hit is an element, or a cell's row and column
  let texts;
  const count = element("span", { class: "muted small", role: "status" });

  function search(wanted) {
    if (!wanted) return [];
    texts ??= grid?.rows.map((row) => row.map(searchable)) ?? [];
    const within = (node) => searchable(node.textContent).includes(wanted);
    const cells = [];
    texts.forEach((line, row) => line.forEach((text, column) => text.includes(wanted) && cells.push([row, column])));
    return [...above.filter(within), ...cells, ...below.filter(within)];
  }

  function mark(name, chosen) {
    grid?.mark(name, chosen.filter(Array.isArray));
    for (const node of [...above, ...below]) node.classList.toggle(name, chosen.includes(node));
  }

  function go(step) {
    at = (at + step + hits.length) % hits.length || 0;
    mark("focused", hits.slice(at, at + 1));
    count.textContent = hits.length ? `${at + 1} of ${hits.length.toLocaleString("en")}` : input.value && "Not found";
    if (Array.isArray(hits[at])) return grid.reveal(hits[at]);
    if (below.includes(hits[at])) grid?.reveal([grid.rows.length - 1, 0]); // or the last rows would push the note away
    hits[at]?.scrollIntoView({ block: "nearest" });
  }

  const input = element("input", {
    type: "search",
    placeholder: "Find in table",
    "aria-label": "Find in table",
    oninput: () => {
      [hits, at] = [search(searchable(input.value)), 0];
      mark("found", hits);
      go(0);
    },
    onkeydown: (event) => {
      if (event.key === "Enter") go(event.shiftKey ? -1 : 1);
      else if (event.key === "Escape") leave();
      else return;
      event.preventDefault();
    },
  });
  return element("div", { class: "find" }, count, input);
}
