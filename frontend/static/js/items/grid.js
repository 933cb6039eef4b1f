/** A table's cells. Rows are built in blocks as they come into view, so the longest table opens at once. */
import { element } from "../common/dom.js";
import { headersOf, pinWhileScrolling, stubOf } from "./headers.js";
import { drawing } from "./pictures.js";

const BLOCK_ROWS = 40;
const KEPT_BLOCKS = 10; // a table of no more blocks keeps each one that it has built
const ROW_HEIGHT = 26; // a guess, until a block has been seen
const PROSE = 40; // a longer cell wraps

/**
 * Text with its sub- and superscripts, whose ranges count code points.
 * @param {string} text @param {{kind: string, start: number, end: number}[]} [scripts]
 * @returns {(Node | string)[]}
 */
export function scripted(text, scripts) {
  if (!scripts?.length) return [text];
  const points = [...text];
  const parts = [];
  let done = 0;
  for (const { kind, start, end } of scripts.toSorted((a, b) => a.start - b.start)) {
    // Plain text spells some of them in raised characters, which would be raised twice.
    const inner = points.slice(Math.max(start, done), end).join("").normalize("NFKC");
    parts.push(points.slice(done, start).join(""), element(kind === "sub" ? "sub" : "sup", {}, inner));
    done = Math.max(done, end);
  }
  return [...parts, points.slice(done).join("")];
}

export class Grid {
  #marks = { driving: new Set(), found: new Set(), focused: new Set(), picked: new Set() };
  #blocks = [];
  #built = new Set();

