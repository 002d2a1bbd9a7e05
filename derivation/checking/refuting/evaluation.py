"""The value of an expression at a point, straight from what each node means."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    ONE_BY_ONE,
    RELATIONS,
    VARIABLES,
    Chance,
    Expectation,
    MatrixSample,
    Shorthand,
    children,
    entry_of_derivative,
    fitted,
    head_of,
    is_matrix,
    shape,
    walk,
)
from .arithmetic import Arithmetic, Number, Rows, Undefined, Unknown, sign, whole
from .functions import value_of
from .outcomes import RULES, SHARED, Model, Outcome, Spread, Undrawn, cholesky, distribution

MAX_TERMS = 2_000
MAX_ORDER = 3
CHANCE = "chance"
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
    return [list(map(operation, *rows, strict=True)) for rows in zip(*matrices, strict=True)]


def flat(value: Value) -> list[Number]:
    return [x for row in value for x in row] if isinstance(value, list) else [value]


def order(node: sp.Derivative) -> int:
    count = node.derivative_count
    return int(count) if count.is_Integer else MAX_ORDER + 1


def _square(rows: Rows) -> Rows:
    if len(rows) != len(rows[0]):
        raise Undefined
    return rows


class Heads(dict[Basic, frozenset[Hashable]]):
    """The symbols, arrays and matrices on which each expression depends, and CHANCE if it does."""

    def __init__(self, random: Collection[Basic] = ()) -> None:
        self.random = random

    def __missing__(self, node: Basic) -> frozenset[Hashable]:
        own = [node] if isinstance(node, (*VARIABLES, sp.IndexedBase, sp.MatrixSymbol)) else []
        found = frozenset[Hashable]([*own, CHANCE] if node in self.random else own)
        found = found.union(*(self[child] for child in children(node)))
        self[node] = found - {CHANCE} if isinstance(node, Expectation) else found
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
    outer: Evaluator | None = None
    moved: Hashable = None
    model: Model = Model(Chance())
    # Outside an expectation there is none, and each source of chance takes its first outcome.
    outcome: Outcome | None = None
    drawn: set[Slot] = field(default_factory=set)
    values: dict[Basic, Value] = field(default_factory=dict, init=False)

    def at(self, slot: Slot, value: Number, deeper: int = 0) -> Evaluator:
        local, depth = {**self.local, slot: value}, self.depth + deeper
        return replace(self, local=local, depth=depth, outer=self, moved=slot[0])

    def read(self, slot: Slot) -> Number:
        if slot in self.local:
            return self.local[slot]
        return self._draw(slot) if slot[0] in self.model.chance.random else self.lookup(slot)

    def _draw(self, slot: Slot) -> Number:
        model, head, place = self.model, slot[0], slot[1:]
        self.drawn.add(slot)
        law, source = model.chance.laws.get(head), model.source(head, place)
        if law and head.is_Matrix:
            return self._draw_normal_entry(law.parameters, slot)
        if law:
            inner = self
            for index, value in zip(law.args[0].args[1:], place, strict=False):
                inner = inner.at((index,), Fraction(value))
            parameters = tuple(map(inner.number, law.parameters))
            table = distribution(self.math, law.law, parameters, model.points)
            return table[self._which((head, place), [weight for _, weight in table])][0]
        if model.kind == "table":
            count = 3 if source == SHARED else 2
            return self.lookup((*slot, self._which(source, [Fraction(1, count)] * count)))
        table = [(Fraction(side), Fraction(1, 2)) for side in (1, -1)]
        unit = table[self._which(source, [weight for _, weight in table])][0]
        centre = self.lookup(slot if head.is_Matrix else (head,))
        return self.math.add(centre, self.math.multiply(self.lookup((Spread(head),)), unit))

    def _draw_normal_entry(self, parameters: Sequence[Expr], slot: Slot) -> Number:
        """Of μ + Lz, where LLᵀ is the covariance and the entries of z are standard normal."""
        math, head, place = self.math, slot[0], list(slot[1:])
        if len(place) > 2:  # one of a family of vectors
            raise Unknown
        mean, covariance = map(self.rows, parameters)
        table = distribution(math, "Normal", (Fraction(0), Fraction(1)), self.model.points)
        weights, total = [weight for _, weight in table], mean[int(place[0])][0]
        for column, factor in enumerate(
            cholesky(math, tuple(map(tuple, covariance)))[int(place[0])]
        ):
            if not (isinstance(factor, Fraction) and factor == 0):
                unit = table[self._which((head, column), weights)][0]
                total = math.add(total, math.multiply(factor, unit))
        return total

    def _which(self, source: Hashable, weights: Sequence[Number]) -> int:
        if self.outcome is not None and source not in self.outcome:
            raise Undrawn(source, weights)
        return self.outcome[source] if self.outcome else 0

    def each_outcome(self, evaluate: Callable[[Evaluator], Any]) -> Iterator[tuple[Number, Any]]:
        """The probability of each outcome that `evaluate` can tell apart, and its result there."""
        waiting: list[tuple[Outcome, Number]] = [({}, Fraction(1))]
        while waiting:
            outcome, weight = waiting.pop()
            self._count(1)
            try:
                yield weight, evaluate(replace(self, outcome=outcome, outer=self, moved=CHANCE))
            except Undrawn as undrawn:
                for k, share in reversed(list(enumerate(undrawn.weights))):
                    if not (isinstance(share, Fraction) and share == 0):
                        waiting.append(
                            ({**outcome, undrawn.source: k}, self.math.multiply(weight, share))
                        )

    def _mean(self, operand: Expr) -> Value:
        outcomes = self.each_outcome(lambda at: at.value(operand))
        return each(self.math.add, *(each(partial(self.math.multiply, w), x) for w, x in outcomes))

    def _expectation(self, operand: Expr) -> Value:
        laws = self.model.chance.laws
        if all(law.law == "Bernoulli" for head, law in laws.items() if head in self.heads[operand]):
            return self._mean(operand)
        rough = (n for n in walk(operand) if n.is_Function and not isinstance(n, sp.exp | sp.log))
        if any(CHANCE in self.heads[node] for node in rough):
            raise Unknown  # no rule of a few points is right for a kink or a jump
        for rules in RULES:
            try:
                finer = (
                    replace(self, model=replace(self.model, points=k), outer=None) for k in rules
                )
                coarse, fine = (evaluator._mean(operand) for evaluator in finer)
            except Undefined:
                raise Unknown from None  # Gauss's nodes are not the variable's own values
            with suppress(Unknown):
                return each(
                    partial(self._confirmed, 60 if rules != RULES[-1] else 24), coarse, fine
                )
        raise Unknown

    def _confirmed(self, bits: int, coarse: Number, fine: Number) -> Number:
        fine = self.math.interval(fine)
        gap = abs(fine - self.math.interval(coarse)).b
        if gap > (abs(fine) + 1).b / 2**bits:
            raise Unknown
        return fine + self.math.intervals.mpf([-100, 100]) * gap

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
                return self._product([self.value(arg) for arg in fitted(args)])
            case Expectation():
                return self._expectation(args[0])
            case sp.Pow():
                return math.power(*map(self.number, args))
            case sp.Sum() | sp.Product():
                operation = math.add if isinstance(expr, sp.Sum) else math.multiply
                inners = self._range(args[1:])
                if isinstance(expr, sp.Sum) and is_matrix(expr):
                    zero = self._table(expr, lambda r, c: Fraction(0))
                    return each(operation, zero, *(inner.rows(args[0]) for inner in inners))
                return operation(*(inner.number(args[0]) for inner in inners))
            case sp.Piecewise():
                for value, condition in args:
                    if self.truth(condition):
                        return self.value(value)
                raise Undefined
            # An unknown function's values are drawn one by one, so they have no slope.
            case sp.Derivative() if order(expr) <= MAX_ORDER and not expr.has(AppliedUndef):
                return self._derivative_of_any_shape(expr)
            case sp.Subs() if all(isinstance(v, sp.Symbol | sp.Indexed) for v in expr.variables):
                inner = self
                for variable, value in zip(expr.variables, expr.point, strict=True):
                    inner = inner.at(self.slot(variable), self.number(value))
                return inner.value(expr.expr)
            case sp.MatrixExpr() | MatrixElement() | sp.Trace() | sp.Determinant():
                return self._matrix(expr)
            case sp.Function() | sp.Max() | sp.Min() | sp.UnevaluatedExpr():
                return value_of(math, type(expr), *map(self.number, args))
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

    def _range(self, limits: tuple[sp.Tuple, ...]) -> Iterator[Evaluator]:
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
        if isinstance(condition, sp.And | sp.Or):
            return self._any_is(isinstance(condition, sp.Or), condition.args)
        if isinstance(condition, sp.Not):
            return not self.truth(condition.args[0])
        if isinstance(condition, sp.ITE):
            return self.truth(condition.args[1 if self.truth(condition.args[0]) else 2])
        if condition not in (S.true, S.false):
            raise Unknown
        return bool(condition)

    def _any_is(self, decisive: bool, conditions: Sequence[Basic]) -> bool:
        """One false part settles an "and", though another has no value: a > 0 and √a > 1."""
        undefined = False
        for condition in conditions:
            try:
                if self.truth(condition) == decisive:
                    return decisive
            except Undefined:
                undefined = True
        if undefined:
            raise Undefined
        return not decisive

    def rows(self, expr: Expr) -> Rows:
        value = self.value(expr)
        return value if isinstance(value, list) else [[value]]

    def _table(self, expr: Expr, entry: Callable[[int, int], Number]) -> Rows:
        rows, columns = (whole(self.number(count)) for count in shape(expr) or ONE_BY_ONE)
        self._count(rows * columns // 4 if min(rows, columns) > 0 else -1)
        return [[entry(r, c) for c in range(columns)] for r in range(rows)]

    def _matrix(self, expr: Expr) -> Value:
        math = self.math
        match expr:
            case sp.MatrixSymbol():
                return self._table(expr, lambda r, c: self.read((expr, r, c)))
            case MatrixSample():
                return self._table(expr, lambda r, c: self.read((*self.slot(expr), r, c)))
            case sp.ImmutableMatrix():
                return self._table(expr, lambda r, c: self.number(expr[r, c]))
            case sp.Identity():
                return self._table(expr, lambda r, c: Fraction(r == c))
            case sp.ZeroMatrix() | sp.OneMatrix():
                return self._table(expr, lambda r, c: Fraction(isinstance(expr, sp.OneMatrix)))
            case sp.HadamardProduct():
                return each(math.multiply, *map(self.value, expr.args))
            case sp.MatPow():
                rows, times = _square(self.rows(expr.base)), whole(self.number(expr.exp))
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
                return self._of_rows(expr, self.rows(expr.args[0]))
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

    def _derivative_of_any_shape(self, node: sp.Derivative) -> Value:
        if not any(map(shape, node.variables)):
            return self._derivative(node.expr, node.variables)
        return self._table(
            node, lambda r, c: self._derivative(*entry_of_derivative(node, S(r), S(c)))
        )

    def _derivative(self, expr: Expr, variables: Sequence[Expr]) -> Value:
        if not variables:
            return self.value(expr)
        *inner, by = variables
        is_entry = isinstance(by, MatrixElement) and by.parent.is_symbol
        if self.model.chance.laws or head_of(by) in self.model.chance.random:
            raise Unknown
        if by.is_integer or not (is_entry or isinstance(by, sp.Symbol | sp.Indexed)):
            raise Unknown
        return self._slope(self.slot(by), lambda moved: moved._derivative(expr, inner))

    def _slope(self, slot: Slot, function: Callable[[Evaluator], Value]) -> Value:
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
            close = math.intervals.mpf(2) ** -(bits // 4)
            if fine.a > 0 and fine.a >= (coarse * (1 - close)).b:
                raise Undefined  # the two sides do not close in on each other: a kink or a jump
            spread = max(abs(slope - slopes[2]).b for slope in slopes)
            if spread > (close * (1 + abs(slopes[2]))).b:
                raise Unknown  # the quotients have not settled, as for |x|**1.001 at 0
            return slopes[2] + math.intervals.mpf([-16, 16]) * spread

        return each(enclose, here, *there)
