"""A normal form as an ordinary SymPy expression, for messages. No verdict depends on this."""

from collections.abc import Callable

import sympy as sp
from sympy import Expr

from .algebra import Atom, Form, atoms
from .matrices import Letter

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
    "determinant": lambda: sp.Symbol("det"),
    "cases": lambda test, *values: sp.Function("by_sign")(test, *values),
}


def spell(form: Form) -> Expr:
    return form.xreplace({atom: _spell_atom(atom) for atom in atoms(form)})


def _spell_atom(atom: Atom) -> Expr:
    head, parts = atom.head, [spell(part) for part in atom.parts]
    if atom.role in ("symbol", "index"):
        return sp.Symbol(f"i{head}", integer=True) if isinstance(head, int) else head
    if atom.role in ("sum", "product"):
        limits = (parts[0], *map(spell, atom.parts[0].parts))
        return (sp.Sum if atom.role == "sum" else sp.Product)(parts[1], limits)
    if atom.role == "polygamma":
        return sp.polygamma(head, *parts)
    if isinstance(head, Letter) and parts:
        head = sp.IndexedBase(sp.Symbol(head.name))
    if isinstance(head, sp.IndexedBase):
        return head[tuple(parts)]
    return head(*parts) if atom.role in ("entry", "odd") else _SPELLINGS[atom.role](*parts)
