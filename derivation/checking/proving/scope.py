"""A scope is the algebra together with what is known there; it rebuilds forms to match."""

from collections.abc import Hashable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import Any

from sympy import Add, Symbol

from ...expressions import Signs
from .algebra import (
    ENTRY,
    INDEX,
    Algebra,
    Atom,
    Form,
    atoms,
    indices,
    nested_atoms,
    order,
    powers,
    terms,
)

Renaming = dict[Atom, Form]


@dataclass(frozen=True)
class Fact:
    """`form` has one of `signs`, whatever the indices `for_all` are."""

    form: Form
    signs: Signs
    origin: Scope
    for_all: tuple[Atom, ...] = ()

    def instances(self, target: Form) -> Iterator[Renaming]:
        """The choices of `for_all` that can bear on `target`."""
        if not self.for_all:
            yield {}
            return
        heads = {atom.head for atom in nested_atoms(self.form) if atom.family is ENTRY}
        entries = [
            atom for atom in nested_atoms(target) if atom.family is ENTRY and atom.head in heads
        ]
        free = indices(target)
        subscripts = {part: None for e in entries for part in e.parts if indices(part) <= free}
        for choice in product(subscripts, repeat=len(self.for_all)):
            self.origin.spend(len(self.for_all) - 1)
            yield dict(zip(self.for_all, choice, strict=True))


class Scope(Algebra):
    def __init__(self) -> None:
        super().__init__()
        self.facts: tuple[Fact, ...] = ()
        # Each says that `fact.form`, which is one atom, equals the form beside it.
        self.solved: tuple[tuple[Fact, Form], ...] = ()
        # Places at which every range is split, where it provably passes through them.
        self.split_points: tuple[Form, ...] = ()
        self.learned: dict[Form, Signs] = {}
        self.memo: dict[Any, Any] = {}

    def child(self, **changes: Any) -> Scope:
        scope = copy(self)
        vars(scope).update(changes, memo={}, learned=dict(self.learned))
        return scope

    def fresh_index(self, *bounds: Form) -> Atom:
        """An integer, between `bounds` if there are any, about which nothing else is known."""
        return self.atom(INDEX, *bounds, head=Symbol(f"i{len(self.ledger.atoms)}"), integer=True)

    def bound_index(self, bounds: tuple[Form, ...], body: Form) -> Atom:
        """The first standard index that neither `body` nor any fact uses, so none is captured."""
        facts = [*self.facts, *(fact for fact, _ in self.solved)]
        used = indices(body, *bounds, *(f.form for f in facts), *(v for _, v in self.solved))
        taken = {index.head for index in used}
        number = next(k for k in range(len(taken) + 1) if k not in taken)
        return self.atom(INDEX, *bounds, head=number, integer=True)

    def value(self, atom: Atom) -> Form:
        """What the known equations make of `atom`."""
        for fact, replacement in self.solved:
            if (fact.form.family, fact.form.head) == (atom.family, atom.head):
                for choice in fact.instances(atom):
                    if fact.origin.rebuild(fact.form, choice) == atom:
                        return self.rebuild(fact.origin.rebuild(replacement, choice))
        return atom

    def rebuild(self, form: Form, renaming: Renaming | None = None) -> Form:
        """Apply the rules again: to the atoms that `renaming` touches, or else to all."""
        if renaming is not None and not any(a.indices & renaming.keys() for a in atoms(form)):
            return form
        rebuilt = []
        for number, rest in map(powers, terms(form)):
            factors = (self._rebuild_power(atom, exponent, renaming) for atom, exponent in rest)
            rebuilt.append(self.times(number, *factors))
        return Add(*rebuilt)

    def _rebuild_power(self, atom: Atom, exponent: Form, renaming: Renaming | None) -> Form:
        if renaming is not None and not atom.indices & renaming.keys():
            return atom**exponent
        if renaming and atom in renaming:
            return self.power(renaming[atom], exponent)
        if atom.rule is None:
            return self.power(self.value(atom), exponent)
        key = (atom, exponent, renaming and tuple(renaming.items()))
        if key not in self.memo:
            if atom.family.encloses:
                self.memo[key] = self.power(atom.rule(self, atom, renaming), exponent)
            else:
                parts = [self.rebuild(part, renaming) for part in atom.parts]
                self.memo[key] = (
                    atom.rule(self, *parts, exponent)
                    if atom.family.fractional
                    else self.power(atom.rule(self, *parts), exponent)
                )
        return self.memo[key]

    def entry(self, head: Hashable, symmetric: bool, *subscripts: Form, **traits: Any) -> Form:
        def rule(scope: Scope, *parts: Form) -> Form:
            return scope.entry(head, symmetric, *parts, **traits)

        parts = sorted(subscripts, key=order) if symmetric else subscripts
        return self.value(self.atom(ENTRY, *parts, head=head, rule=rule, **traits))

    def body(self, atom: Atom, index: Form, renaming: Renaming | None = None) -> Form:
        """The summand or factor of a sum or product, at `index`."""
        own, body = atom.parts
        return self.rebuild(body, {**(renaming or {}), own: index})
