"""Seeded points that honour the symbols' assumptions and the hypotheses."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random

import sympy as sp
from sympy import Basic

from ..language import ZERO, Comparison, declared_signs
from .arithmetic import Arithmetic, Number, Undefined, Unknown, possible_signs, sign
from .evaluation import Evaluator, Slot, each, flat

REPAIRS = 40
SIMPLE = [Fraction(x) for x in ("0", "1", "2", "-1", "3", "-2", "1/2")]
ORDINARY = [Fraction(x) for x in ["2", "3", "5", "4", "-2", "-3", "-1", "1/2", "1/3", "3/2", "2/3", "1/4", "-1/2", "-5/2"]]


def allows(variable: Basic, value: Number) -> bool:
    """Whether the assumptions of a symbol, array or function admit `value`."""
    if isinstance(variable, sp.MatrixSymbol):
        return True
    if isinstance(variable, sp.FunctionClass):
        variable = variable(0)
    if not possible_signs(value) <= declared_signs(variable):
        return False
    if not isinstance(value, Fraction):
        return not variable.is_rational
    if variable.is_integer is not None and variable.is_integer != (value.denominator == 1):
        return False
    if not variable.is_integer:
        return variable.is_rational is not False and variable.is_real is not False
    kinds = ("even", "odd", "prime", "composite")
    pairs = (
        (getattr(variable, f"is_{k}"), getattr(sp.Integer(int(value)), f"is_{k}")) for k in kinds
    )
    return all(declared in (None, actual) for declared, actual in pairs)


class Point:
    """Values for the slots, each drawn when it is first read."""

    def __init__(
        self, math: Arithmetic, seed: int, pool: list[Fraction], counts: dict[Basic, list[Fraction]]
    ) -> None:
        self.math, self.random, self.pool, self.counts = math, Random(seed), pool, counts
        self.values: dict[Slot, Number] = {}
        self.touched: dict[Slot, None] = {}

    def evaluator(self) -> Evaluator:
        """A fresh evaluator, whose reads are recorded in `touched`."""
        self.touched = {}
        return Evaluator(self.math, self._read)

    def _read(self, slot: Slot) -> Number:
        self.touched[slot] = None
        if slot not in self.values:
            self.values[slot] = self._draw(slot[0], self.counts.get(slot[0], self.pool))
        return self.values[slot]

    def _draw(self, variable: Basic, pool: list[Fraction]) -> Fraction:
        for choices in pool, ORDINARY + SIMPLE:
            for value in self.random.sample(choices, len(choices)):
                if allows(variable, value):
                    return value
        raise Unknown

    def _instances(self, hypothesis: Comparison, seen: list[Slot]) -> Iterator[dict[Slot, Number]]:
        subscripts = {subscript for slot in seen for subscript in slot[1:]}
        entries = sp.Tuple(hypothesis.left, hypothesis.right).atoms(sp.Indexed)
        offsets = {int(i.as_coeff_Add()[0]) for entry in entries for i in entry.indices if i.is_Add}
        places = sorted({s - offset for s in subscripts for offset in offsets | {0}})
        for choice in product(places, repeat=len(hypothesis.for_all)):
            yield {(index,): k for index, k in zip(hypothesis.for_all, choice, strict=True)}

    def _gap(self, hypothesis: Comparison, local: dict[Slot, Number]) -> list[Number]:
        """Numbers that all have the hypothesis's signs exactly when it holds."""
        evaluator = self.evaluator()
        evaluator.local = local
        if hypothesis.definite:  # Sylvester's criterion
            rows = evaluator.value(hypothesis.left.arg)
            return [self.math.eliminate(rows[:k], k)[2] for k in range(1, len(rows) + 1)]
        left, right = evaluator.value(hypothesis.left), evaluator.value(hypothesis.right)
        if hypothesis.signs == ZERO and isinstance(hypothesis.left, sp.Symbol):
            # A variable that `_solve` set to an irrational value holds that very interval.
            if getattr(left, "_mpi_", 0) == getattr(right, "_mpi_", 1):
                return [Fraction(0)]
        return flat(each(lambda a, b: self.math.add(a, -b), left, right))

    def honours(self, hypotheses: tuple[Comparison, ...], seen: list[Slot], repair: bool) -> bool:
        """Whether the hypotheses hold. To repair one, change only the values that it reads."""
        cases = [(h, local) for h in hypotheses for local in self._instances(h, seen)]
        for attempt in range(REPAIRS if repair else 1):
            intact = True
            for hypothesis, local in cases:
                with suppress(Undefined, Unknown):
                    if all(sign(x) in hypothesis.signs for x in self._gap(hypothesis, local)):
                        continue
                intact = False
                if repair:
                    self._repair(hypothesis, local, attempt)
            if intact:
                return True
        return False

    def _repair(self, hypothesis: Comparison, local: dict[Slot, Number], attempt: int) -> None:
        slots = list(self.touched)
        unknowns = [slot for slot in slots if slot[0] not in self.counts] or slots
        if not slots:
            return
        if hypothesis.signs == ZERO and attempt % 2 == 0:
            chosen = self.random.choice(unknowns)[0]
            with suppress(Undefined, Unknown):
                self._solve(hypothesis, local, [slot for slot in unknowns if slot[0] == chosen])
            return
        wide = (
            SIMPLE + ORDINARY + self.pool
            if attempt % 4 == 1
            else [Fraction(k) for k in (0, 1)] + self.pool
        )
        for slot in slots if attempt % 8 == 7 else unknowns:
            if len(unknowns) == 1 or self.random.random() < 0.7:
                small = self.counts.get(slot[0])
                self.values[slot] = self._draw(
                    slot[0], [*small, *SIMPLE[1:3], Fraction(4)] if small else wide
                )

    def _solve(self, hypothesis: Comparison, local: dict[Slot, Number], slots: list[Slot]) -> None:
        """Move `slots` to where the equation would hold if it were linear in them."""
        math, gap = self.math, partial(self._gap, hypothesis, local)
        if isinstance(hypothesis.left, sp.Symbol) and slots == [(hypothesis.left,)]:
            solution = {slots[0]: self.evaluator().number(hypothesis.right)}
        else:
            base, columns = gap(), []
            for slot in slots:
                self.values[slot] += 1
                try:
                    columns.append([math.add(a, -b) for a, b in zip(gap(), base, strict=False)])
                finally:
                    self.values[slot] -= 1
            system = [list(row) for row in zip(*columns, base, strict=False)]
            rows, pivots, _ = math.eliminate(system, len(slots))
            moves = zip(pivots, rows, strict=False)
            solution = {slots[k]: math.add(self.values[slots[k]], -row[-1]) for k, row in moves}
            if not all(isinstance(value, Fraction) for value in solution.values()):
                return
        if all(allows(slot[0], value) for slot, value in solution.items()):
            self.values.update(solution)
