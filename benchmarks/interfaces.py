"""Time each interface that users call, on small inputs and on ones ten times the size.

Given another checkout that has its own .venv, time instead the build, the server and the tests of
both, in turns: python -m benchmarks.interfaces OTHER
"""

import argparse
import compileall
import random
import re
import shlex
import shutil
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import sympy as sp
from sympy.core.cache import clear_cache

from derivation import check, derive_loss, exact_least_squares
from tests.scratch import CONFIG, ROOT, Server, build, copy_project, python, serve, write

Row = tuple[str, str]


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        clear_cache()
        start = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - start)
        assert not getattr(result, "returncode", 0), result
    return statistics.median(times)


def imports() -> Iterator[Row]:
    compileall.compile_dir(ROOT / "derivation", quiet=1)  # as pip has done for SymPy
    # Alternate the two, so that both see the same machine.
    names = ("sympy", "derivation")
    runs = [[seconds(partial(python, ROOT, "-c", f"import {n}")) for n in names] for _ in range(15)]
    base, ours = map(statistics.median, zip(*runs, strict=True))
    yield "`import derivation`", f"{ours:.2f} s, {ours / base:.2f} × `import sympy`"


def api() -> Iterator[Row]:
    y, m = sp.symbols("y m", real=True)
    n, i = sp.symbols("n i", integer=True, positive=True)
    for size in 1, 10:
        widths = sp.symbols(f"s:{size}", positive=True)
        errors = [sp.IndexedBase(f"e{k}", real=True)[i] / s for k, s in enumerate(widths)]
        factors = [1 / (sp.pi * s * (1 + e**2)) for e, s in zip(errors, widths, strict=True)]
        left = sp.log(sp.Product(sp.Mul(*factors), (i, 1, n)))
        right = sp.Add(*(sp.Sum(sp.log(factor), (i, 1, n)) for factor in factors))
        assert check(left, right)
        yield f"`check`, {size} Cauchy factors", f"{seconds(partial(check, left, right), 3):.3f} s"
    for size in 1, 10:
        mixture = sp.Add(*(sp.exp(-abs(y - m) / k) / (2 * k * size) for k in range(1, size + 1)))
        time_taken = seconds(partial(derive_loss, mixture, y, m), 3)
        yield f"`derive_loss`, {size} Laplace components", f"{time_taken:.2f} s"
    draw = random.Random(0).random
    for rows, columns in (100, 5), (1000, 5), (1000, 50):
        data = (
            [[draw() for _ in range(columns)] for _ in range(rows)],
            [draw() for _ in range(rows)],
        )
        time_taken = seconds(partial(exact_least_squares, *data), 3)
        yield f"`exact_least_squares`, {rows} × {columns} floats", f"{time_taken:.3f} s"


def growth(folder: Path) -> Iterator[Row]:
    head = (
        "from sympy import *\nfrom derivation import Chain\na, b = symbols('a b', positive=True)\n"
    )
    times = {}
    for chains in 1, 11, 101:
        steps = (
            f"c{c} = Chain(log(a * b))"
            + "".join(
                f".equals(log(a * (a + {k})) + log(b / (a + {k})), 's{k}')"
                for k in range(10 * c + 1, 10 * c + 11)
            )
            for c in range(chains)
        )
        page = "\n\n".join(f"::: chain steps.c{c}" for c in range(chains))
        write(
            folder,
            {"mkdocs.yml": CONFIG, "steps.py": head + "\n".join(steps), "docs/index.md": page},
        )
        times[chains] = seconds(partial(build, folder), 3)
    for chains in 11, 101:
        each = (times[chains] - times[1]) / (10 * (chains - 1))
        yield f"Build, {10 * (chains - 1)} more steps", f"{1000 * each:.1f} ms a step"


def save(server: Server, path: Path, addition: str) -> tuple[float, float]:
    """Seconds from saving `path` until browsers are told to reload, and those of the rebuild."""
    wait_for_all(server)  # their arrival would reload the browsers too
    reloads = server.log.count("Reloading browsers")
    start = time.perf_counter()
    path.write_text(path.read_text(encoding="utf-8") + addition, encoding="utf-8")
    server.wait_for_log("Reloading browsers", reloads + 1)
    return time.perf_counter() - start, float(re.findall(r"built in ([\d.]+)", server.log)[-1])


def wait_for_chains(server: Server) -> None:
    if "- derivation:" in (server.folder / "mkdocs.yml").read_text(encoding="utf-8"):
        server.wait_for("step checked", "zh/atlas/priors/")  # the last page that has any


def wait_for_all(server: Server) -> None:
    """For the chains and the notebooks that a preview has put off."""
    wait_for_chains(server)
    for path in (server.folder / "docs/notebooks").glob("*.zh.md"):
        if "kernelspec" in path.read_text(encoding="utf-8"):
            server.wait_for("cell-plot", f"zh/notebooks/{path.name.split('.')[0]}/")


def prose_edit(server: Server, folder: Path) -> list[float]:
    saves = [save(server, folder / "docs/solving.md", "\nMore prose.\n") for _ in range(5)]
    return [statistics.median(column) for column in zip(*saves, strict=True)]


