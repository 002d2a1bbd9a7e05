"""What moves under a derivative or an integral, and at which point a derivative is taken."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sympy import Expr

from ...expressions import Named, size_variables, subscripts, unknowns
from .calls import Calls
from .names import Odds
from .scope import full_name
from .syntax import Items, Syntax, as_product

_CONSTANTS = ("a", "b", "c", "k")
_WEIGHTS = {"w", "W", "b", r"\theta", r"\beta"}
# In a course of calculus, d/dx and d/dt are taken of these.
_CURVES = {"x": set("fghuvy"), "t": set("fghuvxy")}
# The value of each variable at which a derivative is taken.
type Point = dict[Syntax, Syntax]


@dataclass
class Dependence(Calls):
    def holds(self, value: Expr, variable: Syntax) -> bool:
        by = self.value(variable)
        return bool(set(unknowns(value)) & set(unknowns(by)) - size_variables(by) - subscripts(by))

    def place_of_call(
        self, operand: Items, value: Expr, variables: list[Syntax], sign: Syntax
    ) -> tuple[Items, Point]:
        """∂ℓ(μ̂)/∂μ is the slope at μ̂, and not that of a constant. This gives ℓ(μ), and μ̂."""
        absent = [by for by in variables if not self.holds(value, by)]
        for name, bracket in as_product(operand).neighbours() if absent else ():
            if name.kind != "name" or not bracket.is_call_bracket:
                continue
            formal = self.formal_arguments(name)
            pairs = zip(formal, bracket.parts, strict=False)
            point = {
                old: new
                for old, new in pairs
                if any(self.holds(self.value(old), by) for by in absent)
            }
            is_whole = operand[-2:] == [name, bracket]
            if point and is_whole and all(item.kind == "function" for item in operand[:-2]):
                if self._is_taken_as_constant(point, sign):
                    break
                pairs = zip(formal, bracket.parts, strict=True)
                parts = tuple(old if old in point else new for old, new in pairs)
                return [*operand[:-1], replace(bracket, parts=parts)], point
            is_call = formal or self.scope.is_function(name)
            if point or (is_call and any(_is_value_of(absent, x) for x in bracket.parts)):
                self.fail(name, r"write a derivative at a point as [\frac{d}{dx} f(x)]_{x=a}.")
        return operand, {}

    def _is_taken_as_constant(self, point: Point, sign: Syntax) -> bool:
        """The d/dx f(a) of a sum rule is 0. With x̂ or x₀ for a, no one means that."""
        if all(new.names() and _is_value_of([old], new) for old, new in point.items()):
            return False
        cure = r"For a point write [\frac{d}{dx} f(x)]_{x=a}; for a constant, c."
        if sign.kind == "frac" and not _is_on_top(sign):
            return not self.choices.other("constant", cure, Odds.EVEN)
        return self.choices.other("point", cure, Odds.REMOTE)

    def is_place(self, name: Syntax, bracket: Syntax) -> bool:
        """Whether the bracket of df/dx (a) is a point, and not the factor of a chain rule."""
        if bracket.text != "(" or bracket.kind != "bracket":
            return False
        is_function = bool(self.formal_arguments(name))
        if bracket.parts[1:] or (is_function and bracket.parts[0].kind == "number"):
            return True
        cure = r"For a product write \cdot; for a point, [\frac{df}{dx}]_{x=a}."
        if is_function and bracket.is_point:
            return not self.choices.other(bracket.place, cure, Odds.REMOTE)
        is_open = is_function or bracket.is_point
        return is_open and self.choices.other(bracket.place, cure, Odds.EVEN)

    def place_in(self, bracket: Syntax, name: Syntax, variables: list[Syntax]) -> Point:
        formal = self.formal_arguments(name) or list(dict.fromkeys(variables))
        if len(formal) != len(bracket.parts):
            self.fail(name, f"{name.text} is defined with {len(formal)} arguments.")
        pairs = zip(formal, bracket.parts, strict=True)
        return {old: new for old, new in pairs if old != new}

    def formal_arguments(self, name: Syntax) -> Items:
        definition = self.scope.definitions.get(self.scope.key(name))
        return list(definition.arguments) if definition else []

    def require_known_dependence(
        self, operand: Syntax, value: Expr, variables: Items, sign: Syntax
    ) -> None:
        """Whoever writes dy/dx, or h with θ below it, does not mean a constant."""
        if sign.kind == "integral":
            suspects = self._under_integral(operand, full_name(variables[0]))
        else:
            suspects = self._under_derivative(operand, value, variables, sign)
        cure = "Define it with :=, or write c for a constant."
        for name in suspects:
            what, by = full_name(name), full_name(variables[0])
            self.fail(name, f"how {what} varies with {by} is not known. {cure}")

    def _is_undefined(self, name: Syntax) -> bool:
        return self.scope.key(name) not in self.scope.definitions

    def _curves(self, operand: Syntax, letters: set[str]) -> Iterator[Syntax]:
        names = (n for n in operand.operands() if n.text in letters and not (n.lower or n.sample))
        numbers = (name for name in names if name.text in self.scope.standing - self.scope.whole)
        return (n for n in numbers if n.text not in self.scope.shapes and self._is_undefined(n))

    def _under_integral(self, operand: Syntax, by: str) -> Iterator[Syntax]:
        for name in filter(self._is_undefined, operand.operands()):
            is_function = full_name(name) in self.scope.functions  # as the f of f_x(x) is
            is_label = name.text in (r"\mu", r"\sigma") and by in tuple("xyz")
            if name.lower and by in name.lower.names() and not (is_function or is_label):
                yield name
        yield from self._curves(operand, {"f", "g"} - set(map(full_name, self.scope.integrated)))

    def _under_derivative(
        self, operand: Syntax, value: Expr, variables: Items, sign: Syntax
    ) -> Iterator[Syntax]:
        letters, own = {by.text for by in variables}, set(map(full_name, variables))
        is_absent = not any(self.holds(value, by) for by in variables)
        for name in filter(self._is_undefined, operand.operands()):
            is_function = full_name(name) in self.scope.functions
            is_labelled = name.lower and own & name.lower.names() and (is_absent or is_function)
            is_part = is_absent and sign.kind == "nabla" and name.text in letters  # θ₀ of θ
            is_prediction = name.text == r"\hat{y}" and (is_absent or letters & _WEIGHTS)
            is_mean = any(by.lower and name.text == rf"\bar{{{by.text}}}" for by in variables)
            is_model = is_absent and is_function
            if is_labelled or is_part or is_prediction or is_mean or is_model:
                yield name
        is_bare = operand.kind == "name" and not operand.upper and not isinstance(value, Named)
        if is_bare and unknowns(value) and operand.text not in letters:
            is_data = self.scope.is_entry(operand) and operand.text in "xy"
            is_constant = (
                operand.text in _CONSTANTS or is_data or self.scope.is_declared(operand.text)
            )
            if _is_on_top(sign) or not is_constant:
                yield operand
        if sign.kind == "frac" and "d" in sign.parts[1].names():
            curves = self._curves(operand, _CURVES.get(full_name(variables[0]), set()))
            # The x of a declared e^{tx} is a parameter. A y is a curve, whatever its range.
            declared = set() if is_absent else self.scope.assumptions.keys() - {"y"}
            yield from (name for name in curves if name.text not in declared)


def _is_on_top(sign: Syntax) -> bool:
    return sign.kind == "frac" and sign.parts[0].kind == "product"


def _is_value_of(variables: Items, argument: Syntax) -> bool:
    """As 0, μ̂, μ₀ and μ* are of μ."""
    stem = re.sub(r"\\\w+\{|\}|\^.*", "", argument.text)
    return not argument.names() or any(stem == by.text for by in variables)
