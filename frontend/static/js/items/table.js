/**
 * <item-view> shows an item: a table as printed, or a paragraph among its neighbours. It needs css/table.css.
 *   <item-view data-item="12">       fetched when it comes into view
 *   <item-view data-source="id">     read from what the `page_data` filter wrote
 *   itemView(item, cells)            from a script
 * data-cells="[[row, column], …]" highlights cells. Class "compact" makes it small; --item-height sets its limit.
 */
import { api } from "../common/api.js";
import { counted, element, pageData } from "../common/dom.js";
import { asPrinted, doubtsOf, ocrBadge } from "./doubts.js";
import { findBar } from "./find.js";
import { Grid, scripted } from "./grid.js";
import { pictures } from "./pictures.js";

function paragraph({ text = "", scripts, look = {} }, kind) {
  const emphasis = ["bold", "italic", "underline"].filter((name) => look[name] > 0.5);
  const node = element("p", { class: [kind, ...emphasis].join(" ") }, look.number ? `${look.number} ` : "", ...scripted(text, scripts));
  node.style.fontSize = `${Math.min(Math.max((look.size ?? 11) / 11, 0.85), 1.8)}em`;
  node.style.textAlign = look.align === "both" ? "justify" : (look.align ?? "");
  return node;
}

/** Whether the table is only pictures, one under the other. */
const isPicture = ({ rows = [], images = [] }) => images.length > 0 && rows.every((row) => row.length === 1 && !row[0].trim());

const whenNear = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      whenNear.unobserve(target);
      api("GET", `items/${target.dataset.item}/content/`).then(
        (item) => target.show(item),
        (error) => target.replaceChildren(element("p", { class: "notice bad" }, error.message)),
      );
    }
  },
  { rootMargin: "400px" },
);

class ItemView extends HTMLElement {
  connectedCallback() {
    if (this.item) return;
    if (this.dataset.source) this.show(pageData(this.dataset.source));
    else if (this.dataset.item) whenNear.observe(this);
  }

  /** @param {any} item as the API gives it @param {[number, number][]} [cells] to highlight */
  show(item, cells = JSON.parse(this.dataset.cells ?? "[]")) {
    this.item = item;
    const name = item.kind === "paragraph" ? "Paragraph" : item.label || item.source_id;
    this.scroller = element("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": `${name} of ${item.document}` });
    this.replaceChildren(...(item.kind === "paragraph" ? [this.#paragraph(item), this.scroller] : this.#table(item, name)));
    this.highlight(cells);
    return this;
  }

  #paragraph(item) {
    const { before = [], after = [], index = 0, count = 1, look = {} } = item;
    const neighbours = (list) => list.map((neighbour) => paragraph(neighbour, "neighbour"));
    const page = [...neighbours(before.toReversed()), paragraph(item, "subject"), ...neighbours(after)];
    this.scroller.append(element("div", { class: "page" }, ...page));
    const facts = [`${look.size ?? 11} pt`, look.style && `style ${look.style}`, item.section && `under “${item.section}”`];
    const details = element("span", { class: "muted small" }, facts.filter(Boolean).join(" · "));
    return element("div", { class: "item-head" }, element("strong", {}, `Paragraph ${index + 1} of ${count}`), details);
  }

  #table(item, name) {
    const { rows = [], scripts = [], images = [], caption = "" } = item;
    const within = (place, row) => scripts.filter((script) => script.place === place && (script.row ?? 0) === row);
    const shown = isPicture(item) ? pictures(images.map((image) => ({ ...image, name: `Picture ${image.name}` }))) : null;
    this.grid = !shown && rows[0]?.length ? new Grid(item, this.scroller) : null;
    const notes = (item.notes ?? []).map((note, row) => element("p", { class: "note" }, ...scripted(note, within("note", row))));
    this.scroller.append(shown ?? this.grid?.node ?? element("p", { class: "note" }, "This table has no cells."), ...notes);

    const title = caption ? element("p", { class: "caption", tabindex: caption.length > 300 && 0 }, ...scripted(caption, within("caption", 0))) : null;
    const size = shown ? counted(images.length, "picture") : `${counted(rows.length, "row")} × ${counted(rows[0]?.length ?? 0, "column")}`;
    const [doubts, reason] = doubtsOf(item, this.grid);
    const findable = this.grid || caption || notes.length > 0;
    const head = element(
      "div",
      { class: "item-head" },
      element("strong", {}, name),
      element("span", { class: "muted small grow" }, notes.length ? `${size} · ${counted(notes.length, "note")}` : size),
      element("span", { class: "badge info driving-key", hidden: true }, "Marked: cues for the suggestion"),
      ocrBadge(item),
      doubts,
      shown ? shown.tools() : asPrinted(item, name),
      findable && findBar(this.grid, [title].filter(Boolean), notes, () => this.scroller.focus()),
      title,
    );
    return [head, this.scroller, reason].filter(Boolean);
  }

  /** @param {[number, number][]} cells row -1 is the caption */
  highlight(cells) {
    this.querySelector(".caption")?.classList.toggle("driving", cells.some(([row]) => row < 0));
    this.querySelector(".driving-key")?.toggleAttribute("hidden", !cells.length);
    this.grid?.mark("driving", cells);
  }

  find() {
    const input = this.querySelector(".find input");
    input?.focus();
    input?.select();
  }
}
customElements.define("item-view", ItemView);

/** @param {any} item @param {[number, number][]} [cells] @returns {ItemView} */
export const itemView = (item, cells = []) => new ItemView().show(item, cells);