def site(folder: Path) -> Iterator[Row]:
    copy_project(folder)
    yield "Cold build", f"{seconds(partial(build, folder)):.0f} s"
    yield "Warm build", f"{seconds(partial(build, folder)):.0f} s"
    with serve(folder) as server:
        yield "Save to reload, a page", f"{prose_edit(server, folder)[0]:.1f} s"
        for topic in "mistakes", "background":
            waited = save(server, folder / f"derivation/topics/{topic}.py", "\n# An edit.\n")[0]
            yield f"Save to reload, `{topic}.py`", f"{waited:.1f} s"

    # Without our plugin, each notebook page carries 590 kB of styles, which would flatter us.
    for notebook in (folder / "docs/notebooks").glob("*.md"):
        notebook.write_text("# Notebook\n", encoding="utf-8")
    config = (folder / "mkdocs.yml").read_text(encoding="utf-8")
    rebuilds = []
    for text in config, re.sub(r"  - derivation:\n(      .*\n)*", "", config):
        with serve(write(folder, {"mkdocs.yml": text})) as server:
            rebuilds.append(prose_edit(server, folder)[1])
    ratio = f"{rebuilds[0] / rebuilds[1]:.2f} × without the plugin"
    yield "Rebuild after a prose edit, notebooks aside", f"{rebuilds[0]:.1f} s, {ratio}"


@contextmanager
def copy_of(checkout: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    """A copy that may be edited, and the options that run it in the checkout's environment."""
    own = checkout / (".venv/Scripts/python" if sys.platform == "win32" else ".venv/bin/python")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name, "project")
        built = shutil.ignore_patterns(".venv", "node_modules", "site", ".cache", ".*_cache")
        shutil.copytree(checkout, folder, ignore=built)
        compileall.compile_dir(folder / "derivation", quiet=1)
        interpreter = sys.executable if checkout == ROOT else str(own)
        yield folder, {"interpreter": interpreter, "PYTHONPATH": str(folder)}


def keep_pages_of(other: Path, folder: Path) -> None:
    """Drop the pages that `other` lacks. The links to them are then dead, and go unchecked."""
    config = (folder / "mkdocs.yml").read_text(encoding="utf-8")
    for page in list(folder.glob("docs/**/*.md")):
        name = page.relative_to(folder / "docs")
        if name.parts[0] != "snippets" and not (other / "docs" / name).exists():
            page.unlink()
            config = re.sub(rf" +- {re.escape(name.as_posix())}\n", "", config)
    config = re.sub(r"  - [\w ]+:\n(?=  - )", "", config)  # a section that is left empty
    write(folder, {"mkdocs.yml": config.replace("check_links: true", "check_links: false")})


def authoring(checkout: Path, pages_of: Path | None = None) -> dict[str, float]:
    with copy_of(checkout) as (folder, options):
        if pages_of and pages_of != checkout:
            keep_pages_of(pages_of, folder)
        times = {"`mkdocs build`": seconds(partial(build, folder, "--no-strict", **options))}
        start = time.perf_counter()
        with serve(folder, **options) as server:
            server.wait_for("<article")
            times["`mkdocs serve`, first page"] = time.perf_counter() - start
            wait_for_chains(server)
            times["`mkdocs serve`, every chain"] = time.perf_counter() - start
            wait_for_all(server)
            times["`mkdocs serve`, every notebook"] = time.perf_counter() - start
            topic = folder / "derivation/topics/background.py"
            start = time.perf_counter()
            times["Save `background.py`, first page"] = save(server, topic, "\n# An edit.\n")[0]
            wait_for_chains(server)
            times["Save `background.py`, every chain"] = time.perf_counter() - start
    return times


def named_tests(checkout: Path) -> set[str]:
    sources = (path.read_text(encoding="utf-8") for path in checkout.glob("tests/**/*.py"))
    return {name for source in sources for name in re.findall(r"def (test_\w+)", source)}


def testing(checkout: Path, tests_of: Path | None = None) -> dict[str, float]:
    """With the arguments that the checkout's own `make test` gives to pytest."""
    recipe = re.search(
        r"(?m)^test:.*\n(?:\t.*\n)*?\t.*pytest(.*)",
        (checkout / "Makefile").read_text(encoding="utf-8"),
    )
    assert recipe, f"{checkout} has no recipe `test` that runs pytest"
    with copy_of(checkout) as (folder, options):
        arguments = ["-m", "pytest", *shlex.split(recipe[1])]
        if tests_of and (added := named_tests(checkout) - named_tests(tests_of)):
            arguments += ["-k", f"not ({' or '.join(sorted(added))})"]
        return {"The tests": seconds(partial(python, folder, *arguments, **options))}


def compare(other: Path, repeats: int, with_tests: bool, shared: bool) -> None:
    print(f"| Interface | {other.name} | This checkout | Ratio |\n|---|--:|--:|--:|")
    like = other if shared else None
    for measure, turns in (authoring, repeats), (testing, 1 if with_tests else 0):
        theirs, ours = [], []
        for _ in range(turns):
            theirs.append(measure(other, like))
            ours.append(measure(ROOT, like))
        for name in ours[0] if ours else ():
            old, new = (statistics.median(run[name] for run in runs) for runs in (theirs, ours))
            print(f"| {name} | {old:.1f} s | {new:.1f} s | {new / old:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", nargs="?", type=Path, help="a checkout to compare with")
    parser.add_argument("--repeats", type=int, default=3, help="turns of build and server")
    parser.add_argument("--no-tests", action="store_true", help="leave the tests out")
    parser.add_argument("--shared", action="store_true", help="only the pages and tests of both")
    arguments = parser.parse_args()
    if arguments.other:
        if not (arguments.other / ".venv").is_dir():
            parser.error(f"{arguments.other} has no .venv: run `make build` there first")
        other = arguments.other.resolve()
        compare(other, arguments.repeats, not arguments.no_tests, arguments.shared)
        return
    print("| Interface | Time |\n|---|---|")
    with tempfile.TemporaryDirectory() as name:
        for part in imports(), api(), growth(Path(name, "steps")), site(Path(name, "site")):
            for row in part:
                print("| {} | {} |".format(*row), flush=True)


if __name__ == "__main__":
    main()
