"""A derivation that cannot hold a false step: each line is checked as it is added."""

import inspect
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ..checking import Verdict, check, integrate
from ..expressions import (
    FreeOf,
    InputError,
    Named,
    Optimum,
    Remark,
    Tested,
    conditions,
    evaluating,
    exact,
    free_variables,
    logarithm,
    mentions,
    plus,
    times,
)
from .lines import Kind, Line, as_latex, as_text

# Everything that a chain may cite without checking it. The site lists each with its conditions.
FACTS = (
    "change of variable",
    "log is increasing",
    "rank criterion",
    "expected residual sum of squares",
)


class StepError(ValueError):
    """A line was not accepted. `verdict` is the checker's answer, where it gave one."""

    def __init__(self, message: str, verdict: Verdict | None = None) -> None:
        super().__init__(message)
        self.verdict = verdict


class Refuted(StepError):
    """The line is false."""


class Undecided(StepError):
    """The line could be neither proved nor refuted."""


@dataclass(frozen=True, init=False, repr=False)
class Chain:
    """A derivation, one line at a time. Each method checks one line and returns a new chain.

    Args:
        start: The first expression.
        given: Conditions under which every line holds, as for `check`.
    """

    result: Expr
    given: tuple[Basic, ...]
    lines: tuple[Line, ...]

    def __init__(self, start: object, given: object = ()) -> None:
        vars(self).update(result=exact(start), given=conditions(given), lines=())

    def equals(self, expr: object, reason: str) -> "Chain":
        """Add the line `= expr`. Raises `Refuted` or `Undecided` unless it is proved."""
        return self._compare("==", expr, reason)

    def at_least(self, expr: object, reason: str) -> "Chain":
        """Add the line `≥ expr`."""
        return self._compare(">=", expr, reason)

    def at_most(self, expr: object, reason: str) -> "Chain":
        """Add the line `≤ expr`."""
        return self._compare("<=", expr, reason)

    def above(self, expr: object, reason: str) -> "Chain":
        """Add the line `> expr`."""
        return self._compare(">", expr, reason)

    def below(self, expr: object, reason: str) -> "Chain":
        """Add the line `< expr`."""
        return self._compare("<", expr, reason)

    def by_definition(self, reason: str) -> "Chain":
        """Write out the `Named` expression that the chain stands at."""
        return self._unfold("definition", reason)

    def assume(self, statement: object, reason: str) -> "Chain":
        """Show an assumption. Later lines may use it."""
        return self._state("assumption", statement, reason)

    def cite(self, fact: str, statement: object = None) -> "Chain":
        """Show one of the few cited `FACTS`: as a statement, or as the meaning of a name."""
        if fact not in FACTS:
            raise InputError(f"{fact!r} is not one of the facts that may be cited: {FACTS}.")
        return (
            self._unfold("cited", fact)
            if statement is None
            else self._state("cited", statement, fact)
        )

    @evaluating
    def integrates_to(self, expr: object, reason: str) -> "Chain":
        """Evaluate an integral or a series by SymPy, and cross-check the value by quadrature."""
        value = exact(expr)
        self._demand(reason, integrate(self.result, self._known), value)
        return self._next("checked", reason, value)

    @evaluating
    def take_log(self, reason: str) -> "Chain":
        """Go from `argmax(f, θ)` to `argmax(log(f), θ)`. Checks that f is positive."""
        old = self._optimum()
        positive = sp.Gt(old.objective, 0, evaluate=False)
        self._demand(reason, positive)
        new = old.func(logarithm(old.objective), *old.parameters)
        return self._next("checked", reason, new, conditions=(positive,))

    @evaluating
    def same_optimum(
        self, new: Optimum, reason: str, scale: Expr = S.One, constant: Expr = S.Zero
    ) -> "Chain":
        """Go to another `argmax` or `argmin`, where old objective = scale · new + constant.

        Checks that equation, that `scale` and `constant` are free of the parameters, and that
        `scale` is positive, or negative if max turns into min.
        """
        old, scale, constant = self._optimum(), exact(scale), exact(constant)
        if not isinstance(new, Optimum) or new.parameters != old.parameters:
            raise InputError(f'Step "{reason}" must be an argmax or argmin over {old.parameters}.')
        equations = [g for g in self._known if g.has(sp.Eq) and mentions(g, *old.parameters)]
        tied = [v for v in free_variables(sp.Tuple(*equations)) if not v.is_integer]
        checked: list[Basic] = []
        for part in (part for part in (constant, scale) if not part.is_number):
            if mentions(part, *old.parameters, *tied):
                names = ", ".join(map(str, old.parameters))
                raise StepError(f'Step "{reason}" drops {part}, which depends on {names}.')
            checked.append(FreeOf(part, *old.parameters))
        sign = Relational(scale, 0, ">" if type(new) is type(old) else "<", evaluate=False)
        self._demand(reason, sign)
        self._demand(reason, old.objective, plus(times(scale, exact(new.objective)), constant))
        return self._next(
            "checked", reason, new, conditions=(*checked, *[sign] * (not scale.is_number))
        )

    @evaluating
    def is_not(self, expr: object, reason: str) -> "Chain":
        """Show `= expr` as a wrong line, with its counterexample. Raises unless it is refuted."""
        verdict = check(self.result, expr, self._known)
        if verdict.counterexample is None:
            raise StepError(f'The wrong line "{reason}" has no counterexample: {verdict}', verdict)
        line = Line(
            "wrong", reason, exact(expr), self.result, "==", counterexample=verdict.counterexample
        )
        return self._adding(line)

    def then(self, other: "Chain") -> "Chain":
        """This chain's lines, followed by those of `other`."""
        given = tuple(dict.fromkeys(self.given + other.given))
        return self._with(result=other.result, given=given, lines=self.lines + other.lines)

    @property
    def assumptions(self) -> tuple[Basic, ...]:
        """Everything that was given or assumed."""
        return self.given + tuple(line.right for line in self.lines if line.kind == "assumption")

    def latex(self) -> str:
        """The whole chain as one `aligned` environment."""
        return as_latex(self.lines, self.given)

    def __repr__(self) -> str:
        return as_text(self.lines, self.given) if self.lines else f"Chain({self.result})"

    def _repr_latex_(self) -> str | None:
        return f"$${self.latex()}$$" if self.lines else None

    @property
    def _known(self) -> tuple[Basic, ...]:
        """What a step may draw on: the conditions, and the stated lines that `check` can read."""
        stated = (line.right for line in self.lines if line.left is None)
        usable = (s for s in stated if not isinstance(s, Remark | Tested))
        return (*self.given, *(s for s in usable if not s.has(sp.Integral, S.Infinity)))

    def _demand(self, reason: str, lhs: Basic, rhs: Basic = S.true) -> None:
        verdict = check(lhs, rhs, self._known)
        if not verdict:
            error = Refuted if verdict.status == "refuted" else Undecided
            raise error(f'Step {len(self.lines) + 1}, "{reason}", is {verdict}', verdict)

    @evaluating
    def _compare(self, relation: str, expr: object, reason: str) -> "Chain":
        new = exact(expr)
        if isinstance(self.result, Optimum):
            raise InputError("After an argmax or argmin, go on with take_log or same_optimum.")
        if relation == "==":
            self._demand(reason, self.result, new)
        else:
            self._demand(reason, Relational(self.result, new, relation, evaluate=False))
        return self._next("checked", reason, new, relation)

    def _unfold(self, kind: Kind, reason: str) -> "Chain":
        if not isinstance(self.result, Named):
            raise InputError(f"{self.result} is not a Named expression, so it has no definition.")
        return self._next(kind, reason, self.result.meaning)

    @evaluating
    def _state(self, kind: Kind, statement: object, reason: str) -> "Chain":
        (statement,) = conditions(statement) or (S.true,)
        chain = self._adding(Line(kind, reason, statement))
        chain._demand(reason, S.Zero, S.Zero)  # refuses a statement that contradicts the others
        return chain

    def _optimum(self) -> Optimum:
        if not isinstance(self.result, Optimum):
            raise InputError(f"This step needs an argmax or argmin before it, not {self.result}.")
        return self.result

    def _next(
        self,
        kind: Kind,
        reason: str,
        new: Expr,
        relation: str = "==",
        conditions: tuple[Basic, ...] = (),
    ) -> "Chain":
        above = self.lines[-1] if self.lines else None
        continues = above is not None and above.kind != "wrong" and above.right is self.result
        line = Line(kind, reason, new, self.result, relation, continues, conditions)
        return self._adding(line)._with(result=new)

    def _adding(self, line: Line) -> "Chain":
        if not isinstance(line.reason, str) or not line.reason.strip():
            raise InputError(f"Step {len(self.lines) + 1} needs a reason, in words.")
        frame = inspect.currentframe()
        while frame and frame.f_globals.get("__name__") in (__name__, evaluating.__module__):
            frame = frame.f_back
        origin = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
        return self._with(lines=(*self.lines, replace(line, origin=origin)))

    def _with(self, **changes: object) -> "Chain":
        chain = object.__new__(Chain)
        vars(chain).update(vars(self), **changes)
        return chain
