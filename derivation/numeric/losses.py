"""A loss and its derivatives in forms that are quick and do not overflow. Each form is checked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product

import sympy as sp
from sympy import Basic, Expr

from ..chains import Chain, StepError
from ..checking import check, kinks
from ..expressions import evaluating
from .forms import Clipped, Indicator, LogAddExp, PastThePole, Sigmoid, slope, written_out
from .functions import LossFunction
from .logspace import LogSpace


def _without_branches(cases: Expr) -> Expr:
    """Two cases as a clip or a step, if they are one. `numpy.where` is several times slower."""
    if len(cases.args) != 2 or cases.args[1].cond is not sp.true:
        return cases
    (first, condition), (second, _) = cases.args
    if isinstance(condition, sp.Le | sp.Ge) and condition.lts == abs(first):
        limit = condition.gts
        if limit.is_positive and second in (limit * sp.sign(first), -limit * sp.sign(-first)):
            return Clipped(first, limit)
    shared = sp.Mul(*set(sp.Mul.make_args(first)) & set(sp.Mul.make_args(second)))
    if (jump := first / shared - second / shared).is_Rational:
        return shared * (second / shared + jump * Indicator(condition))
    return cases


def _quick(expr: Expr) -> Expr:
    if expr.is_rational_function():
        # signsimp spells y − ŷ and ŷ − y alike, so that the difference is computed once.
        forms = expr, sp.together(expr), sp.signsimp(sp.together(expr))
        return min(forms, key=lambda form: sp.count_ops(sp.cse(form)))
    expr = expr.replace(lambda node: node.is_Piecewise, _without_branches)
    if expr.has(sp.Piecewise, Indicator):
        return expr
    shared = sorted(expr.atoms(LogAddExp, Sigmoid), key=str)
    return min(expr, sp.factor_terms(expr), sp.collect(expr, shared), key=sp.count_ops)


@dataclass(frozen=True)
class Derivatives:
    """`arguments` are the observation, the predictions, and then the parameters."""

    loss: Expr
    predictions: tuple[sp.Symbol, ...]
    arguments: tuple[sp.Symbol, ...]
    given: tuple[Basic, ...]

    @cached_property
    def _stable(self) -> Expr:
        return LogSpace(self.predictions, self.given).stable(self.loss)

    @cached_property
    def _smooth(self) -> list[Basic]:
        return [*self.given, *(sp.Ne(kink, 0) for kink in kinks(self.loss))]

    def _proposals(self, by: Sequence[sp.Symbol]) -> Iterator[Expr]:
        for form in dict.fromkeys((self._stable, self.loss)):
            yield _quick(reduce(slope, by, form))

    def _form(self, *by: sp.Symbol) -> Expr:
        """The first proposal that is shown to be this derivative of the loss."""
        start = (
            Chain(sp.Derivative(self.loss, *by), self._smooth)
            if by
            else Chain(self.loss, self.given)
        )
        *preferred, plain = self._proposals(by)
        for form in preferred:
            with suppress(StepError):
                start.equals(self._with_own_arguments(written_out(form)), "the form that runs")
                return form.replace(lambda node: isinstance(node, PastThePole), PastThePole.shifted)
        start.equals(written_out(plain), "the form that runs")
        return plain

    def _with_own_arguments(self, form: Expr) -> Expr:
        """The checker does not see that two spellings of a quotient give Γ the same argument."""
        own = [call.args[0] for call in self.loss.rewrite(sp.beta, sp.gamma).atoms(sp.gamma)]
        spelled = {}
        for call in form.atoms(sp.gamma, sp.polygamma):
            *order, argument = call.args
            equal = (other for other in own if check(argument, other, given=self.given))
            spelled[call] = call.func(*order, next(equal, argument))
        return form.xreplace(spelled)

    @evaluating
    def function(self, order: int, nested: bool) -> LossFunction:
        """Of order 0, 1 or 2. If `nested`, there is a tuple over the predictions for each order."""
        places = list(product(range(len(self.predictions)), repeat=order))
        forms = {
            p: self._form(*(self.predictions[k] for k in p))
            for p in places
            if p == tuple(sorted(p))
        }
        outputs = tuple(forms[tuple(sorted(place))] for place in places)
        name = ("loss", "gradient", "hessian")[order]
        sizes = (len(self.predictions),) * order if nested else ()
        return LossFunction(name, outputs, sizes, self.arguments, self.given)

    @evaluating
    def is_convex(self) -> bool:
        """Strictly, in each prediction by itself."""
        curvatures = (
            sp.Gt(sp.Derivative(self.loss, p, 2), 0, evaluate=False) for p in self.predictions
        )
        return all(check(curvature, given=self.given) for curvature in curvatures)
