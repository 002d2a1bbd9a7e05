"""Seeded random expressions, and an evaluator that shares nothing with the checker."""

from functools import reduce
from random import Random

import mpmath
import sympy as sp
from sympy import Expr, IndexedBase, Rational, symbols

n, d = symbols("n d", integer=True, positive=True)
m = symbols("m", integer=True, nonnegative=True)
a, b = symbols("a b", real=True)
s, t = symbols("s t", positive=True)
x, w = IndexedBase("x", real=True), IndexedBase("w", positive=True)
INDICES = symbols("i j k", integer=True)
REALS = mpmath.MPContext()
REALS.dps = 60


def expression(random: Random, depth: int, bound: tuple = (), positive: bool = False) -> Expr:
    """An expression that is defined everywhere, and positive if that is asked."""

    def part(positive: bool = positive) -> Expr:
        return expression(random, depth - 1, bound, positive)

    def over(operation: type) -> Expr:
        if len(bound) == len(INDICES):
            return part()
        index = INDICES[len(bound)]
        ranges = [(1, n), (1, n), (1, d), (0, n), (1, n + 1), (1, 2)]
        if not positive:
            ranges += [(1, m), (2, n), *((1, outer + 1) for outer in bound)]
        body = expression(random, depth - 1, (*bound, index), positive)
        return operation(body, (index, *random.choice(ranges)))

    if depth == 0:
        leaves = [s, t, n, Rational(1, 2), Rational(3), *(w[i] for i in bound * 2)]
        if not positive:
            leaves += [a, b, a, m, Rational(-2), *bound, *(x[i] for i in bound * 2)]
            leaves += [x[i + 1] for i in bound]
        return random.choice(leaves)
    makers = [
        lambda: part() + part(),
        lambda: part() * part(),
        lambda: part() / part(True),
        lambda: part() ** 2,
        lambda: part(True) ** random.choice([a, s, Rational(1, 2), Rational(-3, 2)]),
        lambda: sp.exp(expression(random, min(depth - 1, 1), bound)),
        lambda: over(sp.Sum),
        lambda: over(sp.Sum),
        lambda: over(sp.Product),
        lambda: sp.gamma(expression(random, 0, bound, True) + random.choice([0, 1, 2])),
        lambda: sp.Max(part(), part(), evaluate=False),
    ]
    if not positive:
        makers += [
            lambda: part() - part(),
            lambda: sp.log(part(True)),
            lambda: sp.log(part() ** 2 + 1),
            lambda: sp.Abs(part(), evaluate=False),
            lambda: sp.tanh(expression(random, 0, bound)),
            lambda: sp.sign(expression(random, 0, bound) - 1, evaluate=False) * part(),
        ]
    return random.choice(makers)()


def spoil(random: Random, expr: Expr) -> Expr:
    """`expr` with one small slip somewhere in it."""
    if isinstance(expr, sp.Sum | sp.Product):
        (index, low, high), *others = expr.limits
        if random.random() < 0.3:
            return expr.func(expr.function, (index, low, high + 1), *others)
        return expr.func(spoil(random, expr.function), *expr.limits)
    if expr.args and not expr.is_Indexed and random.random() < 0.8:
        args = list(expr.args)
        place = random.randrange(len(args))
        args[place] = spoil(random, args[place])
        return expr.func(*args, evaluate=False)
    return random.choice([-expr, expr + 1, 2 * expr, expr**2, sp.Abs(expr, evaluate=False)])


class Point(dict):
    """Values, drawn as they are asked for, that honour each symbol's assumptions."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def __missing__(self, key: Expr) -> mpmath.mpf:
        if key.is_integer:
            number = self.random.randint(1 if key.is_positive else 0, 3)
        else:
            number = self.random.randint(1 if key.is_positive else -12, 12) / 4
        self[key] = REALS.mpf(number)
        return self[key]


_FUNCTIONS = {
    sp.Add: lambda *terms: REALS.fsum(terms),
    sp.Mul: lambda *factors: REALS.fprod(factors),
    sp.Pow: REALS.power,
    sp.Abs: abs,
    sp.Max: max,
    sp.log: REALS.ln,
    **{getattr(sp, name): getattr(REALS, name) for name in ("exp", "gamma", "tanh", "sign")},
}


def value(expr: Expr, point: Point, bound: dict | None = None) -> mpmath.mpf:
    """The value of `expr` to 60 digits."""
    bound = bound or {}
    if expr in bound:
        return REALS.mpf(bound[expr])
    if expr.is_Symbol:
        return point[expr]
    if expr.is_Indexed:
        return point[expr.base[int(value(expr.indices[0], point, bound))]]
    if not expr.args:
        return REALS.mpf(str(expr.evalf(70)))
    if isinstance(expr, sp.Piecewise):
        for branch, test in expr.args:
            if test is sp.true or test.func(_sign(test.lhs - test.rhs, point, bound), 0):
                return value(branch, point, bound)
    if isinstance(expr, sp.Sum | sp.Product):

        def inside(scopes: list[dict], limits: tuple) -> list[dict]:
            ends = [[int(value(end, point, scope)) for end in limits[1:]] for scope in scopes]
            pairs = zip(scopes, ends, strict=True)
            return [{**scope, limits[0]: k} for scope, (p, q) in pairs for k in range(p, q + 1)]

        scopes = reduce(inside, reversed(expr.limits), [bound])
        fold = REALS.fsum if isinstance(expr, sp.Sum) else REALS.fprod
        return fold(value(expr.function, point, scope) for scope in scopes)
    return _FUNCTIONS[expr.func](*(value(arg, point, bound) for arg in expr.args))


def _sign(expr: Expr, point: Point, bound: dict) -> int:
    return int(REALS.sign(REALS.chop(value(expr, point, bound), 1e-45)))


def close(left: mpmath.mpf, right: mpmath.mpf) -> bool:
    return abs(left - right) <= 1e-25 * (1 + abs(left) + abs(right))
