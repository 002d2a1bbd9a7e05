"""The interactive figures: whatever moves them, they show Python's numbers."""

import pytest
from playwright.sync_api import expect

from tests.browser import faults
from tests.browser.reader import PHONE
from tests.browser.shown import DRAGS, PATHS, Shown

pytestmark = pytest.mark.browser
every_figure = pytest.mark.parametrize("name", PATHS)


def touch_drag(page, start, end):
    session = page.context.new_cdp_session(page)
    for k in range(6):
        x, y = (a + (b - a) * k / 5 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if k else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    faults.settle(page)


@every_figure
def test_mouse(visit, name):
    shown, (point, value) = Shown(visit(PATHS[name]), name), DRAGS[name]
    mouse = shown.page.mouse
    mouse.move(*shown.handle())
    mouse.down()
    mouse.move(*shown.pixel(point), steps=3)
    shown.assert_slider_at(value)
    mouse.up()
    mouse.move(*shown.pixel((1, 1)))
    shown.assert_slider_at(value)
    shown.assert_agrees_with_python()


@every_figure
def test_touch(visit, name):
    page = visit("zh/" + PATHS[name], viewport=PHONE, has_touch=True, is_mobile=True)
    shown, (point, value) = Shown(page, name), DRAGS[name]
    touch_drag(page, shown.handle(), shown.pixel(point))
    shown.assert_slider_at(value)
    shown.assert_agrees_with_python()


@pytest.mark.parametrize("beside", [0, 12])
def test_a_finger_drags_the_line_by_any_part_of_it(visit, beside):
    page = visit(PATHS["fit"], viewport=PHONE, has_touch=True, is_mobile=True)
    shown = Shown(page, "fit")
    shown.handle()
    (x, y), top = shown.pixel((5.1, 5.1 * 0.6)), page.evaluate("scrollY")
    touch_drag(page, (x, y + beside), shown.pixel((5.1, 5.1 * 0.25)))
    shown.assert_slider_at(0.25)
    assert page.evaluate("scrollY") == top


def test_a_finger_drags_along_a_plot_from_anywhere(visit):
    page = visit(PATHS["score"], viewport=PHONE, has_touch=True, is_mobile=True)
    shown = Shown(page, "score")
    shown.handle()
    touch_drag(page, shown.pixel((5, 5)), shown.pixel((1, 5)))
    shown.assert_slider_at(1)


def test_a_finger_beside_the_handle_scrolls_the_page(visit):
    page = visit(PATHS["outlier"], viewport=PHONE, has_touch=True, is_mobile=True)
    shown = Shown(page, "outlier")
    shown.handle()
    before, top = shown.sliders(), page.evaluate("scrollY")
    touch_drag(page, shown.pixel((3, -2)), shown.pixel((3, 10)))
    page.wait_for_function("top => scrollY > top", arg=top)
    assert shown.sliders() == before


@every_figure
def test_keyboard_reaches_both_ends_and_shifts_no_layout(visit, name):
    shown = Shown(visit(PATHS[name], viewport=PHONE), name)
    faults.unfold(shown.page)
    shown.slider.focus()

    def layout():
        return shown.element.locator(".plot, input, b, figcaption").evaluate_all(
            "all => all.map(e => [e.offsetLeft, e.offsetTop, e.offsetWidth, e.offsetHeight])"
        )

    before = layout()
    for slider in shown.figure.sliders:
        low, high = slider.range
        for key, value in (("End", high), ("Home", low), ("ArrowRight", low + slider.step)):
            shown.page.keyboard.press(key)
            assert shown.sliders()[slider.symbol.name] == pytest.approx(value)
            shown.assert_agrees_with_python()
            assert layout() == before
        shown.page.keyboard.press("Tab")


def test_sigma_changes_the_heights_and_not_the_best_theta(visit):
    from derivation.topics.figures.likelihood import FIT_DATA

    shown = Shown(visit("derivation/"), "fit")
    seen = []
    for sigma in ("0.5", "0.9", "1.3"):
        shown.element.locator("input[name=sigma]").fill(sigma)
        seen.append(shown.readouts())
    likelihood, best_l, log_likelihood, best_log, loss, best_loss = zip(*seen, strict=True)
    assert len(set(likelihood)) == len(set(log_likelihood)) == 3
    assert len(set(loss)) == 1
    least_squares = sum(x * y for x, y in FIT_DATA) / sum(x * x for x, _ in FIT_DATA)
    assert {*best_l, *best_log, *best_loss} == {f"{least_squares:.3f}"}


def test_the_button_draws_new_samples_and_the_slider_keeps_them(visit):
    shown = Shown(visit(PATHS["tradeoff"]), "tradeoff")
    names, terms = list(shown.figure.draws), shown.readouts()
    shown.page.evaluate("() => { let calls = 0; Math.random = () => (calls++ % 7) / 7; }")
    button = shown.element.get_by_role("button", name="Draw new samples")
    for turn, press in enumerate([button.click, lambda: button.press("Enter")]):
        press()
        drawn = {name: 2 * (k % 7) / 7 - 1 for k, name in enumerate(names, turn * len(names))}
        shown.assert_agrees_with_python(**drawn)
        assert shown.readouts() == terms
    shown.slider.fill("3")
    shown.assert_agrees_with_python(**drawn)


@every_figure
@pytest.mark.parametrize("medium", ["no script", "print"])
def test_a_still_picture_remains(visit, name, medium):
    page = visit(PATHS[name], java_script_enabled=medium == "print")
    page.emulate_media(media="print" if medium == "print" else "screen")
    shown = Shown(page, name)
    assert shown.plot.locator("svg").bounding_box()["height"] > 100
    expect(shown.plot.locator(".handle").last).to_be_visible()
    expect(shown.slider).to_be_hidden()
    expect(shown.element.locator(".hint")).to_be_hidden()
    shown.assert_agrees_with_python()


def test_nothing_moves_when_the_script_arrives(visit):
    page, held = visit("background/", viewport=PHONE), []
    page.route("**/figures.js", lambda route: held.append(route))
    with page.expect_request("**/figures.js"):
        page.goto(page.url.removesuffix("background/"), wait_until="commit")
    page.wait_for_function(
        "document.readyState != 'loading' && [...document.fonts].some(f => f.status == 'loaded')"
    )
    parts = page.locator(".drawing :is(.plot, input, figcaption)")
    before = [part.bounding_box() for part in parts.all()]
    expect(page.locator(".drawing input").first).to_be_hidden()
    held[0].continue_()
    expect(page.locator(".drawing input").first).to_be_visible()
    assert [part.bounding_box() for part in parts.all()] == before
