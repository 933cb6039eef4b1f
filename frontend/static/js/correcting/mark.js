/** Dragging a box on a page of a PDF. */
import { api } from "../common/api.js";
import { element, pageData } from "../common/dom.js";
import { tell } from "../common/outcome.js";

const EDGES = ["left", "top", "right", "bottom"];
const sheet = pageData("sheet");

function put(node, [left, top, right, bottom]) {
  node.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
  node.hidden = false;
  return node;
}

function allowMarking(paper, form) {
  paper.append(...sheet.tables.map(({ box }) => put(element("div"), box)));
  const show = () => put(document.getElementById("box"), EDGES.map((edge) => Number(form.elements[edge].value)));
  function shares({ clientX, clientY }) {
    const { left, top, width, height } = paper.querySelector("img").getBoundingClientRect();
    return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
  }
  let start;
  paper.addEventListener("pointerdown", (event) => {
    start = shares(event);
    paper.setPointerCapture(event.pointerId);
  });
  paper.addEventListener("pointermove", (event) => {
    if (!paper.hasPointerCapture(event.pointerId)) return;
    const end = shares(event);
    const box = [Math.min, Math.max].flatMap((pick) => [0, 1].map((axis) => pick(start[axis], end[axis])));
    EDGES.forEach((edge, index) => (form.elements[edge].value = box[index].toFixed(3)));
    show();
  });
  form.addEventListener("input", show);
}

/** The job draws this page and the following ones, so far as they are not drawn yet. */
const draw = () => api("POST", `documents/${document.querySelector("[data-document]").dataset.document}/pages/`, { page: sheet.number });

if (sheet.drawn) {
  allowMarking(document.getElementById("paper"), document.getElementById("marked"));
  if (!sheet.next_drawn && !sheet.drawing) draw().catch(() => {}); // the next page asks again, and says what fails
} else if (!["waiting", "running", "failed"].includes(sheet.drawing?.state)) {
  draw().then(() => location.reload(), (error) => tell(error.message));
}
