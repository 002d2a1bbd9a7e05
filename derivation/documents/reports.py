"""A whole file, step by step."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from ..expressions import InputError
from .context import Context
from .findings import Finding, examine, sentence
from .macros import Macro, Macros
from .passages import Passage
from .steps import Step, steps_of

MAX_DISPLAY = 50_000
# Words before a display that make its first equation a demand, and no claim.
_DEMAND = re.compile(
    r"(?i)(?:\b(?:solv\w+|if|iff|suppose|assum\w+|let|set|setting|requir\w+|such that|subject to"
    r"|condition|constraint|hypothesis|satisf\w+|equating)\b|[解设令若]|满足)[^.。]*$"
)


@dataclass(frozen=True)
class Entry:
    line: int
    # The step as written. If there is none, a condition or a display could not be read.
    step: str
    finding: Finding


def check_passages(items: Iterable[Passage | Macro]) -> Iterator[Entry]:
    items, context, macros = list(items), Context(), Macros()
    for item in items:
        if isinstance(item, Passage):
            context.survey(f"{item.lead}{item.text}$")
    for item in items:
        if isinstance(item, Macro):
            macros.known[item.name] = item
            continue
        try:
            yield from _check(item, macros.expand(item.text), context)
        except InputError as error:
            context.incomplete |= item.kind == "given"
            if item.kind != "inline":
                status = "error" if item.kind == "given" else "not checked"
                yield Entry(item.lines[0], "", Finding(status, sentence(error)))


def _check(passage: Passage, latex: str, context: Context) -> Iterator[Entry]:
    if passage.kind == "given":
        context.suppose(latex)
        return
    context.survey(latex)
    if passage.kind == "inline":
        context.notice(latex)
        return
    if len(latex) > MAX_DISPLAY:
        raise InputError(f"The display is past the limit of {MAX_DISPLAY} characters.")
    steps, findings = steps_of(latex), []
    for step in steps:
        findings.append(examine(step, context))
        if step.opens and not findings[-1].status.startswith("proved"):
            context.notice(step.claim)
    opening = [found for step, found in zip(steps, findings, strict=True) if step.opens]
    demanded = _DEMAND.search(passage.lead) or _are_being_solved(steps, findings)
    for step, found in zip(steps, findings, strict=True):
        if found.status == "refuted" and step.opens and demanded and found in opening:
            found = replace(found, status="not checked", detail="it reads as an equation to solve")
        yield Entry(passage.lines[min(step.line, len(passage.lines) - 1)], step.claim, found)


def _are_being_solved(steps: list[Step], findings: list[Finding]) -> bool:
    """Rows that each start anew, and of which none holds by itself."""
    rows = [found for step, found in zip(steps, findings, strict=True) if step.opens]
    return sum(not found.status.startswith("proved") for found in rows) > 1
