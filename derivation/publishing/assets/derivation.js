// Copying a formula. Its pieces each carry their source as an annotation.

const sources = (box, part) => [...box.querySelectorAll(`${part} annotation`)].map((source) => source.textContent);
const joined = (pieces) => pieces.map((piece) => piece.replace(/^\{\}/, "").trim()).join(" ");

// A line that continues another takes that line's last side for its first.
function statement(line) {
  const own = sources(line, ".formula");
  if (!line.matches(".continues")) return joined(own);
  const steps = [...document.querySelectorAll(".step")];
  const above = sources(steps[steps.indexOf(line) - 1], ".rhs");
  // An empty group at the start of a side marks its relation.
  const left = above[0].startsWith("{}") ? joined(above).replace(/^\S+/, "") : joined(above);
  return joined([left, ...own]);
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy-latex")) return;
  const latex = statement(target.closest(".step, .lone"));
  try {
    await navigator.clipboard.writeText(latex);
    target.textContent = target.dataset.copied;
  } catch {
    target.textContent = target.dataset.failed;
  }
  setTimeout(() => (target.textContent = "LaTeX"), 1500);
});

// Fitting what is too wide. A formula is set a little smaller, and anything else scrolls.

const FORMULAS = ".formula, .rhs, .long-formula, .chain-given, .step-note";
const BOXES = `${FORMULAS}, .cell-output, .md-typeset__scrollwrap`;
const SIZES = [0.95, 0.9, 0.85, 0.8, 0.75];
const overflows = (box) => box.scrollWidth > box.clientWidth;

// Each pass measures every box before it changes any, so that the page is laid out once for it.
function fit(boxes) {
  for (const box of boxes) {
    box.style.removeProperty("--fit");
    box.classList.remove("scrolls");
  }
  let wide = boxes.filter(overflows);
  for (const size of SIZES) {
    for (const box of wide) if (box.matches(FORMULAS)) box.style.setProperty("--fit", size);
    wide = wide.filter(overflows);
  }
  for (const box of boxes) {
    if (!wide.includes(box)) {
      box.removeAttribute("tabindex");
      continue;
    }
    box.style.removeProperty("--fit");
    box.classList.add("scrolls");
    box.tabIndex = 0; // within reach of the keyboard
  }
}

function pointArrow({ target: box }) {
  box.classList.toggle("at-end", box.scrollLeft + box.clientWidth > box.scrollWidth - 2);
}

// By then the theme has put each table in a box.
addEventListener("load", () => {
  const boxes = [...document.querySelectorAll(BOXES)];
  // An observer may not resize what it observes until the next frame.
  const resized = new ResizeObserver((entries) => requestAnimationFrame(() => fit(entries.map(({ target }) => target))));
  for (const box of boxes) {
    resized.observe(box);
    box.addEventListener("scroll", pointArrow);
  }
  document.fonts.addEventListener("loadingdone", () => fit(boxes));
});

// Keeping the reader's place in another language.

const translations = [...document.querySelectorAll("a.md-select__link[hreflang]")];
const headings = (page) => [...page.querySelectorAll("article :is(h1, h2, h3, h4, h5, h6)[id]")];

function passOnAnchor() {
  for (const link of translations) link.hash = location.hash;
}

// A heading may have another id in each language. Its twin then stands in the same position.
async function findTwinHeading() {
  const id = decodeURIComponent(location.hash.slice(1));
  if (!id || document.getElementById(id)) return;
  const own = headings(document);
  for (const link of translations.filter(({ pathname }) => pathname !== location.pathname)) {
    const html = await (await fetch(link.pathname)).text();
    const theirs = headings(new DOMParser().parseFromString(html, "text/html"));
    const twin = own[theirs.findIndex((heading) => heading.id === id)];
    if (twin && theirs.length === own.length) return location.replace(`#${twin.id}`);
  }
}

passOnAnchor();
addEventListener("hashchange", passOnAnchor);
findTwinHeading().catch(() => {}); // a mangled anchor, or no network: the page opens at its top
