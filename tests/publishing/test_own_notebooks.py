"""Notebooks in a teacher's site."""

import json
import os
import re
from html import unescape
from xml.etree import ElementTree

import nbformat
import psutil
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.scratch import CONFIG, ROOT, build, parse, serve, write

HEADER = "---\njupyter:\n  kernelspec: {display_name: P, language: python, name: python3}\n---\n\n"
JUPYTER = CONFIG + "  - mkdocs-jupyter: {execute: true, allow_errors: false}\n"
TWO_LANGUAGES = """  - i18n:
      docs_structure: suffix
      languages: [{locale: en, name: English, default: true}, {locale: zh, name: 中文}]
"""
NOT_RUN = "has not run yet"
SVG = '<svg width="30pt" height="15pt"><text>income</text><text>kept</text></svg>'


def notebook(prose, *code):
    return HEADER + prose + "\n" + "".join(f"\n```python\n{cell}\n```\n" for cell in code)


def ipynb(*cells):
    kernel = {"display_name": "P", "language": "python", "name": "python3"}
    return nbformat.writes(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}))


def sharing(text):
    return text.replace("jupyter:\n", "jupyter:\n  share_kernel: true\n")


def with_words(text, words):
    return text.replace("---\n", f"---\nwords: {json.dumps(words, ensure_ascii=False)}\n", 1)


def printed(folder):
    return [tag.text for tag in parse(folder).select(".cell-output pre")]


def test_a_failing_cell_fails_the_build_under_the_sites_own_settings(tmp_path):
    config = (ROOT / "mkdocs.yml").read_text(encoding="utf-8")
    settings = re.search(r"  - mkdocs-jupyter:\n(?:    .*\n)+", config)[0]
    files = {"docs/index.md": "# Home", "docs/notebooks/bad.md": notebook("# Bad", "1 / 0")}
    result = build(write(tmp_path, {"mkdocs.yml": CONFIG + settings, **files}))
    assert result.returncode != 0
    assert re.search(r"notebooks/bad\.md.*ZeroDivisionError: division by zero", result.stdout, re.S)


def test_only_math_is_typeset(several):
    article = parse(several[0] / "math").article
    formulas = [tag.get_text() for tag in article.select("annotation")]
    assert formulas == ["a<b_1", "w^2", r"\displaystyle \frac{q}{2}"]
    assert "From $5 to $6, $u$, $v$ and" in article.get_text()
    assert article.select_one(".cell-output pre").get_text() == "$p$ <b>"
    assert [heading["id"] for heading in article.select("h2")] == ["似然", "似然-2"]
    assert (several[0] / "math" / article.select_one("a[download]")["href"]).is_file()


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


@pytest.fixture(scope="module")
def several(tmp_path_factory):
    """One site for many cases, since each build must first import Jupyter."""
    state = (
        "import atexit, os\natexit.register(os.write, 2, b'chatter as the kernel ends')\n"
        "print(os.getpid(), 'left' in globals())\nleft = "
    )
    picture = (
        "import io, PIL.Image, IPython.display as d\n"
        "PIL.Image.new('RGB', (80, 40)).save(data := io.BytesIO(), 'png')\n"
        "d.Image(data.getvalue(), retina=True)"
    )
    outputs = (
        f"from IPython.display import SVG\nSVG({SVG!r})",
        "from derivation import Chain\nChain(1).equals(1, 'plain')",
        picture,
    )
    words = {"income": "收入 <&>", "plain": r"显然 100% \x_{"}
    english = sharing(notebook("# Outputs", *outputs))
    files = {
        "mkdocs.yml": JUPYTER + TWO_LANGUAGES + "  - search\n",
        "docs/index.md": english,
        "docs/index.zh.md": "\ufeff" + with_words(english, words).replace("\n", "\r\n"),
    }
    prose = "From \\$5 to \\$6, \\$u\\$, `$v$` and $a<b_1$.\n\n$$w^2$$\n\n## 似然\n\n## 似然"
    files["docs/math.md"] = files["docs/math.zh.md"] = sharing(
        notebook(prose, 'print("$p$ <b>")', "import sympy\nsympy.Symbol('q') / 2")
    )
    for name in "a", "b", "alone":
        text = notebook(f"# {name} 中文", state + repr(name))
        for ending in ".md", ".zh.md":
            files[f"docs/{name}{ending}"] = text if name == "alone" else sharing(text)
    folder = write(tmp_path_factory.mktemp("several"), files)
    result = build(folder)
    assert result.returncode == 0, result.stdout
    return folder / "site", result.stdout


