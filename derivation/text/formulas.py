"""The layout of functions, operators, matrices and statements."""

from collections.abc import Sequence
from functools import reduce

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.relational import Relational

from ..expressions import (
    RELATIONS,
    SIGN_PREDICATES,
    Comparison,
    Declaration,
    Distributed,
    Dot,
    Entails,
    ForAll,
    Glyphs,
    Iff,
    Member,
    Named,
    Normal,
    Optimum,
    PastLimit,
    SquaredNorm,
    Variance,
    argmax,
    evaluating,
    exact,
    is_matrix,
    logarithm,
    raw,
    refuse_past_limits,
)
from .arithmetic import Arithmetic, Binding, Box, Reach
from .identifiers import counted_from_one

# Each mark as LaTeX, and as text.
MARKS = {
    name: Glyphs(latex, plain)
    for name, latex, plain in (
        ("==", "=", "="), ("!=", r"\ne", "≠"), (">", ">", ">"), ("<", "<", "<"),
        (">=", r"\ge", "≥"), ("<=", r"\le", "≤"), ("in", r"\in", "∈"), ("ni", r"\ni", "∋"),
        ("And", r"\land", "∧"), ("Or", r"\lor", "∨"), ("Not", r"\lnot ", "¬"),
        ("Iff", r"\iff", "⇔"), ("Entails", r"\implies", "⇒"),
        ("semidefinite", r"\succeq", "⪰"), ("sim", r"\sim", "~"),
        ("all", r"\forall ", "∀"), ("definite", r"\succ", "≻"),
        ("Sum", r"\sum", "Σ"), ("Product", r"\prod", "∏"), ("Integral", r"\int", "∫"),
        ("d", r"\,\mathrm{d}", " d"), ("partial", r"\partial", "∂"), ("nabla", r"\nabla", "∇"),
        ("T", r"\mathsf{T}", "ᵀ"), ("times", r" \times ", "×"), ("Hadamard", r"\circ", "∘"),
        ("Pi", r"\pi", "π"), ("Exp1", "e", "e"), ("Infinity", r"\infty", "∞"),
        ("ZeroMatrix", r"\mathbf{0}", "𝟎"), ("OneMatrix", r"\mathbf{1}", "𝟏"),
        ("Naturals", r"\mathbb{N}_{+}", "ℕ₊"), ("Naturals0", r"\mathbb{N}_{0}", "ℕ₀"),
        ("Integers", r"\mathbb{Z}", "ℤ"), ("Reals", r"\mathbb{R}", "ℝ"), ("gap", r"\ ", " "),
        ("E", r"\mathbb{E}", "𝔼"), ("normal", r"\mathcal{N}", "𝒩"),
        ("iid", r"\overset{\text{i.i.d.}}{\sim}", "~ i.i.d."),
    )
}  # fmt: skip
_FUNCTION_NAMES = {"sign": "sgn", "Max": "max", "Min": "min", "DiagMatrix": "diag"}


