/** Keeps what was typed as text, or meant for one item, from acting as commands on another. */

const PAUSE_MS = 700;

let waits = 0;
let quietFrom = 0;
let onIgnored = () => {};

/** @param {() => void} tell called for each key that is ignored */
export const whenKeysAreIgnored = (tell) => (onIgnored = tell);

/** Ignores keys until the typing that is under way has paused. */
export const awaitPause = () => (quietFrom = performance.now() + PAUSE_MS);

/** Ignores keys while `work` runs and, if any came, until they have paused. @param {() => Promise<any>} work */
export async function withoutKeys(work) {
  waits++;
  try {
    return await work();
  } finally {
    waits--;
  }
}

addEventListener(
  "keydown",
  (event) => {
    const acts = event.key.length === 1 || ["Enter", "Backspace"].includes(event.key);
    if (!acts || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    if (!waits && performance.now() >= quietFrom) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    awaitPause();
    onIgnored();
  },
  true,
);

/**
 * In a comment or reason, Enter after text starts a new line, as people expect. Enter without new text is `done`.
 * @param {HTMLTextAreaElement} field @param {() => void} done
 */
export function finishOnSecondEnter(field, done) {
  let typed = false;
  field.addEventListener("focus", () => (typed = false));
  field.addEventListener("input", ({ inputType }) => (typed = inputType !== "insertLineBreak"));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey) return;
    if (typed && !event.repeat) return;
    event.preventDefault();
    if (!event.repeat) done();
  });
}
