"""Time gradient and Hessian together, beside `torch.distributions` with autograd, on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np
import sympy as sp
import torch
from torch import distributions as d

from derivation import Loss, derive_loss
from derivation.topics import classes, counts, robust, squared_loss

from .losses import Case, measure

Law = Callable[[Any], Any]


def _negative_binomial() -> Loss:
    y, z = sp.Symbol("y", integer=True, nonnegative=True), sp.Symbol("z", real=True)
    r, odds = sp.Symbol("r", positive=True), sp.exp(z)
    ways = sp.gamma(y + r) / (sp.gamma(r) * sp.factorial(y))
    return derive_loss(ways * odds**y / (1 + odds) ** (y + r), y, z)


def _ours(loss: Loss, extra: tuple[float, ...], y: Any, p: Any) -> Any:
    return loss.gradient(y, p, *extra), loss.hessian(y, p, *extra)


def _autograd(law: Law, scale: float, y: Any, p: Any) -> Any:
    score = torch.from_numpy(p).requires_grad_()
    total = -law(score).log_prob(torch.from_numpy(y)).sum() / scale
    (slope,) = torch.autograd.grad(total, score, create_graph=True)
    return slope.detach().numpy(), torch.autograd.grad(slope.sum(), score)[0].numpy()


def cases(rows: int) -> Iterator[Case]:
    rng, quick = np.random.default_rng(0), {"validate_args": False}
    (y, p), (amount, mean) = rng.normal(size=(2, rows)), rng.gamma(4, size=(2, rows))
    bit, count = rng.integers(2, size=rows).astype(float), rng.poisson(2, rows).astype(float)
    table: list[tuple[str, Loss, tuple[float, ...], Law, float, tuple[Any, Any]]] = [
        ("normal", squared_loss.normal, (), lambda m: d.Normal(m, 1, **quick), 1, (y, p)),
        ("Laplace", robust.laplace, (), lambda m: d.Laplace(m, 1, **quick), 1, (y, p)),
        (
            "Student-t",
            robust.student,
            (4, 1.5),
            lambda m: d.StudentT(4, m, 1.5, **quick),
            2.5,
            (y, p),
        ),
        ("Bernoulli", classes.bernoulli, (), lambda z: d.Bernoulli(logits=z, **quick), 1, (bit, p)),
        ("Poisson", counts.poisson, (), lambda z: d.Poisson(z.exp(), **quick), 1, (count, p)),
        ("gamma", counts.gamma_noise, (), lambda m: d.Gamma(2, 2 / m, **quick), 2, (amount, mean)),
        (
            "negative binomial",
            _negative_binomial(),
            (3,),
            lambda z: d.NegativeBinomial(3, logits=z, **quick),
            1,
            (count, p),
        ),
    ]
    for name, loss, extra, law, scale, data in table:
        yield Case(name, partial(_ours, loss, extra), partial(_autograd, law, scale), data)


def main() -> None:
    torch.set_num_threads(1)
    for rows, repeats in (1_000_000, 9), (100, 301):
        print(f"\n| {rows} rows | Ours, ms | Autograd, ms | Times faster |\n|---|--:|--:|--:|")
        ratios = []
        for case in cases(rows):
            ours, theirs = measure(case, repeats)
            ratios.append(theirs / ours)
            print(f"| {case.name} | {ours * 1e3:.2f} | {theirs * 1e3:.2f} | {ratios[-1]:.1f} |")
        print(f"| Geometric mean | | | {geometric_mean(ratios):.1f} |")


if __name__ == "__main__":
    main()
