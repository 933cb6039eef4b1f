/** What every page does. */
import { api } from "./api.js";
import "./forms.js";

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = dark ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});

// <button data-open="id"> opens that <dialog>.
document.addEventListener("click", (event) => {
  const id = event.target.closest("[data-open]")?.dataset.open;
  if (id) document.getElementById(id).showModal();
});

let edited = false;
document.addEventListener("input", () => (edited = true));

/** @param {HTMLElement} row see parts/job.html */
async function follow(row) {
  const job = await api("GET", `jobs/${row.dataset.job}/`).catch((error) => error);
  if (job.state) {
    row.querySelector("progress").value = job.progress;
    row.querySelector(".badge").textContent = job.state[0].toUpperCase() + job.state.slice(1);
  }
  if (!job.finished && job.status !== 404) setTimeout(follow, 700, row);
  else if (!edited) location.reload(); // never under someone's typing
}
document.querySelectorAll("[data-job]").forEach(follow);
