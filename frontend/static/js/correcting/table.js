/** Correcting a table beside its print. Each change is saved at once, and can be undone in the history. */
import { api } from "../common/api.js";
import { element, pageData } from "../common/dom.js";
import { tell } from "../common/outcome.js";
import { placeOf } from "../items/doubts.js";
import { pictures } from "../items/pictures.js";
import { itemView } from "../items/table.js";

const byId = (id) => document.getElementById(id);
const cell = byId("cell").elements;
let state = pageData("state");
const path = `items/${state.table.id}/cells/`;
const archived = "archived" in document.body.dataset;
let view;
let chosen = { row: 0, column: 0 };
let saving = false;

const spanAt = ({ row, column }) =>
  state.table.spans?.find((span) => row >= span.row && row < span.row + span.rows && column >= span.column && column < span.column + span.columns);

function choose(wanted) {
  const { rows = [] } = state.table;
  const within = (number, count) => Math.max(Math.min(number || 0, count - 1), 0);
  const place = { row: within(wanted.row, rows.length), column: within(wanted.column, rows[0]?.length ?? 0) };
  const { row, column } = spanAt(place) ?? place;
  chosen = { row, column };
  [cell.row.value, cell.column.value, cell.text.value] = [row + 1, column + 1, rows[row]?.[column] ?? ""];
  view.grid?.mark("picked", [[row, column]]);
  view.grid?.reveal([row, column]);
  const isEnd = state.table.header_rows === row + 1;
  document.querySelector("[data-action=header_rows]").textContent = isEnd ? "No header" : "Header ends here";
  spotInPrint();
}

function spotInPrint() {
  const { printed = [] } = state.table;
  byId("print").querySelector(".spot")?.remove();
  const { piece, left, top, right, bottom } = placeOf(printed, chosen) ?? {};
  const frame = byId("print").querySelectorAll(".picture")[printed.indexOf(piece)];
  if (!frame) return;
  const spot = frame.appendChild(element("span", { class: "spot" }));
  const shares = [top / piece.height, 1 - right / piece.width, 1 - bottom / piece.height, left / piece.width];
  spot.style.inset = shares.map((share) => `${100 * share}%`).join(" ");
  const sheet = frame.closest(".sheet");
  sheet.scrollTop += spot.getBoundingClientRect().top - sheet.getBoundingClientRect().top - sheet.clientHeight / 3;
}

function showPrint() {
  const { printed = [] } = state.table;
  const digests = printed.map(({ digest }) => digest).join();
  if (byId("print").dataset.digests === digests) return; // its zoom stays
  byId("print").dataset.digests = digests;
  if (!printed.length) return byId("print").replaceChildren();
  const shown = pictures(printed.map(({ digest, page }) => ({ digest, name: page ? `Page ${page}` : "Picture" })));
  shown.querySelectorAll(".picture").forEach((frame, index) => frame.style.setProperty("--shape", printed[index].width / printed[index].height));
  byId("print").replaceChildren(
    element("div", { class: "item-head" }, element("strong", { class: "grow" }, "As printed"), shown.tools()),
    element("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": "The print" }, shown),
  );
}

