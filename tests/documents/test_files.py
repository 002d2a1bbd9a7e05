import json
import re

import pytest

from derivation.documents.passages import passages
from derivation.documents.reports import check_passages
from tests.authoring import table
from tests.scratch import ROOT, python, write


def statuses(text, is_tex=False):
    found = check_passages(passages(text, range(1, 999), is_tex), seconds=None)
    return ", ".join(entry.finding.status for entry in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    table(r"""
$$(a+b)^2 = a^2 + b^2$$ | refuted
\[ y = (a+b)(a-b) = a^2 - b^2 = a^2 + b^2 \] | definition, proved, refuted
$$\log(2\sigma) = \log 2 + \log\sigma$$ | proved if
<!-- given: \sigma > 0 --> $$\log(2\sigma) = \log 2 + \log\sigma$$ | proved
<!-- given: a > 0 --> <!-- given: a < 0 --> $$\lvert a\rvert = -a$$ | proved
<!-- given: a > 0 --> <!-- given: --> $$\sqrt{a^2} = a$$ | proved if
<!-- given: a >> --> $$2a = a + a + a$$ | error, not checked
$$\log(pq) = \log p \log q$$ | refuted
$$x^2 + y^2 = 1$$ | not checked
Solve $$t^2 = 2t + 3$$ | not checked
$$2t + 1 = t + 2 \\ 2t = t + 1 \\ t = 1$$ | not checked, not checked, definition
$$(m-1)^2 = m^2 - 1 \\ (m+2)^2 = m^2 + 4$$ | refuted, refuted
$$2s = 4 \iff s = 2$$ | not checked, proved, not checked
$$\ell(\mu) = \mu^2$$ $$\frac{\partial\ell}{\partial\mu} = 2\mu$$ | definition, proved
$$\ell(\mu) = \mu^2$$ $$\frac{\partial\ell}{\partial\mu} = -2\mu$$ | definition, refuted
$$r = y - w$$ $$\frac{d}{dw} (r^2 + w) = 1$$ | definition, not checked
$$\frac{\partial L}{\partial w} = 0$$ | not checked
$$u = a + 1$$ $$u = \weird$$ $$2u = 2a + 2$$ | definition, definition, not checked
$$u = a + 1$$ $$u = a + 1$$ | definition, definition
$$\mathbb{E}[U^2] = \mathbb{E}[U]^2$$ | not checked
$$\mathbb{E}[u + v] = \mathbb{E}[u] + \mathbb{E}[v]$$ | proved
<!-- given: U random --> $$\mathbb{E}[UV] = V\,\mathbb{E}[U]$$ | not checked
<!-- given: U random --> $$\mathrm{Var}(2U) = 2\,\mathrm{Var}(U)$$ | refuted
With $A^T$: $$AB = BA$$ | not checked
For $A, B \in \mathbb{R}^{n \times n}$: $$(AB)^T = A^T B^T$$ | refuted
$$\sum_i (u_i + v_i) = \sum_i u_i + \sum_i v_i$$ | proved
$$\sum_{i=1}^n (x_i - \bar x)^2 = \sum_{i=1}^n x_i^2 - n\bar x^2$$ | proved if
$$a + a \overset{(3)}{=} 3a$$ | not checked
$$a^2 = a \cdot 1 + 0 \quad \text{if } a = 1$$ | not checked
$$2a = a + a, \qquad 3a = a + a$$ | proved, refuted
$$2(a+b) &= \left( a + a - \right. \\ &\left. - (-2b) \right) && \text{why}$$ | proved
$$\newcommand{\sq}[1]{\left(#1\right)^2} \sq{a+1} = \sq a + 2a + 1$$ | proved
$$\def\x{\x\x} \x = 1$$ | not checked
`$$1 = 2$$` <!-- $$1 = 2$$ --> It costs $5 = $6. $$1 = 1$$ | proved
$$\sin^2 z + \cos^2 z = 1$$ | undecided
Let $u = t^2$. $$\frac{d}{dt}(tu) = u$$ $$\frac{d}{dt}(tu) = 3u$$ | refuted, proved
Let $u = t^2$. $$\frac{\partial}{\partial t}(tu) = u$$ | not checked
Let $u = x^2$. $$\frac{d}{dx} u = 3x^2$$ where $u = x^3$. | proved
Let $y = wx + \epsilon$. $$\frac{d}{dw}(y - wx)^2 = 0$$ | not checked
We fit $y = wx + b$. $$\frac{d}{db}(y - wx - b)^2 = 2(y - wx - b)$$ | refuted
As $0 \in [a, b]$ and $0 \in \mathbb{R}^n$: $$1 = 1$$ | proved
When $ab = 0$ it is so. $$(a + b)^2 = a^2 + b^2$$ | refuted
$S \in \mathbb{R}^{n \times n}$ need not be symmetric. $$S^2 = S^\top S$$ | refuted
$c$ is a matrix eigenvalue. $$2c = c + c$$ | proved
$$0.05 \cdot 0.05 = 0.01$$ $$\frac{d}{dx}(0.01x^2) = 0.01x$$ | refuted, refuted
$$\frac{\partial}{\partial t}(tv) = v$$ where $v = \sin t$. | not checked
$$r = \weird{y_i}$$ $$\sum_{i=1}^n r = nr$$ | definition, not checked
$$r = 2s$$ $$s = y_i$$ $$\sum_{i=1}^n r = nr$$ | definition, definition, not checked
As $y = wx + \epsilon$: $$\frac{d}{dw}(y - wx)^2 = -2x(y - wx)$$ | proved
As $y = wx + \epsilon$: $$\frac{d}{dw}(y - wx)^2 = 2x(y - wx)$$ | refuted
$$f(x) = x^2$$ Now let $f(x) = x^3$. $$f'(x) = 2x$$ $$f'(x) = 3x^2$$ | definition, refuted, proved
$$f(x) = x^2$$ For $f(x) = x^3$, $$f'(x) = 2x$$ | definition, undecided
Let $A$ and $B$ be $n \times n$ matrices. $$AB = BA$$ | not checked
设 $A$、$B$ 均为 $n$ 阶矩阵。$$AB = BA$$ | not checked
Let $S \in \mathbb{R}^{n \times n}$ be symmetric. $$S^2 = S^\top S$$ | proved if
For $y \in \{0, 1\}$: $$y^2 + y = 2y$$ $$y^2 + y = 3y$$ | proved if, refuted
At $a = 0$ it is 1. $$(a + 1)^2 = a^2 + 1$$ | refuted
$$\sqrt{2\pi} = 2.507$$ $$\sqrt{2\pi} = 2.607$$ | not checked, refuted
$$z = wx$$ $$L = z^2$$ $$\frac{\partial L}{\partial z} = 2z$$ | definition, definition, proved
"""),
)
def test_what_is_said_of_each_step(text, expected):
    assert statuses(text) == expected


