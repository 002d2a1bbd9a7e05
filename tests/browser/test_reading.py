"""What a reader does: switch language, link to a step, copy a formula, search."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import faults
from tests.browser.reader import LANGUAGES, PHONE

pytestmark = pytest.mark.browser
both_languages = pytest.mark.parametrize("language", LANGUAGES, ids=["en", "zh"])


@pytest.mark.parametrize("path", ["", "atlas/robust/", "notebooks/longley/"])
def test_the_language_switch_keeps_the_page(visit, address, path):
    page = visit(path)
    for language, prefix in (("zh", "zh/"), ("en", "")):
        page.locator(".md-select button").hover()
        page.locator(f'.md-select__link[hreflang="{language}"]').click()
        page.wait_for_url(address + prefix + path)
        assert page.locator("html").get_attribute("lang") == language


def test_a_link_to_a_step_opens_at_that_step(visit, address):
    page = visit("derivation/")
    step = page.locator(".step", has_text="The log of a product is the sum of the logs")
    step.locator(".step-margin a").click()
    link = page.url.removeprefix(address)
    for language in LANGUAGES:
        target = visit(language + link).locator(".step:target")
        expect(target).to_have_id(step.get_attribute("id"))
        expect(target).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(("language", "copied"), [("", "Copied"), ("zh/", "已复制")])
def test_a_formula_is_copied_as_latex(visit, language, copied):
    from derivation.text import unbroken
    from derivation.topics import squared_loss

    page = visit(language + "derivation/", permissions=["clipboard-read", "clipboard-write"])
    page.clock.install()
    page.clock.pause_at("2100-01-01")  # so that the confirmation stays
    button = page.locator("#loss-the-loss .copy-latex")
    button.click()
    expect(button).to_have_text(copied)
    latex = unbroken(squared_loss.loss.lines[0].breakable_latex)
    assert page.evaluate("navigator.clipboard.readText()").split() == latex.split()


@both_languages
def test_the_derivation_breaks_its_lines_on_a_phone(visit, language):
    page = visit(language + "derivation/", viewport=PHONE)
    faults.unfold(page)
    overflow = page.eval_on_selector_all(
        ".step .formula",
        "all => all.map(box => [box.parentNode.id, box.scrollWidth - box.clientWidth])",
    )
    assert len(overflow) > 15
    assert [step for step, pixels in overflow if pixels > 1] == []


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_the_page_and_its_figure_follow_the_colour_scheme(visit, scheme, is_dark):
    def is_bright(selector, attribute):
        colour = page.eval_on_selector(selector, f"node => getComputedStyle(node).{attribute}")
        return sum(map(float, re.findall(r"[\d.]+", colour)[:3])) > 384

    page = visit("", color_scheme=scheme)
    assert is_bright("body", "backgroundColor") != is_dark
    assert is_bright(".drawing .dot", "backgroundColor") == is_dark
    page.emulate_media(media="print")
    assert not is_bright(".drawing .dot", "backgroundColor")
    assert not is_bright(".md-typeset p", "color")


def search(page, query):
    """The address and the text of each result."""
    box, summary = page.locator(".md-search__input"), page.locator(".md-search-result__meta")
    box.click()
    box.clear()
    box.press("Backspace")
    expect(summary).not_to_contain_text(re.compile(r"\d"), timeout=60_000)
    page.keyboard.insert_text(query)
    box.press("End")  # the theme reads the box when a key is released
    expect(summary).to_contain_text(re.compile(r"\d"), timeout=60_000)
    return page.eval_on_selector_all(
        ".md-search-result__link", "all => all.map(link => [link.pathname, link.textContent])"
    )


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("", {"likelihood": "derivation/", "normal equations": "solving/"}),
        (
            "zh/",
            {
                "似然": "derivation/",
                "最大似然": "background/",
                "极大似然": "background/",
                "正规方程": "solving/",
            },
        ),
    ],
    ids=["en", "zh"],
)
def test_search_finds_the_terms_and_shows_no_debris(visit, language, expected):
    page = visit(language)
    for query, path in expected.items():
        results = search(page, query)
        texts = [text for link, text in results if link.endswith(f"-loss/{language}{path}")]
        assert any(query in text.lower().replace("\u200b", "") for text in texts), query
        debris = r".{0,20}(?:\\[a-zA-Z(]|[_^]\{|\$|=>|[\U0001d400-\U0001d7ff]).{0,20}"
        assert [found for _, text in results for found in re.findall(debris, text)] == [], query
