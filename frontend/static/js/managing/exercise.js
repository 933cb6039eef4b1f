/** A trainee's page: answer, see the gold and why, go on. */
import { api } from "../common/api.js";
import { element, pageData } from "../common/dom.js";
import { bindKeys } from "../common/keys.js";
import { Picker } from "../labelling/picker.js";
import { itemView } from "../items/table.js";

const part = (id) => document.getElementById(id);
const picker = new Picker(pageData("scheme"));
let item = null;
let busy = false;

async function showNext() {
  const lesson = await api("GET", "training/next/");
  const score = `${lesson.correct} of ${lesson.answered} exactly right`;
  item = lesson.item;
  part("exercise").hidden = !item;
  part("finished").hidden = Boolean(item);
  if (!item) {
    part("score").textContent = "";
    part("finished").children[0].textContent = lesson.answered ? `Finished: ${score}` : "No exercises yet";
    part("finished").children[1].textContent = lesson.answered
      ? "A manager sees your score, and then lets you label."
      : "A manager has to choose some first.";
    return;
  }
  part("score").textContent = `${lesson.left} to go${lesson.answered ? `, ${score}` : ""}`;
  part("item").replaceChildren(itemView(item));
  part("feedback").replaceChildren();
  part("go").textContent = "Check (Enter)";
  picker.value = [];
  picker.annotate({});
  picker.node.disabled = false;
}

async function check() {
  const { correct, gold, reason } = await api("POST", "training/answers/", { item: item.id, labels: picker.value });
  picker.node.disabled = true;
  picker.annotate(Object.fromEntries(gold.map((code) => [code, "gold"])), "good");
  part("go").textContent = "Next (Enter)";
  const verdict = `${correct ? "Right" : "Not quite"}. The answer is ${gold.join(" + ")}.`;
  const involved = picker.labels.filter(({ code }) => gold.includes(code) || picker.value.includes(code));
  part("feedback").replaceChildren(
    element("p", { class: `notice ${correct ? "good" : "warn"}` }, element("strong", {}, verdict), ` ${reason}`),
    ...involved.map((label) => element("p", { class: "small" }, element("b", {}, label.code), ` ${label.guideline}`)),
  );
}

async function go() {
  if (busy) return;
  busy = true;
  part("problem").hidden = true;
  try {
    await (item && !picker.node.disabled ? check() : showNext());
  } catch (error) {
    part("problem").textContent = error.message;
    part("problem").hidden = false;
  }
  busy = false;
}

part("labels").append(picker.node);
part("go").addEventListener("click", go);
bindKeys({ Enter: go }, (event) => !picker.node.disabled && picker.press(event));
go();
