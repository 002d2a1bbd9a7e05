"""Maximum likelihood as the least KL divergence, and the normal as the greatest entropy."""

from sympy import Eq, Function, IndexedBase, Integral, Symbol, log, oo, pi, sqrt

from derivation import Chain, Distributed, E, Named, Random, Var, argmax, argmin, as_written
from derivation.expressions import multiplied, substitute, summed
from derivation.notation import half, k, n, sigma
from derivation.notation import label as y

from . import background
from .background import mu, x

K, m = Symbol("K", integer=True, positive=True), Symbol("m", real=True)
share, chance = IndexedBase("p", positive=True), IndexedBase("q", positive=True)
p, q = Function("p", positive=True), Function("q", positive=True)

with as_written():
    terms = share[k] * log(share[k] / chance[k])
    KL = Named(r"\mathrm{KL}(# \| #)", summed(terms, k, K), share, chance)
    distributions = [Eq(summed(share[k], k, K), 1), Eq(summed(chance[k], k, K), 1)]
    gibbs = (
        Chain(KL, given=distributions)
        .by_definition("the divergence")
        .at_least(summed(share[k] - chance[k], k, K), "log lies below its tangent")
        .equals(0, "both add up to 1")
    )

    L = Named("L(#)", multiplied(chance[k] ** (n * share[k]), k, K), chance)
    H = Named("H(#)", -summed(share[k] * log(share[k]), k, K), share)
    likelihood = (
        Chain(L)
        .by_definition("the likelihood")
        .then(Chain(H).by_definition("the entropy"))
        .then(
            Chain(log(L))
            .equals(n * summed(share[k] * log(chance[k]), k, K), "log of a product")
            .equals(-n * H - n * KL, "add and subtract the entropy")
        )
        .then(
            Chain(argmax(L, chance))
            .take_log("log is increasing")
            .same_optimum(argmin(KL, chance), "the same optimum", scale=-n, constant=-n * H)
        )
    )

    h = Named("h(p)", -E(log(p(y))))
    divergence = Named(r"\mathrm{KL}(p \| q)", E(log(p(y) / q(y))))
    densities = (
        Chain(h, given=Random(y))
        .by_definition("differential entropy")
        .then(
            Chain(divergence, given=Random(y))
            .by_definition("the divergence")
            .equals(-E(log(q(y))) - h, "log of a quotient")
        )
    )

    f = Named("f(#)", substitute(background.density, {x: y}), y)
    log_width, squared = log(sqrt(2 * pi) * sigma), E(half * (y - mu) ** 2)
    from_normal = Named(r"\mathrm{KL}(p \| f)", E(log(p(y) / f)))
    nearest = (
        Chain(from_normal, given=Random(y))
        .equals(1 / sigma**2 * squared + log_width - h, "put in the normal density")
        .then(
            Chain(argmin(from_normal, mu), given=Random(y))
            .same_optimum(argmin(squared, mu), "the squared loss", 1 / sigma**2, log_width - h)
            .optimum_at(E(y), "least at the mean")
        )
    )

    bound = (
        Chain(h, given=Random(y))
        .assume(E(q(y) / p(y)) <= 1, "both are densities")
        .equals(-E(log(q(y))) + E(log(q(y) / p(y))), "add and subtract")
        .at_most(-E(log(q(y))) + E(q(y) / p(y)) - 1, "log lies below its tangent")
        .at_most(-E(log(q(y))), "Gibbs again")
    )
    ceiling = log_width + half
    greatest = (
        Chain(-E(log(f)), given=[Random(y), Eq(E(y), mu), Eq(Var(y), sigma**2)])
        .equals(log_width + E((y - mu) ** 2) / (2 * sigma**2), "put in the normal density")
        .equals(ceiling, "only the variance counts")
        .then(Chain(-Integral(f * log(f), (y, -oo, oo))).equals(ceiling, "the normal reaches it"))
    )

    g = Named("g(#)", substitute(f.meaning, {mu: m}), y)
    exercise_normals = (
        Chain(E(log(g / f)), given=Distributed(y, "Normal", m, sigma**2))
        .equals(E((y - mu) ** 2 - (y - m) ** 2) / (2 * sigma**2), "the factors cancel")
        .equals((m - mu) ** 2 / (2 * sigma**2), "expand about the mean")
    )

    reach = sqrt(3) * sigma
    u, interval = Named("u", 1 / (2 * reach)), (y, -reach, reach)
    exercise_uniform = (
        Chain(Integral(y**2 * u, interval))
        .integrates_to(sigma**2, "its variance")
        .then(
            Chain(-Integral(u * log(u), interval))
            .equals(log(2 * reach), "its entropy")
            .below(ceiling, "less than the normal")
        )
    )
