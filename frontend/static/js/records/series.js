/** One series of tables beside its records: an excerptor corrects the proposal, and confirms it. */
import { api } from "../common/api.js";
import { counted, element, pageData } from "../common/dom.js";
import { bindKeys, keyOf } from "../common/keys.js";
import { tell } from "../common/outcome.js";
import "../items/table.js";
import { RecordList } from "./list.js";
import { showScan } from "./scan.js";

const ROLES = ["subject", "value", "condition", "property", "unit", "error", "name", "structure", "ignored"];
const STATES = { proposed: ["Proposed", ""], corrected: ["Corrected", "info"], confirmed: ["Confirmed", "good"], changed: ["Changed since confirmed", "warn"] };
const by = (id) => document.getElementById(id);
const { item: opened, readOnly: locked } = by("excerpting").dataset;
const readOnly = locked !== undefined;
const path = `records/${opened}/`;

let series = pageData("series");
const at = { table: Math.max(series.tables.findIndex(({ item }) => item === Number(opened)), 0), column: 0, record: 0 };
const table = () => series.tables[at.table];
const column = () => table().columns[at.column];
const chosen = () => table().records[at.record];
const list = new RecordList(by("records"), (record) => move({ record }));
const contents = new Map();

// Saves go one after another. Those that wait behind a refused one were made on a stale view, and are dropped.
let queue = Promise.resolve();
let refusals = 0;

/** @param {() => object | null} body made when its turn comes @param {() => void} [then] */
function save(body, then) {
  if (readOnly) return;
  const before = refusals;
  queue = queue.then(async () => {
    const sent = before === refusals && body();
    if (!sent) return;
    by("excerpting").ariaBusy = "true";
    try {
      series = await api("POST", path, { seen: series.seen, ...sent });
      by("problem").hidden = true;
      then?.();
    } catch (error) {
      refusals++;
      Object.assign(by("problem"), { hidden: false, textContent: error.message });
      if (error.status === 409) series = await api("GET", path).catch(() => series);
      contents.clear();
    }
    by("excerpting").ariaBusy = null;
    draw();
  });
}

/** @param {(correction: any) => void} change */
function correct(change) {
  save(() => {
    const old = { roles: {}, units: {}, row_units: {}, cells: [], ...series.correction };
    const correction = structuredClone(old);
    change(correction);
    return JSON.stringify(correction) === JSON.stringify(old) ? null : { correction };
  });
}

/** A correction that says what was proposed anyway is none. */
const set = (entries, key, value, proposed) => (value === proposed ? delete entries[key] : (entries[key] = value));
const setRole = ({ key, proposed_role }, role) => correct(({ roles }) => set(roles, key, role, proposed_role));
const setUnit = ({ key, proposed_unit }, unit) => correct(({ units }) => set(units, key, unit.trim(), proposed_unit));

/** Resolves to the text, to null for "as proposed", or to undefined. */
function ask(title, text, longest) {
  const dialog = by("asking");
  const input = dialog.querySelector("input");
  by("asking-title").textContent = title;
  Object.assign(input, { value: text, maxLength: longest });
  dialog.returnValue = "";
  dialog.showModal();
  input.select();
  return new Promise((resolve) => (dialog.onclose = () => resolve({ save: input.value.trim(), reset: null }[dialog.returnValue])));
}

async function retype(row, place) {
  const { id, item } = table();
  const was = (await contents.get(item)).rows[row][place];
  const same = (cell) => cell.table === id && cell.row === row && cell.column === place;
  const text = await ask(`What row ${row + 1}, column ${place + 1} says`, series.correction.cells?.find(same)?.text ?? was, 10_000);
  if (text === undefined) return;
  correct((correction) => {
    correction.cells = correction.cells.filter((cell) => !same(cell));
    if (text !== null) correction.cells.push({ table: id, row, column: place, was, text });
  });
}

const retypeValue = () => chosen() && retype(chosen().record.row, chosen().record.column);
const retypeSubject = () => chosen()?.subject_cell && retype(...chosen().subject_cell);

const retypeHeading = () => column()?.heading_cell && retype(...column().heading_cell);

/** As when each sample has a column of its own. */
function spreadUnit() {
  const index = at.column;
  correct(({ units }) => {
    const { unit } = table().columns[index];
    const values = series.tables.flatMap(({ columns }) => columns).filter(({ role }) => role === "value");
    for (const { key, proposed_unit } of values) set(units, key, unit, proposed_unit);
  });
}

