"""An expression as one line of Unicode, for a terminal."""

import re
from collections.abc import Mapping, Sequence

import sympy as sp
from sympy import Basic, Expr

from ..expressions import PLACEHOLDER, Glyphs, Spelling
from .arithmetic import Binding, Box, Reach
from .formulas import Formulas, printed

_RAISED = dict(zip("0123456789+−()iknᵀ*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱᵏⁿᵀ*′", strict=True))
_LOWERED = dict(zip("0123456789+−=ijkmn,", "₀₁₂₃₄₅₆₇₈₉₊₋₌ᵢⱼₖₘₙ,", strict=True))
_FENCES = {"Abs": "||", "norm": "‖‖", "floor": "⌊⌋", "ceiling": "⌈⌉", "set": "{}"}


def plain(expr: Basic) -> str:
    return printed(_Plain(), expr)


def _script(text: str, sign: str, small: Mapping[str, str]) -> str:
    if set(tight := text.replace(" ", "")) <= set(small):
        return "".join(small[character] for character in tight)
    return sign + (text if len(text) == 1 else f"({text})")


class _Plain(Formulas):
    minus, dot, inline = "−", "·", True

    def choose(self, glyphs: Glyphs) -> str:
        return glyphs.plain

    def bracket(self, text: str, pair: str = "()") -> str:
        return f"{pair[0]}{text}{pair[1]}"

    def fenced(self, kind: str, text: str) -> Box:
        if kind == "Abs" and "|" in text:  # |a |b| c| is not |a| b |c|
            return Box(f"abs({text})")
        return Box(self.bracket(text, _FENCES[kind]))

    def scripted(self, base: str, lower: str = "", upper: str = "") -> Box:
        text = base + _script(lower, "_", _LOWERED) + _script(upper, "^", _RAISED)
        # x_r² would leave open what is squared.
        bare = not upper and (not lower or text[-2] != "_")
        return Box(text, Binding.ATOM if bare else Binding.POWER)

    def fraction(self, top: Sequence[Expr], bottom: Sequence[Expr]) -> Box:
        if list(top) in ([], [1]) and list(bottom) == [2]:
            return Box("½", Binding.POWER)
        return super().fraction(top, bottom)

    def stacked(self, top: str, bottom: str) -> Box:
        return Box(f"{top}/{bottom}", Binding.PRODUCT, Reach.FACTORS)

    def differential(self, sign: str, text: str) -> str:
        return sign + text

    def root(self, radicand: Box) -> Box:
        if len(radicand.text) == 1 or radicand.text.isdecimal():
            return Box(f"√{radicand.text}", Binding.PRODUCT, Reach.FACTORS)
        return Box(f"√({radicand.text})", Binding.POWER)

    def joint(self, before: str, after: str) -> str:
        return f" {self.dot} " if after[0].isnumeric() else " "

    def word(self, name: str) -> str:
        return name

    def cases(self, rows: Sequence[tuple[str, str]]) -> Box:
        body = "; ".join(f"{value} if {condition}" for value, condition in rows)
        return Box(f"{{{body}}}", Binding.POWER)

    def table(self, rows: Sequence[Sequence[str]]) -> Box:
        return Box(f"[{', '.join('[' + ', '.join(row) + ']' for row in rows)}]")

    def foreign(self, expr: Basic) -> str:
        return " ".join(sp.sstr(expr).split()).replace("-", self.minus)


def plain_name(name: Spelling) -> str:
    """A name with # in each of its places."""
    text = name.head.plain + _script(name.lower.plain, "_", _LOWERED)
    text += _script(name.upper.plain, "^", _RAISED) + name.call.plain
    return re.sub(f"[{chr(PLACEHOLDER)}-{chr(PLACEHOLDER + 255)}]", "#", text)
