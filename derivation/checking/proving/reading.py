"""Read a SymPy expression into its normal form, demanding on the way that it is defined."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise, product
from typing import Any

import sympy as sp
from sympy import Add, Basic, Expr, Q, S
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    VARIABLES,
    ZERO,
    Expectation,
    MatrixSample,
    OutOfScope,
    Signs,
    SquaredNorm,
    declared_signs,
    fitted,
    head_of,
    is_matrix,
    is_member,
    multiply,
    raw,
    shape,
    unknowns,
    walk,
)
from . import gammas, powers, products, sums
from .algebra import SYMBOL, UNDEFINED, Form, afford_number, is_integer
from .cases import cases, delta
from .derivatives import Joint, Unit, derivative
from .functions import define, record
from .matrices import IDENTITY, Letter, Matrices, Matrix, Word, combine, transpose
from .moments import expectation
from .random_matrices import mean_of_matrix
from .scope import Scope
from .signs import learn, of_power, of_product, of_repeated_product, of_repeated_sum, of_sum, signs
from .tactics import prove
from .trees import Cases, condition_on, minus


@dataclass
class Reader:
    scope: Scope
    # What each bound symbol stands for here.
    bound: dict[Basic, Form] = field(default_factory=dict)
    # The side conditions that could not be shown. A step with any is not proved.
    unmet: list[Basic] = field(default_factory=list)
    equations: list[tuple[Word, Matrix]] = field(default_factory=list)
    symmetric: set[Expr] = field(default_factory=set)
    # Those unmet conditions that may fail though the expression has a value, as in an empty sum.
    unneeded: list[Basic] = field(default_factory=list)
    # At which outcome a random variable is read.
    outcome: Form = S.Zero
    # The matrices that are known to be positive definite, or semidefinite.
    definite: dict[Hashable, Signs] = field(default_factory=dict)
    forms: dict[Expr, Form] = field(default_factory=dict, init=False)

    def binding(self, symbol: Basic, value: Form) -> Reader:
        return replace(self, bound={**self.bound, symbol: value})

    def knowing(self, scope: Scope) -> Reader:
        return replace(self, scope=scope, equations=list(self.equations))

    def shows(self, expr: Expr, wanted: Signs) -> bool:
        return self.signs(expr) <= wanted or prove(self.scope, self.form(expr), wanted)

    def require(self, expr: Expr, wanted: Signs, condition: Basic | None = None) -> None:
        if not self.shows(expr, wanted):
            self.unmet.append(condition_on(expr, wanted) if condition is None else condition)

    def form(self, expr: Expr) -> Form:
        if expr not in self.forms:
            self.forms[expr] = self._form(define(expr))
        return self.forms[expr]

    def _form(self, expr: Expr) -> Form:
        scope, args = self.scope, expr.args
        if expr.is_Rational:
            afford_number(expr)
            return expr
        if expr in self.bound:
            return scope.rebuild(self.bound[expr]) if scope.solved else self.bound[expr]
        if isinstance(expr, (*VARIABLES, sp.Indexed, AppliedUndef)):
            return self._unknown(expr)
        if size := shape(expr):
            if size != (1, 1):
                raise OutOfScope(f"the matrix {expr} stands where a number is needed")
            return self.matrices.entry(self.matrix(expr), S.Zero, S.Zero)
        if value := record(expr).value:
            for part, wanted in record(expr).domain(*args):
                self.require(part, wanted)
            return value(scope, *map(self.form, args))
        match expr:
            case sp.Add():
                return Add(*map(self.form, args))
            case sp.Mul():
                return scope.times(*map(self.form, args))
            case sp.Pow():
                return self._power(*args)
            case sp.Abs():
                self.signs(args[0])  # learns the sign of a sum of squares before it is expanded
                return powers.magnitude(scope, self.form(args[0]))
            case sp.Sum() | sp.Product():
                return self._over_range(expr)
            case Expectation():
                return self._expectation(args[0])
            case Cases():
                test = self.form(args[0])
                return cases(scope, test, args[1:], lambda s, x: self.knowing(s).form(x))
            case Joint():
                for first, *others in args[1:]:
                    for other in others:
                        self.require(minus(first, other), ZERO, condition_on(args[0], NONZERO))
                return self.form(args[1][0])
            case sp.Derivative():
                return self.form(derivative(expr))
            case sp.Subs() if all(isinstance(symbol, sp.Symbol) for symbol in expr.variables):
                values = dict(zip(expr.variables, map(self.form, expr.point), strict=True))
                return replace(self, bound={**self.bound, **values}).form(expr.expr)
            case MatrixElement() | sp.Trace() | sp.Determinant():
                return self._of_matrix(expr)
        if expr in (S.Pi, S.Exp1):
            return gammas.pi(scope) if expr is S.Pi else powers.exp(scope, S.One)
        if expr in (S.NaN, S.ComplexInfinity):
            self.unmet.append(S.false)
            return scope.atom(UNDEFINED)
        raise OutOfScope(f"there is no rule for {expr}")

    def _unknown(self, expr: Expr) -> Form:
        if expr.is_real is False or not expr.is_commutative:
            raise OutOfScope(f"the symbol {expr} is not a real number")
        traits: dict[str, Any] = {"signs": declared_signs(expr), "integer": bool(expr.is_integer)}
        if head_of(expr) in self.scope.ledger.chance.random:
            law = self.scope.ledger.chance.laws.get(head_of(expr))
            if law and law.law != "Normal":
                traits = {
                    "signs": POSITIVE if law.law == "Exp" else NONNEGATIVE,
                    "integer": law.law != "Exp",
                }
            places = map(self.form, expr.indices if expr.is_Indexed else ())
            return self.scope.entry(head_of(expr), False, *places, self.outcome, **traits)
        if isinstance(expr, VARIABLES):
            return self.scope.value(self.scope.atom(SYMBOL, head=expr, **traits))
        head, parts = (expr.base, expr.indices) if expr.is_Indexed else (expr.func, expr.args)
        return self.scope.entry(head, False, *map(self.form, parts), **traits)

    def _expectation(self, operand: Expr) -> Form:
        if isinstance(operand := define(operand), sp.Trace) and is_matrix(operand.arg):
            return self.form(raw(sp.Trace, Expectation(operand.arg)))
        if not any(map(is_matrix, unknowns(operand))) or not self._is_matrix_algebra(operand):
            return expectation(self.scope, lambda o: replace(self, outcome=o).form(operand))
        mean = mean_of_matrix(self.matrices, lambda o: replace(self, outcome=o)._words(operand))
        return self.matrices.entry(mean, S.Zero, S.Zero)

    def _is_matrix_algebra(self, expr: Expr) -> bool:
        """Whether a number is a sum of constant multiples of 1×1 products."""
        expr, varies = define(expr), self.scope.ledger.chance.varies
        if not varies(expr) or shape(expr) or isinstance(expr, sp.Trace):
            return not isinstance(expr, sp.Trace) or not is_matrix(expr.arg) or not varies(expr)
        linear = expr.is_Add or (expr.is_Mul and sum(map(varies, expr.args)) == 1)
        return linear and all(map(self._is_matrix_algebra, expr.args))

    def _words(self, expr: Expr) -> Matrix:
        """A number that `_is_matrix_algebra`, with its random products left as words."""
        expr = define(expr)
        if not self.scope.ledger.chance.varies(expr):
            return combine([{(): self.form(expr)}])
        if shape(expr) or isinstance(expr, sp.Trace):
            return self.matrix(expr.arg if isinstance(expr, sp.Trace) else expr)
        parts = list(map(self._words, expr.args))
        return combine(parts) if expr.is_Add else self.matrices.times(*parts)

    def _power(self, base: Expr, exponent: Expr) -> Form:
        """A power is real if base > 0; at 0 it needs exponent ≥ 0, and below 0 a whole exponent."""
        power = self.form(exponent)
        allowed = POSITIVE | ({-1} if is_integer(power) else set())
        if power.is_Rational or self.signs(base) != POSITIVE:
            if self.shows(exponent, NONNEGATIVE):
                allowed |= ZERO
            if allowed != ANY:
                self.require(base, allowed)
        if not power.is_Rational and self.shows(base, POSITIVE):
            logarithm = powers.log_abs(self.scope, self.form(base))
            return powers.exp(self.scope, self.scope.times(power, logarithm))
        return powers.power(self.scope, self.form(base), power)

    def _over_range(self, expr: Expr) -> Form:
        (body, limits), before = expr.args, len(self.unmet)
        operation = sums.total if isinstance(expr, sp.Sum) else products.product
        low, high = self._range(limits)
        ranged = len(self.unmet) == before
        form = operation(self.scope, low, high, lambda i: self.binding(limits[0], i).form(body))
        if self.unmet[before:] and not (ranged and signs(self.scope, high - low + 1) == POSITIVE):
            self.unneeded += self.unmet[before:]
        return form

    def _range(self, limits: sp.Tuple) -> tuple[Form, Form]:
        if len(limits) != 3 or limits.has(S.Infinity, S.NegativeInfinity):
            raise OutOfScope(f"the range {limits} is not finite")
        low, high = map(self.form, limits[1:])
        self.unmet += [Q.integer(end) for end in limits[1:] if not is_integer(self.form(end))]
        if not prove(self.scope, high - low + 1, NONNEGATIVE):
            self.unmet.append(condition_on(limits[2] - limits[1] + 1, NONNEGATIVE))
        return low, high

    def signs(self, expr: Expr) -> Signs:
        """The signs that `expr` may have, read from the way it is written before it is expanded."""
        expr = define(expr)
        scope, args, found = self.scope, expr.args, ANY
        if (own := record(expr).signs) != ANY:
            return own
        if isinstance(expr, sp.Abs):
            return frozenset(map(abs, self.signs(args[0])))
        if shape(expr) or isinstance(expr, sp.Trace):
            product = args[0] if isinstance(expr, sp.Trace) else expr
            found = self._gram_signs(product) & self._signs_of_words(product)
        elif isinstance(expr, sp.Mul):
            found = of_product(map(self.signs, args))
        elif isinstance(expr, sp.Add):
            found = of_sum(map(self.signs, args))
        elif isinstance(expr, sp.Pow):
            base = self.signs(args[0])
            if args[1].is_Rational and args[1] != 0:
                found = of_power(base, args[1])
            elif base <= NONNEGATIVE:
                found = base | POSITIVE
        elif isinstance(expr, Expectation):
            found = of_sum(
                [replace(self, outcome=scope.fresh_index(), unmet=[]).signs(args[0])] * 2
            )
        elif isinstance(expr, sp.Sum | sp.Product):
            low, high = self._range(args[1])
            inner = replace(self.binding(args[1][0], scope.fresh_index(low, high)), unmet=[])
            body = inner.signs(args[0])
            if isinstance(expr, sp.Sum):
                found = of_repeated_sum(body, signs(scope, high - low + 1))
            else:
                found = of_repeated_product(body)
        if isinstance(expr, sp.Add | sp.Sum | sp.Trace | sp.MatMul | Expectation) and found != ANY:
            learn(scope, self.form(expr), found)
        return found if len(found) == 1 else found & signs(scope, self.form(expr)) or ANY

    def _gram_signs(self, product: Expr) -> Signs:
        """tr(c·AᵀA) is c times the sum of the squares of A's entries. A 1×1 is its own trace."""
        parts = _factors(product)
        factors = [self.matrix(part) for part in parts if shape(part)]
        if not factors or factors != list(map(transpose, reversed(factors))):
            return ANY
        half, middle = len(factors) // 2, NONNEGATIVE
        if len(factors) % 2:
            middle = self._definiteness(factors[half])
        if middle == POSITIVE and half:  # uᵀAu is 0 only for u = 0
            column = multiply(*list(filter(shape, parts))[half + 1 :])
            middle = self.signs(SquaredNorm(column)) & NONNEGATIVE or NONNEGATIVE
        return of_product([middle, *(self.signs(part) for part in parts if not shape(part))])

    def _definiteness(self, matrix: Matrix) -> Signs:
        """The signs of zᵀ·matrix·z for z ≠ 0, from those of its words."""
        if (key := frozenset(matrix.items())) in self.definite:
            return self.definite[key]
        return of_sum(
            of_product([signs(self.scope, scalar), self._of_word(word)])
            for word, scalar in matrix.items()
        )

    def _of_word(self, word: Word) -> Signs:
        if not word:
            return POSITIVE
        if transpose({word: S.One}) != {word: S.One}:
            return ANY
        if (known := self.definite.get(frozenset([(word, S.One)]))) is not None:
            return known
        middle = word[len(word) // 2]
        if len(word) == 1 and middle.inverts:  # it has an inverse, so it is not only semidefinite
            return POSITIVE if self._definiteness(middle.inverts) <= NONNEGATIVE else ANY
        if len(word) == 1:
            return NONNEGATIVE if middle.semidefinite else ANY
        return NONNEGATIVE if len(word) % 2 == 0 or self._of_word((middle,)) <= NONNEGATIVE else ANY

    def _signs_of_words(self, product: Expr) -> Signs:
        """A trace is a sum of terms zᵀAz."""
        return self._definiteness(self.matrix(product)) if shape(product) else ANY

    @property
    def matrices(self) -> Matrices:
        return Matrices(self.scope, self.equations, self.outcome)

    def _fit(self, count: Expr, other: Expr) -> None:
        """SymPy lets matrices of different symbolic sizes be added and multiplied."""
        if count != other:
            self.require(minus(count, other), ZERO)

    def _of_matrix(self, expr: Expr) -> Form:
        operand = expr.args[0]
        matrix, size = self.matrix(operand), shape(operand) or (S.One, S.One)
        if not isinstance(expr, MatrixElement):
            self._fit(*size)
        if isinstance(expr, sp.Trace):
            return self.matrices.trace(matrix, self.form(size[0]))
        if isinstance(expr, sp.Determinant):
            return self.matrices.determinant(matrix, self.form(size[0]), str(operand))
        for place, count in zip(expr.args[1:], size, strict=True):
            self.require(place, NONNEGATIVE)
            self.require(minus(count, place), POSITIVE, sp.Lt(place, count, evaluate=False))
            if not is_integer(self.form(place)):
                self.unmet.append(Q.integer(place))
        return self.matrices.entry(matrix, *map(self.form, expr.args[1:]))

    def matrix(self, expr: Expr) -> Matrix:
        """A matrix as a sum of words. A number is that multiple of the identity."""
        expr = define(expr)
        size, algebra = shape(expr), self.matrices
        if not size:
            return combine([{(): self.form(expr)}])
        rows, columns = (self.form(S(count)) for count in size)
        match expr:
            case Expectation():
                return mean_of_matrix(
                    algebra, lambda o: replace(self, outcome=o).matrix(expr.args[0])
                )
            case sp.MatrixSymbol() | MatrixSample():
                head, random = head_of(expr), self.scope.ledger.chance.random
                letter = Letter(
                    head.name,
                    rows,
                    columns,
                    symmetric=expr in self.symmetric,
                    random=head if head in random else None,
                    subscripts=tuple(map(self.form, expr.args[1:])) if is_member(expr) else (),
                )
                return algebra.reduce({(letter,): S.One})
            case sp.Identity():
                return IDENTITY
            case sp.ZeroMatrix():
                return {}
            case sp.Add():
                for term in expr.args:
                    for count, wanted in zip(shape(term) or (S.One, S.One), size, strict=True):
                        self._fit(count, wanted)
                return combine(map(self.matrix, expr.args))
            case sp.Mul():
                factors = fitted(expr.args)
                for left, right in pairwise(filter(None, map(shape, factors))):
                    self._fit(left[1], right[0])
                return algebra.times(*map(self.matrix, factors))
            case sp.Transpose():
                return algebra.reduce(transpose(self.matrix(expr.arg)))
            case sp.MatPow() if expr.exp.is_Integer:
                self._fit(*size)
                base = self.matrix(expr.base)
                if expr.exp < 0:
                    self.require(raw(sp.Determinant, expr.base), NONZERO, Q.invertible(expr.base))
                    if rows == 1:
                        base = {(): self.scope.power(self.form(expr.base), -1)}
                    else:
                        base = algebra.inverse(base, rows, str(expr.base))
                self.scope.afford(abs(expr.exp))
                return algebra.times(*[base] * abs(expr.exp))
            case sp.Derivative() if not any(shape(v) for v, _ in expr.variable_count):
                return self.matrix(derivative(expr))
        if self.scope.ledger.chance.varies(expr):
            raise OutOfScope(f"there is no rule for the random matrix {expr}")
        formula = cache(partial(self._known_entry, expr))
        if not isinstance(expr, Unit):  # demand now what its entries need, in case it cancels
            for place in places(self.scope, rows, columns):
                formula(*place)
        bound = [(symbol, value) for symbol, value in self.bound.items() if symbol in walk(expr)]
        name, symmetric = "" if bound else str(expr), _is_plainly_symmetric(expr)
        letter = Letter(name, rows, columns, (expr, *bound), symmetric=symmetric, formula=formula)
        return {(letter,): S.One}

    def _known_entry(self, expr: Expr, row: Form, column: Form) -> Form:
        scope = self.scope
        match expr:
            case Unit():
                r, c = map(self.form, expr.args[2:])
                return scope.times(delta(scope, row - r), delta(scope, column - c))
            case sp.Sum():
                index, (low, high) = expr.args[1][0], self._range(expr.args[1])

                def term(value: Form) -> Form:
                    inner = self.binding(index, value)
                    return inner.matrices.entry(inner.matrix(expr.args[0]), row, column)

                return sums.total(scope, low, high, term)
            case sp.OneMatrix():
                return S.One
            case sp.ImmutableMatrix() if row.is_Integer and column.is_Integer:
                return self.form(expr[row, column])
            case sp.DiagMatrix() if expr.args[0].cols == 1:
                value = self.matrices.entry(self.matrix(expr.args[0]), row, S.Zero)
                return scope.times(delta(scope, row - column), value)
            case sp.HadamardProduct() if len({m.shape for m in expr.args}) == 1:
                return scope.times(
                    *(self.matrices.entry(self.matrix(m), row, column) for m in expr.args)
                )
            case sp.Derivative():
                r, c = sp.Dummy(integer=True), sp.Dummy(integer=True)
                return self.binding(r, row).binding(c, column).form(derivative(expr, r, c))
        raise OutOfScope(f"there is no rule for {expr}")


def _is_plainly_symmetric(expr: Expr) -> bool:
    """A diagonal matrix, or a sum of multiples of u·uᵀ."""
    if not isinstance(expr, sp.Sum):
        return isinstance(expr, sp.DiagMatrix)
    factors = list(filter(shape, _factors(expr.args[0])))
    return len(factors) == 2 and raw(sp.Transpose, factors[0]) == factors[1]


def _factors(product: Expr) -> list[Expr]:
    """The factors of a matrix product, however it is bracketed."""
    product = define(product)
    if isinstance(product, sp.Transpose):
        turned = reversed(_factors(product.arg))
        return [raw(sp.Transpose, factor) if shape(factor) else factor for factor in turned]
    if not isinstance(product, sp.Mul) or not shape(product):
        return [product]
    return [factor for part in fitted(product.args) for factor in _factors(part)]


def places(scope: Scope, rows: Form, columns: Form) -> list[tuple[Form, Form]]:
    """Enough (row, column) pairs to stand for every entry."""
    if (key := ("places", rows, columns)) not in scope.memo:
        ranges = (sums.pieces(scope, S.Zero, count - 1) for count in (rows, columns))
        along = ([a if a == b else scope.fresh_index(a, b) for a, b in each] for each in ranges)
        scope.memo[key] = list(product(*along))
    return scope.memo[key]
