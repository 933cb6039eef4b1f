/** The harmonization page: a list of cases, one of them open. */
import { api } from "../common/api.js";
import { certainty, chips, turnGuideTo } from "./context.js";
import { afterPaint, announce, bindActions, byId, focusItem, keepOnly, leaveOnEnter, nameOf, noun, prepare, say, show, showVacancy } from "./desk.js";
import { counted, element, pageData, pageUrl } from "../common/dom.js";
import { Picker } from "./picker.js";
import { chooseRun } from "./runs.js";
import { SchemeWatch } from "./scheme-watch.js";

const GROUP_KEYS = ["a", "b", "c"];
const { pile } = byId("cases").dataset;
const reason = byId("reason");

const cases = []; // as the API gives them, with `node`, `content` and, once dealt with, `outcome`
let after = ""; // where the next page of them starts; null after the last
let picker;
let current = null;
let [chosen, busy] = [false, false];

const mark = (entry) => (code) => (entry.disputed.includes(code) ? "warn" : "");
const answerOf = (entry, answer) =>
  answer.labels.length ? chips(answer.labels, mark(entry)) : [element("span", { class: "badge bad" }, answer.cannot_label || "Retired labels")];

function listed(entry) {
  const sides = pile === "disagreements" ? entry.answers.flatMap((answer, index) => [index ? "/ " : "", ...answerOf(entry, answer)]) : chips(entry.gold);
  const flagged = entry.answers.some((answer) => answer.comment) && element("span", { class: "badge info" }, "comment");
  entry.summary = element("span", {}, ...sides, flagged);
  const name = element("span", {}, element("b", {}, entry.label), ` ${entry.document}`);
  return (entry.node = element("button", { type: "button", class: "pointer", tabindex: -1, onclick: () => busy || open(entry) }, name, entry.summary));
}

const FILTERS = ["pair", "document", "flag", "like", "limit"]; // of this page's parameters, those that the API takes
let reading = null;
const readMore = () =>
  (reading ??= (async () => {
    const query = new URLSearchParams([...new URLSearchParams(location.search)].filter(([name]) => FILTERS.includes(name)));
    query.set("after", after);
    const page = await api("GET", `${pile}/?${query}`);
    after = page.next;
    cases.push(...page.results);
    byId("cases").append(...page.results.map(listed));
    byId("more").hidden = after === null;
  })().finally(() => (reading = null)));

/** Also brings the case up to date: since the list was read, answers may have been corrected or settled. */
async function contentOf(entry) {
  if (entry.content) return entry.content;
  const { content, case: latest, may_decide } = await api("GET", `items/${entry.id}/`);
  Object.assign(entry, latest, { content });
  const waiting = pile === "disagreements" ? entry.status === "disputed" : entry.gold.length && entry.gold_origin !== "harmonized";
  if (!entry.outcome && !(may_decide && waiting)) close(entry.id, { text: "Settled meanwhile" });
  return content;
}

/** The next case still open, from the top again after the last. */
function following(entry) {
  const at = cases.indexOf(entry) + 1;
  return [...cases.slice(at), ...cases.slice(0, at)].find((other) => !other.outcome);
}

function card(entry, answer, index) {
  const key = GROUP_KEYS[index];
  const head = [key && element("kbd", {}, key.toUpperCase()), element("b", {}, `Group ${answer.group}`)];
  const who = [answer.annotator, answer.assisted && "assisted"].filter(Boolean).join(" · ");
  return element(
    "button",
    { type: "button", class: "answer", onclick: () => take(answer) },
    element("span", { class: "row" }, ...head),
    element("span", {}, ...answerOf(entry, answer)),
    element("span", { class: "muted small" }, who),
  );
}

function showAnswers(entry) {
  const { answers, model, agreed, disputed } = entry;
  byId("answers").replaceChildren(...answers.map((answer, index) => card(entry, answer, index)));
  const remark = (who, text) => (text ? [element("p", { class: "notice info" }, element("b", {}, `${who}: `), text)] : []);
  const [last] = entry.history;
  byId("comments").replaceChildren(...remark(last?.author ?? "Note", last?.reason), ...answers.flatMap(({ group, comment }) => remark(group, comment)));
  const absent = entry.evaluation ? `hidden, as this ${noun} is in the evaluation set` : `no view of this ${noun}`;
  byId("model").replaceChildren(...(model ? chips(model.labels) : []), element("span", { class: "muted small" }, model ? certainty(model) : absent));
  byId("take-model").hidden = !model;
  const chooser = (code) => answers.filter((answer) => answer.labels.includes(code)).map((answer) => answer.group);
  picker.annotate(Object.fromEntries(disputed.map((code) => [code, `only ${chooser(code).join(", ")}`])), "warn");
  picker.value = entry.outcome?.labels ?? (entry.gold.length ? entry.gold : agreed);
}

