"""Time the checker in Chromium, beside stock Pyodide and the sources. Loopback, cold cache."""

import argparse
import io
import os
import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import mpmath
import sympy
from playwright.sync_api import Browser, sync_playwright

import derivation
from benchmarks.pages import Server

ROOT = Path(__file__).parent.parent
STEPS = [
    (r"(a + b)^2 = a^2 + 2ab + b^2", ""),
    (r"(y - m)^2 = y^2 - 2ym - m^2", ""),
    (r"\log(ab) = \log a + \log b", "a > 0"),
    (r"\sum_{i=1}^n (y_i - m) = \sum_{i=1}^n y_i - n m", ""),
    (r"\frac{d}{dz} \log(1 + e^z) = \frac{1}{1 + e^{-z}}", ""),
    (r"\nabla_x x^\top A x = 2 A x", r"A \in \mathbb{R}^{n \times n}, x \in \mathbb{R}^n"),
    (r"\mathrm{Var}(a X) = a^2 \mathrm{Var}(X)", "X random"),
    (r"\int_0^\infty e^{-a x} dx = \frac{1}{a}", "a > 0"),
    (r"2x + 1 = 5 \iff x = 2", ""),
    (r"a^2 + b^2 \ge 2ab", ""),
]
# As Pyodide's documentation has it, and answering as our worker does.
STOCK_WORKER = """
import { loadPyodide } from "/node_modules/pyodide/pyodide.mjs";
const sources = fetch("/sources.zip").then(reply => reply.arrayBuffer());
const started = loadPyodide().then(async pyodide => {
  pyodide.unpackArchive(await sources, "zip");
  postMessage({ ready: true });
  return pyodide.runPython("from derivation.browser import respond; respond");
});
onmessage = async ({ data }) => {
  for (const row of (await started)(JSON.stringify(data))) postMessage({ row: JSON.parse(row) });
  postMessage({ done: true });
};"""
TIMES = """async ([address, requests]) => {
  let start = performance.now();
  const worker = new Worker(address, { type: "module" }), found = [];
  for (const [steps, given] of requests) {
    const row = await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) =>
        data.failure ? reject(data.detail) : data.row && resolve(data.row);
      worker.onerror = ({ message }) => reject(message);
      worker.postMessage({ task: "steps", steps, given, language: "en" });
    });
    found.push([row.status, (performance.now() - start) / 1000]);
    start = performance.now();
  }
  return found;
}"""


def sources() -> bytes:
    """SymPy, mpmath and the package, less their tests."""
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for package in (sympy, mpmath, derivation):
            folder = Path(package.__path__[0])
            for path in folder.rglob("*.py"):
                if "tests" not in (name := path.relative_to(folder.parent)).parts:
                    archive.write(path, name)
    return data.getvalue()


def visit(browser: Browser, server: Server, worker: str) -> tuple[list[str], list[float]]:
    """The verdicts; and the megabytes, then the seconds of the first, median and slowest."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/blank.html")
        server.sent.clear()
        verdicts, (first, *later) = zip(*page.evaluate(TIMES, [worker, STEPS]), strict=True)
    return list(verdicts), [sum(server.sent.values()) / 1e6, first, median(later), max(later)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the folder of the built site")
    parser.add_argument("--runs", type=int, default=5, help="how many visits make a median")
    options = parser.parse_args()
    if not (options.site / "assets/checker").is_dir():
        parser.error(f"{options.site} has no checker: install npm, and run `make build`")

    workers = {"This site": "/assets/try/worker.js", "Stock Pyodide and sources": "/stock.js"}
    with TemporaryDirectory() as stock, sync_playwright() as playwright:
        shutil.copytree(ROOT / "node_modules/pyodide", Path(stock, "node_modules/pyodide"))
        Path(stock, "sources.zip").write_bytes(sources())
        Path(stock, "stock.js").write_text(STOCK_WORKER)
        Path(stock, "blank.html").write_text("<!doctype html>")
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        with Server(options.site, Path(stock)) as server:
            # They take turns, so that a busy spell slows both. The first round warms the server.
            _, *rounds = (
                [visit(browser, server, worker) for worker in workers.values()]
                for _ in range(options.runs + 1)
            )
            server.shutdown()
    if len({tuple(verdicts) for visits in rounds for verdicts, _ in visits}) > 1:
        raise SystemExit("The verdicts differ.")
    print("| | MB | First verdict, s | Later: median, s | Later: slowest, s |")
    print("|---|--:|--:|--:|--:|")
    firsts = []
    for name, visits in zip(workers, zip(*rounds, strict=True), strict=True):
        figures = list(map(median, zip(*(figures for _, figures in visits), strict=True)))
        firsts.append(figures[1])
        print(f"| {name} | " + " | ".join(f"{figure:.2f}" for figure in figures) + " |")
    print(f"\nThe first verdict comes {firsts[1] / firsts[0]:.1f} times sooner.")


if __name__ == "__main__":
    main()
