/** Keeps the export page's scope and options in step with its choices. */
const form = document.getElementById("choices");

// A choice lives on in the address, so it need not keep a finished job from reloading the page.
form.addEventListener("input", (event) => event.stopPropagation());

form.addEventListener("change", async (event) => {
  const query = `?${new URLSearchParams(new FormData(form))}`;
  history.replaceState(null, "", query);
  document.getElementById("scope").inert = true; // its button still stands for the earlier choice
  const response = await fetch(query).catch(() => null);
  const html = response?.ok && !response.redirected ? await response.text() : null;
  if (location.search !== query) return;
  if (html === null) return location.reload();
  const fresh = new DOMParser().parseFromString(html, "text/html");
  document.getElementById("scope").replaceWith(fresh.getElementById("scope"));
  if (["format", "release"].includes(event.target.name)) {
    document.getElementById("options").replaceWith(fresh.getElementById("options"));
    if (event.target.name === "release") form.elements.release.focus();
  }
});
