"""The functions that LaTeX has a word or a customary letter for."""

from collections.abc import Callable, Sequence
from functools import partial

import sympy as sp
from sympy import Expr, S

from ...expressions import (
    Cov,
    InputError,
    Rank,
    Var,
    add,
    as_number,
    divide,
    is_matrix,
    logarithm,
    negated,
    raise_to,
    raw,
    shape,
    times,
)
from .syntax import Syntax

_SYMPY_NAMES = {
    "ln": "log", "arctan": "atan", "arsinh": "asinh", "artanh": "atanh", "sgn": "sign",
    "max": "Max", "min": "Min",
}  # fmt: skip


def _of_matrix(node: type, word: str) -> Callable[[Expr], Expr]:
    def build(operand: Expr) -> Expr:
        if not shape(operand) and not isinstance(operand, sp.Trace):
            raise ValueError(
                rf"{word} needs a matrix. Declare it: A \in \mathbb{{R}}^{{n \times n}}."
            )
        return raw(node, operand) if is_matrix(operand) else as_number(operand)

    return build


def _diagonal(column: Expr) -> Expr:
    if not is_matrix(column) or column.cols != 1:
        raise ValueError("diag needs a column.")
    return sp.DiagMatrix(column)


_OWN: dict[str, Callable[..., Expr]] = {
    **dict.fromkeys(("tr", "Tr", "trace"), _of_matrix(sp.Trace, "a trace")),
    **dict.fromkeys(("Var", "var"), Var),
    **dict.fromkeys(("Cov", "cov"), Cov),
    "det": _of_matrix(sp.Determinant, "a determinant"),
    "diag": _diagonal,
    "rank": Rank,
    "logit": lambda p: logarithm(divide(p, add(S.One, negated(p)))),
}


def apply_function(word: str, arguments: Sequence[Expr], base: Sequence[Expr]) -> Expr:
    word = _SYMPY_NAMES.get(word, word)
    if base and word != "log":
        raise ValueError(f"{word} cannot be read with a subscript.")
    if len(arguments) != 1 and word not in ("Max", "Min", "Cov", "cov", "Heaviside"):
        raise ValueError(f"{word} takes one argument.")
    if word in _OWN:
        return _OWN[word](*arguments)
    if any(map(is_matrix, arguments)):
        raise ValueError(f"{word} needs a number, and this is a matrix.")
    if word in ("Max", "Min") and len(arguments) < 2:
        raise ValueError("list the numbers that it compares.")
    return _bare(getattr(sp, word))(*arguments, *base)


def _bare(function: type) -> Callable[..., Expr]:
    return lambda *arguments: function(*map(as_number, arguments), evaluate=False)


def _normal_density(x: Expr, mean: Expr, variance: Expr) -> Expr:
    if any(map(is_matrix, (x, mean, variance))):
        raise InputError("Write out the density of a normal vector.")
    exponent = negated(divide(raise_to(add(x, negated(mean)), S(2)), times(2, variance)))
    return divide(_bare(sp.exp)(exponent), raise_to(times(2, S.Pi, variance), S.Half))


def _normal_distribution(x: Expr) -> Expr:
    return times(S.Half, add(S.One, _bare(sp.erf)(divide(x, raise_to(S(2), S.Half)))))


_LETTERS: dict[tuple[str, int], Callable[..., Expr]] = {
    (r"\Gamma", 1): _bare(sp.gamma),
    (r"\psi", 1): partial(_bare(sp.polygamma), S.Zero),
    (r"\zeta", 1): _bare(sp.zeta),
    (r"\Phi", 1): _normal_distribution,
    ("B", 2): _bare(sp.beta),
    (r"\mathcal{N}", 3): _normal_density,
    ("N", 3): _normal_density,
    (r"\mathrm{sigmoid}", 1): lambda x: divide(S.One, add(S.One, _bare(sp.exp)(negated(x)))),
    (r"\mathrm{softplus}", 1): lambda x: logarithm(add(S.One, _bare(sp.exp)(x))),
    (r"\mathrm{ReLU}", 1): partial(_bare(sp.Max), S.Zero),
    (r"\mathrm{relu}", 1): partial(_bare(sp.Max), S.Zero),
}


def special_call(name: Syntax, count: int) -> Callable[..., Expr] | None:
    """The function that an undeclared letter customarily is, with so many arguments."""
    if name.text == r"\psi" and name.sample and name.sample.text.isdigit() and count == 1:
        return partial(_bare(sp.polygamma), S(int(name.sample.text)))
    if name.text in ("I", r"\mathrm{I}") and name.lower and name.lower.text == "0" and count == 1:
        return partial(_bare(sp.besseli), S.Zero)
    return None if name.lower or name.sample else _LETTERS.get((name.text, count))
