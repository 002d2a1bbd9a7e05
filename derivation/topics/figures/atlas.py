"""Figures of the losses for outliers, classes and counts."""

from sympy import Expr, log

from derivation import Loss
from derivation.figures import Axis, Curve, Figure, Mark, Note, Spot, Text, Value, graph, segment, t
from derivation.notation import sigma

from .. import classes, counts, robust, squared_loss
from .formulas import Values, density_of, loss_of, setting, written_out
from .pairs import RESIDUAL, STYLES, Series, pair, panel


def _against_normal(family: Loss, *settings: Values, top: float = 0.5) -> Figure:
    def series(word: str, style: str, noise: Loss, values: Values) -> Series:
        formulas = (part(noise, t, 0, values) for part in (density_of, loss_of))
        return Series(Text(word, setting(values)), style, *formulas)

    own = [series("noise", STYLES[k], family, values) for k, values in enumerate(settings)]
    return pair(
        RESIDUAL,
        Axis(0, top + 0.03, (0, top / 2, top)),
        Axis(0, 4, (0, 2, 4)),
        [*own, series("normal", "faint", squared_loss.normal, {sigma: 1})],
    )


laplace = _against_normal(robust.laplace, {robust.b: 1})
huber = _against_normal(robust.huber, {robust.delta: 1, sigma: 1}, top=0.4)
student = _against_normal(robust.student, *({robust.nu: nu, sigma: 1} for nu in (1, 4)), top=0.4)
pinball = _against_normal(robust.pinball, *({robust.tau: tau, robust.b: 0.5} for tau in (0.8, 0.5)))

bernoulli = pair(
    Axis(-4, 4, (-4, -2, 0, 2, 4), Text("score", "z")),
    Axis(0, 1.03, (0, 0.5, 1)),
    Axis(0, 4, (0, 2, 4)),
    [
        Series(
            Text("label", setting({classes.label: label})),
            style,
            density_of(classes.bernoulli, label, t, {}),
            loss_of(classes.bernoulli, label, t, {}),
        )
        for label, style in ((1, "first"), (0, "second"))
    ],
)


def _class_series(label: int) -> Series:
    """Three classes, of which the first has the score that varies."""
    values: dict[Expr, Value] = {classes.shift: 0}
    for k, score in enumerate((t, 1, -1), 1):
        values |= {classes.z[k]: score, classes.y[k]: int(k == label)}
    density, loss = (
        written_out(formula, {classes.K: 3}, values)
        for formula in (classes.f, classes.categorical.result)
    )
    return Series(Text("class", str(label)), STYLES[label - 1], density, loss)


categorical = pair(
    Axis(-4, 6, (-4, -2, 0, 2, 4, 6), Text("score", "z_1")),
    Axis(0, 1.03, (0, 0.5, 1)),
    Axis(0, 6, (0, 3, 6)),
    [_class_series(label) for label in (1, 2, 3)],
)


def _poisson() -> Figure:
    scores = Axis(-2, 3, (-2, -1, 0, 1, 2, 3), Text("score", "z"))
    masses: list[Mark] = []
    losses, means, labels = [], [], []
    for value, style, dot, offset in (
        (1, "first", "dot", -0.12),
        (4, "second", "dot hollow", 0.12),
    ):
        for count in range(11):
            top = (count + offset, density_of(counts.poisson, count, log(value), {}))
            masses += [segment((top[0], 0), top, style), Spot(top, f"{dot} {style}")]
        losses.append(graph(loss_of(counts.poisson, value, t, {}), scores, style))
        means.append(Note(Text("mean", f"e^z = {value}"), style))
        labels.append(Note(Text("label", setting({counts.count: value})), style))
    outcomes = Axis(-0.6, 10.5, range(0, 11, 2), Text("label", "y"))
    return Figure(
        [
            panel("density", outcomes, Axis(0, 0.4, (0, 0.2, 0.4)), masses, means),
            panel("loss", scores, Axis(-2, 8, (0, 4, 8)), losses, labels),
        ],
        "pair",
    )


def _gamma() -> Figure:
    family, shape, span = counts.gamma_noise, {counts.alpha: 4}, (0.04, 6)
    densities, losses, means, labels = [], [], [], []
    for value, style in ((1, "first"), (3, "second")):
        densities.append(Curve((t, density_of(family, t, value, shape)), span, style))
        losses.append(Curve((t, loss_of(family, value, t, shape)), span, style))
        means.append(Note(Text(latex=setting({counts.mean: value, **shape})), style))
        labels.append(Note(Text("label", setting({counts.amount: value})), style))
    amounts, predictions = (
        Axis(0, 6, (0, 2, 4, 6), name) for name in (Text("label", "y"), Text("mean", r"\hat{y}"))
    )
    return Figure(
        [
            panel("density", amounts, Axis(0, 1, (0, 0.5, 1)), densities, means),
            panel("loss", predictions, Axis(0, 20, (0, 10, 20)), losses, labels),
        ],
        "pair",
    )


poisson, gamma = _poisson(), _gamma()
