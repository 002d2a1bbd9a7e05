// The theme leaves its search dialog without a name, which a screen reader needs.
const searchDialog = document.querySelector(".md-search");
searchDialog.setAttribute("aria-label", searchDialog.querySelector("input").placeholder);
