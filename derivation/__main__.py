"""The command `derivation`: print the checked derivation of the squared loss, or check files."""

import argparse
import sys
from functools import reduce

from . import documents
from .chains import Chain


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="derivation",
        description="Derive the squared loss from the normal density, check it, and print it.",
    )
    parser.add_argument("--latex", action="store_true", help="print it as LaTeX")
    summary = "check the steps of Markdown, LaTeX and notebook files"
    commands = parser.add_subparsers(dest="command")
    documents.add_arguments(commands.add_parser("check", help=summary, description=summary))
    options = parser.parse_args()
    for stream in sys.stdout, sys.stderr:
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    if options.command:
        sys.exit(documents.run(options))
    print(_squared_loss().latex() if options.latex else _squared_loss())


def _squared_loss() -> Chain:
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
    return reduce(Chain.then, parts)


if __name__ == "__main__":
    main()