def test_an_endless_row_is_refused_and_the_file_goes_on():
    assert statuses("$$" + "a = a, " * 3000 + "$$ $$1 = 1$$") == "not checked, proved"


@pytest.mark.parametrize("step", [r"\sum_{i=1}^n r = n r", r"\prod_{i=1}^n r = r^n"])
def test_a_name_that_hides_an_index_is_no_constant(step):
    assert "proved" not in statuses(f"$$r = y_i - m$$ $${step}$$")
    assert statuses(f"$$r = y - m$$ $${step}$$") == "definition, proved"


def test_code_is_not_mathematics():
    assert statuses("````\n```\n$$1 = 2$$\n```\n````\n```math\n1 = 3\n```\n") == "refuted"
    hidden = "% $$1 = 2$$\n\\begin{verbatim}\n\\[1 = 2\\]\n\\end{verbatim}\n5\\% \\[1 = 1\\]"
    assert statuses(hidden, is_tex=True) == "proved"


NOTES = "平方\n\n$$\n(a+b)^2 &= a^2 + 2ab + b^2 \\\\\n&= a^2 + b^2\n$$\n"


def run(folder, *arguments):
    return python(folder, "-m", "derivation", "check", *arguments, PYTHONPATH=str(ROOT))


def test_a_file_gives_one_result_however_it_is_saved(tmp_path):
    cells = [
        {"cell_type": "code", "source": ["open('ran', 'w')\n", "'$$1 = 2$$'"]},
        {"cell_type": "markdown", "source": NOTES.splitlines(keepends=True)},
    ]
    files = {
        "a.md": NOTES,
        "b.MD": "\ufeff" + NOTES.replace("\n", " \r\n"),
        "c d.tex": NOTES.replace("\n", "\r"),
        "e.ipynb": json.dumps({"cells": cells}, indent=1),
    }
    done = run(write(tmp_path, files), *files)
    line = 1 + next(k for k, text in enumerate(files["e.ipynb"].split("\n")) if '"&=' in text)
    alarms = [row.partition(": refuted: ")[0] for row in done.stdout.split("\n") if ": ref" in row]
    assert alarms == ["a.md:5", "b.MD:5", "c d.tex:5", f"e.ipynb:{line}"]
    assert done.returncode == 1 and "8 steps: 4 proved" in done.stdout
    assert not (tmp_path / "ran").exists()


def test_a_file_that_cannot_be_read_is_named_and_the_others_are_checked(tmp_path):
    files = {"a.md": NOTES.encode("utf-16"), "b.ipynb": "{", "c.pdf": "", "d.md": NOTES}
    done = run(write(tmp_path, files), "gone.md", *files)
    for cause in "gone.md: error: no such", "UTF-8", "not a Jupyter notebook", ".tex", "d.md:5":
        assert cause in done.stdout
    assert done.returncode == 2


def test_strict_and_json(tmp_path):
    write(tmp_path, {"a.md": "$$y = 2a = a + a$$", "b.md": r"$$\sin^2 z + \cos^2 z = 1$$"})
    assert run(tmp_path, "--strict", "a.md").returncode == 0
    assert run(tmp_path, "--strict", "b.md").returncode == 1
    done = run(tmp_path, "--json", "a.md", "b.md")
    steps = json.loads(done.stdout)["steps"]
    assert [step["status"] for step in steps] == ["definition", "proved", "undecided"]
    assert done.returncode == 0


@pytest.mark.parametrize("page", ["your-notes.md", "your-notes.zh.md"])
def test_the_manual_shows_what_the_command_prints(page, tmp_path):
    text = (ROOT / "docs/reference" / page).read_text(encoding="utf-8")
    notes = re.search(r'(?s)title="notes.tex"\n(.*?)```', text)[1]
    shown = re.search(r"(?s)\$ derivation check notes.tex\n(.*?)```", text)[1]
    assert run(write(tmp_path, {"notes.tex": notes}), "notes.tex").stdout == shown
    write(tmp_path, {"notes.tex": notes.replace(r"\mu - y", r"y - \mu")})
    assert run(tmp_path, "--strict", "notes.tex").returncode == 0
