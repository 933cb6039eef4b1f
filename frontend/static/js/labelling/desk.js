/** What labelling and harmonization share (templates/labelling/desk.html): the item, its context, and the keys. */
import { api } from "../common/api.js";
import { contextOf, runningText } from "./context.js";
import { element, pageUrl } from "../common/dom.js";
import { bindKeys } from "../common/keys.js";
import { tell } from "../common/outcome.js";
import { itemView } from "../items/table.js";
import { awaitPause, finishOnSecondEnter, whenKeysAreIgnored } from "./typing.js";

export const byId = (id) => document.getElementById(id);
export const noun = byId("desk").dataset.kind;

/** Runs once the browser has painted, so that the work does not delay it. */
export const afterPaint = (work) => requestAnimationFrame(() => setTimeout(work));

/** Tells a screen reader. */
export const announce = (text) => (byId("announcement").textContent = text);

/** A line under the labels; without text, clears it. */
export function say(text = "", tone = "bad") {
  Object.assign(byId("message"), { textContent: text, className: text ? `notice ${tone}` : "" });
}

/** Shows a dialog without putting the focus on a button, which a stray Enter would press. */
export function openDialog(id) {
  byId(id).showModal();
  byId(id).focus();
}

export const nameOf = (item) => `${item.label || item.source_id} of ${item.document}`;

const prepared = new Map();
let current = null;

/** Lays an item out, unseen, and fetches its context. @param {any} item @param {[number, number][]} [cells] */
export function prepare(item, cells) {
  if (!prepared.has(item.id)) {
    const view = itemView(item, cells);
    const entry = { item, view, pane: byId("stage").appendChild(element("div", { class: "pane" }, view, runningText(item))) };
    prepared.set(item.id, entry);
    api("GET", `items/${item.id}/context/`).then(
      (surroundings) => {
        entry.surroundings = surroundings;
        if (entry === current) showContext();
      },
      () => {}, // the item can be judged without it
    );
  }
  return prepared.get(item.id);
}

/** Forgets every prepared item but the current one and these. @param {(number | undefined)[]} ids */
export function keepOnly(ids) {
  for (const [id, entry] of prepared) {
    if (entry === current || ids.includes(id)) continue;
    entry.pane.remove();
    prepared.delete(id);
  }
}

function showContext() {
  byId("context").replaceChildren(...(current ? contextOf(current.item, current.surroundings) : []));
  byId("pdf").hidden = !current?.surroundings?.has_pdf;
}

/** @param {any} item or null, for none @param {[number, number][]} [cells] to highlight */
export function show(item, cells) {
  if (current && document.activeElement.matches("textarea")) awaitPause(); // as when another tab has moved on
  current?.view.removeAttribute("data-current-item");
  current?.pane.classList.remove("shown");
  current = item && prepare(item, cells);
  byId("desk").classList.toggle("idle", !item);
  showContext();
  byId("document-name").textContent = item?.document ?? document.title;
  if (!item) return;
  byId("vacancy").replaceChildren();
  current.view.dataset.currentItem = item.id;
  current.pane.classList.add("shown");
  byId("document-title").textContent = byId("document-title").title = item.title;
  byId("correct")?.setAttribute("href", pageUrl("correct_table", item.id));
  byId("full-text").href = `${pageUrl("document", item.document_id)}#item-${item.id}`;
  byId("pdf").href = pageUrl("pdf", item.document_id);
  byId("context").scrollTop = 0;
  if (!document.querySelector("dialog[open]")) focusItem();
}

export const focusItem = () => current?.view.scroller.focus({ preventScroll: true });

/** Says why there is no item. @param {string} heading @param {...(Node | string | false)} lines */
export function showVacancy(heading, ...lines) {
  show(null);
  const paragraphs = lines.filter(Boolean).map((line) => element("p", {}, line));
  const card = element("div", { class: "card empty" }, element("h2", {}, heading), ...paragraphs);
  if (card.textContent !== byId("vacancy").textContent) byId("vacancy").replaceChildren(card);
}

/** @param {"context" | "guide"} name */
function showTab(name) {
  for (const tab of document.querySelectorAll("[data-tab]")) {
    tab.ariaPressed = tab.dataset.tab === name;
    byId(tab.dataset.tab).hidden = tab.dataset.tab !== name;
  }
}

/** In a comment or reason, Escape hands the keys back, and Enter twice does what it does outside. */
export function bindTextField(field, submit) {
  finishOnSecondEnter(field, () => (focusItem(), submit()));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing) return;
    event.preventDefault();
    focusItem();
  });
}

whenKeysAreIgnored(() => tell(`Keys were ignored: they came before this ${noun} was shown.`));

/** Binds a page's actions to their keys, and to each <button data-key>. */
export function bindActions(own, labelKey) {
  const actions = {
    "?": () => openDialog("help"),
    "/": () => current?.view.find(),
    d: () => current && byId("full-text").click(),
    p: () => !byId("pdf").hidden && byId("pdf").click(),
    o: () => current?.view.querySelector(".as-printed")?.click(),
    g: () => showTab(byId("guide").hidden ? "guide" : "context"),
    ...own,
  };
  bindKeys(actions, labelKey);
  document.addEventListener("click", (event) => {
    const { key, tab } = event.target.closest("[data-key], [data-tab]")?.dataset ?? {};
    if (tab) showTab(tab);
    else if (key) actions[key]();
  });
  // The browser's own search would miss the rows of a long table that are not built.
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.key !== "f" || !current?.view.querySelector(".gap")) return;
    event.preventDefault();
    current.view.find();
  });
}
