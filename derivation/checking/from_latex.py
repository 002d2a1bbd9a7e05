"""A step that is written in LaTeX."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from sympy import Basic, Expr

from ..expressions import Chance, Expectation, InputError, Random, evaluating, exact, unknowns, walk
from ..text import Problem, Reading, latex
from .claims import decide
from .judge import Premises
from .verdict import Verdict

_LAYOUT = (
    "this holds in the other layout. Here a gradient is a column, and a Jacobian is "
    "outputs × inputs"
)


@evaluating
def check_latex(step: str, given: Iterable[str] | str = ()) -> Verdict:
    r"""Decide a step that is written in LaTeX, such as `r"\log(ab) = \log a + \log b"`.

    Args:
        step: One claim: an equation, an inequality, or two of them joined by ⇔ or ⇒.
        given: Conditions, each a string: `r"a > 0"`, `r"x \in \mathbb{R}^n"`, `"X random"` or a
            definition with `:=`. A symbol with none is a real number.

    Returns:
        A `Verdict`, whose `reading` shows how the step was read.

    Raises:
        InputError: If the LaTeX cannot be read, or could be read in two ways that get different
            verdicts. The message names the place and the cure.
    """
    if not isinstance(step, str) or not isinstance(given, Iterable):
        raise InputError("The step must be a string of LaTeX, and `given` a list of such strings.")
    return check_problem(Problem([step.strip().strip("$")], given))


@evaluating
def check_problem(problem: Problem, also: Sequence[Basic] = ()) -> Verdict:
    """The verdict on the one claim of `problem`, if all its readings agree."""
    usual = problem.read()
    verdict = _judge(usual, also)
    if not verdict and "layout" in problem.doubts:
        with suppress(InputError):
            if _judge(problem.read("layout"), also):
                return replace(
                    verdict, status="undecided", counterexample=None, leftover=None, note=_LAYOUT
                )
    for reading in problem.other_readings():
        try:
            other = _judge(reading, also)
        except InputError:
            continue
        if other.status == verdict.status or _is_meaningless(other):
            continue
        if _is_meaningless(verdict):
            verdict = other
        elif other.status != "undecided" or verdict.status == "refuted":
            raise InputError(
                f"This can be read in two ways: as {verdict.reading}, which is {verdict.status}, "
                f"or as {other.reading}, which is {other.status}. {reading.departures[0]}"
            )
    return verdict


def _is_meaningless(verdict: Verdict) -> bool:
    """A reading in which the sides differ in shape is not what anyone meant."""
    return "differ in shape" in verdict.note


def _judge(reading: Reading, also: Sequence[Basic]) -> Verdict:
    (claim,) = reading.formulas
    if isinstance(claim, Expr):
        raise InputError("This is no claim. Write two sides, with = or an inequality between.")
    premises = Premises(tuple(map(exact, (*reading.given, *also))))
    verdict = replace(decide(exact(claim), premises), in_latex=True, statement=claim)
    doubtful = [] if Chance.of(premises.given).random else _may_be_random(claim)
    if doubtful and not decide(claim, premises.also(Random(*doubtful))):
        names = ", ".join(map(latex, doubtful))
        raise InputError(f'Nothing is declared random. If {names} is, give "{names} random".')
    return verdict


def _may_be_random(claim: Basic) -> list[Basic]:
    """Capital letters within an expectation."""
    means = [node for node in walk(claim) if isinstance(node, Expectation)]
    return [unknown for unknown in unknowns(*means) if re.match(r"(\\\w+\{)?[A-Z]", unknown.name)]
