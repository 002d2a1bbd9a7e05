// MathLive sets the formulas of the answers, since the site's font has only the pages' own glyphs.
import { button, element } from "./elements.js";
import { language, words } from "./words.js";

const FOLDER = new URL("../checker/mathlive/", import.meta.url);
// These commands would bring in links or styles.
const NOT_MATH = /\\(href|html\w+|style|class|cssId)(?![a-zA-Z])/;
let mathlive;
let failures = 0;

export async function loadMathLive() {
  // A browser remembers that an import has failed, so a retry needs another address.
  const script = new URL(`mathlive.min.js${failures ? `?${failures}` : ""}`, FOLDER);
  try {
    mathlive = await import(script);
  } catch (error) {
    failures += 1;
    throw error;
  }
  const fontsDirectory = new URL("fonts", FOLDER).href;
  Object.assign(mathlive.MathfieldElement, { fontsDirectory, soundsDirectory: null, locale: { en: "en", zh: "zh-cn" }[language] });
}

// `pieces` are parts of one formula, between which the line may break.
export function formula(pieces, style = "\\displaystyle") {
  const whole = pieces.join(" ");
  if (NOT_MATH.test(whole)) return element("code", {}, whole);
  const box = element("span", { class: "try-math", "data-latex": whole });
  for (const [count, piece] of pieces.entries()) {
    // Something before a leading sign keeps it binary, and so spaced.
    const latex = `${style} ${count ? "\\mathord{\\kern0pt}" : ""}${piece}`;
    // With no role or label of its own, it is read out from its MathML, in the reader's language.
    const span = box.appendChild(element("math-span", { role: "none", "aria-label": "" }, latex));
    span.render(); // by itself it would wait until it is in view
  }
  return box;
}

// MathLive's keyboard writes some commands that only MathLive knows.
const OWN_COMMANDS = { differentialD: "\\mathrm{d}", exponentialE: " e", imaginaryI: " i", mleft: "\\left", mright: "\\right", coloneq: ":=" };
const latexOf = (field) =>
  field.getValue("latex-without-placeholders").replace(/\\([a-zA-Z]+)/g, (command, name) => (Object.hasOwn(OWN_COMMANDS, name) ? OWN_COMMANDS[name] : command));

// The editor holds the line of `input` that the caret is on.
function openEditor(input) {
  const field = new mathlive.MathfieldElement();
  let before, after;
  function follow() {
    const { value, selectionStart: caret } = input;
    const start = value.slice(0, caret).lastIndexOf("\n") + 1;
    const [line] = value.slice(start).split("\n");
    [before, after] = [value.slice(0, start), value.slice(start + line.length)];
    field.setValue(NOT_MATH.test(line) ? "" : line, { silenceNotifications: true });
  }
  function write(line, caret = before.length + line.length) {
    input.value = before + line + after;
    input.setSelectionRange(caret, caret);
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
  field.addEventListener("input", () => write(latexOf(field)));
  field.addEventListener("beforeinput", ({ inputType }) => {
    if (inputType !== "insertLineBreak") return;
    if (input.localName === "input") return input.form.requestSubmit();
    write(`${latexOf(field)}\n`);
    follow();
  });
  for (const type of ["keyup", "click", "change"]) input.addEventListener(type, follow);
  field.addEventListener("mount", () => {
    field.menuItems = [];
    field.shadowRoot.querySelector("[role=textbox]").setAttribute("aria-label", words.editor);
  });
  (input.closest(".answer-row") ?? input).after(field);
  follow();
  return field;
}

// A button that shows and hides an editor for `input`, for a reader who knows no LaTeX.
export function editorButton(input) {
  let field;
  const toggle = button(words.editor, async () => {
    try {
      await loadMathLive();
    } catch {
      return (toggle.textContent = words.noEditor);
    }
    if (field) field.hidden = !field.hidden;
    field ??= openEditor(input);
    toggle.textContent = words.editor;
    toggle.ariaExpanded = !field.hidden;
    if (!field.hidden) field.focus();
  });
  toggle.ariaExpanded = false;
  return toggle;
}
