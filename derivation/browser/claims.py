"""Steps that a reader types, each with its verdict."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ..checking import check_latex
from ..documents import Step, defined_by, loose_rows, steps_of
from ..expressions import InputError
from ..text import Problem, message
from .rows import MARK, REFUSALS, Row, lines_of, refusal, verdict_row

_NOT_MATH = re.compile(r"(?<!\\)(?:%.*|\$|\\[][()])")  # comments, and what encloses a formula


def steps(steps: str, given: str, language: str) -> Iterator[Row]:
    """A row for each claim. `given` has a condition on each line."""
    conditions = lines_of(given)
    for claim, sign, remark in _claims(steps, given):
        try:
            if sign == ":=":
                Problem([], [*conditions, claim]).read()
                conditions.append(claim)
                row: Row = {"status": "definition", "source": claim}
            else:
                row = verdict_row(check_latex(claim, conditions), language)
        except REFUSALS as error:
            row = {**refusal(error, language), "source": claim}
        if remark:
            aside = message("not read", language).format(remark.replace(MARK, ""))
            row["notes"] = [*row.get("notes", ()), aside]
        yield row


def _claims(text: str, given: str) -> list[tuple[str, str, str]]:
    """Each claim, its sign, and what stands beside it. A new line may stand for a `\\\\`."""
    lines = lines_of(_NOT_MATH.sub("", text))
    rows = lines[:1]
    for line, following in zip(lines[1:], [*lines[2:], ""], strict=False):
        # The line's sign may open the next line.
        own = line + (following if following.lstrip().startswith(("=", "&")) else "")
        if r"\\" not in text and steps_of(own) and steps_of(rows[-1]):
            rows.append(line)
        else:
            rows[-1] += f"\n{line}"
    display = r" \\ ".join(rows).strip()
    found = [step for step in steps_of(display) if not step.solves]
    # One arrow may join whole statements, such as 0 < x < 1 and x = 1 ∨ x = 2.
    arrows = [step for step in found if steps_of(step.left)]
    if display and (not found or (len(arrows) == 1 and not re.search(r"&|\\\\", display))):
        return [(display, "", "")]
    named = [step for step in found[:-1] if _introduces_name(step, given)]
    steps = (replace(step, sign=":=") if step in named else step for step in found)
    claims = [(step.claim, step.sign, step.remark) for step in steps]
    return claims + [(row, "", "") for row in loose_rows(display)]


def _introduces_name(step: Step, given: str) -> bool:
    """As the first line of a derivation does: J(θ) = …, where nothing else says what J is."""
    with suppress(InputError):
        trees = (tree for said in Problem([], lines_of(given)).conditions for tree in said.trees)
        if name := defined_by(step):
            return not any(name.text in tree.names() for tree in trees)
    return False
