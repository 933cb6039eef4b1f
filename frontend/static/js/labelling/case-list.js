/** The list of cases on the harmonization page. An entry is a case as the API gives it, with more fields. */
import { api } from "../common/api.js";
import { answerOf } from "./case-view.js";
import { chips } from "./context.js";
import { byId } from "./desk.js";
import { element } from "../common/dom.js";

const FILTERS = ["pair", "document", "flag", "like", "limit"]; // of this page's parameters, those that the API takes

export class CaseList {
  /** Each has `node` and, once they are known, `content` and `closed`: what became of it. */
  entries = [];
  #after = ""; // where the next page of them starts; null after the last
  #reading = null;

  /** @param {string} pile @param {(entry: any) => void} onclick */
  constructor(pile, onclick) {
    Object.assign(this, { pile, onclick });
  }

  get complete() {
    return this.#after === null;
  }

  readMore() {
    return (this.#reading ??= this.#read().finally(() => (this.#reading = null)));
  }

  async #read() {
    const query = new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => FILTERS.includes(name)));
    query.set("after", this.#after);
    const page = await api("GET", `${this.pile}/?${query}`);
    this.#after = page.next;
    for (const entry of page.results) {
      entry.node = element("button", { type: "button", class: "pointer", tabindex: -1, onclick: () => this.onclick(entry) });
      this.#draw(entry);
      this.entries.push(entry);
      byId("cases").append(entry.node);
    }
    byId("more").hidden = this.complete;
  }

  /** The next case still open, from the top again after the last. */
  following(entry) {
    const at = this.entries.indexOf(entry) + 1;
    return [...this.entries.slice(at), ...this.entries.slice(0, at)].find((other) => !other.closed);
  }

  /** Reads its content, and how it stands now: answers may have been corrected, or settled by someone else. */
  async update(entry) {
    const { content, case: latest, may_decide } = await api("GET", `items/${entry.id}/`);
    Object.assign(entry, latest, { content });
    const waiting = this.pile === "disagreements" ? entry.status === "disputed" : entry.gold.length > 0 && entry.gold_origin !== "harmonized";
    this.mark(entry.id, may_decide && waiting ? "" : entry.closed || "Settled meanwhile");
  }

  /** Notes what became of a case; with "", that it is open. @param {number} id @param {string} closed */
  mark(id, closed) {
    const entry = this.entries.find((other) => other.id === id);
    const change = Number(Boolean(entry?.closed)) - Number(Boolean(closed));
    // One that is not listed is outside the filter, so only the tab counts it.
    for (const count of document.querySelectorAll(entry ? "[data-left]" : "a [data-left]")) count.textContent = Number(count.textContent) + change;
    if (!entry) return;
    entry.closed = closed;
    this.#draw(entry);
  }

  #draw(entry) {
    const sides = this.pile === "disagreements" ? entry.answers.flatMap((answer, index) => [index ? "/ " : "", ...answerOf(entry, answer)]) : chips(entry.gold);
    const flagged = [...entry.answers, ...entry.remarks].some(({ comment }) => comment) && element("span", { class: "badge info" }, "comment");
    const summary = entry.closed ? [`✓ ${entry.closed}`] : [...sides, flagged];
    entry.node.classList.toggle("closed", Boolean(entry.closed));
    entry.node.replaceChildren(element("span", {}, element("b", {}, entry.label), ` ${entry.document}`), element("span", {}, ...summary));
  }
}
