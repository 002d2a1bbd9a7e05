"""Take the log of a density apart, into −log f = scale · loss + constant.

Nothing here is trusted: these are proposals, and each is checked where a chain uses it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy import Basic, Expr, S

from ..checking import check
from ..expressions import evaluated, logarithm, mentions, negated, plus, times
from .support import DensityError


def _factors(expr: Expr) -> Iterator[Expr]:
    """The factors of a product, through nested products and their reciprocals."""
    if isinstance(expr, sp.Mul):
        for arg in expr.args:
            yield from _factors(arg)
    elif isinstance(expr, sp.Pow) and expr.exp == -1 and isinstance(expr.base, sp.Mul):
        yield from (sp.Pow(part, -1, evaluate=False) for part in _factors(expr.base))
    elif expr != 1:
        yield expr


def _terms(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, sp.Add):
        for arg in expr.args:
            yield from _terms(arg)
    else:
        yield expr


def _sign_apart(factor: Expr) -> list[Expr]:
    """−k − 1 as the two factors −1 and k + 1."""
    if isinstance(factor, sp.Add) and all(t.could_extract_minus_sign() for t in factor.args):
        return [S.NegativeOne, plus(*map(negated, factor.args))]
    return [factor]


def _signed_product(weight: Expr, term: Expr) -> Expr:
    """With the term's minus sign in front."""
    if term.is_Mul and term.args[0] == -1:
        return negated(times(weight, negated(term)))
    return times(weight, term)


def _is_reciprocal(expr: Expr) -> bool:
    return isinstance(expr, sp.Pow) and expr.exp == -1


def _log_of_product(factors: Sequence[Expr]) -> list[Expr]:
    top = [factor for factor in factors if not _is_reciprocal(factor)]
    bottom = times(*(factor.base for factor in factors if _is_reciprocal(factor)))
    if not top:
        return [negated(logarithm(bottom))] if factors else []
    if bottom == 1:
        return [logarithm(times(*top))]
    return [logarithm(sp.Mul(*top, sp.Pow(bottom, -1, evaluate=False), evaluate=False))]


@dataclass(frozen=True)
class LogDensity:
    y: sp.Symbol
    predictions: tuple[sp.Symbol, ...]
    given: tuple[Basic, ...]

    def is_positive(self, expr: Expr) -> bool:
        return bool(check(sp.Gt(expr, 0, evaluate=False), given=self.given))

    def terms(self, density: Expr) -> list[Expr]:
        """Terms that add up to the log of a positive `density`. Its constant stays in one piece."""
        factors = list(_factors(density))
        varying = [factor for factor in factors if mentions(factor, self.y, *self.predictions)]
        if len(factors) > 1 and not all(map(self.is_positive, varying)):
            return [logarithm(density)]
        found = _log_of_product([factor for factor in factors if factor not in varying])
        return found + [term for factor in varying for term in self._log_of_factor(factor)]

    def _log_of_factor(self, factor: Expr) -> list[Expr]:
        if isinstance(factor, sp.exp):
            return list(_terms(factor.args[0]))
        if isinstance(factor, sp.Pow) and self.is_positive(factor.base):
            if factor.exp == -1:
                return [negated(term) for term in self.terms(factor.base)]
            return [_signed_product(factor.exp, term) for term in self.terms(factor.base)]
        if isinstance(factor, sp.Piecewise):
            branches = [self.terms(value) for value, _ in factor.args]
            common = [term for term in branches[0] if all(term in branch for branch in branches)]
            rests = (plus(*(term for term in branch if term not in common)) for branch in branches)
            pairs = zip(rests, (condition for _, condition in factor.args), strict=True)
            return [*common, sp.Piecewise(*pairs, evaluate=False)]
        return [logarithm(factor)]

    def scale_and_loss(self, terms: Sequence[Expr], scale: Expr | None) -> tuple[Expr, Expr]:
        """From the terms of log f that involve the prediction.

        Unless it is chosen, the scale is the positive factor that all terms share, numbers aside.
        """
        merged: dict[Expr, Expr] = {}
        for term in terms:
            factors = [part for factor in _factors(term) for part in _sign_apart(factor)]
            varying = [factor for factor in factors if mentions(factor, self.y, *self.predictions)]
            weight = -evaluated(times(*(f for f in factors if f not in varying)))
            core = times(*sorted(varying, key=lambda f: (_is_reciprocal(f), isinstance(f, sp.log))))
            merged[core] = sp.factor(merged.get(core, S.Zero) + weight)
        cores = [core for core, weight in merged.items() if weight != 0]
        if not cores:
            raise DensityError(
                f"The prediction {self.predictions[0]} cancels: there is nothing to fit."
            )
        weights = [merged[core] for core in cores]
        if scale is None:
            shared = sp.Mul(*(f for f in sp.Mul.make_args(weights[0]) if not f.is_number))
            common = all(sp.cancel(weight / shared).is_number for weight in weights)
            scale = shared if common and self.is_positive(shared) else S.One
        parts = [
            times(sp.factor(w / evaluated(scale)), core)
            for w, core in zip(weights, cores, strict=True)
        ]
        return scale, plus(
            *sorted(parts, key=lambda part: evaluated(part).could_extract_minus_sign())
        )

    def offset(self, computed: Expr, preferred: Expr) -> Expr:
        """The term, free of the predictions, by which the author's loss falls short of ours."""
        gap = evaluated(computed) - evaluated(preferred)
        values = (dict.fromkeys(self.predictions, value) for value in (S.One, S.Zero, S.Half))
        for term in (S.Zero, sp.expand(gap), *(sp.expand(gap.xreplace(at)) for at in values)):
            usable = not term.has(*self.predictions, sp.zoo, sp.nan, sp.oo, sp.I)
            if usable and check(computed, plus(preferred, term), given=self.given):
                return term
        return S.Zero
