"""The notions that every other folder shares: nodes, names, signs, shapes and walking."""

from .building import (
    InOrder,
    add,
    by_cases,
    evaluated,
    logarithm,
    multiplied,
    multiply,
    negated,
    plus,
    substitute,
    summed,
    times,
)
from .errors import CheckerBug, InputError, OutOfScope, PastLimit, TooLarge
from .inputs import MAX_BITS, conditions, exact, expression, refuse_ambiguity, refuse_past_limits
from .mode import evaluating
from .names import Named
from .nodes import (
    Dot,
    Mean,
    Optimum,
    Parametrised,
    Quantity,
    Rank,
    Samples,
    Singleton,
    SquaredNorm,
    argmax,
    argmin,
    as_matrix,
)
from .shapes import (
    ONE_BY_ONE,
    entry_of_derivative,
    fitted,
    is_matrix,
    matrix_sizes,
    shape,
    size_variables,
)
from .signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    POSITIVE,
    RELATIONS,
    SIGN_PREDICATES,
    ZERO,
    Comparison,
    Signs,
    declared_signs,
)
from .spelling import PLACEHOLDER, Glyphs, Spelling, spelling
from .statements import Equivalent, ForAll, FreeOf, Member, Normal, Remark, Tested
from .walking import (
    VARIABLES,
    Shorthand,
    bound_indices,
    children,
    free_variables,
    mentions,
    ranges,
    raw,
    subscripts,
    unknowns,
    walk,
)
from .writing import as_written

__all__ = [
    "ANY", "CheckerBug", "Comparison", "Dot", "Equivalent", "ForAll", "FreeOf", "Glyphs", "InOrder",
    "InputError", "MAX_BITS", "Mean", "Member", "NEGATIVE", "NONNEGATIVE", "NONPOSITIVE", "NONZERO",
    "Named", "Normal", "ONE_BY_ONE", "Optimum", "OutOfScope", "PLACEHOLDER", "POSITIVE",
    "Parametrised", "PastLimit", "Quantity", "RELATIONS", "Rank", "Remark", "SIGN_PREDICATES",
    "Samples", "Shorthand", "Signs", "Singleton", "Spelling", "SquaredNorm", "Tested", "TooLarge",
    "VARIABLES", "ZERO", "add", "argmax", "argmin", "as_matrix", "as_written", "bound_indices",
    "by_cases", "children", "conditions", "declared_signs", "entry_of_derivative", "evaluated",
    "evaluating", "exact", "expression", "fitted", "free_variables", "is_matrix", "logarithm",
    "matrix_sizes", "mentions", "multiplied", "multiply", "negated", "plus", "ranges", "raw",
    "refuse_ambiguity", "refuse_past_limits", "shape", "size_variables", "spelling", "subscripts",
    "substitute", "summed", "times", "unknowns", "walk",
]  # fmt: skip
