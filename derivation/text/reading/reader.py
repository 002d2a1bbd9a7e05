"""A tree as an expression or a statement."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.core.relational import Relational
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    At,
    Entails,
    Iff,
    InputError,
    Named,
    OutOfScope,
    Semidefinite,
    Shape,
    SquaredNorm,
    add,
    as_matrix,
    as_number,
    by_cases,
    divide,
    is_matrix,
    multiply,
    negated,
    raise_to,
    raw,
    shape,
    summed,
)
from .names import Odds
from .products import Products
from .scope import full_name
from .syntax import Syntax

_RELATIONS = {"=": "==", r"\ne": "!=", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">="}
_DECLARE = r"Declare its shape, as in x \in \mathbb{R}^n."


def _takes_its_shape(tree: Syntax) -> bool:
    """Whether it is 0, or a multiple of an I that has no size."""
    if tree.kind in ("negative", "product", "frac"):
        return any(map(_takes_its_shape, tree.parts))
    bare = tree.kind == "name" and not tree.lower
    return tree.text == "0" or (bare and bool(re.fullmatch(r"(\\\w+\{)?[I01]\}?", tree.text)))


@dataclass
class Reader(Products):
    # Which sign each ± takes.
    upper_sign: bool | None = None

    def statement(self, tree: Syntax) -> Basic:
        if tree.kind == "bracket" and len(tree.parts) == 1 and not (tree.lower or tree.upper):
            return self.statement(tree.parts[0])
        if tree.kind in ("and", "or"):
            return (sp.And if tree.kind == "and" else sp.Or)(*map(self.statement, tree.parts))
        if tree.kind == "logic":
            if len(tree.parts) > 2:
                self.fail(tree.parts[2], "give one step at a time.")
            first, second = map(self.statement, tree.parts)
            if tree.text == r"\iff":
                return Iff(first, second)
            return Entails(first, second) if tree.text == r"\implies" else Entails(second, first)
        if tree.kind != "relation":
            self.fail(tree, "this is no claim. Write two sides, with = or an inequality between.")
        if self.upper_sign is None and tree.has_either:
            join = sp.Or if self.means_either_sign(tree) else sp.And
            return join(*(replace(self, upper_sign=up).statement(tree) for up in (True, False)))
        signs, sides = tree.text.split(), self.alike(tree.parts, None)
        links = [self.link(*step, tree) for step in zip(sides, signs, sides[1:], strict=False)]
        return links[0] if len(links) == 1 else sp.And(*links)

    def means_either_sign(self, relation: Syntax) -> bool:
        """x = ±2 has one of the signs. An identity, an inequality and x ≠ ±2 hold with each."""
        first, *others = (side.has_either for side in relation.parts)
        if set(relation.text.split()) != {"="} or (first and any(others)):
            return False
        cure = "For one of two values, put ± on the right. For both signs, write two steps."
        return not first or self.choices.other(relation.place, cure, Odds.EVEN)

    def link(self, left: Expr, sign: str, right: Expr, tree: Syntax) -> Basic:
        if sign in (r"\succ", r"\succeq"):
            gap = (
                left
                if right == 0 or isinstance(right, sp.ZeroMatrix)
                else add(left, negated(right))
            )
            if not is_matrix(gap):
                self.fail(tree, f"only a matrix can be definite. {_DECLARE}")
            return Q.positive_definite(gap) if sign == r"\succ" else Semidefinite(gap)
        if sign not in _RELATIONS:
            self.fail(tree, f"{sign} makes a condition, and not a claim. Put it in `given`.")
        return Relational(left, right, _RELATIONS[sign], evaluate=False)

    def alike(self, trees: Sequence[Syntax], like: Shape | None) -> list[Expr]:
        """The terms of a sum, or the sides of a relation, which share one shape."""
        found: dict[int, Expr] = {}
        for place, tree in sorted(enumerate(trees), key=lambda pair: _takes_its_shape(pair[1])):
            found[place] = self.value(tree, like)
            with suppress(OutOfScope):
                like = shape(found[place]) if is_matrix(found[place]) else like
        for value in found.values() if any(map(is_matrix, found.values())) else ():
            self.refuse_bare_capital(value)
        return [found[place] for place in range(len(trees))]

    def value(self, tree: Syntax, like: Shape | None = None) -> Expr:
        if tree.kind in ("product", "function", "big", "nabla", "optimum"):
            return self.product(list(tree.parts) if tree.kind == "product" else [tree], like)
        if tree.kind == "frac" and self.derivative_variables(tree) is not None:
            return self.product([tree], like)
        if tree.kind == "name":
            sampled = tree.sample and tree.text in self.scope.sampled
            base = self.name(tree, like)
            return base if sampled else self.superscript(base, tree)
        if tree.kind == "integral":
            if tree.lower and full_name(tree.lower) == r"\mathbb{R}" and not tree.lower.upper:
                end = Syntax("infty")
                tree = replace(tree, lower=Syntax("negative", (end,)), upper=tree.upper or end)
            if bool(tree.lower) != bool(tree.upper):
                self.fail(tree, "an integral needs both its ends.")
            ends = filter(None, (tree.lower, tree.upper))
            limits = sp.Tuple(*map(self.value, (tree.parts[1], *ends)))
            integrand = self.value(tree.parts[0])
            self.require_known_dependence(tree.parts[0], integrand, [tree.parts[1]], tree)
            return raw(sp.Integral, integrand, limits)
        if tree.kind == "bracket":
            return self.bracket(tree, like)
        if tree.lower and not (tree.kind == "prime" and tree.parts[0].kind == "name"):
            self.fail(tree, "only a name or a bracket can carry a subscript.")
        return self.superscript(self.unscripted(tree, like), tree)

    def unscripted(self, tree: Syntax, like: Shape | None) -> Expr:
        parts = tree.parts
        match tree.kind:
            case "number":
                if len(tree.text) > 1000:
                    self.fail(tree, "this number is too long.")
                value = sp.Rational(Fraction(tree.text))
                return sp.ZeroMatrix(*like) if like and value == 0 else value
            case "infty":
                return sp.oo
            case "sum":
                terms = self.alike(parts, like)
                if len({is_matrix(term) for term in terms}) > 1:
                    self.fail(tree, f"a number is added to a matrix. {_DECLARE}")
                return add(*terms)
            case "negative" | "either":
                if tree.kind == "either" and self.upper_sign is None:
                    self.fail(tree, "± can stand only in an equation.")
                inner = self.value(parts[0], like)
                if tree.kind == "either" and self.upper_sign:
                    return inner
                return -inner if inner.is_Number else multiply(S.NegativeOne, inner)
            case "frac":
                top, bottom = self.value(parts[0], like), self.value(parts[1])
                exact = top.is_Integer and bottom.is_Integer and bottom != 0
                reduced = exact and (top / bottom).as_numer_denom() == (top, bottom) and bottom > 1
                return top / bottom if reduced else divide(top, bottom)
            case "binom":
                return sp.binomial(*map(self.number, parts), evaluate=False)
            case "root":
                degree = self.number(parts[1]) if parts[1:] else S(2)
                whole = degree.is_Integer and degree > 0
                return raise_to(
                    self.number(parts[0]), 1 / degree if whole else divide(S.One, degree)
                )
            case "factorial":
                if parts[0].kind == "factorial":
                    self.fail(tree, "!! could be a double factorial. Write (n!)! for two.")
                return sp.factorial(self.number(parts[0]), evaluate=False)
            case "prime":
                return self.primed(tree)
            case "cases":
                values = self.alike([row.parts[0] for row in parts], like)
                tests = (row.parts[1] for row in parts)
                held = (S.true if t.kind == "otherwise" else self.statement(t) for t in tests)
                return as_matrix(by_cases(*zip(values, held, strict=True)))
            case "matrix":
                return sp.ImmutableMatrix([list(map(self.number, row.parts)) for row in parts])
        self.fail(tree, "this cannot stand where a value is needed.")

    def number(self, tree: Syntax) -> Expr:
        if is_matrix(value := self.value(tree)):
            self.fail(tree, "a number is needed here, and this is a matrix.")
        return as_number(value)

    def primed(self, tree: Syntax) -> Expr:
        """A transpose, or else another variable."""
        (inner,) = tree.parts
        primed = replace(inner, text=f"{inner.text}'", lower=inner.lower or tree.lower, upper=None)
        declared = inner.kind == "name" and self.scope.is_declared(full_name(primed))
        if not declared and not tree.lower and shape(base := self.value(inner)):
            return raw(sp.Transpose, base)
        if inner.kind != "name" or inner.upper:
            self.fail(
                tree,
                r"a prime here could be a derivative. Write \frac{d}{dx}, or declare a matrix.",
            )
        return self.name(primed, None)

    def superscript(self, base: Expr, tree: Syntax) -> Expr:
        upper = tree.upper
        if upper is None:
            return base
        if upper.kind == "negative" and upper.parts[0].text == "T" and is_matrix(base):
            return raw(sp.Transpose, raise_to(base, S.NegativeOne))
        letter = upper.is_plain_name and upper.text in ("T", "t")
        if upper.kind == "mark" or (letter and shape(base)):
            if upper.kind == "mark" and upper.text == "*":
                self.fail(tree, "a star can stand only on a name.")
            if not shape(base) and not isinstance(base, sp.Trace | sp.IndexedBase):
                self.fail(tree, f"this is transposed, but it is not known as a matrix. {_DECLARE}")
            return base if isinstance(base, sp.Trace) else raw(sp.Transpose, base)
        if (
            letter
            and upper.text == "T"
            and not (self.scope.is_declared("T") or "T" in self.scope.sizes or base.is_number)
        ):
            self.fail(
                tree, rf"T could be a transpose or a power. {_DECLARE} Or give T \in \mathbb{{R}}."
            )
        exponent = self.number(upper)
        if exponent == -1 and tree.lower and self.is_of_inverse(base, tree):
            return raw(MatrixElement, raise_to(base.parent, exponent), *base.args[1:])
        if base is S.Exp1:
            return sp.exp(exponent, evaluate=False)
        if isinstance(base, sp.Pow) and isinstance(base.base, SquaredNorm) and exponent == 2:
            return base.base
        is_root = isinstance(base, Named) and base.meaning.is_Pow and base.meaning.exp == S.Half
        is_own = tree.kind == "name" and full_name(tree) in self.scope.squares
        if is_root and is_own and not base.arguments:
            with suppress(InputError):  # only some squares pass for a name
                return Named(f"{base.args[0]}^2", base.meaning.base)
        return raise_to(base, exponent)

    def is_of_inverse(self, entry: Expr, tree: Syntax) -> bool:
        """A⁻¹ with two subscripts is an entry of the inverse, more often than a reciprocal."""
        is_square = isinstance(entry, MatrixElement) and entry.parent.rows == entry.parent.cols
        cure = r"Write (A^{-1})_{ij} or 1/A_{ij}."
        return is_square and not self.choices.other(tree.place, cure, Odds.REMOTE)

    def bracket(self, tree: Syntax, like: Shape | None) -> Expr:
        if tree.text == r"\langle" and len(tree.parts) == 2:
            left, right = map(self.value, tree.parts)
            if not is_matrix(left):
                self.fail(tree, f"an inner product needs two columns. {_DECLARE}")
            return self.superscript(as_number(multiply(raw(sp.Transpose, left), right)), tree)
        if len(tree.parts) > 1 or tree.text in (r"\langle", "(]", "[)"):
            self.fail(tree, "this bracket holds no single value.")
        inner = self.value(tree.parts[0], like if tree.text in ("(", "[", "{") else None)
        if tree.text == r"\|":
            return self.superscript(self.norm(inner, tree), tree)
        if tree.lower:
            return self.at_ends(inner, tree)
        if tree.text == "|":
            if is_matrix(inner) and inner.cols == 1:
                self.fail(tree, r"write the length of a column as \lVert v \rVert.")
            node = sp.Determinant if is_matrix(inner) else sp.Abs
            inner = raw(node, inner) if is_matrix(inner) else node(as_number(inner), evaluate=False)
        elif tree.text in (r"\lfloor", r"\lceil"):
            inner = (sp.floor if tree.text == r"\lfloor" else sp.ceiling)(inner, evaluate=False)
        return self.superscript(inner, tree)

    def norm(self, inner: Expr, tree: Syntax) -> Expr:
        kind = tree.lower.label() if tree.lower else "2"
        if not is_matrix(inner):
            self.fail(tree, f"a norm needs a vector. {_DECLARE}")
        if kind == "F" or (kind == "2" and inner.cols == 1):
            return raise_to(SquaredNorm(inner), S.Half)
        if kind != "1" or inner.cols != 1:
            self.fail(
                tree, "the norms that can be read are 1 and 2 of a column, and F of a matrix."
            )
        k = sp.Dummy("k", integer=True)
        size = sp.Abs(raw(MatrixElement, inner, k - 1, S.Zero), evaluate=False)
        return summed(size, k, inner.rows)

    def at_ends(self, inner: Expr, tree: Syntax) -> Expr:
        """[f]_{x=a}, [F]_a^b, or an entry [A]_{i,j}."""
        assert tree.lower
        places = tree.lower.parts if tree.lower.kind == "list" else (tree.lower,)
        if all(place.kind == "relation" and place.text == "=" for place in places):
            variables, point = ([self.value(p.parts[side]) for p in places] for side in (0, 1))
        elif is_matrix(inner):
            entry = self.entry(inner, self.indices(tree, inner.cols != 1), tree)
            return self.superscript(entry, tree)
        else:
            own = {
                full_name(v): v for v in self.scope.integrated if v.text in tree.parts[0].names()
            }
            if len(own) != 1 or not tree.upper:
                self.fail(tree, "say which variable takes the values, as in [F]_{x=a}^{b}.")
            variables, point = [self.value(next(iter(own.values())))], [self.value(tree.lower)]
        if not tree.upper:
            return as_matrix(At(inner, variables, point))
        top = tree.upper.parts[-1] if tree.upper.kind == "relation" else tree.upper
        return add(At(inner, variables, self.value(top)), negated(At(inner, variables, point)))
