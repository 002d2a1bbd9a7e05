"""Subscripts, sums and matrices as operations on whole arrays, whose shapes are checked."""

from collections.abc import Sequence
from inspect import Parameter, Signature
from keyword import iskeyword
from typing import Any

import sympy as sp
from sympy import Basic, Expr

from ..expressions import InputError, evaluated, evaluating
from .code import AlongLastAxis, ArrayFunction, TimesMatrix, program


def _stand_in(argument: Basic, place: int) -> Basic:
    """A symbol whose name is safe in code. For a Dummy, lambdify would spoil the matrices."""
    name = f"_argument_{place}"
    return sp.MatrixSymbol(name, *argument.shape) if argument.is_Matrix else sp.Symbol(name)


class _Vectorised:
    """An expression in whole arrays, and the shapes that its arguments must have.

    `shapes` holds pairs of an argument and the sizes of its last axes. A free subscript stands
    for the size of its own axis.
    """

    def __init__(self, expr: Expr, arguments: Sequence[Basic]) -> None:
        self.names = {a: _stand_in(a, k) for k, a in enumerate(arguments)}
        self.shapes = [(a, a.shape) for a in arguments if a.is_Matrix]
        self.indices = {index for entry in expr.atoms(sp.Indexed) for index in entry.indices}
        self.expr, _ = self._visit(expr, {})
        sums = expr.atoms(sp.Sum, sp.Product)
        if len({limit[1] for node in sums for limit in node.limits}) > 1:
            raise InputError(f"{expr} cannot be vectorised: it counts both from 0 and from 1.")

    def _array(self, entry: sp.Indexed, sizes: dict[Basic, Expr]) -> Expr:
        if entry.base not in self.names:
            raise InputError(f"{entry.base} must be among the function's arguments.")
        if not all(index.is_Symbol and index not in self.names for index in entry.indices):
            raise InputError(f"{entry} cannot be vectorised: a subscript must be a plain index.")
        self.shapes.append((entry.base, tuple(sizes.get(k, k) for k in entry.indices)))
        return self.names[entry.base]

    def _visit(self, node: Basic, sizes: dict[Basic, Expr]) -> tuple[Basic, set[Basic]]:
        """`node` in arrays, and the index, if any, that runs along its last axis."""
        if isinstance(node, sp.Integral | sp.Derivative | sp.Subs | sp.Limit):
            raise InputError(f"{node} cannot be vectorised. Work it out in a chain first.")
        if isinstance(node, sp.Function) and any(arg.is_Matrix for arg in node.args):
            raise InputError(f"{node} of a matrix is not that of its entries, and has no code.")
        if isinstance(node, sp.Sum | sp.Product):
            return self._reduce(node, sizes)
        if isinstance(node, sp.Indexed):
            if node.rank > 1:
                raise InputError(
                    f"{node} can be vectorised only as a factor in a sum with a vector."
                )
            return self._array(node, sizes), set(node.indices)
        if node in self.indices:
            raise InputError(f"The index {node} can be vectorised only as a subscript.")
        if not node.args or isinstance(node, sp.MatrixSymbol):
            return self.names.get(node, node), set()
        if isinstance(node, sp.matrices.expressions.matexpr.MatrixElement):
            if not all(index.is_Integer for index in node.indices):
                raise InputError(f"{node} cannot be vectorised. Write it with whole matrices.")
            return node.xreplace({node.parent: self._visit(node.parent, sizes)[0]}), set()
        parts, indices = zip(*(self._visit(arg, sizes) for arg in node.args), strict=True)
        if len(running := set().union(*indices)) > 1:
            raise InputError(f"{node} cannot be vectorised: it has more than one free subscript.")
        return node.func(*parts), running

    def _reduce(self, node: Expr, sizes: dict[Basic, Expr]) -> tuple[Basic, set[Basic]]:
        *inner, (index, first, last) = node.limits
        term = node.func(node.function, *inner) if inner else node.function
        size = last - first + 1
        if first not in (0, 1) or not (size.is_Symbol or size.is_Integer) or size in self.indices:
            raise InputError(f"{node} cannot be vectorised: it must run over a whole array.")
        sizes, rest = {**sizes, index: size}, term
        factors = sp.Mul.make_args(term) if isinstance(node, sp.Sum) else ()
        matrix = next((f for f in factors if f.is_Indexed and f.rank == 2), None)
        if matrix is not None and matrix.indices.count(index) == 1:
            rest = term / matrix
        array, running = self._visit(rest, sizes)
        if running != {index}:
            raise InputError(f"{node} cannot be vectorised: {index} must be its term's subscript.")
        if matrix is None:
            return AlongLastAxis(array, int(isinstance(node, sp.Product))), set()
        axis = matrix.indices.index(index)
        return TimesMatrix(array, self._array(matrix, sizes), axis), {matrix.indices[1 - axis]}

    def measure(self, arrays: dict[Basic, Any]) -> dict[Basic, Any]:
        """The sizes, such as n. NumPy would broadcast some wrong shapes into a wrong answer."""
        found = {a: array.item() for a, array in arrays.items() if array.size == 1 and a.is_Symbol}
        for argument, sizes in self.shapes:
            shape = arrays[argument].shape
            batched = len(sizes) == 1 and len(shape) > 1
            if (len(shape) != len(sizes) and not batched) or any(
                length != (size if size.is_Integer else found.setdefault(size, length))
                for size, length in zip(sizes[::-1], shape[::-1], strict=False)
            ):
                wanted = tuple(found.get(size, size) for size in sizes)
                raise InputError(f"{_python_name(argument)} has shape {shape}, not {wanted}.")
        for argument, array in arrays.items():
            batched = bool(self.indices) and array.shape[-1:] == (1,)
            if argument.is_Symbol and self.shapes and array.ndim and not batched:
                raise InputError(
                    f"{_python_name(argument)} has no subscript, so it must be one number, "
                    f"but it has shape {array.shape}."
                )
        return found


