"""Figures whose lines and points the reader can drag."""

from sympy import Add, Expr, Max, Symbol

from derivation import notation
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

from .. import classification, robust, squared_loss
from .formulas import at, density_of, loss_of, on_data

FIT_DATA = [(1.7, 1.6), (3.4, 0.9), (5.1, 3.4), (6.8, 2.7), (8.5, 4.5)]
# The x are uneven, since on an even grid several lines can tie for the least absolute loss.
INLIERS = [(0.6, 2.5), (1.7, 2.3), (2.5, 3.3), (3.8, 3.2), (4.7, 4.3), (6.1, 4.2), (7.0, 5.1)]
OUTLIER_X = 8.7
HUBER_DELTA = 1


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


def _outlier() -> Figure:
    height = Symbol("height", real=True)
    data = [*INLIERS, (OUTLIER_X, height)]
    marks: list[Mark] = [segment((OUTLIER_X, -4), (OUTLIER_X, 12), "guide")]
    widths = {robust.delta: HUBER_DELTA, robust.b: 1, sigma: 1}
    legend, minimisers = [], []
    for word, family, style in (
        ("squared", squared_loss.normal, "first"),
        ("absolute", robust.laplace, "second"),
        ("huber", robust.huber, "third"),
    ):
        slope, intercept = (Symbol(f"{word}_{part}", real=True) for part in ("slope", "intercept"))
        losses = (loss_of(family, y, intercept + slope * x, widths) for x, y in data)
        minimisers.append(Minimiser(Add(*losses), {slope: (-2, 2), intercept: (-6, 10)}))
        marks.append(segment((0, intercept), (10, intercept + 10 * slope), style))
        legend.append(Note(Text(word), style, slope))
    marks += [*(Spot(point, "dot") for point in INLIERS), Spot(data[-1], "handle")]
    panel = Panel(
        Axis(0, 10, (0, 5, 10), Text(latex="x")),
        Axis(-4, 12, (-4, 0, 4, 8, 12), Text(latex="y")),
        marks,
        aspect=1.5,
        drag={height: pointer_y},
    )
    slider = Slider(height, Text("outlier", "y"), (-4, 12), 0.1, -2)
    return Figure([panel], legend=legend, sliders=[slider], minimisers=minimisers)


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


fit, outlier, score = _fit(), _outlier(), _score()
