/** What every page does. */
import { api } from "./api.js";
import "./forms.js";
import { reload } from "./outcome.js";

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

// <button data-open="id"> opens that <dialog>; <button data-close> closes it and forgets what was typed.
document.addEventListener("click", ({ target }) => {
  const id = target.closest("[data-open]")?.dataset.open;
  if (id) document.getElementById(id).showModal();
  if (!target.matches("[data-close]")) return;
  target.form.reset();
  target.form.querySelector(".form-error")?.remove();
  target.closest("dialog").close();
});

let edited = false;
document.addEventListener("input", () => (edited = true));

/** @param {HTMLElement} row see common/job.html */
async function follow(row) {
  const job = await api("GET", `jobs/${row.dataset.job}/`).catch((error) => error);
  if (job.state) {
    row.querySelector("progress").value = job.progress;
    row.querySelector(".badge").textContent = job.state[0].toUpperCase() + job.state.slice(1);
  }
  if (!job.finished && job.status !== 404) setTimeout(follow, 700, row);
  else if (!edited && !document.querySelector("dialog[open]")) reload(); // never under someone's hands
  else row.replaceChildren(row.querySelector(".badge"), job.error || "Reload the page to see the result.");
}
document.querySelectorAll("[data-job]").forEach(follow);
