"""The Markdown sources: no typed formulas, two languages in step, and examples that run."""

import contextlib
import io
import re
from collections import Counter
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

import derivation
from derivation.publishing.rendering.delimiters import INLINE_MATH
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
    [("README.md", 1), ("docs/reference/check-your-own.md", 9), ("docs/atlas/your-own.md", 4)],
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
        assert len(re.findall(rf"(?m)^\| \[[^]]*\]\({page}\.md#", table)) == len(entries)


def test_every_page_has_a_description_of_its_own_in_its_language(site):
    descriptions = {
        path.parent.relative_to(site): BeautifulSoup(path.read_bytes(), "html.parser").select_one(
            "meta[name=description]"
        )["content"]
        for path in site.rglob("index.html")
    }
    uses = Counter(descriptions.values())
    assert [str(page) for page, text in descriptions.items() if uses[text] > 1] == []
    for page, text in descriptions.items():
        assert bool(re.search("[一-鿿]", text)) == ("zh" in page.parts), page


@pytest.mark.parametrize(
    ("folder", "title"), [("", "Why the squared loss?"), ("zh", "为什么是平方损失？")]
)
def test_a_home_page_has_the_name_of_the_site_for_its_title(site, folder, title):
    assert f"<title>{title}</title>" in read(site / folder / "index.html")


def test_both_glossaries_link_to_the_same_places():
    english, chinese = (
        re.findall(r"\]\((.*?)\)", read(DOCS / file)) for file in ("glossary.md", "glossary.zh.md")
    )
    assert english == chinese and len(english) > 100


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ("index.md", ["*residual* is", "$J$ is half the sum", "arg max means", "natural log"]),
        ("index.zh.md", ["叫作**残差**", "$J$ 是残差平方和的一半", "arg max 表示", "自然对数"]),
        ("derivation.md", ["or i.i.d.", "transpose", "natural logarithm", "Gaussian", "(OLS)"]),
        ("derivation.zh.md", ["记作 i.i.d.", "转置", "自然对数", "高斯分布", "均方误差"]),
    ],
)
def test_the_first_pages_explain_their_notation(page, words):
    prose = " ".join(read(DOCS / page).partition("\n# ")[2].split())
    assert [word for word in words if word not in prose] == []
