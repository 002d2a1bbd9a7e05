"""A `Chain` that is written in LaTeX, with its conditions and its reasons."""

import re
from functools import reduce

from sympy import Basic

from ..chains import Chain, Refuted, Undecided
from ..checking import check_problem
from ..expressions import InputError
from ..text import Problem
from .macros import Macros, definitions
from .passages import COMMENT
from .steps import ARROWS, Step, loose_rows, steps_of

_GIVEN = re.compile(r"(?im)^[ \t]*%*[ \t]*given[ \t]*[:：](.*)$")
_WORDS = re.compile(r"[&\s]*(?:\\q?quad\s*)*\(?\\(?:text|mbox)\s*\{\(?([^{}]*?)\)?\}\)?")
_METHODS = {
    "=": Chain.equals, r"\le": Chain.at_most, r"\ge": Chain.at_least, "<": Chain.below,
    ">": Chain.above, r"\iff": Chain.iff, r"\implies": Chain.implies,
}  # fmt: skip


def written_chain(source: str) -> Chain:
    """Raises as `Chain` does, unless every line is proved. Nothing is skipped."""
    source, found = definitions(source)
    macros = Macros({macro.name: macro for _, macro in found})
    given = [macros.expand(text) for text in _GIVEN.findall(source)]
    lines = _GIVEN.sub("", source).split("\n")
    comments = ["".join(COMMENT.findall(line)).strip() for line in lines]
    display = macros.expand("\n".join(COMMENT.sub("", line) for line in lines))
    steps = [step for step in steps_of(display) if not step.solves]
    if not steps or loose_rows(display):
        raise InputError("A row makes no step. Write lines such as `a &= b \\\\` and `&= c`.")
    given += [step.claim for step in steps if step.sign == ":="]
    problem = Problem([side for step in steps for side in (step.left, step.right)], given)
    reading, chains = problem.read(), list[Chain]()
    for k, step in enumerate(steps):
        left, right = reading.formulas[2 * k : 2 * k + 2]
        if not chains or chains[-1].result != left or (step.opens and step.sign not in ARROWS):
            chains.append(Chain(left, reading.given))
        end = max(steps[k + 1].line, step.line + 1) if steps[k + 1 :] else len(lines)
        reason = _reason(step) or " ".join(filter(None, comments[step.line : end]))
        chains[-1] = _extended(chains[-1], step, right, reason or f"step {k + 1}", given)
    return reduce(Chain.then, chains)


def _reason(step: Step) -> str:
    words = _WORDS.fullmatch(step.remark)
    if step.remark and not words:
        raise InputError(
            f'"{step.remark}" stands after a step. Put a condition on a line that starts with '
            "`given:`, and a reason after %."
        )
    return words[1].strip() if words else ""


def _extended(chain: Chain, step: Step, right: Basic, reason: str, given: list[str]) -> Chain:
    if step.sign == ":=":
        return chain.by_definition(reason)
    if step.sign not in _METHODS:
        raise InputError(f"{step.sign} cannot join two lines. Use one of {' '.join(_METHODS)} :=.")
    # This refuses a line with two readings, and words a failure in the author's notation.
    if not (verdict := check_problem(Problem([step.claim], given))):
        error = Refuted if verdict.status == "refuted" else Undecided
        raise error(f'The step "{reason}" is {verdict}', verdict)
    return _METHODS[step.sign](chain, right, reason)
