"""A figure's numbers: its state, and where each mark then lies. figures.js mirrors this."""

from collections.abc import Callable, Mapping
from functools import lru_cache

import sympy as sp
lazy from scipy.optimize import minimize_scalar  # slow to import, and most figures need none

from .data import Curve, Figure, Mark, Note, Panel, Point, Range, Spot, Value, t

State = dict[str, float]
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@lru_cache(maxsize=1024)
def _compiled(expr: sp.Expr) -> Callable[[State], float]:
    symbols = sorted(expr.free_symbols, key=str)
    if not symbols:
        constant = float(expr)
        return lambda state: constant
    function = sp.lambdify(symbols, expr, "math", docstring_limit=0)
    return lambda state: function(*(state[symbol.name] for symbol in symbols))


def number(value: Value, state: State) -> float:
    return _compiled(value)(state) if isinstance(value, sp.Expr) else value


def _minimise(objective: sp.Expr, unknowns: list[tuple[sp.Symbol, Range]], state: State) -> float:
    """The least value. It leaves the unknowns that reach it in `state`."""
    if not unknowns:
        return number(objective, state)
    (symbol, bounds), *rest = unknowns

    def least_at(value: float) -> float:
        state[symbol.name] = float(value)
        return _minimise(objective, rest, state)

    return least_at(minimize_scalar(least_at, bounds=bounds, options={"xatol": 1e-10}).x)


def settled(figure: Figure, moved: Mapping[str, float] | None = None) -> State:
    """The state with the sliders and the draws at their start, or as `moved`."""
    state = {slider.symbol.name: slider.start for slider in figure.sliders}
    state |= figure.draws | dict(moved or {})
    for minimiser in figure.minimisers:
        _minimise(minimiser.objective, list(minimiser.unknowns.items()), state)
    return state


def place(point: Point, panel: Panel, state: State) -> tuple[float, float]:
    """In per cent of the panel, from its top left corner."""
    x, y = (number(value, state) for value in point)
    return (
        100 * (x - panel.x.low) / (panel.x.high - panel.x.low),
        100 * (panel.y.high - y) / (panel.y.high - panel.y.low),
    )


def trace(mark: Mark, panel: Panel, state: State) -> list[tuple[float, float]]:
    if not isinstance(mark, Curve):
        points = [mark.point] if isinstance(mark, Spot) else mark.points
        return [place(point, panel, state) for point in points]
    start, end = (number(value, state) for value in mark.span)
    along = (start + (end - start) * k / mark.steps for k in range(mark.steps + 1))
    return [place(mark.point, panel, state | {t.name: value}) for value in along]


def reading(note: Note, state: State) -> str:
    value = number(note.value, state)
    if note.scientific:
        digits, exponent = f"{value:.1e}".split("e")
        text = f"{digits}×10{str(int(exponent)).translate(_RAISED)}"
    else:
        text = f"{value:.3f}".replace("-0.000", "0.000")
    return text.replace("-", "−")
