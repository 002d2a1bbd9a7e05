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
        switch(page, language)
        page.wait_for_url(address + prefix + path)


def switch(page, language):
    page.locator(".md-select button").hover()
    page.locator(f'.md-select__link[hreflang="{language}"]').click()
    expect(page.locator("html")).to_have_attribute("lang", language, timeout=60_000)


def test_the_language_switch_keeps_the_step(visit):
    page = visit("derivation/")
    page.locator("#loss-the-loss .step-margin a").click()
    for language in ("zh", "en"):
        switch(page, language)
        expect(page.locator("#loss-the-loss:target")).to_be_in_viewport()


def test_the_language_switch_finds_a_heading_whose_id_is_translated(visit):
    page = visit("notebooks/longley/#digits-lost")
    position = "[...document.querySelectorAll('h2')].findIndex(h => h.matches(':target'))"
    before = page.evaluate(position)
    for language in ("zh", "en"):
        switch(page, language)
        expect(page.locator("h2:target")).to_be_in_viewport(timeout=60_000)
        assert page.evaluate(position) == before


@pytest.mark.parametrize("anchor", ["#nowhere", "#%E0%"])
def test_an_anchor_that_no_language_has_is_let_be(visit, anchor):
    page = visit("zh/derivation/" + anchor)
    page.wait_for_load_state("networkidle")
    assert page.url.endswith(anchor)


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
    latex = unbroken(" ".join(squared_loss.loss.lines[0].sides))
    assert page.evaluate("navigator.clipboard.readText()").split() == latex.split()


def test_a_continued_line_is_copied_with_the_side_that_it_continues(visit):
    from derivation import Chain
    from derivation.text import MARKS, latex
    from derivation.topics import squared_loss

    chains = [found for found in vars(squared_loss).values() if isinstance(found, Chain)]
    lines = [line for chain in (*chains, squared_loss.normal.chain) for line in chain.lines]
    checked = {
        "".join(f"{latex(line.left)}{MARKS[line.relation].latex}{latex(line.right)}".split())
        for line in lines
        if line.continues
    }
    copied = visit("derivation/").evaluate("""() => {
        const texts = [];
        navigator.clipboard.writeText = async text => texts.push(text);
        for (const button of document.querySelectorAll(".continues .copy-latex")) button.click();
        return texts;
    }""")
    assert len(copied) > 5
    assert {"".join(text.split()) for text in copied} <= checked


@pytest.mark.parametrize(
    "refusal",
    [
        "navigator.clipboard.writeText = () => Promise.reject(new Error('denied'))",
        "delete Navigator.prototype.clipboard",  # as on a page that is served without TLS
    ],
    ids=["denied", "absent"],
)
def test_a_refused_clipboard_is_reported(visit, refusal):
    page = visit("derivation/")
    page.evaluate(f"() => {{ {refusal} }}")
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    button = page.locator("#loss-the-loss .copy-latex")
    button.click()
    expect(button).to_have_text("Not copied")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_formula_has_no_line_at_its_sides(visit, scheme):
    """Such lines appear where the edge of a box falls between two pixels of the screen."""
    page = visit("atlas/robust/", viewport=PHONE, color_scheme=scheme, device_scale_factor=2.625)
    for formula in page.locator(".step .formula:visible").all()[:4]:
        inked = faults.ink(formula.screenshot(), faintest=4)
        assert inked.mean(axis=0).max() < 0.9


@both_languages
def test_the_derivation_breaks_its_lines_on_a_phone(visit, language):
    page = visit(language + "derivation/", viewport=PHONE)
    faults.unfold(page)
    faults.settle(page)
    overflow = page.eval_on_selector_all(
        ".step .formula",
        "all => all.map(box => [box.parentNode.id, box.scrollWidth - box.clientWidth])",
    )
    assert len(overflow) > 15
    assert [step for step, pixels in overflow if pixels > 1] == []
    assert page.locator(".step [style*='--fit']").count() == 0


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
