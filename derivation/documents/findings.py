"""What to say of one step of a text. An alarm must be worth the author's time.

A text's equations mostly lean on what stands around them. So a counterexample is an alarm only
where the step reads as an identity, and fails for a reason that no usual condition removes.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import sympy as sp
from sympy import Basic, S
from sympy.core.function import AppliedUndef

from ..checking import Verdict, check_problem, within_limits
from ..expressions import (
    Covariance,
    Expectation,
    InputError,
    OutOfScope,
    Random,
    head_of,
    mentions,
    size_variables,
    unknowns,
    walk,
)
from ..text import Condition, Problem, Syntax, latex, parse, plain
from .context import Context, defined_name, names_of
from .steps import ARROWS, COMPARISONS, Step

SECONDS = 2
Status = Literal[
    "proved", "proved if", "refuted", "undecided", "definition", "not checked", "error"
]
_BY_CASES = sp.Abs, sp.Max, sp.Min, sp.Piecewise, sp.floor, sp.ceiling, sp.sign, sp.Heaviside
_BARE_RANGE = re.compile(r"\\(sum|prod)(?:\\limits)?\s*_\s*(?:\{\s*([a-z])\s*\}|([a-z]))(?!\s*\^)")
_QUALIFIER = re.compile(r"[=<>≤≥]|\\(?:[lg]eq?|in|neq?|(?:eq)?ref)\b|\b(?:if|for|when|as|since)\b")
_EARLIER = "it does not hold by itself, so it may rest on what the text says elsewhere"


@dataclass(frozen=True)
class Finding:
    status: Status
    detail: str = ""
    verdict: Verdict | None = None


def sentence(text: object) -> str:
    words = " ".join(str(text).split()).rstrip(".")
    return words[0].lower() + words[1:] if re.match(r"[A-Z][a-z]* ", words) else words


def examine(step: Step, context: Context) -> Finding:
    """Never raises, and never takes long."""
    try:
        return within_limits(lambda: _examine(step, context), SECONDS)
    except InputError as error:
        return Finding("not checked", sentence(error))
    except OutOfScope as limit:
        return Finding("undecided", sentence(limit))


def _examine(step: Step, context: Context) -> Finding:
    name = None
    if step.opens and step.sign in ("=", ":=") and not step.solves:
        with suppress(InputError):
            name = defined_name(parse(step.left))
    if name is None or re.search(
        rf"(?<![a-zA-Z\\]){re.escape(step.left)}(?![a-zA-Z_])", step.right
    ):
        return _judged(step, context)
    if step.sign == "=" and any(c.kind == ":=" for c in context.conditions([name.text], True)):
        with suppress(InputError):
            found = _judged(step, context)
            stated = any(c.kind == ":=" for c in context.conditions([name.text]))
            if stated or (found.status.startswith("proved") and not context.repeats(step)):
                return found
    context.remember(step)
    return Finding("definition", f"it is taken to define {step.left}")


def _judged(step: Step, context: Context) -> Finding:
    if step.sign not in (*COMPARISONS, *ARROWS):
        return Finding("not checked", f"{step.sign} makes no claim that can be checked")
    if step.solves:
        return Finding("not checked", "it is an equation that is being solved")
    tree = parse(_BARE_RANGE.sub(_with_range, step.claim))
    alone, whole = (context.conditions(tree.names(), full) for full in (False, True))
    first = _Trial(tree, alone, context)
    # A name may hide the variable of a derivative, so there its definition must be read.
    if len(whole) == len(alone) or not re.search(
        r"\\(?:partial|nabla|int)|\{d\b|\{d\}", step.claim
    ):
        found = first.finding(step)
        if found.status.startswith("proved") or len(whole) == len(alone):
            return found
    else:
        return _Trial(tree, whole, context).finding(step)
    with suppress(InputError):
        second = _Trial(tree, whole, context).finding(step)
        if second.status.startswith("proved") or found.status != "refuted":
            return second
        # Only a counterexample that meets the definitions too is believed.
        return found if second.verdict and second.verdict.counterexample else second
    return found


def _with_range(sign: re.Match[str]) -> str:
    index = sign[2] or sign[3]
    return rf"\{sign[1]}_{{{index}=1}}^{{\mathrm{{last{index}}}}}"


class _Trial:
    """One step under one set of conditions."""

    def __init__(self, tree: Syntax, conditions: Sequence[Condition], context: Context) -> None:
        self.tree, self.conditions, self.context = tree, conditions, context
        self.problem = Problem([tree], conditions)
        (self.claim,) = self.problem.read().formulas
        self.declared = {name for c in context.conditions(tree.names()) for name in names_of(c)}
        self.unknowns = unknowns(self.claim)
        self._refuse_what_is_undeclared()
        moments = [node for node in walk(self.claim) if isinstance(node, Expectation | Covariance)]
        sizes = size_variables(self.claim)
        self.doubtful = [
            unknown
            for unknown in unknowns(*moments)
            if not self._is_declared(unknown) and unknown not in sizes and not unknown.is_integer
        ]

    def _is_declared(self, unknown: Basic) -> bool:
        return unknown.name.partition("_")[0] in self.declared

    def _refuse_what_is_undeclared(self) -> None:
        for symbol in (unknown for unknown in self.unknowns if unknown.is_Symbol):
            letter = re.sub(r"\\(?:hat|bar|tilde)\{(.*?)\}", r"\1", symbol.name).partition("_")[0]
            bold = symbol.name.startswith(r"\boldsymbol")
            matrix = letter in self.context.matrices and not re.search(
                r"_\{[^{}]*[ijk]", symbol.name
            )
            if (bold or matrix) and not self._is_declared(symbol) and not symbol.is_integer:
                raise InputError(
                    rf"{symbol.name} seems to be a vector or a matrix. Give its shape, as in "
                    rf"`given: {symbol.name} \in \mathbb{{R}}^{{n \times d}}`."
                )
        for node in walk(self.claim):
            if isinstance(node, sp.Derivative):
                by = [head_of(v) for v, _ in node.variable_count]
                if not any(mentions(node.expr, *unknowns(v)) for v in by) and unknowns(node.expr):
                    raise InputError(f"How {latex(node.expr)} varies is not known. Define it.")

    def check(self, *extra: Basic) -> Verdict:
        chance = [Random(*self.doubtful)] if self.doubtful else []
        return check_problem(self.problem, (*chance, *extra))

    def finding(self, step: Step) -> Finding:
        verdict = self.check()
        if verdict:
            return Finding("proved", verdict=verdict)
        is_identity = self._reads_as_identity(step)
        found = verdict.counterexample
        if (
            not is_identity
            and found
            and None not in (found.left, found.right)
            and not verdict.missing
        ):
            return Finding("not checked", self._why_not(), verdict)
        for extra in self._usual_conditions(verdict):
            with suppress(InputError):
                if tried := self.check(*extra):
                    return Finding("proved if", ", ".join(map(plain, self._fewest(extra))), tried)
                verdict = tried if tried.counterexample or verdict.counterexample else verdict
        found = verdict.counterexample
        if found is None:
            return Finding("undecided", sentence(" ".join(verdict.reasons())), verdict)
        if is_identity and None not in (found.left, found.right) and not verdict.note:
            return Finding("refuted", " ".join(verdict.reasons()), verdict)
        return Finding("not checked", self._why_not(), verdict)

    def _why_not(self) -> str:
        if not self.doubtful:
            return _EARLIER
        names = ", ".join(map(latex, self.doubtful))
        return rf"{names} may be random or not. Give `X random`, or `a \in \mathbb{{R}}`, for each"

    def _usual_conditions(self, verdict: Verdict) -> Iterator[list[Basic]]:
        """What the step asks for; then that all is positive; then that each bar is a mean."""
        missing = [condition for condition in verdict.missing if condition is not S.false]
        entries = [n for n in walk(self.claim) if n.is_Indexed and len(n.indices) == 1]
        numbers = [u for u in self.unknowns if u.is_Symbol and not u.is_integer]
        positive = [sp.Gt(x, 0, evaluate=False) for x in (*numbers, *entries) if not x.is_positive]
        if missing:
            yield missing
        partial = (n for n in walk(self.claim) if n.is_Pow and not n.exp.is_Integer)
        if positive and (any(partial) or any(isinstance(n, sp.log) for n in walk(self.claim))):
            yield [*missing, *positive]
        if means := list(self._means()):
            yield [*missing, *means]

    def _means(self) -> Iterator[Basic]:
        named = {unknown.name: unknown for unknown in self.unknowns}
        for total in (node for node in walk(self.claim) if isinstance(node, sp.Sum)):
            index, first, last = total.limits[0]
            for entry in (n for n in walk(total) if n.is_Indexed and n.indices == (index,)):
                if first == 1 and (bar := named.pop(rf"\bar{{{entry.base.name}}}", None)):
                    yield sp.Eq(bar, sp.Sum(entry, total.limits[0]) / last, evaluate=False)

    def _fewest(self, conditions: list[Basic]) -> list[Basic]:
        for condition in conditions[::-1] if 1 < len(conditions) <= 6 else ():
            if (others := [c for c in conditions if c != condition]) and self.check(*others):
                conditions = others
        return conditions

    def _reads_as_identity(self, step: Step) -> bool:
        if step.note or _QUALIFIER.search(step.remark) or self.context.incomplete or self.doubtful:
            return False
        stated = all(self._is_declared(u) or u.is_integer for u in self.unknowns)
        if step.sign != "=" or any(isinstance(node, _BY_CASES) for node in walk(self.claim)):
            return stated and step.sign != r"\ne" and (not step.opens or self._balanced())
        if self._balanced():
            return True
        names = {unknown.name.partition("_")[0] for unknown in self.unknowns}
        works_out = not step.opens or isinstance(self.claim.lhs, sp.Derivative | sp.Integral)
        free = stated or not names & self.context.tied
        return (
            works_out
            and free
            and _parts(self.claim.rhs) < _parts(self.claim.lhs)
            and self.claim.rhs != 0
        )

    def _balanced(self) -> bool:
        """Whether both sides speak of the same things."""
        return _parts(self.claim.args[0]) == _parts(self.claim.args[1])


def _parts(side: Basic) -> set[Basic]:
    calls = (node for node in walk(side) if isinstance(node, AppliedUndef))
    return {*unknowns(side), *calls}