def _python_name(symbol: Basic) -> str:
    name = symbol.name.removesuffix("bm").removeprefix("\\")
    return f"{name}_" if iskeyword(name) else name


def signature(arguments: Sequence[Basic]) -> Signature:
    kinds = sp.Symbol | sp.IndexedBase | sp.MatrixSymbol
    if not all(isinstance(a, kinds) for a in arguments) or len(set(arguments)) < len(arguments):
        raise InputError(f"The arguments must be different symbols, not {list(arguments)}.")
    names = [_python_name(argument) for argument in arguments]
    names = [
        n if n.isidentifier() and n[0] != "_" and names.count(n) == 1 else f"_{k}"
        for k, n in enumerate(names)
    ]
    return Signature([Parameter(name, Parameter.POSITIONAL_OR_KEYWORD) for name in names])


def one_hot_rows(labels: Any, scores: Any) -> tuple[Any, Any]:
    """Both as arrays. Class indices could pass for a row of labels, and are refused."""
    import numpy

    labels, scores = numpy.asanyarray(labels), numpy.asanyarray(scores)
    totals = labels.sum(axis=-1) if labels.shape == scores.shape and labels.ndim else 0
    if numpy.any(abs(totals - 1) > 1e-5) or numpy.any(labels < 0):
        raise InputError(
            "The labels must have the shape of the scores, each row one-hot or adding up to 1. "
            "For class indices, pass numpy.eye(number_of_classes)[indices]."
        )
    return labels, scores


def real_arrays(values: Sequence[Any]) -> list[Any]:
    import numpy

    arrays = list(map(numpy.asarray, values))
    if any(array.dtype.kind == "c" for array in arrays):
        raise InputError("The arrays must be real, not complex.")
    return [array.astype(float, copy=False) for array in arrays]


@evaluating
def numpy_function(expr: Expr, *arguments: Basic) -> ArrayFunction:
    """`expr` as a function of NumPy arrays, taken in this order or by name.

    An indexed variable is an array whose last axis is the subscript. A sum runs over that whole
    axis, and keeps it with length 1. A matrix is a 2-D array; a column may be 1-D, and a column
    result then is too. Sizes such as n are read from the arrays. A name that Python reserves
    gets an underscore: `lambda_`.

    Raises:
        InputError: If `expr` has no vectorised form; and, from the function, if the shapes of
            the arrays do not fit it.
    """
    import numpy  # here, so that `import derivation` stays quick

    if not isinstance(expr, Basic):
        raise InputError(f"{expr!r} is not a SymPy expression. For a chain, pass its `result`.")
    if expr.has(sp.I, sp.zoo):
        raise InputError(f"{expr} is not real.")
    named, form = signature(arguments), _Vectorised(evaluated(expr), arguments)
    read = {size for _, sizes in form.shapes for size in sizes if size.is_Symbol}
    sizes = sorted(read - form.indices - set(arguments), key=str)
    symbols = [*form.names.values(), *sizes]
    if unknown := form.expr.free_symbols - set(symbols):
        raise InputError(f"{sorted(map(str, unknown))} must be among the function's arguments.")
    safe = {size: sp.Symbol(f"_size_{k}") for k, size in enumerate(sizes)}
    safe |= {a: form.names[a] for a in arguments if a.is_Symbol}
    result = form.expr.xreplace(safe)
    lines, results = (
        ([], [result])
        if result.has(sp.MatrixSymbol)
        else sp.cse([result], sp.numbered_symbols("_t"))
    )
    function = program("function", [safe.get(s, s) for s in symbols], results, lines, ()).run()
    columns = [a for a in arguments if a.is_Matrix and a.shape[1] == 1]

    def vectorised(*args: Any, **kwargs: Any) -> Any:
        given = named.bind(*args, **kwargs).args
        if any(map(numpy.ma.is_masked, given)):
            raise InputError("A masked entry cannot be computed with. Fill it, or leave it out.")
        arrays = dict(zip(arguments, real_arrays(given), strict=True))
        flat = {a: arrays[a][:, None] for a in columns if arrays[a].ndim == 1}
        arrays |= flat
        found = form.measure(arrays)
        result = function(*arrays.values(), *(float(found[size]) for size in sizes))
        if flat and form.expr.is_Matrix and form.expr.shape[1] == 1:
            return result[:, 0]
        if not form.shapes and not form.expr.is_Matrix:  # an argument may have dropped out
            shape = numpy.broadcast_shapes(*(array.shape for array in arrays.values()))
            return result if numpy.shape(result) == shape else numpy.full(shape, result, float)
        return result

    vectorised.__signature__ = named  # type: ignore[attr-defined]
    return vectorised
