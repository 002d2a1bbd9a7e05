"""Matrices as sums of words, a word being a product of letters that do not commute.

Words settle transposes and inverses. What they leave is compared entry by entry, as sums.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

import sympy as sp
from sympy import Add, Basic, Expr, S

from ...expressions import ANY, NONNEGATIVE, POSITIVE, OutOfScope
from .algebra import Family, Form, indices, order
from .cases import delta
from .powers import power
from .scope import Scope
from .signs import nonnegative, signs
from .sums import total


@dataclass(frozen=True)
class Letter:
    name: str  # empty if the letter depends on a bound symbol
    rows: Form
    columns: Form
    identity: Hashable = None
    transposed: bool = False
    symmetric: bool = False
    # Set for a matrix whose entries are known, and left out for one whose entries are unknowns.
    formula: Callable[[Form, Form], Form] | None = field(default=None, compare=False)
    inverts: Matrix | None = field(default=None, compare=False)
    # For messages: the matrix whose inverse or determinant this is.
    label: str = field(default="", compare=False)
    # For a random matrix, its symbol. For one of a family, its subscripts.
    random: Basic | None = None
    subscripts: tuple[Form, ...] = ()
    semidefinite: bool = field(default=False, compare=False)

    @property
    def T(self) -> Letter:
        if self.symmetric:
            return self
        return replace(self, rows=self.columns, columns=self.rows, transposed=not self.transposed)

    def __getitem__(self, place: tuple[Expr, ...]) -> Expr:
        """An entry, for a message."""
        return sp.IndexedBase(sp.Symbol(self.name))[place]

    @property
    def undone(self) -> Matrix:
        """The matrix of which this letter is the inverse."""
        assert self.inverts is not None
        return transpose(self.inverts) if self.transposed else self.inverts


DETERMINANT = Family("determinant", lambda letter: sp.Symbol(letter.label), rank=3)
Word = tuple[Letter, ...]
Matrix = dict[Word, Form]
IDENTITY: Matrix = {(): S.One}


def _word_order(word: Word) -> tuple[int, list[tuple[str, bool, str]]]:
    return len(word), [(x.name, x.transposed, str(x.subscripts)) for x in word]


def _name(word: Word) -> str:
    return "*".join(f"{letter.name}.T" if letter.transposed else letter.name for letter in word)


def _written_out(matrix: Matrix, size: Form) -> list[Form]:
    """The row numbers of a square matrix that is best handled entry by entry; else none."""
    known = any(letter.formula for word in matrix for letter in word)
    small = size.is_Integer and size <= (4 if known else 1)
    return [S(k) for k in range(size)] if small else []


def _flipped(word: Word) -> Word:
    return tuple(letter.T for letter in reversed(word))


def transpose(matrix: Matrix) -> Matrix:
    return {_flipped(word): scalar for word, scalar in matrix.items()}


def combine(parts: Iterable[Matrix]) -> Matrix:
    found: Matrix = {}
    for part in parts:
        for word, scalar in part.items():
            found[word] = found.get(word, S.Zero) + scalar
    return {word: scalar for word, scalar in found.items() if scalar != 0}


@dataclass(frozen=True)
class Matrices:
    """Matrix arithmetic under equations, each of which rewrites its longest word."""

    scope: Scope
    equations: list[tuple[Word, Matrix]]
    outcome: Form = S.Zero

    def without_outer_inverses(self, matrix: Matrix) -> Iterator[Matrix]:
        """If A and B are invertible, A·M·B = 0 only for M = 0."""
        ends = (dict.fromkeys(word[end] for word in matrix if word) for end in (0, -1))
        lefts, rights = ([IDENTITY, *(x.undone for x in end if x.inverts)] for end in ends)
        for left, right in product(lefts, rights) if matrix else ():
            yield self.times(left, matrix, right)

    def declare_zero(self, matrix: Matrix) -> None:
        for side in matrix, transpose(matrix):
            if side := self.reduce(side):
                moments = [w for w in side if len(w) == 1 and w[0].identity == "covariance"]
                word = max(moments or side, key=_word_order)
                if word and 0 not in signs(self.scope, side[word]):
                    scale = -self.scope.power(side.pop(word), -1)
                    self.equations.append((word, self.scaled(side, scale)))

    def scaled(self, matrix: Matrix, factor: Form) -> Matrix:
        return combine([{word: self.scope.times(factor, c) for word, c in matrix.items()}])

    def times(self, *factors: Matrix) -> Matrix:
        result = IDENTITY
        for factor in factors:
            self.scope.afford(len(result) * len(factor))
            pairs = ((u + v, a, b) for u, a in result.items() for v, b in factor.items())
            result = combine({word: self.scope.times(a, b)} for word, a, b in pairs)
        return self.reduce(result)

    def reduce(self, matrix: Matrix) -> Matrix:
        return combine(self._reduce_word(word, scalar) for word, scalar in matrix.items())

    def _reduce_word(self, word: Word, scalar: Form) -> Matrix:
        for pattern, value in self.equations:
            for start in range(len(word) - len(pattern) + 1):
                end = start + len(pattern)
                if word[start:end] == pattern:
                    return self.times({word[:start]: scalar}, value, {word[end:]: S.One})
        return {word: scalar}

    def _oriented(self, matrix: Matrix) -> tuple[Matrix, bool, Hashable]:
        """One choice between a matrix and its transpose, whether they are equal, and its key."""
        letters = [letter for word in matrix for letter in word]
        varying = any(not x.name or x.random is not None or indices(*x.subscripts) for x in letters)
        if varying or indices(*matrix.values()):
            raise OutOfScope("an inverse or a determinant may not depend on an index or on chance")
        other = self.reduce(transpose(matrix))
        first = min(
            matrix, other, key=lambda m: sorted((_word_order(w), str(c)) for w, c in m.items())
        )
        return first, matrix == other, frozenset(first.items())

    def _square_letters(self, matrix: Matrix, size: Form) -> bool:
        """Whether the matrix is a multiple of several square letters, or of none."""
        if len(matrix) != 1:
            return False
        ((word, scalar),) = matrix.items()
        return all(letter.rows == size for letter in word) and (len(word) != 1 or scalar != 1)

    def _minor(self, matrix: Matrix, rows: list[Form], columns: list[Form]) -> Form:
        """The determinant of some rows and columns, by Laplace's expansion."""
        parts = []
        for k, column in enumerate(columns):
            rest = self._minor(matrix, rows[1:], columns[:k] + columns[k + 1 :])
            parts.append((-1) ** k * self.scope.times(self.entry(matrix, rows[0], column), rest))
        return Add(*parts) if columns else S.One

    def _inverse_entry(self, matrix: Matrix, every: list[Form], row: Form, column: Form) -> Form:
        """Cramer's rule."""
        if row not in every or column not in every:
            raise OutOfScope("an entry of a written-out inverse must be chosen by numbers")
        minor = self._minor(matrix, *([k for k in every if k != cut] for cut in (column, row)))
        scale = self.scope.power(self._minor(matrix, every, every), -1)
        return (-1) ** (row + column) * self.scope.times(minor, scale)

    def inverse(self, matrix: Matrix, size: Form, name: str) -> Matrix:
        """The inverse of a matrix whose determinant is not zero."""
        if every := _written_out(matrix, size):
            formula = partial(self._inverse_entry, matrix, every)
            return {(Letter("", size, size, frozenset(matrix.items()), formula=formula),): S.One}
        if self._square_letters(matrix, size):
            ((word, scalar),) = matrix.items()
            each = (
                self.inverse({(letter,): S.One}, size, letter.name) for letter in reversed(word)
            )
            return self.times({(): self.scope.power(scalar, -1)}, *each)
        if len(matrix) == 1:
            ((word, scalar),) = matrix.items()
            if scalar != 1:
                return self.scaled(
                    self.inverse({word: S.One}, size, _name(word)), self.scope.power(scalar, -1)
                )
            if len(word) == 1 and word[0].inverts:
                return word[0].undone
        first, symmetric, key = self._oriented(matrix)
        # An inverse keeps the name it was first met under.
        known = (letter for word, _ in self.equations for letter in word if letter.identity == key)
        if (letter := next(known, None)) is None:
            letter = Letter(
                f"({name})^-1", size, size, key, symmetric=symmetric, inverts=first, label=name
            )
            for pair in ({(letter,): S.One}, first), (first, {(letter,): S.One}):
                self.declare_zero(combine([self.times(*pair), {(): S.NegativeOne}]))
        letter = letter.T if letter.transposed else letter
        return {(letter if first == matrix else letter.T,): S.One}

    def determinant(self, matrix: Matrix, size: Form, name: str) -> Form:
        scope = self.scope
        if every := _written_out(matrix, size):
            return self._minor(matrix, every, every)
        if len(matrix) == 1:
            ((word, scalar),) = matrix.items()
            if self._square_letters(matrix, size) or scalar != 1:
                split = [(x,) for x in word] if all(x.rows == size for x in word) else [word]
                each = (self.determinant({p: S.One}, size, _name(p)) for p in split)
                return scope.times(power(scope, scalar, size), *each)
            if len(word) == 1 and word[0].inverts:
                return scope.power(self.determinant(word[0].inverts, size, word[0].label), -1)
        first, _, key = self._oriented(matrix)
        # Σ cₖ·UₖᵀUₖ with cₖ ≥ 0 is positive semidefinite; adding c·I with c > 0 makes it definite.
        gram = all(
            len(w) % 2 == 0 and w == _flipped(w) and nonnegative(scope, c) for w, c in first.items()
        )
        definite = signs(scope, first.get((), S.Zero)) == POSITIVE
        sign = (POSITIVE if definite else NONNEGATIVE) if gram else ANY
        # The sign is part of the head, since it may hold in this scope alone.
        head = Letter("det", size, size, (key, sign), label=f"det({name})")
        return scope.value(scope.atom(DETERMINANT, head=head, signs=sign))

    def trace(self, matrix: Matrix, size: Form) -> Form:
        """tr(UV) = tr(VU), so each word may be turned to where it is shortest."""
        found = []
        for word, scalar in matrix.items():
            turns = [(word[k:] + word[:k], word[k].rows) for k in range(len(word))]
            reduced = [(self.reduce({w: scalar}), rows) for w, rows in turns or [(word, size)]]
            best, rows = min(reduced, key=lambda pair: sum(map(len, pair[0])))
            diagonal = partial(lambda m, i: self.entry(m, i, i), best)
            found.append(total(self.scope, S.Zero, rows - 1, diagonal))
        return Add(*found)

    def entry(self, matrix: Matrix, row: Form, column: Form) -> Form:
        """Rows and columns count from 0, as in SymPy."""
        return Add(
            *(self.scope.times(c, self._word_entry(w, row, column)) for w, c in matrix.items())
        )

    def _word_entry(self, word: Word, row: Form, column: Form) -> Form:
        scope = self.scope
        if not word:
            return delta(scope, row - column)
        if len(word) > 1:

            def term(k: Form) -> Form:
                return scope.times(
                    self._word_entry(word[:1], row, k), self._word_entry(word[1:], k, column)
                )

            return total(scope, S.Zero, word[0].columns - 1, term)
        (letter,) = word
        if letter.transposed:
            letter, row, column = letter.T, column, row
        if letter.formula:
            return letter.formula(row, column)
        place = sorted((row, column), key=order) if letter.symmetric else (row, column)
        outcome = () if letter.random is None else (self.outcome,)
        if letter.symmetric and letter.random is None and not letter.subscripts:
            return scope.entry(letter, True, row, column)
        return scope.entry(
            replace(letter, subscripts=()), False, *letter.subscripts, *place, *outcome
        )
