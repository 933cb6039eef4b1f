/** What the managers' pages share. */

// <button data-close> closes its <dialog> and forgets what was typed.
document.addEventListener("click", (event) => {
  if (!event.target.matches("[data-close]")) return;
  event.target.form.reset();
  event.target.form.querySelector(".form-error")?.remove();
  event.target.closest("dialog").close();
});

// What bulk.js did before it reloaded the page, which may now list nothing.
const outcome = document.getElementById("outcome");
if (outcome && sessionStorage.getItem("bulk-outcome")) {
  outcome.textContent = sessionStorage.getItem("bulk-outcome");
  outcome.className = "badge good";
  sessionStorage.removeItem("bulk-outcome");
}
