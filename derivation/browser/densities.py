"""A density that a reader types: its loss, its plot, its code and its derivation."""

from collections.abc import Iterator
from itertools import islice, product

import sympy as sp
from sympy import Basic, Expr, S

from ..chains import Shown
from ..expressions import (
    evaluated,
    mentions,
)
from ..losses import Loss, derive_loss
from ..text import Problem, pieces
from .rows import Row, last_side, lines_of, listed, only_formula, pieces_of

_PLOTTED = [S(1), S(2), S(1) / 4, S(3), S(0), S(-1), S(10)]


def loss(density: str, y: str, prediction: str, given: str, language: str) -> Iterator[Row]:
    """The loss of a density, its plot, its code, and then each line of its derivation."""
    reading = Problem([last_side(density), y, prediction], lines_of(given)).read()
    formula, observed, predicted = reading.formulas
    conditions, support = list(reading.given), None
    for condition in reading.given:
        # y ∈ {0, 1} is read as y = 0 or y = 1.
        cases = sp.Or.make_args(condition)
        if all(isinstance(case, sp.Eq) and case.lhs == observed for case in cases):
            support = {case.rhs for case in cases}
            conditions.remove(condition)
    found = derive_loss(
        only_formula(formula), observed, predicted, given=conditions, support=support
    )
    yield {"status": "loss", "formula": pieces_of(found.loss)}
    yield from _plot(found, observed, predicted, language)
    yield {"status": "code", "code": found.code()}
    for section in Shown().sections(found.chain.parts):
        definitions = (sp.Eq(name, name.meaning, evaluate=False) for name in section.definitions)
        if stated := [*section.conditions, *definitions]:
            yield {"status": "given", "notes": [listed(stated, language)]}
        for line in section.lines:
            shown = [piece for side in line.sides if side for piece in pieces(side)]
            yield {"status": line.kind, "formula": shown, "reason": line.reason}


def _plot(found: Loss, y: sp.Symbol, prediction: sp.Symbol, language: str) -> Iterator[Row]:
    """The loss and the squared loss against the prediction, each from its least value shown."""
    conditions = [evaluated(condition) for condition in found.chain.parts[0].given]

    def allowed(values: dict[Basic, Expr]) -> bool:
        own = (
            getattr(value, f"is_{trait}") is not False
            for symbol, value in values.items()
            for trait in ("positive", "nonnegative", "integer")
            if getattr(symbol, f"is_{trait}")
        )
        return all(own) and all(c.xreplace(values) != S.false for c in conditions)

    others = sorted(found.loss.free_symbols - {y, prediction}, key=str)
    choices = (
        dict(zip([y, *others], values, strict=True))
        for values in islice(product(_PLOTTED, repeat=len(others) + 1), 3000)
    )
    if (fixed := next(filter(allowed, choices), None)) is None:
        return
    curve, centre = found.loss.xreplace(fixed), fixed[y]
    places = [
        x for k in range(-80, 81) if allowed({**fixed, prediction: (x := centre + S(k) / 20)})
    ]
    heights = ((x, curve.xreplace({prediction: x}).evalf(8)) for x in places)
    points = [(x, height) for x, height in heights if height.is_real and abs(height) < 1e300]
    if len(points) > 1 and mentions(curve, prediction):
        least = min(height for _, height in points)
        yield {
            "status": "plot",
            "formula": pieces_of(prediction),
            "notes": [listed([sp.Eq(*pair, evaluate=False) for pair in fixed.items()], language)],
            "curves": {
                "own": [[float(x), float(height - least)] for x, height in points],
                "squared": [[float(x), float((x - centre) ** 2 / 2)] for x, _ in points],
            },
        }
