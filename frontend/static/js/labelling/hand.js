/** The items that an annotator holds: the current one first, and a few more so that nobody waits for the network. */
import { api } from "../common/api.js";

const SIZE = 5; // a series counts as one, since one answer may take all of it
const MOST_HELD = 500;

export class Hand {
  items = [];
  /** Why the server had no more to give, if it had none. */
  remaining = null;
  schemeVersion = 0;
  #renewed = Date.now();
  #dropped = new Set();
  #done = new Set(); // the series of what is in hand may still name these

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

  /** @param {...number} ids */
  drop(...ids) {
    this.items = this.items.filter((item) => !ids.includes(item.id));
    for (const id of ids) for (const set of [this.#dropped, this.#done]) set.add(id);
  }

  /** The ids that may be answered with an item. */
  seriesOf(item) {
    return (item.series ?? []).filter((id) => !this.#done.has(id));
  }

  /** The items that are in no earlier one's series. */
  get firsts() {
    return this.items.filter(({ id }, index) => !this.items.slice(0, index).some((earlier) => earlier.series?.includes(id)));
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

  /**
   * @param {number[]} unsent items that were answered, though the server has yet to hear of it
   * @returns {Promise<boolean>} whether to call it again, since several of one series came
   */
  async refill(unsent) {
    const expired = this.expired;
    const kept = expired ? this.items.slice(0, 1) : this.items;
    const count = SIZE - (expired ? kept : this.firsts).length;
    if (count <= 0) return false;
    const holding = new Set([...kept.map((item) => item.id), ...unsent, ...kept.flatMap((item) => this.seriesOf(item))]);
    this.#dropped.clear();
    const reply = await api("POST", "next/", { count, holding: [...holding].slice(0, MOST_HELD) });
    if (expired) this.items = this.items.slice(0, 1);
    const fresh = reply.items.filter(({ id }) => !this.#dropped.has(id) && !this.has(id));
    for (const { id } of fresh) this.#done.delete(id);
    this.items.push(...fresh);
    this.remaining = reply.remaining;
    this.schemeVersion = reply.scheme_version;
    this.#renewed = Date.now();
    return fresh.length > 0 && !reply.remaining && this.firsts.length < SIZE;
  }
}
