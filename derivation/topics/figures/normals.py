"""Figures of the variations on normal noise: other variances, and priors."""

from sympy import Expr, ImmutableMatrix, Symbol, cos, log, pi, sin, sqrt

from derivation import Chain
from derivation.expressions import substitute
from derivation.figures import Axis, Curve, Figure, Note, Panel, Text, Value, graph, t
from derivation.notation import Theta, X, Y, d, label, n, prediction, sigma, theta

from .. import priors, squared_loss, variance
from .formulas import at, on_data, setting, written_out
from .pairs import ASPECT, RESIDUAL, STYLES, Series, pair, panel

_DENSITIES = Axis(0, 0.84, (0, 0.4, 0.8))
_SPREADS = list(zip((0.5, 1, 2), STYLES, strict=True))


def _one_sample(formula: Expr, spread: float) -> Expr:
    return at(on_data(formula, [(0, t)], 0), {variance.spread[1]: spread})


weighted = pair(
    RESIDUAL,
    _DENSITIES,
    Axis(0, 4, (0, 2, 4)),
    [
        Series(
            Text(latex=rf"\sigma^{{(i)}} = {spread}"),
            style,
            _one_sample(variance.weighted.lines[0].right, spread),
            _one_sample(variance.weighted.result.objective, spread),
        )
        for spread, style in _SPREADS
    ],
)


def _two_errors(formula: Expr, errors: tuple[Value, Value], correlation: float) -> Expr:
    values = {
        Y: ImmutableMatrix(errors),
        X: ImmutableMatrix([0, 0]),
        Theta: ImmutableMatrix([0]),
        variance.C: ImmutableMatrix([[1, correlation], [correlation, 1]]),
        n: 2,
    }
    return at(formula, values).doit()


def _contour(correlation: float, level: float, style: str) -> Curve:
    """Where the log-density is `level` below its peak. It falls as the distance squared."""
    peak, unit = (
        _two_errors(variance.correlated.lines[0].right, errors, correlation)
        for errors in ((0, 0), (cos(t), sin(t)))
    )
    radius = sqrt(level / log(peak / unit))
    return Curve((radius * cos(t), radius * sin(t)), (0, 2 * pi), style)


def _correlated(correlation: float) -> Figure:
    loss = variance.correlated.result.objective
    first, second = (Text(latex=rf"\varepsilon^{{({k})}}") for k in (1, 2))
    axis = Axis(-3, 3, (-2, 0, 2), first)
    contours = Panel(
        Axis(-3 * ASPECT, 3 * ASPECT, (-4, -2, 0, 2, 4), first),
        Axis(-3, 3, (-2, 0, 2), second),
        [
            _contour(0, 2, "faint"),
            *(_contour(correlation, level, "third solid thin filled") for level in (0.5, 2)),
        ],
        [Note(Text("density"))],
        [
            Note(Text("correlation", str(correlation)), "third solid thin filled"),
            Note(Text("independent"), "faint"),
        ],
    )
    cases = [
        ("alike", "first", _two_errors(loss, (t, t), correlation)),
        ("opposite", "second", _two_errors(loss, (t, -t), correlation)),
        ("independent", "faint", _two_errors(loss, (t, t), 0)),
    ]
    curves = [graph(height, axis, style) for _, style, height in cases]
    notes = [Note(Text(word), style) for word, style, _ in cases]
    return Figure([contours, panel("loss", axis, Axis(0, 6, (0, 3, 6)), curves, notes)], "pair")


def _predicted() -> Figure:
    densities = [
        graph(at(variance.f, {label: t, prediction: 0, sigma: spread}), RESIDUAL, style)
        for spread, style in _SPREADS
    ]
    spreads = [Note(Text(latex=setting({sigma: spread})), style) for spread, style in _SPREADS]
    cases = [
        ("whole", "solid", variance.predicted.result.objective),
        ("part", "guide", variance.misfit),
    ]
    losses = [
        Curve((t, at(formula, {label: 1, prediction: 0, sigma: t})), (0.25, 4), style)
        for _, style, formula in cases
    ]
    notes = [Note(Text(word), style) for word, style, _ in cases]
    axis = Axis(0, 4, range(5), Text("spread", r"\sigma"))
    return Figure(
        [
            panel("density", RESIDUAL, _DENSITIES, densities, spreads),
            panel("loss", axis, Axis(0, 2, (0, 1, 2)), losses, notes),
        ],
        "pair",
    )


def _prior(word: str, chain: Chain, width: Symbol, value: float, style: str) -> Series:
    penalty = substitute(chain.result.objective, {squared_loss.J: 0})
    density, loss = (
        written_out(formula, {d: 1}, {theta[1]: t, sigma: 1, width: value})
        for formula in (chain.lines[0].right, penalty)
    )
    return Series(Text(word, setting({width: value})), style, density, loss)


def _priors(*series: Series) -> Figure:
    weights = Axis(-3, 3, (-2, 0, 2), Text("weight", r"\theta_j"))
    return pair(weights, Axis(0, 1.03, (0, 0.5, 1)), Axis(0, 4, (0, 2, 4)), series)


correlated, predicted = _correlated(0.8), _predicted()
ridge = _priors(
    _prior("narrow", priors.ridge, priors.tau, 0.5, "first"),
    _prior("wide", priors.ridge, priors.tau, 1, "second"),
)
lasso = _priors(
    _prior("narrow", priors.lasso, priors.b, 0.5, "first"),
    _prior("wide", priors.lasso, priors.b, 1, "second"),
    _prior("normal", priors.ridge, priors.tau, 1, "faint"),
)
