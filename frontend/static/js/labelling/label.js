/** The labelling page. A key changes only what is on screen and in the outbox; `sync` then talks to the server. */
import { api } from "../common/api.js";
import { gradeOf, modelView, turnGuideTo } from "./context.js";
import { afterPaint, announce, bindActions, bindTextField, byId, keepOnly, nameOf, noun, openDialog, prepare, say, show, showVacancy } from "./desk.js";
import { counted, element, pageData } from "../common/dom.js";
import { Hand } from "./hand.js";
import { keyOf } from "../common/keys.js";
import { showEnd, showProgress, showSaving } from "./label-status.js";
import { itemsOf, Outbox } from "./outbox.js";
import { reload } from "../common/outcome.js";
import { Picker } from "./picker.js";
import { SchemeWatch } from "./scheme-watch.js";
import { Series } from "./series.js";
import { Trail } from "./trail.js";

const RETRY_MS = 2000;
const POLL_MS = 10_000;
const CHECK_MS = 3000;
const NO_SUGGESTION = {
  "group-unassisted": "No suggestion: your group works unassisted",
  "tests-the-model": `No suggestion: this ${noun} tests the model`,
  "not-scored": `No suggestion: the model has not got to this ${noun} yet`,
};

const start = pageData("start");
const hand = new Hand(start.leaseMinutes);
const trail = new Trail();
const outbox = new Outbox(document.querySelector("[data-outbox]").dataset, (entry) => {
  if (entry && !entry.refusal) {
    hand.drop(...itemsOf(entry.body));
    if (entry.path === "annotations/") trail.remember(entry.body);
  }
  if (document.hidden) refresh();
  else sync();
});
const comment = byId("comment");
const drafts = new Map(); // by item: what was chosen before going back
const allSeries = new WeakMap(); // by item, or by the answer that is being corrected

let { progress } = start;
let picker;
let correcting = null; // the answer or skip of the trail that is on screen
let current = null; // the item on screen
let series = null; // beside it
let shownAt = 0;
let failure = null;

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
  const { word, tone } = suggestion ? gradeOf(suggestion) : {};
  picker.annotate(Object.fromEntries((suggestion?.labels ?? []).map((code) => [code, word])), tone);
  const why = NO_SUGGESTION[current?.no_suggestion] ?? "No suggestion for a correction";
  byId("suggested").replaceChildren(...(suggestion ? modelView(suggestion) : [element("span", { class: "muted small" }, why)]));
}

/** Lays out an item with its series. @param {any} item @param {any} [answer] to it, if that is being corrected */
function prepareWithSeries(item, answer) {
  const given = answer && { ids: answer.also ?? [], correctAlone: (id) => correct({ item: id, labels: answer.labels, comment: "" }) };
  const found = allSeries.get(answer ?? item) ?? new Series(item, showSubmit, given);
  allSeries.set(answer ?? item, found);
  found.place(prepare(item, item.suggestion?.cells).pane, given?.ids ?? hand.seriesOf(item));
  return found;
}

function showSubmit() {
  const [verb, along] = [correcting && !correcting.skipped ? "Correct" : "Submit", series.ticked.length];
  byId("submit-text").textContent = along ? `${verb} ${counted(along + 1, noun)}` : verb;
}

/** Puts an item on screen. Only the annotator's own earlier choice is ever ticked. */
function present(item) {
  const refused = outbox.refused.find((entry) => entry.body.item === item.id);
  const own = correcting ?? drafts.get(item.id) ?? refused?.body ?? { comment: item.comment };
  current = item;
  picker.value = own.labels ?? [];
  comment.value = own.comment ?? "";
  comment.hidden = !comment.value;
  series?.close();
  series = prepareWithSeries(item, correcting?.skipped ? null : correcting);
  series.open();
  showSubmit();
  byId("returned").hidden = item.returned == null;
  byId("returned-reason").textContent = item.returned || "No reason was given.";
  showSuggestion();
  if (refused) say(`Your answer was not accepted. ${refused.refusal.message}`);
  else if (correcting?.skipped) say(`You skipped this ${noun}. Answer it now, or Esc leaves it to a colleague.`, "info");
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
  if (failure?.status === 409) showVacancy("Labelling is closed", "It goes on here once the project is restored.");
  else if (failure) showVacancy(`No more ${noun}s in hand`, "More will come as soon as the server answers.");
  else if (outbox.waiting.length || !hand.remaining) showVacancy("Loading…");
  else showEnd(hand.remaining, progress.group_total, () => api("DELETE", "skips/").finally(sync));
}

function prepareNext() {
  const place = correcting ? 0 : 1;
  const next = [hand.items[place], hand.firsts[place]].filter((item) => item && item.id !== current?.id); // if its series is left, or answered
  keepOnly(next.map((item) => item.id));
  for (const item of new Set(next)) prepareWithSeries(item);
}

