"""A whole file, step by step."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile, pairwise

from ..expressions import InputError
from .context import Context
from .findings import Finding, Status, examine, sentence
from .macros import Macro, Macros
from .passages import Passage
from .prose import explains_the_display
from .steps import DECLARING, Step, steps_of

MAX_DISPLAY, QUICK_SECONDS = 50_000, 1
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


def check_passages(
    items: Iterable[Passage | Macro], seconds: float | None = QUICK_SECONDS
) -> Iterator[Entry]:
    items, context, macros = _with_explanations_first(items), Context(), Macros()
    for item in items:
        if isinstance(item, Passage):
            context.survey(f"{item.lead}{item.text}$")
            if item.kind == "inline":
                context.survey_inline(item.text, item)
    for item in items:
        if isinstance(item, Macro):
            macros.known[item.name] = item
            continue
        try:
            yield from _check(item, macros.expand(item.text), context, seconds)
        except InputError as error:
            context.incomplete |= item.kind == "given"
            if item.kind != "inline":
                status: Status = "error" if item.kind == "given" else "not checked"
                yield Entry(item.lines[0], "", Finding(status, sentence(error)))


def _with_explanations_first(items: Iterable[Passage | Macro]) -> list[Passage | Macro]:
    """A "where u = t²" belongs before the display that it follows."""
    found: list[Passage | Macro] = []
    for item in items:
        kinds = [getattr(passage, "kind", "") for passage in (*found[-1:], item)]
        is_late = isinstance(item, Passage) and explains_the_display(item)
        found.insert(-1 if is_late and kinds == ["display", "inline"] else len(found), item)
    return found


def _check(
    passage: Passage, latex: str, context: Context, seconds: float | None
) -> Iterator[Entry]:
    if passage.kind == "given":
        context.suppose(latex)
        return
    context.survey(latex)
    if passage.kind == "inline":
        context.read_inline(latex, passage)
        return
    if len(latex) > MAX_DISPLAY:
        raise InputError(f"The display is past the limit of {MAX_DISPLAY} characters.")
    steps, findings = [s for s in steps_of(latex) if s.sign not in DECLARING], []
    for step in steps:
        findings.append(examine(step, context, seconds))
        if step.opens and not findings[-1].status.startswith("proved"):
            context.notice(step.claim)
    demanded = _DEMAND.search(passage.lead) or _are_being_solved(steps, findings, context)
    for step, found in zip(steps, findings, strict=True):
        if found.status == "refuted" and step.opens and demanded:
            found = replace(found, status="not checked", detail="it reads as an equation to solve")
        yield Entry(passage.lines[min(step.line, len(passage.lines) - 1)], step.claim, found)


def _are_being_solved(steps: list[Step], findings: list[Finding], context: Context) -> bool:
    """Rows that each start anew and do not hold by themselves, unless they are unrelated slips."""
    pairs = dropwhile(
        lambda pair: pair[1].status == "definition", zip(steps, findings, strict=True)
    )
    rows = {s: f.status for s, f in pairs if s.opens and not f.status.startswith("proved")}
    if set(rows.values()) != {"refuted"}:
        return len(rows) > 1
    joined = (Step(a.claim, r"\iff", b.claim, 0) for a, b in pairwise(rows))
    return any(examine(step, context, QUICK_SECONDS).status.startswith("proved") for step in joined)