  /** @param {any} table @param {HTMLElement} scroller */
  constructor(table, scroller) {
    const { rows, spans = [], scripts = [], images = [], header_rows = 0, later_headers = [], doubtful = [] } = table;
    this.rows = rows;
    this.width = rows[0].length;
    this.spans = spans;
    const byCell = (entries) => Map.groupBy(entries, ({ row = 0, column = 0 }) => this.#key(row, column));
    this.scripts = byCell(scripts.filter(({ place = "cell" }) => place === "cell"));
    this.images = byCell(images);
    this.doubts = byCell(doubtful.map((doubt, index) => ({ ...doubt, index })));
    this.stub = stubOf(table);
    const later = new Set(later_headers);
    this.isHeader = (row) => row < header_rows || later.has(row);

    const headers = headersOf(table);
    for (const header of headers) {
      this.#addBodyUpTo(header.start);
      this.#blocks.push({ ...header, node: element(header.start || !header_rows ? "tbody" : "thead", { class: "header" }) });
    }
    this.#addBodyUpTo(rows.length);
    const opening = this.#blocks.findIndex((block) => block.end >= Math.min(BLOCK_ROWS, rows.length)) + 1;
    this.#blocks.forEach((block, index) => (index < opening ? this.#build(block) : this.#vacate(block)));
    const nodes = this.#blocks.map((block) => block.node);
    this.node = element("table", { class: "printed", "aria-rowcount": rows.length }, ...nodes);
    if (this.#blocks.length > opening) this.#watch(this.#blocks.slice(opening), scroller);
    pinWhileScrolling(this.node, nodes.filter((node) => node.className === "header"), scroller);
  }

  #addBodyUpTo(end) {
    for (let start = this.#blocks.at(-1)?.end ?? 0; start < end; start += BLOCK_ROWS) {
      this.#blocks.push({ start, end: Math.min(start + BLOCK_ROWS, end), node: element("tbody") });
    }
  }

  #key = (row, column) => row * this.width + column;

  #watch(blocks, scroller) {
    this.node.append(this.#sizer());
    const byNode = new Map(blocks.map((block) => [block.node, block]));
    const observer = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting, boundingClientRect } of entries) {
          const block = byNode.get(target);
          if (isIntersecting) this.#build(block);
          else if (this.#built.has(block) && blocks.length > KEPT_BLOCKS) this.#vacate(block, boundingClientRect.height);
        }
      },
      { root: scroller, rootMargin: "600px 0px" },
    );
    for (const node of byNode.keys()) observer.observe(node);
  }

  /** A row without height that holds each column's longest text, so that columns keep their width. */
  #sizer() {
    const merged = new Set(this.spans.filter((span) => span.columns > 1).map((span) => this.#key(span.row, span.column)));
    const longest = Array(this.width).fill("");
    for (let row = 0; row < this.rows.length; row++) {
      if (this.isHeader(row)) continue; // headers wrap
      for (let column = 0; column < this.width; column++) {
        const text = this.rows[row][column];
        if (text.length > longest[column].length && !merged.has(this.#key(row, column))) longest[column] = text;
      }
    }
    const cells = longest.map((text) => element("td", { "data-text": text.slice(0, 400), class: text.length > PROSE && "prose" }));
    return element("tfoot", { "aria-hidden": "true" }, element("tr", {}, ...cells));
  }

  #vacate(block, height) {
    const gap = element("td", { colspan: this.width });
    gap.style.height = `${height || (block.end - block.start) * ROW_HEIGHT}px`;
    block.node.replaceChildren(element("tr", { class: "gap", "aria-hidden": "true" }, gap));
    this.#built.delete(block);
  }

  #build(block) {
    if (this.#built.has(block)) return;
    // A merged cell that crosses the block's edge is cut there, and goes on in the next block.
    const merged = new Map();
    for (const { row, column, rows = 1, columns = 1 } of this.spans) {
      const [top, bottom] = [Math.max(row, block.start), Math.min(row + rows, block.end)];
      if (top >= bottom) continue;
      for (let r = top; r < bottom; r++) for (let c = column; c < column + columns; c++) merged.set(this.#key(r, c), null);
      merged.set(this.#key(top, column), { rows: bottom - top, columns, cut: bottom < row + rows });
    }
    block.cells = new Map();
    const lines = [];
    for (let row = block.start; row < block.end; row++) {
      const line = element("tr", { "aria-rowindex": row + 1 });
      for (let column = 0; column < this.width; column++) {
        const key = this.#key(row, column);
        if (merged.get(key) === null) continue;
        block.cells.set(key, line.appendChild(this.#cell(row, column, merged.get(key))));
      }
      lines.push(line);
    }
    block.node.replaceChildren(...lines);
    this.#built.add(block);
  }

  #cell(row, column, span) {
    const [key, text] = [this.#key(row, column), this.rows[row][column]];
    const cell = document.createElement(this.isHeader(row) && text.trim() ? "th" : "td");
    cell.append(...scripted(text, this.scripts.get(key)), ...(this.images.get(key) ?? []).map(drawing));
    if (span) Object.assign(cell, { rowSpan: span.rows, colSpan: span.columns });
    if (span?.cut) cell.classList.add("cut");
    if (this.isHeader(row)) cell.classList.add("heading");
    if (text.length > PROSE) cell.classList.add("prose");
    if (column === this.stub && cell.colSpan === 1) cell.classList.add("stub");
    if (this.doubts.has(key)) {
      cell.dataset.doubt = this.doubts.get(key)[0].index;
      cell.title = `Doubtful: ${this.doubts.get(key).map(({ reason }) => reason).join(" ")}`;
    }
    for (const name in this.#marks) if (this.#marks[name].has(key)) cell.classList.add(name);
    return cell;
  }

  /** @param {"driving" | "found" | "focused" | "picked"} name @param {[number, number][]} places */
  mark(name, places) {
    const keys = (this.#marks[name] = new Set(places.map(([row, column]) => this.#key(row, column))));
    for (const block of this.#built) block.cells.forEach((cell, key) => cell.classList.toggle(name, keys.has(key)));
  }

  /** The row and column of a cell's element. */
  placeOfNode(node) {
    const [key] = [...this.#built].flatMap((block) => [...block.cells]).find(([, cell]) => cell === node) ?? [];
    return key === undefined ? null : [Math.floor(key / this.width), key % this.width];
  }

  /** Scrolls to a cell. */
  reveal([row, column]) {
    const index = this.#blocks.findIndex((block) => row < block.end);
    // Its neighbours too, or the cell would move when they take their true height.
    for (const block of this.#blocks.slice(Math.max(index - 1, 0), index + 2)) this.#build(block);
    this.#blocks[index]?.cells.get(this.#key(row, column))?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