function entry({ id, note, author, created, has_before, restorable }) {
  async function showBefore() {
    const before = await api("GET", `${path}${id}/`).catch(refuse);
    if (!before) return;
    byId("earlier-table").replaceChildren(itemView(before));
    byId("earlier").showModal();
  }
  const when = new Date(created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return element(
    "li",
    { class: "row" },
    element("span", { class: "grow" }, note, " ", element("span", { class: "muted small" }, `${author ?? "Automatically"}, ${when}`)),
    has_before && element("button", { onclick: showBefore }, "Show before"),
    restorable && !archived && element("button", { title: "With all later changes", onclick: () => save({ action: "restore", revision: id }) }, "Undo"),
  );
}

function show(next, place = chosen) {
  state = next;
  const { scrollLeft = 0, scrollTop = 0 } = view?.scroller ?? {};
  byId("cells").replaceChildren((view = itemView(state.table)));
  view.scroller.scrollTo(scrollLeft, scrollTop);
  showPrint();
  byId("twins").hidden = !state.has_twins;
  byId("absorbed").hidden = !state.absorbed;
  byId("controls").disabled = state.absorbed || archived;
  document.querySelector("[data-open=join]").disabled = !state.following;
  const entries = state.history.map(entry);
  byId("history").replaceChildren(...(entries.length ? entries : [element("li", { class: "muted" }, "It is as it was read.")]));
  choose(place);
}

function refuse(error) {
  Object.assign(byId("refusal"), { hidden: false, textContent: error.message });
}

async function save(edit, thenChoose = () => chosen) {
  if (saving) return;
  saving = true;
  byId("refusal").hidden = true;
  try {
    const next = await api("POST", path, { ...chosen, seen: state.seen, label_again: byId("again").checked, ...edit });
    show(next, thenChoose(next.table));
    tell(next.history[0].note);
  } catch (error) {
    if (error.status === 409) {
      await api("GET", path).then(show, refuse);
      if (edit.action === "cell") error.message += ` You had typed “${edit.text}”.`;
    }
    refuse(error);
  } finally {
    saving = false;
  }
}

byId("cells").addEventListener("click", ({ target }) => {
  const node = target.closest(".doubts") ? view.querySelector(".printed .focused") : target.closest("td, th");
  const place = view.grid?.placeOfNode(node);
  if (!place) return;
  choose({ row: place[0], column: place[1] });
  cell.text.focus({ preventScroll: true });
});
for (const field of [cell.row, cell.column]) field.addEventListener("change", () => choose({ row: cell.row.value - 1, column: cell.column.value - 1 }));

cell.text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  byId("cell").requestSubmit();
});
byId("cell").addEventListener("submit", (event) => {
  event.preventDefault();
  // Whoever settles a doubt goes on to the next.
  const { row, column } = chosen;
  const doubted = state.table.doubtful?.some((doubt) => doubt.row === row && doubt.column === column);
  const later = (doubt) => doubt.row > row || (doubt.row === row && doubt.column > column);
  save({ action: "cell", text: cell.text.value }, ({ doubtful }) => (doubted && doubtful.find(later)) || chosen);
});

for (const button of document.querySelectorAll("button[data-action]")) {
  const { action } = button.dataset;
  const headerRows = () => (state.table.header_rows === chosen.row + 1 ? 0 : chosen.row + 1);
  button.addEventListener("click", () => save(action === "header_rows" ? { action, rows: headerRows() } : { action }));
}

const DIALOGS = {
  span: {
    fill({ rows, columns }) {
      [rows.value, columns.value] = [spanAt(chosen)?.rows ?? 1, spanAt(chosen)?.columns ?? 1];
    },
    read: ({ rows, columns }) => ({ rows: rows.value, columns: columns.value }),
  },
  heading: {
    fill({ label, text, notes }) {
      [label.value, text.value] = [state.table.label ?? "", state.table.caption ?? ""];
      notes.value = (state.table.notes ?? []).map((note) => note.replaceAll("\n", " ")).join("\n");
    },
    read: ({ label, text, notes }) => ({ label: label.value, text: text.value, notes: notes.value.split("\n") }),
  },
  split: {
    fill: () => (byId("split-title").textContent = `Split above row ${chosen.row + 1}`),
    read: ({ repeat_header }) => ({ repeat_header: repeat_header.checked }),
  },
  join: {
    fill: () => byId("following").replaceChildren(element("item-view", { "data-item": state.following.id })),
    read: () => ({ following_seen: state.following.seen }),
  },
};
for (const [action, { fill, read }] of Object.entries(DIALOGS)) {
  const form = byId(action).querySelector("form");
  document.querySelector(`[data-open=${action}]`).addEventListener("click", () => fill(form.elements));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    byId(action).close();
    save({ action, ...read(form.elements) });
  });
}

show(state);
