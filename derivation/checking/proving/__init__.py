"""The half of the checker that proves. Everything that must be trusted is in this folder."""

from collections import Counter
from dataclasses import replace
from functools import partial

import sympy as sp
from sympy import Basic, Expr, S

from ...expressions import (
    NONNEGATIVE,
    ONE_BY_ONE,
    VARIABLES,
    ZERO,
    Chance,
    Comparison,
    Contradiction,
    Distributed,
    Expectation,
    OutOfScope,
    is_matrix,
    ranges,
    raw,
    shape,
    walk,
)
from .algebra import SYMBOL, Form, indices, nested_atoms
from .functions import record
from .matrices import Matrix, combine
from .moments import Law
from .powers import ABS
from .reading import Reader, places
from .scope import Scope
from .signs import assume
from .spelling import Speller
from .tactics import prove
from .trees import add, condition_on, minus

_CERTAIN = Chance()


class Attempt:
    """One attempt to prove `claim` from `hypotheses`. Making it computes the normal form."""

    def __init__(
        self, claim: Comparison, hypotheses: tuple[Comparison, ...], chance: Chance = _CERTAIN
    ) -> None:
        scope = Scope()
        scope.ledger.chance = chance
        outcome = (
            scope.atom(SYMBOL, head=sp.Dummy("omega"), integer=True) if chance.random else S.Zero
        )
        self.claim, self.reader = claim, Reader(scope, outcome=outcome)
        for head, law in chance.laws.items():
            if not is_matrix(head):
                scope.ledger.laws[head] = Law(law.law, partial(self._parameters, law))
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
        if claim.signs == ZERO and not all(reader.matrices.without_outer_inverses(self.words)):
            return True
        return all(prove(reader.scope, form, claim.signs) for form in self.differences)

    def leftover(self) -> Expr | None:
        spell = Speller(self.reader.scope.ledger.chance.random, self.claim.left, self.claim.right)
        return next((spell(form) for form in self.differences if form != 0), None)

    def helpful_conditions(self) -> tuple[Basic, ...]:
        """Conditions that might be all that is missing."""
        spell = Speller(self.reader.scope.ledger.chance.random, self.claim.left, self.claim.right)
        moduli = [
            a.parts[0] for form in self.differences for a in nested_atoms(form) if a.family is ABS
        ]
        forms = [*self.reader.scope.ledger.missed_signs, *moduli]
        return tuple(dict.fromkeys(condition_on(spell(form), NONNEGATIVE) for form in forms))

    def _ready(self) -> bool:
        return self.same_shape and not self.reader.unmet

    def _parameters(self, law: Distributed, *subscripts: Form) -> list[Form]:
        own = law.args[0].indices if law.args[0].is_Indexed else ()
        if len(own) != len(subscripts) or not all(isinstance(index, VARIABLES) for index in own):
            raise OutOfScope("a distribution must be declared for a whole array, as that of X[i]")
        reader = replace(self.reader, bound=dict(zip(own, subscripts, strict=True)))
        return list(map(reader.form, law.parameters))

    def _entries(self, words: Matrix) -> list[Form]:
        algebra = self.reader.matrices
        return [algebra.entry(words, *place) for place in places(algebra.scope, *self.size)]

    @staticmethod
    def _difference(reader: Reader, sides: Comparison) -> Matrix:
        right = reader.matrices.scaled(reader.matrix(sides.right), S.NegativeOne)
        return reader.matrices.reduce(combine([reader.matrix(sides.left), right]))

    def _assume(self, hypothesis: Comparison) -> None:
        reader, left = self.reader, hypothesis.left
        general = {symbol: reader.scope.fresh_index() for symbol in hypothesis.for_all}
        # A condition on a random variable holds at every outcome.
        outcomes = (
            [reader.scope.fresh_index()]
            if reader.scope.ledger.chance.varies(left, hypothesis.right)
            else []
        )
        local = replace(reader, bound=general, unmet=[], outcome=(*outcomes, reader.outcome)[0])
        nodes = list(walk(left, hypothesis.right))
        if (wider := any(map(_is_wider, nodes))) or ranges(left, hypothesis.right):
            trial = replace(local.knowing(reader.scope.child()), unmet=[], unneeded=[])
            self._difference(trial, hypothesis)
            if trial.unmet if wider else trial.unneeded:
                return  # leaving a hypothesis unused is always sound
        # Elsewhere, a hypothesis that holds is defined, so its side conditions hold too.
        size = shape(left)
        if size and hypothesis.signs == ZERO and not general:
            if isinstance(left, sp.MatrixSymbol) and hypothesis.right == raw(sp.Transpose, left):
                reader.symmetric.add(left)
            difference = self._difference(local, hypothesis)
            if not indices(*difference.values()):
                for zero in reversed(list(local.matrices.without_outer_inverses(difference))):
                    local.matrices.declare_zero(zero)
        if hypothesis.definite and not general and not outcomes:
            reader.definite[frozenset(local.matrix(left.arg).items())] = hypothesis.signs
        if size in (None, ONE_BY_ONE):
            form = local.form(minus(left, hypothesis.right))
            scope = assume(reader.scope, form, hypothesis.signs, (*general.values(), *outcomes))
            if scope is None:
                raise Contradiction(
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


def _reading_order(hypothesis: Comparison) -> tuple[list[bool], bool, int]:
    """Simple hypotheses come first, since reading the others may need them."""
    nodes = list(walk(hypothesis.left, hypothesis.right))
    kinds = sp.Inverse, sp.Determinant, sp.Sum | sp.Product
    late = [
        any(map(_is_wider, nodes)),
        *(any(isinstance(n, kind) for n in nodes) for kind in kinds),
    ]
    moments = sum(isinstance(node, Expectation) for node in nodes)
    return late, not isinstance(hypothesis.right, sp.Transpose), moments
