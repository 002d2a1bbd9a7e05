"""Seeded points that honour the symbols' assumptions and the hypotheses."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from random import Random

import sympy as sp
from sympy import Basic

from ...expressions import ZERO, Comparison, declared_signs, is_member, mentions, shape, walk
from .arithmetic import Arithmetic, Number, Undefined, Unknown, possible_signs, sign
from .evaluation import Evaluator, Heads, Slot, each, flat
from .outcomes import Model, Spread

REPAIRS = 24
MAX_CASES = 500
SIMPLE = [Fraction(x) for x in (0, 1, 2, -1, 3, -2, "1/2")]
ORDINARY = [Fraction(x) for x in (2, 3, 5, 4, -2, -3, -1)]
ORDINARY += [Fraction(x) for x in ("1/2", "1/3", "3/2", "2/3", "1/4", "-1/2", "-5/2")]
_MARGINS = [Fraction(1, k) for k in (1, 2, 10, 1000)]
# A hypothesis, with a value for each index that it is stated for.
Case = tuple[Comparison, tuple[int | Fraction, ...]]


def allows(variable: Basic, value: Number) -> bool:
    """Whether the assumptions of a symbol, array or function admit `value`."""
    if isinstance(variable, sp.MatrixSymbol | Spread):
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


def _is_negligible(x: Number) -> bool:
    """The moments of a normal vector are rational, though its nodes are not."""
    return not isinstance(x, Fraction) and abs(x).b < 2.0**-70


def _cases(hypotheses: tuple[Comparison, ...], places: set[int | Fraction]) -> Iterator[Case]:
    """Each hypothesis at every subscript that can bear on the entries at `places`."""
    if offset := max(
        map(_largest_offset, hypotheses), default=0
    ):  # y[i] < y[i + 1] links those between
        if max(places) - min(places) + offset > 20:
            raise Unknown
        places = places.union(range(int(min(places)) - offset, int(max(places)) + offset + 1))
    for hypothesis in hypotheses:
        if len(places) ** len(hypothesis.for_all) > MAX_CASES:
            raise Unknown
        for choice in product(sorted(places), repeat=len(hypothesis.for_all)):
            yield hypothesis, choice


def _largest_offset(hypothesis: Comparison) -> int:
    """The largest c in a subscript i ± c, where the hypothesis is stated for all i."""
    nodes = walk(hypothesis.left, hypothesis.right) if hypothesis.for_all else ()
    subscripts = [i for node in nodes if is_member(node) for i in node.args[1:]]
    split = [i.as_coeff_Add() for i in subscripts if i.has(*hypothesis.for_all)]
    if not all(shift.is_Integer and index in hypothesis.for_all for shift, index in split):
        raise Unknown
    return max((abs(int(shift)) for shift, _ in split), default=0)


@dataclass
class Point:
    """Values for the slots, each drawn when it is first read."""

    math: Arithmetic
    heads: Heads
    random: Random
    pool: list[Fraction]
    # Sizes and subscripts have small pools of their own.
    counts: dict[Basic, list[Fraction]]
    model: Model
    values: dict[Slot, Number] = field(default_factory=dict)
    touched: dict[Slot, None] = field(default_factory=dict)
    # The entries of random arrays that were read. Not every one has a value of its own.
    drawn: set[Slot] = field(default_factory=set)
    # Values at which an equation is known to hold, though intervals alone cannot show it.
    roots: dict[Case, dict[Slot, Number]] = field(default_factory=dict)

    # The equations, slots and values from which solving has failed, and would again.
    dead_ends: set[Hashable] = field(default_factory=set)

    def evaluator(self) -> Evaluator:
        """A fresh evaluator, whose reads are recorded in `touched` and `drawn`."""
        self.touched, self.drawn = {}, set()
        return Evaluator(self.math, self._read, self.heads, model=self.model, drawn=self.drawn)

    def places(self) -> set[int | Fraction]:
        """The subscripts that the last evaluator has read."""
        return {k for slot in (*self.touched, *self.drawn) for k in slot[1:]}

    def unchanged(self, before: dict[Slot, Number]) -> bool:
        return all(self.values[slot] is value for slot, value in before.items())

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

    def _gap(self, case: Case) -> list[Number]:
        """Numbers that all have the hypothesis's signs exactly when it holds."""
        (hypothesis, choice), evaluator = case, self.evaluator()
        for index, value in zip(hypothesis.for_all, choice, strict=True):
            evaluator.local[(index,)] = Fraction(value)
        if not self.model.chance.varies(hypothesis.left, hypothesis.right):
            return self._gap_of(hypothesis, evaluator)
        laws = self.model.chance.laws
        if any(
            law.law != "Bernoulli" for h, law in laws.items() if mentions(hypothesis.relation(), h)
        ):
            raise Unknown  # a few nodes cannot show that it holds at every outcome
        outcomes = evaluator.each_outcome(partial(self._gap_of, hypothesis))
        return [x for _, gap in outcomes for x in gap]

    def _gap_of(self, hypothesis: Comparison, evaluator: Evaluator) -> list[Number]:
        if hypothesis.definite:  # Sylvester's criterion
            rows = evaluator.rows(hypothesis.left.arg)
            every = range(len(rows))
            kept: list[Sequence[int]] = [every[: k + 1] for k in every]
            if 0 in hypothesis.signs:
                kept = [chosen for k in every for chosen in combinations(every, k + 1)]
            minors = ([[rows[r][c] for c in chosen] for r in chosen] for chosen in kept)
            return [self.math.eliminate(minor, len(minor))[2] for minor in minors]
        left, right = evaluator.value(hypothesis.left), evaluator.value(hypothesis.right)
        return flat(each(lambda a, b: self.math.add(a, -b), left, right))

    def _holds(self, case: Case) -> bool:
        with suppress(Undefined, Unknown):
            gap = self._gap(case)
            if case in self.roots and self.unchanged(self.roots[case]):
                return True
            if case[0].signs == ZERO and any(head.is_Matrix for head in self.model.chance.laws):
                gap = [Fraction(0) if _is_negligible(x) else x for x in gap]
            return all(sign(x) in case[0].signs for x in gap)
        return False

    def honours(self, hypotheses: tuple[Comparison, ...], repair: bool) -> bool:
        """Whether they hold for what was last read. A repair changes only what one reads."""
        places = self.places() or {1}
        general = any(hypothesis.for_all for hypothesis in hypotheses)
        for attempt in range(REPAIRS):
            intact, checked = True, set(places)
            for case in _cases(hypotheses, checked):
                holds = self._holds(case)
                if general and not _largest_offset(case[0]):
                    places |= self.places()  # what one reads, the others must hold for
                if not holds and not repair:
                    return False
                if not holds:
                    intact = False
                    self._repair(case, attempt)
            if intact and places == checked:
                return True
        return False

    def _repair(self, case: Case, attempt: int) -> None:
        hypothesis, slots = case[0], [s for s in reversed(self.values) if s in self.touched]
        unknowns = [slot for slot in slots if slot[0] not in self.counts] or slots
        is_equation, last_resort = hypothesis.signs == ZERO, attempt % 8 == 7
        # A redraw would undo the moments that other equations have settled.
        on_moments = is_equation and bool(self.model.chance.random) and not last_resort
        if hypothesis.definite and not last_resort:  # a heavy diagonal makes a matrix definite
            for slot in unknowns:
                if len(slot) == 3 and slot[1] == slot[2]:
                    self.values[slot] = abs(self.values[slot]) + 3
        elif slots and (on_moments or (attempt % 2 == 0 and (is_equation or attempt > 2))):
            heads = list(dict.fromkeys(slot[0] for slot in unknowns))
            self.random.shuffle(heads)
            for head in heads if is_equation else heads[:1]:
                if self._solve(case, [slot for slot in unknowns if slot[0] == head]):
                    return
        elif is_equation and attempt % 4 == 1 and shape(hypothesis.left):
            entries = [slot for slot in unknowns if isinstance(slot[0], sp.MatrixSymbol)]
            size = 1 + max((max(list(slot)[-2:]) for slot in entries), default=0)
            shift = attempt == 1  # a rotation is orthogonal, and the identity meets most equations
            for slot in entries:
                row, column = list(slot)[-2:]
                self.values[slot] = Fraction((row + shift) % size == column)
        else:
            wide = SIMPLE + ORDINARY + self.pool if attempt % 4 == 1 else SIMPLE[:2] + self.pool
            for slot in slots if last_resort else unknowns:
                if len(unknowns) == 1 or self.random.random() < 0.7:
                    small = self.counts.get(slot[0])
                    pool = [*small, *SIMPLE[1:3], Fraction(4)] if small else wide
                    self.values[slot] = self._draw(slot[0], pool)

    def _solve(self, case: Case, moving: list[Slot]) -> bool:
        start = case, tuple(moving), tuple(self.values.values())
        if start in self.dead_ends:
            return False
        for method in self._solve_linear, self._solve_by_secants:
            before = dict(self.values)
            with suppress(Undefined, Unknown):
                method(case, moving)
                if all(allows(slot[0], self.values[slot]) for slot in moving) and self._holds(case):
                    return True
            self.values.update(before)
        if case[0].signs == ZERO:  # an inequality gets a new margin each time
            self.dead_ends.add(start)
        return False

    def _gap_at(self, case: Case, slot: Slot, value: Number) -> list[Number]:
        original, self.values[slot] = self.values[slot], value
        try:
            return self._gap(case)
        finally:
            self.values[slot] = original

    def _solve_linear(self, case: Case, slots: list[Slot]) -> None:
        """Move `slots` to where the hypothesis would hold if it were linear in them."""
        math, base = self.math, self._gap(case)
        # A small margin may be all that another hypothesis leaves.
        target = max(case[0].signs, key=abs) * self.random.choice(_MARGINS)
        moved = [self._gap_at(case, slot, math.add(self.values[slot], SIMPLE[1])) for slot in slots]
        system = [
            [*(math.add(x, -here) for x in there), math.add(target, -here)]
            for here, *there in zip(base, *moved, strict=False)
        ]
        if self.model.chance.laws:  # a guess, which `_holds` then tests
            system = [[math.middle(x).limit_denominator(10**6) for x in row] for row in system]
        rows, pivots, _ = math.eliminate(system, len(slots))
        for column, row in zip(pivots, rows, strict=False):
            if not isinstance(row[-1], Fraction):
                raise Unknown
            self.values[slots[column]] = math.add(self.values[slots[column]], row[-1])

    def _solve_by_secants(self, case: Case, slots: list[Slot]) -> None:
        """Enclose a root of one equation in one slot."""
        math, slot = self.math, slots[0]
        if case[0].signs != ZERO:
            raise Unknown
        entries = list(map(math.middle, self._gap(case)))
        worst = entries.index(max(entries, key=abs))
        # Several equations are met only at a short fraction, which few digits identify.
        width = Fraction(2**20, 2**math.intervals.prec) if len(entries) == 1 else Fraction(1, 10**4)

        def gap(value: Number) -> list[Number]:
            return self._gap_at(case, slot, value)[worst:]

        x = math.middle(self.values[slot])
        step, height = Fraction(1, 8), math.middle(gap(x)[0])
        for _ in range(24):
            x, last = math.middle(x + step), height
            height = math.middle(gap(x)[0])
            if height == last or abs(step := step * height / (last - height)) < width / 2:
                break
        self.values[slot] = x.limit_denominator(100)
        # An expression that has a value on the whole of an interval is continuous there.
        if (
            len(entries) == 1
            and not self._holds(case)
            and sign(gap(x - width)[0]) * sign(gap(x + width)[0]) < 0
        ):
            self.values[slot] = math.add(x, math.multiply(width, math.intervals.mpf([-1, 1])))
            self._gap(case)
            self.roots[case] = {read: self.values[read] for read in self.touched}
