"""`derivation check FILE...`"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from ..expressions import InputError
from .findings import Finding, sentence
from .passages import read_file
from .reports import QUICK_SECONDS, Entry, check_passages

_COUNTED = ("proved", "proved if", "refuted", "undecided", "definition", "not checked")
_QUIET_SECONDS, _MANY_FILES = 3, 4


class Record(NamedTuple):
    file: str
    line: int
    step: str
    status: str
    detail: str
    reading: str | None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        if self.status in ("proved", "proved if"):
            return f"{place}: {f'{self.status} {self.detail}'.strip()}: {self.step}"
        if not self.step:
            return f"{place}: {self.status}: {self.detail}"
        label = "not checked" if self.status == "definition" else self.status
        return f"{place}: {label}: {self.step}\n    {self.detail}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".md, .tex or .ipynb")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every step")
    parser.add_argument("--json", action="store_true", help="print every step as JSON")
    parser.add_argument(
        "--strict", action="store_true", help="fail unless each step is proved or a definition"
    )


def _entries(path: Path, strict: bool) -> Iterator[Entry]:
    try:
        yield from check_passages(read_file(path), None if strict else QUICK_SECONDS)
    except (OSError, InputError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        yield Entry(0, "", Finding("error", sentence(cause)))


def _records(path: Path, strict: bool) -> Iterator[Record]:
    for entry in _entries(path, strict):
        found = entry.finding
        reading = found.verdict.reading if found.verdict is not None else None
        yield Record(str(path), entry.line, entry.step, found.status, found.detail, reading)


def _whole_file(path: Path, strict: bool) -> list[Record]:
    return list(_records(path, strict))


def _files(paths: list[Path], strict: bool) -> Iterator[Iterable[Record]]:
    """Each file's steps, in order. Many files are shared among the processor's cores."""
    if len(paths) < _MANY_FILES:
        yield from (_records(path, strict) for path in paths)
        return
    from multiprocessing import Pool  # a browser has no processes

    with Pool() as pool:
        yield from pool.imap(partial(_whole_file, strict=strict), paths)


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
    for number, records in enumerate(_files(options.files, options.strict), 1):
        for record in records:
            counts[status := record.status] += 1
            if options.json:
                data.append(record._asdict())
            if status == "error":
                print(record, file=sys.stderr)
            elif not options.json and (options.verbose or status in failing):
                print(record, flush=True)
            if monotonic() - spoke > _QUIET_SECONDS:
                spoke, place = monotonic(), f"file {number} of {len(options.files)}"
                print(f"… {counts.total()} steps so far, in {place}", file=sys.stderr)
    if options.json:
        totals = {status: counts[status] for status in (*_COUNTED, "error")}
        print(json.dumps({"steps": data, "counts": totals}, ensure_ascii=False, indent=1))
    else:
        print(_summary(counts))
    return 2 if counts["error"] else int(any(counts[status] for status in failing))
