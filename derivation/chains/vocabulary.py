"""Within one part of a chain, what looks the same is the same."""

import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from ..checking import Premises
from ..expressions import (
    NONZERO,
    VARIABLES,
    Chance,
    Declaration,
    Dot,
    Glyphs,
    InputError,
    Named,
    Parametrised,
    Samples,
    Shorthand,
    bound_indices,
    free_variables,
    head_of,
    is_matrix,
    is_member,
    mentions,
    ranges,
    shape,
    size_variables,
    substitute,
    unknowns,
    walk,
    would_capture,
)
from ..text import FUNCTION_WORDS, identifier, of_symbol, plain, plain_name, source

_CALL = "(…)"


def shown_parts(node: Basic) -> Sequence[Basic]:
    """The parts that a reader meets in a node's print, or in its definition."""
    if isinstance(node, Named):
        return node.args[1:]
    if is_member(node):
        return node.args[1:]
    if isinstance(node, Parametrised):
        return node.meaning.args
    if isinstance(node, MatrixElement) and node.parent.is_symbol:
        return node.args[1:]
    return () if isinstance(node, (*VARIABLES, sp.IndexedBase, sp.MatrixSymbol)) else node.args


def looks(node: Basic) -> Iterator[tuple[str, Hashable]]:
    """Each look that `node` lays claim to, with what it then stands for."""
    if node is S.Pi or node is S.Exp1 or isinstance(node, sp.exp):
        yield ("π", S.Pi) if node is S.Pi else ("e", S.Exp1)
    if isinstance(node, AppliedUndef) and node.name in FUNCTION_WORDS:
        raise InputError(f"{node.name} is the name of a known function already. Choose another.")
    if isinstance(node, Dot):
        yield plain(node), node
    if not (found := identifier(node)):
        return
    (name, arguments), owner = found, _owner(node)
    stem = plain_name(replace(name, call=Glyphs()))
    yield plain(node), owner
    if arguments:
        yield plain_name(name), owner
    if name.call.plain:
        yield stem, _CALL  # f (a + b) would be a product and a call
        separators = re.sub(r"[^,;|]", "", name.call.plain)
        yield stem + _CALL + separators, owner if arguments else _CALL
    if name.upper.plain == "2":
        yield plain_name(replace(name, upper=Glyphs())), owner


def _owner(node: Basic) -> Hashable:
    if isinstance(node, Named):
        return node.spelling
    if is_member(node) or isinstance(node, MatrixElement):
        return node.args[0]
    if isinstance(node, Parametrised):
        return node.meaning.func
    return node.func if isinstance(node, sp.Function | sp.Identity) else node


def _is_variable(node: Basic) -> bool:
    return isinstance(node, (*VARIABLES, sp.Indexed, sp.IndexedBase, sp.MatrixSymbol, Named))


def _sort(node: Basic) -> Hashable:
    """A number, an array, or a matrix of some shape."""
    return shape(node) if is_matrix(node) else isinstance(node, sp.IndexedBase)


def applied(definition: Named, use: Named) -> Expr | None:
    """What `definition` makes of the arguments of `use`, if it can be read as a general rule."""
    values = dict(zip(definition.arguments, use.arguments, strict=True))
    if [values[old] for old in definition.arguments] != list(use.arguments):
        return None
    changed = {old: new for old, new in values.items() if old != new}
    if any(_sort(old) != _sort(new) for old, new in changed.items()):
        return None
    for old in (old for old in changed if not _is_variable(old)):
        # An argument such as y − ŷ is a variable too, if y and ŷ stand nowhere else.
        if not unknowns(old) or not mentions(definition.meaning, old) or old.is_Matrix:
            return None
        rest = substitute(definition.meaning, {old: sp.Dummy()})
        if set(unknowns(old)) & set(unknowns(rest)):
            return None
    with suppress(InputError):
        return substitute(definition.meaning, changed)
    return None


@lru_cache(maxsize=4096)
def _agree(first: Named, second: Named) -> bool:
    """Whether two uses of one name can come from one definition, whatever is given."""
    premises = Premises()
    pairs = ((applied(a, b), b.meaning) for a, b in ((first, second), (second, first)))
    general = [(made, meaning) for made, meaning in pairs if made is not None]
    if any(made == meaning for made, meaning in general):
        return True
    if general:
        return any(premises.check(made, meaning) for made, meaning in general)
    differ = zip(first.arguments, second.arguments, strict=True)
    return any(not unknowns(a, b) and premises.holds(a, NONZERO, b) for a, b in differ)


