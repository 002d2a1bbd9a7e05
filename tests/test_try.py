"""What the page try/ is told, and what the build gives it. tests/browser runs it in a browser."""

import gzip
import json
import re
import shutil

import pytest
from bs4 import BeautifulSoup

from derivation import InputError
from derivation.browser import MARK, answer, loss, respond, steps
from tests.browser.asked import DENSITIES, STEPS
from tests.scratch import ROOT, build, parse, write

needs_npm = pytest.mark.skipif(
    not (ROOT / "node_modules/pyodide").is_dir(), reason="without npm, no checker is built in"
)


def statuses(request):
    return [json.loads(row)["status"] for row in respond(json.dumps(request))]


@pytest.mark.parametrize(("asked", "expected"), STEPS, ids=lambda case: str(case)[:70])
def test_each_claim_gets_a_row(asked, expected):
    assert statuses(asked) == expected.split()


@pytest.mark.parametrize(("asked", "expected"), DENSITIES, ids=lambda case: str(case)[:70])
def test_a_density_gets_its_loss_or_is_refused(asked, expected):
    assert statuses(asked)[0] == expected


def test_what_stands_beside_a_step_is_not_dropped_in_silence():
    (row,) = steps(r"\sqrt{x^2} = x, \quad x > 0", "", "en")
    assert re.match(r"Not read: .*x > 0", row["notes"][-1])


def test_a_note_marks_its_formulas():
    (row,) = steps(r"\log(ab) = \log a + \log b", "a > 0", "zh")
    assert row["notes"][-1].split(MARK) == ["缺少条件：", "b > 0", ""]


def test_a_refusal_is_in_the_readers_language():
    (english,), (chinese,) = (steps("a + = b", "", language) for language in ("en", "zh"))
    assert "a term is missing" in english["details"][0]
    assert "缺少一项" in chinese["notes"][0] and not chinese["details"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_two_readings_are_typeset(language):
    (row,) = steps(r"1/2a = \frac{a}{2}", "a > 0", language)
    readings = row["notes"][0].split(MARK)[1::2]
    assert readings == [r"\frac{1}{2} a = \frac{a}{2}", r"\frac{1}{2 a} = \frac{a}{2}"]


def test_a_density_is_told_which_parameter_must_be_positive():
    asked = {"density": r"\frac{1}{2b} e^{-|y - m|/b}", "y": "y", "prediction": "m", "given": ""}
    (row,) = map(json.loads, respond(json.dumps({"task": "loss", "language": "zh", **asked})))
    assert row["notes"][-1].split(MARK) == ["缺少条件：", "b > 0", ""] and not row["details"]


def test_a_name_may_be_typed_with_its_variable():
    (row,) = answer("s", "=", "p (1 - p)", "p(z)(1 - p(z))", r"p := \frac{1}{1 + e^{-z}}", "en")
    assert row["status"] == "right"


def test_a_wrong_answer_does_not_give_the_solution_away():
    (row,) = answer(r"\frac{d}{dx} x^3", "=", "3x^2", "x", "", "en")
    assert row["status"] == "mistaken" and "3 x" not in json.dumps(row)
    with pytest.raises(InputError, match="two ways") as refusal:
        list(answer("s", "=", r"\frac{7}{2x}", "7/2x", "x > 0", "en"))
    assert "solution" in str(refusal.value)


def test_the_plot_is_of_the_loss_within_the_range_of_the_prediction():
    rows = loss(r"\frac{m^y e^{-m}}{y!}", "y", "m", "m > 0\ny \\in \\mathbb{N}_0", "en")
    curves = next(row["curves"] for row in rows if row["status"] == "plot")
    own, squared = dict(curves["own"]), dict(curves["squared"])
    assert min(own) > 0 and own[1] == squared[1] == 0
    assert (own[2], squared[2]) == pytest.approx((0.30685282, 0.5))  # 1 − log 2


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        ("2x", "right"),
        ("$f' = x + x$", "right"),
        (r"\sum_{i=1}^2 x", "right"),
        ("x", "mistaken"),
        ("2t", "refused"),
        ("x > 0", "refused"),
        ("2x = 0", "refused"),
        (r"\frac{d}{dx} (x \cdot x)", "restated"),
        (r"\frac{d}{dx} x^2 + 0", "restated"),
    ],
)
def test_an_answer_is_any_equal_formula(typed, status):
    asked = {"question": r"\frac{d}{dx} x^2", "relation": "=", "solution": "2x", "answer": typed}
    asked |= {"given": "", "language": "en"}
    assert statuses({"task": "answer", **asked}) == [status]


@pytest.mark.parametrize("typed", ["RSS", r"\mathrm{RSS}", r"y^\top y", r"\|\mathbf{y}\|^2"])
def test_an_answer_needs_no_fonts(typed):
    given = "\n".join([r"\boldsymbol{y} \in \mathbb{R}^n", r"\mathrm{RSS} := \|\boldsymbol{y}\|^2"])
    (row,) = answer("S", "=", r"\sum_{i=1}^n \boldsymbol{y}_i^2", typed, given, "en")
    assert row["status"] == "right"


@needs_npm
def test_the_download_is_at_most_11_megabytes(site):
    files = [path for name in ("checker", "try") for path in (site / "assets" / name).rglob("*.*")]
    sent = (p.read_bytes() if p.suffix == ".bin" else gzip.compress(p.read_bytes()) for p in files)
    assert 5e6 < sum(map(len, sent)) <= 11e6


@needs_npm
@pytest.mark.parametrize("language", [".", "zh"])
def test_each_listed_exercise_takes_an_answer_before_its_solution(site, language):
    listed = re.findall(r" \w+\.(exercise_\w+):", (ROOT / "mkdocs.yml").read_text("utf-8"))
    solutions = [
        step["id"]
        for path in (site / language).glob("*/index.html")
        if 'class="answer"' in (html := path.read_text("utf-8"))
        for step in BeautifulSoup(html, "html.parser").select("form.answer + details .step")
    ]
    assert listed
    for name in listed:
        assert any(anchor.startswith(name.replace("_", "-")) for anchor in solutions), name


def test_without_npm_the_build_and_the_page_say_what_to_install(tmp_path):
    for name in "hooks", "theme", "assets":
        shutil.copytree(ROOT / "docs" / name, tmp_path / "docs" / name)
    page = re.sub(r"\]\(.*?\)", "]", (ROOT / "docs/try.md").read_text("utf-8"))
    config = f"INHERIT: {(ROOT / 'mkdocs.yml').as_posix()}\nplugins: [derivation]\nnav: [index.md]"
    result = build(write(tmp_path, {"mkdocs.yml": config, "docs/index.md": page}))
    assert result.returncode == 0 and result.stdout.count("install Node.js") == 1, result.stdout
    article = parse(tmp_path / "site").article
    assert "install Node.js" in article.text and not article.select("script")
    assert len(article.select("fieldset[disabled]")) == 2
