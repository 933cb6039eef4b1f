/** Choosing items in the browser, and acting on them. */
import { api } from "../common/api.js";
import { pageUrl } from "../common/dom.js";
import { reload } from "../common/outcome.js";
import { isStale, showAsItIs } from "../common/stale.js";

const form = document.getElementById("bulk");
const bar = form.querySelector(".bulk-bar");
const problem = bar.querySelector("[role=alert]");
const boxes = [...form.querySelectorAll("[name=item]")];
const { everything, action, batch, reason } = form.elements;
const chosen = () => boxes.filter((box) => box.checked).map((box) => Number(box.value));
const seen = () => (everything.checked ? [form] : boxes.filter((box) => box.checked)).map((part) => part.dataset.seen).join();
const scope = () => {
  const count = everything.checked ? form.dataset.matches : String(chosen().length);
  return `${count} ${form.dataset.kind}${count === "1" ? "" : "s"}`;
};
const sparesExcluded = () => everything.checked && !new URLSearchParams(location.search).get("status");
const QUESTIONS = {
  reopen: () => `Reopen ${scope()}? Gold and answers stop counting, and every group labels them again.${sparesExcluded() ? " Any that are excluded stay so." : ""}`,
  exclude: () => `Exclude ${scope()} from labelling, agreement and training?`,
};

form.addEventListener("change", ({ target }) => {
  if (target.id === "page-all" || target === everything) boxes.forEach((box) => (box.checked = target.checked));
  if (chosen().length < boxes.length) everything.checked = false;
  document.getElementById("page-all").checked = chosen().length === boxes.length;
  document.getElementById("chosen").textContent = `Chosen: ${scope()}`;
  bar.hidden = !chosen().length;
  batch.hidden = action.value !== "move";
  reason.hidden = !batch.hidden;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (form.ariaBusy || (QUESTIONS[action.value] && !confirm(QUESTIONS[action.value]()))) return;
  form.ariaBusy = "true";
  try {
    const body = { action: action.value, items: chosen(), everything: everything.checked, reason: reason.value };
    const { count, job } = await api("POST", form.dataset.bulk, { ...body, batch: batch.value || null }, seen());
    const done = { reopen: "Reopened", exclude: "Excluded", move: "Documents moved", train: "Given to trainees" };
    if (job) return location.assign(`${pageUrl("home")}#jobs`);
    reload(`${done[action.value]}: ${count.toLocaleString("en")}`);
    form.reset();
  } catch (error) {
    if (isStale(error)) return showAsItIs(form, error);
    problem.textContent = error.message;
    problem.hidden = false;
  } finally {
    form.ariaBusy = null;
  }
});
