"""A normal form as an ordinary SymPy expression, for messages. No verdict depends on this."""

from collections.abc import Collection, Hashable
from itertools import chain, count

import sympy as sp
from sympy import Basic, Expr

from ...expressions import VARIABLES, bound_indices, walk
from .algebra import ENTRY, INDEX, Atom, Form, atoms


class Speller:
    """Spells forms, naming their indices as `step` does, and then by letters it leaves free."""

    def __init__(self, random: Collection[Basic], *step: Basic) -> None:
        self.random = random
        nodes = list(walk(*step))
        own = [index for index in bound_indices(*step) if not index.is_Dummy]
        taken = {node.name for node in nodes if isinstance(node, (*VARIABLES, sp.MatrixSymbol))}
        letters = (letter + "'" * primes for primes in count() for letter in "ijklm")
        self.spare = chain(own, (sp.Symbol(x, integer=True) for x in letters if x not in taken))
        self.names: dict[Hashable, Expr] = {}

    def __call__(self, form: Form) -> Expr:
        return form.xreplace({atom: self._atom(atom) for atom in atoms(form)})

    def _atom(self, atom: Atom) -> Expr:
        if atom.family is INDEX:
            if atom.head not in self.names:
                self.names[atom.head] = next(self.spare)
            return self.names[atom.head]
        is_random = (
            atom.family is ENTRY
            and (getattr(atom.head, "random", None) or atom.head) in self.random
        )
        parts = [self(part) for part in (atom.parts[:-1] if is_random else atom.parts)]
        if is_random and not parts:
            return atom.head
        if atom.family.binds:
            parts = [parts[1], sp.Tuple(parts[0], *map(self, atom.parts[0].parts))]
        return atom.family.spell(atom.head, *parts)
