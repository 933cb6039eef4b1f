/** Choosing the disagreements to settle along with one. */
import { api } from "../common/api.js";
import { chips } from "./context.js";
import { byId, nameOf, noun, say } from "./desk.js";
import { counted, element } from "../common/dom.js";

const MOST = 60;

/**
 * Shows the cases that got the same answers. Only those of the same document start out ticked.
 * @param {any} model the case that was decided @param {string[]} labels its gold
 * @returns {Promise<Record<number, string> | null>} the chosen items, each with its `seen`; null if the harmonizer thinks better of it
 */
export async function chooseRun(model, labels) {
  const like = async (filter) => (await api("GET", `disagreements/?${new URLSearchParams({ like: model.id, limit: MOST, ...filter })}`)).results;
  const [near, far] = await Promise.all([like({ document: model.document }), like({})]);
  const sibling = (other) => other.document === model.document;
  const others = [...near.filter(sibling), ...far.filter((other) => !sibling(other))].slice(0, MOST);
  if (!others.length) {
    say("No other open disagreement has these answers. Enter decides this one.", "info");
    return null;
  }

  const dialog = byId("run");
  const ticked = () => [...dialog.querySelectorAll(":checked")].map((box) => Number(box.value));
  const entries = others.map((other) => {
    const comments = [...other.answers, ...other.remarks].filter(({ comment }) => comment).map(({ comment }) => element("q", {}, comment));
    // One with a comment needs a look of its own.
    const box = element("input", { type: "checkbox", value: other.id, checked: sibling(other) && !comments.length });
    const name = element("label", { class: "check" }, box, element("b", {}, nameOf(other)), ...comments);
    return element("div", {}, name, element("item-view", { class: "compact", "data-item": other.id }));
  });
  byId("run-labels").replaceChildren(...chips(labels));
  byId("run-cases").replaceChildren(...entries);
  dialog.onchange = () => (byId("run-settle").textContent = `Settle ${counted(ticked().length + 1, noun)}`);
  dialog.onchange();
  byId("run-all").onclick = () => {
    for (const box of dialog.querySelectorAll("[type=checkbox]")) box.checked = true;
    dialog.onchange();
  };
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => (dialog.onclose = closed));
  return dialog.returnValue === "settle" ? Object.fromEntries(others.filter(({ id }) => ticked().includes(id)).map(({ id, seen }) => [id, seen])) : null;
}
