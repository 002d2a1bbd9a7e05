"""The checker in the browser: the real worker, beside CPython."""

import json
import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from derivation.browser import respond
from tests.browser import faults
from tests.browser.asked import DENSITIES, STEPS
from tests.browser.reader import DESKTOP, LANGUAGES, PHONE, Reader, in_each_language

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("try")]
STEP_FORM, LOSS_FORM = "form[data-task=steps]", "form[data-task=loss]"
ASK = """async request => {
    const { ask } = await import(new URL("../assets/try/checker.js", location));
    const rows = [];
    await ask(request, { onProgress() {}, onReady() {}, onRow: row => rows.push(row) });
    const formulas = await import(new URL("../assets/try/formulas.js", location));
    await formulas.loadMathLive();
    const fails = latex => {
        const { shadowRoot } = formulas.formula([latex]).firstChild;
        return !shadowRoot?.querySelector(".ML__latex") || shadowRoot.querySelector(".ML__error");
    };
    if (!fails("\\\\unknown")) throw Error("a fault in a formula would go unseen");
    for (const { formula = [], notes = [] } of rows) {
        const marked = notes.flatMap(note => note.split("\\0").filter((_, k) => k % 2));
        const unset = [...formula, ...marked].find(fails);
        if (unset) throw Error(`MathLive cannot set ${unset}`);
    }
    return rows;
}"""


def link(**state):
    return f"try/#{urlencode(state)}"


def reach(page, form, state):
    page.locator(f"{form}[data-state={state}]").wait_for()


def statuses(page, form=STEP_FORM):
    reach(page, form, "done")
    return page.locator(f"{form} .try-row").evaluate_all("rows => rows.map(r => r.dataset.status)")


def check(page, steps, given=""):
    page.fill("#steps", steps)
    page.fill("#given", given)
    page.locator(f"{STEP_FORM} .md-button").click()
    return statuses(page)


@pytest.fixture(scope="module")
def tabs(browser, address):
    """One tab for each language, so that few tests wait for Python to start."""
    yield from in_each_language(browser, address, "try/")


@pytest.fixture
def page(tabs):
    return faults.show(tabs[""], DESKTOP)


@pytest.mark.parametrize("asked", [case for case, _ in STEPS + DENSITIES], ids=str)
def test_the_worker_answers_as_cpython_does(page, asked):
    def verdicts(rows):
        return [(row["status"], row.get("formula"), row.get("notes")) for row in rows]

    expected = verdicts(map(json.loads, respond(json.dumps(asked))))
    assert verdicts(page.evaluate(ASK, asked)) == expected


def test_every_line_that_a_page_offers_gets_its_verdict_in_the_worker(page, site):
    offered = {}
    for path in site.rglob("index.html"):
        html = path.read_text(encoding="utf-8")
        for data in re.findall(r'id="claims"[^>]*>(.*?)</script>', html):
            for anchor, claim in json.loads(data).items():
                kind = re.search(rf'class="step (\w+)[^"]*" id="{anchor}"', html)[1]
                offered[claim["steps"], claim["given"]] = kind
    assert len(offered) > 100
    for (steps, given), kind in offered.items():
        rows = page.evaluate(
            ASK, {"task": "steps", "steps": steps, "given": given, "language": "en"}
        )
        expected = {"checked": "proved", "wrong": "refuted"}[kind]
        assert {row["status"] for row in rows} == {expected}, steps


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("expand", ["refuted"]),
        ("log", ["undecided"]),
        ("align", ["proved", "proved"]),
        ("gradient", ["proved"]),
        ("variance", ["refuted"]),
    ],
)
def test_a_step_loads_in_one_click(page, example, expected):
    page.click(f"[data-example={example}]")
    assert statuses(page) == expected
    assert page.locator(".ML__error").count() == 0


