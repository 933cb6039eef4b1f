/** A change reloads the page. This carries across what came of it, and where the keyboard was. */

const KEY = "chemtables-outcome";
const SHOWN_MS = 6000;
const controls = () => [...document.querySelectorAll("main :is(a, button, input, select, textarea, summary)")];
const identity = ({ tagName, form, dataset, href, name, type, value }) =>
  JSON.stringify([tagName, form?.dataset.api, dataset.api, dataset.open, href, name, ["radio", "checkbox"].includes(type) && value]);

let timer;
/** A line at the foot of the window, which a screen reader reads too. @param {string} text */
export function tell(text) {
  document.getElementById("outcome").textContent = text;
  clearTimeout(timer);
  if (text) timer = setTimeout(tell, SHOWN_MS, "");
}

/** @param {string} [text] to tell afterwards @param {Element} [control] to return to */
export function reload(text = "", control = document.activeElement) {
  const dialog = control.closest("dialog");
  if (dialog) control = document.querySelector(`[data-open="${dialog.id}"]`) ?? control;
  sessionStorage.setItem(KEY, JSON.stringify({ text, control: identity(control), index: controls().indexOf(control) }));
  location.reload();
}

function resume({ text, control, index }) {
  tell(text);
  if (index < 0) return;
  const all = controls().filter((other) => other.checkVisibility());
  let place = all.find((other) => identity(other) === control);
  if (!place) {
    // Not the button that took its place, which a second Enter would press.
    place = controls()[index]?.closest("main :is(tr, .card)") ?? document.getElementById("main");
    place.tabIndex = -1;
  }
  place.focus({ preventScroll: true });
}

const carried = sessionStorage.getItem(KEY);
sessionStorage.removeItem(KEY);
if (carried) addEventListener("load", () => resume(JSON.parse(carried)));
