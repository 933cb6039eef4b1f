/** A form that was refused as out of date comes back as things now are, with what was changed in it. */
import { element } from "./dom.js";

const KEY = "chemtables-stale";
const TICKED = ["checkbox", "radio"];
const fields = (form) => [...form.querySelectorAll("input:not([type=hidden], [type=file]), select, textarea")];
const keyOf = (field) => (TICKED.includes(field.type) ? `${field.name}=${field.value}` : field.name || field.id);
const valueOf = (field) => (TICKED.includes(field.type) ? field.checked : field.value);

/** The value that the server wrote. */
function servedOf(field) {
  if (TICKED.includes(field.type)) return field.defaultChecked;
  if (!field.options) return field.defaultValue;
  return ([...field.options].find((option) => option.defaultSelected) ?? field.options[0])?.value;
}

function identity(form) {
  const about = [...form.querySelectorAll("[type=hidden]:not([name=seen])")].map((field) => field.value);
  return form.closest("dialog")?.id ?? JSON.stringify([form.getAttribute("id"), form.dataset.api, about]);
}

/** Whether a refusal means that the page has fallen behind. @param {{status: number}} error */
export const isStale = ({ status }) => status === 404 || status === 409;

/** @param {HTMLFormElement} form @param {{status: number, message: string}} error */
export function showAsItIs(form, error) {
  const message = error.status === 404 ? "Nothing was saved: this has been removed since you opened it." : error.message;
  const changed = fields(form).filter((field) => valueOf(field) !== servedOf(field));
  const edits = Object.fromEntries(changed.map((field) => [keyOf(field), { typed: valueOf(field), served: servedOf(field) }]));
  sessionStorage.setItem(KEY, JSON.stringify({ form: identity(form), message, edits }));
  location.reload();
}

const quote = (about, text) => element("p", { class: "quoted" }, `${about} `, element("q", {}, text));

/** Returns what a colleague has written into the same field, which would otherwise be overwritten unseen. */
function restore(field, { typed, served }) {
  const theirs = valueOf(field);
  if (TICKED.includes(field.type)) field.checked = typed;
  else if (!field.options || [...field.options].some((option) => option.value === typed)) field.value = typed;
  if (!["textarea", "text"].includes(field.type) || theirs === served || theirs === typed) return null;
  return quote(`In place of your text, the ${field.name.replace("[]", "")} now reads:`, theirs);
}

function resume({ form: wanted, message, edits }) {
  const form = [...document.forms].find((other) => identity(other) === wanted);
  const edited = form ? fields(form).filter((field) => Object.hasOwn(edits, keyOf(field))) : [];
  const clashes = edited.map((field) => restore(field, edits[keyOf(field)]));
  const homeless = form ? [] : Object.values(edits).filter(({ typed }) => typeof typed === "string");
  const quotes = [...clashes, ...homeless.map(({ typed }) => quote("You had written:", typed))];
  const advice = edited.length ? " Your changes are still in the form: check it, and send it again." : "";
  const notice = element("div", { class: "notice bad form-error stale", role: "alert", tabindex: "-1" }, message + advice, ...quotes);
  form?.closest("dialog")?.showModal();
  form?.closest("details")?.setAttribute("open", "");
  form?.dispatchEvent(new Event("change"));
  if (edited.length) form.dispatchEvent(new Event("input", { bubbles: true })); // so that no job's end reloads it
  if (form?.matches("dialog form, form.card.stack")) form.append(notice);
  else document.getElementById("main").prepend(notice);
  notice.focus(); // not a button, which a second Enter would press
  notice.scrollIntoView({ block: "center" });
}

const carried = sessionStorage.getItem(KEY);
sessionStorage.removeItem(KEY);
// A moment after loading, since the browser then restores the old scroll position.
if (carried) addEventListener("load", () => setTimeout(resume, 0, JSON.parse(carried)));
