"""Time `check` beside `simplify(a - b)`: python -m benchmarks.checking

Both get the same equations, true and false, with SymPy's cache cleared before each. `simplify`
takes no conditions, so it is given none. Where it raises or is stopped, its time so far counts.
"ratio" compares the totals, "median" is the middle step's ratio, and "proved" is check / simplify.
"""

import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from statistics import median

import sympy as sp
from sympy.core.cache import clear_cache

from derivation.checking import check
from tests.checking.cases import derivatives, errata, functions, matrices, steps, sums

Step = tuple[sp.Expr, ...]
Pair = list[tuple[float, bool]]
PATIENCE = 10  # seconds of CPU time for one call


def _stop(*_: object) -> None:
    raise TimeoutError


def timed(function: Callable[[], bool]) -> tuple[float, bool]:
    """The CPU time of one cold call, and whether it proved the step."""
    clear_cache()
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    # While that timer runs, the clock of the process moves only in ticks; this one stays fine.
    start, proved = time.thread_time(), False
    with suppress(Exception):  # simplify raises many kinds on valid input
        proved = function()
    signal.setitimer(signal.ITIMER_PROF, 0)
    return time.thread_time() - start, proved


def by_check(step: Step) -> bool:
    return bool(check(*step))


def by_simplify(step: Step) -> bool:
    difference = sp.simplify(step[0] - step[1])
    return difference == 0 or getattr(difference, "is_ZeroMatrix", False)


def equations(*tables: dict[str, Step]) -> list[Step]:
    return [step for table in tables for step in table.values() if isinstance(step[0], sp.Expr)]


def tenfold(step: Step) -> Step:
    """The sum of ten copies of a step, each on arrays of its own."""
    arrays = sp.Tuple(*step).atoms(sp.IndexedBase)
    renamings = [
        {old: sp.IndexedBase(f"{old}{copy}", **old.label.assumptions0) for old in arrays}
        for copy in range(10)
    ]
    return tuple(sp.Add(*(side.xreplace(names) for names in renamings)) for side in step)


def measure(chosen: Iterable[Step]) -> list[Pair]:
    return [[timed(partial(way, step)) for way in (by_check, by_simplify)] for step in chosen]


def row(name: str, pairs: list[Pair]) -> str:
    ours, theirs = (sum(seconds for seconds, _ in column) for column in zip(*pairs, strict=True))
    proved = "{} / {}".format(*(sum(ok for _, ok in column) for column in zip(*pairs, strict=True)))
    stopped = sum(seconds >= PATIENCE - 0.1 for _, (seconds, _) in pairs)
    typical = median(slow / fast for (fast, _), (slow, _) in pairs)
    times = f"{ours:>9.2f}{theirs:>12.2f}{theirs / ours:>8.1f}{typical:>8.1f}"
    return f"{name:<22}{len(pairs):>6}{times}{proved:>11}{stopped:>9}"


def main() -> None:
    signal.signal(signal.SIGPROF, _stop)
    for way in by_check, by_simplify:  # so that neither pays for SymPy's lazy imports
        way(steps.TRUE["laplace"])
    larger = ["normal log-likelihood", "spread about the mean", "softplus", "laplace", "gamma"]
    subjects = derivatives, functions, matrices, sums
    groups = {
        "samples, true": equations(steps.TRUE, errata.TRUE),
        "samples, false": equations(steps.FALSE, errata.FALSE),
        "by subject, true": equations(*(cases.TRUE for cases in subjects)),
        "by subject, false": equations(*(cases.FALSE for cases in subjects)),
    }
    print(f"{'':<22} steps  check/s  simplify/s   ratio  median     proved  stopped")
    every: list[Pair] = []
    for name, chosen in groups.items():
        every += (pairs := measure(chosen))
        print(row(name, pairs), flush=True)
    print(row("all of these", every))
    print(row("ten times the size", measure(tenfold(steps.TRUE[name]) for name in larger)))


if __name__ == "__main__":
    main()
