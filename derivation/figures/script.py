"""An interactive figure's formulas as JavaScript, printed by SymPy, for figures.js to run."""

import re
from collections.abc import Iterable, Mapping

import sympy as sp
from sympy.printing.jscode import JavascriptCodePrinter

from .data import Curve, Draw, Figure, Mark, Minimiser, Note, Panel, Spot, Value, parts

# The event makes figures.js redraw, as it does when a slider moves.
_DRAW_ANEW = (
    'document.currentScript.parentNode.querySelector("button").onclick=event=>{'
    "for(const name in drawn)drawn[name]=2*Math.random()-1;"
    'event.target.dispatchEvent(new Event("input",{bubbles:true}))}'
)


class _Printer(JavascriptCodePrinter):
    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return f"s.{symbol.name}"

    def _print_Draw(self, draw: Draw) -> str:
        return f"drawn.{draw.name}"

    def _print_Float(self, number: sp.Float) -> str:
        return f"{float(number):.15g}"


def moves(mark: Mark, figure: Figure) -> bool:
    state = [slider.symbol for slider in figure.sliders]
    state += [symbol for minimiser in figure.minimisers for symbol in minimiser.unknowns]
    return any(sp.S(value).has(Draw, *state) for value in parts(mark))


def _code(value: Value) -> str:
    return re.sub(r"\s+", " ", _Printer({"strict": True}).doprint(sp.S(value)))


def _list(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"


def _numbers(values: Iterable[Value]) -> str:
    return _list(map(_code, values))


def _object(fields: Mapping[str, str]) -> str:
    return "{" + ",".join(f"{name}:{code}" for name, code in fields.items()) + "}"


def _mark(mark: Mark) -> str:
    if isinstance(mark, Curve):
        point, span = _numbers(mark.point), _numbers(mark.span)
        return _object({"point": f"s=>{point}", "span": f"s=>{span}", "steps": str(mark.steps)})
    points = [mark.point] if isinstance(mark, Spot) else mark.points
    return _object({"points": f"s=>{_list(map(_numbers, points))}"})


def _panel(panel: Panel, figure: Figure) -> str:
    # In the order of the document, where the lines come before the spots that lie on them.
    marks = sorted(panel.marks, key=lambda mark: isinstance(mark, Spot))
    return _object(
        {
            "x": _numbers((panel.x.low, panel.x.high)),
            "y": _numbers((panel.y.low, panel.y.high)),
            "marks": _list(_mark(mark) for mark in marks if moves(mark, figure)),
            "drag": _object({s.name: f"s=>{_code(value)}" for s, value in panel.drag.items()}),
        }
    )


def _minimiser(minimiser: Minimiser) -> str:
    unknowns = (f'["{s.name}",{low},{high}]' for s, (low, high) in minimiser.unknowns.items())
    return _object({"objective": f"s=>{_code(minimiser.objective)}", "unknowns": _list(unknowns)})


def readouts(figure: Figure) -> list[Note]:
    """The notes that show a value, in the order of the document."""
    notes = [note for panel in figure.panels for note in (*panel.heading, *panel.notes)]
    return [note for note in (*notes, *figure.legend) if note.value is not None]


def script(figure: Figure) -> str:
    """Code for a script element within the figure's own. Each function takes the state `s`."""
    formulas = {
        "minimisers": _list(map(_minimiser, figure.minimisers)),
        "panels": _list(_panel(panel, figure) for panel in figure.panels),
        "readouts": _list(f"s=>{_code(note.value)}" for note in readouts(figure)),
    }
    code = f"document.currentScript.parentNode.formulas={_object(formulas)}"
    if not figure.draws:
        return code
    drawn = _object({name: _code(value) for name, value in figure.draws.items()})
    return "{" + f"const drawn={drawn};{code};{_DRAW_ANEW}" + "}"
