"""How each symbol, array, matrix, function and name is spelled."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.printing.latex import LatexPrinter

from ..expressions import (
    PLACEHOLDER,
    Glyphs,
    InputError,
    MatrixSample,
    MatrixSamples,
    Named,
    Parametrised,
    Samples,
    Spelling,
    evaluated,
    plus,
    spelling,
)

# The functions that have a letter of their own, and which arguments stand below and above it.
SPECIAL_FUNCTIONS = {
    sp.gamma: r"\Gamma(#)",
    sp.beta: r"\mathrm{B}(#, #)",
    sp.polygamma: r"\psi^{(#)}(#)",
    sp.besseli: r"\mathrm{I}_{#}(#)",
    sp.besselk: r"\mathrm{K}_{#}(#)",
    sp.zeta: r"\zeta(#)",
    sp.KroneckerDelta: r"\delta_{#,#}",
}
Identifier = tuple[Spelling, Sequence[Basic]]


@lru_cache(maxsize=4096)
def of_symbol(name: str) -> Spelling:
    """SymPy's conventions hold: `yhat` has a hat, and `x1` a subscript."""
    try:
        found = spelling(name if "\\" in name else LatexPrinter()._deal_with_super_sub(name))
    except InputError:
        if not (name.isidentifier() and name.isascii()):
            return spelling(name)
        # A name from a program, such as log_sigma, stands as it is typed.
        return Spelling(Glyphs(rf"\mathtt{{{name}}}".replace("_", r"\_"), f"`{name}`"))
    if found.places:
        raise InputError(f"The symbol {name} has a # in its name, which only Named can fill.")
    return found


def _slots(start: int, count: int, separator: str) -> Glyphs:
    return Glyphs(*[separator.join(chr(PLACEHOLDER + start + k) for k in range(count))] * 2)


def _with_subscripts(own: Spelling, places: Sequence[Basic], sampled: bool = False) -> Identifier:
    above = int(sampled and not own.upper.plain)
    lower = _slots(above, len(places) - above, ",")
    if own.lower.plain:
        lower = Glyphs(
            *(",".join(filter(None, pair)) for pair in zip(own.lower, lower, strict=True))
        )
    upper = Glyphs(*(f"({slot})" for slot in _slots(0, 1, ""))) if above else own.upper
    return replace(own, lower=lower, upper=upper), places


def _called(own: Spelling, arguments: Sequence[Basic], first: str = ", ") -> Identifier:
    slots = _slots(0, len(arguments), ", ").plain.replace(", ", first, 1)
    return replace(own, call=Glyphs(*[f"{own.call.latex}({slots})"] * 2)), arguments


def counted_from_one(entry: MatrixElement) -> list[Expr]:
    """An entry's place as a textbook gives it. SymPy counts rows and columns from 0."""
    places = [entry.i] if entry.parent.cols == 1 else [entry.i, entry.j]
    return [evaluated(place) + 1 if _is_plain(place) else plus(place, 1) for place in places]


def _is_plain(place: Expr) -> bool:
    return all(node.is_Atom or node.is_Add or node.is_Mul for node in sp.preorder_traversal(place))


def identifier(node: Basic) -> Identifier | None:
    """The spelling of a node that is known by its name, and what fills that spelling's places."""
    match node:
        case Named():
            return node.spelling, node.arguments
        case sp.Symbol() | sp.Idx() | sp.MatrixSymbol() | sp.IndexedBase():
            return of_symbol(node.name), ()
        case sp.Indexed():
            sampled = isinstance(node.base, Samples)
            return _with_subscripts(of_symbol(node.base.name), node.indices, sampled)
        case MatrixSample():
            sampled = isinstance(node.args[0], MatrixSamples)
            return _with_subscripts(of_symbol(node.args[0].name), node.args[1:], sampled)
        case MatrixElement() if isinstance(node.parent, sp.MatrixSymbol):
            return _with_subscripts(of_symbol(node.parent.name), counted_from_one(node))
        case AppliedUndef() if "#" in node.name:  # such as p(# | #)
            return spelling(node.name), node.args
        case AppliedUndef():
            return _called(of_symbol(node.name), node.args)
        case Parametrised():
            return _called(of_symbol(node.meaning.name), node.meaning.args, "; ")
        case sp.Identity():
            return spelling("I_{#}"), [node.rows]
        case sp.Function() if type(node) in SPECIAL_FUNCTIONS:
            own = spelling(SPECIAL_FUNCTIONS[type(node)])
            return (own, node.args) if own.places == len(node.args) else None
    return None
