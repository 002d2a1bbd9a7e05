"""A checked form as a function of arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property, reduce
from inspect import Signature
from typing import Any

import sympy as sp
from sympy import Basic, Expr

from ..expressions import InputError, evaluating
from .arrays import real_arrays, signature
from .code import Program, program
from .forms import Clipped, Indicator, Weighted
from .libraries import Arrays
from .precision import Precision

_BLOCK = 16_000
_RESERVED = "numpy", "scipy", "abs"
_BRANCHING = sp.Piecewise, Indicator, Weighted, sp.Heaviside, sp.sign, sp.KroneckerDelta


def _guarded(cases: Expr) -> Expr:
    """Each case sees its inputs only where it is taken, so no nan flows back from elsewhere."""
    found, earlier = [], sp.false
    for case, when in cases.args:
        taken, earlier = when & ~earlier, when | earlier
        masked = {x: sp.Piecewise((x, taken), (1, True), evaluate=False) for x in case.free_symbols}
        found.append((case.xreplace(masked), when))
    return sp.Piecewise(*found, evaluate=False)


@dataclass(frozen=True, repr=False)
class LossFunction:
    """Takes the arrays of NumPy, PyTorch or JAX. It can be pickled, and prints as its code."""

    name: str
    outputs: tuple[Expr, ...]
    # How the outputs are nested in tuples.
    sizes: tuple[int, ...]
    arguments: tuple[sp.Symbol, ...]
    given: tuple[Basic, ...]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return LossFunction, tuple(getattr(self, field.name) for field in fields(self))

    def __repr__(self) -> str:
        return self._program(self.outputs, self.sizes).source

    @cached_property
    def __signature__(self) -> Signature:
        return signature(self.arguments)

    @cached_property
    def _names(self) -> dict[sp.Symbol, sp.Symbol]:
        pairs = zip(self.arguments, self.__signature__.parameters, strict=True)
        safe = ((old, f"{name}_" if name in _RESERVED else name) for old, name in pairs)
        return {old: sp.Symbol(name, **old.assumptions0) for old, name in safe}

    @evaluating
    def _program(
        self, outputs: Sequence[Expr], sizes: tuple[int, ...] | None = None, portable: bool = False
    ) -> Program:
        renamed = [output.xreplace(self._names) for output in outputs]
        lines, results = sp.cse(renamed, sp.numbered_symbols("_t"))
        return program(self.name, list(self._names.values()), results, lines, sizes, portable)

    @cached_property
    def _on_numpy(self) -> Any:
        return self._program(self.outputs).run()

    @cached_property
    def _differentiable(self) -> Program:
        return self._program(
            [o.replace(lambda n: n.is_Piecewise, _guarded) for o in self.outputs], portable=True
        )

    @cached_property
    def _precision(self) -> Precision | None:
        """Sums and products of differences, as in the squared loss, need no watching."""
        nodes = [node for output in self.outputs for node in output.atoms(sp.Function, sp.Pow)]
        plain = sp.Abs, sp.sign, sp.Piecewise, Indicator, Clipped
        if all(node.exp.is_Integer if node.is_Pow else isinstance(node, plain) for node in nodes):
            return None
        outputs, given = (
            sp.Tuple(*part).xreplace(self._names) for part in (self.outputs, self.given)
        )
        return Precision(outputs.args, list(self._names.values()), given.args)

    @cached_property
    def _unheeded(self) -> list[list[int]]:
        """For each output, the arguments whose nan or whose shape might not reach it."""
        return [
            [
                k
                for k, a in enumerate(self.arguments)
                if output.has(*_BRANCHING) or not output.has(a)
            ]
            for output in self.outputs
        ]

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) != len(self.arguments):
            args = self.__signature__.bind(*args, **kwargs).args
        library = Arrays.of(args)
        results = self._of_library(args, library) if library else self._of_numpy(args)
        for size in self.sizes:
            results = [tuple(results[k : k + size]) for k in range(0, len(results), size)]
        return results[0]

    def _of_library(self, values: Sequence[Any], library: Arrays) -> list[Any]:
        arrays, xp = list(map(library.as_floats, values)), library.numpy
        refuse_column_beside_row(arrays)
        found = self._differentiable.run(library.modules)(*arrays)
        return [
            reduce(
                lambda r, k: xp.where(xp.isnan(arrays[k]), xp.nan, r),
                unheeded,
                library.as_floats(result),
            )
            for result, unheeded in zip(found, self._unheeded, strict=True)
        ]

    def _in_blocks(self, arrays: Sequence[Any], shape: tuple[int, ...]) -> list[Any]:
        """A long formula is quicker in pieces whose intermediate arrays stay in the cache."""
        import numpy

        if not self._precision or len(shape) != 1 or shape[0] <= _BLOCK:
            return list(self._on_numpy(*arrays))
        results = [numpy.empty(shape) for _ in self.outputs]
        for block in (slice(start, start + _BLOCK) for start in range(0, shape[0], _BLOCK)):
            parts = self._on_numpy(*(a[block] if a.size > 1 else a for a in arrays))
            for result, part in zip(results, parts, strict=True):
                result[block] = part
        return results

    def _of_numpy(self, values: Sequence[Any]) -> list[Any]:
        import numpy

        arrays = real_arrays(values)
        refuse_column_beside_row(arrays)
        masks = [numpy.ma.getmaskarray(v) for v in values if isinstance(v, numpy.ma.MaskedArray)]
        shape = numpy.broadcast(*arrays).shape
        with numpy.errstate(all="ignore"):  # 1 / (1 + exp(1000)) is rightly 0
            results = self._in_blocks(arrays, shape)
            for k, result in enumerate(results):
                shared = any(result is other for other in (*arrays, *results[:k]))
                if shared or not shape or numpy.shape(result) != shape or result.dtype != float:
                    results[k] = numpy.full(shape, result, float)
            if self._precision:
                self._precision.mend(results, arrays)
            for result, unheeded in zip(results, self._unheeded, strict=True):
                for array in (arrays[k] for k in unheeded if numpy.isnan(arrays[k].sum())):
                    numpy.copyto(result, numpy.nan, where=numpy.isnan(array))
        if masks:
            mask = reduce(numpy.logical_or, masks, numpy.zeros(shape, bool))
            return [numpy.ma.array(result, mask=mask) for result in results]
        return [result[()] for result in results]


def refuse_column_beside_row(arrays: Sequence[Any]) -> None:
    shapes = {tuple(array.shape) for array in arrays}
    for shape in shapes:
        if len(shape) == 1 and shape[0] > 1 and (*shape, 1) in shapes:
            n = shape[0]
            raise InputError(
                f"The shapes ({n},) and ({n}, 1) would give {n}×{n} values. Flatten the column; "
                f"or, for every pair, give the other the shape (1, {n})."
            )
