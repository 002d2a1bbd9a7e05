// An exercise's form, from the moment that the reader turns to it.
import { stylesheet } from "./elements.js";
import { editorButton } from "./formulas.js";
import { Results } from "./results.js";

// Returns what checks the answer.
export async function prepare(form) {
  await stylesheet(new URL("try.css", import.meta.url));
  const input = form.elements.answer;
  form.append(editorButton(input));
  const results = new Results(form);
  const { question, relation, solution, given } = form.dataset;
  return () => results.run({ task: "answer", question, relation, solution, given, answer: input.value });
}