def test_a_clean_build_prints_only_what_mkdocs_says(several):
    said = [line.split()[:3] for line in several[1].splitlines()]
    assert said == [["INFO", "-", word] for word in ("Cleaning", "Building", "Documentation")]


def test_a_kernel_that_dies_is_quoted(tmp_path):
    files = {
        "mkdocs.yml": JUPYTER,
        "docs/index.md": notebook("# Run", "1"),
        "docs/ipykernel_launcher.py": "raise SystemExit('no ' + 'launcher here')",
    }
    result = build(write(tmp_path, files))
    assert result.returncode and "index.md" in result.stdout and "no launcher here" in result.stdout


def test_notebooks_share_a_kernel_only_if_they_say_so_and_never_a_variable(several):
    a, b, alone = (printed(several[0] / name)[0].split() for name in ("a", "b", "alone"))
    assert a[0] == b[0] != alone[0]
    assert a[1] == b[1] == alone[1] == "False"
    assert not psutil.pid_exists(int(a[0])) and not psutil.pid_exists(int(alone[0]))


def test_a_translation_words_the_labels_and_the_reasons(several):
    def shown(folder):
        texts = ElementTree.parse(folder / "index-1.svg").iterfind("{*}text")
        reason = "".join(tag.text for tag in parse(folder).select("mtext"))
        return [text.text for text in texts], " ".join(reason.split())

    assert shown(several[0]) == (["income", "kept"], "checked: plain")
    assert shown(several[0] / "zh") == (["收入 <&>", "kept"], r"已检验：显然 100% \x_{")


def test_a_picture_has_its_room_reserved(several):
    sizes = [(i["src"], i["width"], i["height"]) for i in parse(several[0]).select("article img")]
    assert sizes == [("index-1.svg", "40", "20"), ("index-2.png", "40", "20")]


def test_a_server_that_does_not_reload_waits_for_each_notebook_and_names_its_fault(tmp_path):
    cases = {
        "a.md": (sharing(notebook("# A", "import os; os._exit(1)")), "a.md: Kernel died"),
        "b.md": (sharing(notebook("# B", "print('answer', 6 * 7)")), "answer 42"),
        "c.md": (
            with_words(sharing(notebook("# C")), {"gone": "无"}),
            'c.md: no output has the label "gone"',
        ),
        "d.md": (notebook("# D").replace("python3", "mine"), "d.md: there is no kernel named mine"),
        "e.ipynb": ("{", "e.ipynb: it cannot be read as a notebook"),
        "f.md": (sharing(notebook(r"$\sigmaa$")), "f.md: bad LaTeX"),
    }
    files = {f"docs/{name}": text for name, (text, _) in cases.items()}
    with serve(write(tmp_path, {"mkdocs.yml": JUPYTER, **files}), "--no-livereload") as server:
        for name, (_, expected) in cases.items():
            assert expected in unescape(server.wait_for("<article", f"{name[0]}/"))


