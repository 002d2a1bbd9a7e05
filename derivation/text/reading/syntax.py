"""The tree of a formula, and a condition, before any declaration says what its names are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from math import inf
from typing import NamedTuple, NoReturn

from .tokens import Unreadable


@dataclass(frozen=True)
class Syntax:
    kind: str
    parts: tuple[Syntax, ...] = ()
    text: str = ""
    # For a name or a bracket: its scripts.
    lower: Syntax | None = None
    upper: Syntax | None = None
    place: int = field(default=0, compare=False)
    # For a bracket: the signs between its parts.
    joints: tuple[str, ...] = ()

    def nodes(self) -> Iterator[Syntax]:
        yield self
        for part in (*self.parts, self.lower, self.upper):
            if part:
                yield from part.nodes()

    def neighbours(self) -> Iterator[tuple[Syntax, Syntax]]:
        """Each two factors that stand side by side, at any depth."""
        products = (node for node in self.nodes() if node.kind == "product")
        return (pair for node in products for pair in pairwise(node.parts))

    def operands(self) -> Iterator[Syntax]:
        """The names, apart from those in a name's subscript."""
        if self.kind == "name":
            yield self
        for part in (*self.parts, None if self.kind == "name" else self.lower, self.upper):
            if part:
                yield from part.operands()

    def renamed(self, old: str, new: str) -> Syntax:
        lower, upper = (s and s.renamed(old, new) for s in (self.lower, self.upper))
        text = new if (self.kind, self.text) == ("name", old) else self.text
        parts = tuple(part.renamed(old, new) for part in self.parts)
        return replace(self, text=text, parts=parts, lower=lower, upper=upper)

    def names(self) -> set[str]:
        return {node.text for node in self.nodes() if node.kind == "name"}

    def free_names(self) -> set[str]:
        """Roughly: an operator is taken to bind its index in all that follows it in a product."""
        found: set[str] = set()
        for part in reversed([p for p in (*self.parts, self.lower, self.upper) if p]):
            found = found - {part.index} | part.free_names()
        return found - {self.index} | ({self.text} if self.kind == "name" else set())

    @property
    def index(self) -> str | None:
        """What a sum or a product sign binds."""
        if self.kind != "big" or self.lower is None:
            return None
        return next((node.text for node in self.lower.nodes() if node.kind == "name"), None)

    @property
    def is_plain_name(self) -> bool:
        return self.kind == "name" and not self.lower and not self.upper

    @property
    def is_call_bracket(self) -> bool:
        return self.kind in ("bracket", "conditional") and self.text in ("(", "[", r"\{")

    @property
    def is_one_factor(self) -> bool:
        """A name, a fraction, an absolute value or a norm."""
        return self.kind in ("name", "frac") or (
            self.kind == "bracket" and self.text in ("|", r"\|")
        )

    @property
    def holds_one_name(self) -> bool:
        """As the bracket of f(x) does. A factor would not need it."""
        return len(self.parts) == 1 and self.parts[0].kind == "name" and not self.parts[0].upper

    @property
    def is_point(self) -> bool:
        """Whether a bracket holds what a factor would not: a list, a name or a number."""
        return len(self.parts) > 1 or self.holds_one_name or not self.parts[0].names()

    @property
    def constant(self) -> float | None:
        """The value of a plain number, of ∞, or of either with a minus sign."""
        if self.kind == "negative":
            return (value := self.parts[0].constant) and -value
        if self.upper or self.kind not in ("number", "infty"):
            return None
        return float(self.text) if self.kind == "number" else inf

    @property
    def sizes(self) -> tuple[Syntax, ...]:
        """The n and d of the exponent n × d."""
        parts = self.parts
        cross = next((k for k, part in enumerate(parts) if part.kind == "operator"), None)
        return (as_product(parts[:cross]), as_product(parts[cross + 1 :])) if cross else (self,)

    @property
    def has_either(self) -> bool:
        return any(node.kind == "either" for node in self.nodes())

    @property
    def bars(self) -> tuple[bool, ...]:
        return tuple("|" in joint for joint in self.joints)

    @property
    def template(self) -> str:
        """A call's bracket, with # for each argument."""
        joints = ({"|": r" \mid ", r"\|": r" \| "}.get(j, f"{j} ") for j in self.joints)
        return f"({''.join(f'#{joint}' for joint in joints)}#)"

    @property
    def unprimed(self) -> Syntax:
        return self.parts[0].unprimed if self.kind == "prime" else self

    @property
    def sample(self) -> Syntax | None:
        """The i of a superscript (i)."""
        upper = self.upper
        bracketed = upper and upper.kind == "bracket" and upper.text == "(" and not upper.upper
        return upper.parts[0] if upper and bracketed and len(upper.parts) == 1 else None

    def label(self) -> str:
        """As a subscript that is only a label."""
        if self.kind in ("name", "number", "word"):
            own = rf"\mathrm{{{self.text}}}" if self.kind == "word" else self.text
            return own + (f"_{{{self.lower.label()}}}" if self.lower else "")
        if self.kind == "bracket" and self.text == "(":
            return f"({','.join(part.label() for part in self.parts)})"
        joint = {"list": ",", "sum": "", "negative": ""}.get(self.kind, " ")
        labels = [part.label() for part in self.parts]
        if self.kind == "sum":
            labels[1:] = [text if text[0] == "-" else f"+{text}" for text in labels[1:]]
        return ("-" if self.kind == "negative" else "") + joint.join(filter(None, labels))


Items = list[Syntax]


def as_product(items: Sequence[Syntax]) -> Syntax:
    return items[0] if len(items) == 1 else Syntax("product", tuple(items), place=items[0].place)


# A letter and a shift: n − 1 is ("n", -1), and 0 is ("", 0).
type Place = tuple[str, float]


class Range(NamedTuple):
    variable: str
    low: Place = "", -inf
    high: Place = "", inf


@dataclass(frozen=True)
class Condition:
    """`kind` is a sign such as \\in, a word such as random, or "" for a plain relation."""

    source: str
    kind: str
    subjects: tuple[Syntax, ...]
    detail: Syntax | None = None
    for_all: tuple[Range, ...] = ()

    @property
    def trees(self) -> tuple[Syntax, ...]:
        return (*self.subjects, self.detail) if self.detail else self.subjects

    def fail(self, problem: str) -> NoReturn:
        raise Unreadable(f'in the condition "{self.source}": {problem}')
