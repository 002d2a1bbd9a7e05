"""What a condition says beyond its declarations, as statements for the checker."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import sympy as sp
from sympy import Basic, Expr, Q
from sympy.matrices.expressions.matexpr import MatrixElement

from ...expressions import (
    Distributed,
    Independent,
    Named,
    Random,
    Semidefinite,
    is_matrix,
    multiply,
    raw,
    shape,
)
from .conditions import SIGNS
from .randomness import OF_CHANCE
from .reader import Reader
from .syntax import Condition
from .tokens import Unreadable

_LAWS = {
    **dict.fromkeys((r"\mathcal{N}", "N", r"\mathrm{Normal}"), "Normal"),
    **dict.fromkeys((r"\mathrm{Bernoulli}", r"\mathrm{Bern}", r"\mathrm{Ber}"), "Bernoulli"),
    **dict.fromkeys((r"\mathrm{Poisson}", r"\mathrm{Poiss}", r"\mathrm{Pois}"), "Poisson"),
    **dict.fromkeys((r"\mathrm{Exp}", r"\mathrm{Exponential}"), "Exp"),
}


def statements(condition: Condition, reader: Reader) -> Iterator[Basic]:
    reader = replace(reader, source="")
    try:
        yield from _statements(condition, reader)
    except Unreadable as error:
        condition.fail(error.problem)


def _statements(condition: Condition, reader: Reader) -> Iterator[Basic]:
    kind, detail = condition.kind, condition.detail
    if kind == "":
        yield reader.statement(condition.subjects[0])
        return
    if kind in (":=", *SIGNS.values()) or (kind == r"\in" and detail and detail.kind != "bracket"):
        return
    subjects = list(map(reader.value, condition.subjects))
    if kind in OF_CHANCE and any(isinstance(subject, MatrixElement) for subject in subjects):
        raise Unreadable("say it of the whole vector, and not of its entries.")
    if detail and kind == r"\in":
        values = list(map(reader.value, detail.parts))
        if detail.text == r"\{":
            yield sp.Or(*(sp.Eq(subjects[0], value, evaluate=False) for value in values))
            return
        if len(values) != 2:
            raise Unreadable("an interval has two ends.")
        above = sp.Ge if detail.text[0] == "[" else sp.Gt
        below = sp.Le if detail.text in ("[", "(]") else sp.Lt
        pairs = zip((above, below), values, strict=True)
        yield from (
            side(subjects[0], end, evaluate=False)
            for side, end in pairs
            if not end.has(sp.oo, -sp.oo)
        )
    elif detail:
        name, *rest = detail.parts if detail.kind == "product" else [detail]
        if name.text not in _LAWS or len(rest) != 1:
            raise Unreadable(
                r"the distributions are \mathcal{N}, \mathrm{Bernoulli}, "
                r"\mathrm{Poisson} and \mathrm{Exp}."
            )
        size = shape(subjects[0]) if is_matrix(subjects[0]) else None
        shapes = (size, size and (size[0], size[0]))
        values = [
            reader.value(part, like) for part, like in zip(rest[0].parts, shapes, strict=False)
        ]
        yield Distributed(subjects[0], _LAWS[name.text], *values)
    elif kind == "random":
        if plain := [subject for subject in subjects if not isinstance(subject, Named)]:
            yield Random(*plain)
    elif kind == "perpendicular" and [subject.is_Symbol for subject in subjects] != [True, True]:
        raise Unreadable(r"\perp can join only two variables. Say `independent`, or x^\top y = 0.")
    elif kind in ("independent", "iid", "perpendicular"):
        if kind == "iid" and r"\sim" not in condition.source:
            raise Unreadable("say `independent`, and state the moments that they share.")
        yield Independent(*subjects)
    elif not all(map(is_matrix, subjects)):
        raise Unreadable(r"that needs a matrix. Declare it: A \in \mathbb{R}^{n \times n}.")
    else:
        yield from map(_OF_MATRICES[kind], subjects)


_OF_MATRICES: dict[str, Callable[[Expr], Basic]] = {
    "invertible": Q.invertible,
    "nonsingular": Q.invertible,
    "symmetric": Q.symmetric,
    "orthogonal": Q.orthogonal,
    "positivedefinite": Q.positive_definite,
    "positivesemidefinite": Semidefinite,
    "fullcolumnrank": lambda matrix: Q.invertible(multiply(raw(sp.Transpose, matrix), matrix)),
}
