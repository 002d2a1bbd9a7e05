"""The Python behind a chain's lines is a program, however the module is laid out."""

import pytest
from bs4 import BeautifulSoup

from derivation import Chain, as_written
from tests.publishing.rendering import render
from tests.scratch import write

HEAD = "from sympy import Symbol\nfrom derivation import Chain, as_written\nunused = 0\n"
STEP = 'Chain(x + x).equals(2 * x, "add")'
LAYOUTS = {
    "with": f"with as_written():\n    unused = 1\n    # why\n    shown = {STEP}\n    unused = 2",
    "with, on one line": f"with as_written(): shown = {STEP}",
    "function": f"def make(x):\n    y = x\n    return {STEP}\nshown = make(x)",
    "decorated": f"@(lambda f: f)\ndef make():\n    return {STEP}\nshown = make()",
    "called far back": f"def make(x):\n    return {STEP}\nz = x\na = make(z)\nb = a\nshown = b",
    "wrapped": f"def f():\n    return {STEP}\ndef g():\n    return f()\nshown = g()",
    "method": f"class A:\n    def make(self):\n        return {STEP}\nshown = A().make()",
    "lambda": f"make = lambda x: {STEP}\nshown = make(x)",
    "loop": 'shown = Chain(x)\nfor k in (1, 2):\n    shown = shown.equals(x, f"step {k}")',
    "branch": f"if x is None:\n    pass\nelse:\n    shown = {STEP}",
    "try": f"try:\n    shown = {STEP}\nfinally:\n    pass",
    "semicolon": f"a = (1,\n  2); shown = {STEP}",
    "a string at the margin": 'with as_written():\n\tshown = Chain(x).equals(x, """a\nb""")',
    "a dictionary": f'def make():\n    return {STEP}\nd = {{}}\nd["a"] = make()\nshown = d["a"]',
}


def listing(folder, files):
    return render("::: chain course.shown", write(folder, files)).select_one("pre").text


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_listing_makes_its_chain_again(layout, tmp_path):
    module = f'{HEAD}x = Symbol("x")\n{LAYOUTS[layout]}\n'
    code, whole = listing(tmp_path, {"course.py": module}), {}
    exec(module, whole)
    names = {"Chain": Chain, "as_written": as_written, "Symbol": whole["Symbol"], "x": whole["x"]}
    exec(code, names)
    assert names["shown"].latex() == whole["shown"].latex() and "unused" not in code
    assert ("as_written" in code) == ("as_written" in LAYOUTS[layout])


def test_a_function_from_another_module_is_shown_with_its_call(tmp_path):
    files = {
        "tools.py": f"{HEAD}def make(x):\n    return {STEP}\n",
        "course.py": f"{HEAD}import tools\na = tools.make(Symbol('x'))\nb = a\nshown = b\n",
    }
    assert listing(tmp_path, files) == (
        "# course.py\na = tools.make(Symbol('x'))\nb = a\nshown = b\n\n"
        f"# tools.py\ndef make(x):\n    return {STEP}\n"
    )


def test_every_listing_of_our_site_compiles(site):
    pages = (BeautifulSoup(path.read_bytes(), "html.parser") for path in site.rglob("index.html"))
    sources = (source for page in pages for source in page.select(".chain-source"))
    listings = [pre.text for s in sources if "Python" in s.summary.text for pre in s.select("pre")]
    assert len(listings) > 100
    for code in listings:
        compile(code, "listing", "exec")
