"""A derivation that cannot hold a false step: each line is checked as it is added."""

import inspect
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.relational import Relational

from ..checking import (
    UNWITNESSED,
    Premises,
    Verdict,
    decide,
    general_indices,
    integral_equals,
    log_keeps_optimum,
    none_is_better,
    optimum_at,
    same_optimum,
)
from ..expressions import (
    Declaration,
    Entails,
    Iff,
    InputError,
    Named,
    Optimum,
    Singleton,
    conditions,
    evaluating,
    exact,
    expression,
    free_variables,
    logarithm,
    own_declarations,
)
from .errors import Refuted, StepError, Undecided
from .facts import Fact, statement_of
from .lines import Kind, Line, Part
from .output import as_latex, as_text
from .sections import Shown

_CONNECTIVES = {"Iff": Iff, "Entails": Entails}
_UPWARD, _DOWNWARD = {"<", "<="}, {">", ">="}


@dataclass(frozen=True, init=False, repr=False)
class Chain:
    """A derivation, one line at a time. Each method checks one line and returns a new chain.

    It is shown with all that it rests on: its conditions, its symbols' own assumptions, and the
    definition of each name.

    Args:
        start: The first expression; or, to solve an equation, the first relation.
        given: Conditions under which every line holds, as for `check`.
    """

    result: Expr
    parts: tuple[Part, ...]

    @evaluating
    def __init__(self, start: object, given: object = ()) -> None:
        result, given = exact(start), conditions(given)
        if not isinstance(result, Relational | sp.And | sp.Or):
            result = expression(result)
        part = Part(given, free_variables(result))
        vocabulary = part.vocabulary.extended((result, *given))
        vars(self).update(result=result, parts=(replace(part, vocabulary=vocabulary),))

    def equals(self, expr: object, reason: str) -> Chain:
        """Add the line `= expr`. Raises `Refuted` or `Undecided` unless it is proved."""
        return self._compare("==", expr, reason)

    def at_least(self, expr: object, reason: str) -> Chain:
        """Add the line `≥ expr`."""
        return self._compare(">=", expr, reason)

    def at_most(self, expr: object, reason: str) -> Chain:
        """Add the line `≤ expr`."""
        return self._compare("<=", expr, reason)

    def above(self, expr: object, reason: str) -> Chain:
        """Add the line `> expr`."""
        return self._compare(">", expr, reason)

    def below(self, expr: object, reason: str) -> Chain:
        """Add the line `< expr`."""
        return self._compare("<", expr, reason)

    def iff(self, relation: object, reason: str) -> Chain:
        """After a relation, add the line `⇔ relation`: it has the same solutions."""
        return self._infer("Iff", relation, reason)

    def implies(self, relation: object, reason: str) -> Chain:
        """After a relation, add the line `⇒ relation`: every solution so far meets it."""
        return self._infer("Entails", relation, reason)

    def by_definition(self, reason: str) -> Chain:
        """Write out the `Named` expression that the chain stands at."""
        if not isinstance(self.result, Named):
            raise InputError(f"{self.result} is not a Named expression, so it has no definition.")
        return self._step("definition", reason, self.result.meaning)

    def assume(self, statement: object, reason: str) -> Chain:
        """Show an assumption. Later lines may use it, up to the next `then`."""
        return self._state(Line("assumption", reason, statement_of(statement)))

    @evaluating
    def cite(self, fact: Fact, *refused: object, reason: str | None = None) -> Chain:
        """Show a `Fact`, whose conditions must hold here. Later lines may use it.

        If it compares the expression that the chain stands at with another, the chain goes on
        from that one. The reason is the fact's name, unless another is given.
        """
        if refused or not isinstance(fact, Fact):
            raise InputError(
                "A cited fact carries its own statement: cite(Fact(name, statement, source))."
            )
        reason, said = fact.name if reason is None else reason, fact.statement
        claim = partial(_meets, fact)
        if isinstance(said, Relational) and said.lhs == self.result and said.rel_op != "!=":
            return self._step("cited", reason, said.rhs, said.rel_op, claim=claim, fact=fact)
        return self._state(Line("cited", reason, said, fact=fact, claim=claim))

    def integrates_to(self, expr: object, reason: str) -> Chain:
        """Add the value of an integral or a series, which must be shown to converge."""
        value = expression(expr)
        claim = partial(integral_equals, self.result, value)
        return self._step("checked", reason, value, claim=claim)

    def take_log(self, reason: str) -> Chain:
        """Go from `argmax(f, θ)` to `argmax(log(f), θ)`. Checks that f is positive."""
        old = self._optimum()
        new = old.func(logarithm(old.objective), *old.parameters)
        return self._step("checked", reason, new, claim=partial(log_keeps_optimum, old))

    def same_optimum(
        self, new: Optimum, reason: str, scale: Expr = S.One, constant: Expr = S.Zero
    ) -> Chain:
        """Go to another `argmax` or `argmin`, where old objective = scale · new + constant.

        Checks that equation, that `scale` and `constant` are free of the parameters, and that
        `scale` is positive, or negative if max turns into min.
        """
        old, new = self._optimum(), exact(new)
        if not isinstance(new, Optimum) or new.parameters != old.parameters:
            raise InputError(f'Step "{reason}" must be an argmax or argmin over {old.parameters}.')
        claim = partial(same_optimum, old, new, expression(scale), expression(constant))
        return self._step("checked", reason, new, claim=claim)

    def optimum_at(
        self, point: object, reason: str, unique: bool = True, gap: object = None
    ) -> Chain:
        """Show that the `argmax` or `argmin` is at `point`: a value, or one for each parameter.

        Checks that the point is allowed, and that every other is worse; with `unique=False`, that
        none is better. If that is undecided, pass as `gap` by how much the objective falls short
        of its best, in a form whose sign is plain, such as a square.
        """
        old, values = self._optimum(), _coordinates(point)
        shortfall = None if gap is None else expression(gap)
        claim = partial(optimum_at, old, values, unique, shortfall)
        if unique:
            return self._step("checked", reason, Singleton(*values), claim=claim)
        member = values[0] if len(values) == 1 else sp.Tuple(*values)
        return self._step("checked", reason, member, "ni", claim=claim)._with(result=old)

    @evaluating
    def is_not(self, expr: object, reason: str) -> Chain:
        """Show `= expr` as a wrong line, with its counterexample. Raises unless it is refuted.

        After an `argmax` or `argmin`, `expr` is a point, and a better one refutes it. After a
        relation, the line is `⇔ expr`.
        """
        relation = "==" if isinstance(self.result, Expr) else "Iff"
        if isinstance(self.result, Optimum):
            wrong = Singleton(*_coordinates(expr))
            claim = partial(none_is_better, self.result, wrong.args)
        else:
            wrong = expression(expr) if relation == "==" else statement_of(expr)
            claim = partial(_comparison, self.result, relation, wrong)
        line = Line("wrong", reason, wrong, self.result, relation)
        verdict = claim(self._adding(line).parts[-1].premises)
        found = verdict.counterexample
        if found is None or (isinstance(wrong, Singleton) and None in (found.left, found.right)):
            raise StepError(f'The wrong line "{reason}" has no counterexample: {verdict}', verdict)
        grounds = verdict.claim.relation() if isinstance(wrong, Singleton) else None
        return self._adding(replace(line, counterexample=found, grounds=grounds))

    def then(self, other: Chain) -> Chain:
        """This chain's lines, followed by those of `other`. Each keeps its own conditions."""
        if not isinstance(other, Chain):
            raise InputError(f"Only a Chain can follow a chain, and not a {type(other).__name__}.")
        return self._with(result=other.result, parts=self.parts + other.parts)

    @property
    def lines(self) -> tuple[Line, ...]:
        return tuple(line for part in self.parts for line in part.lines)

    @property
    def given(self) -> tuple[Basic, ...]:
        return tuple(dict.fromkeys(condition for part in self.parts for condition in part.given))

    @property
    def assumptions(self) -> tuple[Basic | Fact, ...]:
        """Everything that was given or assumed, and each `Fact` that was cited."""
        taken = (line for line in self.lines if line.kind in ("assumption", "cited"))
        return *self.given, *(line.fact or line.right for line in taken)

    def latex(self) -> str:
        """The whole chain as one `aligned` environment."""
        return as_latex(Shown().sections(self.parts))

    def __repr__(self) -> str:
        return as_text(Shown().sections(self.parts)) if self.lines else f"Chain({self.result})"

    def _repr_latex_(self) -> str | None:
        return f"$${self.latex()}$$" if self.lines else None

    def _compare(self, relation: str, expr: object, reason: str) -> Chain:
        if not isinstance(self.result, Expr):
            raise InputError("After a relation, go on with iff or implies.")
        if isinstance(self.result, Optimum):
            raise InputError(
                "After an argmax or argmin, go on with take_log, same_optimum or optimum_at."
            )
        new = expression(expr)
        claim = partial(_comparison, self.result, relation, new)
        return self._step("checked", reason, new, relation, claim=claim)

    def _infer(self, connective: str, relation: object, reason: str) -> Chain:
        if isinstance(self.result, Expr):
            raise InputError("⇔ and ⇒ join relations. Start the chain at one: Chain(Eq(a, b)).")
        new = statement_of(relation)
        claim = partial(_comparison, self.result, connective, new)
        return self._step("checked", reason, new, connective, claim=claim)

    def _optimum(self) -> Optimum:
        if not isinstance(self.result, Optimum):
            raise InputError(f"This step needs an argmax or argmin before it, not {self.result}.")
        return self.result

    @evaluating
    def _state(self, line: Line) -> Chain:
        chain = self._adding(line)
        self._demand(line, replace(self.parts[-1], fixed=chain.parts[-1].fixed))
        # This refuses a statement that contradicts the others.
        self._demand(
            replace(line, claim=partial(_comparison, S.Zero, "==", S.Zero)), chain.parts[-1]
        )
        return chain

    @evaluating
    def _step(self, kind: Kind, reason: str, new: Expr, relation: str = "==", **rest: Any) -> Chain:
        line = Line(kind, reason, new, self.result, relation, self._continues(relation), **rest)
        chain = self._adding(line)
        verdict = self._demand(line, chain.parts[-1])
        if verdict is not None and isinstance(self.result, Optimum):
            grounds = verdict.claim.relation()
            chain = self._adding(replace(line, conditions=verdict.also_checked, grounds=grounds))
        return chain._with(result=new)

    def _continues(self, relation: str) -> bool:
        """Whether a line can lean on the one above. a ≥ b ≤ c would seem to compare a with c."""
        lines, relations = self.parts[-1].lines, {relation}
        if not lines or lines[-1].kind == "wrong" or lines[-1].right is not self.result:
            return False
        for line in reversed(lines):
            relations.add(line.relation)
            if not line.continues:
                break
        return not (relations & _UPWARD and relations & _DOWNWARD)

    def _demand(self, line: Line, part: Part) -> Verdict | None:
        """Raises unless the line's claim, if it makes one, is proved."""
        if line.claim is None:
            return None
        # A cited step is tried last: numbers often cannot confirm it, and it may not prove itself.
        own = tuple(old for old in part.lines if not (old.fact and old.left is not None))
        verdict = line.claim(replace(part, lines=own).premises)
        if not verdict and len(own) < len(part.lines) and not line.fact:
            drawn = line.claim(part.premises)
            verdict = verdict if UNWITNESSED in drawn.note else drawn
        if not verdict:
            error = Refuted if verdict.status == "refuted" else Undecided
            raise error(f'Step {len(self.lines) + 1}, "{line.reason}", is {verdict}', verdict)
        return verdict

    def _adding(self, line: Line) -> Chain:
        if not isinstance(line.reason, str) or not line.reason.strip():
            raise InputError(f"Step {len(self.lines) + 1} needs a reason, in words.")
        old = self.parts[-1]
        fixed = old.fixed if line.left is None else old.fixed | free_variables(line.right)
        declared = dict.fromkeys((*old.given, *own_declarations(*line.expressions, *old.given)))
        part = replace(
            old,
            given=tuple(declared),
            fixed=fixed,
            lines=(*old.lines, replace(line, origin=_caller())),
        )
        if narrowed := [s for s in old.stated if old.quantified(s) != part.quantified(s)]:
            _check_again(part, narrowed[0])
        vocabulary = old.vocabulary.extended(line.expressions)
        vocabulary.refuse_captures(part.stated)
        return self._with(parts=(*self.parts[:-1], replace(part, vocabulary=vocabulary)))

    def _with(self, **changes: object) -> Chain:
        chain = object.__new__(Chain)
        vars(chain).update(vars(self), **changes)
        return chain


