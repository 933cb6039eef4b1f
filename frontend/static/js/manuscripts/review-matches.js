/** Verdicts on matches, by key or button, without leaving the page. */
import { api } from "../common/api.js";
import { element } from "../common/dom.js";
import { bindKeys } from "../common/keys.js";

const matches = [...document.querySelectorAll(".match")];
let sent = Promise.resolve(); // one at a time, so that a correction can't overtake the verdict it corrects

/** @param {HTMLElement} match @param {boolean} right */
async function judge(match, right) {
  match.querySelector(".notice")?.remove();
  try {
    await api("POST", "alignments/", { item: Number(match.dataset.item), right });
    for (const button of match.querySelectorAll("[data-right]")) button.ariaPressed = button.dataset.right === `${right}`;
  } catch (error) {
    match.append(element("p", { class: "notice bad", role: "alert" }, `Not saved. ${error.message}`));
    match.focus();
  }
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-right]");
  if (button) sent = sent.then(() => judge(button.closest(".match"), button.dataset.right === "true"));
});

const current = () => document.activeElement.closest(".match");
const move = (step) => matches[current() ? matches.indexOf(current()) + step : 0]?.focus();

/** @param {boolean} right */
function answer(right) {
  current()?.querySelector(`[data-right=${right}]`).click();
  move(1);
}

bindKeys({ y: () => answer(true), n: () => answer(false), j: () => move(1), k: () => move(-1) });
matches[0]?.focus({ preventScroll: true });
