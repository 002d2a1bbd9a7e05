"""Figures as data, as a still picture and as a script."""

from .data import (
    Axis,
    Curve,
    Draw,
    Figure,
    Mark,
    Minimiser,
    Note,
    Panel,
    Point,
    Polyline,
    Slider,
    Spot,
    Text,
    Value,
    graph,
    pointer_x,
    pointer_y,
    rectangle,
    segment,
    t,
)
from .picture import FORMULA_SLOT, WORD_SLOT, picture

__all__ = [
    "Axis", "Curve", "Draw", "FORMULA_SLOT", "Figure", "Mark", "Minimiser", "Note", "Panel",
    "Point", "Polyline", "Slider", "Spot", "Text", "Value", "WORD_SLOT", "graph", "picture",
    "pointer_x", "pointer_y", "rectangle", "segment", "t",
]  # fmt: skip
