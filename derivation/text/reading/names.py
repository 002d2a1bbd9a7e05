"""Names as symbols, entries, matrices and uses of definitions."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import NamedTuple, NoReturn

import sympy as sp
from sympy import Expr, S
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    Chance,
    InputError,
    MatrixSample,
    MatrixSamples,
    Named,
    Samples,
    Shape,
    bound_indices,
    evaluated,
    free_variables,
    is_matrix,
    raise_to,
    raw,
    substitute,
    unknowns,
    would_capture,
)
from .scope import Definition, Scope, full_name
from .syntax import Syntax
from .tokens import Unreadable

_IDENTITIES = ("I", r"\boldsymbol{I}", r"\mathbb{I}")
_ANY_SQUARE = 2 * (sp.Dummy("n", integer=True, positive=True),)
_ONES = (r"\boldsymbol{1}", r"\mathbb{1}")


class Odds(IntEnum):
    """How likely a second reading is meant. The likelier, the less its verdict may differ."""

    # It may be refuted where the usual reading is proved; it may be undecided there; or neither.
    REMOTE = 0
    LOWER = 1
    EVEN = 2


class Doubt(NamedTuple):
    cure: str
    odds: Odds


@dataclass
class Choices:
    """The places at which a reading had to choose, and those at which it takes the second way."""

    second: frozenset[Hashable] = frozenset()
    met: dict[Hashable, Doubt] = field(default_factory=dict)

    def other(self, place: Hashable, cure: str, odds: Odds = Odds.LOWER) -> bool:
        self.met[place] = Doubt(cure, odds)
        return place in self.second


@dataclass
class Names:
    """Names, numbers, scripts and brackets. A subclass reads what is made of them."""

    scope: Scope
    source: str = ""
    choices: Choices = field(default_factory=Choices)
    # The arguments of the definition that is being read, and the definitions that wait for it.
    local: dict[str, Expr] = field(default_factory=dict)
    opened: tuple[str, ...] = ()

    def value(self, tree: Syntax, like: Shape | None = None) -> Expr:
        """`like` is the shape of its neighbours, from which a bare I or 0 takes its own."""
        raise NotImplementedError

    def fail(self, tree: Syntax, problem: str) -> NoReturn:
        raise Unreadable(problem, self.source, tree.place)

    def name(self, tree: Syntax, like: Shape | None) -> Expr:
        """Without its superscript, unless that numbers a sample."""
        scope, text, whole = self.scope, tree.text, full_name(tree)
        if whole in self.local:
            return self.local[whole]
        if (known := self.known(tree)) is not None:
            return known
        if (constant := self.constant(tree, like)) is not None:
            return constant
        if tree.lower and tree.lower.kind == "bracket" and tree.lower.text == "(":
            self.fail(tree, "an order statistic cannot be read. Give it a letter of its own.")
        if text in scope.prefixes:
            self.fail(
                tree,
                rf"{text} could start a differential. Write a derivative as "
                rf"\frac{{dy}}{{dx}}, or give {text} \in \mathbb{{R}}.",
            )
        self.refuse_if_derivative(tree)
        if self.is_binomial(tree):
            self.fail(tree, r"this could be a binomial. Write \binom{n}{k}, or (C_n)^k.")
        sample = [tree.sample] if tree.sample and text in scope.sampled else []
        if not sample and not scope.is_entry(tree):
            return self.whole(whole, tree)
        entry = scope.is_entry(tree)
        places = [*map(self.value, sample), *(self.indices(tree) if entry else ())]
        stem = text if entry else whole
        if definition := scope.definitions.get(f"{stem}_#"):
            return self.defined(f"{stem}_#", definition, places, tree)
        if f"{stem}_#" in scope.shapes:
            member = MatrixSample(self.matrix(stem, f"{stem}_#"), places[0])
            return self.entry(member, places[1:], tree) if places[1:] else member
        if not sample and is_matrix(matrix := self.whole(text, tree)):
            return self.entry(matrix, places, tree)
        kind = Samples if sample else sp.IndexedBase
        return kind(stem, **scope.traits(f"{stem}_#"))[tuple(places)]

    def refuse_if_derivative(self, tree: Syntax) -> None:
        """y′ or ẏ, where y is defined; and fₓ, where f is defined as a function of x."""
        scope, stem = self.scope, re.sub(r"^\\d?dot\{(.*)\}$|'+$", r"\1", tree.text)
        definition = scope.definitions.get(stem)
        if not definition or scope.is_declared(full_name(tree)):
            return
        arguments = {argument.text for argument in definition.arguments}
        by = tree.lower.names() if tree.lower else set()
        if stem != tree.text or (by and by <= arguments):
            self.fail(tree, r"this could be a derivative. Write it with \frac{d}{dx}.")

    def is_binomial(self, tree: Syntax) -> bool:
        """As Chinese and Russian books write it."""
        scope, lower, upper = self.scope, tree.lower, tree.upper
        if tree.text != "C" or not (lower and upper) or scope.shapes or scope.known:
            return False
        if lower.kind == upper.kind == "number":
            return float(lower.text) > float(upper.text)
        return bool(lower.names() & set("nmN")) and not scope.is_declared(scope.key(tree))

    def known(self, tree: Syntax, arguments: Sequence[Syntax] = ()) -> Expr | None:
        return None

    def whole(self, key: str, tree: Syntax) -> Expr:
        if definition := self.scope.definitions.get(key):
            return self.defined(key, definition, None, tree)
        if key in self.scope.shapes:
            return self.declared_matrix(key)
        if key.startswith((r"\boldsymbol", r"\vec")) and not self.scope.is_declared(key):
            self.fail(
                tree, rf"a vector or a matrix needs its shape, as in {key} \in \mathbb{{R}}^n."
            )
        cure = r"Say what the capitals are: A \in \mathbb{R}, or A \in \mathbb{R}^{n \times n}."
        may_be_matrix = self.scope.may_have_matrices and self.scope.is_bare_capital(key)
        if may_be_matrix and self.choices.other("matrices", cure):
            return sp.MatrixSymbol(re.sub(r"^[A-Z]", r"\\boldsymbol{\g<0>}", key), *_ANY_SQUARE)
        return sp.Symbol(key, **self.scope.traits(key))

    def declared_matrix(self, key: str) -> Expr:
        matrix, cure = self.matrix(key, key), "Leave the identity I undeclared, or rename this I."
        may_be_identity = key in _IDENTITIES and matrix.rows == matrix.cols
        if may_be_identity and self.choices.other(key, cure, Odds.REMOTE):
            return sp.Identity(matrix.rows)
        return matrix

    def matrix(self, name: str, key: str) -> Expr:
        sizes = [evaluated(self.value(size)) for size in self.scope.shapes[key]]
        if not all(size.is_integer and size.is_positive is not False for size in sizes):
            raise InputError(f"The size of {name} must be a positive whole number.")
        is_sampled = name != key and name in self.scope.sampled
        return (MatrixSamples if is_sampled else sp.MatrixSymbol)(name, *[*sizes, S.One][:2])

    def entry(self, matrix: Expr, places: Sequence[Expr], tree: Syntax) -> Expr:
        if len(places) != 2 and (len(places), matrix.cols) != (1, 1):
            self.fail(tree, "an entry of a matrix needs its row and its column.")
        return raw(MatrixElement, matrix, *[*(evaluated(p) - 1 for p in places), S.Zero][:2])

    def indices(self, tree: Syntax, of_matrix: bool = False) -> list[Expr]:
        """x_{ij} has two. x_{2i} has one, unless x is a matrix."""
        assert tree.lower
        lower = tree.lower
        two = of_matrix or len(self.scope.shapes.get(tree.text, ())) == 2
        if lower.kind == "number" and two and len(lower.text) == 2:
            return [S(int(digit)) for digit in lower.text]
        letters = lower.kind == "product" and all(p.kind in ("name", "number") for p in lower.parts)
        apart = letters and (
            two
            or lower.parts[0].kind == "name"
            or self.choices.other(
                ("indices", tree.text),
                r"Write x_{2,i} for two subscripts, or x_{2 \cdot i} for one.",
            )
        )
        return [
            self.value(part) for part in (lower.parts if apart or lower.kind == "list" else [lower])
        ]

    def constant(self, tree: Syntax, like: Shape | None) -> Expr | None:
        text, scope = tree.text, self.scope
        if scope.is_declared(full_name(tree)) or scope.is_declared(f"{text}_#"):
            return None
        if not tree.lower and text in ("e", r"\pi"):
            return S.Exp1 if text == "e" else S.Pi
        if (
            text == r"\delta"
            and tree.lower
            and scope.is_entry(tree)
            and len(pair := self.indices(tree)) == 2
        ):
            return sp.KroneckerDelta(*pair, evaluate=False)
        identity = text in _IDENTITIES and text not in scope.families
        if not (identity and (tree.lower or scope.shapes)) and text not in (
            *_ONES,
            r"\boldsymbol{0}",
        ):
            return None
        if tree.lower:
            sizes = (
                [p for p in tree.lower.parts if p.kind != "operator"]
                if "operator" in (p.kind for p in tree.lower.parts)
                else [tree.lower]
            )
            like = (*[evaluated(self.value(size)) for size in sizes], S.One)[:2]
        if like is None:
            if text == r"\boldsymbol{0}":
                return S.Zero
            self.fail(tree, f"the size of {text} is not known. Write it as a subscript: {text}_n.")
        if identity:
            return sp.Identity(like[0])
        return (sp.OneMatrix if text in _ONES else sp.ZeroMatrix)(*like)

    def fitting(self, value: Expr, formal: Expr, tree: Syntax) -> Expr:
        """As an argument in the place of `formal`."""
        if is_matrix(formal) and not is_matrix(value):
            if value != 0:
                self.fail(tree, f"{tree.text} is defined for a matrix, and this is a number.")
            return sp.ZeroMatrix(*formal.shape)
        return value

    def defined(
        self, key: str, definition: Definition, values: Sequence[Expr] | None, tree: Syntax
    ) -> Expr:
        """A use of a definition. Without `values`, its arguments stand for themselves."""
        if key in self.opened:
            self.fail(tree, f"{definition.name.text} is defined in terms of itself.")
        name, formal = definition.name, list(definition.arguments)
        template = full_name(name)
        if key.endswith("_#"):
            above = [name.sample] if name.sample else []
            below = [] if not name.lower else name.lower.parts or [name.lower]
            formal = [*above, *below, *formal]
            template = name.text + ("^{(#)}" if above else "")
            template += f"_{{{','.join('#' for _ in below)}}}" if below else ""
        if definition.bracket:
            template += definition.bracket.template
        inner = replace(self, local={}, opened=(*self.opened, key), source="")
        own = [inner.value(part) for part in formal]
        if values is not None and len(values) != len(own):
            self.fail(tree, f"{name.text} is defined with {len(own)} arguments.")
        if values is not None:
            values = [self.fitting(new, old, tree) for old, new in zip(own, values, strict=True)]
        named = Named(template, inner.value(definition.body), *own)
        if values is None:
            return named
        parts = unknowns(named, *values)
        random = frozenset(x for x in parts if x.name.partition("_")[0] in self.scope.random)
        if would_capture(named, values, Chance(random)):
            self.fail(
                tree,
                f"{name.text} is defined for a constant, and this argument is random. "
                "If it may be, declare it so in the definition.",
            )
        return with_arguments(named, values)


def with_arguments(named: Named, values: Sequence[Expr]) -> Expr:
    """A definition's own sums get other indices where an argument would be caught by them."""
    changed = {old: new for old, new in zip(named.arguments, values, strict=True) if old != new}
    taken = {symbol.name for symbol in named.atoms(sp.Symbol).union(free_variables(*values))}
    for index in free_variables(*changed.values()).intersection(bound_indices(named)):
        spare = next(x for x in (*"klmrs", *(f"k_{{{n}}}" for n in range(99))) if x not in taken)
        named = named.xreplace({index: sp.Symbol(spare, integer=True)})
        taken.add(spare)
    for old, new in list(changed.items()):
        if old.is_Pow and old.exp == 2:  # a function of σ²
            changed[old.base] = raise_to(new, S.Half)
    return substitute(named, changed)
