"""An expression as LaTeX: as a textbook would set it, in the order in which it was written."""

import re
from collections.abc import Sequence

import sympy as sp
from sympy import Basic, Expr

from ..expressions import Glyphs, Optimum
from .arithmetic import Binding, Box, Reach
from .formulas import Formulas, printed

BREAK = r"\allowbreak "
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|left|bigg)")
# In characters of LaTeX. A line does not break within a short bracket, or after a short start.
_SHORTEST_PIECE, _LONG_BRACKET, _SHORT_START = 45, 80, 8
_FENCES = {
    "Abs": (r"\lvert ", r"\rvert"),
    "norm": (r"\lVert ", r"\rVert"),
    "floor": (r"\lfloor ", r"\rfloor"),
    "ceiling": (r"\lceil ", r"\rceil"),
    "set": (r"\{", r"\}"),
}


def breakable_latex(expr: Basic) -> str:
    """LaTeX with `BREAK` wherever a line may end."""
    return printed(_Latex(), expr)


def latex(expr: Basic) -> str:
    """An expression as LaTeX, in the form in which it was written."""
    return unbroken(breakable_latex(expr))


def unbroken(source: str) -> str:
    return source.replace(BREAK, "")


def pieces(source: str) -> list[str]:
    """Cut LaTeX at each `BREAK` that is outside all groups, into parts that stand alone."""
    found = [""]
    for part in source.split(BREAK):
        opened = len(re.findall(r"(?<!\\)\{|\\left\b|\\begin\b", found[-1]))
        closed = len(re.findall(r"(?<!\\)\}|\\right\b|\\end\b", found[-1]))
        if opened > closed or len(found[-1] + part) < _SHORTEST_PIECE or not found[-1]:
            found[-1] += part
        else:
            found.append(part)
    return found


def latex_words(words: str) -> str:
    """Words in LaTeX. Special characters are set as math, which every renderer reads alike."""
    in_math = {"\\": r"\backslash", "^": r"\wedge", "~": r"\sim", "<": r"\lt", ">": r"\gt"}
    parts = re.split(r"([\\^~<>&$%#_{}])", words)
    escaped = (
        f"{{{in_math.get(part, chr(92) + part)}}}" if k % 2 else rf"\text{{{part}}}"
        for k, part in enumerate(parts)
        if part
    )
    return "".join(escaped)


class _Latex(Formulas):
    dot = r"\cdot"

    def choose(self, glyphs: Glyphs) -> str:
        return glyphs.latex

    def bracket(self, text: str, pair: Sequence[str] = "()") -> str:
        """Brackets of a fixed size: stretchy ones are spaced widely, and cannot span two lines."""
        opening, closing = pair
        text = text if len(unbroken(text)) > _LONG_BRACKET else unbroken(text)
        if r"\begin" in text:
            return rf"\left{opening}{text}\right{closing}"
        if _TALL.search(text):
            return rf"\biggl{opening}{text}\biggr{closing}"
        if "(" in text:
            return rf"\bigl{opening}{text}\bigr{closing}"
        return f"{opening}{text}{closing}"

    def fenced(self, kind: str, text: str) -> Box:
        (opening, closing), text = _FENCES[kind], unbroken(text)
        if kind == "Abs" and re.search(r"\||\\lvert", text):  # |a |b| c| is not |a| b |c|
            size = "Bigg" if re.search(r"\\[bB]igg", text) else "bigg" if "big" in text else "big"
            size = "bigg" if size == "big" and _TALL.search(text) else size
            return Box(rf"\{size}l|{text}\{size}r|")
        if r"\begin" in text or (kind != "norm" and ("(" in text or _TALL.search(text))):
            return Box(self.bracket(text, "||" if kind == "Abs" else (opening, closing)))
        return Box(f"{opening}{text}{closing}")

    def scripted(self, base: str, lower: str = "", upper: str = "") -> Box:
        # Chromium shrinks a sized bracket that carries a script itself.
        if (lower or upper) and re.match(r"\\([bB]ig|left)", base) or upper and base.endswith("'"):
            base = f"{{{base}}}"
        text = base + (f"_{{{lower}}}" if lower else "") + (f"^{{{upper}}}" if upper else "")
        return Box(text, Binding.POWER if upper else Binding.ATOM)

    def stacked(self, top: str, bottom: str) -> Box:
        return Box(rf"\frac{{{top}}}{{{bottom}}}", Binding.POWER)

    def is_stacked(self, box: Box) -> bool:
        return box.binding == Binding.POWER and box.text.startswith(r"\frac")

    def root(self, radicand: Box) -> Box:
        return Box(rf"\sqrt{{{radicand.text}}}", Binding.POWER)

    def joint(self, before: str, after: str) -> str:
        if after[0].isdigit() or after.startswith(r"\frac"):
            return rf" {self.dot} "
        return f" {BREAK}" if after.startswith((r"\exp", r"\biggl")) else " "

    def operator(self, before: str, sign: str) -> str:
        return f" {BREAK}{sign} " if len(before) > _SHORT_START else f" {sign} "

    def word(self, name: str) -> str:
        if name.startswith("arg "):
            return rf"\operatorname*{{arg\,{name[4:]}}}"
        if name in ("log", "exp", "det", "max", "min", "sin", "cos", "tan", "sinh", "cosh", "tanh"):
            return rf"\{name}"
        return rf"\operatorname{{{re.sub(r'[^a-zA-Z0-9]', '-', name)}}}"

    def words(self, text: str) -> str:
        return latex_words(text)

    def cases(self, rows: Sequence[tuple[str, str]]) -> Box:
        body = r" \\ ".join(f"{value}, & {condition}" for value, condition in rows)
        return Box(rf"\begin{{cases}}{body}\end{{cases}}", Binding.PRODUCT, Reach.TERMS)

    def table(self, rows: Sequence[Sequence[str]]) -> Box:
        body = r"\\".join(" & ".join(row) for row in rows)
        return Box(rf"\left[\begin{{matrix}}{body}\end{{matrix}}\right]")

    def foreign(self, expr: Basic) -> str:
        return sp.latex(expr)

    def _print_exp(self, expr: Expr) -> Box:
        text = unbroken(self.text(expr.args[0]))
        if _TALL.search(text):
            return Box(self.word("exp") + self.bracket(text), Binding.POWER)
        return self.power("e", text)

    def _print_binomial(self, expr: Expr) -> Box:
        return Box(r"\binom{{{}}}{{{}}}".format(*map(self.text, expr.args)))

    def _print_Optimum(self, expr: Optimum) -> Box:
        box = super()._print_Optimum(expr)
        return box._replace(text=box.text.replace(r"} \biggl[", rf"}} {BREAK}\biggl[", 1))
