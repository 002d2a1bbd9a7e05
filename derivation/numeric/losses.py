"""A loss and its gradient in forms that are quick and do not overflow. Each form is checked."""

from collections.abc import Sequence
from functools import reduce

import sympy as sp
from sympy import Basic, Expr

from ..chains import Chain
from ..checking import kinks
from ..expressions import evaluating
from .arrays import numpy_function
from .code import ArrayFunction, Clipped, Form, Indicator, LogNormalTail, Softplus


class _RealAbs(sp.Function):
    """|u|, which SymPy would differentiate as a function of a complex number."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sp.sign(self.args[0])


def _log_add(a: Expr, b: Expr) -> Expr:
    """log(exp(a) + exp(b)). One form serves both signs of a − b, so that the two can merge."""
    return b + Softplus(a - b) if (b - a).could_extract_minus_sign() else a + Softplus(b - a)


def _stable_log(operand: Expr) -> Expr:
    """log(operand), in a form that is finite where `operand` itself would overflow or vanish."""
    if isinstance(operand, sp.gamma) and operand.args[0].is_positive:
        return sp.loggamma(*operand.args)
    spelled = operand.rewrite([sp.cosh, sp.sech, sp.tanh], sp.exp).rewrite(sp.erfc, sp.erf)
    for bell in spelled.atoms(sp.erf):
        for sign in 1, -1:
            if (ratio := sp.cancel(2 * spelled / (1 + sign * bell))).is_Rational and ratio > 0:
                return sp.log(ratio) + LogNormalTail(sign * bell.args[0])
    top, bottom = (sp.Add.make_args(sp.expand(part)) for part in spelled.as_numer_denom())
    if not spelled.has(sp.exp) or not all(term.is_positive for term in top + bottom):
        return sp.log(operand)
    above, below = (
        reduce(_log_add, [sp.expand_log(sp.log(t)) for t in part]) for part in (top, bottom)
    )
    return above - below


def _without_branches(cases: Expr) -> Expr:
    """Two cases as a clip or a step, if they are one. `numpy.where` is several times slower."""
    if len(cases.args) != 2 or cases.args[1].cond is not sp.true:
        return cases
    (first, condition), (second, _) = cases.args
    if isinstance(condition, sp.Le | sp.Ge) and condition.lts == abs(first):
        limit = condition.gts
        if limit.is_positive and second in (limit * sp.sign(first), -limit * sp.sign(-first)):
            return Clipped(first, limit)
    shared = sp.Mul(*set(sp.Mul.make_args(first)) & set(sp.Mul.make_args(second)))
    if (jump := first / shared - second / shared).is_Rational:
        return shared * (second / shared + jump * Indicator(condition))
    return cases


def _quick(expr: Expr) -> Expr:
    if expr.is_rational_function():
        # signsimp spells y − ŷ and ŷ − y alike, so that the difference is computed once.
        forms = expr, sp.together(expr), sp.signsimp(sp.together(expr))
        return min(forms, key=lambda form: sp.count_ops(sp.cse(form)))
    return expr.replace(lambda node: node.is_Piecewise, _without_branches)


def _written_out(expr: Expr) -> Expr:
    expr = expr.replace(lambda node: isinstance(node, Form), lambda node: node.written_out())
    return expr.replace(sp.loggamma, lambda a: sp.log(sp.gamma(a)))


def _slope(expr: Expr, variable: sp.Symbol) -> Expr:
    slope = expr.replace(sp.Abs, _RealAbs).diff(variable)
    # Merged, |u|**s / |u| is not 0 / 0 at the kink.
    slope = sp.powsimp(slope, combine="exp") if slope.has(_RealAbs) else slope
    return slope.replace(_RealAbs, sp.Abs).replace(sp.DiracDelta, lambda *_: 0)


def _quiet(function: ArrayFunction) -> ArrayFunction:
    import numpy

    # 1 / (1 + exp(1000)) is rightly 0.
    return numpy.errstate(over="ignore")(function)


def _stable(loss: Expr) -> Expr:
    stable = loss.replace(sp.log, _stable_log)
    return min(stable, sp.expand_mul(stable), key=sp.count_ops) if stable.has(Softplus) else stable


@evaluating
def loss_function(
    loss: Expr, arguments: Sequence[sp.Symbol], given: Sequence[Basic]
) -> ArrayFunction:
    form = _quick(_stable(loss))
    Chain(loss, given).equals(_written_out(form), "the form that runs")
    return _quiet(numpy_function(form, *arguments))


@evaluating
def loss_gradient(
    loss: Expr, arguments: Sequence[sp.Symbol], given: Sequence[Basic]
) -> ArrayFunction:
    """The derivative by the second argument."""
    form = _quick(_slope(_stable(loss), arguments[1]))
    smooth = [*given, *(sp.Ne(kink, 0) for kink in kinks(loss))]
    Chain(sp.Derivative(loss, arguments[1]), smooth).equals(_written_out(form), "the gradient")
    return _quiet(numpy_function(form, *arguments))
