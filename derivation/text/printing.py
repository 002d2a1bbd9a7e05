"""An expression as a textbook would set it, in the order in which it was written."""

import re
from collections.abc import Iterable, Sequence

import sympy as sp
from sympy import Basic, Expr, S
from sympy.printing.latex import LatexPrinter

from ..expressions import (
    Dot,
    Named,
    Normal,
    Optimum,
    Samples,
    SquaredNorm,
    argmax,
    evaluating,
    shape,
    times,
)

BREAK = r"\allowbreak "
OPERATORS = {"==": "=", "!=": r"\ne", ">": ">", "<": "<", ">=": r"\ge", "<=": r"\le"}
_TALL = re.compile(r"\\(frac|sum|prod|int|binom|begin|left|bigg)")
_SHORTEST_PIECE = 45


@evaluating
def breakable_latex(expr: Basic) -> str:
    """LaTeX with `BREAK` wherever a line may end."""
    return _Textbook().doprint(expr)


def latex(expr: Basic) -> str:
    """An expression as LaTeX, in the form in which it was written."""
    return unbroken(breakable_latex(expr))


def unbroken(source: str) -> str:
    return source.replace(BREAK, "")


def pieces(source: str) -> list[str]:
    """Cut LaTeX at each `BREAK` that is outside all groups, into parts that stand alone."""
    found = [""]
    for part in source.split(BREAK):
        opened = len(re.findall(r"(?<!\\)\{|\\left\b|\\begin\b", found[-1]))
        closed = len(re.findall(r"(?<!\\)\}|\\right\b|\\end\b", found[-1]))
        if opened > closed or len(found[-1] + part) < _SHORTEST_PIECE or not found[-1]:
            found[-1] += part
        else:
            found.append(part)
    return found


def _bracket(text: str, pair: str = "()") -> str:
    """Brackets of a fixed size: stretchy ones are spaced widely, and cannot span two lines."""
    if r"\begin" in text:
        return rf"\left{pair[0]}{text}\right{pair[1]}"
    if _TALL.search(text):
        return rf"\biggl{pair[0]}{text}\biggr{pair[1]}"
    if "(" in text:
        return rf"\bigl{pair[0]}{text if len(text) > 90 else unbroken(text)}\bigr{pair[1]}"
    return f"{pair[0]}{unbroken(text)}{pair[1]}"


def _signed(expr: Expr) -> tuple[bool, list[Expr]]:
    """Whether a term carries a minus sign, and its factors without that sign and without 1s."""
    if expr.is_Number:
        return bool(expr < 0), [] if abs(expr) == 1 else [abs(expr)]
    if not isinstance(expr, sp.Mul):
        return False, [expr]
    negative, factors = False, []
    for arg in expr.args:
        flip, inner = _signed(arg)
        negative ^= flip
        if inner:
            factors.append(times(*inner))
    return negative, factors


def _in_sympy_order(expr: Expr) -> bool:
    """Whether SymPy, and not the author, chose the order of a sum's or a product's parts."""
    return expr.func(*expr.args) == expr


def _below(expr: Expr) -> Expr | None:
    """What `expr` is the reciprocal of, if it is one."""
    if type(expr) is not sp.Pow or not (expr.exp.is_Rational and expr.exp < 0):
        return None
    return expr.base if expr.exp == -1 else sp.Pow(expr.base, -expr.exp, evaluate=False)


def _is_open(expr: Expr) -> bool:
    """Whether `expr` would seem to take in a factor that is set after it."""
    if isinstance(expr, sp.Mul):
        return _is_open(expr.args[-1])
    return isinstance(expr, sp.Sum | sp.Product | sp.Integral | sp.log | sp.Derivative)


