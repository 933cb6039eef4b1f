/** Tokens are counted when someone first wants to see them. */
import "../common/forms.js";

document.querySelector("form[data-at-once]")?.requestSubmit();
