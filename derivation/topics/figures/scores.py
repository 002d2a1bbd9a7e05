"""Two losses of a classifier, at a score that the reader can drag."""

from sympy import Expr

from derivation import notation
from derivation.figures import (
    Axis,
    Figure,
    Mark,
    Note,
    Panel,
    Slider,
    Spot,
    Text,
    graph,
    pointer_x,
    segment,
    t,
)

from .. import classification
from .formulas import at


def _score() -> Figure:
    z, axis = notation.score, Axis(-6, 6, (-6, -3, 0, 3, 6), Text("score", "z"))

    def panel(word: str, heights: Axis, squared: Expr, entropy: Expr) -> Panel:
        marks: list[Mark] = [segment((z, heights.low), (z, heights.high), "guide")]
        notes = []
        for name, formula, style in (("squared", squared, "first"), ("entropy", entropy, "second")):
            value = at(formula, {})
            marks += [graph(at(value, {z: t}), axis, style), Spot((z, value), f"handle {style}")]
            notes.append(Note(Text(name), style, value))
        heading = [Note(Text(word))]
        return Panel(axis, heights, marks, heading, notes, aspect=1.7, drag={z: pointer_x})

    slopes = classification.squared_slope.result, classification.entropy_slope.result
    return Figure(
        [
            panel(
                "loss", Axis(0, 6.2, (0, 2, 4, 6)), classification.squared, classification.entropy
            ),
            panel("gradient", Axis(-1.05, 0.05, (-1, -0.5, 0)), *slopes),
        ],
        "pair",
        legend=[Note(Text("probability", "p"), value=at(classification.p, {}))],
        sliders=[Slider(z, Text("score", "z"), (-6, 6), 0.1, -4)],
    )


score = _score()
