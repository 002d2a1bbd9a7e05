"""What a loss is, the normal density, and what a likelihood is."""

from sympy import Function, IndexedBase, Integral, Symbol, exp, oo, pi, sqrt

from derivation import Chain, Named, as_written
from derivation.expressions import Parametrised
from derivation.notation import half, i, joint, label, prediction, sigma

x, mu, theta = (Symbol(name, real=True) for name in ("x", "mu", "theta"))

with as_written():
    loss = Named(r"\ell(#, #)", half * (label - prediction) ** 2, label, prediction)
    squared_loss = Chain(loss).by_definition("squared loss").at_least(0, "a square is not negative")

    density = 1 / (sqrt(2 * pi) * sigma) * exp(-((x - mu) ** 2 / (2 * sigma**2)))
    f = Named("f(#)", density, x)
    normal = Chain(f).by_definition("normal density")
    line = (x, -oo, oo)
    mass = Chain(Integral(f, line)).integrates_to(1, "total probability")
    mean = Chain(Integral(x * f, line)).integrates_to(mu, "mean")
    variance = Chain(Integral((x - mu) ** 2 * f, line)).integrates_to(sigma**2, "variance")
    moments = mass.then(mean).then(variance)

    observed = IndexedBase("x", real=True)[i]
    any_density = Parametrised(Function("f", real=True)(observed, theta))
    likelihood = Chain(Named("L(#)", joint(any_density), theta)).by_definition("likelihood")
