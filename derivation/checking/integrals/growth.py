"""How fast an expression grows as t → ∞.

The *size* of u is an expression that differs from log |u| by a bounded amount.
"""

from dataclasses import dataclass, field
from functools import reduce
from itertools import islice, product

import sympy as sp
from sympy import Add, Basic, Expr, Mul, S
from sympy.core.relational import Relational

from ...expressions import NEGATIVE, POSITIVE, RELATIONS, OutOfScope, walk
from ...text import source
from ..judge import Premises

t = sp.Dummy("t", positive=True)
_SCALES = [t, sp.log(t), sp.log(sp.log(t)), sp.log(sp.log(sp.log(t)))]
_BOUNDED = sp.erf | sp.erfc | sp.sin | sp.cos | sp.atan
_MAX_BOUNDS = 200


class Unclear(OutOfScope):
    """The growth could not be settled, perhaps for want of the sign of `constant`."""

    def __init__(self, constant: Expr | None = None) -> None:
        cause = "" if constant is None else f": that depends on the sign of {source(constant)}"
        super().__init__(f"it could not be shown to converge{cause}")


def _by_function(expr: Expr) -> dict[Expr, Expr]:
    """A sum, as the coefficient of each function of t."""
    found: dict[Expr, Expr] = {}
    for term in Add.make_args(sp.expand(expr, power_exp=False, log=False)):
        coefficient, function = term.as_independent(t, as_Add=False)
        found[function] = found.get(function, S.Zero) + coefficient
    return {function: weight for function, weight in found.items() if weight != 0}


