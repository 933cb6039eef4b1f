/** Sends the answers that the labelling page left behind, from whichever page is open; see labelling/unsent.html. */
import { counted } from "../common/dom.js";
import { Outbox } from "./outbox.js";
import { reload, tell } from "../common/outcome.js";

const RETRY_MS = 5000;

async function send(outbox, badge) {
  const before = outbox.entries.length;
  await outbox.flush();
  const { entries, waiting, refused } = outbox;
  badge.hidden = !entries.length;
  badge.textContent = waiting.length ? `${waiting.length} not saved yet` : `${refused.length} not accepted`;
  const saved = entries.length < before && `Saved ${counted(before - entries.length, "answer")} that had been waiting`;
  if (saved) (document.querySelector("[data-own-answers]") ? reload : tell)(saved);
  if (waiting.length) setTimeout(send, RETRY_MS, outbox, badge);
}

for (const badge of document.querySelectorAll("[data-outbox]")) send(new Outbox(badge.dataset), badge);
