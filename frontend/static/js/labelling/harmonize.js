/** The harmonization page: a list of cases, one of them open. Every write says which state of its case was shown. */
import { api } from "../common/api.js";
import { CaseList } from "./case-list.js";
import { GROUP_KEYS, showCase } from "./case-view.js";
import { confirmVerdict } from "./confirming.js";
import { turnGuideTo } from "./context.js";
import { afterPaint, announce, bindActions, bindTextField, byId, focusItem, keepOnly, nameOf, noun, prepare, say, show, showVacancy } from "./desk.js";
import { counted, element, pageData, pageUrl } from "../common/dom.js";
import { Picker } from "./picker.js";
import { chooseRun } from "./runs.js";
import { SchemeWatch } from "./scheme-watch.js";
import { withoutKeys } from "./typing.js";

const { pile } = byId("cases").dataset;
const reason = byId("reason");
const list = new CaseList(pile, (entry) => act(() => open(entry)));

let picker;
let current = null;
let seen = ""; // the state in which it is on screen
let undoable = null; // what U takes back: an entry, and the state in which that was last known
let [chosen, busy] = [false, false];

/** Runs one step at a time. Keys pressed meanwhile were not meant for whatever comes next. */
async function act(step) {
  if (busy) return;
  busy = true;
  await withoutKeys(step).catch(fail);
  busy = false;
}

function fail(error) {
  if (current) say(error.message);
  else showVacancy("The list could not be read", error.message);
}

function notify(tone, ...parts) {
  undoable = null;
  byId("notices").replaceChildren(...(tone ? [element("p", { class: `notice row ${tone}` }, ...parts)] : []));
}

function offerUndo(entry) {
  const text = element("span", { class: "grow" }, `${nameOf(entry)} is ${entry.status === "excluded" ? "excluded" : "back in the groups' queue"}.`);
  notify("info", text, element("button", { type: "button", "data-key": "u" }, "Undo ", element("kbd", {}, "U")));
  undoable = { entry, seen: entry.seen };
}

async function open(entry) {
  if (!entry.content || entry.closed) await list.update(entry);
  present(entry);
  if (entry.undoable) offerUndo(entry);
}

function present(entry) {
  current?.node.removeAttribute("aria-current");
  current = entry;
  seen = entry.seen;
  chosen = pile !== "disagreements" && !entry.closed; // a second Enter must not decide the next dispute
  showCase(entry, picker, take);
  say(entry.closed ? `${entry.closed}.` : "", "info");
  show(entry.content, entry.model?.cells);
  entry.node.setAttribute("aria-current", "true");
  entry.node.scrollIntoView({ block: "nearest" });
  afterPaint(() => prepareNext(entry).catch(() => {})); // opening it will tell what is wrong
}

async function prepareNext(entry) {
  if (!list.complete && list.entries.indexOf(entry) > list.entries.length - 5) await list.readMore();
  const next = list.following(entry);
  keepOnly([next?.id]);
  if (!next) return;
  if (!next.content) await list.update(next);
  prepare(next.content, next.model?.cells);
}

async function advance() {
  if (!list.following(current) && !list.complete) await list.readMore();
  const next = list.following(current);
  if (next && !next.content) await list.update(next);
  if (next) return next.closed ? advance() : present(next);
  const { empty, why } = byId("cases").dataset;
  current?.node.removeAttribute("aria-current");
  current = null;
  if (list.entries.length) showVacancy("All decided", element("a", { href: location.search }, "Look for new ones"));
  else showVacancy(empty, why);
}

function chose() {
  chosen = true;
  say();
  announce(picker.value.join(", ") || "No label");
}

function take(answer) {
  if (!answer?.labels.length) return;
  picker.value = answer.labels;
  chose();
}

