"""A reader's answer to an exercise."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr

from ..checking import check_latex
from ..expressions import (
    Covariance,
    Expectation,
    InputError,
    Named,
    SquaredNorm,
    unknowns,
    walk,
)
from ..text import Problem, breakable_latex, latex, message, pieces
from .rows import Row, last_side, lines_of, listed, only_formula, pieces_of, verdict_row

_STYLED = re.compile(r"(\\(?:mathrm|boldsymbol)\{([a-zA-Z]+)\})")
_SOLUTION = r"\mathrm{solution}"
_OPERATIONS = sp.Derivative, sp.Integral, sp.Product, Expectation, Covariance


def answer(
    question: str, relation: str, solution: str, answer: str, given: str, language: str
) -> Iterator[Row]:
    """Whether `answer`, which may start with `… =`, equals `solution`. That is never shown."""
    if "=" in answer and last_side(answer).strip() == "0":
        raise InputError("Write only the formula, with no equation or inequality.")
    exercise = Problem([question, solution], lines_of(given))
    own, answer = exercise.read(), _in_notation_of(exercise, last_side(answer))
    asked, offered = Problem([question, answer], lines_of(given)).read().formulas
    if _is_unworked(only_formula(offered), asked, own.formulas[1]):
        yield {"status": "restated", "formula": pieces_of(offered)}
        return
    claim, conditions = f"{_SOLUTION} = {answer}", [*lines_of(given), f"{_SOLUTION} := {solution}"]
    # A vector such as the gradient g is best left unexpanded, if that will do.
    vectors = tuple(f"{name} :=" for name in exercise.scope.shapes)
    short = [condition for condition in conditions if not condition.startswith(vectors)]
    verdict = check_latex(claim, short)
    if not verdict and short != conditions:
        verdict = check_latex(claim, conditions)
    names = {unknown.name for unknown in unknowns(*own.formulas, *own.given)}
    foreign = [unknown for unknown in unknowns(offered) if unknown.name not in names]
    if foreign and not verdict:
        notes = [message("foreign", language).format(listed(foreign, language))]
        yield {"status": "refused", "formula": pieces_of(offered), "notes": notes}
        return
    row = verdict_row(replace(verdict, leftover=None), language)
    status = {"proved": "right", "refuted": "mistaken"}.get(verdict.status, verdict.status)
    whole = f"{breakable_latex(asked)} {relation} {breakable_latex(offered)}"
    yield {**row, "status": status, "formula": pieces(whole)}


def _in_notation_of(exercise: Problem, answer: str) -> str:
    """Nobody types the fonts of RSS or y; and a p that is defined by z may be typed as p(z)."""
    given = " ".join(condition.source for condition in exercise.conditions)
    fonts = {word: styled for styled, word in _STYLED.findall(given)}
    # A command, or a word that has its font, is passed over whole.
    word = "|".join(
        [r"\\(?:math\w+|text|boldsymbol|bm)\{\w+\}", r"\\[a-zA-Z]+", *sorted(fonts)[::-1]]
    )
    for name, definition in exercise.scope.definitions.items():
        if not definition.arguments and len(own := definition.body.names() - {"e"}) == 1:
            answer = answer.replace(f"{name}({own.pop()})", f"{name} ")
    return re.sub(word, lambda found: fonts.get(found[0], found[0]), answer)


def _is_unworked(offered: Expr, asked: Basic, solution: Basic) -> bool:
    """Whether it holds the question, or an operation that the solution has carried out."""
    parts, own = (list(walk(side, parts=_typed_parts)) for side in (offered, solution))
    repeats = any(type(part) is type(asked) and latex(part) == latex(asked) for part in parts)
    left, kept = ({type(p) for p in some if isinstance(p, _OPERATIONS)} for some in (parts, own))
    return repeats or bool(left - kept)


def _typed_parts(node: Basic) -> Sequence[Basic]:
    return () if isinstance(node, Named | SquaredNorm) else node.args
