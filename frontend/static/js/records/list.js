/** The records of one table, a part at a time. */
import { element } from "../common/dom.js";

const PART = 200;

function valueOf({ text, grade, relation, value, upper, error }) {
  if (value === null) return element("span", { class: !grade && "muted", title: text }, grade || text);
  const number = [relation === "=" ? "" : relation, value, upper !== null && `to ${upper}`, error !== null && `± ${error}`];
  const said = number.filter((part) => part !== "" && part !== false).join(" ");
  return grade ? `${grade} (${said})` : said;
}

const conditionsOf = ({ conditions }) => Object.entries(conditions).map(([heading, text]) => `${heading}: ${text}`).join("; ");
const brief = (text) => element("td", { class: "brief", title: text }, text);
const COLUMNS = {
  Subject: (record) => brief(record.subject),
  Property: (record) => brief(record.property),
  Value: (record) => element("td", { class: "number brief" }, record.doubtful && element("span", { class: "badge bad", title: "Doubtful" }, "?"), " ", valueOf(record)),
  Unit: (record) => brief(record.unit),
  Conditions: (record) => brief(conditionsOf(record)),
  Name: (record) => brief(record.name),
};

export class RecordList {
  /** @param {HTMLElement} node @param {(index: number) => void} choose */
  constructor(node, choose) {
    Object.assign(this, { node, choose });
  }

  /** @param {{records: {record: any}[], unmeasured: boolean}} table @param {number} chosen */
  show(table, chosen) {
    const start = chosen - (chosen % PART);
    if (table !== this.table || start !== this.start) this.#draw(table, start);
    this.node.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = this.node.querySelector("tbody")?.rows[chosen - start];
    row?.setAttribute("aria-current", "true");
    row?.scrollIntoView({ block: "nearest" });
  }

  #draw(table, start) {
    Object.assign(this, { table, start });
    const all = table.records.map(({ record }) => record);
    if (!all.length) {
      const why = table.unmeasured ? "This table is excluded, or its gold label holds no measurements." : "Give a column the role of value, and its cells become records.";
      return this.node.replaceChildren(element("div", { class: "empty" }, element("h2", {}, "No records"), element("p", {}, why)));
    }
    const optional = { Conditions: all.some(conditionsOf), Name: all.some(({ name }) => name) };
    const columns = Object.entries(COLUMNS).filter(([name]) => optional[name] ?? true);
    const rows = all.slice(start, start + PART).map((record, at) => element("tr", { onclick: () => this.choose(start + at) }, ...columns.map(([, cell]) => cell(record))));
    const head = element("tr", {}, ...columns.map(([name]) => element("th", { class: name === "Value" && "number" }, name)));
    const turn = (text, to) => element("p", { class: "notice" }, element("button", { type: "button", onclick: () => this.choose(to) }, text));
    const list = element("table", { class: "data" }, element("thead", {}, head), element("tbody", {}, ...rows));
    this.node.replaceChildren(...[start > 0 && turn("Earlier records", start - 1), list, start + PART < all.length && turn("Further records", start + PART)].filter(Boolean));
  }
}
