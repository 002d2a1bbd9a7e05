"""Time `derivation check` on your own files, and on one file that holds ten of them."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from derivation import InputError
from derivation.documents.passages import Passage, read_file
from derivation.documents.steps import steps_of
from derivation.text.reading.problems import Problem


def checked(paths: list[Path]) -> str:
    start = time.perf_counter()
    command = [sys.executable, "-m", "derivation", "check", "--json", *map(str, paths)]
    counts = json.loads(subprocess.run(command, capture_output=True).stdout)["counts"]
    steps, seconds = sum(counts.values()), time.perf_counter() - start
    return f"{steps} steps in {seconds:.1f} s, or {steps / seconds:.1f} a second: {counts}"


def reading(paths: list[Path]) -> str:
    start, unread = time.perf_counter(), 0
    displays = (p for path in paths for p in read_file(path) if isinstance(p, Passage))
    for step in (s for p in displays if p.kind == "display" for s in steps_of(p.text)):
        try:
            Problem([step.claim]).read()
        except InputError:
            unread += 1
    return f"{time.perf_counter() - start:.1f} s, with {unread} steps refused"


def main() -> None:
    paths = list(map(Path, sys.argv[1:]))
    print("All files:", checked(paths))
    print("Reading alone:", reading(paths))
    with TemporaryDirectory() as folder:
        joined = Path(folder, f"ten{paths[0].suffix}")
        joined.write_bytes(
            b"\n\n".join(path.read_bytes() for path in paths[:: len(paths) // 10 or 1][:10])
        )
        print("Ten as one:", checked([joined]))


if __name__ == "__main__":
    main()