async function setRowUnit() {
  const { label, record } = chosen() ?? {};
  if (!label) return tell("This row names no property. Give its column a unit with U.");
  const unit = await ask(`The unit of “${label}”`, record.unit, 50);
  if (unit !== undefined) correct(({ row_units }) => set(row_units, label, unit, null));
}

function columnCard(shown, index) {
  const name = shown.headings.join(" ") || `Column ${shown.places[0] + 1}`;
  const options = ROLES.map((role, number) => element("option", { value: role }, `${number + 1} ${role}`));
  const common = { disabled: readOnly, onfocus: () => move({ column: index }) };
  return element(
    "div",
    { onclick: () => move({ column: index }) },
    element("b", { title: name }, shown.headings.at(-1) ?? name, shown.headings.length > 1 && element("span", { class: "muted small" }, ` ${shown.headings.slice(0, -1).join(" ")}`)),
    element("select", { ...common, "aria-label": `Role of ${name}`, onchange: ({ target }) => setRole(table().columns[index], target.value) }, ...options),
    element("input", { ...common, "aria-label": `Unit of ${name}`, maxlength: 50, onchange: ({ target }) => setUnit(table().columns[index], target.value) }),
  );
}

/** The cards stay where they can, so that whoever is typing when a save comes back goes on typing. */
function drawColumns() {
  const { columns } = table();
  const keys = JSON.stringify(columns.map(({ key }) => key));
  if (by("columns").dataset.keys !== keys) by("columns").replaceChildren(...columns.map(columnCard));
  by("columns").dataset.keys = keys;
  columns.forEach(({ role, unit, proposed_role, proposed_unit }, index) => {
    const [, select, input] = by("columns").children[index].children;
    select.value = role;
    select.classList.toggle("corrected", role !== proposed_role);
    input.classList.toggle("corrected", unit !== proposed_unit);
    input.placeholder = role === "value" ? "unit" : "";
    if (input !== document.activeElement) input.value = unit;
  });
}

function draw() {
  at.table = Math.min(at.table, series.tables.length - 1);
  const { summary, history, repeats, correction } = series;
  const [state, tone] = STATES[summary.state];
  by("state").replaceChildren(element("span", { class: `badge ${tone}` }, state), element("span", { class: "muted" }, counted(summary.records, "record")));
  if (summary.doubtful) by("state").append(element("span", { class: "badge bad" }, `${summary.doubtful} doubtful`));
  by("confirm").hidden = readOnly || summary.state === "confirmed";
  by("withdraw").hidden = readOnly || summary.state !== "confirmed";
  if (document.activeElement !== by("test")) by("test").value = summary.test;
  Object.assign(by("test"), { disabled: readOnly, className: `grow ${summary.test === series.proposed_test ? "" : "corrected"}` });
  by("repeats").hidden = readOnly || !repeats.length || !(correction.roles || correction.units || correction.row_units);
  by("repeats").replaceChildren(`Give these roles and units to ${counted(repeats.length, "repeat")} `, element("kbd", {}, "A"));
  by("repeats").title = repeats.join(", ");
  const open = (index) => (event) => (event.preventDefault(), move({ table: index, record: 0 }));
  by("tables").hidden = series.tables.length < 2;
  by("tables").replaceChildren(...series.tables.map(({ title }, index) => element("a", { href: "#", "aria-current": index === at.table && "true", onclick: open(index) }, title)));
  by("context").textContent = table().context || "Nothing is said of this table.";
  by("history-title").textContent = history.length ? `History: ${history[0].author}, ${history[0].note.slice(0, 70)}` : "History: none yet";
  by("history").replaceChildren(...history.map(({ author, created, note }) => element("li", {}, `${new Date(created).toLocaleString()}, ${author}: ${note}`)));
  drawColumns();
  move({});
}

/** @param {{table?: number, column?: number, record?: number}} to */
async function move(to) {
  const turned = (to.table ?? at.table) !== at.table;
  Object.assign(at, to);
  at.column = Math.max(Math.min(at.column, table().columns.length - 1), 0);
  at.record = Math.max(Math.min(at.record, table().records.length - 1), 0);
  if (turned) return draw();
  [...by("columns").children].forEach((card, index) => (card.ariaCurrent = index === at.column ? "true" : null));
  by("columns").children[at.column]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  list.show(table(), at.record);
  drawTools();
  const { item } = table();
  if (!contents.has(item)) contents.set(item, api("GET", `items/${item}/content/`));
  const content = await contents.get(item).catch((error) => (contents.delete(item), tell(error.message)));
  if (content && item === table().item) point(content, "column" in to);
}

