/** Pictures at the width of their pane, to be zoomed and turned: a table that is an image, or a drawing enlarged. */
import { element, pageUrl } from "../common/dom.js";

const ZOOMS = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4];
const FITTED = ZOOMS.indexOf(1);

export const missing = (name) => element("span", { class: "missing-image", title: name }, "Image missing");

/** The frame takes the picture's shape, turned or not, so that all of it can be scrolled to. */
function framed({ digest, name }, index) {
  if (!digest) return missing(name);
  const image = element("img", { src: pageUrl("image", digest), alt: name, decoding: "async", loading: index > 1 && "lazy" });
  const frame = element("div", { class: "picture" }, image);
  image.addEventListener("load", () => frame.style.setProperty("--shape", image.naturalWidth / image.naturalHeight));
  image.addEventListener("error", () => frame.replaceWith(missing(name)));
  return frame;
}

class Pictures extends HTMLElement {
  #zoom = FITTED;
  #turns = 0;

  /** What is in the middle of the view stays there. */
  zoom(step) {
    const sheet = this.parentElement;
    const [across, down] = [(sheet.scrollLeft + sheet.clientWidth / 2) / sheet.scrollWidth, sheet.scrollTop / sheet.scrollHeight];
    this.#zoom = Math.min(Math.max(this.#zoom + step, 0), ZOOMS.length - 1);
    this.style.width = `${100 * ZOOMS[this.#zoom]}%`;
    sheet.scrollTo(across * sheet.scrollWidth - sheet.clientWidth / 2, down * sheet.scrollHeight);
  }

  turn() {
    this.#turns = (this.#turns + 1) % 4;
    this.style.setProperty("--turn", `${90 * this.#turns}deg`);
    this.classList.toggle("sideways", this.#turns % 2 === 1);
  }

  tools() {
    const tool = (text, name, key, onclick) => element("button", { type: "button", "aria-label": name, title: key ? `${name} (${key})` : name, onclick }, text);
    return element(
      "div",
      { class: "tools" },
      tool("−", "Zoom out", "-", () => this.zoom(-1)),
      tool("+", "Zoom in", "+", () => this.zoom(1)),
      tool("Fit", "Fit to the width", "", () => this.zoom(FITTED - this.#zoom)),
      tool("Rotate", "Rotate", ".", () => this.turn()),
    );
  }
}
customElements.define("item-pictures", Pictures);

// On the window, so that a label with one of these hotkeys has had the key first.
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.target.matches("input, textarea")) return;
  const shown = event.target.closest("item-view, .enlarged")?.querySelector("item-pictures");
  if (event.key === ".") shown?.turn();
  else if (event.key === "-") shown?.zoom(-1);
  else if (event.key === "+" || event.key === "=") shown?.zoom(1);
});

/** To be put into an element that scrolls. @param {{digest: string, name: string}[]} images */
export function pictures(images) {
  const node = new Pictures();
  node.append(...images.map(framed));
  return node;
}

/** Shows pictures over the page. @param {string} title @param {{digest: string, name: string}[]} images */
export function enlarge(title, images) {
  const shown = pictures(images);
  const close = element("form", { method: "dialog" }, element("button", {}, "Close ", element("kbd", {}, "Esc")));
  const dialog = element(
    "dialog",
    { class: "enlarged", "aria-label": title, onclose: () => dialog.remove() },
    element("div", { class: "item-head" }, element("strong", { class: "grow" }, title), shown.tools(), close),
    element("div", { class: "sheet", tabindex: 0, autofocus: true, role: "group", "aria-label": title }, shown),
  );
  document.body.appendChild(dialog).showModal();
}

/** A drawing in a cell, with its structure below it. @param {{digest: string, name: string, smiles?: string, generic?: boolean}} image */
export function drawing({ digest, name, smiles, generic }) {
  if (!smiles && !generic) return enlargeable(digest, name);
  const badge = generic && element("span", { class: "badge warn", title: "Not one compound: parts of it vary, or are only named." }, "Generic");
  const code = smiles ? element("code", { title: "SMILES, from the MOL file" }, smiles) : null;
  return element("span", {}, enlargeable(digest, name), element("span", { class: "structure" }, badge, code));
}

function enlargeable(digest, name) {
  if (!digest) return missing(name);
  const title = `Drawing ${name}`;
  const image = element("img", { src: pageUrl("image", digest), alt: title, decoding: "async" });
  return element("button", { type: "button", class: "drawing", title: "Enlarge", onclick: () => enlarge(title, [{ digest, name: title }]) }, image);
}
