/** Returning and excluding set people's work aside, so one key is not enough for them. */
import { byId, nameOf } from "./desk.js";
import { finishOnSecondEnter } from "./typing.js";

const dialog = byId("confirm");
const field = byId("confirm-reason");
finishOnSecondEnter(field, () => dialog.close("yes"));

/**
 * @param {"return" | "exclude"} verdict @param {any} entry @param {string} draft of the reason
 * @returns {Promise<string | null>} the reason; null if the harmonizer thinks better of it
 */
export async function confirmVerdict(verdict, entry, draft) {
  for (const part of dialog.querySelectorAll("[data-verdict]")) part.hidden = part.dataset.verdict !== verdict;
  byId("confirm-name").textContent = nameOf(entry);
  field.value = draft;
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((closed) => (dialog.onclose = closed));
  return dialog.returnValue === "yes" ? field.value.trim() : null;
}
