// The place under a form where its progress and its rows appear.
import { ask, Failure, stop } from "./checker.js";
import { button, element } from "./elements.js";
import { formula, loadMathLive } from "./formulas.js";
import { plot } from "./plot.js";
import { language, words } from "./words.js";

const MARK = "\0"; // as in derivation/browser/rows.py
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
const english = (text) => element("p", { class: "try-note", lang: "en" }, text);

function note(text) {
  const parts = text.split(MARK).map((part, k) => (k % 2 ? formula([part], "\\textstyle") : part));
  return element("p", { class: "try-note" }, ...parts);
}

function listing(code) {
  const copy = button(words.copy, async () => {
    try {
      await navigator.clipboard.writeText(code);
      copy.textContent = words.copied;
    } catch {
      copy.textContent = words.uncopied;
    }
  });
  return [copy, element("div", { class: "try-code" }, code)];
}

function rowElement({ status, formula: pieces, source, reason, curves, code, notes = [], details = [] }) {
  const heading = element("div", {}, element("span", { class: "step-kind" }, words[status]));
  const row = element("div", { class: "try-row", "data-status": status }, heading);
  if (reason) heading.append(" ", words.reasons?.[reason] ?? reason);
  if (curves) row.append(plot(curves, formula(pieces)));
  else if (pieces) row.append(element("div", { class: "try-formula" }, formula(pieces)));
  else if (source) row.append(element("code", {}, source));
  if (code) row.append(...listing(code));
  row.append(...notes.map(note), ...details.map(english));
  return row;
}

// What is too wide scrolls, with the arrow that the pages use, and within reach of the keyboard.
function markWide(box) {
  if (box.classList.toggle("scrolls", box.scrollWidth > box.clientWidth)) box.tabIndex = 0;
  else box.removeAttribute("tabindex");
}

const widths = new ResizeObserver((entries) => requestAnimationFrame(() => entries.forEach(({ target }) => markWide(target))));

export class Results {
  #status = element("span", { role: "status" });
  #bar = element("progress", { hidden: "", "aria-label": words.starting });
  #stop = button(words.stop, stop);
  #retry = button(words.retry, () => this.form.requestSubmit());
  #rows = element("div", { class: "try-rows", "aria-live": "polite" });
  #latest;

  constructor(form) {
    this.form = form;
    form.append(element("div", { class: "try-status" }, this.#status, this.#bar, this.#stop, this.#retry), this.#rows);
    this.#show("idle", "");
  }

  #show(state, text) {
    const hadFocus = [this.#stop, this.#retry].includes(document.activeElement);
    this.form.dataset.state = state;
    this.#status.textContent = text;
    this.#bar.hidden = state !== "loading";
    this.#stop.hidden = !["loading", "checking"].includes(state);
    this.#retry.hidden = !["unloaded", "stopped"].includes(state);
    if (hadFocus) [this.#stop, this.#retry, this.form.querySelector(".md-button")].find(({ hidden }) => !hidden).focus();
  }

  #progress({ loaded, total }) {
    Object.assign(this.#bar, { max: total, value: loaded });
    this.#show("loading", loaded < total ? words.loading(megabytes(loaded), megabytes(total)) : words.starting);
  }

  #add(row) {
    const added = this.#rows.appendChild(rowElement(row));
    for (const box of added.querySelectorAll(".try-formula, .try-note, .try-code")) widths.observe(box);
  }

  async run(request) {
    const run = (this.#latest = {});
    const current = () => run === this.#latest;
    this.#rows.replaceChildren();
    this.#show("loading", words.starting);
    const typesetter = loadMathLive().then(() => true, () => false);
    try {
      await ask({ ...request, language }, {
        onProgress: (progress) => this.#progress(progress),
        onReady: () => this.#show("checking", words.checking),
        onRow: async (row) => (await typesetter) && current() && this.#add(row),
      });
      if (!(await typesetter)) throw new Failure("unloaded");
      if (current()) this.#show("done", this.#rows.children.length ? words.done : words.empty);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!current()) return;
      this.#show(error.kind, words[error.kind]);
      if (error.message) this.#rows.append(english(error.message));
    }
  }
}