def test_math_in_an_ipynb_is_typeset(tmp_path):
    prose = r"""# The $L_2$ norm

$a*b*c$, \(d_1\), \\(e\\), $\R$ and $f +
g$ cost \$5 or $6. `$code$` ![Plot of $h$](plot.svg)

$$ i*j*k $$

\begin{align} l &= m \\ n &= o \end{align}

> \[
> p
> \]

| $q(r|s)$ | kept |
|---|---|

```json
$fenced$

\(too\)
```

## Part $t$
"""
    shown = [{"text/latex": "$u^2$"}, {"text/markdown": "*So* $v$"}, {"text/plain": "$text$"}]
    code = new_code_cell("'$source$'", outputs=[new_output("display_data", d) for d in shown])
    config = CONFIG.replace("derivation", r"derivation: {macros: {R: '\mathbb{R}'}}")
    saved = "\ufeff" + ipynb(new_markdown_cell(prose), code).replace("\n", "\r\n")
    result = build(
        write(tmp_path, {"mkdocs.yml": config + "  - mkdocs-jupyter\n", "docs/index.ipynb": saved})
    )
    assert result.returncode == 0, result.stdout
    page = parse(tmp_path / "site")
    formulas = ["".join(tag.text.split()) for tag in page.article.select("annotation")]
    align = r"\begin{align}l&=m\\n&=o\end{align}"
    assert formulas == rf"L_2 a*b*c d_1 e \R f+g i*j*k {align} p q(r|s) t u^2 v".split()
    assert [tag.text for tag in page.select(".typed .step-kind")] == ["not checked"] * 3
    for text in "$5 or $6", "$code$", "kept", "$fenced$", r"\(too\)", "$source$", "$text$":
        assert text in page.article.text
    assert page.article.img["alt"] == "Plot of $h$"
    assert [tag["id"] for tag in page.select("h1[id], h2[id]")] == ["the-l_2-norm", "part-t"]
    assert "$" not in page.title.text + page.select_one(".md-nav--secondary").text
    assert not page.select("script[data-mkdocs-jupyter-mathjax], script[src*=mathjax]")


def test_the_options_of_mkdocs_jupyter_are_followed(tmp_path):
    options = "execute: true, execute_include: [run.ipynb], custom_mathjax_url: own.js"
    cells = new_markdown_cell("---\ntitle: Given\n---\nOn $x$."), new_code_cell("print(6 * 7)")
    files = dict.fromkeys(["docs/run.ipynb", "docs/index.ipynb"], "\ufeff" + ipynb(*cells))
    files["mkdocs.yml"] = CONFIG + f"  - mkdocs-jupyter: {{{options}}}\n"
    result = build(write(tmp_path, files))
    assert result.returncode == 0, result.stdout
    run, unrun = parse(tmp_path / "site/run"), parse(tmp_path / "site")
    assert [tag.text.strip() for tag in run.select(".jp-OutputArea-output")] == ["42"]
    assert not unrun.select(".jp-OutputArea-output") and run.title.text.startswith("Given")
    loader = run.select_one("script[data-mkdocs-jupyter-mathjax]")
    assert "own.js" in loader["data-mkdocs-jupyter-mathjax"] and not run.math


def test_an_option_that_would_lose_the_outputs_is_refused(tmp_path):
    config = CONFIG + "  - mkdocs-jupyter: {markdown_cell_processor: mkdocs}\n"
    result = build(write(tmp_path, {"mkdocs.yml": config, "docs/index.md": "# Home"}))
    assert result.returncode and "Remove that option" in result.stdout


def test_an_ipynb_follows_the_modules_that_it_imports(tmp_path):
    cell = new_code_cell("%time from helper import value\nprint('answer', value, open('n').read())")
    files = {"mkdocs.yml": JUPYTER, "docs/index.ipynb": ipynb(cell), "docs/n": "beside"}
    with serve(write(tmp_path, files)) as server:
        server.wait_for("ModuleNotFoundError")
        write(tmp_path, {"helper.py": "value = 1\n"})
        server.wait_for("answer 1 beside")
        write(tmp_path, {"helper.py": "value = 2\n"})
        server.wait_for("answer 2 beside")
    assert not (tmp_path / ".cache").exists()  # so a later build cannot be stale either


def test_a_server_shows_the_page_before_its_notebook_has_run(tmp_path):
    endless = (
        "import os, time\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\ntime.sleep(999)"
    )
    files = {"mkdocs.yml": JUPYTER, "docs/index.md": notebook("# Slow\n\nOn $x$.", endless)}
    with serve(write(tmp_path, files)) as server:
        article = BeautifulSoup(server.wait_for(NOT_RUN), "html.parser").article
        assert article.math and "time.sleep(999)" in article.text
        kernel = int(server.until((tmp_path / "pid").read_text, "a running kernel"))

        write(tmp_path, {"docs/index.md": notebook("# Quick", "print('answer', 6 * 7)")})
        assert NOT_RUN not in server.wait_for("answer 42")
        server.until(lambda: not psutil.pid_exists(kernel), "the end of the needless run")