class Formulas(Arithmetic):
    def word(self, name: str) -> str:
        """The name of a function, set upright."""
        raise NotImplementedError

    def words(self, text: str) -> str:
        """Prose within a formula."""
        return text

    def fenced(self, kind: str, text: str) -> Box:
        """Between the signs of `kind`: Abs, norm, floor, ceiling or set."""
        raise NotImplementedError

    def cases(self, rows: Sequence[tuple[str, str]]) -> Box:
        raise NotImplementedError

    def table(self, rows: Sequence[Sequence[str]]) -> Box:
        raise NotImplementedError

    def foreign(self, expr: Basic) -> str:
        """SymPy's own print of a node that the checker has no rule for."""
        raise NotImplementedError

    def is_stacked(self, box: Box) -> bool:
        """Whether `box` is one fraction, with its numerator above its denominator."""
        return False

    def mark(self, name: str) -> str:
        return self.choose(MARKS[name])

    def _print_Basic(self, expr: Basic) -> Box:
        if (name := type(expr).__name__) in MARKS and not expr.args:
            return Box(self.mark(name))
        return Box(self.foreign(expr), Binding.SUM, Reach.TERMS if expr.args else Reach.NOTHING)

    def _print_NegativeInfinity(self, expr: Expr) -> Box:
        return self.with_sign(True, self.box(S.Infinity))

    def called(self, name: str, *arguments: Basic) -> Box:
        listed = ", ".join(map(self.text, arguments))
        return Box(self.word(name) + self.bracket(listed), Binding.POWER)

    def _print_Function(self, expr: Expr) -> Box:
        name = type(expr).__name__
        return self.called(_FUNCTION_NAMES.get(name, name), *expr.args)

    _print_MinMaxBase = _print_DiagMatrix = _print_Function

    def applied(self, name: str, operand: Expr) -> Box:
        """log x needs no brackets, and then reaches for the next factor."""
        box = self.box(operand)
        opens = isinstance(operand, sp.Sum | sp.Product | sp.Determinant | sp.Indexed | Named)
        if box.binding == Binding.ATOM or opens or self.is_stacked(box):
            return Box(f"{name} {box.text}", Binding.PRODUCT, max(box.reach, Reach.FACTORS))
        return Box(name + self.bracket(box.text), Binding.PRODUCT, Reach.FACTORS)

    def _print_log(self, expr: Expr) -> Box:
        base = self.script(expr.args[1]) if len(expr.args) > 1 else ""
        return self.applied(self.scripted(self.word("log"), base).text, expr.args[0])

    def _print_loggamma(self, expr: Expr) -> Box:
        return self.box(logarithm(sp.gamma(*expr.args, evaluate=False)))

    def _print_exp(self, expr: Expr) -> Box:
        return self.power(self.mark("Exp1"), self.script(expr.args[0]))

    def _print_factorial(self, expr: Expr) -> Box:
        (count,) = expr.args
        return Box(f"{self.text(count) if count.is_Indexed else self.base(count)}!", Binding.POWER)

    def _print_binomial(self, expr: Expr) -> Box:
        return self.called("binom", *expr.args)

    def _print_Abs(self, expr: Expr) -> Box:
        return self.fenced(type(expr).__name__, self.text(expr.args[0]))

    _print_floor = _print_ceiling = _print_Abs

    def _print_Piecewise(self, expr: Expr) -> Box:
        """Each case shows all that selects it: a reader does not take the first that fits."""
        rows, earlier = [], list[Basic]()
        for value, condition in expr.args:
            own = [] if condition is S.true else [condition]
            others = [_negation(before) for before in earlier if not _exclusive(before, condition)]
            rows.append((self.text(value), self.listed(own + others, "And")))
            earlier.append(condition)
        return self.box(expr.args[0].expr) if expr.args[0].cond is S.true else self.cases(rows)

    def prefixed(self, operator: str, operand: Expr, binding: Binding = Binding.PRODUCT) -> Box:
        box = self.enclosed(self.box(operand), binding, Reach.TERMS, "[]")
        return Box(f"{operator} {box.text}", Binding.PRODUCT, max(box.reach, Reach.FACTORS))

    def _print_Sum(self, expr: Expr) -> Box:
        sign = self.mark(type(expr).__name__)
        limits = (map(self.script, limit) for limit in reversed(expr.limits))
        signs = (self.scripted(sign, f"{index}={low}", high).text for index, low, high in limits)
        return self.prefixed(" ".join(signs), expr.function)

    _print_Product = _print_Sum

    def _print_Integral(self, expr: Expr) -> Box:
        ends = ([*map(self.script, limit[1:])] for limit in reversed(expr.limits))
        signs = (self.scripted(self.mark("Integral"), *["", "", *pair][-2:]).text for pair in ends)
        steps = "".join(self.mark("d") + self.text(limit[0]) for limit in expr.limits)
        box = self.prefixed(" ".join(signs), expr.function)
        return Box(box.text + steps, Binding.PRODUCT, Reach.FACTORS)

    def _print_Derivative(self, expr: Expr) -> Box:
        *inner, (variable, order) = expr.variable_count
        operand = raw(sp.Derivative, expr.expr, *expr.args[1:-1]) if inner else expr.expr
        power = "" if order == 1 else self.script(order)
        # A product after the operator would be read as the derivative of its first factor.
        reaching = ExprWithLimits | sp.log | sp.Derivative | sp.Determinant
        binding = Binding.PRODUCT if isinstance(operand, reaching) else Binding.POWER
        if variable.is_Matrix and not is_matrix(operand):
            sign = self.scripted(self.mark("nabla"), self.script(variable), power)
            return self.prefixed(sign.text, operand, binding)
        by = raw(sp.Transpose, variable) if variable.is_Matrix else variable
        top = self.scripted(self.mark("partial"), upper=power).text
        below = self.power(self.base(by), power).text if power else self.text(by)
        below = self.differential(self.mark("partial"), below)
        if isinstance(operand, Named):
            return self.stacked(self.differential(top, self.text(operand)), below)
        if self.is_stacked(self.box(operand)):
            binding = Binding.ATOM
        return self.prefixed(self.stacked(top, below).text, operand, binding)

    def differential(self, sign: str, text: str) -> str:
        return f"{sign} {text}"

    def _print_Subs(self, expr: Expr) -> Box:
        pairs = zip(expr.variables, expr.point, strict=True)
        at = ",".join(f"{self.script(name)}={self.script(value)}" for name, value in pairs)
        box = self.scripted(self.bracket(self.text(expr.expr), "[]"), at)
        return box._replace(binding=Binding.POWER)

    def _print_Optimum(self, expr: Optimum) -> Box:
        over = ",".join(map(self.script, expr.parameters))
        name = self.word("arg max" if isinstance(expr, argmax) else "arg min")
        return self.prefixed(self.scripted(name, over).text, expr.objective)

    def _print_Singleton(self, expr: Expr) -> Box:
        point = ", ".join(map(self.text, expr.args))
        return self.fenced("set", self.bracket(point) if expr.args[1:] else point)

    def _print_Tuple(self, expr: Basic) -> Box:
        return Box(self.bracket(", ".join(map(self.text, expr.args))))

    def _print_Expectation(self, expr: Expr) -> Box:
        return Box(self.mark("E") + self.bracket(self.text(expr.args[0]), "[]"), Binding.POWER)

    def _print_Covariance(self, expr: Expr) -> Box:
        return self.called("Var" if isinstance(expr, Variance) else "Cov", *expr.args)

    def _print_Declaration(self, expr: Declaration) -> Box:
        members = (x[sp.Symbol("i")] if isinstance(x, sp.IndexedBase) else x for x in expr.args)
        word = self.words(type(expr).__name__.lower())
        return Box(", ".join(map(self.text, members)) + self.mark("gap") + word, Binding.STATEMENT)

    def _print_Distributed(self, expr: Distributed) -> Box:
        law = self.mark("normal") if expr.law == "Normal" else self.word(expr.law)
        law += self.bracket(", ".join(map(self.text, expr.parameters)))
        return self.related(self.text(expr.args[0]), "sim", law)

    def _print_Semidefinite(self, expr: Basic) -> Box:
        return self.related(self.text(expr.args[0]), "semidefinite", "0")

    def _print_Rank(self, expr: Expr) -> Box:
        return self.applied(self.word("rank"), expr.args[0])

    def _print_Transpose(self, expr: Expr) -> Box:
        return self.power(self.base(expr.arg), self.mark("T"))

    def _print_Dot(self, expr: Dot) -> Box:
        return self.factors([raw(sp.Transpose, expr.args[0]), expr.args[1]])

    def _print_SquaredNorm(self, expr: SquaredNorm) -> Box:
        return self.power(self.fenced("norm", self.text(expr.args[0])).text, "2")

    def _print_Determinant(self, expr: Expr) -> Box:
        return self.applied(self.word("det"), expr.arg)

    def _print_Trace(self, expr: Expr) -> Box:
        return (
            self.applied(self.word("tr"), expr.arg) if is_matrix(expr.arg) else self.box(expr.arg)
        )

    def _print_HadamardProduct(self, expr: Expr) -> Box:
        boxes = (self.enclosed(self.box(part), Binding.POWER, Reach.NOTHING) for part in expr.args)
        return Box(f" {self.mark('Hadamard')} ".join(box.text for box in boxes), Binding.SUM)

    def _print_MatrixElement(self, expr: Expr) -> Box:
        place = ",".join(self.script(part, subscript=True) for part in counted_from_one(expr))
        return self.scripted(self.bracket(self.text(expr.parent), "[]"), place)

    def size(self, rows: Expr, columns: Expr) -> str:
        if columns == 1:
            return self.script(rows)
        sides = (
            self.enclosed(self.box(n), Binding.PRODUCT, Reach.NOTHING) for n in (rows, columns)
        )
        return self.mark("times").join(side.text for side in sides)

    def _print_ZeroMatrix(self, expr: Expr) -> Box:
        return self.scripted(self.mark(type(expr).__name__), self.size(*expr.shape))

    _print_OneMatrix = _print_ZeroMatrix

    def _print_MatrixBase(self, expr: Expr) -> Box:
        return self.table([list(map(self.text, row)) for row in expr.tolist()])

    def related(self, left: str, relation: str, right: str) -> Box:
        return Box(left + self.operator(left, self.mark(relation)) + right, Binding.STATEMENT)

    def _print_Relational(self, expr: Basic) -> Box:
        left = self.closed_term(self.box(expr.lhs)).text
        return self.related(left, expr.rel_op, self.text(expr.rhs))

    def listed(self, conditions: Sequence[Basic], connective: str) -> str:
        def part(condition: Basic) -> str:
            nested = isinstance(condition, Iff | Entails) or (
                isinstance(condition, sp.And | sp.Or)
                and connective in ("And", "Or")
                and len(conditions) > 1
            )
            return self.bracket(self.text(condition)) if nested else self.text(condition)

        texts = list(map(part, conditions))
        return reduce(lambda left, right: self.related(left, connective, right).text, texts or [""])

    def _print_And(self, expr: Basic) -> Box:
        return Box(self.listed(expr.args, type(expr).__name__), Binding.STATEMENT)

    _print_Or = _print_Iff = _print_Entails = _print_And

    def _print_Not(self, expr: Basic) -> Box:
        return Box(self.mark("Not") + self.bracket(self.text(expr.args[0])), Binding.STATEMENT)

    def _print_ForAll(self, expr: ForAll) -> Box:
        condition, *indices = map(self.text, expr.args)
        quantifier = self.bracket(self.mark("all") + ", ".join(indices))
        return Box(condition + self.mark("gap") + quantifier, Binding.STATEMENT)

    def _print_Member(self, expr: Member) -> Box:
        kind, *members = expr.args
        if isinstance(kind, sp.Tuple):
            space = self.scripted(self.mark("Reals"), upper=self.size(*kind)).text
        else:
            space = self.text(kind)
        return self.related(", ".join(map(self.text, members)), "in", space)

    def _print_Contains(self, expr: Basic) -> Box:
        return self.box(Member(expr.args[1], expr.args[0]))

    def _print_Interval(self, expr: Basic) -> Box:
        pair = ("(" if expr.left_open else "[") + (")" if expr.right_open else "]")
        return Box(self.bracket(f"{self.text(expr.start)}, {self.text(expr.end)}", pair))

    def _print_FiniteSet(self, expr: Basic) -> Box:
        return self.fenced("set", ", ".join(map(self.text, expr.args)))

    def _print_Reals(self, expr: Basic) -> Box:
        return Box(self.mark("Reals"))

    def _print_Normal(self, expr: Normal) -> Box:
        noise, mean, variance = map(self.text, expr.args)
        return self.related(noise, "iid", f"{self.mark('normal')}({mean}, {variance})")

    def _print_AppliedPredicate(self, expr: Basic) -> Box:
        predicate, subject = expr.function, expr.arguments[0]
        if predicate == Q.positive_definite:
            return self.related(self.text(subject), "definite", "0")
        if predicate in SIGN_PREDICATES:
            return self.box(Comparison(subject, S.Zero, SIGN_PREDICATES[predicate]).relation())
        if predicate == Q.invertible:
            return self.related(self.text(raw(sp.Determinant, subject)), "!=", "0")
        if predicate == Q.symmetric:
            return self.related(self.text(raw(sp.Transpose, subject)), "==", self.text(subject))
        return self.called(str(predicate.name).replace("_", "-"), *expr.arguments)


def _negation(condition: Basic) -> Basic:
    return (
        condition.negated if isinstance(condition, Relational) else Basic.__new__(sp.Not, condition)
    )


def _exclusive(first: Basic, second: Basic) -> bool:
    """Whether two conditions plainly cannot both hold, as x < 0 and x = 0, or x = 1 and x > 2."""
    if not (isinstance(first, Relational) and isinstance(second, Relational)):
        return False
    if first.args == second.args:
        return not RELATIONS[first.rel_op] & RELATIONS[second.rel_op]
    if first.lhs != second.lhs or not (first.rhs.is_Rational and second.rhs.is_Rational):
        return False
    low, high = sorted((first, second), key=lambda relation: relation.rhs)
    return 1 not in RELATIONS[low.rel_op] and -1 not in RELATIONS[high.rel_op]


@evaluating
def printed(printer: Formulas, expr: object) -> str:
    """Any SymPy object, with floats too, unless it is too large to be read."""
    root = expr if isinstance(expr, Basic) else exact(expr)
    refuse_past_limits(root)
    try:
        return printer.text(root)
    except RecursionError:
        raise PastLimit("The expression is too deep to print.") from None
