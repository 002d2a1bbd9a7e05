"""How a chain reads outside a web page: in a terminal, and in Jupyter."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import sympy as sp
from sympy import Basic, Expr

from ..expressions import Optimum
from ..text import MARKS, latex, latex_words, message, plain, unbroken
from .lines import Line
from .sections import Section


def _notes(line: Line, show: Callable[[Basic], str], words: Callable[[str], str]) -> Iterator[str]:
    """What stands under a line. `show` prints an expression, and `words` prints text."""
    if line.fact:
        yield words(f"source: {line.fact.source}")
    if line.counterexample:
        yield words("counterexample: ") + counterexample_note(line, show, "en", words)


def counterexample_note(
    line: Line, show: Callable[[Basic], str], language: str, words: Callable[[str], str]
) -> str:
    found = line.counterexample
    assert found

    def listed(named: Mapping[Expr, Expr]) -> str:
        equations = (show(sp.Eq(name, value, evaluate=False)) for name, value in named.items())
        return words(message("comma", language)).join(equations)

    def filled(key: str, first: str, second: str) -> str:
        before, between, after = map(words, message(key, language).split("{}"))
        return before + first + between + second + after

    sides = [
        words(message("undefined", language)) if side is None else show(side)
        for side in (found.left, found.right)
    ]
    parts = (
        listed(found.values),
        *(filled("outcome", listed(row), show(probability)) for probability, row in found.outcomes),
        filled("beaten" if isinstance(line.left, Optimum) else "sides", *sides),
    )
    return words(message("semicolon", language)).join(filter(None, parts))


def _one_line(words: str) -> str:
    return " ".join(words.split())


def as_text(sections: Sequence[Section]) -> str:
    rows, number = [], 0
    for section in sections:
        if section.unconditional:
            rows.append(message("anew"))
        if section.conditions:
            rows.append("given " + "; ".join(map(plain, section.conditions)))
        rows += [f"where {plain(name)} = {plain(name.meaning)}" for name in section.definitions]
        for line in section.lines:
            number += 1
            left = "" if line.left is None or line.continues else f"{plain(line.left)} "
            relation = "" if line.left is None else f"{MARKS[line.relation].plain} "
            rows.append(f"{f'({number})':>4} {left}{relation}{plain(line.right)}")
            notes = f"{line.kind}: {line.reason}", *_notes(line, plain, str)
            rows += [f"         {_one_line(note)}" for note in notes]
    return "\n".join(rows)


def as_latex(sections: Sequence[Section]) -> str:
    rows = []
    for section in sections:
        if section.unconditional:
            rows.append(f"& {latex_words(message('anew'))}")
        rows += [rf"& {latex(condition)} && \text{{given}}" for condition in section.conditions]
        for name in section.definitions:
            rows.append(rf"{latex(name)} & = {latex(name.meaning)} && \text{{definition}}")
        for line in section.lines:
            left, right = map(unbroken, line.sides)
            reason = latex_words(_one_line(f"{line.kind}: {line.reason}"))
            rows.append(f"{left} & {right} && {reason}")
            rows += [f"& {note}" for note in _notes(line, latex, latex_words)]
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}"