/** Sends a write about a case. If that has changed, shows it as it now is and returns false. */
async function write(entry, path, body) {
  try {
    const stored = await api("POST", path, { ...body, item: entry.id });
    Object.assign(entry, { seen: stored.seen, status: stored.status, undoable: false });
    if (entry === current) seen = stored.seen;
    return true;
  } catch (error) {
    if (error.status !== 409) throw error;
    const typed = entry === current && (body.reason ?? "");
    await list.update(entry);
    present(entry);
    reason.value = typed || reason.value;
    chosen = false;
    const link = element("a", { href: pageUrl("item", entry.id) }, "See its history");
    notify("warn", element("span", {}, `Not stored. ${nameOf(entry)}: ${error.message} `, link));
    return false;
  }
}

/** Stores a verdict on the current case. @param {{labels?: string[], reason: string}} decision @param {string} text */
async function store(verdict, decision, text) {
  notify();
  // Gold on a returned case rests on the answers that the return had set aside.
  const returned = current.undoable && current.status === "open";
  if (returned && !(await write(current, "gold/undo/", { seen }))) return false;
  if (!(await write(current, "gold/", { ...decision, verdict, seen }))) return false;
  list.mark(current.id, text);
  return true;
}

/** @param {(labels: string[]) => Promise<Record<number, string> | null>} chooseOthers to settle with it, and as seen how */
async function setGold(chooseOthers) {
  if (!current) return;
  if (!(chosen && picker.value.length)) return say("Take a group's answer or choose labels first.");
  const decision = { labels: picker.value, reason: reason.value.trim() };
  const text = `Gold: ${decision.labels.join(", ")}`;
  const others = await chooseOthers(decision.labels);
  if (!others || !(await store("gold", decision, text))) return;
  if (Object.keys(others).length) {
    const { decided, left } = await api("POST", "gold/runs/", { ...decision, items: Object.keys(others), seen: others });
    for (const id of decided) list.mark(id, text);
    for (const entry of list.entries) if (left.includes(entry.id)) entry.content = null; // so it is read again
    const rest = left.length ? ` Left alone, having changed meanwhile: ${counted(left.length, noun)}.` : "";
    notify("good", `Settled ${counted(decided.length + 1, noun)}.${rest}`);
  }
  await advance();
}

/** @param {"return" | "exclude"} verdict @param {string} text */
async function setAside(verdict, text) {
  if (!current) return;
  const why = await confirmVerdict(verdict, current, reason.value.trim());
  if (why === null) return focusItem();
  if (!(await store(verdict, { reason: why }, text))) return;
  offerUndo(current);
  await advance();
}

async function undo() {
  if (!undoable) return;
  const { entry, seen } = undoable;
  if (!(await write(entry, "gold/undo/", { seen }))) return;
  notify("good", `${nameOf(entry)} is as it was.`);
  await list.update(entry);
  present(entry);
}

const decide = () => act(() => setGold(async () => ({})));

bindActions(
  {
    ...Object.fromEntries(GROUP_KEYS.map((key, index) => [key, () => take(current?.answers[index])])),
    " ": () => take(current?.model),
    Enter: decide,
    m: () => pile === "disagreements" && act(() => setGold((labels) => chooseRun(current, labels))),
    x: () => act(() => setAside("exclude", "Excluded")),
    e: () => act(() => setAside("return", "Returned to the queue")),
    u: () => act(undo),
    r: () => reason.focus(),
    s: () => current && act(advance),
    Backspace: () => {
      const earlier = current ? list.entries[list.entries.indexOf(current) - 1] : list.entries.at(-1);
      if (earlier) act(() => open(earlier));
    },
    Escape: focusItem,
  },
  (event) => Boolean(current) && picker.press(event),
);
bindTextField(reason, decide);
byId("more").addEventListener("click", () => list.readMore().catch(fail));
const watch = new SchemeWatch(pageData("scheme"), (scheme) => {
  // Every listed case is in the old labels, and some may now be settled.
  if (picker) return byId("scheme-changed").addEventListener("close", () => location.reload());
  picker = new Picker(scheme, (label) => (chose(), turnGuideTo(label)));
  byId("picker").append(picker.node);
});
act(advance);
watch.read().catch(fail);
