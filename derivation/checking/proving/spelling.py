"""A normal form as an ordinary SymPy expression, for messages. No verdict depends on this."""

from collections.abc import Callable, Hashable
from itertools import chain, count

import sympy as sp
from sympy import Basic, Expr, S
from sympy.functions.elementary.piecewise import ExprCondPair

from ...expressions import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    VARIABLES,
    ZERO,
    Comparison,
    Signs,
    raw,
    walk,
)
from .algebra import Atom, Form, atoms
from .matrices import Letter


def condition_on(expr: Expr, wanted: Signs) -> Basic:
    """That `expr` has one of the `wanted` signs, written as `p < 1` rather than `1 - p > 0`."""
    parts = sp.Add.make_args(sp.Add(*sp.Add.make_args(expr)))
    below = [-term for term in parts if term.could_extract_minus_sign()]
    left, right = sp.Add(*(t for t in parts if not t.could_extract_minus_sign())), sp.Add(*below)
    if not below:
        number, left = left.as_coeff_Add()
        right = -number
    if left.is_Rational and right.is_Rational:
        return S.false
    if left.is_Rational or (wanted == NONNEGATIVE and not right.is_Rational):
        left, right, wanted = right, left, frozenset(-sign for sign in wanted)
    return Comparison(left, right, wanted).relation()


def _cases(test: Expr, below: Expr, at: Expr, above: Expr) -> Expr:
    if below == above:
        branches = [(at, ZERO)]
    elif at in (below, above):
        branches = [(below, NONPOSITIVE if at == below else NEGATIVE)]
    else:
        branches = [(below, NEGATIVE), (at, ZERO)]
    pairs = [*((value, condition_on(test, signs)) for value, signs in branches), (above, S.true)]
    return raw(sp.Piecewise, *(Basic.__new__(ExprCondPair, *pair) for pair in pairs))


_SPELLINGS: dict[str, Callable[..., Expr]] = {
    "pi": lambda: sp.pi,
    "undefined": lambda: sp.nan,
    "reciprocal": lambda x: 1 / x,
    "root": lambda x: x,
    "abs": sp.Abs,
    "exp": sp.exp,
    "log": lambda x: sp.log(sp.Abs(x)),
    "gamma": sp.gamma,
    "power": sp.Pow,
    "parity": lambda x: (-1) ** x,
    "cases": _cases,
}


class Speller:
    """Spells forms, naming their indices as `step` does, and then by letters it leaves free."""

    def __init__(self, *step: Basic) -> None:
        nodes = list(walk(*step))
        sums = (node for node in nodes if isinstance(node, sp.Sum | sp.Product))
        bound = (limit[0] for node in sums for limit in node.limits)
        own = dict.fromkeys(index for index in bound if not index.is_Dummy)
        taken = {node.name for node in nodes if isinstance(node, (*VARIABLES, sp.MatrixSymbol))}
        letters = (letter + "'" * primes for primes in count() for letter in "ijklm")
        self.spare = chain(own, (sp.Symbol(x, integer=True) for x in letters if x not in taken))
        self.names: dict[Hashable, Expr] = {}

    def __call__(self, form: Form) -> Expr:
        return form.xreplace({atom: self._atom(atom) for atom in atoms(form)})

    def _atom(self, atom: Atom) -> Expr:
        head = atom.head
        if atom.role == "index":
            if head not in self.names:
                self.names[head] = next(self.spare)
            return self.names[head]
        parts = [self(part) for part in atom.parts]
        if atom.role == "symbol":
            return head
        if atom.role == "determinant":
            return sp.Symbol(head.label)
        if atom.role in ("sum", "product"):
            limits = sp.Tuple(parts[0], *map(self, atom.parts[0].parts))
            return raw(sp.Sum if atom.role == "sum" else sp.Product, parts[1], limits)
        if atom.role == "polygamma":
            return sp.polygamma(head, *parts)
        if isinstance(head, Letter):
            head = sp.IndexedBase(sp.Symbol(head.name))
        if isinstance(head, sp.IndexedBase):
            return head[tuple(parts)]
        return _SPELLINGS.get(atom.role, head)(*parts)
