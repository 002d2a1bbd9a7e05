"""The half of the checker that proves. Everything that must be trusted is in this folder."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import sympy as sp
from sympy import Basic, Expr, S

from ...expressions import (
    NONNEGATIVE,
    ONE_BY_ONE,
    ZERO,
    Comparison,
    InputError,
    OutOfScope,
    ranges,
    raw,
    shape,
    walk,
)
from .algebra import Form, nested_atoms
from .functions import record
from .matrices import IDENTITY, Matrix, combine
from .powers import ABS
from .reading import Reader, places
from .scope import Scope
from .signs import assume
from .spelling import Speller
from .tactics import prove
from .trees import add, condition_on, minus


class Attempt:
    """One attempt to prove `claim` from `hypotheses`. Making it computes the normal form."""

    def __init__(self, claim: Comparison, hypotheses: tuple[Comparison, ...]) -> None:
        self.claim, self.reader = claim, Reader(Scope())
        for hypothesis in sorted(hypotheses, key=_reading_order):
            self._assume(hypothesis)
        sizes = [shape(side) or ONE_BY_ONE for side in (claim.left, claim.right)]
        left, right = ([self.reader.form(S(count)) for count in size] for size in sizes)
        self.same_shape, self.size = left == right, left
        self.words: Matrix = {}
        self.differences: list[Form] = []
        if self.same_shape and left == [1, 1] and not any(map(shape, (claim.left, claim.right))):
            self.differences = [self.reader.form(minus(claim.left, claim.right))]
        elif self.same_shape:
            if claim.signs != ZERO and left != [1, 1]:
                raise OutOfScope("matrices have no sign")
            self.words = self._difference(self.reader, claim)
            self.differences = self._entries(self.words)

    @property
    def unmet(self) -> tuple[Basic, ...]:
        """The side conditions that could not be shown."""
        return tuple(dict.fromkeys(self.reader.unmet))

    def cancels(self) -> bool:
        """Whether the normal form alone settles the claim."""
        return self._ready() and 0 in self.claim.signs and all(d == 0 for d in self.differences)

    def succeeds(self) -> bool:
        if not self._ready():
            return False
        reader, claim = self.reader, self.claim
        if claim.signs != ZERO and reader.signs(_unshared(claim)) <= claim.signs:
            return self._ready()
        if any(not words for words in self._without_outer_inverses()) and claim.signs == ZERO:
            return True
        return all(prove(reader.scope, form, claim.signs) for form in self.differences)

    def leftover(self) -> Expr | None:
        spell = Speller(self.claim.left, self.claim.right)
        return next((spell(form) for form in self.differences if form != 0), None)

    def helpful_conditions(self) -> tuple[Basic, ...]:
        """Conditions that might be all that is missing."""
        spell = Speller(self.claim.left, self.claim.right)
        moduli = [
            a.parts[0] for form in self.differences for a in nested_atoms(form) if a.family is ABS
        ]
        forms = [*self.reader.scope.ledger.missed_signs, *moduli]
        return tuple(dict.fromkeys(condition_on(spell(form), NONNEGATIVE) for form in forms))

    def _ready(self) -> bool:
        return self.same_shape and not self.reader.unmet

    def _entries(self, words: Matrix) -> list[Form]:
        algebra = self.reader.matrices
        return [algebra.entry(words, *place) for place in places(algebra.scope, *self.size)]

    def _without_outer_inverses(self) -> Iterator[Matrix]:
        """If A and B are invertible, A·M·B = 0 only for M = 0."""
        ends = (dict.fromkeys(word[end] for word in self.words if word) for end in (0, -1))
        lefts, rights = ([IDENTITY, *(x.undone for x in end if x.inverts)] for end in ends)
        for left, right in product(lefts, rights) if self.words else ():
            yield self.reader.matrices.times(left, self.words, right)

    @staticmethod
    def _difference(reader: Reader, sides: Comparison) -> Matrix:
        right = reader.matrices.scaled(reader.matrix(sides.right), S.NegativeOne)
        return reader.matrices.reduce(combine([reader.matrix(sides.left), right]))

    def _assume(self, hypothesis: Comparison) -> None:
        reader, left = self.reader, hypothesis.left
        general = {symbol: reader.scope.fresh_index() for symbol in hypothesis.for_all}
        nodes = list(walk(left, hypothesis.right))
        if (wider := any(map(_is_wider, nodes))) or ranges(left, hypothesis.right):
            trial = Reader(reader.scope.child(), general, [], [*reader.equations], reader.symmetric)
            self._difference(trial, hypothesis)
            if trial.unmet if wider else trial.unneeded:
                return  # leaving a hypothesis unused is always sound
        # Elsewhere, a hypothesis that holds is defined, so its side conditions hold too.
        local = Reader(reader.scope, general, [], reader.equations, reader.symmetric)
        size = shape(left)
        if size and hypothesis.signs == ZERO and not general:
            if isinstance(left, sp.MatrixSymbol) and hypothesis.right == raw(sp.Transpose, left):
                reader.symmetric.add(left)
            local.matrices.declare_zero(self._difference(local, hypothesis))
        if size in (None, ONE_BY_ONE):
            form = local.form(minus(left, hypothesis.right))
            scope = assume(reader.scope, form, hypothesis.signs, tuple(general.values()))
            if scope is None:
                raise InputError(
                    f"The condition {hypothesis.relation()} contradicts the other conditions or "
                    "its symbols' assumptions, so it would prove anything. Remove or correct it."
                )
            self.reader = reader.knowing(scope)


def _terms(expr: Expr) -> list[Expr]:
    return [term for part in expr.args for term in _terms(part)] if expr.is_Add else [expr]


def _unshared(claim: Comparison) -> Expr:
    """left − right as it is written, without the terms that stand on both sides."""
    left, right = (Counter(_terms(side)) for side in (claim.left, claim.right))
    return minus(add(*(left - right).elements()), add(*(right - left).elements()))


def _is_wider(node: Basic) -> bool:
    """Whether it can have a value where its side conditions fail."""
    return record(node).wider or isinstance(node, sp.Derivative)


def _reading_order(hypothesis: Comparison) -> tuple[list[bool], bool]:
    """Simple hypotheses come first, since reading the others may need them."""
    nodes = list(walk(hypothesis.left, hypothesis.right))
    kinds = sp.Inverse, sp.Determinant, sp.Sum | sp.Product
    late = [
        any(map(_is_wider, nodes)),
        *(any(isinstance(n, kind) for n in nodes) for kind in kinds),
    ]
    return late, not isinstance(hypothesis.right, sp.Transpose)
