/** The labelling page. A key changes only what is on screen and in the outbox; `sync` then talks to the server. */
import { api } from "../common/api.js";
import { certainty, chips, turnGuideTo } from "./context.js";
import { afterPaint, announce, bindActions, byId, keepOnly, leaveOnEnter, nameOf, noun, openDialog, prepare, say, show, showVacancy } from "./desk.js";
import { element, pageData } from "../common/dom.js";
import { Hand } from "./hand.js";
import { keyOf } from "../common/keys.js";
import { showEnd, showProgress, showSaving } from "./label-status.js";
import { Outbox } from "./outbox.js";
import { Picker } from "./picker.js";
import { SchemeWatch } from "./scheme-watch.js";

const RETRY_MS = 2000;
const POLL_MS = 10_000;

const start = pageData("start");
const hand = new Hand(start.leaseMinutes);
const outbox = new Outbox(document.querySelector("[data-outbox]").dataset, (entry) => {
  if (entry && !entry.refusal) {
    hand.drop(entry.body.item);
    if (entry.path === "annotations/") remember(entry.body);
  }
  if (document.hidden) refresh();
  else sync();
});
const comment = byId("comment");
const drafts = new Map(); // by item: what was chosen before going back

let { progress } = start;
let picker;
let answered = []; // own answers that can be gone back to, oldest first
let correcting = null; // the one of them on screen
let current = null; // the item on screen
let shownAt = 0;
let failure = null;

function remember(answer, content) {
  answered = [...answered.filter((earlier) => earlier.item !== answer.item), { ...answer, content }].slice(-50);
}

function useScheme(scheme) {
  const chosen = picker?.value ?? [];
  picker = new Picker(scheme, (label) => {
    say();
    announce(picker.value.join(", ") || "No label");
    turnGuideTo(label);
    if (hand.expired) sync();
  });
  picker.value = chosen;
  byId("picker").replaceChildren(picker.node);
  showSuggestion();
}

function showSuggestion() {
  const suggestion = current?.suggestion;
  if (suggestion) byId("suggestion").hidden = false; // and stays, so that the buttons below keep their place
  byId("take").hidden = !suggestion;
  picker.annotate(Object.fromEntries((suggestion?.labels ?? []).map((code) => [code, "suggested"])));
  const note = element("span", { class: "muted small" }, suggestion ? certainty(suggestion) : `No suggestion for this ${noun}`);
  byId("suggested").replaceChildren(...chips(suggestion?.labels ?? []), note);
}

/** Puts an item on screen. Only the annotator's own earlier choice is ever ticked. */
function present(item) {
  const refused = outbox.refused.find((entry) => entry.body.item === item.id);
  const own = correcting ?? drafts.get(item.id) ?? refused?.body ?? {};
  current = item;
  picker.value = own.labels ?? [];
  comment.value = own.comment ?? "";
  comment.hidden = !comment.value;
  byId("submit-text").textContent = correcting ? "Correct" : "Submit";
  showSuggestion();
  if (refused) say(`Your answer was not accepted. ${refused.refusal.message}`);
  else if (correcting) say(`Your earlier answer${own.cannot_label ? " was “cannot label”" : ""}. Esc returns to the queue.`, "info");
  else say();
  show(item, item.suggestion?.cells);
  shownAt = performance.now() - (correcting ? 0 : 1000 * (own.seconds ?? 0));
}

/** Brings the page in line with the hand and the outbox. */
function refresh() {
  showSaving(outbox, failure, sync);
  showProgress(progress);
  if (correcting) return;
  const [item] = hand.items;
  if (item) return item.id !== current?.id && present(item);
  current = null;
  if (failure) showVacancy(`No more ${noun}s in hand`, "More will come as soon as the server answers.");
  else if (outbox.waiting.length || !hand.remaining) showVacancy("Loading…");
  else showEnd(hand.remaining, progress.group_total, () => api("DELETE", "skips/").finally(sync));
}

function prepareNext() {
  const next = hand.items[correcting ? 0 : 1];
  keepOnly([next?.id]);
  if (next) prepare(next, next.suggestion?.cells);
}

const contentOf = async (id) => answered.find((answer) => answer.item === id)?.content ?? api("GET", `items/${id}/content/`);

