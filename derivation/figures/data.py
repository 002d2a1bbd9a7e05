"""A figure as plain data. Each coordinate is a number, or an expression in the figure's state."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Literal

from sympy import Expr, S, Symbol

type Value = Expr | float
type Point = tuple[Value, Value]
type Range = tuple[float, float]

# The variable that runs along a curve, and where the reader points in a panel.
t, pointer_x, pointer_y = (Symbol(name, real=True) for name in ("t", "pointer_x", "pointer_y"))


class Draw(Symbol):
    """A random number, uniform between −1 and 1. The figure gets a button that draws it anew."""


@dataclass(frozen=True)
class Text:
    """The page's words for the key `word`, then symbols or code, alike in every language."""

    word: str = ""
    latex: str = ""
    code: str = ""


@dataclass(frozen=True)
class Curve:
    """`point` as `t` runs over `span`. A style is a list of classes in figures.css."""

    point: Point
    span: tuple[Value, Value]
    style: str
    steps: int = 96


@dataclass(frozen=True)
class Polyline:
    points: Sequence[Point]
    style: str


@dataclass(frozen=True)
class Spot:
    """A dot or a label. It keeps its size on every screen."""

    point: Point
    style: str
    text: Text = Text()


type Mark = Curve | Polyline | Spot


@dataclass(frozen=True)
class Note:
    """Text beside a panel. With a style it is a legend's entry, and with a value a readout."""

    text: Text
    style: str = ""
    value: Expr | None = None
    scientific: bool = False


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[float] = ()
    name: Text | None = None


@dataclass(frozen=True)
class Panel:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    heading: Sequence[Note] = ()
    notes: Sequence[Note] = ()
    # Width over height. By default both axes have one scale, so that a square looks square.
    aspect: float | None = None
    framed: bool = True
    # What a drag sets each slider to, in terms of `pointer_x` and `pointer_y`.
    drag: Mapping[Symbol, Expr] = field(default_factory=dict)


@dataclass(frozen=True)
class Slider:
    symbol: Symbol
    text: Text
    range: Range
    step: float
    start: float


@dataclass(frozen=True)
class Minimiser:
    """Gives each unknown the value, within its range, at which `objective` is least.

    The objective must have one valley: it is searched for by narrowing the ranges.
    """

    objective: Expr
    unknowns: Mapping[Symbol, Range]


@dataclass(frozen=True, eq=False)
class Figure:
    """Its state is its sliders, draws and minimisers' unknowns. Without sliders it is still."""

    panels: Sequence[Panel]
    # "stacked" puts every panel but the first in one column, over a shared axis.
    layout: Literal["single", "pair", "stacked"] = "single"
    legend: Sequence[Note] = ()
    sliders: Sequence[Slider] = ()
    minimisers: Sequence[Minimiser] = ()

    @cached_property
    def draws(self) -> dict[str, float]:
        """The first value of each `Draw` in its marks, which is the same in every build."""
        values = (value for panel in self.panels for mark in panel.marks for value in parts(mark))
        names = sorted({draw.name for value in values for draw in S(value).atoms(Draw)})
        chance = Random(5)  # the first hundred numbers of some seeds lean far to one side
        return {name: round(chance.uniform(-1, 1), 3) for name in names}


def parts(mark: Mark) -> list[Value]:
    """All the values that say where a mark lies."""
    if isinstance(mark, Curve):
        return [*mark.point, *mark.span]
    points = [mark.point] if isinstance(mark, Spot) else mark.points
    return [value for point in points for value in point]


def graph(height: Expr, axis: Axis, style: str) -> Curve:
    """`height`, an expression in `t`, over the whole of `axis`."""
    return Curve((t, height), (axis.low, axis.high), style)


def segment(start: Point, end: Point, style: str) -> Polyline:
    return Polyline([start, end], style)


def rectangle(corner: Point, opposite: Point, style: str) -> Polyline:
    (left, bottom), (right, top) = corner, opposite
    return Polyline([corner, (right, bottom), opposite, (left, top), corner], style)
