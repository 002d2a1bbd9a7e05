"""Noise with outliers, and noise that leans to one side."""

from sympy import Abs, Basic, Expr, Piecewise, Symbol, erf, exp, gamma, pi, sqrt

from derivation import Chain, Named, as_written, derive_loss
from derivation.expressions import substitute
from derivation.notation import half, i, label, n, prediction, sigma, total, y

b, delta, nu, tau = (Symbol(name, positive=True) for name in ("b", "delta", "nu", "tau"))
m = Symbol("m", real=True)


def least_at_m(loss: Expr, slope_above: Expr, slope_below: Expr, *given: Basic) -> Chain:
    """One prediction for all the labels: the total loss rises on each side of m."""
    anywhere, at_m = (
        total(substitute(loss, {label: y[i], prediction: c})) for c in (prediction, m)
    )
    above, below = (
        Chain(anywhere, given=[*given, *side])
        .at_least(at_m + (prediction - m) * slope, f"move {way}")
        .at_least(at_m, f"no gain {way}")
        for way, slope, side in (
            ("up", slope_above, [prediction >= m, slope_above >= 0]),
            ("down", slope_below, [prediction <= m, slope_below <= 0]),
        )
    )
    return above.then(below)


with as_written():
    residual = label - prediction

    laplace = derive_loss(
        1 / (2 * b) * exp(-(Abs(residual) / b)), label, prediction, integrate=True
    )

    A = Named("A", total(Piecewise((1, y[i] <= m), (0, True))))
    B = Named("B", total(Piecewise((1, y[i] < m), (0, True))))
    median = least_at_m(laplace.written_loss, 2 * A - n, 2 * B - n)

    bend = Piecewise(
        (half * residual**2, Abs(residual) <= delta), (delta * (Abs(residual) - delta / 2), True)
    )
    rho = Named(r"\rho_{#}(#)", bend, delta, residual)
    Z = Named(
        "Z",
        sqrt(2 * pi) * sigma * erf(delta / (sqrt(2) * sigma))
        + 2 * sigma**2 / delta * exp(-(delta**2 / (2 * sigma**2))),
    )
    huber_function = Chain(rho).by_definition("Huber's function")
    huber_parts = huber_function.then(Chain(Z).by_definition("normalising constant"))
    huber = derive_loss(1 / Z * exp(-(rho / sigma**2)), label, prediction, integrate=True)

    C = Named("C", gamma((nu + 1) / 2) / (sqrt(nu * pi) * sigma * gamma(nu / 2)))
    student_parts = Chain(C).by_definition("normalising constant")
    student = derive_loss(
        C * (1 + residual**2 / (nu * sigma**2)) ** -((nu + 1) / 2),
        label,
        prediction,
        scale=(nu + 1) / 2,
        integrate=True,
    )

    tilt = Piecewise((tau * residual, residual >= 0), ((tau - 1) * residual, True))
    pin = Named(r"\rho_{#}(#)", tilt, tau, residual)
    pinball_parts = Chain(pin).by_definition("pinball function")
    pinball = derive_loss(
        tau * (1 - tau) / b * exp(-(pin / b)), label, prediction, given=tau < 1, integrate=True
    )
    quantile = least_at_m(pin, A - tau * n, B - tau * n, tau < 1)