@pytest.mark.parametrize("example", ["laplace", "cauchy", "poisson", "bernoulli"])
def test_a_density_gives_its_loss_a_plot_and_its_derivation_in_chinese(tabs, example):
    page = tabs["zh/"]
    page.click(f"[data-example={example}]")
    found = statuses(page, LOSS_FORM)
    assert found[:2] == ["loss", "plot"] and found.count("checked") > 5
    assert page.locator(".try-plot polyline").count() == 2
    assert page.locator(".ML__error").count() == 0
    headings = page.locator(f"{LOSS_FORM} .try-row > div:first-child").all_inner_texts()
    assert [text for text in headings if re.search("[a-z]{4}", text)] == []


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("", ["refuted", "Counterexample", "Missing condition"]),
        ("zh/", ["不成立", "反例", "缺少条件"]),
    ],
)
def test_a_verdict_is_typeset_and_in_the_language_of_the_page(tabs, language, words):
    page = tabs[language]
    found = check(page, "a + a = a\n" + r"\log(ab) = \log a + \log b", "a > 0")
    assert found == ["refuted", "undecided"]
    rows = page.locator(f"{STEP_FORM} .try-rows")
    assert all(word in rows.inner_text() for word in words) and "\\" not in rows.inner_text()
    assert rows.locator(".try-math").last.get_attribute("data-latex") == "b > 0"


@pytest.mark.parametrize(("size", "scheme"), [(PHONE, "light"), (DESKTOP, "dark")])
@pytest.mark.parametrize("language", LANGUAGES)
def test_the_results_are_accessible_and_fit(tabs, language, size, scheme):
    page = faults.show(tabs[language], size, scheme)
    check(page, r"(a + b)^2 = a^2 + b^2 \\ a + a = 2a \\ \oops = 1")
    page.click("[data-example=laplace]")
    statuses(page, LOSS_FORM)
    faults.settle(page)
    assert faults.inaccessible(page) == []
    assert faults.sideways_scroll(page) == 0


def test_input_stays_text(page):
    markup = "<img src=x onerror=alert(1)>"
    steps = rf"{markup} = 1 \\ \text{{{markup}}} = 1 \\ x = x, {markup} \\ __import__('os') = 1"
    assert "proved" in check(page, steps)
    assert page.locator("article img").count() == 0
    assert "<img" in page.locator(f"{STEP_FORM} .try-rows").inner_text()


def test_the_formula_editor_needs_no_latex(page):
    page.fill("#steps", "")
    page.fill("#given", "")
    toggle = page.locator("label[for=steps] + button")
    toggle.click()
    expect(page.locator("math-field")).to_be_focused()
    page.locator("math-field [role=textbox]").focus()
    page.keyboard.type("x/2")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("+x/2")
    page.keyboard.press("ArrowRight")
    page.keyboard.type("=x")
    expect(page.locator("#steps")).to_have_value(r"\frac{x}{2}+\frac{x}{2}=x")
    page.locator(f"{STEP_FORM} .md-button").click()
    assert statuses(page) == ["proved"]
    page.locator("math-field").focus()
    page.keyboard.press("Enter")
    page.locator("math-field").evaluate(
        r"field => field.insert('\\int_0^1\\exponentialE^x\\differentialD x=\\exponentialE-1')"
    )
    expect(page.locator("#steps")).to_have_value(re.compile(r"=x\n\\int"))
    page.locator(f"{STEP_FORM} .md-button").click()
    assert statuses(page) == ["proved", "proved"]
    assert faults.inaccessible(page) == []
    toggle.click()
    expect(page.locator("math-field")).to_be_hidden()


def test_a_long_check_leaves_the_page_alive_and_can_be_stopped(page):
    page.fill("#steps", "\n".join(rf"(x + y + z + {k})^{{9}} = x^9" for k in range(400)))
    page.locator("#steps").press("Control+Enter")
    page.locator(f"{STEP_FORM}[data-state=checking] .try-row").first.wait_for()
    page.locator(STEP_FORM).get_by_role("button", name="Stop").press("Enter")
    reach(page, STEP_FORM, "stopped")
    assert page.locator(f"{STEP_FORM} .try-row").count() < 400
    expect(page.locator(STEP_FORM).get_by_role("button", name="Try again")).to_be_focused()
    assert check(page, "x + x = 2x") == ["proved"]


