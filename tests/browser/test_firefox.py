"""The main pages in Firefox, which sets MathML with an engine of its own."""

import pytest

from tests.browser import faults
from tests.browser.reader import DESKTOP, LANGUAGES, PHONE
from tests.browser.shown import DRAGS, FIGURE, PATHS, Shown

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("firefox")]

MAIN_PAGES = [
    *(language + page for language in LANGUAGES for page in ("", "derivation/")),
    *("background/", "solving/", "classification/", "zh/mistakes/", "atlas/", "atlas/robust/"),
]


@pytest.fixture
def visit(firefox, address):
    """`visit(path)` opens a page, which must log no error and get all it asks of its own host."""
    yield lambda path: firefox.goto(address + path)
    assert firefox.errors == []
    requests = firefox.requests()
    assert [url for url in requests if not url.startswith(address) or requests[url] >= 400] == []


@pytest.mark.parametrize("path", MAIN_PAGES, ids=lambda path: path or "home")
def test_a_page_can_be_read(visit, path):
    page = visit(path)
    faults.unfold(page)
    assert faults.raw_markup(page) == []
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]
    for size, scheme in ((DESKTOP, "dark"), (PHONE, "light")):
        faults.show(page, size, scheme)
        assert faults.sideways_scroll(page) == 0
        assert faults.cut_off(page) == []
    assert faults.inaccessible(page) == []


@pytest.mark.parametrize("name", PATHS)
def test_a_figure_follows_the_mouse_and_the_keyboard(visit, name):
    from selenium.webdriver import ActionChains, Keys

    shown, (point, value) = Shown(visit(PATHS[name]), name), DRAGS[name]
    actions = ActionChains(shown.page.driver, duration=0)
    mouse = actions.w3c_actions.pointer_action
    mouse.move_to_location(*shown.handle()).pointer_down()
    mouse.move_to_location(*shown.pixel(point)).pointer_up()
    actions.perform()
    shown.assert_slider_at(value)
    shown.assert_agrees_with_python()
    for key, end in zip((Keys.HOME, Keys.END), shown.figure.sliders[0].range, strict=True):
        shown.page.find(f"{FIGURE} input").send_keys(key)
        shown.assert_slider_at(end)
        shown.assert_agrees_with_python()


def test_a_formula_is_copied(visit):
    page = visit("derivation/")
    page.evaluate("() => { window.setTimeout = () => 0 }")  # so that the confirmation stays
    button = page.find("#loss-the-loss .copy-latex")
    button.click()
    page.wait_for_function("document.querySelector('#loss-the-loss button').innerText != 'LaTeX'")
    assert button.text == "Copied"


def test_the_language_switch_keeps_the_step(visit):
    page = visit("derivation/#loss-the-loss")
    page.evaluate("document.querySelector('.md-select__link[hreflang=zh]').click()")
    page.wait_for_function("document.querySelector('html[lang=zh] #loss-the-loss:target')")
    assert page.driver.current_url.endswith("/zh/derivation/#loss-the-loss")


def test_the_checker_runs(visit):
    page = visit("try/#steps=x%2Bx%3D2x%3Dx&run=steps")
    page.wait_for_function("document.querySelector('form[data-state=done]')")
    rows = "[...document.querySelectorAll('.try-row')].map(row => row.dataset.status)"
    assert page.evaluate(rows) == ["proved", "refuted"]
