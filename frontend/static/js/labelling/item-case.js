/** On an item's page: when a decision is refused because the item has changed, shows it as it now is. */

document.addEventListener("refused", async ({ target: form, detail: error }) => {
  if (error.status !== 409) return;
  const refusal = form.querySelector(".form-error");
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  // The decision's form stays, with what was typed into it.
  for (const part of document.querySelectorAll("[data-state]")) part.replaceWith(page.getElementById(part.id) ?? "");
  if (!refusal.isConnected) document.getElementById("outcome-now")?.append(refusal);
});
