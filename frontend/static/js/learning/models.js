/** The worker prunes old automatic versions, so a page left open drops those that are gone. */
import { api } from "../common/api.js";

const EVERY_MS = 15_000;
const table = document.querySelector(".versions");

async function dropPruned() {
  if (document.hidden) return;
  const list = await api("GET", table.dataset.list).catch(() => null); // the next look tries again
  if (!list) return;
  const kept = new Set(list.results.map((version) => String(version.number)));
  for (const row of table.querySelectorAll("[data-version]")) {
    if (kept.has(row.dataset.version)) continue;
    row.removeAttribute("aria-current");
    row.querySelector(".badge")?.remove();
    row.lastElementChild.replaceChildren("No longer kept. Reload for newer versions.");
  }
}

if (table) {
  setInterval(dropPruned, EVERY_MS);
  document.addEventListener("visibilitychange", dropPruned);
}
