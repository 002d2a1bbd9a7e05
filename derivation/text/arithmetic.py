"""The order and the brackets of sums, products and powers, in whatever marks they are set."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cmp_to_key
from typing import NamedTuple

import sympy as sp
from sympy import Basic, Expr, Mul, S
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.printing.printer import Printer

from ..expressions import PLACEHOLDER, Glyphs, InOrder, Spelling, is_matrix, raw, times
from .identifiers import identifier


class Binding(IntEnum):
    """How tightly a formula holds together."""

    STATEMENT = 0
    SUM = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


class Reach(IntEnum):
    """What a formula would seem to take in, if it were set just after it."""

    NOTHING = 0
    FACTORS = 1
    TERMS = 2


class Box(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM
    reach: Reach = Reach.NOTHING


def _signed(expr: Expr) -> tuple[bool, list[Expr]]:
    """Whether a term starts with a minus sign, and its factors without that sign and without 1s."""
    if expr.is_Rational:
        return expr.p < 0, [] if abs(expr) == 1 else [abs(expr)]
    if not isinstance(expr, Mul):
        return False, [expr]
    first, *rest = [factor for factor in expr.args if factor is not S.One] or [S.One]
    negative, lead = _signed(first)
    if negative:
        return True, [times(*lead), *rest] if lead else rest
    return False, [first, *rest] if lead else rest


def _in_sympy_order(expr: Expr) -> bool:
    """Whether SymPy, and not the author, chose the order of a sum's or a product's parts."""
    if isinstance(expr, InOrder | sp.MatMul):
        return False
    parts = list(expr.args[1:] if expr.args[0].is_Number else expr.args)
    flat = not any(part.func is expr.func or part.is_Number for part in parts)
    return expr.is_Matrix or (flat and parts == sorted(parts, key=cmp_to_key(Basic.compare)))


def _below(expr: Expr) -> Expr | None:
    """What `expr` is the reciprocal of, if it is one."""
    if type(expr) is not sp.Pow or not (expr.exp.is_Rational and expr.exp < 0):
        return None
    return expr.base if expr.exp == -1 else raw(sp.Pow, expr.base, -expr.exp)


def _with_roots(number: int, factors: list[Expr]) -> list[Expr]:
    """The factors after `number`, with the square roots of constants under one sign: √(2π)."""

    def is_root(factor: Expr) -> bool:
        base, exponent = factor.args if factor.is_Pow else (factor, S.One)
        return exponent == S.Half and base.is_Atom and bool(base.is_number and base.is_positive)

    roots = [factor.base for factor in factors if is_root(factor)]
    found = [] if number == 1 else [S(number)]
    if roots:
        found.append(raw(sp.Pow, times(*roots), S.Half))
    return found + [factor for factor in factors if not is_root(factor)]


class Arithmetic(Printer):
    """Names, sums, products and powers. Each `_print_` method returns a `Box`."""

    printmethod = ""  # no node may print itself
    minus, dot = "-", "*"
    # Whether a fraction is set on one line, as it is in a script.
    inline = False
    in_subscript = False

    def bracket(self, text: str, pair: str = "()") -> str:
        raise NotImplementedError

    def scripted(self, base: str, lower: str = "", upper: str = "") -> Box:
        raise NotImplementedError

    def stacked(self, top: str, bottom: str) -> Box:
        raise NotImplementedError

    def root(self, radicand: Box) -> Box:
        raise NotImplementedError

    def choose(self, glyphs: Glyphs) -> str:
        raise NotImplementedError

    def joint(self, before: str, after: str) -> str:
        """What stands between two factors."""
        raise NotImplementedError

    def operator(self, before: str, sign: str) -> str:
        """A sign between two terms or two sides, with its spacing."""
        return f" {sign} "

    def box(self, expr: Basic) -> Box:
        if found := identifier(expr):
            return self.spelled(*found)
        return self._print(expr)

    def text(self, expr: Basic) -> str:
        return self.box(expr).text

    def enclosed(self, box: Box, binding: Binding, reach: Reach, pair: str = "()") -> Box:
        """`box`, in brackets unless it binds as tightly as `binding` and reaches no further."""
        fits = box.binding >= binding and box.reach <= reach
        return box if fits else Box(self.bracket(box.text, pair))

    def script(self, expr: Basic, subscript: bool = False) -> str:
        outer, self.inline, self.in_subscript = (self.inline, self.in_subscript), True, subscript
        text = self.text(expr)
        self.inline, self.in_subscript = outer
        return text

    def base(self, expr: Expr) -> str:
        """`expr`, ready to take a superscript."""
        return self.enclosed(self.box(expr), Binding.ATOM, Reach.NOTHING).text

    def spelled(self, name: Spelling, arguments: Sequence[Basic]) -> Box:
        def filled(glyphs: Glyphs, subscript: bool = False) -> str:
            # The name's own brackets do not grow, so a fraction within them is set on one line.
            places = (k for k in range(len(arguments)) if chr(PLACEHOLDER + k) in glyphs.plain)
            texts = {PLACEHOLDER + k: self.script(arguments[k], subscript) for k in places}
            return self.choose(glyphs).translate(texts)

        upper, call = filled(name.upper), filled(name.call)
        box = self.scripted(self.choose(name.head), filled(name.lower, True), upper)
        return Box(box.text + call) if call else box

    def _print_Integer(self, expr: Expr) -> Box:
        return Box(str(expr.p)) if expr.p >= 0 else Box(f"{self.minus}{-expr.p}", Binding.SUM)

    def _print_Rational(self, expr: Expr) -> Box:
        box = self.fraction([S(abs(expr.p))], [S(expr.q)])
        return self.with_sign(expr.p < 0, box)

    def with_sign(self, negative: bool, box: Box) -> Box:
        return Box(self.minus + box.text, Binding.SUM, box.reach) if negative else box

    def juxtaposed(self, boxes: Sequence[Box]) -> Box:
        if not boxes:
            return Box("1")
        *leading, last = boxes
        parts = [self.enclosed(box, Binding.PRODUCT, Reach.NOTHING) for box in leading]
        parts.append(self.enclosed(last, Binding.PRODUCT, Reach.TERMS))
        text = parts[0].text
        for part in parts[1:]:
            text += f" {self.dot} " if self.in_subscript else self.joint(text, part.text)
            text += part.text
        return Box(text, Binding.PRODUCT, parts[-1].reach) if leading else parts[0]

    def factors(self, factors: Sequence[Expr]) -> Box:
        boxes = list(map(self.box, factors))
        if any(map(is_matrix, factors)):  # a 1×1 product among matrices is one number
            for place, factor in enumerate(factors):
                if isinstance(factor, sp.Trace) and not is_matrix(factor.arg):
                    boxes[place] = self.enclosed(boxes[place], Binding.POWER, Reach.TERMS)
        return self.juxtaposed(boxes)

    def fraction(self, top: Sequence[Expr], bottom: Sequence[Expr]) -> Box:
        above, below = (self.box(s[0]) if len(s) == 1 else self.factors(s) for s in (top, bottom))
        if not self.inline:
            return self.stacked(above.text, below.text)
        above = self.enclosed(above, Binding.PRODUCT, Reach.NOTHING)
        below = self.enclosed(below, Binding.POWER, Reach.NOTHING)
        return Box(f"{above.text}/{below.text}", Binding.PRODUCT, Reach.FACTORS)

    def _print_Mul(self, expr: Expr) -> Box:
        negative, factors = _signed(expr)
        if len(factors) > 1 and _in_sympy_order(expr):
            box = self.sorted_product(factors)
        elif len(factors) > 1 and (bottom := _below(factors[-1])) is not None:
            box = self.fraction(factors[:-1], [bottom])
        else:
            box = self.factors(factors)
        return self.with_sign(negative, box)

    def sorted_product(self, factors: list[Expr]) -> Box:
        """A product that SymPy has put in its own order: one fraction, then what is tall."""
        number = factors.pop(0) if factors[0].is_Rational else S.One
        top, bottom, after = list[Expr](), list[Expr](), list[Expr]()
        divided = any(_below(factor) is not None for factor in factors)
        reaching = sp.Piecewise | ExprWithLimits | sp.log | sp.Derivative
        for factor in factors:
            if (below := _below(factor)) is not None:
                bottom.append(below)
            elif self.inline or (divided and not isinstance(factor, reaching | sp.exp)):
                top.append(factor)
            else:
                after.append(factor)
        for part in top, after:
            part.sort(key=lambda factor: isinstance(factor, reaching))
        top, bottom = _with_roots(number.p, top), _with_roots(number.q, bottom)
        if not bottom:
            return self.factors(_with_roots(1, top + after))
        quotient = self.fraction(top, bottom)
        return self.juxtaposed([quotient, self.factors(after)]) if after else quotient

    def _print_Add(self, expr: Expr) -> Box:
        terms = list(expr.args)
        if _in_sympy_order(expr):
            first = next((term for term in terms if not _signed(term)[0]), terms[0])
            terms.insert(0, terms.pop(terms.index(first)))
        *leading, last = map(self.box, terms)
        boxes = [*(self.closed_term(box) for box in leading), last]
        text = boxes[0].text
        for box in boxes[1:]:
            sign = self.minus if box.text.startswith(self.minus) else "+"
            text += self.operator(text, sign) + box.text.removeprefix(self.minus)
        return Box(text, Binding.SUM, last.reach)

    def closed_term(self, box: Box) -> Box:
        return self.enclosed(box, Binding.SUM, Reach.FACTORS)

    def _print_Pow(self, expr: Expr) -> Box:
        if (below := _below(expr)) is not None:
            return self.fraction([], [below])
        if expr.exp == S.Half and type(expr) is sp.Pow:
            return self.root(self.box(expr.base))
        return self.power(self.base(expr.base), self.script(expr.exp))

    def power(self, base: str, exponent: str) -> Box:
        return self.scripted(base, upper=exponent)._replace(binding=Binding.POWER)

    _print_MatAdd, _print_MatMul, _print_MatPow = _print_Add, _print_Mul, _print_Pow

    def _print_UnevaluatedExpr(self, expr: Expr) -> Box:
        return self.box(expr.args[0])

    _print_MatrixValued = _print_SelfDeclared = _print_UnevaluatedExpr
