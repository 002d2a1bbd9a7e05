"""A figure as a still picture in HTML and SVG, with slots for words and for formulas."""

import re
from collections.abc import Sequence
from functools import lru_cache
from html import escape

from .data import Figure, Note, Panel, Slider, Spot, Text
from .plotting import State, place, reading, settled, trace
from .script import moves, script

# The picture is drawn once for all languages, and the page fills its slots.
WORD_SLOT, FORMULA_SLOT = re.compile("\0(.+?)\0"), re.compile("\1(.+?)\1")


@lru_cache(maxsize=64)
def picture(figure: Figure) -> str:
    state = settled(figure)
    panels = "".join(_panel(panel, figure, state) for panel in figure.panels)
    html = f'<div class="panels">{panels}</div>{_notes(figure.legend, "legend", state)}'
    if figure.sliders:
        sliders = "".join(map(_slider, figure.sliders))
        hint = _text(Text("hint"))
        if figure.draws:
            hint += f'<br><button type="button" class="md-button">{_text(Text("draw"))}</button>'
        html += f'<div class="sliders">{sliders}</div><p class="hint">{hint}</p>'
        html += f"<script>{script(figure)}</script>"
    return html


def _text(text: Text) -> str:
    parts = (
        text.word and f"\0{text.word}\0",
        text.latex and f"\1{text.latex}\1",
        text.code and f"<samp>{escape(text.code)}</samp>",
    )
    return " ".join(filter(None, parts))


def _before_value(text: Text) -> str:
    return f"{_text(text)} =" if text.latex else _text(text)


def _panel(panel: Panel, figure: Figure, state: State) -> str:
    lines, spots = "", _ticks(panel)
    for mark in panel.marks:
        points = trace(mark, panel, state)
        style = f"{mark.style} moves" if moves(mark, figure) else mark.style
        if isinstance(mark, Spot):
            spots += _spot(points[0], style, _text(mark.text))
        else:
            path = " ".join(f"{round(x, 1):g},{round(y, 1):g}" for x, y in points)
            lines += f'<polyline class="{style}" points="{path}"/>'
    aspect = panel.aspect or (panel.x.high - panel.x.low) / (panel.y.high - panel.y.low)
    # The first panel speaks for them all.
    first = panel is figure.panels[0]
    role = (
        f'role="img" aria-label="{_text(Text("description"))}"' if first else 'aria-hidden="true"'
    )
    x_name, y_name = (
        f'<div class="{style}" aria-hidden="true">{_text(axis.name)}</div>' if axis.name else ""
        for style, axis in (("x-name", panel.x), ("y-name", panel.y))
    )
    frame, ticks = " framed" if panel.framed else "", " ticked" if panel.x.ticks else ""
    return (
        f'<div class="panel{frame}{ticks}">'
        f"{_notes(panel.heading, 'heading', state)}"
        f'<div class="plot" style="aspect-ratio:{aspect:.4g}" {role}>'
        f'<svg viewBox="0 0 100 100" preserveAspectRatio="none">{lines}</svg>{spots}{y_name}</div>'
        f"{x_name}{_notes(panel.notes, 'legend', state)}</div>"
    )


def _ticks(panel: Panel) -> str:
    ticks = [(x, (x, panel.y.low), "tick below") for x in panel.x.ticks]
    ticks += [(y, (panel.x.low, y), "tick before") for y in panel.y.ticks]
    return "".join(
        _spot(place(point, panel, {}), style, f"{value:g}".replace("-", "−"))
        for value, point, style in ticks
    )


def _spot(position: tuple[float, float], style: str, html: str) -> str:
    x, y = (round(value, 1) for value in position)
    return f'<span class="spot {style}" style="--x:{x:g};--y:{y:g}">{html}</span>'


def _notes(notes: Sequence[Note], style: str, state: State) -> str:
    return f'<div class="{style}">{"".join(_note(n, state) for n in notes)}</div>' if notes else ""


def _note(note: Note, state: State) -> str:
    html = _text(note.text) if note.value is None else _before_value(note.text)
    if note.style:
        shape = "2,1 24,1 24,11 2,11 2,1" if "filled" in note.style else "1,6 25,6"
        sample = f'<polyline class="{note.style}" points="{shape}"/>'
        html = f'<svg viewBox="0 0 26 12" aria-hidden="true">{sample}</svg>{html}'
    if note.value is not None:
        style = "readout scientific" if note.scientific else "readout"
        html += f' <b class="{style}">{reading(note, state)}</b>'
    return f"<span>{html}</span>"


def _slider(slider: Slider) -> str:
    """Disabled until the script runs. Firefox would restore an old value but for autocomplete."""
    low, high = slider.range
    return (
        f"<label><span>{_before_value(slider.text)}</span>"
        f'<b aria-hidden="true">{f"{slider.start:.2f}".replace("-", "−")}</b>'
        f'<input type="range" name="{slider.symbol.name}" min="{low}" max="{high}" '
        f'step="{slider.step}" value="{slider.start}" autocomplete="off" disabled></label>'
    )
