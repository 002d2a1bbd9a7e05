"""The lines of a chain as a reader would type them, where that gives the verdict of the page."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from sympy import Basic, Eq

from derivation import Chain, InputError, Named, browser
from derivation.chains import Line, Shown
from derivation.chains.lines import Part
from derivation.chains.vocabulary import shown_parts
from derivation.checking import within_limits
from derivation.expressions import Dot, OutOfScope, walk
from derivation.text import MARKS, Problem, latex

_VERDICTS = {"checked": "proved", "wrong": "refuted"}
_PATIENCE = 3  # seconds, beyond which a line is no good to play with


class Claim(NamedTuple):
    steps: str
    given: str


class Question(NamedTuple):
    """What stands before the reader's formula, and a formula that theirs must equal."""

    question: str
    relation: str
    solution: str
    given: str


def _definitions(nodes: Sequence[Basic]) -> Iterator[str]:
    """One for each name, from its plainest use."""
    names = [node for node in nodes if isinstance(node, Named)]
    seen = set()
    for name in sorted(names, key=lambda n: sum(not a.is_symbol for a in n.arguments)):
        if name.spelling not in seen:
            seen.add(name.spelling)
            yield f"{latex(name)} := {latex(name.meaning)}"


def _conditions(part: Part, lines: tuple[Line, ...], stated: tuple[Basic, ...]) -> list[str]:
    """`stated`, with what the symbols are and what the names mean."""
    (section,) = Shown().sections([replace(part, given=stated, lines=lines)])
    shown = (expression for line in lines for expression in line.expressions)
    nodes = list(walk(*shown, *stated, parts=shown_parts))
    # The pages say in words that θ and x⁽ⁱ⁾ are columns.
    columns = (
        rf"{latex(column)} \in \mathbb{{R}}^{{{latex(node.args[-1])}}}"
        for node in nodes
        if isinstance(node, Dot)
        for column in node.args[:-1]
    )
    return list(dict.fromkeys([*map(latex, section.conditions), *columns, *_definitions(nodes)]))


def _statement(line: Line) -> str:
    if line.left is None:
        return "\n".join(map(latex, (line.right, *line.conditions)))
    return f"{latex(line.left)} {MARKS[line.relation].latex} {latex(line.right)}"


@lru_cache(maxsize=1024)
def _is_readable(condition: str) -> bool:
    with suppress(InputError):
        return bool(Problem([], [condition]))
    return False


@lru_cache(maxsize=1024)  # each language asks, and so does each rebuild
def _wordings(part: Part, count: int) -> list[Claim]:
    """The line after the first `count`, with the conditions that it rests on."""
    stated, line = replace(part, lines=part.lines[:count]).stated, part.lines[count]
    if line.grounds is not None:  # LaTeX alone cannot say why two optima agree
        sides = tuple(c for c in line.conditions if c.is_Relational and c != line.grounds)
        line = replace(line, left=None, right=line.grounds, conditions=sides)
    if line.kind == "wrong":
        if len(set(map(latex, line.right.args))) == 1 and line.left is None:
            return []  # a name on both sides hides the point that is put in
        return [Claim(_statement(line), "\n".join(_conditions(part, (line,), stated)))]
    # What holds with fewer conditions holds with all, so a check may be spared earlier lines.
    choices = dict.fromkeys([stated, part.given] if line.kind == "checked" else [])
    givens = (filter(_is_readable, _conditions(part, (line,), some)) for some in choices)
    return [Claim(_statement(line), "\n".join(given)) for given in givens]


def question(chain: Chain, reason: str) -> Question:
    """The reader is to find the right side of the line with this reason."""
    places = (
        (part, k)
        for part in chain.parts
        for k, line in enumerate(part.lines)
        if line.reason == reason
    )
    part, count = next(places)
    line = part.lines[count]
    start = next(old for old in reversed(part.lines[: count + 1]) if not old.continues)
    stated = replace(part, lines=part.lines[:count]).stated
    given = _conditions(part, part.lines[: count + 1], tuple(c for c in stated if not _names(c)))
    given += [f"{latex(c.lhs)} := {latex(c.rhs)}" for c in stated if _names(c)]
    sides = latex(start.left), MARKS[line.relation].latex, latex(line.right)
    return Question(*sides, "\n".join(filter(_is_readable, given)))


def _names(condition: Basic) -> bool:
    """g = Xᵀ(Xθ − y) only names a formula. As a definition, it gives plainer counterexamples."""
    return isinstance(condition, Eq) and condition.lhs.is_symbol


class Claims:
    """Checks each claim as the browser will. `store` keeps the verdicts for the next build."""

    def __init__(self, store: Path) -> None:
        self.store = store
        self.verdicts: dict[str, list[str]] = {}
        with suppress(FileNotFoundError):
            self.verdicts = json.loads(store.read_bytes())

    def save(self) -> None:
        self.store.parent.mkdir(parents=True, exist_ok=True)
        for stale in set(self.store.parent.glob("verdicts-*.json")) - {self.store}:
            stale.unlink(missing_ok=True)
        with NamedTemporaryFile("w", dir=self.store.parent, delete=False) as file:
            json.dump(self.verdicts, file)
        Path(file.name).replace(self.store)

    def _statuses(self, task: str, **fields: str) -> list[str]:
        request = json.dumps({"task": task, "language": "en", **fields})
        if request not in self.verdicts:
            seconds = _PATIENCE if task == "steps" else None
            try:
                rows = within_limits(lambda: list(browser.respond(request)), seconds)
            except OutOfScope:
                rows = []
            self.verdicts[request] = [json.loads(row)["status"] for row in rows]
        return self.verdicts[request]

    def of(self, chain: Chain) -> Iterator[Claim | None]:
        """One for each line: None where typing it would not give its verdict."""
        for part in chain.parts:
            for count, line in enumerate(part.lines):
                verdict = {_VERDICTS.get(line.kind)}
                found = (
                    (c, self._statuses("steps", **c._asdict())) for c in _wordings(part, count)
                )
                yield next((c for c, statuses in found if set(statuses) == verdict), None)

    def untried(self, chain: Chain) -> Iterator[Claim | None]:
        """As `of`, for a preview that must not wait. A few may then be undecided in the browser."""
        for part in chain.parts:
            yield from (next(iter(_wordings(part, k)), None) for k in range(len(part.lines)))

    def accepts_its_solution(self, asked: Question) -> bool:
        return self._statuses("answer", answer=asked.solution, **asked._asdict()) == ["right"]
