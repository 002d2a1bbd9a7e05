"""A verdict or a refusal as a row of plain data, and the typed text that every task shares.

A row has a `status`. It may have a `formula`, as pieces of LaTeX between which a line may break;
`notes`, in which each formula stands between two `MARK`s; English `details`; and the `source` that
it is about. All but the formulas is only ever shown as text.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from sympy import Basic, Expr, Q, S
from sympy.assumptions import AppliedPredicate

from ..chains import Line, StepError, counterexample_note
from ..checking import TwoReadings, Verdict
from ..expressions import (
    InputError,
    Member,
    OutOfScope,
)
from ..losses import DensityError
from ..text import breakable_latex, in_chinese, latex, message, pieces

Row = dict[str, Any]
MARK = "\0"
REFUSALS = (InputError, OutOfScope, StepError)


def lines_of(text: str) -> list[str]:
    return [line for line in text.removeprefix("\ufeff").splitlines() if line.strip()]


def last_side(text: str) -> str:
    """`f(y) = …` means what follows. An = within braces or brackets, as under a sum, is no side."""
    text, depth, start = text.strip().strip("$"), 0, 0
    for place, character in enumerate(text):
        depth += (character in "{([") - (character in "})]")
        if text.startswith(r"\begin", place):
            break
        if character == "=" and depth == 0 and not text[:place].endswith(("<", ">", "!")):
            start = place + 1
    return text[start:]


def only_formula(read: Basic) -> Expr:
    if not isinstance(read, Expr):
        raise InputError("Write only the formula, with no equation or inequality.")
    return read


def refusal(error: Exception, language: str) -> Row:
    if isinstance(error, DensityError) and error.verdict is not None:
        row = _explained(error.problem, language)
        row["notes"] += _notes(replace(error.verdict, leftover=None), language)
        return {"status": "refused", **row}
    row = _explained(str(error), language)
    if isinstance(error, TwoReadings):
        formulas = "|".join(map(re.escape, sorted(error.formulas, key=len, reverse=True)))
        (text,) = row["notes"] + row["details"]
        row = {"notes": [re.sub(formulas, lambda found: MARK + found[0] + MARK, text)]}
    return {"status": "refused", **row}


def _explained(english: str, language: str) -> Row:
    """A sentence as a note in the reader's language, or else as an English detail."""
    english = english.replace(MARK, "")
    if language == "zh" and (chinese := in_chinese(english)) != english:
        return {"notes": [chinese], "details": []}
    return {"notes": [], "details": [english] if english else []}


def pieces_of(expr: Basic) -> list[str]:
    return pieces(breakable_latex(expr))


def _marked(expr: Basic) -> str:
    return MARK + latex(expr) + MARK


def listed(formulas: Sequence[Basic], language: str) -> str:
    return message("semicolon", language).join(map(_marked, formulas))


def verdict_row(verdict: Verdict, language: str) -> Row:
    row = _explained(verdict.reasons()[0] if verdict.note else "", language)
    row["notes"] += _notes(verdict, language)
    claim = verdict.claim.relation() if verdict.statement is None else verdict.statement
    return {"status": verdict.status, "formula": pieces_of(claim), **row}


def _notes(verdict: Verdict, language: str) -> Iterator[str]:
    def note(label: str, text: str) -> str:
        return message(label, language) + message("colon", language) + text

    if verdict.supposed is not None and verdict.failed is not None:
        parts = map(_marked, (verdict.supposed, verdict.failed))
        yield message("holds without", language).format(*parts)
    if verdict.counterexample:
        line = Line("wrong", "", S.false, counterexample=verdict.counterexample)
        yield note("counterexample", counterexample_note(line, _marked, language, str))
    if verdict.leftover is not None:
        with suppress(InputError):  # the entries of an inverse have no name to print
            yield note("left over", _marked(verdict.leftover))
    for condition in verdict.missing:
        if condition is S.false:
            yield message("no value", language)
        elif isinstance(condition, AppliedPredicate) and condition.function == Q.integer:
            yield note("missing", _marked(Member(S.Integers, *condition.arguments)))
        else:
            yield note("missing", _marked(condition))
