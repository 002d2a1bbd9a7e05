"""Time a built site's pages on a slow phone, beside other ways to set the same formulas.

Chromium, cold cache, gzip, CPU 4 times slower, 1.6 Mbit/s, 150 ms latency. Needs npm.
"""

import argparse
import gzip
import html
import json
import mimetypes
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, sync_playwright

NETWORK = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1_600_000 / 8,
    "uploadThroughput": 750_000 / 8,
}
CPU_SLOWDOWN = 4

# A displayed formula is a run of pieces, which the other methods set as one.
PIECE = r'<math[^>]*displaystyle="true".*?</math>'
FORMULA = re.compile(rf'(?:{PIECE}|<span class="factor">{PIECE}</span>)+|<math\b.*?</math>', re.S)
ANNOTATION = re.compile(r"<annotation[^>]*>(.*?)</annotation>", re.DOTALL)
PRELOAD = re.compile(r'<link rel="preload"[^>]*math\.woff2[^>]*>')
PICTURE = re.compile(r"\.(png|jpe?g|gif|webp|svg)$")
SEARCH = re.compile(r"/search/|/workers/")

# The two recipes of Material's documentation, with the files served from here.
MATHJAX = r"""<script>
window.MathJax = {
  tex: {inlineMath: [["\\(", "\\)"]], displayMath: [["\\[", "\\]"]],
        processEscapes: true, processEnvironments: true},
  options: {ignoreHtmlClass: ".*|", processHtmlClass: "arithmatex"},
};
document$.subscribe(() => {
  MathJax.startup.output.clearCache();
  MathJax.typesetClear();
  MathJax.texReset();
  MathJax.typesetPromise();
});
</script><script src="/node_modules/mathjax/es5/tex-mml-chtml.js"></script>"""
BARE_MATHJAX = '<script src="/node_modules/mathjax/es5/tex-mml-chtml.js"></script>'
KATEX_STYLE = '<link rel="stylesheet" href="/node_modules/katex/dist/katex.min.css">'
KATEX = r"""<script src="/node_modules/katex/dist/katex.min.js"></script>
<script src="/node_modules/katex/dist/contrib/auto-render.min.js"></script><script>
document$.subscribe(({body}) =>
  renderMathInElement(body, {delimiters: [{left: "\\(", right: "\\)", display: false}]}));
</script>"""
KATEX_IN_NODE = """
const katex = require("katex"), formulas = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(formulas.map(latex => katex.renderToString(latex, {strict: false}))));
"""

# Runs before the page's own scripts, and looks once a frame.
WATCH = """(selector, count) => {
  window.shift = 0;
  new PerformanceObserver(list => list.getEntries().forEach(entry => shift += entry.value))
    .observe({type: "layout-shift", buffered: true});
  const isSet = () => {
    if (!document.querySelector("footer")) return false;
    if (document.querySelectorAll(selector).length < count) return false;
    document.body.offsetHeight;  // only layout asks for the fonts
    const fonts = [...document.fonts].map(font => font.status);
    return !count || (fonts.includes("loaded") && !fonts.includes("loading"));
  };
  const look = () => requestAnimationFrame(() =>
    isSet() ? setTimeout(() => window.setAt = performance.now()) : look());  // after the paint
  look();
}"""
RESULT = """() => {
  const [{domContentLoadedEventEnd}] = performance.getEntriesByType("navigation");
  const errors = document.querySelectorAll("mjx-merror, .katex-error").length;
  return [setAt / 1000, Math.max(setAt, domContentLoadedEventEnd) / 1000, shift, errors];
}"""


class Subject(NamedTuple):
    """A page to time. Its formulas are set once `count` elements match `selector`."""

    name: str
    address: str
    selector: str
    count: int


class Result(NamedTuple):
    kilobytes: float
    search_kilobytes: float
    readable: float
    ready: float
    shift: float


