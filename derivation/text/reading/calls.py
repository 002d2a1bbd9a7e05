"""A name before a bracket: a call, an expectation, or a factor."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import sympy as sp
from sympy import Expr

from ...expressions import At, E, Var, is_matrix
from .functions import special_call
from .moments import MEANS
from .names import Names, Odds
from .scope import full_name
from .syntax import Syntax

Build = Callable[..., Expr]
# Letters that are a function about as often as a factor.
_OFTEN_CALLED = {r"\sigma", r"\phi", r"\varphi", r"\ell", r"\mathcal{L}", *"FGHJL"}


def _holds_bare(bracket: Syntax, name: Syntax) -> bool:
    """Whether `name` stands in the bracket, with no bracket of its own."""
    called = {id(first.unprimed) for first, after in bracket.neighbours() if after.is_call_bracket}
    return any(full_name(n) == full_name(name) and id(n) not in called for n in bracket.operands())


@dataclass
class Calls(Names):
    def superscript(self, base: Expr, tree: Syntax) -> Expr:
        raise NotImplementedError

    def call(self, tree: Syntax, bracket: Syntax) -> Expr | None:
        """The call that a name and a bracket make, or None if they are a product."""
        if (known := self.known(tree, bracket.parts)) is not None:
            return self.superscript(known, bracket)
        name, order = tree, 0
        while name.kind == "prime":
            name, order = name.parts[0], order + 1
        if name.kind != "name":
            return None
        if self.is_moment(name) and not order:
            return self.moment(name, bracket)
        if (build := self._function(name, bracket, order)) is None:
            return None
        arguments = [self.value(part) for part in bracket.parts]
        if not order:
            result = build(*arguments)
        elif len(arguments) > 1:
            self.fail(name, "a prime needs a function of one variable.")
        elif isinstance(arguments[0], sp.Symbol):
            result = sp.Derivative(build(*arguments), (arguments[0], order))
        else:
            x = sp.Dummy("x", real=True)
            result = At(sp.Derivative(build(x), (x, order)), x, arguments[0])
        return self.superscript(result, bracket)

    def is_moment(self, name: Syntax) -> bool:
        if name.lower and (name.text not in MEANS or self.scope.is_declared(full_name(name))):
            return False  # such as the E_D(w) that some book defines
        return name.kind == "name" and name.text in self.scope.moments

    def moment(self, name: Syntax, operand: Syntax) -> Expr:
        """`operand` is a bracket, or the one factor after a bare E or D."""
        build = E if name.text in MEANS else Var
        if name.lower or name.upper or operand.kind == "conditional":
            self.fail(name, "only a plain expectation can be read, with no condition.")
        if not operand.is_call_bracket:
            return build(self.value(operand))
        inner = replace(operand, upper=None)
        if operand.upper and operand.upper.kind == "number" and inner.parts[0].parts:
            # Many books write E(X − μ)² for the mean of the square.
            is_open = inner.parts[0].kind == "sum" and not self.scope.has_powers_inside
            cure, odds = (
                r"Write E[(X - a)^2] or (E[X - a])^2.",
                Odds.LOWER if is_open else Odds.REMOTE,
            )
            if self.choices.other(name.place, cure, odds):
                return build(self.value(operand))
        return self.superscript(build(self.value(inner)), operand)

    def _function(self, name: Syntax, bracket: Syntax, order: int) -> Build | None:
        scope, key = self.scope, self.scope.key(name)
        definition = scope.definitions.get(key)
        if definition and definition.arguments:
            if _holds_bare(bracket, name):
                return None  # σ(1 − σ)
            if definition.bars != bracket.bars:
                self.fail(name, f"{name.text} is defined with other arguments, or another bar.")
            places = self.indices(name) if key.endswith("_#") else []
            return self._raised(
                lambda *values: self.defined(key, definition, [*places, *values], name), name
            )
        self.refuse_if_derivative(name)
        is_free = not scope.is_declared(full_name(name)) and full_name(name) not in scope.standing
        if is_free and (special := special_call(name, len(bracket.parts))):
            return special if name.sample else self._raised(special, name)
        if not self._is_called(name, bracket, order):
            return None
        if scope.is_entry(name) or name.sample:
            self.fail(name, "a function with an index must be defined first.")
        # p(x | y) is another function than p(x, y).
        spelled = full_name(name) + (bracket.template if any(bracket.bars) else "")
        traits = scope.assumptions.get(f"{spelled}(#)", {})
        return self._raised(sp.Function(spelled, real=True, **traits), name)

    def _raised(self, build: Build, name: Syntax) -> Build:
        """f²(x) is the square of f(x)."""
        if name.upper is None or (name.sample and name.text in self.scope.sampled and name.lower):
            return build
        if name.upper.kind != "number":
            self.fail(name, "this could be an inverse function or a power. Write it out.")
        return lambda *values: self.superscript(build(*values), name)

    def _is_called(self, name: Syntax, bracket: Syntax, order: int) -> bool:
        """For a name that nothing defines as a function."""
        scope, key = self.scope, full_name(name)
        if len(bracket.parts) > 1 or bracket.parts[0].kind == "relation":
            return True
        cure = rf"For a product write {key} \cdot (…); for a function, define it."
        if scope.may_be_function(name):
            if order or scope.is_function(name):
                return True
            if name.upper and not scope.is_function(replace(name, upper=None)):
                return False
            odds = Odds.EVEN if name.text in _OFTEN_CALLED else Odds.LOWER
            return self.choices.other(("call", key), cure, odds)
        is_factor = key in scope.shapes or key in scope.sizes or key in scope.known or key == "e"
        is_factor |= scope.assumptions.get(key, {}).get("integer", False)
        is_tight = bracket.holds_one_name or scope.is_bare_word(name)
        if key in scope.definitions:  # it may be meant as a function of its variable
            is_factor |= is_matrix(self.name(name, None))
            is_tight |= bracket.parts[0].kind in ("number", "negative")
        if is_tight and not bracket.upper and not is_factor:
            self.fail(name, f"here {key} looks like a function, elsewhere like a number. {cure}")
        return False
