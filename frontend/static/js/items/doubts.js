/** How far a table's text can be trusted: whether OCR read it, its doubtful cells, and how it was printed. */
import { counted, element, pageUrl } from "../common/dom.js";
import { enlarge } from "./pictures.js";

const CLIP_HEIGHT = 80;
const MARGIN = 6; // pixels of the picture around a cell

/** The picture that a cell was read from and the cell's edges in it, if they are known. */
export function placeOf(printed, { row, column }) {
  const piece = printed.find(({ first_row = 0, row_edges = [] }) => row >= first_row && row - first_row < row_edges.length - 1);
  if (!piece) return null;
  const { first_row = 0, row_edges, column_edges = [] } = piece;
  const [top, bottom] = row_edges.slice(row - first_row);
  const [left, right] = column < column_edges.length - 1 ? column_edges.slice(column) : [0, piece.width];
  return { piece, left, top, right, bottom };
}

/** The cell as it was printed. */
function clip(printed, cell) {
  const { piece, left, top, right, bottom } = placeOf(printed, cell) ?? {};
  if (!piece) return null;
  const scale = Math.min(CLIP_HEIGHT / (bottom - top + 2 * MARGIN), 1);
  const pixels = (length) => `${length * scale}px`;
  const node = element("span", { class: "clip", role: "img", "aria-label": "The cell as printed" });
  Object.assign(node.style, {
    width: pixels(right - left + 2 * MARGIN),
    height: pixels(bottom - top + 2 * MARGIN),
    backgroundImage: `url("${pageUrl("image", piece.digest)}")`,
    backgroundSize: pixels(piece.width),
    backgroundPosition: `${pixels(MARGIN - left)} ${pixels(MARGIN - top)}`,
  });
  return node;
}

/** A button that goes from one doubtful cell to the next, and the line that gives each one's reason. */
export function doubtsOf({ doubtful = [], printed = [] }, grid) {
  if (!doubtful.length) return [null, null];
  const line = element("p", { class: "doubt", role: "status" });
  let at = -1;
  function tell(index) {
    const { row, column, reason } = doubtful[(at = index)];
    const place = row < 0 ? "Caption or notes" : `Row ${row + 1}, column ${column + 1}`;
    line.replaceChildren(...[clip(printed, doubtful[at]), element("span", {}, element("b", {}, `${place}: `), reason)].filter(Boolean));
    grid?.mark("focused", row < 0 ? [] : [[row, column]]);
    if (row >= 0) grid?.reveal([row, column]);
  }
  grid?.node.addEventListener("click", ({ target }) => {
    const index = target.closest("[data-doubt]")?.dataset.doubt;
    if (index) tell(Number(index));
  });
  const next = () => tell((at + 1) % doubtful.length);
  const text = doubtful.some(({ row }) => row < 0) ? counted(doubtful.length, "doubt") : counted(doubtful.length, "doubtful cell");
  return [element("button", { type: "button", class: "doubts", title: "Go to the next", onclick: next }, text), line];
}

export const ocrBadge = ({ read_by }) =>
  read_by === "ocr" && element("span", { class: "badge warn", title: "The text was recognized in a picture, and may differ from it." }, "Read by OCR");

export function asPrinted({ printed = [] }, name) {
  const images = printed.map(({ digest, page }) => ({ digest, name: page ? `${name} on page ${page}` : name }));
  return images.length > 0 && element("button", { type: "button", class: "as-printed", onclick: () => enlarge(`${name} as printed`, images) }, "As printed");
}
