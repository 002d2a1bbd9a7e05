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
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef

from ..checking import Verdict, check_problem, within_limits
from ..expressions import (
    Covariance,
    Expectation,
    InputError,
    Named,
    OutOfScope,
    Random,
    head_of,
    mentions,
    size_variables,
    unknowns,
    walk,
)
from ..text import Condition, Problem, Syntax, latex, parse, plain
from .context import Context, defined_by, is_model, names_of
from .steps import ARROWS, COMPARISONS, Step

Status = Literal[
    "proved", "proved if", "refuted", "undecided", "definition", "not checked", "error"
]
_BY_CASES = sp.Abs, sp.Max, sp.Min, sp.Piecewise, sp.floor, sp.ceiling, sp.sign, sp.Heaviside
_BARE_RANGE = re.compile(r"\\(sum|prod)(?:\\limits)?\s*_\s*(?:\{\s*([a-z])\s*\}|([a-z]))(?!\s*\^)")
_QUALIFIER = re.compile(r"[=<>≤≥]|\\(?:[lg]eq?|in|neq?|(?:eq)?ref)\b|\b(?:if|for|when|as|since)\b")
# A name may hide the variable of a derivative, so there its definition must be read.
_CALCULUS = re.compile(r"\\(?:partial|nabla|int)|\{\s*d\b")
_EARLIER = "it does not hold by itself, so it may rest on what the text says elsewhere"


@dataclass(frozen=True)
class Finding:
    status: Status
    detail: str = ""
    verdict: Verdict | None = None


def sentence(text: object) -> str:
    words = " ".join(str(text).split()).rstrip(".")
    return words[0].lower() + words[1:] if re.match(r"[A-Z][a-z]* ", words) else words


def examine(step: Step, context: Context, seconds: float | None) -> Finding:
    """Never raises. Without `seconds`, it has as long as any check."""
    try:
        return within_limits(lambda: _examine(step, context), seconds)
    except InputError as error:
        return Finding("not checked", sentence(error))
    except OutOfScope as limit:
        return Finding("undecided", sentence(limit))


def _examine(step: Step, context: Context) -> Finding:
    if (name := defined_by(step)) is None:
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
    if _CALCULUS.search(step.claim):
        whole = [c for c in whole if c in alone or not is_model(c.source)]
    first = _tried(step, tree, alone, context)
    if len(whole) == len(alone) or first.status.startswith("proved"):
        return first
    second = _tried(step, tree, whole, context)
    if second.status == "refuted" and getattr(first.verdict, "status", "") == "proved":
        return first  # it holds with a name held fixed, which its author may have meant
    # Only a counterexample that meets the definitions too is believed.
    is_confirmed = first.status == "refuted" and second.status == "not checked"
    is_unread = second.verdict is None and first.verdict is not None
    return first if (is_confirmed or is_unread) and not _CALCULUS.search(step.claim) else second


def _tried(step: Step, tree: Syntax, conditions: Sequence[Condition], context: Context) -> Finding:
    try:
        trial = _Trial(tree, conditions, context)
        found = trial.finding(step)
    except InputError as error:
        return Finding("not checked", sentence(error))
    if hiding := trial.moving_name():
        return Finding("not checked", hiding, found.verdict)
    if found.status != "refuted":
        return found
    if _is_rounded(step, found):
        return Finding("not checked", "it holds only to the digits shown", found.verdict)
    remarks = context.remarks_on(tree.names())
    for extra in [*([c] for c in remarks), *([remarks] if remarks[1:] else [])]:
        with suppress(InputError):
            if verdict := _Trial(tree, [*conditions, *extra], context).check():
                return Finding("proved if", ", ".join(c.source for c in extra), verdict)
    return found


def _is_rounded(step: Step, found: Finding) -> bool:
    """Whether a number is followed by its decimal value, to two digits or more."""
    decimal = re.fullmatch(r"-?\s*(\d+)\.(\d+)", step.right)
    case = found.verdict.counterexample if found.verdict is not None else None
    if not (decimal and case and case.left and not case.values):
        return False
    is_close = abs(case.left - case.right) * 10 ** len(decimal[2]) < 1
    return bool(is_close) and len((decimal[1] + decimal[2]).lstrip("0")) > 1


def _with_range(sign: re.Match[str]) -> str:
    index = sign[2] or sign[3]
    return rf"\{sign[1]}_{{{index}=1}}^{{\mathrm{{last{index}}}}}"


