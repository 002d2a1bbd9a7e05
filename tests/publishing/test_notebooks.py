"""The notebook pages of the real site."""

import json
import re
from copy import copy
from functools import cache
from urllib.parse import unquote
from xml.etree import ElementTree

import jupytext
import nbclient
import pytest

from tests.scratch import ROOT, parse

SOURCES = ROOT / "docs" / "notebooks"
NAMES = sorted({path.name.split(".")[0] for path in SOURCES.glob("*.md")})


def cells(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


@cache
def source(name, language=""):
    return jupytext.read(SOURCES / (f"{name}.{language}.md" if language else f"{name}.md"))


def labels(svg):
    texts = ElementTree.parse(svg).iterfind(".//{*}text")
    return [" ".join("".join(text.itertext()).split()) for text in texts]


@pytest.fixture(
    scope="module", params=[(n, lang) for n in NAMES for lang in ("", "zh")], ids="-".join
)
def built(request, site):
    """A notebook's source, its folder in the site, and its page."""
    name, language = request.param
    folder = site / language / "notebooks" / name
    return source(name, language), folder, parse(folder)


@pytest.mark.parametrize("name", NAMES)
def test_both_languages_run_the_same_code(name):
    english, chinese = source(name), source(name, "zh")
    assert cells(english, "code")
    assert cells(english, "code") == cells(chinese, "code")
    assert [c.cell_type for c in english.cells] == [c.cell_type for c in chinese.cells]
    assert all(re.search("[一-鿿]", text) for text in cells(chinese, "markdown"))


@pytest.mark.parametrize("path", sorted(SOURCES.glob("*.md")), ids=lambda path: path.name)
def test_no_displayed_formula_is_typed(path):
    assert not re.search(r"\$\$|\\\[|\\begin", "".join(cells(jupytext.read(path), "markdown")))


def test_the_page_shows_every_cell_and_not_the_raw_source(built):
    original, _, page = built
    shown = [code.get_text().strip() for code in page.select("article .highlight code")]
    assert shown == cells(original, "code")
    assert "kernelspec" not in page.article.get_text()


def test_cells_ran_without_warnings(built):
    outputs = built[2].select(".cell-output, article table")
    assert outputs
    assert not re.search("Warning|Traceback|<Figure|<matplotlib", str(outputs))


def test_math_is_typeset_in_prose_and_in_outputs(built):
    article = copy(built[2].article)
    assert article.select("p math") and article.select(".cell-output math")
    for tag in article.select("code, math"):
        tag.extract()
    assert "$" not in article.get_text()


def test_the_page_brings_no_styles_or_scripts_of_its_own(built, site):
    _, folder, page = built
    assert not page.select("article style, article script")
    assert (folder / "index.html").stat().st_size < 100_000
    assert not page.select("script[src*='//'], link[rel=stylesheet][href*='//']")


def test_the_contents_lead_to_the_headings(built):
    page = built[2]
    headings = [heading["id"] for heading in page.select("article h2")]
    assert headings and all(headings) and len(set(headings)) == len(headings)
    contents = page.select(".md-sidebar--secondary a")
    assert [unquote(link["href"][1:]) for link in contents] == headings


def test_links_lead_to_pages_in_the_same_language(built):
    _, folder, page = built
    links = [a["href"] for a in page.select("article p a:not([download])")]
    assert links
    for link in links:
        target = (folder / link.partition("#")[0]).resolve()
        html = (target / "index.html").read_text(encoding="utf-8")
        assert f'<html lang="{page.html["lang"]}"' in html, link


def test_plots_are_files_with_their_room_reserved(built):
    _, folder, page = built
    assert page.select("article img")
    for image in page.select("article img"):
        svg = ElementTree.parse(folder / image["src"]).getroot()
        for side in "width", "height":
            points = float(svg.get(side).removesuffix("pt"))
            assert int(image[side]) == pytest.approx(points * 96 / 72, abs=0.5)


@pytest.mark.parametrize("name", NAMES)
def test_chinese_outputs_have_no_english_but_names(name, site):
    folder = site / "zh" / "notebooks" / name
    shown = [text for svg in folder.glob("*.svg") for text in labels(svg)]
    shown += [tag.text for tag in parse(folder).select("article th, .cell-output mtext")]
    shown = [text for text in shown if not text.startswith("出处")]  # a book keeps its title
    names = {"derivation", "statsmodels", "exact_least_squares", "Huber", "sigmoid"}
    columns = {"selfLR", "lncoins", "physlm", "disea"}
    assert re.search("[一-鿿]", "".join(shown))
    assert set(re.findall(r"\w*[a-z]{4}\w*", " ".join(shown), re.ASCII)) <= names | columns


def test_each_page_has_its_own_description(site):
    folders = [site / language / "notebooks" / n for n in NAMES for language in ("", "zh")]
    found = {parse(f).select_one("meta[name=description]")["content"] for f in [site, *folders]}
    assert len(found) == len(folders) + 1


def test_the_page_says_how_to_open_its_download(built):
    article = built[2].article
    assert f"jupyter lab {article.select_one('a[download]')['href']}" in article.text


def test_the_download_is_this_notebook(built):
    original, folder, page = built
    path = folder / page.select_one("a[download]")["href"]
    assert json.loads(path.read_bytes())["metadata"]["kernelspec"]["name"] == "python3"
    downloaded = jupytext.read(path)
    assert cells(downloaded, "code") == cells(original, "code")
    prose = cells(downloaded, "markdown")
    assert prose[0].splitlines()[0] == cells(original, "markdown")[0].splitlines()[0]
    assert ".md" not in "".join(prose) and not cells(downloaded, "raw")


@pytest.mark.parametrize("name", NAMES)
def test_the_download_runs_outside_the_project(name, site, tmp_path):
    """In a kernel of its own, too: on the site it shares one."""
    downloaded = jupytext.read(site / "notebooks" / name / f"{name}.ipynb")
    assert "image/svg+xml" in json.dumps(nbclient.execute(downloaded, cwd=str(tmp_path)))
