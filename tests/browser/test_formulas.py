"""How formulas are drawn and fitted, in both browsers, on a page that holds hard cases."""

import shutil

import numpy as np
import pytest

from derivation.publishing import font
from derivation.publishing.rendering import typeset
from derivation.text.latex import BREAK
from tests.browser import faults
from tests.browser.reader import DESKTOP, PHONE, Reader, served
from tests.scratch import ROOT, write

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("firefox")]

ACCENTS = [
    *(rf"\{accent}{{{letter}}}" for accent in ("bar", "hat") for letter in ("y", "X", r"\theta")),
    *(r"\tilde{x}", r"\dot{x}", r"\vec{v}", r"\overline{xy}"),
]
SIZES = [13, 16]
SAMPLES = [(latex, size) for latex in ACCENTS for size in SIZES]


def sum_of(terms, separator=" + "):
    return separator.join(["x"] * terms)


def specimen():
    def sample(name, html, size=16):
        return (
            f'<p id="{name}" style="width: fit-content; padding: 9px; font-size: {size}px">{html}'
        )

    def step(name, latex):
        formula = f'<div class="formula"><span class="rhs">{typeset.display(latex)}</span></div>'
        return f'<div class="step" id="{name}">{formula}</div>'

    factor = f'<span class="factor">{typeset.display(sum_of(3))}</span>'
    pieces = typeset.display(sum_of(60, f" {BREAK}+ "))
    return "".join(
        [
            '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">',
            '<link rel="stylesheet" href="derivation.css"><script src="derivation.js"></script>',
            '<div class="chain">',
            step("slightly", sum_of(12)),
            step("far", sum_of(24)),
            f'<p class="chain-given" id="pieces">where {pieces}{factor * 9}</p>',
            f'<p class="chain-given" id="whole">where {typeset.display(sum_of(30))}</p>',
            f'<div class="run aligned">{step("aligned", sum_of(60))}</div></div>',
            sample("factors", f'<span class="formula">{typeset.display(sum_of(3))}{factor * 2}'),
            "</span>",
            sample("vector", typeset.mathml(r"\vec{v}"), 48),
            sample("prime", typeset.mathml("f'"), 48),
            sample("letter", typeset.mathml("f"), 48),
            sample("one", typeset.display(sum_of(3))),
            *(
                sample(f"s{k}", typeset.mathml(latex), size)
                for k, (latex, size) in enumerate(SAMPLES)
            ),
        ]
    )


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    folder, html = tmp_path_factory.mktemp("specimen"), specimen()
    shutil.copytree(ROOT / "derivation/publishing/assets", folder, dirs_exist_ok=True)
    write(folder, {"index.html": html, **font.font_files(frozenset(font.characters(html)))})
    with served(folder) as address:
        if request.param == "firefox":
            yield request.getfixturevalue("firefox").goto(address)
        else:
            reader = Reader(request.getfixturevalue("browser"), address)
            yield reader.open("")
            reader.close()
            assert reader.errors == []


def at(tab, size):
    tab.set_viewport_size(size)
    faults.unfold(tab)
    faults.settle(tab)
    return tab


def inked(tab, selector):
    is_playwright = hasattr(tab, "locator")
    png = (
        tab.locator(selector).screenshot()
        if is_playwright
        else tab.find(selector).screenshot_as_png
    )
    return faults.ink(png, faintest=40)


def runs(flags):
    """How many stretches of true values there are."""
    return np.count_nonzero(np.diff(flags.astype(int), prepend=0) == 1)


def test_an_accent_stands_clear_of_its_letter(tab):
    at(tab, DESKTOP)
    bands = {case: runs(inked(tab, f"#s{k}").any(axis=1)) for k, case in enumerate(SAMPLES)}
    assert bands == dict.fromkeys(SAMPLES, 2)


def test_a_vector_has_its_arrow_above_it(tab):
    rows, columns = inked(at(tab, DESKTOP), "#vector").nonzero()
    is_arrow = rows < rows.min() + 10
    assert columns[is_arrow].mean() == pytest.approx(columns[~is_arrow].mean(), abs=8)


def test_a_prime_is_not_raised_twice(tab):
    at(tab, DESKTOP)
    primed, plain = (inked(tab, name).any(axis=1).sum() for name in ("#prime", "#letter"))
    assert primed < 1.2 * plain


def test_factors_on_one_line_show_no_sign_and_hide_nothing(tab):
    at(tab, DESKTOP)
    one, three = (inked(tab, name).sum() for name in ("#one", "#factors"))
    assert three == pytest.approx(3 * one, rel=0.04)


def state(tab, selector):
    return tab.evaluate(
        """selector => {
            const box = document.querySelector(selector);
            if (box.matches(".scrolls")) return box.tabIndex == 0 ? "scrolls" : "out of reach";
            if (box.scrollWidth > box.clientWidth) return "cut off";
            return box.style.getPropertyValue("--fit") ? "smaller" : "as it is";
        }""",
        selector,
    )


@pytest.mark.parametrize(
    ("selector", "on_a_phone", "on_a_desktop"),
    [
        ("#slightly .formula", "smaller", "as it is"),
        ("#far .formula", "scrolls", "as it is"),
        ("#pieces", "as it is", "as it is"),
        ("#whole", "scrolls", "as it is"),
        ("#aligned .rhs", "as it is", "scrolls"),
    ],
)
def test_what_is_too_wide_wraps_or_shrinks_or_scrolls(tab, selector, on_a_phone, on_a_desktop):
    for size, expected in ((PHONE, on_a_phone), (DESKTOP, on_a_desktop)):
        assert state(at(tab, size), selector) == expected
        assert faults.cut_off(tab) == []
        assert faults.sideways_scroll(tab) == 0


def test_an_arrow_points_to_the_hidden_part(tab):
    def points_right(scrolled):
        tab.evaluate(f"document.querySelector('#far .formula').scrollLeft = {scrolled}")
        faults.settle(tab)
        strip = inked(tab, "#far .formula")[:, -18:].sum(axis=0)
        heights = strip[strip > 0]
        return heights[1] > heights[-2]

    at(tab, PHONE)
    assert points_right(scrolled=0)
    assert not points_right(scrolled=9999)
