/**
 * Sends <form data-api="METHOD /path/"> to the API, then reloads the page.
 *   data-then="/path/{field}/"  go there instead, filled in from the answer
 *   data-show="field"           show that field of the answer, once, to be copied; data-about says what it is
 *   data-done="Text"            what to say after the reload
 *   data-confirm="Question?"    ask first
 *   data-seen="…"               the state shown; if it has changed, the page comes back as it now is
 *   data-when-archived          the call works in an archived project, where every other form is disabled
 * A submit button may carry any of these itself. A name ending in [] is a list, a lone checkbox is a
 * boolean, and an empty field is left out, unless it has data-empty (sent as "", or null for a date or list).
 */
import { api } from "./api.js";
import { element } from "./dom.js";
import { reload } from "./outcome.js";
import { isStale, showAsItIs } from "./stale.js";

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
function bodyOf(form, submitter) {
  const data = new FormData(form, submitter);
  if (form.querySelector("[type=file]")) return data;
  const body = {};
  for (const field of form.elements) {
    if (!field.name || field.disabled) continue;
    if (field.name.endsWith("[]")) body[field.name.slice(0, -2)] = data.getAll(field.name).filter(Boolean);
    else if (field.type === "checkbox") body[field.name] = field.checked;
    else if (data.get(field.name)) body[field.name] = data.get(field.name);
    else if ("empty" in field.dataset) body[field.name] = ["date", "select-one"].includes(field.type) ? null : "";
  }
  return body;
}

/** @param {string} secret @param {string} about @param {() => void} onclose */
function showOnce(secret, about, onclose) {
  const field = element("input", { readonly: true, value: secret, "aria-label": "To copy" });
  const copy = ({ target }) => {
    field.select();
    // navigator.clipboard is withheld from pages on plain http.
    if (document.execCommand("copy")) target.textContent = "Copied";
  };
  const local = /^http:..(127\.|localhost|\[::1)/.test(secret);
  const dialog = element(
    "dialog",
    { class: "stack", "aria-label": "Copy this now", onclose },
    element("h2", {}, "Copy this now"),
    element("p", { class: "muted" }, `${about} It is shown only once.`),
    field,
    local && element("p", { class: "notice warn" }, "This address works only on this computer. For colleagues elsewhere, start ChemTables with ", element("code", {}, "--host 0.0.0.0"), "."),
    element(
      "form",
      { method: "dialog", class: "row" },
      element("button", { type: "button", class: "primary", onclick: copy }, "Copy"),
      element("button", {}, "Done"),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  field.select();
}

if ("archived" in document.body.dataset) {
  const disable = (control) => Object.assign(control, { disabled: true, title: "This project is archived" });
  document.querySelectorAll("[data-writes]").forEach(disable); // buttons whose own script calls the API
  for (const form of document.querySelectorAll("form:is([data-api], [data-bulk]):not([data-when-archived])")) {
    const openers = document.querySelectorAll(`[data-open="${form.closest("dialog")?.id}"]`);
    [...form.elements, ...openers].forEach(disable);
  }
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  const options = { ...form.dataset, ...event.submitter?.dataset };
  if (!options.api) return;
  event.preventDefault();
  if (form.ariaBusy || (options.confirm && !confirm(options.confirm))) return;
  form.querySelector(".form-error")?.remove();
  form.ariaBusy = "true";
  const control = form.contains(document.activeElement) ? document.activeElement : (event.submitter ?? form);
  try {
    const [method, path] = options.api.split(" ");
    const answer = await api(method, path, bodyOf(form, event.submitter), options.seen);
    const usual = method.match(/PATCH|PUT/) ? "Saved" : answer?.state === "waiting" ? "Started" : "Done";
    const finish = () => reload(options.done ?? usual, control);
    if (answer?.[options.show]) showOnce(answer[options.show], options.about, finish);
    else if (options.then) location.assign(options.then.replace(/{(\w+)}/g, (_, key) => encodeURIComponent(answer[key])));
    else finish();
  } catch (error) {
    if (options.seen && isStale(error)) return showAsItIs(form, error);
    form.append(element("p", { class: "notice bad form-error", role: "alert" }, error.message));
    form.dispatchEvent(new CustomEvent("refused", { bubbles: true, detail: error }));
  } finally {
    form.ariaBusy = null;
  }
});