class Server(ThreadingHTTPServer):
    """Serves `pages`, then the files in `folders`, and notes the size of all that it sends."""

    def __init__(self, *folders: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.folders = folders
        self.pages: dict[str, str] = {}
        self.sent: dict[str, int] = {}
        self.bodies: dict[str, bytes] = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def body(self, address: str) -> bytes | None:
        if address not in self.bodies:
            paths = (folder / address.lstrip("/") for folder in self.folders)
            if address in self.pages:
                self.bodies[address] = gzip.compress(self.pages[address].encode(), 6)
            elif ".." not in address and (path := next(filter(Path.is_file, paths), None)):
                self.bodies[address] = gzip.compress(path.read_bytes(), 6)
        return self.bodies.get(address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Server

    def do_GET(self) -> None:
        address = unquote(urlsplit(self.path).path)
        if (body := self.server.body(address)) is None:
            return self.send_error(404)
        self.server.sent[address] = len(body)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(address)[0] or "text/plain")
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def install_typesetters(folder: Path) -> None:
    shutil.copy(Path(__file__).with_name("package.json"), folder)
    command = ["npm", "install", "--no-package-lock", "--no-audit", "--ignore-scripts", "--silent"]
    subprocess.run(command, cwd=folder, check=True)


def _latex(formula: str) -> str:
    latex = " ".join(map(html.unescape, ANNOTATION.findall(formula)))
    return r"\displaystyle " * ('displaystyle="true"' in formula.partition(">")[0]) + latex


def variants(page: str, npm: Path) -> Iterator[tuple[str, str, str, int]]:
    """For each method: its name, the page, and what its set formulas match, and how many."""
    formulas = [_latex(formula) for formula in FORMULA.findall(page)]
    command = ["node", "-e", KATEX_IN_NODE]
    output = subprocess.check_output(command, cwd=npm, input=json.dumps(formulas).encode())
    by_katex = dict(zip(formulas, json.loads(output), strict=True))

    def rewritten(setter: Callable[[str], str], head: str = "", scripts: str = "") -> str:
        text = FORMULA.sub(lambda match: setter(_latex(match[0])), PRELOAD.sub("", page))
        return text.replace("</head>", head + "</head>").replace("</body>", scripts + "</body>")

    def raw(latex: str) -> str:
        return rf'<span class="arithmatex">\({html.escape(latex)}\)</span>'

    count = len(formulas)
    yield "MathML at build time (this site)", page, "math", page.count("</math>")
    yield "Material's MathJax recipe", rewritten(raw, "", MATHJAX), "mjx-container", count
    yield "MathJax with no configuration", rewritten(raw, "", BARE_MATHJAX), "mjx-container", count
    yield "KaTeX in the browser", rewritten(raw, KATEX_STYLE, KATEX), ".katex", count
    yield "KaTeX at build time", rewritten(by_katex.__getitem__, KATEX_STYLE), ".katex", count
    yield "No math", rewritten(lambda latex: ""), "math", 0


def visit(browser: Browser, server: Server, subject: Subject) -> Result:
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(f"({WATCH})({json.dumps(subject.selector)}, {subject.count})")
        session = context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", NETWORK)
        session.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWDOWN})
        server.sent.clear()
        page.goto(f"http://127.0.0.1:{server.server_port}{subject.address}")
        page.wait_for_function("window.setAt", polling=200)
        page.wait_for_load_state("networkidle")
        readable, ready, shift, errors = page.evaluate(RESULT)
    if errors:
        raise SystemExit(f"{subject.name}: {errors} formulas could not be set")
    sent = {address: size for address, size in server.sent.items() if not PICTURE.search(address)}
    search = sum(size for address, size in sent.items() if SEARCH.search(address))
    return Result((sum(sent.values()) - search) / 1000, search / 1000, readable, ready, shift)


def compare(browser: Browser, server: Server, subjects: list[Subject], runs: int) -> Result:
    """Print the medians, and their ratios to the first subject's, which are returned."""
    # The subjects take turns, so that a busy spell slows them all.
    rounds = [[visit(browser, server, subject) for subject in subjects] for _ in range(runs)]
    results = [Result(*map(median, zip(*own, strict=True))) for own in zip(*rounds, strict=True)]
    first = results[0]
    print("| | kB | Readable, s | Ready, s | Layout shift |\n|---|--:|--:|--:|--:|")
    for subject, found in zip(subjects, results, strict=True):
        print(
            f"| {subject.name} | {found.kilobytes:.0f} ({found.kilobytes / first.kilobytes:.2f}×) "
            f"| {found.readable:.2f} ({found.readable / first.readable:.2f}×) "
            f"| {found.ready:.2f} ({found.ready / first.ready:.2f}×) | {found.shift:.3f} |",
            flush=True,
        )
    return first


def methods(server: Server, address: str, page: str, npm: Path) -> Iterator[Subject]:
    for number, (name, text, selector, count) in enumerate(variants(page, npm)):
        server.pages[beside := address.replace("index.html", f"method-{number}.html")] = text
        yield Subject(name, beside, selector, count)


def heavy_pages(pages: dict[str, str]) -> Iterator[Subject]:
    """The derivation, then each English page that is a notebook or has a figure that moves."""
    heavy = (a for a, text in pages.items() if '.ipynb" download' in text or "figures.js" in text)
    for address in dict.fromkeys(["/derivation/index.html", *heavy]):
        if not address.startswith("/zh/"):
            name = address.removesuffix("index.html")
            yield Subject(name, address, "math", pages[address].count("</math>"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path, help="the folder of the built site")
    parser.add_argument("--runs", type=int, default=9, help="how many visits make a median")
    parser.add_argument("--only", choices=["methods", "pages"], help="print only this table")
    options = parser.parse_args()
    pages = {
        f"/{path.relative_to(options.site).as_posix()}": path.read_text(encoding="utf-8")
        for path in sorted(options.site.rglob("index.html"))
    }
    if "/derivation/index.html" not in pages:
        parser.error(f"{options.site} is not the built site: run `make build` first")

    with (
        tempfile.TemporaryDirectory() as npm,
        Server(options.site, Path(npm)) as server,
        sync_playwright() as playwright,
    ):
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium)
        if options.only != "pages":
            install_typesetters(Path(npm))
            counts = {address: len(FORMULA.findall(text)) for address, text in pages.items()}
            most = max(counts, key=counts.__getitem__)
            print(f"{most.removesuffix('index.html')} has the most formulas: {counts[most]}.\n")
            subjects = list(methods(server, most, pages[most], Path(npm)))
            ours = compare(browser, server, subjects, options.runs)
            print()
        if options.only != "methods":
            ours = compare(browser, server, list(heavy_pages(pages)), options.runs)
            print()
        server.shutdown()
    print(
        "Readable: the article is drawn, with every formula set and its font loaded.\n"
        "Ready: the page's scripts have run too.\n"
        f"kB leaves out pictures, and the {ours.search_kilobytes:.0f} kB of the search, "
        "which every page fetches afterwards."
    )


if __name__ == "__main__":
    main()