@dataclass(frozen=True)
class Vocabulary:
    # For each look: what it stands for, and the first node that had it.
    owners: Mapping[str, tuple[Hashable, Basic]] = field(default_factory=dict, hash=False)
    names: tuple[Named, ...] = ()

    def clash(self, node: Basic) -> tuple[str, Basic] | None:
        """A look of `node` that is taken, and the node that has it."""
        for look, owner in looks(node):
            if look in self.owners and self.owners[look][0] != owner:
                return look, self.owners[look][1]
        return None

    def extended(self, roots: Iterable[Basic]) -> Vocabulary:
        """With all that `roots` show. Raises if a look or a name would get a second meaning."""
        owners, names = dict(self.owners), list(self.names)
        grown = Vocabulary(owners)
        for node in walk(*roots, parts=shown_parts):
            if clash := grown.clash(node):
                raise InputError(
                    f"Two different things would both be printed as {clash[0]}: "
                    f"{_describe(clash[1])} and {_describe(node)}. Rename one of them."
                )
            for look, owner in looks(node):
                owners.setdefault(look, (owner, node))
            if isinstance(node, Named) and node not in names:
                for other in (other for other in names if other.spelling == node.spelling):
                    if not _agree(other, node):
                        raise InputError(
                            f"One name has two meanings: {_describe(other)}, and "
                            f"{_describe(node)}. Rename one, or give it an argument, as in J(#)."
                        )
                names.append(node)
        _refuse_false_entries([node for _, node in owners.values()], list(roots))
        return Vocabulary(owners, tuple(names))

    def refuse_captures(self, given: Sequence[Basic]) -> None:
        """A reader takes a name's later uses from its first, which is shown as its definition."""
        chance = Chance(frozenset(h for c in given if isinstance(c, Declaration) for h in c.heads))
        definitions: dict[Hashable, Named] = {}
        for use in self.names if chance.random else ():
            first = definitions.setdefault(use.spelling, use)
            if would_capture(first, use.arguments, chance):
                raise InputError(
                    f"{plain(first)} is defined for a constant, but in {plain(use)} the "
                    "expectation would cover the argument too. Give that another name."
                )


def _refuse_false_entries(nodes: Sequence[Basic], roots: Sequence[Basic]) -> None:
    """A name such as θ₁ or xᵢ, beside an array θ or a sum over i, would be read as an entry."""
    arrays: dict[Glyphs, Basic] = {}
    for head in dict.fromkeys(map(head_of, (n for n in nodes if not isinstance(n, Shorthand)))):
        if isinstance(head, sp.IndexedBase | sp.MatrixSymbol) and not isinstance(head, Samples):
            own = of_symbol(head.name)
            if not own.lower.plain and type(arrays.setdefault(own.head, head)) is not type(head):
                raise InputError(f"An array and a matrix are both named {plain(head)}. Rename one.")
    indices = {plain(index) for index in bound_indices(*roots) if not index.is_Dummy}
    places = indices | set(map(plain, size_variables(*roots))) | set("ijk")
    from_zero = any(limit[1] == 0 for limit in ranges(*roots))
    for node in nodes:
        if not isinstance(node, sp.Symbol | sp.MatrixSymbol | Named):
            continue
        own = node.spelling if isinstance(node, Named) else of_symbol(node.name)
        lower = own.lower.plain
        numbered = lower in places or (lower.isdigit() and (lower != "0" or from_zero))
        unmoved = lower in indices - set(map(plain, free_variables(node)))
        if unmoved or (numbered and own.head in arrays and not is_matrix(node)):
            raise InputError(
                f"{plain(node)} is a name of its own, but would be read as an entry of an array. "
                "Use an IndexedBase, or rename it."
            )


def _describe(node: Basic) -> str:
    if isinstance(node, Named):
        return f"{plain(node)} for {source(node.meaning)}"
    return sp.srepr(node) if isinstance(node, (*VARIABLES, sp.MatrixSymbol)) else source(node)
