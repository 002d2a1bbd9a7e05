"""Expectations of matrices. Constant factors move out, and Cov(u, v) is a letter of its own."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sympy import S

from ...expressions import OutOfScope
from .algebra import Atom, Form, indices
from .matrices import Letter, Matrices, Matrix, Word, combine, transpose
from .moments import expectation
from .scope import Scope


def mean_of_matrix(algebra: Matrices, read: Callable[[Form], Matrix]) -> Matrix:
    """`read` gives the matrix at an outcome."""
    scope, found = algebra.scope, list[Matrix]()
    outcome = scope.fresh_index()
    for word, scalar in read(outcome).items():
        places = [k for k, letter in enumerate(word) if letter.random is not None]
        if not places:
            found.append({word: expectation(scope, partial(_at, scope, scalar, outcome))})
        elif outcome in indices(scalar):
            raise OutOfScope("there is no rule for a random multiple of a random matrix")
        else:
            start, end = places[0], places[-1] + 1
            core = _mean_of_word(algebra, word[start:end])
            found.append(algebra.times({word[:start]: scalar}, core, {word[end:]: S.One}))
    return combine(found)


def _at(scope: Scope, form: Form, old: Atom, new: Form) -> Form:
    return scope.rebuild(form, {old: new})


def _mean_of_word(algebra: Matrices, word: Word) -> Matrix:
    """Its first and last letters are random."""
    first, *middle = word
    if not middle:
        if first.transposed:
            return {(_letter(algebra, (first.T,)).T,): S.One}
        return {(_letter(algebra, word),): S.One}
    last = middle.pop()
    if not middle and first.columns == 1 and not (first.subscripts or last.subscripts):
        means = algebra.times(_mean_of_word(algebra, (first,)), _mean_of_word(algebra, (last,)))
        return combine([{(_covariance(algebra, first, last.T, means),): S.One}, means])
    if first.rows == last.columns == 1 and all(letter.random is None for letter in middle):
        outer = algebra.times({tuple(middle): S.One}, _mean_of_word(algebra, (last, first)))
        return {(): algebra.trace(outer, first.columns)}  # uᵀAv = tr(A·v·uᵀ)
    return {(_letter(algebra, word),): S.One}


def _letter(algebra: Matrices, word: Word) -> Letter:
    def formula(row: Form, column: Form) -> Form:
        def entry(outcome: Form) -> Form:
            return replace(algebra, outcome=outcome).entry({word: S.One}, row, column)

        return expectation(algebra.scope, entry)

    named = len(word) == 1 and not word[0].subscripts
    name = f"E({word[0].name})" if named else ""
    return Letter(name, word[0].rows, word[-1].columns, ("mean", word), formula=formula)


def _covariance(algebra: Matrices, left: Letter, right: Letter, means: Matrix) -> Letter:
    if right.name < left.name:
        return _covariance(algebra, right, left, transpose(means)).T
    second = _letter(algebra, (left, right.T))

    def formula(row: Form, column: Form) -> Form:
        return algebra.entry(
            combine([{(second,): S.One}, algebra.scaled(means, S.NegativeOne)]), row, column
        )

    own = left == right
    return Letter(
        f"Cov({left.name}, {right.name})",
        left.rows,
        right.rows,
        "covariance",
        symmetric=own,
        formula=formula,
        semidefinite=own,
    )
