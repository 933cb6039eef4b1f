/** What the managers' pages share. */

// <button data-close> closes its <dialog> and forgets what was typed.
document.addEventListener("click", (event) => {
  if (!event.target.matches("[data-close]")) return;
  event.target.form.reset();
  event.target.form.querySelector(".form-error")?.remove();
  event.target.closest("dialog").close();
});