let progressReadAt = Date.now();
async function exchange() {
  await outbox.flush();
  for (const { body, refusal } of outbox.refused) {
    if (refusal.status === 400 && !hand.has(body.item)) hand.putNext(await contentOf(body.item));
  }
  await hand.refill(outbox.waiting.map((entry) => entry.body.item));
  await scheme.heard(hand.schemeVersion);
  if (outbox.failure) throw outbox.failure;
  if (!outbox.waiting.length && (!current || !hand.items.length || Date.now() - progressReadAt > POLL_MS)) {
    progress = await api("GET", "history/progress/");
    progressReadAt = Date.now();
  }
}

let [syncing, again, timer] = [false, false, 0];
async function sync() {
  if (syncing) return void (again = true);
  clearTimeout(timer);
  [syncing, again] = [true, false];
  failure = await exchange().then(() => null, (error) => error);
  syncing = false;
  refresh();
  prepareNext();
  if (again) sync();
  else if (failure) timer = setTimeout(sync, RETRY_MS);
  // A tab that nobody looks at must not take new items from colleagues.
  else if (!hand.items.length && !document.hidden) timer = setTimeout(sync, POLL_MS);
}

const draft = () => ({ labels: picker.value, comment: comment.value.trim(), seconds: Math.round(performance.now() - shownAt) / 1000 });

function moveOn() {
  [correcting, current] = [null, null];
  refresh();
  afterPaint(() => (prepareNext(), sync()));
}

/** Puts the current item's answer or skip in the outbox. Returns false if the browser can't store it. */
function post(path, body) {
  try {
    outbox.add(path, body, nameOf(current));
  } catch {
    say("This browser's storage is full or turned off, so the answer was not taken.");
    return false;
  }
  hand.drop(current.id);
  drafts.delete(current.id);
  return true;
}

function submit(cannotLabel = null) {
  if (!current) return;
  const answer = { ...draft(), item: current.id, scheme_version: scheme.version };
  if (cannotLabel) Object.assign(answer, { labels: [], cannot_label: cannotLabel });
  else if (!answer.labels.length) return say(`Choose at least one label, or press C if this ${noun} can't be labelled.`);
  const gist = ({ labels, cannot_label, comment }) => JSON.stringify([labels, cannot_label || "", comment]);
  if (correcting && gist(correcting) === gist(answer)) return moveOn();
  if (!post("annotations/", answer)) return;
  if (!correcting) for (const count of ["today", "own", "group_answered"]) progress[count]++;
  remember(answer, current);
  moveOn();
}

async function correct(answer) {
  if (current && !correcting) drafts.set(current.id, draft());
  [correcting, current] = [answer, null];
  try {
    answer.content ??= await contentOf(answer.item);
    if (correcting === answer) present(answer.content);
    afterPaint(prepareNext);
  } catch {
    moveOn();
  }
}

function goBack() {
  const earlier = answered[(correcting ? answered.findIndex(({ item }) => item === correcting.item) : answered.length) - 1];
  if (earlier) correct(earlier);
  else say("There is no earlier answer here. “My answers” lists them all.", "info");
}

bindActions(
  {
    Enter: () => submit(),
    " ": () => {
      if (!current?.suggestion) return;
      picker.value = current.suggestion.labels;
      say();
      announce(picker.value.join(", "));
    },
    Backspace: goBack,
    Escape: () => correcting && moveOn(),
    s: () => current && (correcting || post("skips/", { item: current.id })) && moveOn(),
    c: () => current && openDialog("cannot-label"),
    f: () => {
      comment.hidden = false;
      comment.focus();
    },
    h: () => byId("history").click(),
  },
  (event) => Boolean(current) && picker.press(event),
);
leaveOnEnter(comment);
byId("cannot-label").addEventListener("keydown", (event) => {
  byId("cannot-label").querySelectorAll("[data-reason]")[keyOf(event) - 1]?.click();
});
byId("cannot-label").addEventListener("click", (event) => {
  const reason = event.target.closest("[data-reason]")?.dataset.reason;
  if (!reason) return;
  byId("cannot-label").close();
  submit(reason);
});
addEventListener("online", sync);
addEventListener("focus", sync);

const scheme = new SchemeWatch(start.scheme, useScheme);
scheme.seen = start.seenVersion ?? scheme.version;
const unsent = outbox.waiting.filter((entry) => entry.path === "annotations/").map((entry) => entry.body);
for (const answer of [...start.recent, ...start.correcting.filter((asked) => asked.correctable), ...unsent]) remember(answer);
const asked = answered.find((answer) => answer.item === start.correcting[0]?.item);
if (asked) correct(asked);
history.replaceState(null, "", location.pathname);
refresh();
sync();
// With the server out of reach, the guideline is shown without its examples.
scheme.read().catch(() => {});
