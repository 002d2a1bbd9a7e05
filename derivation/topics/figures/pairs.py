"""The form that every figure of the atlas takes: a density beside its loss."""

from collections.abc import Sequence
from typing import NamedTuple

from sympy import Expr

from derivation.figures import Axis, Figure, Mark, Note, Panel, Text, graph

ASPECT = 1.7
STYLES = ("first", "second", "third")
RESIDUAL = Axis(-4, 4, (-4, -2, 0, 2, 4), Text("residual", r"y - \hat{y}"))


class Series(NamedTuple):
    """Two expressions in `t`, drawn in one style."""

    text: Text
    style: str
    density: Expr
    loss: Expr


def panel(word: str, x: Axis, y: Axis, marks: Sequence[Mark], notes: Sequence[Note] = ()) -> Panel:
    return Panel(x, y, marks, [Note(Text(word))], notes, ASPECT)


def pair(axis: Axis, densities: Axis, losses: Axis, series: Sequence[Series]) -> Figure:
    return Figure(
        [
            panel("density", axis, densities, [graph(s.density, axis, s.style) for s in series]),
            panel("loss", axis, losses, [graph(s.loss, axis, s.style) for s in series]),
        ],
        "pair",
        [Note(s.text, s.style) for s in series],
    )
