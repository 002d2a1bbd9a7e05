"""The value of an expression at a point, straight from what each node means."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import RELATIONS, VARIABLES, Shorthand, children
from .arithmetic import Arithmetic, Number, Rows, Undefined, Unknown, sign, whole

MAX_TERMS = 2_000
MAX_ORDER = 3
ONE = Fraction(1)
# A variable with its subscripts, such as (x, 1, 2). A plain symbol has none.
Slot = tuple[Basic, *tuple[Fraction | int, ...]]
Value = Number | Rows


def _identity(size: int) -> Rows:
    return [[Fraction(r == c) for c in range(size)] for r in range(size)]


def each(operation: Callable[..., Number], *values: Value) -> Value:
    """Apply `operation` to numbers, or entry by entry to matrices of one shape."""
    if not any(isinstance(value, list) for value in values):
        return operation(*values)
    matrices = [value if isinstance(value, list) else [[value]] for value in values]
    if len({(len(m), len(m[0])) for m in matrices}) > 1:
        raise Undefined
    return [list(map(operation, *rows)) for rows in zip(*matrices, strict=True)]


def flat(value: Value) -> list[Number]:
    return [x for row in value for x in row] if isinstance(value, list) else [value]


def order(node: sp.Derivative) -> int:
    count = node.derivative_count
    return int(count) if count.is_Integer else MAX_ORDER + 1


def _square(rows: Rows) -> Rows:
    if len(rows) != len(rows[0]):
        raise Undefined
    return rows


class Heads(dict[Basic, frozenset[Basic]]):
    """The symbols, arrays and matrices on which each expression depends."""

    def __missing__(self, node: Basic) -> frozenset[Basic]:
        own = [node] if isinstance(node, (*VARIABLES, sp.IndexedBase, sp.MatrixSymbol)) else []
        self[node] = frozenset(own).union(*(self[child] for child in children(node)))
        return self[node]


@dataclass
class Evaluator:
    math: Arithmetic
    lookup: Callable[[Slot], Number]
    heads: Heads
    # Bound indices, and variables that a derivative has moved.
    local: dict[Slot, Number] = field(default_factory=dict)
    # How many derivatives stand around the expression.
    depth: int = 0
    terms: list[int] = field(default_factory=lambda: [0])
    # What does not depend on `moved` has the same value in `outer`, and is computed once there.
    outer: "Evaluator | None" = None
    moved: Basic | None = None
    values: dict[Basic, Value] = field(default_factory=dict, init=False)

    def at(self, slot: Slot, value: Number, deeper: int = 0) -> "Evaluator":
        local, depth = {**self.local, slot: value}, self.depth + deeper
        return Evaluator(
            self.math, self.lookup, self.heads, local, depth, self.terms, self, slot[0]
        )

    def read(self, slot: Slot) -> Number:
        return self.local[slot] if slot in self.local else self.lookup(slot)

    def slot(self, expr: Expr) -> Slot:
        if isinstance(expr, VARIABLES):
            return (expr,)
        head, *parts = (expr.func, *expr.args) if isinstance(expr, AppliedUndef) else expr.args
        subscripts = [self.number(part) for part in parts]
        if not all(isinstance(subscript, Fraction) for subscript in subscripts):
            raise Unknown
        return (head, *(k.numerator if k.denominator == 1 else k for k in subscripts))

    def number(self, expr: Expr) -> Number:
        first, *others = flat(self.value(expr))
        if others:
            raise Unknown
        return first

    def value(self, expr: Expr) -> Value:
        if self.outer and self.moved not in self.heads[expr]:
            return self.outer.value(expr)
        if (found := self.values.get(expr)) is None:
            found = self.values[expr] = self._value(expr)
        return found

    def _value(self, expr: Expr) -> Value:
        math, args = self.math, expr.args
        if expr.is_Rational:
            return Fraction(expr.p, expr.q)
        if isinstance(expr, (*VARIABLES, sp.Indexed, AppliedUndef)):
            return self.read(self.slot(expr))
        match expr:
            case Shorthand():
                return self.value(expr.meaning)
            case sp.Add():
                return each(math.add, *map(self.value, args))
            case sp.Mul():
                return self._product([self.value(arg) for arg in args])
            case sp.Pow():
                return math.power(*map(self.number, args))
            case sp.Sum() | sp.Product():
                operation = math.add if isinstance(expr, sp.Sum) else math.multiply
                return operation(*(inner.number(args[0]) for inner in self._range(args[1:])))
            case sp.Piecewise():
                for value, condition in args:
                    if self.truth(condition):
                        return self.value(value)
                raise Undefined
            # An unknown function's values are drawn one by one, so they have no slope.
            case sp.Derivative() if order(expr) <= MAX_ORDER and not expr.has(AppliedUndef):
                return self._derivative(expr.expr, expr.variables)
            case sp.Subs() if all(isinstance(v, sp.Symbol | sp.Indexed) for v in expr.variables):
                inner = self
                for variable, value in zip(expr.variables, expr.point, strict=True):
                    inner = inner.at(self.slot(variable), self.number(value))
                return inner.value(expr.expr)
            case sp.MatrixExpr() | MatrixElement() | sp.Trace() | sp.Determinant():
                return self._matrix(expr)
            case sp.Function() | sp.Max() | sp.Min() | sp.UnevaluatedExpr():
                return self._function(type(expr).__name__, *map(self.number, args))
        if expr in (S.Pi, S.Exp1):
            return +(math.intervals.pi if expr is S.Pi else math.intervals.e)
        raise Undefined if expr in (S.NaN, S.ComplexInfinity) else Unknown

    def _product(self, factors: list[Value]) -> Value:
        scale = self.math.multiply(*(x for x in factors if not isinstance(x, list)))
        matrices = [x for x in factors if isinstance(x, list)]
        if not matrices:
            return scale
        return each(
            lambda x: self.math.multiply(scale, x), reduce(self.math.matrix_product, matrices)
        )

    def _count(self, terms: int) -> None:
        self.terms[0] += terms
        if terms < 0 or self.terms[0] > MAX_TERMS:
            raise Unknown

    def _range(self, limits: tuple[sp.Tuple, ...]) -> Iterator["Evaluator"]:
        if not limits:
            yield self
            return
        if len(limits[-1]) != 3:
            raise Unknown
        index, low, high = limits[-1][0], *(whole(self.number(end)) for end in limits[-1][1:])
        self._count(high - low + 1)
        for k in range(low, high + 1):
            yield from self.at((index,), Fraction(k))._range(limits[:-1])

    def truth(self, condition: Basic) -> bool:
        if isinstance(condition, Relational):
            difference = self.math.add(self.number(condition.lhs), -self.number(condition.rhs))
            return sign(difference) in RELATIONS[condition.rel_op]
        if isinstance(condition, sp.And | sp.Or | sp.Not | sp.ITE):
            return bool(condition.func(*map(self.truth, condition.args)))
        if condition not in (S.true, S.false):
            raise Unknown
        return bool(condition)

    def _function(self, name: str, x: Number, *more: Number) -> Number:
        math = self.math
        add, divide, gamma = math.add, math.divide, math.gamma
        match name:
            case "exp" | "gamma" | "log":
                return divide(getattr(math, name)(x), *map(math.log, more))
            case "Abs":
                return abs(x)
            case "sign":
                return Fraction(sign(x))
            case "Heaviside":
                return (Fraction(0), *(more or [ONE / 2]), ONE)[sign(x) + 1]
            case "KroneckerDelta":
                return Fraction(sign(add(x, -more[0])) == 0)
            case "Max" | "Min":
                side = 1 if name == "Max" else -1
                return reduce(lambda a, b: a if sign(add(a, -b)) == side else b, more, x)
            case "factorial":
                return gamma(add(x, ONE))
            case "loggamma":
                return math.log(gamma(x))
            case "beta":
                return divide(math.multiply(gamma(x), gamma(more[0])), gamma(add(x, more[0])))
            case "binomial" | "RisingFactorial":
                (k,) = more
                top, low = (add(x, ONE), add(x, -k, ONE)) if name == "binomial" else (add(x, k), x)
                if min(sign(top), sign(low), sign(add(k, ONE))) <= 0:
                    raise Unknown  # SymPy gives these a value by conventions of its own
                return divide(gamma(top), gamma(low), *[gamma(add(k, ONE))] * (name == "binomial"))
            case "polygamma" if sign(more[0]) > 0 and 0 <= whole(x) <= 20:
                return math.monotone("psi", more[0], whole(x))
            case "cosh" | "sech":
                value = math.monotone("cosh", abs(x))
                return value if name == "cosh" else divide(ONE, value)
            case "coth" | "csch":
                return divide(ONE, self._function("tanh" if name == "coth" else "sinh", x))
            case "sinh" | "tanh" | "asinh" | "atanh" | "atan" | "erf":
                return x if isinstance(x, Fraction) and not x else math.monotone(name, x)
            case "acosh" | "erfc":
                return math.monotone(name, x)
            case "besseli" | "besselk" if (
                isinstance(x, Fraction) and 0 <= x < 50 and sign(more[0]) > 0
            ):
                return math.monotone(name, more[0], math.floats.mpf(x.numerator) / x.denominator)
            case "zeta" if not more and sign(add(x, -ONE)) > 0:
                return math.monotone(name, x)
            case "sin" | "cos":
                return getattr(math.intervals, name)(math.modest(x))
            case "re" | "conjugate" | "UnevaluatedExpr":
                return x
        raise Unknown

    def _table(self, expr: Expr, entry: Callable[[int, int], Number]) -> Rows:
        rows, columns = (whole(self.number(S(count))) for count in expr.shape)
        self._count(rows * columns // 4 if min(rows, columns) > 0 else -1)
        return [[entry(r, c) for c in range(columns)] for r in range(rows)]

    def _matrix(self, expr: Expr) -> Value:
        math = self.math
        match expr:
            case sp.MatrixSymbol():
                return self._table(expr, lambda r, c: self.read((expr, r, c)))
            case sp.ImmutableMatrix():
                return self._table(expr, lambda r, c: self.number(expr[r, c]))
            case sp.Identity():
                return self._table(expr, lambda r, c: Fraction(r == c))
            case sp.ZeroMatrix() | sp.OneMatrix():
                return self._table(expr, lambda r, c: Fraction(isinstance(expr, sp.OneMatrix)))
            case sp.HadamardProduct():
                return each(math.multiply, *map(self.value, expr.args))
            case sp.MatPow():
                rows, times = _square(self.value(expr.base)), whole(self.number(expr.exp))
                size = len(rows)
                if times < 0:
                    wide = [row + unit for row, unit in zip(rows, _identity(size), strict=True)]
                    reduced, pivots, _ = math.eliminate(wide, size)
                    if len(pivots) < size:
                        raise Undefined
                    rows = [row[size:] for row in reduced]
                self._count(abs(times) * size)
                return reduce(math.matrix_product, [rows] * abs(times) or [_identity(size)])
            case MatrixElement() | sp.Transpose() | sp.Trace() | sp.Determinant() | sp.DiagMatrix():
                return self._of_rows(expr, self.value(expr.args[0]))
        raise Unknown

    def _of_rows(self, expr: Expr, rows: Rows) -> Value:
        if isinstance(expr, sp.Transpose):
            return [list(column) for column in zip(*rows, strict=True)]
        if isinstance(expr, sp.Trace):
            return self.math.add(*(row[k] for k, row in enumerate(_square(rows))))
        if isinstance(expr, sp.Determinant):
            return self.math.eliminate(_square(rows), len(rows))[2]
        if isinstance(expr, sp.DiagMatrix):
            return self._table(expr, lambda r, c: flat(rows)[r] if r == c else Fraction(0))
        row, column = (whole(self.number(place)) for place in expr.args[1:])
        if not (0 <= row < len(rows) and 0 <= column < len(rows[0])):
            raise Undefined
        return rows[row][column]

    def _derivative(self, expr: Expr, variables: tuple[Expr, ...]) -> Value:
        if not variables:
            return self.value(expr)
        *inner, by = variables

        def slope(slot: Slot) -> Value:
            return self._slope(slot, lambda moved: moved._derivative(expr, tuple(inner)))

        if isinstance(by, sp.MatrixSymbol):
            return self._table(by, lambda r, c: flat(slope((by, r, c)))[0])
        if by.is_integer or not isinstance(by, sp.Symbol | sp.Indexed | MatrixElement):
            raise Unknown
        return slope(self.slot(by))

    def _slope(self, slot: Slot, function: Callable[["Evaluator"], Value]) -> Value:
        """Enclose a derivative by difference quotients: from both sides, at two step sizes."""
        math, start = self.math, self.read(slot)
        bits = math.step_bits * 3**self.depth  # one inside another takes a far smaller step
        if bits * 3 > math.intervals.prec:
            raise Unknown
        here = function(self.at(slot, start, 1))
        steps = [Fraction(side, 2 ** (bits * k // 2)) for k in (2, 3) for side in (1, -1)]
        try:
            there = [function(self.at(slot, math.add(start, step), 1)) for step in steps]
        except Undefined:
            raise Unknown from None  # the edge of the domain, where only one side exists

        def enclose(centre: Number, *others: Number) -> Number:
            pairs = zip(others, steps, strict=True)
            slopes = [math.interval(math.multiply(math.add(x, -centre), 1 / h)) for x, h in pairs]
            coarse, fine = abs(slopes[0] - slopes[1]), abs(slopes[2] - slopes[3])
            if fine.a > 0 and fine.a * 100 >= coarse.b * 99:
                raise Undefined  # the two sides do not close in on each other: a kink or a jump
            spread = max(abs(slope - slopes[2]).b for slope in slopes)
            return slopes[2] + math.intervals.mpf([-16, 16]) * spread

        return each(enclose, here, *there)
