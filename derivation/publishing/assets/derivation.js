// Copy a formula as LaTeX: its pieces each carry their source as an annotation.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy-latex")) return;
  const sources = target.closest(".step, .lone").querySelectorAll(".formula annotation");
  const latex = [...sources].map((source) => source.textContent.replace(/^\{\}/, "").trim()).join(" ");
  await navigator.clipboard.writeText(latex);
  target.textContent = target.dataset.copied;
  setTimeout(() => (target.textContent = "LaTeX"), 1500);
});

// A box that scrolls must be within reach of the keyboard.
const reachable = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    if (target.scrollWidth > target.clientWidth + 1) target.tabIndex = 0;
    else target.removeAttribute("tabindex");
  }
});
// By then the theme has put each table in such a box.
addEventListener("load", () => {
  const boxes = ".formula, .rhs, .cell-output, .md-typeset__scrollwrap";
  for (const box of document.querySelectorAll(boxes)) reachable.observe(box);
});
