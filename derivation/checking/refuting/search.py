"""Look for a counterexample, and make the one that is found as plain as possible."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from random import Random
from typing import Any

import sympy as sp
from sympy import Basic, Expr
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    ZERO,
    Chance,
    Comparison,
    Expectation,
    MatrixSample,
    Variance,
    free_variables,
    is_member,
    size_variables,
    walk,
)
from .arithmetic import Arithmetic, Undefined, Unknown, possible_signs
from .evaluation import MAX_ORDER, Heads, Slot, Value, each, flat, order
from .outcomes import Model, Spread
from .points import ORDINARY, SIMPLE, Point, allows

PATIENCE = 12  # points to try before giving up on hypotheses that none has met
_LARGE = [Fraction(x) for x in (10, -10, 50, -50, 10**4, -(10**4), "1/100", "-1/100", "9/10")]
_CERTAIN = Chance()
_arithmetic = lru_cache(maxsize=8)(Arithmetic)


@dataclass(frozen=True)
class Counterexample:
    """Values at which a step fails.

    Attributes:
        values: The value of each symbol, array entry and matrix.
        left: The left side's value there, or `None` where it is undefined.
        right: The same for the right side. A value that is not rational is a `Float`.
        outcomes: For random variables, a table: each probability, with their values.
    """

    values: dict[Expr, Expr]
    left: Expr | None
    right: Expr | None
    outcomes: tuple[tuple[Expr, dict[Expr, Expr]], ...] = ()

    def __str__(self) -> str:
        return self.describe(str)

    def describe(self, show: Callable[[Expr], str]) -> str:
        def text(value: Expr | None) -> str:
            if isinstance(value, sp.MatrixBase):
                return f"{value.tolist()} ({value.rows}×{value.cols})"
            return "undefined here" if value is None else str(value)

        def listed(values: dict[Expr, Expr]) -> str:
            return ", ".join(f"{show(name)} = {text(value)}" for name, value in values.items())

        table = "; ".join(f"{listed(row)} with probability {p}" for p, row in self.outcomes)
        parts = (
            f"at {listed(self.values)}" if self.values else "",
            f"where {table}" if table else "",
            f"the left side is {text(self.left)} and the right side is {text(self.right)}",
        )
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class _Failure:
    slots: list[Slot]
    left: Value | None
    right: Value | None


class Search:
    """Tries points in a fixed order: ordinary ones, then edges and large sizes."""

    def __init__(
        self, claim: Comparison, hypotheses: tuple[Comparison, ...], chance: Chance = _CERTAIN
    ) -> None:
        hypotheses = tuple(h for h in hypotheses if not _is_met_by_drawing(h, chance))
        self.claim, self.hypotheses, self.chance = claim, hypotheses, chance
        sides = [side for part in (claim, *hypotheses) for side in (part.left, part.right)]
        nodes = list(walk(*sides))
        numbers = [Fraction(node.p, node.q) for node in nodes if isinstance(node, sp.Rational)]
        bits = max((max(abs(x.numerator), x.denominator).bit_length() for x in numbers), default=0)
        self.order = min(_nesting(nodes), MAX_ORDER)
        self.fineness, self.heads = min(1 + bits // 32, 32), Heads(chance.random)
        self.landmarks = [s * x + k for x in numbers[:20] for s in (1, -1) for k in (-1, 0, 1)]
        self.landmarks += [(a + b) / 2 for a, b in pairwise(sorted(set(numbers[:20])))]
        self.has_matrices = any(isinstance(node, sp.MatrixSymbol) for node in nodes)
        self.sizes = _in_order(size_variables(*sides))
        entries = (node for node in nodes if is_member(node) or isinstance(node, MatrixElement))
        self.subscripts = _in_order(free_variables(*(k for e in entries for k in e.args[1:])))
        self.supposed: Collection[Basic] = ()
        # Whether any point was found at which the hypotheses hold.
        self.witnessed = not hypotheses

    def run(self, rounds: range) -> Counterexample | None:
        for seed in rounds:
            if seed >= PATIENCE and not self.witnessed:
                break
            point = self._point(seed)
            if failure := self._test(point, repair=True):
                failure = self._shrink(point, failure)
                if self.order:  # a difference quotient misses what is narrower than its step
                    point = replace(point, math=self._math(max(8 // self.order**2, 1)))
                    failure = self._test(point, repair=False)
                if failure:
                    with suppress(Unknown):
                        return self._report(point, failure)
        return None

    def samples(self, rounds: range, whole_pool: bool) -> Iterator[dict[Expr, Expr]]:
        """Ordinary values at which the hypotheses hold, for all that the claim's sides read."""
        pool = ORDINARY + SIMPLE + [Fraction(-1, 3), Fraction(-3, 2)] if whole_pool else ORDINARY
        for seed in rounds:
            point, self.witnessed = replace(self._point(seed), pool=pool), False
            self._test(point, repair=True)
            with suppress(Unknown):
                if self.witnessed:
                    yield self._report(point, self._sides(point), digits=30).values

    def _math(self, finer: int = 1) -> Arithmetic:
        step_bits = 32 * self.fineness * finer
        return _arithmetic(min(4 * step_bits * 3 ** max(self.order - 1, 0), 8192), step_bits)

    def _point(self, seed: int) -> Point:
        extreme = [self.landmarks + SIMPLE, _LARGE + ORDINARY]
        if self.order:  # no step of a difference quotient is fine enough for exp(10000)
            extreme[1] = [x for x in extreme[1] if abs(x) <= 50]
        # Entries that are mostly 0 make a matrix singular, which chance seldom does.
        sparse = [SIMPLE[0], *SIMPLE[:2]] if self.has_matrices and seed > 15 else SIMPLE
        pools = (ORDINARY, SIMPLE + ORDINARY, sparse, *extreme)
        counts = {
            index: [Fraction(k) for k in (1, 2, 3, 0)[: 2 + seed]] for index in self.subscripts
        }
        for place, size in enumerate(self.sizes):
            if seed < 2:  # never all equal, and never only 1
                choices = [(2, 3, 1)[(place + seed) % (2 + seed)] if seed else 3 - place % 2]
            elif seed % 8 == 7 and not self.chance.random:
                choices = [7 + seed // 8] if place == seed // 8 % len(self.sizes) else [1, 2]
            else:
                choices = [0, 1, 1, 2, 2, 3, 4]
            counts[size] = [Fraction(k) for k in choices]
        stated = any(isinstance(n, Expectation) for h in self.hypotheses for n in walk(h.left))
        kinds: Any = (
            ("own signs", "shared sign", "table") if stated else ("table", "table", "own signs")
        )
        model = Model(self.chance, kinds[seed % 3])
        return Point(self._math(), self.heads, Random(seed), pools[seed % 5], counts, model)

    def _sides(self, point: Point) -> _Failure:
        evaluator, values = point.evaluator(), list[Value | None]()
        for side in self.claim.left, self.claim.right:
            try:
                values.append(evaluator.value(side))
            except Undefined:
                values.append(None)
        return _Failure(list(point.touched), *values)

    def _test(self, point: Point, repair: bool) -> _Failure | None:
        try:
            for _ in range(4):
                try:
                    found = self._sides(point)
                except Unknown:
                    found = None
                before = dict(point.values)
                if not point.honours(self.hypotheses, repair):
                    return None
                if point.unchanged(before):
                    self.witnessed = True
                    return found if found and self._fails(point.math, found) else None
        except Unknown:
            pass
        return None

    def _fails(self, math: Arithmetic, found: _Failure) -> bool:
        if found.left is None or found.right is None:
            return found.left is not found.right
        try:
            gaps = each(lambda a, b: math.add(a, -b), found.left, found.right)
        except Undefined:
            return True  # the shapes differ
        if len(flat(gaps)) > 1 and self.claim.signs != ZERO:
            raise Unknown  # matrices have no sign
        return any(not possible_signs(gap) & self.claim.signs for gap in flat(gaps))

    def _shrink(self, point: Point, failure: _Failure) -> _Failure:
        for sizes_first in True, False:
            for slot in [s for s in failure.slots if (s[0] in point.counts) == sizes_first][:24]:
                original = point.values[slot]
                for value in [Fraction(k) for k in range(1, 4)] if sizes_first else SIMPLE[:4]:
                    if value == original:
                        break
                    if allows(slot[0], value):
                        point.values[slot] = value
                        smaller = self._test(point, repair=False)
                        # Two values that differ teach more than one that is undefined.
                        if smaller and _undefined(smaller) <= _undefined(failure):
                            failure = smaller
                            break
                        point.values[slot] = original
        return failure

    def _report(self, point: Point, failure: _Failure, digits: int = 6) -> Counterexample:
        values: dict[Expr, Expr] = {}
        # Where a conclusion fails, the case includes what its supposition speaks of.
        slots = {*failure.slots, *(slot for slot in point.values if slot[0] in self.supposed)}
        for slot in sorted(slots, key=lambda s: (s[0] not in self.sizes, len(s), str(s[0]), s[1:])):
            if slot[0] not in self.chance.random and not isinstance(slot[0], Spread):
                name = _name(slot)
                value = point.evaluator().value(name) if name.is_Matrix else point.values[slot]
                values[name] = _shown(point.math, value, digits)
        sides = failure.left, failure.right
        while True:  # enough digits to show the difference
            left, right = (None if v is None else _shown(point.math, v, digits) for v in sides)
            if digits > point.math.intervals.dps or not _look_alike(left, right, digits):
                return Counterexample(values, left, right, self._outcomes(point))
            digits *= 2

    def _outcomes(self, point: Point) -> tuple[tuple[Expr, dict[Expr, Expr]], ...]:
        """The joint distribution of the random variables whose own is not declared."""
        if not (tabled := self.chance.random - self.chance.laws.keys()):
            return ()
        evaluator = point.evaluator()
        for side in self.claim.left, self.claim.right:
            with suppress(Undefined):
                evaluator.value(side)
        names = sorted({_name(slot) for slot in evaluator.drawn if slot[0] in tabled}, key=str)
        rows: dict[tuple[Expr, ...], Expr] = {}
        for weight, row in point.evaluator().each_outcome(lambda at: list(map(at.value, names))):
            shown = tuple(_shown(point.math, value, 6) for value in row)
            rows[shown] = rows.get(shown, 0) + sp.Rational(weight)
        return tuple((p, dict(zip(names, row, strict=True))) for row, p in rows.items() if row)


def _is_met_by_drawing(hypothesis: Comparison, chance: Chance) -> bool:
    """The mean or the covariance that a normal vector is declared with."""
    return hypothesis.signs == ZERO and any(
        (hypothesis.left, hypothesis.right) == (moment(head), parameter)
        for head, law in chance.laws.items()
        if head.is_Matrix
        for moment, parameter in zip((Expectation, Variance), law.parameters, strict=False)
    )


def _name(slot: Slot) -> Expr:
    """The symbol, entry or whole matrix that a slot belongs to."""
    head, parts = slot[0], tuple(map(sp.Rational, slot[1:]))
    if isinstance(head, sp.MatrixSymbol):
        return MatrixSample(head, *parts[:-2]) if parts[:-2] else head
    if not parts:
        return head
    return head[parts] if isinstance(head, sp.IndexedBase) else head(*parts)


def _shown(math: Arithmetic, value: Value, digits: int) -> Expr:
    """A short fraction if the value is one, as far as the precision can tell; else a decimal."""
    if isinstance(value, list):
        return sp.ImmutableMatrix([[_shown(math, x, digits) for x in row] for row in value])
    enclosure = math.interval(value)
    if not isinstance(value, Fraction) and enclosure.delta < 1e-20:
        with suppress(Unknown):
            near = math.middle(value).limit_denominator(10**4)
            value = near if 0 in possible_signs(math.add(value, -near)) else value
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) < 10**digits:
        return sp.Rational(value)
    return sp.Float(math.floats.make_mpf(enclosure.mid._mpi_[0]), digits)


def _nesting(nodes: Iterable[Basic]) -> int:
    """The most derivatives that are taken of any one part."""
    found = (node for node in nodes if isinstance(node, sp.Derivative))
    return max((order(node) + _nesting(walk(node.expr)) for node in found), default=0)


def _undefined(failure: _Failure) -> bool:
    return failure.left is None or failure.right is None


def _look_alike(left: Expr | None, right: Expr | None, digits: int) -> bool:
    if left is None or right is None or (left.is_Rational and right.is_Rational):
        return False
    return str(left.evalf(digits - 1)) == str(right.evalf(digits - 1))


def _in_order(variables: Iterable[Basic]) -> list[Basic]:
    return sorted(variables, key=str, reverse=True)
