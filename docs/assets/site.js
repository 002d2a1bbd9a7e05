// The theme leaves its search dialog without a name, which a screen reader needs.
const searchDialog = document.querySelector(".md-search");
searchDialog.setAttribute("aria-label", searchDialog.querySelector("input").placeholder);

// Nothing of the checker loads until the reader turns to it.
const scripts = new URL("try/", document.currentScript.src);

// Each line that the checker decides as the page does has a link that opens it there.
const claims = document.getElementById("claims");
if (claims) {
  for (const [id, claim] of Object.entries(JSON.parse(claims.textContent))) {
    const href = `${claims.dataset.page}#${new URLSearchParams({ ...claim, run: "steps" })}`;
    const link = Object.assign(document.createElement("a"), { href, className: "open-step", textContent: claims.dataset.label });
    document.getElementById(id)?.append(link);
  }
  document.addEventListener("click", ({ target }) => {
    document.querySelector(".tapped")?.classList.remove("tapped");
    target.closest(".step")?.classList.add("tapped");
  });
}

for (const form of document.querySelectorAll("form.answer")) {
  const input = form.elements.answer;
  const key = location.pathname + input.id;
  const failed = () => () => (form.querySelector("label").textContent = form.dataset.failed);
  let prepared;
  const prepare = () => (prepared ??= import(`${scripts}answers.js`).then((answers) => answers.prepare(form)).catch(failed));
  form.addEventListener("focusin", prepare);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    (await prepare())();
  });
  try {
    input.value ||= sessionStorage.getItem(key) ?? "";
    form.addEventListener("input", () => sessionStorage.setItem(key, input.value));
  } catch {} // storage is switched off
}