class _Trial:
    """One step under one set of conditions."""

    def __init__(self, tree: Syntax, conditions: Sequence[Condition], context: Context) -> None:
        self.context = context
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
        return _letter(unknown) in self.declared

    def _refuse_what_is_undeclared(self) -> None:
        for symbol in (
            unknown for unknown in self.unknowns if unknown.is_Symbol and not unknown.is_integer
        ):
            if self.context.may_be_matrix(symbol.name) and not self._is_declared(symbol):
                raise InputError(
                    rf"Here {symbol.name} seems to be a vector or a matrix. Give its shape, as in "
                    rf"`given: {symbol.name} \in \mathbb{{R}}^{{n \times d}}`."
                )
        for node in walk(self.claim):
            if isinstance(node, sp.Derivative):
                by = [head_of(v) for v, _ in node.variable_count]
                if not any(mentions(node.expr, *unknowns(v)) for v in by) and unknowns(node.expr):
                    raise InputError(f"How {latex(node.expr)} varies is not known. Define it.")

    def moving_name(self) -> str:
        """A name that an equation ties to the variable of a sum, an integral or a derivative."""
        for node in walk(self.claim):
            if isinstance(node, sp.Derivative | ExprWithLimits):
                calls = {call.func for call in walk(node.args[0]) if isinstance(call, AppliedUndef)}
                for name in map(_letter, (*unknowns(node.args[0]), *calls)):
                    moving = {_letter(head) for head in unknowns(*node.variables)}
                    if name not in moving and (hidden := moving & self.context.hidden_in(name)):
                        return f"the text makes {name} depend on {min(hidden)}"
        return ""

    def check(self, *extra: Basic) -> Verdict:
        chance = [Random(*self.doubtful)] if self.doubtful else []
        return check_problem(self.problem, (*chance, *extra))

    def finding(self, step: Step) -> Finding:
        verdict = self.check()
        if verdict:
            return Finding("proved", self._definitions_used(), verdict)
        is_identity = self._reads_as_identity(step)
        found = verdict.counterexample
        if (
            step.sign not in ARROWS
            and not is_identity
            and found
            and None not in (found.left, found.right)
            and not verdict.missing
        ):
            return Finding("not checked", self._why_not(), verdict)
        for extra in self._usual_conditions(verdict):
            with suppress(InputError):
                if tried := self.check(*extra):
                    return Finding("proved if", ", ".join(map(plain, extra)), tried)
                verdict = tried if tried.counterexample or verdict.counterexample else verdict
        found = verdict.counterexample
        if found is None:
            return Finding("undecided", sentence(" ".join(verdict.reasons())), verdict)
        if is_identity and None not in (found.left, found.right) and not verdict.note:
            return Finding("refuted", " ".join(verdict.reasons()), verdict)
        return Finding("not checked", self._why_not(), verdict)

    def _definitions_used(self) -> str:
        names = dict.fromkeys(latex(node) for node in walk(self.claim) if isinstance(node, Named))
        return f"by the definition of {', '.join(names)}" if names else ""

    def _why_not(self) -> str:
        if not self.doubtful:
            return _EARLIER
        names = ", ".join(map(latex, self.doubtful))
        return rf"{names} may be random or not. Say `random`, or `\in \mathbb{{R}}`, of each"

    def _usual_conditions(self, verdict: Verdict) -> Iterator[list[Basic]]:
        """What the step asks for; then that all is positive; then that each bar is a mean."""
        missing = [condition for condition in verdict.missing if condition is not S.false]
        simple = all(c.is_Relational and c.lhs.is_symbol and c.rhs.is_number for c in missing)
        if not simple and (positive := _all_positive(*missing)):
            yield positive  # σ > 0 reads better than 2πσ² > 0
        if missing:
            yield missing
        nodes = list(walk(self.claim))
        bases = [n.base for n in nodes if n.is_Pow and not n.exp.is_Integer]
        signed = [*bases, *(n for n in nodes if isinstance(n, sp.log | sp.Integral))]
        if positive := _all_positive(*(signed if self.claim.is_Relational else [self.claim])):
            yield list(dict.fromkeys([*missing, *positive]))
        if means := list(self._means()):
            yield [*missing, *means]

    def _means(self) -> Iterator[Basic]:
        named = {unknown.name: unknown for unknown in self.unknowns}
        for total in (node for node in walk(self.claim) if isinstance(node, sp.Sum)):
            index, first, last = total.limits[0]
            for entry in (n for n in walk(total) if n.is_Indexed and n.indices == (index,)):
                if first == 1 and (bar := named.pop(rf"\bar{{{entry.base.name}}}", None)):
                    yield sp.Eq(bar, sp.Sum(entry, total.limits[0]) / last, evaluate=False)

    def _reads_as_identity(self, step: Step) -> bool:
        if step.note or _QUALIFIER.search(step.remark) or self.context.incomplete or self.doubtful:
            return False
        stated = all(self._is_declared(u) or u.is_integer for u in self.unknowns)
        if step.sign in ARROWS:
            return self._balanced()
        if step.sign != "=" or any(isinstance(node, _BY_CASES) for node in walk(self.claim)):
            return stated and step.sign != r"\ne" and (not step.opens or self._balanced())
        if self._balanced():
            return True
        names = {_letter(unknown) for unknown in self.unknowns}
        works_out = not step.opens or isinstance(self.claim.lhs, sp.Derivative | sp.Integral)
        free = (stated or not names & self.context.tied) and not self.claim.has(AppliedUndef)
        return (
            works_out
            and free
            and _parts(self.claim.rhs) < _parts(self.claim.lhs)
            and self.claim.rhs != 0
        )

    def _balanced(self) -> bool:
        """Whether both sides speak of the same things."""
        return _parts(self.claim.args[0]) == _parts(self.claim.args[1])


def _letter(unknown: Basic) -> str:
    return unknown.name.partition("_")[0]


def _all_positive(*roots: Basic) -> list[Basic]:
    entries = [node for node in walk(*roots) if node.is_Indexed and len(node.indices) == 1]
    numbers = [u for u in unknowns(*roots) if u.is_Symbol and not u.is_integer]
    return [sp.Gt(x, 0, evaluate=False) for x in (*numbers, *entries) if not x.is_positive]


def _parts(side: Basic) -> set[Basic]:
    calls = (node for node in walk(side) if isinstance(node, AppliedUndef))
    return {*unknowns(side), *calls}
