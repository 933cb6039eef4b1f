/** Tells of changes to the scheme on the labelling and harmonization pages, also while an item is being read. */
import { api } from "../common/api.js";
import { showGuide } from "./context.js";
import { byId, openDialog } from "./desk.js";
import { element } from "../common/dom.js";
import { activeLabels } from "./picker.js";

const POLL_MS = 3000;

export class SchemeWatch {
  /** @param {any} scheme @param {(scheme: any) => void} use called with this scheme, and with each later one */
  constructor(scheme, use) {
    Object.assign(this, { seen: scheme.version, use });
    this.#adopt(scheme);
    showGuide({ scheme });
    const look = () => document.hidden || api("GET", "scheme/").then(({ version }) => this.heard(version)).catch(() => {});
    const poll = () => setTimeout(async () => (await look(), poll()), POLL_MS);
    document.addEventListener("visibilitychange", look);
    poll();
  }

  #adopt(scheme) {
    this.version = scheme.version;
    const keys = activeLabels(scheme).filter((label) => label.hotkey);
    byId("label-keys").replaceChildren(...keys.flatMap((label) => [element("kbd", {}, label.hotkey), " "]));
    this.use(scheme);
  }

  /** @param {number} version the server's */
  async heard(version) {
    if (version > this.version) await this.read();
  }

  /** Fetches the guideline with its examples, and shows the changes since version `seen`. */
  async read() {
    const guidelines = await api("GET", "guidelines/");
    if (guidelines.scheme.version < this.version) return;
    if (guidelines.scheme.version > this.version) this.#adopt(guidelines.scheme);
    showGuide(guidelines);
    const unseen = guidelines.changes.filter((change) => change.version > this.seen).reverse();
    this.seen = this.version;
    if (!unseen.length) return;
    if (!byId("scheme-changed").open) byId("changes").replaceChildren();
    byId("changes").append(...unseen.map(({ version, note }) => element("p", {}, element("b", {}, `Version ${version}: `), note || "See the guideline.")));
    openDialog("scheme-changed");
  }
}
