"""Time each generated loss and gradient beside the same function written by hand in NumPy."""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from derivation import notation, numpy_function
from derivation.topics import classes, counts, priors, robust, squared_loss, variance

GOAL = 1.5
Function = Callable[..., Any]


class Case(NamedTuple):
    name: str
    generated: Function
    by_hand: Function
    arguments: tuple[Any, ...]


def huber(y: Any, p: Any, delta: float) -> Any:
    size = np.abs(y - p)
    return np.where(size <= delta, 0.5 * size**2, delta * (size - 0.5 * delta))


def student_gradient(y: Any, p: Any, nu: float, sigma: float) -> Any:
    r = p - y
    return 2 * r / (nu * sigma**2 + r**2)


def pinball(y: Any, p: Any, tau: float) -> Any:
    r = y - p
    return np.maximum(tau * r, (tau - 1) * r)


def softmax(y: Any, z: Any) -> Any:
    z = z - z.max(axis=1, keepdims=True)
    return np.log(np.exp(z).sum(axis=1)) - (y * z).sum(axis=1)


def softmax_gradient(y: Any, z: Any) -> Any:
    e = np.exp(z - z.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True) - y


def _one_prediction(rows: int, rng: np.random.Generator) -> Iterator[Case]:
    y, p = rng.normal(size=(2, rows))
    amount, mean = rng.gamma(2, size=(2, rows))
    bit, count = rng.integers(2, size=rows).astype(float), rng.poisson(2, rows).astype(float)
    table: list[tuple[str, Any, tuple[Any, ...], Function, Function]] = [
        (
            "normal",
            squared_loss.normal,
            (y, p),
            lambda y, p: 0.5 * (y - p) ** 2,
            lambda y, p: p - y,
        ),
        (
            "Laplace",
            robust.laplace,
            (y, p),
            lambda y, p: np.abs(y - p),
            lambda y, p: np.sign(p - y),
        ),
        ("Huber", robust.huber, (y, p, 1.3), huber, lambda y, p, d: np.clip(p - y, -d, d)),
        (
            "Student-t",
            robust.student,
            (y, p, 4.0, 1.5),
            lambda y, p, nu, sigma: np.log1p((y - p) ** 2 / (nu * sigma**2)),
            student_gradient,
        ),
        ("pinball", robust.pinball, (y, p, 0.3), pinball, lambda y, p, tau: (y < p) - tau),
        (
            "Bernoulli",
            classes.bernoulli,
            (bit, p),
            lambda y, z: np.logaddexp(0, z) - y * z,
            lambda y, z: 1 / (1 + np.exp(-z)) - y,
        ),
        (
            "Poisson",
            counts.poisson,
            (count, p),
            lambda y, z: np.exp(z) - y * z,
            lambda y, z: np.exp(z) - y,
        ),
        (
            "gamma",
            counts.gamma_noise,
            (amount, mean),
            lambda y, p: y / p + np.log(p),
            lambda y, p: (p - y) / p**2,
        ),
    ]
    for name, loss, arguments, function, gradient in table:
        yield Case(name, loss.function, function, arguments)
        yield Case(f"{name}, gradient", loss.gradient, gradient, arguments)


def _chains(rows: int, rng: np.random.Generator) -> Iterator[Case]:
    scores = np.eye(5)[rng.integers(5, size=rows)], rng.normal(size=(rows, 5))
    yield Case("softmax", classes.softmax_loss, softmax, scores)
    yield Case("softmax, gradient", classes.softmax_gradient, softmax_gradient, scores)

    data = rng.normal(size=5), rng.normal(size=(rows, 5)), rng.normal(size=rows)
    symbols, spread = (notation.theta, notation.x, notation.y), rng.gamma(2, size=rows)
    yield Case(
        "weighted",
        numpy_function(variance.weighted.result.objective, *symbols, variance.spread),
        lambda w, X, y, s: 0.5 * np.sum(((y - X @ w) / s) ** 2),
        (*data, spread),
    )
    yield Case(
        "predicted σ",
        numpy_function(
            variance.predicted.result.objective, notation.label, notation.prediction, notation.sigma
        ),
        lambda y, p, s: np.log(s) + 0.5 * ((y - p) / s) ** 2,
        (data[2], rng.normal(size=rows), spread),
    )
    yield Case(
        "ridge",
        numpy_function(priors.ridge.result.objective, *symbols, notation.sigma, priors.tau),
        lambda w, X, y, s, t: 0.5 * np.sum((y - X @ w) ** 2) + 0.5 * (s / t) ** 2 * (w @ w),
        (*data, 1.5, 0.5),
    )
    yield Case(
        "lasso",
        numpy_function(priors.lasso.result.objective, *symbols, notation.sigma, priors.b),
        lambda w, X, y, s, b: 0.5 * np.sum((y - X @ w) ** 2) + s**2 / b * np.abs(w).sum(),
        (*data, 1.5, 0.5),
    )


def cases(rows: int) -> list[Case]:
    """Correlated noise is left out: its covariance has an entry for each pair of rows."""
    rng = np.random.default_rng(0)
    return [*_one_prediction(rows, rng), *_chains(rows, rng)]


def _seconds(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def measure(case: Case, repeats: int) -> tuple[float, float]:
    """The median time of each function. They take turns, so that a busy spell slows both."""
    calls = [partial(function, *case.arguments) for function in (case.generated, case.by_hand)]
    np.testing.assert_allclose(calls[0](), calls[1](), rtol=1e-9, atol=1e-9, err_msg=case.name)
    generated, by_hand = np.median([list(map(_seconds, calls)) for _ in range(repeats)], axis=0)
    return generated, by_hand


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=15)
    options = parser.parse_args()
    print(f"| Loss | Generated, ms | By hand, ms | Ratio (goal: {GOAL}) |\n|---|--:|--:|--:|")
    for case in cases(options.rows):
        ours, theirs = measure(case, options.repeats)
        print(f"| {case.name} | {ours * 1e3:.1f} | {theirs * 1e3:.1f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
