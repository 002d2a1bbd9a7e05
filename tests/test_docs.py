"""The Markdown sources: no typed formulas, two languages in step, and examples that run."""

import contextlib
import io
import re
from itertools import pairwise

import pytest

import derivation
from derivation.publishing.typeset import INLINE_MATH
from tests.scratch import ROOT

DOCS = ROOT / "docs"
PAGES = sorted(DOCS.rglob("*.md"))
ENGLISH = [page for page in PAGES if not page.name.endswith(".zh.md")]
FENCE = re.compile(r"^```(\w*)[^\n]*\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def read(page):
    return page.read_text(encoding="utf-8")


def name(page):
    return str(page.relative_to(DOCS))


def typed_formulas(text):
    """Displayed math, and inline math that is more than symbols or a simple condition."""
    prose = re.sub(r"`[^`]*`", "", FENCE.sub("", text))
    inline = re.findall(INLINE_MATH, prose) + re.findall(r"\\\((.+?)\\\)", prose)
    heavy = re.compile(r"\\(d?frac|sum|prod|int|exp|displaystyle)|=.{12}|=.*\w.*[-+]")
    alone = re.findall(r"(?m)^\n\s*\$[^$\n]+\$\s*\n$", prose)
    displayed = re.findall(r"\$\$|\\\[|\\begin\{|<math", prose)
    return displayed + alone + [latex for latex in inline if heavy.search(latex)]


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_no_formula_is_typed_into_markdown(page):
    assert typed_formulas(read(page)) == []


@pytest.mark.parametrize(
    "text", ["$$J$$", r"\[J\]", r"a $\sum_i y_i$", "so $y = a + b$", "a\n\n$J$\n\nb"]
)
def test_a_typed_formula_would_be_found(text):
    assert typed_formulas(text)


@pytest.mark.parametrize("page", ENGLISH, ids=name)
def test_both_languages_show_the_same_chains_figures_and_code(page):
    def skeleton(text):
        shown = re.findall(
            r"(?m)^\s*(::: .*|--8<-- .*)|(:formula\[.*?\])", text.replace(".zh.md", ".md")
        )
        return shown, FENCE.findall(text)

    assert skeleton(read(page)) == skeleton(read(page.with_suffix(".zh.md")))


@pytest.mark.parametrize(
    ("page", "fewest"),
    [("README.md", 1), ("docs/reference/check-your-own.md", 3), ("docs/atlas/your-own.md", 3)],
)
def test_the_examples_print_what_the_page_shows(page, fewest):
    blocks, names = [*FENCE.findall(read(ROOT / page)), ("", "")], {}
    examples = [(code, after) for (kind, code), after in pairwise(blocks) if kind == "python"]
    assert len(examples) >= fewest
    for code, (kind, shown) in examples:
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                exec(code, names)
            except (derivation.StepError, derivation.InputError) as error:
                print(f"{type(error).__name__}: {error}")
        assert output.getvalue() == (shown if kind == "text" else "")


def test_the_reference_has_every_public_name():
    listed = re.findall(r"::: api (\w+)", read(DOCS / "reference/api.md"))
    assert sorted(listed) == sorted(derivation.__all__)


def test_the_atlas_table_has_a_row_for_every_entry():
    table = read(DOCS / "atlas/index.md")
    for page in ("robust", "classes", "counts", "variance", "priors"):
        entries = [
            h
            for h in re.findall(r"(?m)^## (.*)", read(DOCS / f"atlas/{page}.md"))
            if "Why" not in h
        ]
        assert table.count(f"]({page}.md#") == len(entries)
