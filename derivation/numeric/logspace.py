"""Rules that move a loss into log space. They only propose: what runs is checked."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce

import sympy as sp
from sympy import Basic, Expr, Mul, S

from ..checking import check
from .forms import (
    Expm1,
    LogAddExp,
    LogComplement,
    LogGamma,
    LogNormalTail,
    PastThePole,
    Sigmoid,
    Weighted,
)

_AS_GAMMAS = sp.factorial, sp.binomial, sp.beta
_HYPERBOLIC = [sp.cosh, sp.sinh, sp.sech, sp.tanh]


def _is_steep(expr: Expr) -> bool:
    """Whether it can overflow or vanish at ordinary values."""
    powers = (node for node in expr.atoms(sp.Pow) if not node.exp.is_number)
    return expr.has(sp.exp, sp.gamma, sp.erf, *_AS_GAMMAS) or any(powers)


@dataclass
class LogSpace:
    predictions: Sequence[sp.Symbol]
    given: Sequence[Basic]
    signs: dict[Expr, int] = field(default_factory=dict)

    def stable(self, loss: Expr) -> Expr:
        found = self.value(loss)
        if found.has(LogAddExp):  # y·softplus(z) + (1 − y)·softplus(z) is one softplus
            spread = sp.Add(*(sp.expand_mul(t, deep=False) for t in sp.Add.make_args(found)))
            found = min(
                found, sp.collect(spread, sorted(found.atoms(LogAddExp), key=str)), key=sp.count_ops
            )
        return sp.Add(*map(self._weighted, sp.Add.make_args(found)))

    def sign(self, expr: Expr) -> int:
        """0 if it is not known."""
        if expr.is_positive or expr.is_negative:
            return 1 if expr.is_positive else -1
        if expr not in self.signs:
            known = (
                s for s in (1, -1) if check(sp.Gt(s * expr, 0, evaluate=False), given=self.given)
            )
            self.signs[expr] = next(known, 0)
        return self.signs[expr]

    def value(self, expr: Expr) -> Expr:
        if isinstance(expr, sp.log):
            return self.log(expr.args[0])
        if isinstance(expr, sp.loggamma):
            return self.log(sp.gamma(*expr.args))
        if isinstance(expr, sp.Piecewise):
            return sp.Piecewise(*((self.value(case), when) for case, when in expr.args))
        if not expr.args or not isinstance(expr, Expr):
            return expr
        if (share := self._share(expr)) is not None:
            return share
        one, rest = expr.as_coeff_Add()
        if one in (1, -1) and isinstance(power := -one * rest, sp.exp):
            return -one * Expm1(self.value(power.args[0]))
        return expr.func(*map(self.value, expr.args))

    def _share(self, expr: Expr) -> Expr | None:
        """a / (a + b) of two exponentials, in any spelling, as a sigmoid."""
        if len(expr.atoms(sp.exp)) != 1 or expr.atoms(sp.Function) != expr.atoms(sp.exp):
            return None
        (power,), t = expr.atoms(sp.exp), sp.Dummy(positive=True)
        ratio = expr.xreplace({power: t})
        if ratio.free_symbols != {t} or not ratio.is_rational_function(t):
            return None
        for sign, share in (1, t / (1 + t)), (-1, 1 / (1 + t)):
            if (factor := sp.cancel(ratio / share)).is_number:
                return factor * Sigmoid(sign * self.value(power.args[0]))
        return None

    def log(self, operand: Expr) -> Expr:
        """The log of something positive."""
        if isinstance(operand, _AS_GAMMAS):
            return self.log(operand.rewrite(sp.gamma))
        if isinstance(operand, sp.Piecewise):
            return sp.Piecewise(*((self.log(case), when) for case, when in operand.args))
        if isinstance(operand, sp.exp):
            return self.value(operand.args[0])
        if isinstance(operand, sp.gamma) and self.sign(x := operand.args[0]) > 0:
            if x.has(sp.exp) and not x.is_Add:
                return PastThePole(self.value(x), 0) - self.log(x)  # x itself may round to 0
            return LogGamma(self.value(x))
        factor, share = (self._share(operand) or S.One).as_independent(Sigmoid, as_Add=False)
        if isinstance(share, Sigmoid):
            return sp.log(factor) - self._add(S.Zero, -share.args[0])
        if operand.has(*_HYPERBOLIC, sp.erfc):
            return self.log(
                operand.rewrite(_HYPERBOLIC, sp.exp).replace(sp.erfc, lambda u: 1 - sp.erf(u))
            )
        if _is_steep(operand) and (found := self._split(operand)) is not None:
            return found
        return sp.log(self.value(operand))

    def _split(self, operand: Expr) -> Expr | None:
        if (
            operand.is_Pow
            and (sign := self.sign(operand.base))
            and (sign > 0 or operand.exp.is_even)
        ):
            return self.value(operand.exp) * self.log(sign * operand.base)
        if operand.is_Mul:
            steep = [factor for factor in operand.args if _is_steep(factor)]
            if not all(signs := list(map(self.sign, steep))):
                return None
            rest = Mul(*signs, *(factor for factor in operand.args if factor not in steep))
            sizes = (
                _flipped(factor) if s < 0 else factor
                for factor, s in zip(steep, signs, strict=True)
            )
            return sp.Add(self.log(rest), *map(self.log, sizes))
        return self._of_sum(operand) if operand.is_Add else None

    def _of_sum(self, operand: Expr) -> Expr | None:
        for bell in operand.atoms(sp.erf):
            for side in 1, -1:
                if (ratio := sp.cancel(2 * operand / (1 + side * bell))).is_Rational and ratio > 0:
                    return sp.log(ratio) + LogNormalTail(side * self.value(bell.args[0]))
        mild = sp.Add(*(term for term in operand.args if not _is_steep(term)))
        terms = [term for term in operand.args if _is_steep(term)] + ([mild] if mild != 0 else [])
        signs = list(map(self.sign, terms))
        if min(signs) <= 0:
            top, bottom = operand.as_numer_denom()
            if bottom.is_Add and (shorter := sp.expand(top)).is_positive:
                return self.log(shorter / bottom)  # 1 − 1/(1 + t) is t/(1 + t)
        if not all(signs) or max(signs) < 0:
            return None
        added, taken = (
            [self.log(side * term) for term, s in zip(terms, signs, strict=True) if s == side]
            for side in (1, -1)
        )
        total = reduce(self._add, added)
        return total + LogComplement(reduce(self._add, taken) - total) if taken else total

    def _add(self, a: Expr, b: Expr) -> Expr:
        """One form serves both signs of a linear a − b, so that the two can merge."""
        if not all(self._is_linear(x) for x in (a, b)):
            return LogAddExp(a, b)
        return (
            b + LogAddExp(a - b, 0)
            if (b - a).could_extract_minus_sign()
            else a + LogAddExp(b - a, 0)
        )

    def _is_linear(self, expr: Expr) -> bool:
        polynomial = expr.as_poly(*self.predictions)
        return polynomial is not None and polynomial.total_degree() <= 1

    def _weighted(self, term: Expr) -> Expr:
        weight, rest = term.as_independent(*self.predictions, as_Add=False)
        if isinstance(rest, sp.log) and not weight.is_number and not self.sign(weight):
            return weight * sp.log(Weighted(rest.args[0], weight))
        return term


def _flipped(factor: Expr) -> Expr:
    return (-factor.base) ** factor.exp if factor.is_Pow else -factor