def test_nothing_loads_until_asked_and_the_address_keeps_the_input(visit):
    page = visit("try/")
    page.fill("#steps", "α + α = 2α & #%")
    page.click("a.md-nav__link[href$='#check-a-step']:visible")
    page.reload()
    expect(page.locator("#steps")).to_have_value("α + α = 2α & #%")
    other = page.locator("a.md-select__link[hreflang=zh]").evaluate("link => link.hash")
    assert parse_qs(other[1:]) == {"steps": ["α + α = 2α & #%"]}
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [name for name in loaded if re.search("/checker/|try/worker", name)] == []


def test_a_failed_download_can_be_retried_and_a_whole_one_is_kept(browser, address, site):
    reader, sent = Reader(browser, address), []
    reader.context.route("**/libraries-*.bin", lambda route: route.abort(), times=1)
    reader.context.on("requestfinished", lambda request: sent.append(request.url))
    page = reader.open(link(steps="x + x = 2x", run="steps"))
    reach(page, STEP_FORM, "unloaded")
    page.get_by_role("button", name="Try again").click()
    assert statuses(page) == ["proved"]
    bar = page.locator(f"{STEP_FORM} progress").evaluate("bar => [bar.value, bar.max]")
    assert bar == [sum(path.stat().st_size for path in site.glob("assets/checker/*.bin"))] * 2
    assert [url for url in sent if url.endswith(".bin")]
    sent.clear()
    page.reload()
    assert statuses(page) == ["proved"]
    assert [url for url in sent if url.endswith(".bin")] == reader.outside == []
    reader.close()


def test_a_line_opens_with_its_conditions_and_a_changed_sign_is_refuted(visit):
    page = visit("zh/classification/")
    loaded = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [name for name in loaded if re.search("/checker/|/try/", name)] == []
    faults.unfold(page)
    step = page.locator("#exercise-sigmoid-factor")
    expect(step.locator(".open-step")).to_have_css("opacity", "0")
    step.hover()
    step.locator(".open-step").click()
    assert statuses(page) == ["proved"]
    assert urlsplit(page.url).path.endswith("/zh/try/")
    changed = page.input_value("#steps").replace("1 - p", "1 + p")
    assert check(page, changed, page.input_value("#given")) == ["refuted"]


def test_the_link_of_a_line_shows_on_focus_and_on_a_tap(visit):
    page = visit("derivation/", viewport=PHONE, has_touch=True, is_mobile=True)
    first, second, *_ = page.locator(".step:has(.open-step):visible").all()
    first.locator(".step-margin a").focus()
    expect(first.locator(".open-step")).to_have_css("opacity", "1")
    second.locator(".step-kind").tap()
    expect(second.locator(".open-step")).to_have_css("opacity", "1")


def test_an_exercise_takes_any_equal_answer(visit):
    page = visit("classification/")
    form = "form.answer[data-question*='partial p']"
    for answer, status in [
        ("p - p^2", "right"),
        (r"\frac{e^z}{(1 + e^z)^2}", "right"),
        (r"\frac{\partial p}{\partial z}", "restated"),
        ("e^z", "mistaken"),
        ("q", "refused"),
        ("p (1 + p)", "mistaken"),
    ]:
        page.locator(f"{form} input").fill(answer)
        page.keyboard.press("Enter")
        page.locator(f"{form} .try-row[data-status={status}]").wait_for()
        assert statuses(page, form) == [status]
    assert "Counterexample" in page.locator(form).inner_text()
    assert faults.inaccessible(page) == []
    page.reload()
    expect(page.locator(f"{form} input")).to_have_value("p (1 + p)")
    page.locator(f"{form} + details summary").first.click()
    expect(page.locator("#exercise-sigmoid-factor")).to_be_visible()


def test_the_code_of_a_loss_is_copied_and_runs(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("[data-example=laplace]")
    statuses(page, LOSS_FORM)
    page.locator("[data-status=code] button").click()
    expect(page.locator("[data-status=code] button")).to_have_text("Copied")
    exec(copied := page.evaluate("navigator.clipboard.readText()"), names := {})
    assert copied.startswith("def loss")
    assert names["loss"](1.0, 4.0) == 3
