/** Single-key shortcuts. They rest while someone types, and while a dialog is open. */

/** The top row gives digits on every layout, also where they need Shift. @param {KeyboardEvent} event */
export const keyOf = (event) => (event.shiftKey ? null : event.code.match(/^Digit(\d)$/)?.[1]) ?? event.key;

let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("keydown", (event) => event.key === "Tab" && (byPointer = false), true);

/** Enter and Space belong to a control that was reached by Tab, but not to one that was merely clicked. */
function belongsToControl({ key, target }) {
  if (target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) return true;
  if (byPointer) return false;
  return key === "Enter" ? target.matches("a, button, summary") : key === " " && target.matches("button, summary, input");
}

/**
 * @param {Record<string, () => void>} actions by `KeyboardEvent.key`, letters in lower case
 * @param {(event: KeyboardEvent) => boolean} [first] may take a key before them, as `Picker.press` does
 */
export function bindKeys(actions, first = () => false) {
  document.addEventListener("keydown", (event) => {
    const chord = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
    if (chord || event.defaultPrevented || document.querySelector("dialog[open]") || belongsToControl(event)) return;
    const action = actions[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    // A key held down must not answer one item after another.
    if (event.repeat) return action && event.preventDefault();
    if (first(event)) return event.preventDefault();
    if (!action) return;
    event.preventDefault();
    action();
  });
}
