"""The likelihood and the loss of a line that the reader can drag."""

from sympy import Expr, Max, Symbol

from derivation.figures import (
    Axis,
    Curve,
    Figure,
    Mark,
    Minimiser,
    Note,
    Panel,
    Slider,
    Spot,
    Text,
    graph,
    pointer_x,
    pointer_y,
    rectangle,
    segment,
    t,
)
from derivation.notation import sigma

from .. import squared_loss
from .formulas import at, density_of, on_data

FIT_DATA = [(1.7, 1.6), (3.4, 0.9), (5.1, 3.4), (6.8, 2.7), (8.5, 4.5)]


def _bell_and_square(x: float, y: float, slope: Symbol) -> list[Mark]:
    centre = slope * x

    def edge(label: Expr | float) -> Expr:
        """The bell lies on its side, and opens to the left."""
        return x - 1.6 * density_of(squared_loss.normal, label, centre, {})

    span = (centre - 3 * sigma, centre + 3 * sigma)
    return [
        Curve((edge(t), t), span, "first filled thin", steps=36),
        rectangle((x, centre), (x + abs(y - centre), y), "second solid filled thin"),
        segment((x, y), (edge(y), y), "first"),
        Spot((x, y), "dot"),
    ]


def _fit() -> Figure:
    slope, slopes = Symbol("theta", real=True), (0.2, 0.8)
    normal = squared_loss.normal
    marks = [mark for x, y in FIT_DATA for mark in _bell_and_square(x, y, slope)]
    marks += [segment((0, 0), (11.5, 11.5 * slope), style) for style in ("", "grip")]
    marks.append(Spot((9.8, 9.8 * slope), "handle"))
    panels = [
        Panel(
            Axis(0, 11.5, (0, 5, 10), Text(latex="x")),
            Axis(-1, 9.2, (0, 4, 8), Text(latex="y")),
            marks,
            notes=[
                Note(Text("bells"), "first filled thin"),
                Note(Text("squares"), "second solid filled thin"),
            ],
            drag={slope: pointer_y / Max(pointer_x, 0.1)},
        )
    ]
    minimisers: list[Minimiser] = []
    for word, name, formula, heights in (
        ("likelihood", "L", normal.likelihood.result, Axis(0, 0.0052, (0,))),
        ("", r"\log L", normal.log_likelihood.result, Axis(-36, -2, (-30, -5))),
        ("loss", "J", squared_loss.J, Axis(0, 9, (0, 8))),
    ):
        value, is_loss = on_data(formula, FIT_DATA, slope), word == "loss"
        # Each curve's best θ is searched for on its own: that the three agree is the theorem.
        best = Symbol(f"best_{len(minimisers)}", real=True)
        minimisers.append(
            Minimiser(at(value if is_loss else -value, {slope: best}), {best: slopes})
        )
        axis = (
            Axis(*slopes, (0.2, 0.4, 0.6, 0.8), Text(latex=r"\theta")) if is_loss else Axis(*slopes)
        )
        style = "second solid" if is_loss else "first"
        panels.append(
            Panel(
                axis,
                heights,
                [
                    segment((best, heights.low), (best, heights.high), "guide"),
                    graph(at(value, {slope: t}), axis, style),
                    Spot((slope, value), f"handle {style}"),
                ],
                heading=[
                    Note(Text(word, name), value=value, scientific=word == "likelihood"),
                    Note(Text("least" if is_loss else "greatest", r"\theta"), value=best),
                ],
                aspect=4.4,
                drag={slope: pointer_x},
            )
        )
    sliders = [
        Slider(slope, Text("slope", r"\theta"), slopes, 0.01, 0.6),
        Slider(sigma, Text("noise", r"\sigma"), (0.5, 1.3), 0.05, 0.8),
    ]
    return Figure(panels, "stacked", sliders=sliders, minimisers=minimisers)


fit = _fit()
