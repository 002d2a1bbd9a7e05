"""Each derived function in terms of the few that have rules. Nothing here is evaluated."""

from collections.abc import Callable
from functools import partial, reduce

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ...expressions import RELATIONS, OutOfScope, Shorthand, raw

add, mul, power, exp, log, gamma = (
    partial(node, evaluate=False) for node in (sp.Add, sp.Mul, sp.Pow, sp.exp, sp.log, sp.gamma)
)


class Cases(Expr):
    """Cases(test, a, b, c) is a, b or c as `test` is negative, zero or positive."""

    is_commutative = True


def minus(left: Expr, right: Expr) -> Expr:
    return left if right is S.Zero else add(left, mul(S.NegativeOne, right))


def over(top: Expr, *bottom: Expr) -> Expr:
    return mul(top, *(power(part, S.NegativeOne) for part in bottom))


def _either(condition: Basic, yes: Expr, no: Expr) -> Expr:
    if condition in (S.true, S.false):
        return yes if condition else no
    if isinstance(condition, Relational):
        holds = RELATIONS[condition.rel_op]
        test = minus(condition.lhs, condition.rhs)
        return Cases(test, *(yes if sign in holds else no for sign in (-1, 0, 1)))
    if isinstance(condition, sp.And):
        return reduce(lambda rest, part: _either(part, rest, no), reversed(condition.args), yes)
    if isinstance(condition, sp.Or):
        return reduce(lambda rest, part: _either(part, yes, rest), reversed(condition.args), no)
    if isinstance(condition, sp.Not):
        return _either(condition.args[0], no, yes)
    if isinstance(condition, sp.ITE):
        test, first, second = condition.args
        return _either(test, _either(first, yes, no), _either(second, yes, no))
    raise OutOfScope(f"there is no rule for the condition {condition}")


def _piecewise(*pairs: Basic) -> Expr:
    return reduce(lambda rest, pair: _either(pair[1], pair[0], rest), reversed(pairs), S.NaN)


def _sinh(x: Expr) -> Expr:
    return mul(S.Half, minus(exp(x), exp(mul(-1, x))))


def _cosh(x: Expr) -> Expr:
    return mul(S.Half, add(exp(x), exp(mul(-1, x))))


def _factorial(x: Expr) -> Expr:
    return gamma(add(x, S.One))


_DEFINITIONS: dict[type, Callable[..., Expr]] = {
    sp.UnevaluatedExpr: lambda x: x,
    sp.sinh: _sinh,
    sp.cosh: _cosh,
    sp.tanh: lambda x: over(_sinh(x), _cosh(x)),
    sp.coth: lambda x: over(_cosh(x), _sinh(x)),
    sp.sech: lambda x: over(S.One, _cosh(x)),
    sp.csch: lambda x: over(S.One, _sinh(x)),
    sp.asinh: lambda x: log(add(x, power(add(power(x, 2), 1), S.Half))),
    sp.acosh: lambda x: log(add(x, power(add(power(x, 2), -1), S.Half))),
    sp.atanh: lambda x: mul(S.Half, log(over(add(1, x), minus(S.One, x)))),
    sp.erfc: lambda x: minus(S.One, sp.erf(x, evaluate=False)),
    sp.factorial: _factorial,
    sp.binomial: lambda n, k: over(_factorial(n), _factorial(k), _factorial(minus(n, k))),
    sp.RisingFactorial: lambda x, k: over(gamma(add(x, k)), gamma(x)),
    sp.beta: lambda a, b: over(mul(gamma(a), gamma(b)), gamma(add(a, b))),
    sp.loggamma: lambda x: log(gamma(x)),
    sp.Piecewise: _piecewise,
    sp.sign: lambda x: Cases(x, S.NegativeOne, S.Zero, S.One),
    sp.Heaviside: lambda x, middle=S.Half: Cases(x, S.Zero, middle, S.One),
    sp.KroneckerDelta: lambda i, j, *_: Cases(minus(i, j), S.Zero, S.One, S.Zero),
    sp.Max: lambda *xs: reduce(lambda a, b: Cases(minus(a, b), b, a, a), xs),
    sp.Min: lambda *xs: reduce(lambda a, b: Cases(minus(a, b), a, a, b), xs),
    # Every value is real.
    sp.re: lambda x: x,
    sp.conjugate: lambda x: x,
    sp.im: lambda x: mul(S.Zero, x),
}


def define(expr: Expr) -> Expr:
    """`expr`, with a derived function at its top written out."""
    if isinstance(expr, Shorthand):
        return define(expr.meaning)
    if isinstance(expr, sp.log) and len(expr.args) == 2:
        return over(log(expr.args[0]), log(expr.args[1]))
    if isinstance(expr, sp.Sum | sp.Product) and len(expr.limits) > 1:
        inner = raw(type(expr), *expr.args[:-1])
        return raw(type(expr), inner, expr.limits[-1])
    if type(expr) in _DEFINITIONS:
        return define(_DEFINITIONS[type(expr)](*expr.args))
    return expr
