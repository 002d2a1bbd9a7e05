"""A name before a bracket: a call, an expectation, or a factor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy import Expr

from ...expressions import At, E, Var
from .functions import special_call
from .names import Names
from .scope import EXPECTATIONS, Definition, full_name
from .syntax import Syntax

Build = Callable[..., Expr]
_VARIANCES = ("D", "V", r"\mathbb{V}")
# Letters that are a function about as often as a factor.
_OFTEN_CALLED = {r"\sigma", r"\phi", r"\varphi", r"\ell", r"\mathcal{L}", *"FGHJL"}


def is_call_bracket(tree: Syntax, openings: Sequence[str] = ("(", "[", r"\{")) -> bool:
    return tree.kind in ("bracket", "conditional") and tree.text in openings


def _is_its_variable(bracket: Syntax, definition: Definition) -> bool:
    own = set(map(full_name, definition.body.operands()))
    return bracket.holds_one_name and not bracket.upper and full_name(bracket.parts[0]) in own


@dataclass
class Calls(Names):
    def superscript(self, base: Expr, tree: Syntax) -> Expr:
        raise NotImplementedError

    def is_expectation(self, name: Syntax) -> bool:
        is_taken = name.text == "E" and self.scope.is_declared(full_name(name))
        return name.kind == "name" and name.text in EXPECTATIONS and not is_taken

    def call(self, tree: Syntax, bracket: Syntax) -> Expr | None:
        """The call that a name and a bracket make, or None if they are a product."""
        if (known := self.known(tree, bracket.parts)) is not None:
            return self.superscript(known, bracket)
        name, order = tree, 0
        while name.kind == "prime":
            name, order = name.parts[0], order + 1
        if name.kind != "name":
            return None
        is_mean = self.scope.may_be_function(name) or self.scope.random & bracket.names()
        if self.is_expectation(name) and (name.text != "E" or is_mean):
            return self._expectation(name, bracket)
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

    def _expectation(self, name: Syntax, bracket: Syntax) -> Expr:
        if name.lower or name.upper or bracket.kind == "conditional" or bracket.parts[1:]:
            self.fail(name, "only a plain expectation can be read, with no condition.")
        # Many books write E(X − μ)² for the mean of the square.
        is_open = bracket.upper and bracket.upper.kind == "number" and bracket.parts[0].parts
        cure = r"Write E[(X - a)^2] or (E[X - a])^2."
        if is_open and not self.scope.has_powers_inside and self.choices.other(name.place, cure):
            return E(self.superscript(self.value(bracket.parts[0]), bracket))
        return self.superscript(E(self.value(bracket.parts[0])), bracket)

    def _function(self, name: Syntax, bracket: Syntax, order: int) -> Build | None:
        scope, key = self.scope, self.scope.key(name)
        definition = scope.definitions.get(key)
        if definition and definition.arguments:
            if definition.bars != bracket.bars:
                self.fail(name, f"{name.text} is defined with other arguments, or another bar.")
            places = self.indices(name) if key.endswith("_#") else []
            return self._raised(
                lambda *values: self.defined(key, definition, [*places, *values], name), name
            )
        if definition and bracket.text == "(" and _is_its_variable(bracket, definition):
            return None if order else lambda _: self.value(name)  # p(z), after p := 1/(1 + exp(−z))
        is_of_chance = scope.random & bracket.names() and not bracket.parts[1:]
        if full_name(name) in _VARIANCES and is_of_chance and scope.may_be_function(name):
            return Var
        if bracket.text != "(":
            return None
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
            if name.upper:
                return False
            return self.choices.other(("call", key), cure, likely=name.text in _OFTEN_CALLED)
        is_factor = key in scope.shapes or key in scope.sizes or key in scope.known or key == "e"
        if bracket.holds_one_name and not bracket.upper and not is_factor:
            self.fail(name, f"here {key} looks like a function, elsewhere like a number. {cure}")
        return False
