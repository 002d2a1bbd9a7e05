"""`derivation check FILE...`"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import monotonic

from ..expressions import InputError
from .findings import Finding, sentence
from .passages import read_file
from .reports import Entry, check_passages

_COUNTED = ("proved", "proved if", "refuted", "undecided", "definition", "not checked")
_QUIET_SECONDS = 2


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".md, .tex or .ipynb")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every step")
    parser.add_argument("--json", action="store_true", help="print every step as JSON")
    parser.add_argument(
        "--strict", action="store_true", help="fail unless each step is proved or a definition"
    )


def _entries(path: Path) -> Iterator[Entry]:
    try:
        yield from check_passages(read_file(path))
    except (OSError, InputError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        yield Entry(0, "", Finding("error", sentence(cause)))


def _as_text(path: Path, entry: Entry) -> str:
    status, detail = entry.finding.status, entry.finding.detail
    place = f"{path}:{entry.line}" if entry.line else str(path)
    if status in ("proved", "proved if"):
        return f"{place}: {f'{status} {detail}'.strip()}: {entry.step}"
    if not entry.step:
        return f"{place}: {status}: {detail}"
    label = "not checked" if status == "definition" else status
    return f"{place}: {label}: {entry.step}\n    {detail}"


def _as_data(path: Path, entry: Entry) -> dict[str, object]:
    found = entry.finding
    reading = found.verdict.reading if found.verdict is not None else None
    place = {"file": str(path), "line": entry.line, "step": entry.step}
    return place | {"status": found.status, "detail": found.detail, "reading": reading}


def _summary(counts: Counter[str]) -> str:
    total = sum(counts[status] for status in _COUNTED)
    return (
        f"{total} step{'' if total == 1 else 's'}: {counts['proved'] + counts['proved if']} proved "
        f"({counts['proved if']} under a condition), {counts['refuted']} refuted, "
        f"{counts['undecided']} undecided, {counts['definition'] + counts['not checked']} not "
        f"checked ({counts['definition']} taken as definitions)"
    )


def run(options: Namespace) -> int:
    """The exit status: 0, 1 if a step is wrong, or 2 if something cannot be read."""
    failing = {"refuted", *(("undecided", "not checked", "proved if") if options.strict else ())}
    counts, data, spoke = Counter[str](), [], monotonic()
    for number, path in enumerate(options.files, 1):
        for entry in _entries(path):
            counts[status := entry.finding.status] += 1
            if options.json:
                data.append(_as_data(path, entry))
            if status == "error":
                print(_as_text(path, entry), file=sys.stderr)
            elif not options.json and (options.verbose or status in failing):
                print(_as_text(path, entry), flush=True)
            if monotonic() - spoke > _QUIET_SECONDS:
                spoke, place = monotonic(), f"file {number} of {len(options.files)}"
                print(f"… {counts.total()} steps so far, in {place}", file=sys.stderr)
    if options.json:
        totals = {status: counts[status] for status in (*_COUNTED, "error")}
        print(json.dumps({"steps": data, "counts": totals}, ensure_ascii=False, indent=1))
    else:
        print(_summary(counts))
    return 2 if counts["error"] else int(any(counts[status] for status in failing))