@dataclass
class Growth:
    premises: Premises
    signs: dict[Expr, int] = field(default_factory=dict)

    def is_integrable(self, expr: Expr) -> bool:
        """Whether |expr| falls at least as fast as some power of t below −1."""
        for size in self._bounds(self._settled(expr)):
            sign, rate = self._order(self._unbounded_part(size + sp.log(t)))
            if sign >= 0 or self._trend(rate - _SCALES[2]) < 0:
                return False
        return True

    def is_too_heavy(self, expr: Expr, is_series: bool) -> bool:
        """Whether `expr` keeps one sign and is at least 1/t; or, in a series, stays away from 0."""
        turns = [f for f in Mul.make_args(expr) if f.is_Pow and f.base.is_negative and f.exp.has(t)]
        if turns and is_series:
            size = self._order(self._settled(expr.xreplace({f: (-f.base) ** f.exp for f in turns})))
            return size[0] != 0 and self._trend(size[1]) >= 0
        sign, size = self._order(self._settled(expr))
        return sign != 0 and self._trend(size + sp.log(t)) >= 0

    def vanishes_steadily(self, expr: Expr) -> bool:
        """Whether `expr` tends to 0 from one side. Without waves, it then ends up monotone."""
        powers = (node for node in walk(expr) if node.is_Pow and node.exp.has(t))
        if expr.has(sp.sin, sp.cos) or not all(node.base.is_positive for node in powers):
            return False
        return self._trend(self._order(self._settled(expr))[1]) < 0

    def _sign(self, constant: Expr) -> int:
        if constant not in self.signs:
            holding = (s for s in (-1, 1, 0) if self.premises.holds(constant, frozenset([s])))
            if (sign := next(holding, None)) is None:
                raise Unclear(constant)
            self.signs[constant] = sign
        return self.signs[constant]

    def _settled(self, expr: Expr) -> Expr:
        """`expr` with each case chosen as it is for all large t."""
        if not expr.has(t) or not expr.args:
            return expr
        if isinstance(expr, sp.Piecewise):
            for value, condition in expr.args:
                tests = {r: self._holds(r) for r in condition.atoms(Relational)}
                if condition.xreplace(tests) == S.true:
                    return self._settled(value)
            raise Unclear
        if isinstance(expr, sp.sign | sp.Heaviside | sp.Max | sp.Min):
            return self._settled(expr.rewrite(sp.Piecewise, deep=False))
        parts = list(map(self._settled, expr.args))
        return (
            self._order(parts[0])[0] * parts[0] if isinstance(expr, sp.Abs) else expr.func(*parts)
        )

    def _holds(self, test: Relational) -> Basic:
        return S(self._order(self._settled(test.lhs - test.rhs))[0] in RELATIONS[test.rel_op])

    def _bounds(self, expr: Expr) -> list[Expr]:
        """Sizes such that |expr| is at most a multiple of the sum of their exponentials."""
        if expr == 0:
            return []
        if not expr.has(t) or isinstance(expr, _BOUNDED):
            return [S.Zero]
        if expr.is_Add:
            return list(dict.fromkeys(size for term in expr.args for size in self._bounds(term)))
        if expr.is_Mul:
            choices = list(islice(product(*map(self._bounds, expr.args)), _MAX_BOUNDS + 1))
            if len(choices) > _MAX_BOUNDS:
                raise Unclear
            return list(dict.fromkeys(Add(*choice) for choice in choices))
        if expr.is_Pow and expr.exp.is_positive and not expr.exp.has(t):
            return [expr.exp * size for size in self._bounds(expr.base)]
        if expr.is_Pow and not expr.base.has(t) and not self.premises.holds(expr.base, POSITIVE):
            return [self._of_geometric(abs(expr.base), expr.exp)]
        if isinstance(expr, sp.log) and self._trend(self._order(expr.args[0])[1]) == 0:
            return [S.Zero]
        return [self._order(expr)[1]]

    def _of_geometric(self, ratio: Expr, exponent: Expr) -> Expr:
        """A bound for a power whose base may be 0 or negative."""
        if ratio == 1:
            return S.Zero
        if self._order(exponent)[0] <= 0:
            raise Unclear
        rate = sp.Dummy(positive=True)
        self.signs[-rate], self.signs[rate] = -1, 1
        return (-rate if self.premises.holds(ratio, NEGATIVE, S.One) else rate) * exponent

    def _order(self, expr: Expr) -> tuple[int, Expr]:
        """The sign that `expr` ends up with, and its size."""
        if not expr.has(t):
            return self._sign(expr), S.Zero
        if expr in _SCALES:
            return 1, sp.log(expr)
        if expr.is_Add:
            return self._of_sum(_by_function(expr))
        if expr.is_Mul:
            signs, sizes = zip(*map(self._order, expr.args), strict=True)
            return int(Mul(*signs)), Add(*sizes)
        if isinstance(expr, sp.exp):
            return 1, expr.exp
        if expr.is_Pow:
            sign, size = self._order(expr.base)
            if sign > 0 or (sign and expr.exp.is_Integer):
                sign = sign if expr.exp.is_odd else 1
                return sign, expr.exp * (sp.log(expr.base) if expr.exp.has(t) else size)
        elif isinstance(expr, sp.log) and self._trend(size := self._order(expr.args[0])[1]):
            return self._order(self._unbounded_part(size))
        elif isinstance(expr, sp.gamma):
            line = _by_function(expr.args[0])
            if line.keys() <= {t, S.One} and self._sign(slope := line[t]) > 0:  # Stirling
                return 1, (expr.args[0] - S.Half) * (sp.log(t) + sp.log(slope)) - slope * t
        raise Unclear

    def _of_sum(self, terms: dict[Expr, Expr]) -> tuple[int, Expr]:
        """The largest terms decide, unless they may cancel."""
        if not terms:
            return 0, S.Zero
        sizes = {f: self._largest(self._bounds(f)) for f in terms}
        top = self._largest(list(sizes.values()))
        leading = [f for f, size in sizes.items() if self._trend(size - top) == 0]
        if vanished := [f for f in leading if self._sign(terms[f]) == 0]:
            return self._of_sum({f: weight for f, weight in terms.items() if f not in vanished})
        orders = [self._order(f) for f in leading]
        signs = {self._sign(terms[f]) * sign for f, (sign, _) in zip(leading, orders, strict=True)}
        if len(signs) > 1 or any(self._trend(size - top) for _, size in orders):
            raise Unclear
        return signs.pop(), top

    def _largest(self, sizes: list[Expr]) -> Expr:
        return reduce(lambda a, b: b if self._trend(b - a) > 0 else a, sizes)

    def _unbounded_part(self, size: Expr) -> Expr:
        parts = []
        for function, weight in _by_function(size).items():
            if function in _SCALES:
                parts.append(weight * function)
            elif isinstance(function, sp.log):
                parts.append(weight * self._unbounded_part(self._order(function.args[0])[1]))
            elif any(self._trend(bound) > 0 for bound in self._bounds(function)):
                parts.append(weight * function)
        return Add(*parts)

    def _trend(self, size: Expr) -> int:
        """1 or −1 if `size` tends to ∞ or to −∞, and 0 if it stays bounded."""
        terms = _by_function(self._unbounded_part(size)) if size.has(t) else {}
        if terms.keys() <= set(_SCALES):
            signs = (self._sign(terms[scale]) for scale in _SCALES if scale in terms)
            return next(filter(None, signs), 0)
        return self._of_sum(terms)[0]
