"""The notions that every other folder shares: nodes, names, signs, shapes and walking."""

from .errors import CheckerBug, InputError, OutOfScope, TooLarge
from .inputs import conditions, exact, free_variables, refuse_ambiguity
from .language import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
    VARIABLES,
    ZERO,
    Comparison,
    Shorthand,
    Signs,
    children,
    declared_signs,
    evaluating,
    matrix_sizes,
    raw,
    shape,
    walk,
)
from .nodes import (
    Dot,
    Equivalent,
    FreeOf,
    Named,
    Normal,
    Optimum,
    Remark,
    Samples,
    SquaredNorm,
    Tested,
    argmax,
    argmin,
)
from .writing import (
    as_written,
    evaluated,
    logarithm,
    mentions,
    multiplied,
    negated,
    plus,
    substitute,
    summed,
    times,
)

__all__ = [
    "ANY", "CheckerBug", "Comparison", "Dot", "Equivalent", "FreeOf", "InputError", "NEGATIVE",
    "NONNEGATIVE", "NONPOSITIVE", "NONZERO", "Named", "Normal", "Optimum", "OutOfScope", "POSITIVE",
    "RELATIONS", "Remark", "Samples", "Shorthand", "Signs", "SquaredNorm", "Tested", "TooLarge",
    "VARIABLES", "ZERO", "argmax", "argmin", "as_written", "children", "conditions",
    "declared_signs", "evaluated", "evaluating", "exact", "free_variables", "logarithm",
    "matrix_sizes", "mentions", "multiplied", "negated", "plus", "raw", "refuse_ambiguity", "shape",
    "substitute", "summed", "times", "walk",
]  # fmt: skip
