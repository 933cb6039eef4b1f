/** Verdicts on matches, by key or button, without leaving the page. */
import { api } from "./api.js";
import { element } from "./dom.js";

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

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const current = event.target.closest(".match");
  const step = { j: 1, k: -1, y: 1, n: 1 }[key];
  if (!step) return;
  if ((key === "y" || key === "n") && !event.repeat) current?.querySelector(`[data-right=${key === "y"}]`).click();
  matches[current ? matches.indexOf(current) + step : 0]?.focus();
});

matches[0]?.focus({ preventScroll: true });
