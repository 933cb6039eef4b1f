/** The other tables of an item's series, beside it. One is ticked only once it has been on screen. */
import { api } from "../common/api.js";
import { runningText } from "./context.js";
import { announce, focusItem, say } from "./desk.js";
import { counted, element } from "../common/dom.js";
import { itemView } from "../items/table.js";

const IN_VIEW = 0.8; // of a card

const keyed = (text, key) => element("button", { type: "button", "data-key": key }, text, element("kbd", {}, key.toUpperCase()));
const rowsOf = (rows, tag) => rows.map((cells) => element("tr", {}, ...cells.map((text) => element(tag, {}, text))));

export class Series {
  /** The one that is shown in full, in place of the item. */
  viewed = null;
  #ids = [];
  #cards = new Map();
  #seen = new Set();
  #ticked = new Set();
  #ticksWhatIsSeen = true;
  #loading = false;
  #title = element("h2");
  #list = element("div", { class: "series-list" });
  #rest = element("span", { class: "muted small grow" });
  #more = keyed("More ", "m");
  #full = element("div", { class: "series-full" });
  #watcher = new IntersectionObserver((entries) => this.#notice(entries), { threshold: IN_VIEW });

  /**
   * @param {any} item @param {() => void} onchange
   * @param {{ids: number[], correctAlone: (id: number) => void}} [given] in a correction, those that were answered with it
   */
  constructor(item, onchange, given) {
    Object.assign(this, { item, onchange, given });
    [this.#seen, this.#ticked] = [new Set(given?.ids), new Set(given?.ids)];
    const keys = element("div", { class: "series-keys" }, keyed("View ", "e"), keyed("Tick ", "x"), keyed("All, none ", "a"));
    const foot = element("div", { class: "series-keys" }, this.#rest, this.#more);
    this.node = element("aside", { class: "series", "aria-label": "Series" }, this.#title, keys, this.#list, foot);
  }

  get ticked() {
    return this.#ids.filter((id) => this.#ticked.has(id));
  }

  /** Lays it out in the item's pane, which may be unseen. @param {HTMLElement} pane @param {number[]} ids */
  place(pane, ids) {
    [this.pane, this.#ids] = [pane, ids];
    for (const old of pane.querySelectorAll(":scope > :is(.series, .series-full)")) if (old !== this.node && old !== this.#full) old.remove();
    pane.classList.toggle("with-series", ids.length > 0);
    if (!ids.length) return this.node.remove();
    if (this.node.parentNode !== pane) pane.append(this.#full, this.node);
    this.#fill();
  }

  /** Its item is on screen. */
  open() {
    this.isOpen = true;
    for (const card of this.#list.children) this.#watcher.observe(card);
  }

  close() {
    this.isOpen = false;
    this.#watcher.disconnect();
    this.#view(null);
  }

  /** Shows the next or the previous one in full. Before the first and after the last stands the item itself. */
  step(by) {
    const round = [null, ...this.#ids.filter((id) => this.#cards.has(id))];
    this.view(round.at((round.indexOf(this.viewed) + by) % round.length));
  }

  /** @param {number | null} id */
  async view(id) {
    this.#view(id);
    if (id === null) return focusItem();
    this.#cards.get(id).scrollIntoView({ block: "nearest" });
    const table = await api("GET", `items/${id}/content/`).catch((error) => error);
    if (this.viewed !== id) return;
    if (table instanceof Error) return this.#full.replaceChildren(element("p", { class: "notice bad" }, table.message));
    this.fullView = itemView(table);
    const note = element("p", { class: "notice info" }, `In the series of ${this.item.label || this.item.source_id}. E and B go on and back; Esc returns to it.`);
    this.#full.replaceChildren(note, this.fullView, runningText(table) ?? "");
    this.fullView.scroller.focus({ preventScroll: true });
    announce(table.label || table.source_id);
  }

  toggleViewed() {
    if (this.viewed !== null) this.#toggle(this.viewed);
    else if (this.#ids.length) say("X ticks or unticks the table in view. E goes to one.", "info");
  }

  toggleAll() {
    this.#ticksWhatIsSeen = !this.ticked.length;
    this.#ticked = new Set(this.#ticksWhatIsSeen ? this.#seen : []);
    this.#update();
  }

  /** Scrolls on to the first that has not been on screen, or else by a screenful, and round. */
  more() {
    const [list, unseen] = [this.#list, this.#cards.get(this.#ids.find((id) => !this.#seen.has(id)))];
    const atEnd = list.scrollTop + list.clientHeight >= list.scrollHeight - 1;
    list.scrollTop = unseen ? unseen.offsetTop : atEnd ? 0 : list.scrollTop + list.clientHeight;
  }

  #view(id) {
    [this.viewed, this.fullView] = [id, null];
    this.#full.replaceChildren();
    this.pane.classList.toggle("viewing-series", id !== null);
    this.#cards.forEach((card, other) => (card.ariaCurrent = other === id ? "true" : null));
  }

  #toggle(id) {
    this.#seen.add(id);
    if (!this.#ticked.delete(id)) this.#ticked.add(id);
    this.#update();
  }

  #notice(entries) {
    for (const { target, intersectionRatio } of entries) {
      const id = Number(target.dataset.series);
      if (!this.isOpen || intersectionRatio < IN_VIEW || this.#seen.has(id)) continue;
      this.#seen.add(id);
      if (this.#ticksWhatIsSeen) this.#ticked.add(id);
    }
    this.#update();
  }

  #fill() {
    if (!this.item.heads) this.#load();
    for (const head of this.item.heads ?? []) if (!this.#cards.has(head.id)) this.#cards.set(head.id, this.#card(head));
    const cards = this.#ids.flatMap((id) => this.#cards.get(id) ?? []);
    if (cards.length !== this.#list.children.length) this.#list.replaceChildren(...cards);
    if (this.isOpen) this.open();
    this.#update();
  }

  #load() {
    if (this.#loading) return;
    this.#loading = true;
    api("GET", `items/${this.item.id}/series/`).then(
      ({ tables }) => ((this.item.heads = tables), this.#fill()),
      () => (this.#loading = false), // the item can be answered alone
    );
  }

  #card({ id, label, caption, size, header, body }) {
    const box = element("input", { type: "checkbox", onchange: () => this.#toggle(id) });
    const name = element("label", { class: "check grow" }, box, element("b", {}, label));
    const alone = this.given && element("button", { type: "button", onclick: () => this.given.correctAlone(id) }, "Correct alone");
    const ownCaption = !(this.item.caption || this.item.before || "").startsWith(caption);
    const start = element("table", {}, ...rowsOf(header, "th"), ...rowsOf(body, "td"));
    return element(
      "div",
      { class: "series-card", "data-series": id },
      element("div", { class: "series-keys" }, name, alone, element("button", { type: "button", "aria-label": `View ${label}`, onclick: () => this.view(id) }, size.join(" × "))),
      ownCaption ? element("p", { class: "muted", title: caption }, caption) : null,
      element("div", { class: "series-start", onclick: () => this.view(id) }, start),
    );
  }

  #update() {
    const unseen = this.#ids.filter((id) => !this.#seen.has(id)).length;
    this.#cards.forEach((card, id) => (card.querySelector("input").checked = this.#ticked.has(id)));
    this.#title.textContent = `${this.given ? "Answered with it" : "Its series"}: ${this.ticked.length} of ${counted(this.#ids.length, "table")} ticked`;
    this.#rest.textContent = unseen ? `${unseen} not shown yet` : this.given ? "Unticked ones keep their answer" : "Unticked ones stay in the queue";
    if (this.isOpen) this.onchange();
  }
}