def _coordinates(point: object) -> tuple[Expr, ...]:
    return tuple(map(expression, point if isinstance(point, tuple | list | sp.Tuple) else [point]))


def _comparison(left: Basic, relation: str, right: Basic, premises: Premises) -> Verdict:
    if relation in _CONNECTIVES:
        return decide(_CONNECTIVES[relation](left, right), premises)
    return decide(Relational(left, right, relation, evaluate=False), premises)


def _meets(fact: Fact, premises: Premises) -> Verdict:
    """What the fact needs for all indices is shown for new ones, of which nothing is known."""
    general = general_indices(fact.given, free_variables(fact.statement))
    for condition, indices in zip(fact.given, general, strict=True):
        fresh = {index: sp.Dummy(index.name, integer=True) for index in indices}
        needed = condition if isinstance(condition, Declaration) else condition.xreplace(fresh)
        if not (verdict := decide(needed, premises)):
            return verdict
    return premises.check(0, 0)


def _check_again(part: Part, narrowed: Basic) -> None:
    """A new line has made an index free, so a condition that was on all entries is now on one."""
    for count, line in enumerate(part.lines[:-1]):
        earlier = replace(part, lines=part.lines[:count])
        if line.kind != "wrong" and line.claim and not line.claim(earlier.premises):
            raise InputError(
                f'The step "{line.reason}" needs {narrowed} for every index, but a later line uses '
                "that index for one entry. Give the condition an index of its own."
            )


def _caller() -> tuple[str, int]:
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__") in (__name__, evaluating.__module__):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
