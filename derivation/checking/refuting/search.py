"""Look for a counterexample, and make the one that is found as plain as possible."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr
from sympy.matrices.expressions.matexpr import MatrixElement

from ..inputs import free_variables
from ..language import Comparison, walk
from .arithmetic import Arithmetic, Undefined, Unknown, possible_signs
from .evaluation import Slot, Value, each, flat
from .points import ORDINARY, SIMPLE, Point, allows

_LARGE = [Fraction(x) for x in (10, -10, 50, -50, 10**4, -(10**4), "1/100", "-1/100", "9/10")]
_arithmetic = lru_cache(maxsize=8)(Arithmetic)


@dataclass(frozen=True)
class Counterexample:
    """Values at which a step fails.

    Attributes:
        values: The value of each symbol, array entry and matrix.
        left: The left side's value there, or `None` where it is undefined.
        right: The same for the right side. A value that is not rational is a `Float`.
    """

    values: dict[Expr, Expr]
    left: Expr | None
    right: Expr | None

    def __str__(self) -> str:
        def text(value: Expr | None) -> str:
            if isinstance(value, sp.MatrixBase):
                return f"{value.tolist()} ({value.rows}×{value.cols})"
            return "undefined here" if value is None else str(value)

        at = ", ".join(f"{name} = {text(value)}" for name, value in self.values.items())
        sides = f"the left side is {text(self.left)} and the right side is {text(self.right)}"
        return f"at {at}, {sides}" if at else sides


@dataclass(frozen=True)
class _Failure:
    slots: list[Slot]
    left: Value | None
    right: Value | None


class Search:
    """Tries points in a fixed order: ordinary ones, then edges and large sizes."""

    def __init__(self, claim: Comparison, hypotheses: tuple[Comparison, ...]) -> None:
        self.claim, self.hypotheses = claim, hypotheses
        sides = [side for part in (claim, *hypotheses) for side in (part.left, part.right)]
        nodes = list(walk(*sides))
        numbers = [Fraction(node.p, node.q) for node in nodes if isinstance(node, sp.Rational)]
        bits = max((max(abs(x.numerator), x.denominator).bit_length() for x in numbers), default=0)
        order = sum(len(node.variables) for node in nodes if isinstance(node, sp.Derivative))
        self.math = _arithmetic(min(4096, 128 * (1 + bits // 32) * 4 ** min(max(order - 1, 0), 2)))
        self.landmarks = [s * x + k for x in numbers[:20] for s in (1, -1) for k in (-1, 0, 1)]
        self.sizes = _variables(
            *(limit[1:] for n in nodes if isinstance(n, sp.Sum | sp.Product) for limit in n.limits),
            *(
                node.shape
                for node in nodes
                if isinstance(node, sp.MatrixSymbol | sp.Identity | sp.ZeroMatrix | sp.OneMatrix)
            ),
        )
        entries = (node for node in nodes if isinstance(node, sp.Indexed | MatrixElement))
        self.subscripts = _variables(*(entry.args[1:] for entry in entries))
        # Whether any point was found at which the hypotheses hold.
        self.witnessed = not hypotheses

    def run(self, rounds: range) -> Counterexample | None:
        for seed in rounds:
            point = self._point(seed)
            if failure := self._test(point, repair=True):
                return self._report(point, self._shrink(point, failure))
        return None

    def _point(self, seed: int) -> Point:
        pools = (ORDINARY, SIMPLE + ORDINARY, SIMPLE, self.landmarks + SIMPLE, _LARGE + ORDINARY)
        counts = {
            index: [Fraction(k) for k in (1, 2, 3, 0)[: 2 + seed]] for index in self.subscripts
        }
        for place, size in enumerate(self.sizes):
            if seed < 2:  # never all equal, and never only 1
                choices = [(2, 3, 1)[(place + seed) % (2 + seed)] if seed else 3 - place % 2]
            elif seed % 8 == 7:
                choices = [7 + seed // 8] if place == seed // 8 % len(self.sizes) else [1, 2]
            else:
                choices = [0, 1, 1, 2, 2, 3, 4]
            counts[size] = [Fraction(k) for k in choices]
        return Point(self.math, seed, pools[seed % 5], counts)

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
                seen, before = list(point.touched), dict(point.values)
                if not point.honours(self.hypotheses, seen, repair):
                    return None
                if all(point.values[slot] is value for slot, value in before.items()):
                    self.witnessed = True
                    return found if found and self._fails(found) else None
        except Unknown:
            pass
        return None

    def _fails(self, found: _Failure) -> bool:
        if found.left is None or found.right is None:
            return found.left is not found.right
        try:
            gaps = each(lambda a, b: self.math.add(a, -b), found.left, found.right)
        except Undefined:
            return True  # the shapes differ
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

    def _report(self, point: Point, failure: _Failure) -> Counterexample:
        values: dict[Expr, Expr] = {}
        for head, *subscripts in sorted(
            failure.slots, key=lambda s: (s[0] not in self.sizes, len(s), str(s[0]), s[1:])
        ):
            if isinstance(head, sp.MatrixSymbol):
                values[head] = self._exact(point.evaluator().value(head), 6)
            else:
                parts = tuple(map(sp.Rational, subscripts))
                name = (
                    head[parts]
                    if isinstance(head, sp.IndexedBase)
                    else head(*parts)
                    if parts
                    else head
                )
                values[name] = self._exact(point.values[(head, *subscripts)], 6)
        digits = 6
        while True:  # enough digits to show the difference
            left, right = (
                None if v is None else self._exact(v, digits) for v in (failure.left, failure.right)
            )
            if digits > self.math.intervals.dps or not _look_alike(left, right, digits):
                return Counterexample(values, left, right)
            digits *= 2

    def _exact(self, value: Value, digits: int) -> Expr:
        if isinstance(value, list):
            return sp.ImmutableMatrix([[self._exact(x, digits) for x in row] for row in value])
        if (
            isinstance(value, Fraction)
            and max(abs(value.numerator), value.denominator) < 10**digits
        ):
            return sp.Rational(value)
        value = self.math.interval(value)
        if 0 in value:
            return sp.Float(0)
        return sp.Float(self.math.floats.make_mpf(value.mid._mpi_[0]), digits)


def _undefined(failure: _Failure) -> bool:
    return failure.left is None or failure.right is None


def _look_alike(left: Expr | None, right: Expr | None, digits: int) -> bool:
    if left is None or right is None or (left.is_Rational and right.is_Rational):
        return False
    return str(left.evalf(digits - 1)) == str(right.evalf(digits - 1))


def _variables(*groups: tuple[Basic, ...]) -> list[Basic]:
    found = free_variables(sp.Tuple(*(part for group in groups for part in group)))
    return sorted(found, key=str, reverse=True)
