"""Ridge on many training sets: the spread of its fits, beside the three terms of its error."""

from sympy import Expr, sqrt

from derivation.figures import (
    Axis,
    Draw,
    Figure,
    Mark,
    Note,
    Panel,
    Slider,
    Spot,
    Text,
    Value,
    graph,
    pointer_x,
    segment,
    t,
)
from derivation.notation import i, n, sigma

from ..bias_variance import bias, error, estimate, noise, strength, theta, variance, x, y
from .formulas import at, written_out

INPUTS, SETS = (0.2, 0.4, 0.6, 0.8, 1.0), 20
SLOPE, SIGMA = 1, 1
PENALTY = Text("penalty", r"\lambda")
PENALTIES = Axis(0, 6, (0, 2, 4, 6), PENALTY)
FEATURE = Axis(0, 1.1, (0, 0.5, 1), Text(latex="x"))
ASPECT = 1.3


def _on_set(formula: Expr, number: int = 0) -> Expr:
    """For one training set. Its noise is uniform, and scaled to have the variance σ²."""
    values: dict[Expr, Value] = {theta: SLOPE, sigma: SIGMA}
    for k, feature in enumerate(INPUTS):
        values[x[k + 1]] = feature
        values[noise[k + 1]] = float(sqrt(3) * SIGMA) * Draw(f"u{number}_{k}", real=True)
    return written_out(formula, {n: len(INPUTS)}, values)


def _terms() -> Panel:
    """At x = 1, where the prediction is the slope itself."""
    heights = Axis(0, 1.8, (0, 0.5, 1, 1.5))
    marks: list[Mark] = [segment((strength, heights.low), (strength, heights.high), "guide")]
    notes = []
    for word, formula, style in (
        ("bias", bias.result**2, "second"),
        ("variance", variance.result, "first"),
        ("noise", sigma**2, "third"),
        ("total", error.result + sigma**2, "solid"),
    ):
        value = _on_set(formula)
        marks.append(graph(at(value, {strength: t}), PENALTIES, style))
        marks.append(Spot((strength, value), "handle" if word == "total" else f"dot {style}"))
        notes.append(Note(Text(word), style, value))
    heading = [Note(Text("terms"))]
    return Panel(PENALTIES, heights, marks, heading, notes, ASPECT, drag={strength: pointer_x})


def _fits() -> Panel:
    def line(slope: Value, style: str) -> Mark:
        return segment((0, 0), (FEATURE.high, FEATURE.high * slope), style)

    marks = [line(_on_set(estimate, number), "faint") for number in range(1, SETS)]
    marks += [
        line(_on_set(estimate), "first"),
        line(SLOPE, "solid"),
        line(_on_set(theta + bias.result), "second"),
    ]
    for k, feature in enumerate(INPUTS, 1):
        marks.append(Spot((feature, _on_set(at(y, {i: k}))), "dot third"))
    notes = [
        Note(Text("truth"), "solid"),
        Note(Text("average"), "second"),
        Note(Text("fit"), "first"),
        Note(Text("others"), "faint"),
    ]
    heights = Axis(-2, 4, (-2, 0, 2, 4), Text(latex="y"))
    return Panel(FEATURE, heights, marks, [Note(Text("fits"))], notes, ASPECT)


tradeoff = Figure(
    [_terms(), _fits()],
    "pair",
    sliders=[Slider(strength, PENALTY, (PENALTIES.low, PENALTIES.high), 0.05, 0.25)],
)
