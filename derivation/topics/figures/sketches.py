"""Still figures that show an idea, and have no scale."""

from math import atan2, cos, sin

from sympy import Expr, ImmutableMatrix

from derivation.figures import (
    Axis,
    Figure,
    Mark,
    Panel,
    Point,
    Polyline,
    Spot,
    Text,
    graph,
    rectangle,
    segment,
    t,
)
from derivation.notation import X, Y, sigma

from .. import background, solving
from .formulas import at

_FOLDERS = """
    publishing topics figures browser losses numeric documents chains checking text expressions
""".split()


def _arrow(start: Point, end: Point, style: str, size: float = 0.2) -> list[Mark]:
    angle = atan2(end[1] - start[1], end[0] - start[0])
    left, right = (
        (end[0] - size * cos(angle + turn), end[1] - size * sin(angle + turn))
        for turn in (0.4, -0.4)
    )
    return [segment(start, end, style), Polyline([left, end, right], f"{style} solid")]


def _normal() -> Figure:
    def height(x: Expr | float) -> Expr:
        return at(background.density, {background.x: x, background.mu: 0, sigma: 1})

    axis, names = Axis(-3.6, 3.6), {-2: r"\mu - 2\sigma", 0: r"\mu", 2: r"\mu + 2\sigma"}
    marks: list[Mark] = [
        graph(height(t), axis, "first filled"),
        segment((axis.low, 0), (axis.high, 0), "faint"),
        *(segment((x, 0), (x, height(x)), "guide") for x in names),
        *(Spot((x, 0), "below", Text(latex=name)) for x, name in names.items()),
        segment((0, height(1)), (1, height(1)), "second solid"),
        Spot((1, height(1)), "dot second"),
        Spot((0.5, height(1)), "below second", Text(latex=r"\sigma")),
        Spot((-1.05, height(1)), "before first", Text(latex="f(x)")),
        Spot((3.4, 0), "below", Text(latex="x")),
    ]
    return Figure([Panel(axis, Axis(-0.06, 0.42), marks, aspect=2.4, framed=False)])


def _projection() -> Figure:
    """Three samples and two features, whose columns span the floor."""
    features, labels = ImmutableMatrix([[1, 1], [0, 1], [0, 0]]), ImmutableMatrix([3, 1, 2.6])
    fitted = features * at(solving.unique.result, {X: features, Y: labels}).doit()

    def seen(vector: ImmutableMatrix | tuple[float, float, float]) -> tuple[float, float]:
        across, away, up = map(float, vector)
        return across + 0.6 * away, 0.45 * away + up

    origin, foot, tip = (0, 0), seen(fitted), seen(labels)
    floor = [(-0.7, -1.7, 0), (5, -1.7, 0), (5, 2.4, 0), (-0.7, 2.4, 0), (-0.7, -1.7, 0)]
    back, up = -fitted.normalized() / 4, (labels - fitted).normalized() / 4
    marks: list[Mark] = [
        Polyline([seen(corner) for corner in floor], "faint filled"),
        Polyline([seen(fitted + step) for step in (back, back + up, up)], "thin"),
        *_arrow(origin, tip, ""),
        *_arrow(origin, foot, "first"),
        *_arrow(foot, tip, "second"),
        Spot(origin, "dot"),
        Spot(origin, "below", Text(latex="0")),
        Spot(seen(labels * 0.6), "above", Text(latex=r"\boldsymbol{y}\ ")),
        Spot(foot, "after first", Text(latex=r"X\hat{\theta}")),
        Spot((tip[0], 2.2), "after second", Text("residual")),
        Spot((tip[0], 1.7), "after second", Text(latex=r"\boldsymbol{y} - X\hat{\theta}")),
        Spot((1.8, -0.45), "", Text("plane")),
    ]
    return Figure([Panel(Axis(-1.8, 6.6), Axis(-0.9, 3.2), marks, framed=False)])


def _architecture() -> Figure:
    def box(name: str, left: float, right: float, top: float) -> list[Mark]:
        middle = (left + right) / 2
        return [
            rectangle((left, top - 1.4), (right, top), "first filled thin"),
            Spot((middle, top - 0.42), "", Text(code=name)),
            Spot((middle, top - 1), "", Text(name)),
        ]

    def halves(top: float) -> list[Mark]:
        return [
            rectangle((0, top - 2.5), (10, top), "first thin"),
            Spot((5, top - 0.45), "", Text(code="checking")),
            *box("proving", 0.2, 4.9, top - 0.9),
            *box("refuting", 5.1, 9.8, top - 0.9),
        ]

    marks: list[Mark] = []
    bottom = 0.0
    for name in _FOLDERS:
        top = bottom - 0.45
        if marks:
            marks += _arrow((5, bottom), (5, top), "thin")
        if name == "checking":
            marks, bottom = marks + halves(top), top - 2.5
        else:
            marks, bottom = marks + box(name, 0, 10, top), top - 1.4
    heights = Axis(bottom - 0.1, -0.35)
    return Figure([Panel(Axis(-0.1, 10.1), heights, marks, aspect=0.57, framed=False)])


normal, projection, architecture = _normal(), _projection(), _architecture()