const contentOf = async (id) => trail.answerTo(id)?.content ?? api("GET", `items/${id}/content/`);

let progressReadAt = Date.now();
async function exchange() {
  await outbox.flush();
  for (const { body, refusal } of outbox.refused) {
    if (refusal.status === 400 && !hand.has(body.item)) hand.putNext(await contentOf(body.item));
    if (refusal.final) trail.forget(body.item, correcting);
  }
  if (await hand.refill(outbox.waiting.flatMap((entry) => itemsOf(entry.body)))) again = true;
  for (const { id } of hand.items) trail.forget(id, correcting); // it has come back, so what was said of it is past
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

/** Managers move people and take items back, and harmonizers decide items that are in someone's hand. */
async function checkHand() {
  const { group, lost } = await hand.check();
  if (group !== start.group) return reload("A manager has moved you to another group.");
  if (correcting || !lost.includes(current?.id) || byId("message").textContent) return;
  say(`This ${noun} is no longer held for you, so an answer may not count. S goes on to the next.`, "warn");
}

const keepChecking = () => setTimeout(async () => (document.hidden || (await checkHand().catch(() => {})), keepChecking()), CHECK_MS);

const draft = () => ({ labels: picker.value, comment: comment.value.trim(), seconds: Math.round(performance.now() - shownAt) / 1000 });

function moveOn() {
  series?.close();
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
  hand.drop(...itemsOf(body));
  for (const id of itemsOf(body)) drafts.delete(id);
  return true;
}

function submit(cannotLabel = null) {
  if (!current) return;
  const answer = { ...draft(), item: current.id, scheme_version: scheme.version };
  if (cannotLabel) Object.assign(answer, { labels: [], cannot_label: cannotLabel });
  else if (!answer.labels.length) return say(`Choose at least one label, or press C if this ${noun} can't be labelled.`);
  else if (series.ticked.length) answer.also = series.ticked;
  const gist = ({ labels, cannot_label, comment }) => JSON.stringify([labels, cannot_label || "", comment]);
  const first = !correcting || correcting.skipped;
  if (!first && gist(correcting) === gist(answer)) return moveOn();
  if (!post("annotations/", answer)) return;
  if (first) for (const count of ["today", "own", "group_answered"]) progress[count] += itemsOf(answer).length;
  trail.remember(answer, current);
  moveOn();
}

function skip() {
  if (!current) return;
  if (correcting && !correcting.skipped) return moveOn();
  const { labels, comment } = draft();
  if (!post("skips/", { item: current.id, comment })) return;
  trail.remember({ item: current.id, labels, comment, skipped: true }, current);
  moveOn();
}

/** That page is to list the last answer too. If the server is slow, it catches up by itself. */
async function openHistory(event) {
  if (!outbox.waiting.length || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  await Promise.race([outbox.flush(), new Promise((waited) => setTimeout(waited, RETRY_MS))]);
  location.assign(byId("history").href);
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
  const earlier = trail.before(correcting);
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
    Escape: () => (current && series.viewed !== null ? series.view(null) : correcting && moveOn()),
    e: () => current && series.step(1),
    b: () => current && series.step(-1),
    x: () => current && series.toggleViewed(),
    a: () => current && series.toggleAll(),
    m: () => current && series.more(),
    "/": () => current && (series.fullView ?? prepare(current).view).find(),
    s: skip,
    c: () => current && openDialog("cannot-label"),
    f: () => {
      if (!current) return;
      comment.hidden = false;
      comment.focus();
    },
    h: () => byId("history").click(),
  },
  (event) => Boolean(current) && picker.press(event),
);
bindTextField(comment, () => submit());
byId("cannot-label").addEventListener("keydown", (event) => {
  byId("cannot-label").querySelectorAll("[data-reason]")[keyOf(event) - 1]?.click();
});
byId("cannot-label").addEventListener("click", (event) => {
  const reason = event.target.closest("[data-reason]")?.dataset.reason;
  if (!reason) return;
  byId("cannot-label").close();
  submit(reason);
});
byId("history").addEventListener("click", openHistory);
addEventListener("online", sync);
addEventListener("focus", sync);

const scheme = new SchemeWatch(start.scheme, useScheme);
scheme.seen = start.seenVersion ?? scheme.version;
const unsent = outbox.waiting.filter((entry) => entry.path === "annotations/").map((entry) => entry.body);
for (const answer of [...start.recent, ...start.correcting, ...unsent]) trail.remember(answer);
const asked = trail.answerTo(start.correcting[0]?.item);
if (asked) correct(asked);
history.replaceState(null, "", location.pathname);
refresh();
sync();
keepChecking();
// With the server out of reach, the guideline is shown without its examples.
scheme.read().catch(() => {});
