/**
 * Answers and skips on their way to the server. Each stays in the browser's storage until the server has it.
 * Tabs share the outbox: an entry has a storage key of its own, and sending one twice stores it once.
 */
import { api } from "../common/api.js";
import { counted } from "../common/dom.js";
import { tell } from "../common/outcome.js";

/** @typedef {{id: string, order: number, path: string, body: any, name: string, refusal?: {status: number, message: string, final: boolean}}} Entry */

const REFUSALS = [400, 404, 409]; // anything else may pass, and is tried again

/** A random UUID. Browsers withhold crypto.randomUUID from pages on plain http. */
function uuid() {
  const digits = [...crypto.getRandomValues(new Uint8Array(30))].map((byte) => (byte % 16).toString(16));
  return "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => digits.pop());
}

/** All that an answer or skip is for. @param {{item: number, also?: number[]}} body */
export const itemsOf = ({ item, also = [] }) => [item, ...also];

export class Outbox {
  /** Why the last attempt failed, if it did. @type {import("../common/api.js").ApiError | null} */
  failure = null;

  /** @param {DOMStringMap} owner see labelling/unsent.html @param {(entry: Entry | null) => void} [fromOtherTab] */
  constructor({ outbox, projectApi }, fromOtherTab = () => {}) {
    this.prefix = `chemtables-outbox-1:${outbox}:`;
    this.api = projectApi;
    addEventListener("storage", (event) => event.key?.startsWith(this.prefix) && fromOtherTab(JSON.parse(event.newValue)));
  }

  /** @returns {Entry[]} oldest first */
  get entries() {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const entries = keys.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
    return entries.sort((a, b) => a.order - b.order);
  }

  get waiting() {
    return this.entries.filter((entry) => !entry.refusal);
  }

  get refused() {
    return this.entries.filter((entry) => entry.refusal);
  }

  /** Throws if the browser can't store it. @param {string} path @param {{item: number}} body @param {string} name */
  add(path, body, name) {
    const [id, earlier] = [uuid(), this.entries];
    this.#store({ id, order: (earlier.at(-1)?.order ?? 0) + 1, path, body: { ...body, key: id }, name });
    for (const entry of earlier) if (entry.refusal && entry.body.item === body.item) this.remove(entry);
  }

  /** @param {Entry} entry */
  remove(entry) {
    localStorage.removeItem(this.prefix + entry.id);
  }

  /** @param {Entry} entry */
  retry(entry) {
    this.#store({ ...entry, refusal: undefined });
  }

  #store(entry) {
    localStorage.setItem(this.prefix + entry.id, JSON.stringify(entry));
  }

  /** Sends one entry at a time, so that a correction never overtakes its answer. */
  async flush() {
    this.failure = null;
    for (const entry of this.waiting) {
      try {
        const receipt = await api("POST", this.api + entry.path, entry.body);
        this.remove(entry);
        const left = receipt?.also ? entry.body.also.length - receipt.also.length : 0;
        if (left) tell(`Your answer to ${entry.name} was not given to ${counted(left, "table")} of its series: taken by a colleague, decided or changed meanwhile.`);
      } catch (error) {
        if (!REFUSALS.includes(error.status)) return void (this.failure = error);
        const replaced = this.entries.some((later) => later.body.item === entry.body.item && later.order > entry.order);
        const final = error.status === 404 || Boolean(error.answer?.kept); // sending it again would change nothing
        if (replaced) this.remove(entry);
        else this.#store({ ...entry, refusal: { status: error.status, message: error.message, final } });
      }
    }
  }
}
