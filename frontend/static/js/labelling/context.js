/** What stands around an item on the workbench: its context, and the guideline. */
import { element, pageUrl } from "../common/dom.js";
import { activeLabels } from "./picker.js";

/** @param {string[]} codes @param {(code: string) => string} [tone] */
export const chips = (codes, tone = () => "") => codes.flatMap((code) => [element("span", { class: `chip ${tone(code)}` }, code), " "]);

const GRADES = [
  { from: 0.8, word: "suggested", tone: "info" },
  { from: 0.5, word: "likely", tone: "plain" },
  { from: 0, word: "a guess", tone: "faint" },
];

/** How to mark a suggestion, so that a guess doesn't look like a near certainty. @param {{confidence: number}} suggestion */
export const gradeOf = ({ confidence }) => GRADES.find(({ from }) => confidence >= from);

/** Its labels and "91% confident", never rounded up to certainty. @param {{labels: string[], confidence: number, source: string}} suggestion */
export function modelView(suggestion) {
  const { labels, confidence, source } = suggestion;
  const note = `${Math.min(Math.round(100 * confidence), 99)}% confident · ${source}`;
  return [...chips(labels, () => gradeOf(suggestion).tone), element("span", { class: "muted small" }, note)];
}

function preview({ id, label, document: name, gold = [] }) {
  const link = element("a", { href: pageUrl("item", id), target: "_blank" }, `${label} of ${name}`);
  document.getElementById("preview-title").replaceChildren(link, " ", ...chips(gold));
  document.getElementById("preview-body").replaceChildren(element("item-view", { "data-item": id }));
  document.getElementById("preview").showModal();
}

/** A button that shows another item over the current one. */
function pointer(target, prefix = "") {
  const { label, summary, gold, reason } = target;
  return element(
    "button",
    { type: "button", class: "pointer", onclick: () => preview(target) },
    element("span", {}, ...chips(gold ?? []), element("b", {}, prefix, label), gold ? ` ${target.document}` : ""),
    element("span", { class: "muted" }, summary),
    reason ? element("q", {}, reason) : null,
  );
}

const section = (title, parts) => (parts.length ? [element("section", {}, element("h2", {}, title), ...parts)] : []);
const prose = (texts) => texts.filter(Boolean).map((text) => element("p", {}, text));

/** What the document says around a table, or null if nothing. */
export function runningText({ kind, section: heading, before, mentions = [] }) {
  if (kind === "paragraph") return null;
  const lines = [["Heading", heading], ["Before", before], ...mentions.filter((text) => text !== before).map((text) => ["Mention", text])].filter(([, text]) => text);
  const terms = lines.flatMap(([name, text]) => [element("dt", {}, name), element("dd", {}, text)]);
  return lines.length ? element("div", { class: "desk-text", tabindex: 0, role: "group", "aria-label": "Text around the table" }, element("dl", {}, ...terms)) : null;
}

/** @param {any} item @param {any} [surroundings] from the API, once they have come @returns {Node[]} */
export function contextOf(item, surroundings) {
  if (!surroundings) return [];
  const { earlier, later, similar, same_dispute, date, ipc } = surroundings;
  const nearby = [...earlier.map((other) => pointer(other, "↑ ")), ...later.map((other) => pointer(other, "↓ "))];
  const sections = [
    ...section("Nearest gold", similar.map((other) => pointer(other))),
    ...section("The same dispute, decided before", same_dispute.map((other) => pointer(other))),
    ...section("Neighbouring tables", item.kind === "paragraph" ? [] : nearby),
    ...section("Document", prose([[date, ipc].filter(Boolean).join(" · ")])),
  ];
  return sections.length ? sections : [element("p", { class: "muted" }, "Nothing more is known of this item.")];
}

/** Fills the guideline's tab. @param {{scheme: any, examples?: Record<string, any[]>}} guidelines */
export function showGuide({ scheme, examples = {} }) {
  const entries = activeLabels(scheme).map(({ code, name, guideline }) =>
    element(
      "section",
      { "data-label": code },
      element("h2", {}, ...chips([code]), name),
      ...prose([guideline]),
      ...(examples[code] ?? []).map((example) => pointer(example)),
    ),
  );
  document.getElementById("guide").replaceChildren(...prose([scheme.guideline]), ...entries);
}

/** Scrolls the guideline, if it is open, to this label. */
export function turnGuideTo({ code }) {
  const guide = document.getElementById("guide");
  if (!guide.hidden) guide.scrollTop = guide.querySelector(`[data-label="${CSS.escape(code)}"]`)?.offsetTop ?? 0;
}
