"""The value of each function, straight from what it means."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce

import sympy as sp

from .arithmetic import Arithmetic, Number, Unknown, sign, whole

ONE = Fraction(1)
Rule = Callable[..., Number]


def _monotone(name: str) -> Rule:
    return lambda math, x: math.monotone(name, x)


def _odd(name: str) -> Rule:
    """A monotone function that is exactly 0 at 0."""
    return lambda math, x: x if isinstance(x, Fraction) and not x else math.monotone(name, x)


def _reciprocal(function: type) -> Rule:
    return lambda math, x: math.divide(ONE, value_of(math, function, x))


def _extreme(side: int) -> Rule:
    return lambda math, *xs: reduce(lambda a, b: a if sign(math.add(a, -b)) == side else b, xs)


def _gamma_ratio(math: Arithmetic, top: Number, *bottom: Number) -> Number:
    if min(map(sign, (top, *bottom))) <= 0:
        raise Unknown  # SymPy gives these a value by conventions of its own
    return math.divide(math.gamma(top), *map(math.gamma, bottom))


def _binomial(math: Arithmetic, n: Number, k: Number) -> Number:
    return _gamma_ratio(math, math.add(n, ONE), math.add(n, -k, ONE), math.add(k, ONE))


def _beta(math: Arithmetic, a: Number, b: Number) -> Number:
    return math.multiply(math.gamma(a), _gamma_ratio(math, b, math.add(a, b)))


def _polygamma(math: Arithmetic, rank: Number, x: Number) -> Number:
    if sign(x) <= 0 or not 0 <= whole(rank) <= 20:
        raise Unknown
    return math.monotone("psi", x, whole(rank))


def _bessel(name: str) -> Rule:
    def rule(math: Arithmetic, order: Number, x: Number) -> Number:
        if not (isinstance(order, Fraction) and 0 <= order < 50 and sign(x) > 0):
            raise Unknown
        return math.monotone(name, x, math.floats.mpf(order.numerator) / order.denominator)

    return rule


def _zeta(math: Arithmetic, x: Number, *shift: Number) -> Number:
    if shift or sign(math.add(x, -ONE)) <= 0:
        raise Unknown
    return math.monotone("zeta", x)


_VALUES: dict[type, Rule] = {
    sp.exp: Arithmetic.exp,
    sp.log: lambda math, x, *base: math.divide(math.log(x), *map(math.log, base)),
    sp.Abs: lambda _, x: abs(x),
    sp.sign: lambda _, x: Fraction(sign(x)),
    sp.Heaviside: lambda _, x, middle=ONE / 2: (Fraction(0), middle, ONE)[sign(x) + 1],
    sp.KroneckerDelta: lambda math, i, j, *_: Fraction(sign(math.add(i, -j)) == 0),
    sp.Max: _extreme(1),
    sp.Min: _extreme(-1),
    sp.gamma: Arithmetic.gamma,
    sp.factorial: lambda math, x: math.gamma(math.add(x, ONE)),
    sp.loggamma: lambda math, x: math.log(math.gamma(x)),
    sp.beta: _beta,
    sp.binomial: _binomial,
    sp.RisingFactorial: lambda math, x, k: _gamma_ratio(math, math.add(x, k), x),
    sp.polygamma: _polygamma,
    sp.sinh: _odd("sinh"),
    sp.cosh: lambda math, x: math.monotone("cosh", abs(x)),
    sp.tanh: _odd("tanh"),
    sp.csch: _reciprocal(sp.sinh),
    sp.sech: _reciprocal(sp.cosh),
    sp.coth: _reciprocal(sp.tanh),
    sp.asinh: _odd("asinh"),
    sp.acosh: _monotone("acosh"),
    sp.atanh: _odd("atanh"),
    sp.atan: _odd("atan"),
    sp.erf: _odd("erf"),
    sp.erfc: _monotone("erfc"),
    sp.besseli: _bessel("besseli"),
    sp.besselk: _bessel("besselk"),
    sp.zeta: _zeta,
    sp.sin: lambda math, x: math.intervals.sin(math.modest(x)),
    sp.cos: lambda math, x: math.intervals.cos(math.modest(x)),
    **dict.fromkeys((sp.re, sp.conjugate, sp.UnevaluatedExpr), lambda _, x: x),
}


def value_of(math: Arithmetic, function: type, *arguments: Number) -> Number:
    if function not in _VALUES:
        raise Unknown
    return _VALUES[function](math, *arguments)
