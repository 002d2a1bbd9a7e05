"""The notions that every other folder shares: nodes, names, signs, shapes and walking."""

from .building import (
    InOrder,
    add,
    by_cases,
    divide,
    evaluated,
    logarithm,
    multiplied,
    multiply,
    negated,
    plus,
    raise_to,
    rebuilt,
    substitute,
    summed,
    times,
)
from .chance import (
    Chance,
    Cov,
    Covariance,
    Declaration,
    Distributed,
    E,
    Expectation,
    Independent,
    Random,
    Var,
    Variance,
    head_of,
    own_declarations,
)
from .errors import CheckerBug, Contradiction, InputError, OutOfScope, PastLimit, TooLarge
from .inputs import MAX_BITS, conditions, exact, expression, refuse_ambiguity, refuse_past_limits
from .mode import evaluating
from .names import Named, would_capture
from .nodes import (
    At,
    Dot,
    MatrixSample,
    MatrixSamples,
    MatrixValued,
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
    Shape,
    as_number,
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
from .spelling import ACCENTS, LETTERS, PLACEHOLDER, Glyphs, Spelling, spelling
from .statements import (
    Entails,
    ForAll,
    FreeOf,
    Iff,
    Member,
    Normal,
    Remark,
    Semidefinite,
    Statement,
    Tested,
)
from .walking import (
    VARIABLES,
    Shorthand,
    bound_indices,
    children,
    free_variables,
    is_member,
    mentions,
    ranges,
    raw,
    subscripts,
    unknowns,
    walk,
)
from .writing import as_written

__all__ = [
    "ACCENTS", "ANY", "At", "Chance", "CheckerBug", "Comparison", "Contradiction", "Cov",
    "Covariance", "Declaration", "Distributed", "Dot", "E", "Entails", "Expectation", "ForAll",
    "FreeOf", "Glyphs", "Iff", "InOrder", "Independent", "InputError", "LETTERS", "MAX_BITS",
    "MatrixSample", "MatrixSamples", "MatrixValued", "Member", "NEGATIVE", "NONNEGATIVE",
    "NONPOSITIVE", "NONZERO", "Named", "Normal", "ONE_BY_ONE", "Optimum", "OutOfScope",
    "PLACEHOLDER", "POSITIVE", "Parametrised", "PastLimit", "Quantity", "RELATIONS", "Random",
    "Rank", "Remark", "SIGN_PREDICATES", "Samples", "Semidefinite", "Shape", "Shorthand", "Signs",
    "Singleton", "Spelling", "SquaredNorm", "Statement", "Tested", "TooLarge", "VARIABLES", "Var",
    "Variance", "ZERO", "add", "argmax", "argmin", "as_matrix", "as_number", "as_written",
    "bound_indices", "by_cases", "children", "conditions", "declared_signs", "divide",
    "entry_of_derivative", "evaluated", "evaluating", "exact", "expression", "fitted",
    "free_variables", "head_of", "is_matrix", "is_member", "logarithm", "matrix_sizes", "mentions",
    "multiplied", "multiply", "negated", "own_declarations", "plus", "raise_to", "ranges", "raw",
    "rebuilt", "refuse_ambiguity", "refuse_past_limits", "shape", "size_variables", "spelling",
    "subscripts", "substitute", "summed", "times", "unknowns", "walk", "would_capture",
]  # fmt: skip