class _Textbook(LatexPrinter):
    in_exponent = False

    def _factor(self, expr: Expr, last: bool = True) -> str:
        text = self._print(expr)
        is_open = _is_open(expr) or (self.in_exponent and "/" in text)
        loose = isinstance(expr, sp.Add) or text.startswith("-") or (is_open and not last)
        return _bracket(text) if loose else text

    def _juxtapose(self, texts: Iterable[str]) -> str:
        result = ""
        for text in texts:
            if result and (text[0].isdigit() or text.startswith(r"\frac")):
                result += r" \cdot "
            elif result and text.startswith((r"\exp", r"\biggl")):
                result += f" {BREAK}"
            elif result:
                result += " "
            result += text
        return result or "1"

    def _factors(self, factors: Sequence[Expr], whole: bool = False) -> str:
        """Factors side by side. A `whole` numerator or denominator needs no brackets."""
        if whole and len(factors) == 1:
            return self._print(factors[0])
        return self._juxtapose(self._factor(f, f is factors[-1]) for f in factors)

    def _fraction(self, top: Sequence[Expr], bottom: Sequence[Expr]) -> str:
        if self.in_exponent:
            below = self._factors(bottom)
            simple = len(bottom) == 1 and not isinstance(bottom[0], sp.Mul)
            return f"{self._factors(top)}/{below if simple else _bracket(below)}"
        return rf"\frac{{{self._factors(top, True)}}}{{{self._factors(bottom, True)}}}"

    def _print_Rational(self, expr: Expr) -> str:
        return (
            f"{expr.p}/{expr.q}"
            if self.in_exponent and expr.q > 1
            else super()._print_Rational(expr)
        )

    def _print_Mul(self, expr: Expr) -> str:
        negative, factors = _signed(expr)
        if len(factors) > 1 and not shape(expr) and _in_sympy_order(expr):
            text = self._sorted_product(factors)
        elif len(factors) > 1 and (bottom := _below(factors[-1])) is not None:
            text = self._fraction(factors[:-1], [bottom])
        else:
            text = self._factors(factors)
        return f"-{text}" if negative else text

    def _sorted_product(self, factors: list[Expr]) -> str:
        """A product that SymPy has put in its own order: one fraction, then what is tall."""
        number = factors.pop(0) if factors[0].is_Rational else S.One
        top, bottom, after = list[Expr](), list[Expr](), list[Expr]()
        divided = any(_below(factor) is not None for factor in factors)
        for factor in factors:
            if (below := _below(factor)) is not None:
                bottom.append(below)
            else:
                tall = isinstance(factor, sp.exp | sp.Piecewise) or _is_open(factor)
                (after if tall or not (divided or self.in_exponent) else top).append(factor)
        after.sort(key=_is_open)
        top, bottom = _with_roots(number.p, top), _with_roots(number.q, bottom)
        if not bottom:
            return self._factors(_with_roots(1, top + after))
        return self._juxtapose([self._fraction(top, bottom), *[self._factors(after)] * bool(after)])

    def _print_Add(self, expr: Expr, order: object = None) -> str:
        terms = list(expr.args)
        if expr.is_Matrix or (not shape(expr) and _in_sympy_order(expr)):
            first = next((term for term in terms if not _signed(term)[0]), terms[0])
            terms.insert(0, terms.pop(terms.index(first)))
        text = self._print(terms[0])
        for term in map(self._print, terms[1:]):
            text += f" {BREAK}- {term[1:]}" if term.startswith("-") else f" {BREAK}+ {term}"
        return text

    _print_MatAdd, _print_MatMul = _print_Add, _print_Mul

    def _script(self, expr: Basic) -> str:
        outer, self.in_exponent = self.in_exponent, True
        text = self._print(expr)
        self.in_exponent = outer
        return text

    def _base(self, expr: Expr) -> str:
        """`expr`, ready to take a superscript."""
        text = self._print(expr)
        simple = sp.Symbol | sp.MatrixSymbol | sp.Indexed | sp.NumberSymbol | Named
        closed = isinstance(expr, sp.Abs | sp.MatrixBase) or (expr.is_Integer and expr >= 0)
        bare = isinstance(expr, simple) and ("^" not in text or text.endswith(")"))
        if not closed and not bare:
            text = _bracket(text)
        # Chromium shrinks a sized bracket that carries a script itself.
        return f"{{{text}}}" if text.startswith(r"\big") else text

    def _print_Pow(self, expr: Expr) -> str:
        if (below := _below(expr)) is not None:
            return self._fraction([], [below])
        if expr.exp == S.Half:
            return rf"\sqrt{{{self._print(expr.base)}}}"
        return f"{self._base(expr.base)}^{{{self._script(expr.exp)}}}"

    _print_MatPow = _print_Inverse = _print_Pow

    def _print_Transpose(self, expr: Expr) -> str:
        return rf"{self._base(expr.arg)}^{{\mathsf{{T}}}}"

    def _print_Identity(self, expr: Expr) -> str:
        return "I"

    def _print_ZeroMatrix(self, expr: Expr) -> str:
        return "0"

    def _applied(self, name: str, operand: Expr) -> str:
        text = self._print(operand)
        plain = sp.Symbol | sp.MatrixSymbol | sp.Indexed | sp.Abs | sp.Sum | sp.Product | Named
        fraction = (
            isinstance(operand, sp.Mul | sp.Pow) and _below(_signed(operand)[1][-1]) is not None
        )
        if (
            isinstance(operand, plain | sp.gamma | sp.Determinant)
            or operand.is_Atom
            or (fraction and text.startswith(r"\frac"))
        ):
            return f"{name} {text}"
        return name + _bracket(text)

    def _print_log(self, expr: Expr) -> str:
        if len(expr.args) > 1:
            return self._applied(rf"\log_{{{self._script(expr.args[1])}}}", expr.args[0])
        return self._applied(r"\log", expr.args[0])

    def _print_Determinant(self, expr: Expr) -> str:
        return self._applied(r"\det", expr.arg)

    def _print_Trace(self, expr: Expr) -> str:
        if expr.arg.shape == (1, 1):
            return _bracket(self._print(expr.arg)) if expr.arg.is_Add else self._print(expr.arg)
        return self._applied(r"\operatorname{tr}", expr.arg)

    def _print_exp(self, expr: Expr) -> str:
        text = self._print(expr.args[0])
        return rf"\exp{_bracket(unbroken(text))}" if _TALL.search(text) else f"e^{{{text}}}"

    def _print_gamma(self, expr: Expr) -> str:
        return rf"\Gamma{_bracket(unbroken(self._print(expr.args[0])))}"

    def _print_factorial(self, expr: Expr) -> str:
        (count,) = expr.args
        return f"{self._print(count) if isinstance(count, sp.Indexed) else self._base(count)}!"

    def _print_Abs(self, expr: Expr) -> str:
        text = unbroken(self._print(expr.args[0]))
        return (
            _bracket(text, "||") if "(" in text or _TALL.search(text) else rf"\lvert {text}\rvert"
        )

    def _print_Piecewise(self, expr: Expr) -> str:
        # "Otherwise" would be English, so the last case shows its own condition.
        rows, before = [], S.false
        for value, condition in expr.args:
            shown = sp.Not(before) if condition is S.true else condition
            rows.append(f"{self._print(value)}, & {self._print(shown)}")
            before |= condition
        return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"

    def _operand(self, expr: Expr) -> str:
        text = self._print(expr)
        return _bracket(text, "[]") if isinstance(expr, sp.Add) or text.startswith("-") else text

    def _print_Sum(self, expr: Expr) -> str:
        sign = r"\sum" if isinstance(expr, sp.Sum) else r"\prod"
        limits = (map(self._script, limit) for limit in reversed(expr.limits))
        signs = "".join(f"{sign}_{{{index}={low}}}^{{{high}}}" for index, low, high in limits)
        return f"{signs} {self._operand(expr.function)}"

    _print_Product = _print_Sum

    def _print_Integral(self, expr: Expr) -> str:
        variable, low, high = map(self._script, expr.limits[0])
        return rf"\int_{{{low}}}^{{{high}}} {self._operand(expr.function)}\,\mathrm{{d}}{variable}"

    def _print_Derivative(self, expr: Expr) -> str:
        (variable, order), *more = expr.variable_count
        if more:
            return super()._print_Derivative(expr)
        by, power = self._print(variable), "" if order == 1 else f"^{{{order}}}"
        if variable.is_Matrix:
            return rf"\nabla_{{{by}}} {self._operand(expr.expr)}"
        below = rf"\partial {self._base(variable) if power else by}{power}"
        if isinstance(expr.expr, Named):
            return rf"\frac{{\partial{power} {self._print(expr.expr)}}}{{{below}}}"
        operand = self._operand(expr.expr)
        operand = _bracket(operand, "[]") if operand.startswith(r"\frac") else operand
        return rf"\frac{{\partial{power}}}{{{below}}} {operand}"

    def _print_Subs(self, expr: Expr) -> str:
        pairs = zip(expr.variables, expr.point, strict=True)
        at = r",\ ".join(f"{self._print(name)}={self._script(value)}" for name, value in pairs)
        return rf"\left.{self._print(expr.expr)}\right|_{{{at}}}"

    def _print_IndexedBase(self, expr: Expr) -> str:
        return self._print(expr.label)

    def _print_Indexed(self, expr: Expr) -> str:
        name, places = self._print(expr.base), [self._script(index) for index in expr.indices]
        sample = f"^{{({places.pop(0)})}}" if isinstance(expr.base, Samples) else ""
        if "_" in name and places or "^" in name and sample:
            name = f"{{{name}}}"
        joined = ("" if all(place.isalpha() for place in places) else ",").join(places)
        return name + (f"_{{{joined}}}" if places else "") + sample

    def _print_Relational(self, expr: Basic) -> str:
        return f"{self._print(expr.lhs)} {BREAK}{OPERATORS[expr.rel_op]} {self._print(expr.rhs)}"

    def _print_AppliedPredicate(self, expr: Basic) -> str:
        (subject,) = expr.arguments
        if expr.function == sp.Q.invertible:
            return rf"{self._print(sp.Determinant(subject))} \ne 0"
        if expr.function == sp.Q.positive_definite:
            return rf"{self._print(subject)} \succ 0"
        return rf"\operatorname{{{expr.function.name.replace('_', '-')}}}({self._print(subject)})"

    def _print_Named(self, expr: Named) -> str:
        first, *rest = expr.args[0].name.split("#")
        pairs = zip(expr.args[2:], rest, strict=True)
        # The name's own brackets do not grow, so a fraction within them is set on one line.
        show = self._script if first.endswith("(") else self._print
        return first + "".join(unbroken(show(argument)) + text for argument, text in pairs)

    def _print_Dot(self, expr: Dot) -> str:
        return rf"{self._print(expr.args[0])}^{{\mathsf{{T}}}} {self._print(expr.args[1])}"

    def _print_SquaredNorm(self, expr: SquaredNorm) -> str:
        text = unbroken(self._print(expr.args[0]))
        if r"\begin" in text:
            return rf"{{\left\lVert {text}\right\rVert}}^{{2}}"
        return rf"\lVert {text}\rVert^{{2}}"

    def _print_Optimum(self, expr: Optimum) -> str:
        over = ",".join(map(self._print, expr.parameters))
        name = "max" if isinstance(expr, argmax) else "min"
        objective = self._operand(expr.objective)
        gap = BREAK * objective.startswith(r"\biggl[")
        return rf"\operatorname*{{arg\,{name}}}_{{{over}}}\, {gap}{objective}"

    def _print_Normal(self, expr: Normal) -> str:
        noise, mean, variance = map(self._print, expr.args)
        return rf"{noise} \overset{{\text{{i.i.d.}}}}{{\sim}} \mathcal{{N}}({mean}, {variance})"

    def _print_Equivalent(self, expr: Basic) -> str:
        return rf" {BREAK}\iff ".join(map(self._print, expr.args))


def _with_roots(number: int, factors: list[Expr]) -> list[Expr]:
    """The factors after `number`, with square roots of constants under one sign: √(2π)."""
    roots = [f for f in factors if isinstance(f, sp.Pow) and f.exp == S.Half and f.is_number]
    joined = [sp.Pow(sp.Mul(*(root.base for root in roots)), S.Half, evaluate=False)] * bool(roots)
    return [S(number)] * (number != 1) + joined + [f for f in factors if f not in roots]
