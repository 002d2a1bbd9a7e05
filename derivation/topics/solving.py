"""Minimising J: the gradient, the normal equations, and when the minimiser is unique."""

from sympy import Derivative, Eq, Matrix, MatrixSymbol, Q, Rational, Symbol, ZeroMatrix, symbols

from derivation import Chain, Fact, Named, argmin, as_written
from derivation.expressions import Iff, Rank, SquaredNorm, summed
from derivation.least_squares import Best, J, global_minimum, normal_equations
from derivation.notation import Theta, X, Y, d, half, i, j, k, linear, n, theta, total, x, y

from . import sources, squared_loss

alpha = Symbol("alpha", positive=True)
first, second, t = symbols("theta_1 theta_2 t", real=True)
v, g = MatrixSymbol("v", d, 1), MatrixSymbol("g", d, 1)

with as_written():
    by_component = Chain(Derivative(squared_loss.J, theta[k]), given=k <= d).equals(
        -total((y[i] - linear) * x[i, k]), "chain rule"
    )

    # SymPy counts rows and columns from 0, and the page from 1.
    entry = Y[i - 1, 0] - summed(Theta[j - 1, 0] * X[i - 1, j - 1], j, d)
    as_matrices = (
        Chain(J(Theta))
        .by_definition("stack the samples")
        .equals(half * total(entry**2), "the same sum")
    )

    gradient = (
        Chain(Derivative(J(Theta), Theta))
        .equals(-X.T * (Y - X * Theta), "all components at once")
        .equals(X.T * X * Theta - X.T * Y, "multiply out")
    )

    update = (
        Chain(Named(r"\theta'", Theta - alpha * Derivative(J(Theta), Theta)))
        .by_definition("step downhill")
        .equals(Theta + alpha * X.T * (Y - X * Theta), "put in the gradient")
    )

    minimum = global_minimum().then(
        Chain(argmin(J(Theta), Theta), given=normal_equations).optimum_at(
            Best, "a global minimum", unique=False, gap=half * SquaredNorm(X * (Theta - Best))
        )
    )

    invertible = Q.invertible(X.T * X)
    criterion = Fact("rank criterion", Iff(Eq(Rank(X), d), invertible), sources.HORN_JOHNSON)
    unique = (
        Chain(Best, given=normal_equations)
        .cite(criterion)
        .assume(invertible, "full column rank")
        .equals((X.T * X) ** -1 * X.T * Y, "multiply by the inverse")
    )

    not_unique = (
        Chain(J(Best + v))
        .assume(Eq(X * v, ZeroMatrix(n, 1)), "dependent columns")
        .equals(J(Best), "the predictions do not move")
    )

    # The second feature is twice the first.
    twins, labels = Matrix([[1, 2], [2, 4], [3, 6]]), Matrix([2, 3, 2])
    loss = Named(
        "J(#, #)", half * SquaredNorm(labels - twins * Matrix([first, second])), first, second
    )
    example = (
        Chain(loss)
        .by_definition("the data")
        .equals(7 * (first + 2 * second - 1) ** 2 + Rational(3, 2), "complete the square")
        .at_least(Rational(3, 2), "a square is not negative")
        .then(Chain(loss.at(1 - 2 * t, t)).equals(Rational(3, 2), "a line of minimisers"))
    )
    length = (1 - 2 * t) ** 2 + t**2
    shortest = (
        Chain(length)
        .equals(5 * (t - Rational(2, 5)) ** 2 + Rational(1, 5), "the shortest minimiser")
        .then(Chain(argmin(length, t)).optimum_at(Rational(2, 5), "where it lies"))
    )

    projection = (
        Chain(X.T * (Y - X * Best), given=normal_equations)
        .equals(ZeroMatrix(d, 1), "the residual is perpendicular")
        .then(
            Chain(SquaredNorm(Y), given=normal_equations).equals(
                SquaredNorm(X * Best) + SquaredNorm(Y - X * Best), "Pythagoras"
            )
        )
    )

    P = Named("P", X * (X.T * X) ** -1 * X.T)
    exercise_projection = (
        Chain(P, given=invertible)
        .by_definition("the projection")
        .then(Chain(P * P, given=invertible).equals(P, "the inverse cancels"))
    )

    exercise_step = (
        Chain(J(Theta - alpha * g))
        .assume(Eq(g, gradient.result), "the gradient")
        .equals(
            J(Theta) - alpha * SquaredNorm(g) + alpha**2 / 2 * SquaredNorm(X * g),
            "expand the square",
        )
    )
