"""`python -m derivation`: check the derivation of the squared loss, and print it."""

import argparse
import sys
from functools import reduce

from .chains import Chain


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m derivation",
        description="Derive the squared loss from the normal density, check it, and print it.",
    )
    parser.add_argument("--latex", action="store_true", help="print it as LaTeX")
    as_latex = parser.parse_args().latex

    from .topics import background, squared_loss  # importing them is what checks them

    parts = [
        background.squared_loss,
        background.normal,
        background.moments,
        background.likelihood,
        squared_loss.model,
        squared_loss.noise,
        squared_loss.error_density,
        squared_loss.label_density,
        squared_loss.normal.all_samples,
        squared_loss.loss,
    ]
    whole = reduce(Chain.then, parts)
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    print(whole.latex() if as_latex else whole)


if __name__ == "__main__":
    main()
