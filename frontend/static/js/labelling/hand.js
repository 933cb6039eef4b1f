/** The items that an annotator holds: the current one first, and a few more so that nobody waits for the network. */
import { api } from "../common/api.js";

const SIZE = 5;

export class Hand {
  items = [];
  /** Why the server had no more to give, if it had none. */
  remaining = null;
  schemeVersion = 0;
  #renewed = Date.now();
  #dropped = new Set();

  /** @param {number} leaseMinutes */
  constructor(leaseMinutes) {
    this.leaseTime = leaseMinutes * 60_000;
  }

  /** After a long break, colleagues may have been given these items. */
  get expired() {
    return Date.now() - this.#renewed > this.leaseTime;
  }

  has(id) {
    return this.items.some((item) => item.id === id);
  }

  drop(id) {
    this.items = this.items.filter((item) => item.id !== id);
    this.#dropped.add(id);
  }

  /** Makes an item the next one. The current one is never changed under the annotator's fingers. */
  putNext(item) {
    if (!this.has(item.id)) this.items.splice(1, 0, item);
  }

  /** Lets go of those that the server no longer holds for this person, but not of the current one. */
  async check() {
    const asked = this.items.map((item) => item.id);
    const { group, items } = await api("GET", "leases/");
    const lost = asked.filter((id) => !items.includes(id));
    this.items = this.items.filter((item, index) => index === 0 || !lost.includes(item.id));
    return { group, lost };
  }

  /** @param {number[]} unsent items that were answered, though the server has yet to hear of it */
  async refill(unsent) {
    const expired = this.expired;
    const kept = (expired ? this.items.slice(0, 1) : this.items).map((item) => item.id);
    if (kept.length >= SIZE) return;
    this.#dropped.clear();
    const reply = await api("POST", "next/", { count: SIZE - kept.length, holding: [...kept, ...unsent] });
    if (expired) this.items = this.items.slice(0, 1);
    this.items.push(...reply.items.filter(({ id }) => !this.#dropped.has(id) && !this.has(id)));
    this.remaining = reply.remaining;
    this.schemeVersion = reply.scheme_version;
    this.#renewed = Date.now();
  }
}
