// The page try/. Its address holds what its forms hold, and which of them to run.
import { EXAMPLES } from "./examples.js";
import { editorButton } from "./formulas.js";
import { Results } from "./results.js";

const forms = [...document.querySelectorAll("form[data-task]")];
const inputs = [...document.querySelectorAll("form[data-task] [name]")];
let saved;

function save(run) {
  const changed = inputs.filter(({ value, defaultValue }) => value !== defaultValue);
  const state = new URLSearchParams(changed.map(({ id, value }) => [id, value]));
  if (run) state.set("run", run);
  saved = `#${state}`;
  showSaved();
}

function showSaved() {
  try {
    history.replaceState(history.state, "", saved);
  } catch {
    return setTimeout(showSaved, 1000); // Safari allows only so many changes a second
  }
  dispatchEvent(new HashChangeEvent("hashchange")); // the links to other languages follow
}

function restore() {
  if (location.hash === saved || !location.hash.includes("=")) return;
  const state = new URLSearchParams(location.hash.slice(1));
  for (const input of inputs) fill(input, state.get(input.id) ?? input.defaultValue);
  const form = forms.find(({ dataset }) => dataset.task === state.get("run"));
  saved = location.hash;
  form?.scrollIntoView();
  form?.requestSubmit();
}

function fill(input, value) {
  input.value = value;
  input.dispatchEvent(new Event("change"));
}

for (const form of forms) {
  const { task } = form.dataset;
  for (const input of form.querySelectorAll("textarea")) input.labels[0].after(editorButton(input));
  const results = new Results(form);
  form.addEventListener("input", () => save());
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    save(task);
    results.run({ task, ...Object.fromEntries(new FormData(form)) });
  });
  form.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && form.requestSubmit());
  form.addEventListener("click", ({ target }) => {
    if (!target.dataset.example) return;
    for (const [name, value] of Object.entries(EXAMPLES[target.dataset.example])) fill(form.elements[name], value);
    form.requestSubmit();
  });
  form.querySelector("fieldset").disabled = false;
}

// A link to a heading would take the input out of the address.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const heading = link?.pathname === location.pathname && document.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!heading || !saved) return;
  event.preventDefault();
  heading.scrollIntoView();
});

addEventListener("hashchange", restore);
restore();