async function open(entry) {
  busy = true;
  try {
    const item = await contentOf(entry);
    current?.node.removeAttribute("aria-current");
    current = entry;
    chosen = pile !== "disagreements"; // a second Enter must not decide the next dispute
    reason.value = entry.outcome?.reason ?? "";
    showAnswers(entry);
    say(entry.outcome ? `${entry.outcome.text}.` : "", "info");
    show(item, entry.model?.cells);
    entry.node.setAttribute("aria-current", "true");
    entry.node.scrollIntoView({ block: "nearest" });
    afterPaint(() => prepareNext(entry).catch(() => {})); // opening it will tell what is wrong
  } catch (error) {
    fail(error);
  } finally {
    busy = false;
  }
}

async function prepareNext(entry) {
  if (after !== null && cases.indexOf(entry) > cases.length - 5) await readMore();
  const next = following(entry);
  keepOnly([next?.id]);
  if (next) prepare(await contentOf(next), next.model?.cells);
}

function fail(error) {
  if (current) say(error.message);
  else showVacancy("The list could not be read", error.message);
}

async function advance() {
  if (!following(current) && after !== null) await readMore();
  const next = following(current);
  if (next) return contentOf(next).then(() => (next.outcome ? advance() : open(next)));
  const latest = element("a", { href: location.search }, "Look for new ones");
  current?.node.removeAttribute("aria-current");
  current = null;
  showVacancy(cases.length ? "All decided" : byId("cases").dataset.empty, cases.length ? latest : byId("cases").dataset.why);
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

/** Notes in the list what became of a case. @param {{text: string, labels?: string[], reason?: string}} outcome */
function close(id, outcome) {
  const entry = cases.find((other) => other.id === id);
  if (!entry?.outcome) for (const count of document.querySelectorAll(entry ? "[data-left]" : "a [data-left]")) count.textContent--;
  if (!entry) return;
  entry.outcome = outcome;
  entry.node.classList.add("closed");
  entry.summary.replaceChildren(`✓ ${outcome.text}`);
}

/** Runs one decision at a time, and goes on only once the server has stored it. */
async function deciding(verdict, send) {
  if (!current || busy) return;
  if (verdict === "gold" && !(chosen && picker.value.length)) return say("Take a group's answer or choose labels first.");
  busy = true;
  byId("notices").replaceChildren();
  try {
    const text = { gold: `Gold: ${picker.value.join(", ")}`, exclude: "Excluded", return: "Returned to the queue" }[verdict];
    if (await send({ labels: verdict === "gold" ? picker.value : [], reason: reason.value.trim() }, text)) await advance();
  } catch (error) {
    if (error.status !== 409) return fail(error);
    const link = element("a", { href: pageUrl("item", current.id) }, "See its history");
    byId("notices").append(element("p", { class: "notice warn" }, `${nameOf(current)}: ${error.message} Your decision was not stored. `, link));
    close(current.id, { text: "Not stored" });
    await advance().catch(fail);
  } finally {
    busy = false;
  }
}

const decide = (verdict) =>
  deciding(verdict, async (decision, text) => {
    await api("POST", "gold/", { ...decision, verdict, item: current.id });
    close(current.id, { ...decision, text });
    return true;
  });

const decideRun = () =>
  deciding("gold", async (decision, text) => {
    const others = await chooseRun(current, decision.labels);
    if (!others) return false;
    const { decided, left } = await api("POST", "gold/runs/", { ...decision, items: [current.id, ...others] });
    for (const id of decided) close(id, { ...decision, text });
    for (const id of left) if (id !== current.id || !current.outcome) close(id, { text: "No longer in dispute" });
    const rest = left.length ? ` Left alone, being no longer in dispute: ${counted(left.length, noun)}.` : "";
    byId("notices").append(element("p", { class: "notice good" }, `Settled ${counted(decided.length, noun)}.${rest}`));
    return true;
  });

bindActions(
  {
    ...Object.fromEntries(GROUP_KEYS.map((key, index) => [key, () => take(current?.answers[index])])),
    " ": () => take(current?.model),
    Enter: () => decide("gold"),
    x: () => decide("exclude"),
    e: () => decide("return"),
    m: () => pile === "disagreements" && decideRun(),
    r: () => reason.focus(),
    s: () => current && !busy && advance().catch(fail),
    Backspace: () => {
      const earlier = current ? cases[cases.indexOf(current) - 1] : cases.at(-1);
      if (earlier && !busy) open(earlier);
    },
    Escape: focusItem,
  },
  (event) => Boolean(current) && picker.press(event),
);
leaveOnEnter(reason);
byId("more").addEventListener("click", () => readMore().catch(fail));
const watch = new SchemeWatch(pageData("scheme"), (scheme) => {
  // Every listed case is in the old labels, and some may now be settled.
  if (picker) return byId("scheme-changed").addEventListener("close", () => location.reload());
  picker = new Picker(scheme, (label) => (chose(), turnGuideTo(label)));
  byId("picker").append(picker.node);
});
advance().catch(fail);
watch.read().catch(fail);
