"""Noise with outliers, and noise that leans to one side."""

from sympy import Abs, Piecewise, Symbol, erf, exp, gamma, pi, sqrt

from derivation import Chain, Named, as_written, derive_loss
from derivation.notation import half, label, prediction, sigma

b, delta, nu, tau = (Symbol(name, positive=True) for name in ("b", "delta", "nu", "tau"))

with as_written():
    residual = label - prediction

    laplace = derive_loss(
        1 / (2 * b) * exp(-(Abs(residual) / b)), label, prediction, integrate=True
    )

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

    tilt = Piecewise((tau * residual, label >= prediction), ((tau - 1) * residual, True))
    pin = Named(r"\rho_{#}(#)", tilt, tau, residual)
    pinball_parts = Chain(pin).by_definition("pinball function")
    pinball = derive_loss(
        tau * (1 - tau) / b * exp(-(pin / b)), label, prediction, given=tau < 1, integrate=True
    )
