"""Checked formulas, with particular values put in so that they can be drawn."""

from collections.abc import Mapping, Sequence

from sympy import Basic, Expr, S

from derivation import Loss
from derivation.expressions import evaluated
from derivation.figures import Value
from derivation.notation import d, n, theta, x, y
from derivation.text import latex

Values = Mapping[Basic, Value]


def at(expr: Expr, values: Values) -> Expr:
    return evaluated(expr).xreplace({old: S(new) for old, new in values.items()})


def written_out(expr: Expr, sizes: Values, values: Values) -> Expr:
    """With its sums and products expanded for these sizes."""
    return at(at(expr, sizes).doit(), values)


def on_data(expr: Expr, data: Sequence[tuple[Value, Value]], slope: Value) -> Expr:
    """A formula over the samples, for these (x, y) and the line with this slope through 0."""
    values = {theta[1]: slope}
    for k, (feature, label) in enumerate(data, 1):
        values |= {x[k, 1]: feature, y[k]: label}
    return written_out(expr, {n: len(data), d: 1}, values)


def density_of(family: Loss, label: Value, prediction: Value, parameters: Values) -> Expr:
    return at(family.density, {family.y: label, family.prediction: prediction, **parameters})


def loss_of(family: Loss, label: Value, prediction: Value, parameters: Values) -> Expr:
    """With its factor, without which two curves in one plot could not be compared."""
    values = {family.y: label, family.prediction: prediction, **parameters}
    return at(family.scale * family.loss, values)


def setting(values: Values) -> str:
    """LaTeX for a legend, so that it cannot disagree with what is drawn."""
    return r",\ ".join(f"{latex(symbol)} = {value:g}" for symbol, value in values.items())
