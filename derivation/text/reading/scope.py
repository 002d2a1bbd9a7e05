"""What each name stands for: as declared, or as its uses show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from sympy import Basic

from .habits import has_matrix_algebra, prefixes, with_several_subscripts
from .moments import MEANS, moment_letters
from .syntax import Syntax

_INDEX_LETTERS = {"i", "j", "k"}
_SAMPLE_LETTERS = {*_INDEX_LETTERS, "t", "n", "m", "l", "s"}
_FUNCTION_LETTERS = {"f", "g", "h"}
_CAPITAL = re.compile(
    r"(\\(?!mathrm)\w+\{)*([A-Z]|\\(Sigma|Lambda|Omega|Phi|Psi|Theta))\}*([_^].*)?"
)


def full_name(tree: Syntax) -> str:
    """A name with its subscript, taken as a label."""
    return tree.text + (f"_{{{tree.lower.label()}}}" if tree.lower else "")


@dataclass(frozen=True)
class Definition:
    """`name` is a name with any subscripts, and `bracket` holds its arguments."""

    name: Syntax
    bracket: Syntax | None
    body: Syntax

    @property
    def arguments(self) -> tuple[Syntax, ...]:
        return self.bracket.parts if self.bracket else ()

    @property
    def bars(self) -> tuple[bool, ...]:
        return self.bracket.bars if self.bracket else ()


@dataclass
class Scope:
    """Each key is a name in LaTeX. That of a family ends in _#."""

    assumptions: dict[str, dict[str, bool]] = field(default_factory=dict)
    shapes: dict[str, tuple[Syntax, ...]] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    # The names that take indices as subscripts, and as superscripts in brackets.
    families: set[str] = field(default_factory=set)
    sampled: set[str] = field(default_factory=set)
    # Bound or counting letters; letters that stand as a factor; and variables of integration.
    whole: set[str] = field(default_factory=set)
    sizes: set[str] = field(default_factory=set)
    standing: set[str] = field(default_factory=set)
    integrated: list[Syntax] = field(default_factory=list)
    # Names that stand before a bracket as f does in f(x), and letters that are random.
    functions: set[str] = field(default_factory=set)
    random: set[str] = field(default_factory=set)
    # Names that stand only as their square, as σ̂² may.
    squares: set[str] = field(default_factory=set)
    # The letters that stand for a mean or a variance.
    moments: set[str] = field(default_factory=set)
    # Whether the author writes E[(X − μ)²], so that a power after the bracket is one of the mean.
    has_powers_inside: bool = False
    # A d or a Δ that never stands alone, and so is no number.
    prefixes: set[str] = field(default_factory=set)
    # Whether capitals that nothing declares are used as matrices would be.
    may_have_matrices: bool = False
    # The letters that have several subscripts.
    varied: set[str] = field(default_factory=set)
    # Nodes that exist already, by their print. A chain's names come from here.
    known: dict[str, Basic] = field(default_factory=dict)

    def survey(self, trees: Sequence[Syntax]) -> None:
        nodes = [node for tree in trees for node in tree.nodes()]
        self.whole |= {node.index for node in nodes if node.index}
        indices = self.whole | _INDEX_LETTERS
        called, passed = set[int](), list[Syntax]()
        for node in nodes:
            if node.kind == "big":
                self._count(node)
            elif node.kind == "integral":
                self.integrated.append(node.parts[1])
            elif node.kind == "product":
                for name, bracket in pairwise(node.parts):
                    if bracket.is_call_bracket:
                        called.add(id(name.unprimed))
                        self._note_call(name.unprimed, bracket)
                        passed += bracket.parts if self._is_defined(name) else ()
            elif node.kind == "name":
                self._note_scripts(node, indices)
        self.moments = {x for x in moment_letters(nodes, self.random) if not self.is_declared(x)}
        powers = {(full_name(n), n.upper and n.upper.text) for n in nodes if n.kind == "name"}
        self.squares = {key for key, _ in powers} - {key for key, power in powers if power != "2"}
        # In the h(p) of an entropy, p is a function too.
        called |= {id(part) for part in passed if full_name(part) in self.functions}
        # A letter that only ever stands before a bracket may be a function.
        self.standing = {full_name(n) for n in nodes if n.kind == "name" and id(n) not in called}
        for node in (node for node in nodes if node.kind == "name"):
            if node.lower and self.is_entry(node):
                self.whole |= node.lower.names()
            if node.sample and node.text in self.sampled:
                self.whole |= node.sample.names()
        self.sizes |= {n for sizes in self.shapes.values() for size in sizes for n in size.names()}
        taken = self.sizes | self.whole
        self.prefixes = {x for x in prefixes(nodes) - taken if not self.is_declared(x)}
        plain = (list(tree.nodes()) for tree in trees if not tree.names() & self.random)
        self.may_have_matrices = any(has_matrix_algebra(x, self.is_bare_capital) for x in plain)
        self.varied = with_several_subscripts(nodes)

    def _is_defined(self, name: Syntax) -> bool:
        return name.kind == "name" and full_name(name) in self.definitions

    def _note_call(self, name: Syntax, bracket: Syntax) -> None:
        if name.kind != "name":
            return
        inner = bracket.parts[0]
        if name.text in MEANS:
            self.has_powers_inside |= inner.kind == "bracket" and bool(inner.upper)
        elif bracket.holds_one_name and not (name.text == "e" and name.upper):
            self.functions.add(full_name(name))

    def _count(self, sign: Syntax) -> None:
        ends = [*(sign.lower.parts[1:] if sign.lower else ()), *filter(None, [sign.upper])]
        self.sizes |= {full_name(n) for end in ends for n in end.nodes() if n.kind == "name"}

    def _note_scripts(self, name: Syntax, indices: set[str]) -> None:
        if name.lower:
            letters = name.lower.names()
            if name.text == "I" or name.text.endswith(("{1}", "{0}")):
                self.sizes |= letters - indices
            arithmetic = any(node.kind == "sum" for node in name.lower.nodes())
            if (letters & indices and self._are_short(name.lower, indices)) or (
                arithmetic and letters
            ):
                self.families.add(name.text)
        if not (sample := name.sample) or name.text == "e":
            return
        is_index = sample.is_plain_name and sample.text in indices | _SAMPLE_LETTERS
        if is_index or sample.kind == "number":
            self.sampled.add(name.text)

    @staticmethod
    def _are_short(lower: Syntax, indices: set[str]) -> bool:
        """Whether the letters are indices, and not a word such as `prior`."""
        words = (
            lower.kind == "product"
            and len(lower.parts) > 2
            and not lower.names() <= indices | _SAMPLE_LETTERS
        )
        return not words

    def is_entry(self, name: Syntax) -> bool:
        """Whether a subscript picks an entry, and is no label."""
        if name.lower is None or any("mathrm" in letter for letter in name.lower.names()):
            return False
        if f"{name.text}_#" in self.shapes or f"{name.text}_#" in self.definitions:
            return True
        if full_name(name) in self.shapes or full_name(name) in self.definitions:
            return False
        countable = name.lower.names() <= self.whole | self.sizes | _SAMPLE_LETTERS
        if name.text in self.shapes or name.text in self.definitions:
            return countable and name.lower.label() != "0"
        return name.text in self.families and (countable or len(name.lower.names()) == 1)

    def key(self, name: Syntax) -> str:
        indexed = name.lower and (name.text in self.families or self.is_entry(name))
        return (
            f"{name.text}_#"
            if indexed or (name.sample and name.text in self.sampled)
            else full_name(name)
        )

    def is_declared(self, key: str) -> bool:
        return any(
            key in table for table in (self.assumptions, self.shapes, self.definitions, self.known)
        )

    def is_bare_capital(self, key: str) -> bool:
        is_declared = self.is_declared(key) or self.is_declared(f"{key}_#")
        is_count = key in self.sizes | self.whole
        return bool(_CAPITAL.fullmatch(key)) and not is_count and not is_declared

    def is_bare_word(self, name: Syntax) -> bool:
        return name.text.startswith(r"\mathrm") and not self.is_declared(self.key(name))

    def may_be_function(self, name: Syntax) -> bool:
        return full_name(name) not in self.standing and not self.is_declared(self.key(name))

    def is_function(self, name: Syntax) -> bool:
        is_usual = name.text in _FUNCTION_LETTERS or name.text.startswith(r"\mathrm")
        return full_name(name) in self.functions or (is_usual and not name.upper)

    def traits(self, key: str) -> dict[str, bool]:
        own = self.assumptions.get(key, {})
        if key in self.sizes and not own.get("integer") and key not in self.whole - self.sizes:
            return {"integer": True, "positive": True}
        if key in self.whole:
            return {**own, "integer": True}
        return {"real": True, **own}
