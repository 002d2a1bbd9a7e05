"""What a file has said so far: its conditions, its definitions, and what may be a matrix."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..checking import check_problem
from ..expressions import Contradiction, InputError
from ..text import Condition, Problem, Syntax, parse, parse_conditions
from .steps import Step

_LETTER = r"(?:\\(?:hat|bar|tilde)\s*\{\s*)?(\\[a-zA-Z]+|[a-zA-Z])\}?(?:_\{[^{}]*\}|_\w)?"
_AS_MATRIX = re.compile(
    rf"{_LETTER}\s*\^\s*\{{?\s*(?:\\mathrm\s*\{{T|\\mathsf\s*\{{T|\\top|\\intercal|T\b)"
    r"|(?<![a-zA-Z\\])([A-Z]|\\Sigma|\\Lambda)(?:_\{[^{}]*\}|_\w)?\s*\^\s*\{\s*-\s*1\s*\}"
    rf"|\\times\s*\w+\s*\$\s*(?:[a-z-]+\s+){{0,3}}\${_LETTER}\$"
)
_SHAPE = re.compile(r"[^=<>]{1,80}\\in\s*\\mathbb\s*\{?\s*R\s*\}?\s*\^[^=<>]{1,40}")


def names_of(condition: Condition) -> set[str]:
    return {name for tree in condition.trees for name in tree.names()} - {r"\mathbb{R}"}


def defined_name(tree: Syntax) -> Syntax | None:
    """The name, if `tree` is one alone or with letters for its arguments."""
    name, *call = tree.parts if tree.kind == "product" else [tree]
    if name.kind != "name" or call[1:] or name.text in ("E", r"\mathbb{E}"):
        return None
    if name.upper and not name.sample and name.upper.text != "2":
        return None
    if call and (call[0].text != "(" or call[0].upper):
        return None
    return name if all(part.kind == "name" for c in call for part in c.parts) else None


def _subject(condition: Condition) -> tuple[str, str]:
    name = next(node for node in condition.subjects[0].nodes() if node.kind == "name")
    return name.text, name.lower.label() if name.lower else ""


def _related(conditions: Sequence[Condition], names: set[str]) -> list[Condition]:
    """A definition bears on a step that names it. Any other condition bears on all its names."""
    taken: dict[Condition, None] = {}
    while more := [
        c
        for c in conditions
        if c not in taken and names & (c.subjects[0].names() if c.kind == r"\in" else _keys(c))
    ]:
        taken |= dict.fromkeys(more)
        names = names.union(*map(names_of, more))
    return list(taken)


def _keys(condition: Condition) -> set[str]:
    return {_subject(condition)[0]} if condition.kind == ":=" else names_of(condition)


@dataclass
class Context:
    given: list[Condition] = field(default_factory=list)
    # From the text itself: shapes, and the last equation for each name.
    shapes: dict[tuple[str, str], Condition] = field(default_factory=dict)
    definitions: dict[tuple[str, str], Condition] = field(default_factory=dict)
    # Names that are transposed or inverted somewhere, and names that some equation binds.
    matrices: set[str] = field(default_factory=set)
    tied: set[str] = field(default_factory=set)
    # Whether a condition could not be read, so that any counterexample might break it.
    incomplete: bool = False

    def survey(self, latex: str) -> None:
        self.matrices |= {"".join(groups) for groups in _AS_MATRIX.findall(latex)}

    def suppose(self, text: str) -> None:
        """A condition holds from here on, until one replaces it. An empty one ends them all."""
        if not text.strip():
            self.given, self.incomplete = [], False
            return
        new = [c for line in text.splitlines() if line.strip() for c in parse_conditions(line)]
        for condition in (c for c in new if names_of(c)):
            rivals = [c for c in self.given if _subject(c) == _subject(condition)]
            if condition.kind in (":=", r"\sim") or (condition.detail and condition.detail.upper):
                rivals = [c for c in rivals if c.kind == condition.kind]
            elif not _contradict([*rivals, condition]):
                rivals = []
            self.given = [*(c for c in self.given if c not in rivals), condition]

    def notice(self, latex: str) -> None:
        """Take from a formula in passing the shape that it declares, or the names that it binds."""
        with suppress(InputError):
            if _SHAPE.fullmatch(latex):
                self.shapes |= {_subject(c): c for c in parse_conditions(latex) if names_of(c)}
            elif "=" in latex:
                self.tied |= set(re.findall(r"\\[a-zA-Z]+|[a-zA-Z]", latex))

    def remember(self, step: Step) -> None:
        """An equation that cannot be read still ends the definition before it."""
        (head,) = parse_conditions(f"{step.left} := 0")
        self.definitions.pop(_subject(head), None)
        with suppress(InputError):
            (definition,) = parse_conditions(f"{step.left} := {step.right}")
            self.definitions[_subject(head)] = definition

    def repeats(self, step: Step) -> bool:
        return any(c.detail == parse(step.right) for c in self.definitions.values())

    def conditions(self, names: Iterable[str], with_definitions: bool = False) -> list[Condition]:
        stated = {(_subject(c), c.kind) for c in self.given}
        own = [*self.shapes.values(), *(self.definitions.values() if with_definitions else ())]
        implied = (c for c in own if (_subject(c), c.kind) not in stated)
        return _related([*self.given, *implied], set(names))


def _contradict(conditions: Sequence[Condition]) -> bool:
    try:
        return bool(conditions[1:]) and not check_problem(Problem([parse("0 = 0")], conditions))
    except InputError as error:
        return isinstance(error, Contradiction)
