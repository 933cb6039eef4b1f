/** A scheme's labels as checkboxes that keep to its rules. It needs css/picker.css. */
import { element } from "../common/dom.js";
import { keyOf } from "../common/keys.js";

/** The labels on offer. @param {any} scheme as the API gives it */
export const activeLabels = (scheme) => scheme.labels.filter((label) => !label.retired && label.merged_into == null);

export class Picker {
  #rows = new Map();

  /** @param {any} scheme @param {(label?: any) => void} [onchange] called when the person changes the choice */
  constructor(scheme, onchange = () => {}) {
    this.labels = activeLabels(scheme);
    this.exclusive = scheme.exclusive;
    this.onchange = onchange;
    this.node = element("fieldset", { class: "picker" }, element("legend", { class: "visually-hidden" }, "Labels"));
    let previous;
    for (const label of this.labels) {
      const set = this.exclusive.find((ids) => ids.includes(label.id));
      if (set !== previous) this.node.append(element("p", {}, set ? "At most one of" : "Any of"));
      previous = set;
      const input = element("input", {
        type: "checkbox",
        value: label.code,
        "aria-keyshortcuts": label.hotkey || false,
        onchange: () => this.#changed(label),
      });
      const note = element("span", { class: "picker-note" });
      const name = element("span", { class: "picker-name" }, label.name.toLowerCase() === label.code.toLowerCase() ? "" : label.name);
      const key = element("kbd", { "aria-hidden": "true" }, label.hotkey);
      const row = element("label", { title: label.guideline }, input, key, element("b", {}, label.code), " ", name, " ", note);
      this.#rows.set(label.code, { input, note, row });
      this.node.append(row);
    }
  }

  /** The chosen codes, in the scheme's order. @returns {string[]} */
  get value() {
    return [...this.#rows].filter(([, { input }]) => input.checked).map(([code]) => code);
  }

  set value(codes) {
    this.#rows.forEach(({ input }, code) => (input.checked = codes.includes(code)));
  }

  /** Toggles the label whose hotkey this is, if there is one. @param {KeyboardEvent} event */
  press(event) {
    const key = keyOf(event).toLowerCase();
    const label = key && this.labels.find((label) => label.hotkey.toLowerCase() === key);
    if (!label) return false;
    const { input } = this.#rows.get(label.code);
    input.checked = !input.checked;
    this.#changed(label);
    return true;
  }

  /** Writes a word beside some labels, and clears it from the rest. @param {Record<string, string>} notes by code */
  annotate(notes, tone = "info") {
    for (const [code, { note }] of this.#rows) {
      note.textContent = Object.hasOwn(notes, code) ? notes[code] : "";
      note.className = note.textContent ? `picker-note badge ${tone}` : "picker-note";
    }
  }

  #changed(label) {
    const rivals = this.exclusive.filter((ids) => ids.includes(label.id)).flat();
    for (const other of this.labels) {
      if (other !== label && rivals.includes(other.id)) this.#rows.get(other.code).input.checked = false;
    }
    this.onchange(label);
  }
}
