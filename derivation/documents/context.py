"""What a file has said so far: its conditions, its definitions, and what may be a matrix."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..checking import check_problem
from ..expressions import Contradiction, InputError
from ..text import Condition, Problem, Syntax, full_name, parse, parse_conditions
from . import prose
from .passages import Passage
from .steps import Step, steps_of

MAX_REMARKS = 4
_NAME = r"(?:\\(hat|bar|tilde)\s*\{\s*)?(\\[a-zA-Z]+|[a-zA-Z])\}?(_\{[^{}]*\}|_\w)?"
_CAPITAL = r"(?=(?:\\hat\s*\{)?(?:[A-Z]|\\Sigma|\\Lambda))(?<![a-zA-Z\\])"
# Transposed; a capital that is inverted; or after words such as "an n × p matrix".
_AS_MATRIX = [
    re.compile(rf"{_NAME}\s*\^\s*\{{?\s*(?:\\math(?:rm|sf)\s*\{{T|\\top|\\intercal|T\b)"),
    re.compile(rf"{_CAPITAL}{_NAME}\s*\^\s*\{{\s*-\s*1\s*\}}"),
    re.compile(rf"(?:matrix|vector|矩阵|向量)(?:\]\([^()]*\))?\s*\${_NAME}\$"),
]
_LETTER = re.compile(r"\\[a-zA-Z]+|[a-zA-Z]")
_NOISE = re.compile(r"\+\s*(?:\\[a-z]+\{)?\\(?:var)?epsilon")
_SHAPE = re.compile(r"[^=<>]{1,80}\\in\s*\\mathbb\s*\{?\s*R\s*\}?\s*\^[^=<>]{1,40}")


def _look(name: re.Match[str]) -> tuple[bool, str, bool]:
    """An estimate is shaped as its target is. A mean or an entry of a vector is a number."""
    return name[1] == "bar", name[2], bool(name[3])


def is_model(latex: str) -> bool:
    """y = θx + ε says where the data come from. A derivative by θ still holds them fixed."""
    return bool(_NOISE.search(latex))


def names_of(condition: Condition) -> set[str]:
    return {name for tree in condition.trees for name in tree.names()} - {r"\mathbb{R}"}


def _lone_name(tree: Syntax) -> Syntax | None:
    """The name, if `tree` is one alone or with letters for its arguments."""
    name, *call = tree.parts if tree.kind == "product" else [tree]
    if name.kind != "name" or call[1:] or name.text in ("E", r"\mathbb{E}"):
        return None
    if name.upper and not name.sample and name.upper.text != "2":
        return None
    if call and (call[0].text != "(" or call[0].upper):
        return None
    return name if all(part.kind == "name" for c in call for part in c.parts) else None


def defined_by(step: Step) -> Syntax | None:
    """The name that stands alone on the left, and not on the right."""
    name = None
    if step.opens and step.sign in ("=", ":=") and not step.solves:
        with suppress(InputError):
            name = _lone_name(parse(step.left))
            used = (full_name(node) for node in parse(step.right).nodes() if node.kind == "name")
            return None if name and full_name(name) in used else name
    return name


def _free_letters(latex: str) -> set[str]:
    """Of a formula that cannot be read, all that no sum binds."""
    try:
        return parse(latex).free_names()
    except InputError:
        bound = re.findall(r"\\(?:sum|prod)\s*_\s*\{?\s*(\w)", latex)
        return set(_LETTER.findall(latex)) - set(bound)


def _has_subject(condition: Condition) -> bool:
    return bool(condition.subjects[0].names())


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
    matrices: set[tuple[bool, str, bool]] = field(default_factory=set)
    tied: set[str] = field(default_factory=set)
    # For each name, the letters that its last definition hides in it.
    hidden: dict[str, set[str]] = field(default_factory=dict)
    # The conditions that the prose has mentioned, which need not hold for what follows.
    remarks: dict[tuple[object, ...], Condition] = field(default_factory=dict)
    # Whether a condition could not be read, so that any counterexample might break it.
    incomplete: bool = False

    def survey(self, latex: str) -> None:
        self.matrices |= {_look(name) for pattern in _AS_MATRIX for name in pattern.finditer(latex)}

    def survey_inline(self, latex: str, passage: Passage) -> None:
        names = (
            re.match(_NAME, re.sub(r"\\math[a-z]+\{", "", n))
            for n in prose.matrices(latex, passage)
        )
        self.matrices |= {_look(name) for name in names if name}

    def _note_hidden(self, step: Step) -> None:
        if not is_model(step.right) and (name := defined_by(step)):
            self.hidden[name.text] = _free_letters(step.right) - parse(step.left).names()

    def hidden_in(self, name: str) -> set[str]:
        found, waiting = set[str](), [name]
        while waiting:
            waiting += (new := self.hidden.get(waiting.pop(), set()) - found)
            found |= new
        return found

    def may_be_matrix(self, name: str) -> bool:
        found = re.match(_NAME, name)
        return name.startswith(r"\boldsymbol") or bool(found and _look(found) in self.matrices)

    def suppose(self, text: str) -> None:
        """A condition holds from here on, until one replaces it. An empty one ends them all."""
        if not text.strip():
            self.given, self.incomplete = [], False
            return
        new = [c for line in text.splitlines() if line.strip() for c in parse_conditions(line)]
        for condition in filter(_has_subject, new):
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
                self.shapes |= {_subject(c): c for c in parse_conditions(latex) if _has_subject(c)}
            elif "=" in latex:
                self.tied |= set(_LETTER.findall(latex))

    def read_inline(self, latex: str, passage: Passage) -> None:
        self.notice(latex)
        for step in (step for step in _equations(latex) if defined_by(step)):
            if _free_letters(step.right) and not self.repeats(step):
                self.forget(step)
                if step.sign == ":=" or prose.introduces(passage):
                    self.remember(step)
        for text in prose.remarks(latex, passage):
            with suppress(InputError):
                remarks = (c for c in parse_conditions(text) if _has_subject(c) and c.kind != ":=")
                self.remarks |= {(*_subject(c), c.kind): c for c in remarks if _may_stand(c)}

    def remarks_on(self, names: set[str]) -> list[Condition]:
        return [c for c in self.remarks.values() if _subject(c)[0] in names][-MAX_REMARKS:]

    def forget(self, step: Step) -> None:
        (head,) = parse_conditions(f"{step.left} := 0")
        self.definitions.pop(_subject(head), None)

    def remember(self, step: Step) -> None:
        """An equation that cannot be read still ends the definition before it."""
        self.forget(step)
        self._note_hidden(step)
        with suppress(InputError):
            (definition,) = parse_conditions(f"{step.left} := {step.right}")
            self.definitions[_subject(definition)] = definition

    def repeats(self, step: Step) -> bool:
        with suppress(InputError):
            return any(c.detail == parse(step.right) for c in self.definitions.values())
        return False

    def conditions(self, names: Iterable[str], with_definitions: bool = False) -> list[Condition]:
        stated = {(_subject(c), c.kind) for c in self.given}
        own = [*self.shapes.values(), *(self.definitions.values() if with_definitions else ())]
        implied = (c for c in own if (_subject(c), c.kind) not in stated)
        return _related([*self.given, *implied], set(names))


def _equations(latex: str) -> list[Step]:
    with suppress(InputError):
        return steps_of(latex)[:1] if "=" in latex else []
    return []


def _may_stand(remark: Condition) -> bool:
    """Not a shape, which is taken as given; nor β = 1, which is a case that is being discussed."""
    if remark.kind == r"\in":
        return not (remark.detail and remark.detail.upper)
    said = remark.subjects[0]
    return not (said.text == "=" and said.parts[0].kind == "name" and "{" not in said.parts[0].text)


def _contradict(conditions: Sequence[Condition]) -> bool:
    try:
        return bool(conditions[1:]) and not check_problem(Problem([parse("0 = 0")], conditions))
    except InputError as error:
        return isinstance(error, Contradiction)