/** Marks the chosen column and the chosen record's cell, in the table and on its scan. */
function point(content, toColumn) {
  const view = by("table");
  if (view.item !== content) view.show(content);
  const cell = chosen()?.record;
  const places = column()?.places ?? [];
  view.grid?.mark("picked", places.flatMap((place) => content.rows.map((_, row) => [row, place])));
  view.grid?.mark("focused", cell ? [[cell.row, cell.column]] : []);
  if (cell || toColumn) view.grid?.reveal([cell?.row ?? 0, toColumn ? places[0] : cell.column]);
  showScan(by("scan"), content, cell, series.has_pdf);
}

function drawTools() {
  if (!chosen()) return by("record-tools").replaceChildren();
  const { record, label, subject_cell } = chosen();
  const button = (text, key, onclick) => !readOnly && element("button", { type: "button", onclick }, `${text} `, element("kbd", {}, key));
  const parts = [
    element("span", { class: "grow", role: "status" }, `Row ${record.row + 1}, column ${record.column + 1}: `, element("b", {}, record.text.slice(0, 60))),
    button("Retype", "E", retypeValue),
    subject_cell && button("Subject", "S", retypeSubject),
    label && button("Row’s unit", "R", setRowUnit),
    (record.name || record.smiles) && element("span", { class: "muted small named" }, [record.name, record.smiles].filter(Boolean).join(" · ")),
  ];
  by("record-tools").replaceChildren(...parts.filter(Boolean));
}

/** Every record of the series, as its place. */
const places = () => series.tables.flatMap(({ records }, index) => records.map(({ record: { doubtful } }, record) => ({ table: index, record, doubtful })));
const isHere = (place) => place.table === at.table && place.record === at.record;
const go = (place) => place && move({ table: place.table, record: place.record });

function step(steps) {
  const all = places();
  go(all[all.findIndex(isHere) + steps]);
}

function nextDoubtful() {
  const all = places();
  const here = all.findIndex(isHere) + 1;
  const found = [...all.slice(here), ...all.slice(0, here)].find(({ doubtful }) => doubtful);
  if (found) go(found);
  else tell("No record of this series is doubtful.");
}

const next = () => queue.then(() => by("next").click());
function confirm() {
  if (series.summary.state === "confirmed") return next();
  save(() => ({ confirm: true }), () => tell("Confirmed. Enter again goes to the next series."));
}
function passOn() {
  if (!by("repeats").hidden) save(() => ({ seen_repeats: series.seen_repeats }), () => tell(`Given to ${series.repeats.join(", ")}.`));
}
function edit(input) {
  input?.focus();
  input?.select();
}

by("confirm").onclick = confirm;
by("withdraw").onclick = () => save(() => ({ confirm: false }));
by("repeats").onclick = passOn;
by("test").onchange = ({ target: { value } }) => correct((correction) => set(correction, "test", value.trim(), series.proposed_test));
by("excerpting").addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!target.matches("#test, #columns :is(input, select)") || !["Enter", "Escape"].includes(key) || event.isComposing) return;
  if (key === "Escape" && target.matches("input")) target.value = target.id === "test" ? series.summary.test : column().unit;
  event.preventDefault();
  target.blur();
});

const MOVES = {
  ArrowLeft: () => move({ column: at.column - 1 }),
  ArrowRight: () => move({ column: at.column + 1 }),
  ArrowUp: () => step(-1),
  ArrowDown: () => step(1),
};
// Unlike the other keys, these may be held down.
document.addEventListener("keydown", (event) => {
  const busy = event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input, select") || document.querySelector("dialog[open]");
  if (busy || !MOVES[event.key]) return;
  event.preventDefault();
  MOVES[event.key]();
});
bindKeys(
  {
    Enter: confirm,
    n: next,
    d: nextDoubtful,
    ...(!readOnly && {
      t: () => edit(by("test")),
      u: () => edit(by("columns").children[at.column]?.querySelector("input")),
      v: spreadUnit,
      h: retypeHeading,
      e: retypeValue,
      s: retypeSubject,
      r: setRowUnit,
      a: passOn,
    }),
  },
  (event) => {
    const role = /^[1-9]$/.test(keyOf(event)) && ROLES[keyOf(event) - 1];
    if (role && column()) setRole(column(), role);
    return Boolean(role);
  },
);

at.column = Math.max(table().columns.findIndex(({ role }) => role === "value"), 0);
draw();
