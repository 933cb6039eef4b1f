/** What the labelling page tells of saving, of progress, and of why there is nothing to label. */
import { byId, noun, showVacancy } from "./desk.js";
import { counted, element, pageUrl } from "../common/dom.js";

const button = (text, onclick) => element("button", { type: "button", onclick }, text);

/**
 * @param {import("./outbox.js").Outbox} outbox
 * @param {import("../common/api.js").ApiError | null} failure of the last exchange with the server
 * @param {() => void} changed called when the person has changed the outbox
 */
export function showSaving(outbox, failure, changed) {
  const { waiting, refused } = outbox;
  const [text, tone] =
    waiting.length && failure ? [`${waiting.length} not saved yet`, "warn"]
    : waiting.length ? ["Saving…", ""]
    : refused.length ? [`${refused.length} not accepted`, "bad"]
    : ["All saved", "good"];
  Object.assign(byId("saving"), { textContent: text, className: `badge ${tone}` });

  const act = (action, entry) => () => (action.call(outbox, entry), changed());
  const notices = refused
    .filter((entry) => entry.refusal.status !== 400) // those come back by themselves
    .map((entry) =>
      element(
        "div",
        { class: "notice bad row" },
        element("span", { class: "grow" }, `${entry.name}: ${entry.refusal.message}`),
        !entry.refusal.final && button("Send again", act(outbox.retry, entry)),
        button("Dismiss", act(outbox.remove, entry)),
      ),
    );
  if (failure) {
    const kept = waiting.length ? " Your answers are kept in this browser, and will be sent as soon as that is possible." : "";
    const signIn = element("a", { href: `${pageUrl("sign_in")}?next=${location.pathname}` }, "Sign in");
    notices.unshift(element("p", { class: "notice warn" }, failure.message, kept, " ", failure.status === 401 && signIn));
  }
  // Left alone if unchanged, or a screen reader would repeat them on every attempt.
  if (notices.map((notice) => notice.textContent).join("") !== byId("notices").textContent) byId("notices").replaceChildren(...notices);
}

export function showProgress({ today, own, group_answered, group_total, ranked, has_model }) {
  const figure = (count) => count.toLocaleString("en");
  byId("own-progress").textContent = `You: ${figure(today)} today, ${figure(own)} in all`;
  byId("group-progress").textContent = `Group: ${figure(group_answered)} of ${figure(group_total)}`;
  Object.assign(byId("group-bar"), { max: group_total || 1, value: group_answered });
  byId("order").hidden = has_model || group_answered >= group_total;
  byId("order").textContent = ranked ? "Varied order: no gold yet" : "Plain order: no model yet";
}

/** @param {{held: number, skipped: number, paused: number, barred?: number}} remaining @param {number} total @param {() => void} takeBack */
export function showEnd({ held, skipped, paused, barred = 0 }, total, takeBack) {
  const heading =
    held ? "The rest is held by colleagues"
    : skipped ? `Only ${noun}s that you passed on are left`
    : barred ? "The rest is for colleagues"
    : paused ? "The rest is paused"
    : total ? "All done"
    : "Nothing to label yet";
  showVacancy(
    heading,
    held > 0 && `Colleagues in your group hold ${counted(held, noun)}. Whatever they leave unanswered comes back to the queue.`,
    skipped > 0 && `For a colleague to take: ${counted(skipped, noun)} that you skipped.`,
    skipped > 0 && button("Take back what I skipped", takeBack),
    barred > 0 && `Only a colleague may label ${counted(barred, noun)}: your answer was withdrawn, you have seen the groups' answers, or you had it in another group.`,
    paused > 0 && `In batches that a manager has paused: ${counted(paused, noun)}.`,
    heading === "All done" && `Your group has answered every ${noun}.`,
    `New ${noun}s appear here by themselves.`,
  );
}
