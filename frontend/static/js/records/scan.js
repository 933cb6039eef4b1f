/** A cell's place in the picture that its table was read from. */
import { element, pageUrl } from "../common/dom.js";
import { placeOf } from "../items/doubts.js";

const SCALE = 0.5; // screen pixels for each of the picture's, where it is wider than the pane

/** @param {HTMLElement} figure @param {any} item @param {{row: number, column: number} | undefined} cell @param {boolean} hasPdf */
export function showScan(figure, item, cell, hasPdf) {
  const place = cell && placeOf(item.printed ?? [], cell);
  figure.hidden = !place;
  if (!place) return;
  const { piece, left, top, right, bottom } = place;
  const share = (length, whole) => `${(100 * length) / whole}%`;
  const box = element("mark");
  Object.assign(box.style, {
    left: share(left, piece.width),
    top: share(top, piece.height),
    width: share(right - left, piece.width),
    height: share(bottom - top, piece.height),
  });
  const { width, height, digest, page } = piece;
  const picture = element("div", { class: "picture-of-table" }, element("img", { src: pageUrl("image", digest), alt: "The table as printed" }), box);
  Object.assign(picture.style, { width: `max(100%, ${width * SCALE}px)`, aspectRatio: `${width} / ${height}` });
  const view = element("div", { class: "window", tabindex: 0, role: "group", "aria-label": "The cell as printed" }, picture);
  const where = page && hasPdf ? element("a", { href: `${pageUrl("pdf", item.document_id)}#page=${page}`, target: "_blank" }, `page ${page} of the PDF`) : page ? `page ${page}` : "its picture";
  figure.replaceChildren(view, element("figcaption", { class: "muted small" }, "As printed on ", where));
  view.scrollTo(box.offsetLeft + (box.offsetWidth - view.clientWidth) / 2, box.offsetTop + (box.offsetHeight - view.clientHeight) / 2);
}
