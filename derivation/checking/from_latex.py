"""A step that is written in LaTeX."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from sympy import Basic, Derivative, Eq, Expr
from sympy.core.function import AppliedUndef

from ..expressions import (
    Chance,
    Declaration,
    InputError,
    Optimum,
    Random,
    evaluating,
    exact,
    free_variables,
    mentions,
    unknowns,
    walk,
)
from ..text import Odds, Problem, Reading, latex
from .claims import decide
from .judge import Premises
from .optimum_equations import decide_optimum
from .undeclared import may_be_meant_as_random, unfit_to_be_random
from .verdict import Verdict

# Whoever writes these means one function, and not any.
_CUSTOMARY = re.compile(r"\\(?:sigma|phi|varphi|mathrm\{\w\w|mathbb\{P)|P$")
_LAYOUT = (
    "this holds in the other layout. Here a gradient is a column, and a Jacobian is "
    "outputs × inputs"
)


class TwoReadings(InputError):
    def __init__(self, message: str, formulas: Sequence[str] = ()) -> None:
        """`formulas` are the LaTeX of each reading, as it stands in the message."""
        super().__init__(message)
        self.formulas = formulas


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
    verdict = _judge(usual, also, problem)
    if not verdict and "layout" in problem.doubts:
        with suppress(InputError):
            if _judge(problem.read("layout"), also, problem):
                return replace(
                    verdict, status="undecided", counterexample=None, leftover=None, note=_LAYOUT
                )
    for reading in problem.other_readings():
        try:
            other = _judge(reading, also, problem)
        except InputError:
            continue
        if other.status == verdict.status or _is_meaningless(other):
            continue
        if _is_meaningless(verdict):
            verdict = other
        elif _must_choose(verdict, other, reading):
            raise TwoReadings(
                f"This can be read in two ways: as {verdict.reading}, which is {verdict.status}, "
                f"or as {other.reading}, which is {other.status}. {reading.departures[0].cure}",
                (verdict.reading, other.reading),
            )
    if not verdict:
        _refuse_loose_definition(usual)
    return _unless_known_elsewhere(verdict, problem, usual) if verdict.counterexample else verdict


def _must_choose(usual: Verdict, other: Verdict, reading: Reading) -> bool:
    """For two readings whose verdicts differ."""
    odds = min(doubt.odds for doubt in reading.departures)
    if other.status == "undecided":
        return usual.status == "refuted" or odds == Odds.EVEN
    return not usual or odds > Odds.REMOTE


def _refuse_loose_definition(reading: Reading) -> None:
    """As a condition, f(x) = x² speaks of one x. Its author may have meant all."""
    nodes = list(walk(*reading.formulas))
    for said in (condition for condition in reading.given if isinstance(condition, Eq)):
        call = said.lhs
        if not (isinstance(call, AppliedUndef) and all(mentions(said.rhs, x) for x in call.args)):
            continue
        elsewhere = any(node.func == call.func and node != call for node in nodes)
        if elsewhere or any(isinstance(node, Derivative) and node.has(call) for node in nodes):
            raise InputError(f"To define {latex(call)} for all values, write := in place of =.")


def _unless_known_elsewhere(verdict: Verdict, problem: Problem, reading: Reading) -> Verdict:
    """A counterexample may break what every reader takes for granted, and then it is none."""
    assert verdict.counterexample and verdict.statement is not None
    forms = {(call.func.name, len(call.args)) for call in verdict.statement.atoms(AppliedUndef)}
    letters = [name.partition("(")[0] for name, _ in forms]
    has_no_value = None in (verdict.counterexample.left, verdict.counterexample.right)
    roots = (node for tree in problem.trees for node in tree.nodes() if node.kind == "root")
    if len(set(letters)) < len(letters):
        note = "the checker does not know how joint, marginal and conditional forms are related"
    elif customary := sorted(filter(_CUSTOMARY.match, letters)):
        note = f"the function {customary[0]} is not known. Define it with :="
    elif index := _index_read_as_one(verdict.statement, reading):
        note = f"the conditions are read for one {index}, and may be meant for all"
    elif has_no_value and any(root.parts[1:] for root in roots):
        note = "the checker takes a root only of a number that is not negative"
    else:
        return verdict
    return replace(verdict, status="undecided", counterexample=None, note=note)


def _index_read_as_one(claim: Basic, reading: Reading) -> Basic | None:
    """Var(Xᵢ) = σ² speaks of one i if the claim does, though the claim has an Xⱼ too."""
    random, free = Chance.of(reading.given).random, free_variables(claim)
    moments = (condition for condition in reading.given if not isinstance(condition, Declaration))
    stated = {node for node in walk(*moments) if node.is_Indexed and node.base in random}
    others = {node.base for node in walk(claim) if node.is_Indexed and node not in stated}
    found = (i for entry in stated if entry.base in others for i in entry.indices if i in free)
    return min(found, key=str, default=None)


def _is_meaningless(verdict: Verdict) -> bool:
    """A reading in which the sides differ in shape is not what anyone meant."""
    return "differ in shape" in verdict.note


def _judge(reading: Reading, also: Sequence[Basic], problem: Problem) -> Verdict:
    (claim,) = reading.formulas
    if isinstance(claim, Expr):
        raise InputError("This is no claim. Write two sides, with = or an inequality between.")
    premises = Premises(tuple(map(exact, (*reading.given, *also))))
    verdict = replace(_decide(exact(claim), premises), in_latex=True, statement=claim)
    _refuse_primed_variable(claim, problem)
    if unfit := unfit_to_be_random(claim):
        raise InputError(
            f"{latex(unfit[0])} may be random. Write it as a letter that is declared so."
        )
    doubtful = may_be_meant_as_random(claim, premises.given, problem.scope)
    if doubtful and not _decide(claim, premises.also(Random(*doubtful))):
        name = latex(doubtful[0])
        raise InputError(
            rf'{name} may be random or not. Give "{name} random", or "{name} \in \mathbb{{R}}".'
        )
    return verdict


def _decide(claim: Basic, premises: Premises) -> Verdict:
    if isinstance(claim, Eq) and any(isinstance(side, Optimum) for side in claim.args):
        return decide_optimum(claim.lhs, claim.rhs, premises)
    return decide(claim, premises)


def _refuse_primed_variable(claim: Basic, problem: Problem) -> None:
    """A y' that only comes out of a derivative is not the x' of a kernel."""
    if not (derivatives := claim.atoms(Derivative)):
        return
    inside = unknowns(*derivatives)
    names = {unknown.name for unknown in unknowns(claim)}
    outside = names - {unknown.name for unknown in inside}
    primed = (n for n in names if f"{n}'" in outside and not problem.scope.is_declared(f"{n}'"))
    if name := min(primed, default=None):
        raise InputError(f"{name}' could be a derivative. Define {name} as a function, with :=.")
