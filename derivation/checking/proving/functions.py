"""All that the rules know of each function, in one record."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ...expressions import ANY, NONNEGATIVE, POSITIVE, RELATIONS, OutOfScope, Shorthand, Signs, raw
from . import gammas, powers
from .algebra import Family, Form, primitive
from .scope import Scope
from .trees import Cases, add, exp, gamma, log, minus, mul, over, power


@dataclass(frozen=True)
class Function:
    """A function has either a `definition`, or a `value` with its `domain` and its `slope`."""

    # In terms of other functions.
    definition: Callable[..., Expr] | None = None
    # Its normal form, from a scope and the forms of its arguments.
    value: Callable[..., Form] | None = None
    # From its arguments, the expressions whose signs it needs.
    domain: Callable[..., list[tuple[Expr, Signs]]] = lambda *_: []
    # From its arguments, its derivative by the last.
    slope: Callable[..., Expr] | None = None
    signs: Signs = ANY
    # It has values outside its domain too, as Γ(−½), for which no rule holds.
    wider: bool = False
    jumps: bool = False


def _opaque(
    function: type,
    parity: int = 0,
    signs: Signs = ANY,
    keeps_sign: bool = False,
    below_one: Signs | None = None,
    **record: Any,
) -> dict[type, Function]:
    """A function of which no identity is known but f(−x) = parity·f(x).

    `below_one` holds the signs of 1 − f and of 1 + f.
    """
    family = Family(
        function.__name__,
        lambda _, *parts: function(*parts),
        facts=lambda _, f, form: [(1 - f, below_one), (1 + f, below_one)] if below_one else [],
        keeps_sign=keeps_sign,
    )

    def value(scope: Scope, *parts: Form) -> Form:
        if parity and parts[0] is S.Zero:
            return function(0)
        if parity and primitive(parts[0])[0] < 0:
            return parity * value(scope, -parts[0])
        return scope.atom(family, *parts, rule=value, signs=signs)

    return {function: Function(value=value, signs=signs, **record)}


def _bessel(function: type, side: int) -> dict[type, Function]:
    def slope(order: Expr, x: Expr) -> Expr:
        here, following = (function(order + k, x, evaluate=False) for k in (0, 1))
        return add(mul(side, following), over(mul(order, here), x))

    def domain(order: Expr, x: Expr) -> list[tuple[Expr, Signs]]:
        return [(order, NONNEGATIVE), (x, POSITIVE)]

    return _opaque(function, signs=POSITIVE, domain=domain, slope=slope, wider=True)


def _polygamma(scope: Scope, rank: Form, x: Form) -> Form:
    if not rank.is_Integer or rank < 0:
        raise OutOfScope("there is no rule for a polygamma function of that order")
    return gammas.polygamma(int(rank), scope, x)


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


def _derived(definitions: dict[type, Any], **record: Any) -> dict[type, Function]:
    return {node: Function(definition, **record) for node, definition in definitions.items()}


FUNCTIONS: dict[type, Function] = {
    sp.exp: Function(value=powers.exp, slope=exp, signs=POSITIVE),
    sp.log: Function(
        value=powers.log_abs, domain=lambda x: [(x, POSITIVE)], slope=lambda x: over(S.One, x)
    ),
    sp.gamma: Function(
        value=gammas.gamma,
        domain=lambda x: [(x, POSITIVE)],
        slope=lambda x: mul(gamma(x), sp.polygamma(0, x, evaluate=False)),
        signs=POSITIVE,
        wider=True,
    ),
    sp.polygamma: Function(
        value=_polygamma,
        domain=lambda rank, x: [(x, POSITIVE)],
        slope=lambda rank, x: sp.polygamma(rank + 1, x, evaluate=False),
        wider=True,
    ),
    **_opaque(
        sp.erf,
        parity=-1,
        keeps_sign=True,
        below_one=POSITIVE,
        slope=lambda x: mul(2, power(S.Pi, -S.Half), exp(mul(-1, power(x, 2)))),
    ),
    **_opaque(sp.atan, -1, keeps_sign=True, slope=lambda x: over(S.One, add(1, power(x, 2)))),
    **_opaque(sp.sin, -1, below_one=NONNEGATIVE, slope=partial(sp.cos, evaluate=False)),
    **_opaque(sp.cos, 1, below_one=NONNEGATIVE, slope=lambda x: mul(-1, sp.sin(x, evaluate=False))),
    **_bessel(sp.besseli, 1),
    **_bessel(sp.besselk, -1),
    **_opaque(
        sp.zeta,
        signs=POSITIVE,
        domain=lambda x, *shift: [(minus(x, S.One), POSITIVE), *((a, POSITIVE) for a in shift)],
        wider=True,
    ),
    **_derived(
        {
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
            sp.Max: lambda *xs: reduce(lambda a, b: Cases(minus(a, b), b, a, a), xs),
            sp.Min: lambda *xs: reduce(lambda a, b: Cases(minus(a, b), a, a, b), xs),
            sp.UnevaluatedExpr: lambda x: x,
            # Every value is real.
            sp.re: lambda x: x,
            sp.conjugate: lambda x: x,
            sp.im: lambda x: mul(S.Zero, x),
        }
    ),
    **_derived(
        {
            sp.factorial: _factorial,
            sp.binomial: lambda n, k: over(_factorial(n), _factorial(k), _factorial(minus(n, k))),
            sp.RisingFactorial: lambda x, k: over(gamma(add(x, k)), gamma(x)),
            sp.beta: lambda a, b: over(mul(gamma(a), gamma(b)), gamma(add(a, b))),
            sp.loggamma: lambda x: log(gamma(x)),
        },
        wider=True,
    ),
    **_derived(
        {
            sp.Piecewise: _piecewise,
            sp.sign: lambda x: Cases(x, S.NegativeOne, S.Zero, S.One),
            sp.Heaviside: lambda x, middle=S.Half: Cases(x, S.Zero, middle, S.One),
            sp.KroneckerDelta: lambda i, j, *_: Cases(minus(i, j), S.Zero, S.One, S.Zero),
        },
        jumps=True,
    ),
}


def record(expr: Basic) -> Function:
    """What is known of the function at the top of `expr`. It may be nothing."""
    return FUNCTIONS.get(type(expr), _UNKNOWN)


_UNKNOWN = Function()


def define(expr: Expr) -> Expr:
    """`expr`, with a derived function at its top written out."""
    if isinstance(expr, Shorthand):
        return define(expr.meaning)
    if isinstance(expr, sp.log) and len(expr.args) == 2:
        return over(log(expr.args[0]), log(expr.args[1]))
    if isinstance(expr, sp.Sum | sp.Product) and len(expr.limits) > 1:
        inner = raw(type(expr), *expr.args[:-1])
        return raw(type(expr), inner, expr.limits[-1])
    definition = record(expr).definition
    return define(definition(*expr.args)) if definition else expr
