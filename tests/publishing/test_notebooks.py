import json
import os
import re
from urllib.parse import unquote

import jupytext
import pytest
from bs4 import BeautifulSoup
from PIL import Image

from tests.scratch import CONFIG, ROOT, build, python, serve, write

SOURCES = ROOT / "docs" / "notebooks"
NAMES = sorted({path.name.split(".")[0] for path in SOURCES.glob("*.md")})
HEADER = "---\njupyter:\n  kernelspec: {display_name: P, language: python, name: python3}\n---\n\n"
JUPYTER = CONFIG + "  - mkdocs-jupyter: {execute: true, allow_errors: false}\n"
TWO_LANGUAGES = """  - i18n:
      docs_structure: suffix
      languages: [{locale: en, name: English, default: true}, {locale: zh, name: 中文}]
"""


def cells(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def source(name, language=""):
    return jupytext.read(SOURCES / f"{name}{'.zh' * bool(language)}.md")


def notebook(prose, *code):
    return HEADER + prose + "\n" + "".join(f"\n```python\n{cell}\n```\n" for cell in code)


def parse(folder):
    return BeautifulSoup((folder / "index.html").read_text(encoding="utf-8"), "html.parser")


@pytest.fixture(params=[(n, lang) for n in NAMES for lang in ("", "zh")], ids="-".join)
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
    article = built[2].article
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
        assert parse(target).html["lang"] == page.html["lang"], link


def test_plots_are_files_with_their_room_reserved(built):
    _, folder, page = built
    assert page.select("article img")
    for image in page.select("article img"):
        width, height = Image.open(folder / image["src"]).size
        assert (int(image["width"]), int(image["height"])) == pytest.approx(
            (width / 2, height / 2), abs=1.5
        )


def test_the_download_is_this_notebook(built):
    original, folder, page = built
    path = folder / page.select_one("a[download]")["href"]
    assert json.loads(path.read_bytes())["metadata"]["kernelspec"]["name"] == "python3"
    downloaded = jupytext.read(path)
    assert cells(downloaded, "code") == cells(original, "code")
    prose = cells(downloaded, "markdown")
    assert prose[0].splitlines()[0] == cells(original, "markdown")[0].splitlines()[0]
    assert ".md" not in "".join(prose)


@pytest.mark.parametrize("name", NAMES)
def test_the_download_runs_outside_the_project(name, site, tmp_path):
    write(tmp_path, {"it.ipynb": (site / "notebooks" / name / f"{name}.ipynb").read_bytes()})
    result = python(
        tmp_path, "-m", "nbconvert", "--execute", "--to=notebook", "--inplace", "it.ipynb"
    )
    assert result.returncode == 0, result.stdout
    assert "image/png" in (tmp_path / "it.ipynb").read_text(encoding="utf-8")


def test_a_failing_cell_fails_the_build_under_the_sites_own_settings(tmp_path):
    config = (ROOT / "mkdocs.yml").read_text(encoding="utf-8")
    settings = re.search(r"  - mkdocs-jupyter:\n(?:    .*\n)+", config)[0]
    files = {"docs/index.md": "# Home", "docs/notebooks/bad.md": notebook("# Bad", "1 / 0")}
    result = build(write(tmp_path, {"mkdocs.yml": CONFIG + settings, **files}))
    assert result.returncode != 0
    assert re.search(r"notebooks/bad\.md.*ZeroDivisionError: division by zero", result.stdout, re.S)


def test_only_math_is_typeset(tmp_path):
    prose = "From \\$5 to \\$6, \\$u\\$, `$v$` and $a<b_1$.\n\n$$w^2$$\n\n## 似然\n\n## 似然"
    text = notebook(prose, 'print("$p$ <b>")', "import sympy\nsympy.Symbol('q') / 2")
    result = build(write(tmp_path, {"mkdocs.yml": JUPYTER, "docs/index.md": text}))
    assert result.returncode == 0, result.stdout
    article = parse(tmp_path / "site").article
    formulas = [tag.get_text() for tag in article.select("annotation")]
    assert formulas == ["a<b_1", "w^2", r"\displaystyle \frac{q}{2}"]
    assert "From $5 to $6, $u$, $v$ and" in article.get_text()
    assert article.select_one(".cell-output pre").get_text() == "$p$ <b>"
    assert [heading["id"] for heading in article.select("h2")] == ["似然", "似然-2"]
    assert (tmp_path / "site" / article.select_one("a[download]")["href"]).is_file()


def test_a_server_runs_a_notebook_again_only_when_its_code_changes(tmp_path):
    runs = tmp_path / "runs"
    count = f"with open({str(runs)!r}, 'a') as log:\n    log.write('x')"
    text = notebook("# Run", count, "import outer\nprint('answer', outer.value)")
    files = {
        "mkdocs.yml": JUPYTER + TWO_LANGUAGES,
        "docs/outer.py": "from inner import value\n",
        "inner.py": "value = 41\n",
        **{f"docs/index{ending}": "# Home" for ending in (".md", ".zh.md")},
        "docs/run.md": text,
        "docs/run.zh.md": text.replace("# Run", "# 运行"),
    }
    files["mkdocs.yml"] = files["mkdocs.yml"].replace(
        "execute: true", "execute: true, include: ['*.md']"
    )
    with serve(write(tmp_path, files)) as server:
        assert 'id="运行"' in server.wait_for("answer 41", "zh/run/")
        assert runs.read_text() == "x"  # the translation shows the same run

        write(tmp_path, {"docs/index.zh.md": "# Home\n\nEdited prose."})
        server.wait_for("Edited prose.", "zh/")
        server.wait_for("answer 41", "zh/run/")
        assert runs.read_text() == "x"

        # The same length and the same second: all that Python's bytecode cache looks at.
        module = tmp_path / "inner.py"
        second, edited = (
            int(module.stat().st_mtime),
            write(tmp_path, {"new": "value = 42\n"}) / "new",
        )
        os.utime(edited, (second, second + 0.5))
        edited.replace(module)
        server.wait_for("answer 42", "run/")
        server.wait_for("answer 42", "zh/run/")

        write(tmp_path, {"inner.py": "value = 1 / 0\n"})
        server.wait_for("ZeroDivisionError", "zh/run/")
        write(tmp_path, {"inner.py": "value = 43\n"})
        server.wait_for("answer 43", "zh/run/")

        write(tmp_path, {"docs/run.zh.md": text.replace("'answer'", "'答案'")})
        server.wait_for("答案 43", "zh/run/")
        server.wait_for("answer 43", "run/")
