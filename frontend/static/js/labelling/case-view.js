/** What a harmonizer is shown of a case: the groups' answers, what people said, and the model's view. */
import { chips, modelView } from "./context.js";
import { byId, noun } from "./desk.js";
import { element } from "../common/dom.js";

export const GROUP_KEYS = ["a", "b", "c"];

export function answerOf(entry, answer) {
  if (!answer.labels.length) return [element("span", { class: "badge bad" }, answer.cannot_label || "Retired labels")];
  return chips(answer.labels, (code) => (entry.disputed.includes(code) ? "warn" : ""));
}

function card(entry, answer, key, take) {
  const head = [key && element("kbd", {}, key.toUpperCase()), element("b", {}, `Group ${answer.group}`)];
  const who = [answer.annotator, answer.assisted && "assisted", answer.with_series && "with its series"].filter(Boolean).join(" · ");
  return element(
    "button",
    { type: "button", class: "answer", onclick: () => take(answer) },
    element("span", { class: "row" }, ...head),
    element("span", {}, ...answerOf(entry, answer)),
    element("span", { class: "muted small" }, who),
  );
}

const remark = (who, text) => (text ? [element("p", { class: "notice info" }, element("b", {}, `${who}: `), text)] : []);

/** @param {any} entry @param {import("./picker.js").Picker} picker @param {(answer: any) => void} take */
export function showCase(entry, picker, take) {
  const { answers, remarks, model, agreed, disputed, gold } = entry;
  byId("answers").replaceChildren(...answers.map((answer, index) => card(entry, answer, GROUP_KEYS[index], take)));
  // The reason for a standing decision is put into the field, so that a revision keeps it.
  const [last] = entry.history;
  const harmonized = entry.gold_origin === "harmonized";
  byId("reason").value = harmonized ? last.reason : "";
  byId("comments").replaceChildren(
    ...remark(last?.author ?? "Note", !harmonized && last?.reason),
    ...answers.flatMap(({ group, comment }) => remark(group, comment)),
    ...remarks.flatMap(({ group, annotator, comment }) => remark(`${group}, skipped by ${annotator}`, comment)),
  );
  const test = entry.evaluation ? "the evaluation set" : entry.audited && "an audit";
  const absent = test ? `hidden, as this ${noun} is in ${test}` : `no view of this ${noun}`;
  byId("model").replaceChildren(...(model ? modelView(model) : [element("span", { class: "muted small" }, absent)]));
  byId("take-model").hidden = !model;
  const chooser = (code) => answers.filter((answer) => answer.labels.includes(code)).map((answer) => answer.group);
  picker.annotate(Object.fromEntries(disputed.map((code) => [code, `only ${chooser(code).join(", ")}`])), "warn");
  picker.value = entry.status === "disputed" ? agreed : gold;
}
