"""Directives as people type them, and mistype them."""

import textwrap

import pytest

import derivation
from derivation.publishing.markup import directives
from tests.publishing.rendering import LESSONS, BuildFailed, carry_on, formulas, render
from tests.scratch import write

FIRST, SECOND = "    complete the square: One.\n", "    a square is not negative: Two.\n"
CHAIN = "::: chain lessons.means\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(tmp_path_factory.mktemp("course"), {"lessons.py": LESSONS})


def reasons(page):
    return [reason.text.removeprefix("checked ") for reason in page.select(".step-reason")]


@pytest.mark.parametrize(
    "around",
    [
        str,
        lambda text: "!!! note\n\n" + textwrap.indent(text, "    "),
        lambda text: "- item\n\n" + textwrap.indent(text, "    "),
        lambda text: textwrap.indent(text, "> ", lambda line: True),
    ],
)
@pytest.mark.parametrize("gaps", [("\n", ""), ("", "\n"), ("  \n\n", "\n")])
def test_blank_lines_among_the_reasons_make_no_difference(gaps, around, folder):
    page = render(around(CHAIN + gaps[0] + FIRST + gaps[1] + SECOND + "\nAfter.\n"), folder)
    assert reasons(page) == ["One.", "Two."] and page.select("p")[-1].text == "After."
    assert len(page.select("pre")) == 1  # the listing


@pytest.mark.parametrize("worded", ["", FIRST + SECOND])
def test_code_after_a_directive_stays_code(worded, folder):
    page = render(f"{CHAIN}{worded}\n    for x in y:\n        print('$x$')\n\n    done()\n", folder)
    assert page.select("pre")[-1].text == "for x in y:\n    print('$x$')\n\ndone()\n"


def test_a_directive_may_be_pasted_with_no_break_spaces(folder):
    assert len(render(CHAIN.replace(" ", "\u00a0"), folder).select(".step")) == 2


def test_reasons_take_the_delimiters_of_prose(folder):
    worded = "    complete the square: $a*b$, \\(c\\),\n        $$d +\n        e$$ for \\$1, *so*\n"
    reason = render(CHAIN + worded + SECOND, folder).select_one(".step-reason")
    assert formulas(reason) == ["a*b", "c", "d + e"] and reason.text.endswith("for $1, *so*")
    assert reason.select_one(".typed .step-kind").text == "not checked"


@pytest.mark.parametrize("words", [["One.", "Two."], ["Both."]])
def test_two_steps_with_one_reason_are_worded_apart_or_together(words, folder):
    text = "::: chain lessons.twice\n" + "".join(f"    algebra: {each}\n" for each in words)
    page = render(text, folder)
    assert reasons(page) == [words[0], words[-1]]
    assert [step["id"] for step in page.select(".step")] == ["twice-algebra", "twice-algebra-2"]


def test_a_derived_formula_stays_in_its_sentence(folder):
    page = render("So :formula[ lessons.means ], at least.\n\n:Formula[lessons.means]", folder)
    within, alone = page.select("p")
    assert formulas(within) == formulas(alone) == ["2 a b"]
    assert not within.select(".lone, .formula, [displaystyle]") and alone.select(".lone button")
    assert page.searched.startswith("So 2ab, at least.")


MISTYPED = {
    "::: chian lessons.means": "Write `::: chain lessons.means`",
    "::: chains other.name": "Write `::: chain other.name`",
    "::: figrue plots.one": "Write `::: figure plots.one`",
    ":: chain lessons.means": "Write `::: chain lessons.means`",
    ":::: chain lessons.means": "Write `::: chain lessons.means`",
    "：：： chain lessons.means": "Write `::: chain lessons.means`",
    "::: chain: lessons.means": "Write `::: chain lessons.means`",
    "::: lessons.means": "Write `::: chain lessons.means`",
    "::: proof lessons.means": "Write `::: chain lessons.means`",
    "See ::: chain lessons.means": "on a line of its own",
    "<details>\n::: chain lessons.means\n</details>": "md_in_html",
    "::: chain": "write one module.name",
    "::: chain lessons.means and more": "write one module.name",
    CHAIN + FIRST.lstrip(): "indent the lines",
    CHAIN + "\n    complete the sqare: One.": "has no reason",
    CHAIN + FIRST + FIRST + SECOND: "worded 2 times",
    "::: api chek": "not a public name",
    ":formula[lessons means]": "write :formula[module.name]",
    ":formula[]": "write :formula[module.name]",
    ":formla[lessons.means]": "write :formula[module.name]",
    ":formula(lessons.means)": "write :formula[module.name]",
    ":formula[lessons.means and": "write :formula[module.name]",
    ":chain[lessons.means]": "`::: chain module.name`",
}


@pytest.mark.parametrize("text", MISTYPED)
def test_a_mistyped_directive_fails_with_the_cure(text, folder):
    with pytest.raises(BuildFailed) as failure:
        render(text, folder)
    assert MISTYPED[text] in str(failure.value)
    (shown,) = render(text, folder, fail=carry_on).select(".chain-error")
    assert shown.text == str(failure.value)


@pytest.mark.parametrize(
    "text",
    [
        "::: my.module",
        "::: api.client",
        "::: chains",
        "::: tip Title",
        "::: chart x",
        "a::b :cite[c.d]",
    ],
)
def test_other_plugins_blocks_are_left_alone(text, folder):
    assert render(text, folder).text == text


@pytest.mark.parametrize(
    ("around", "aside"),
    [
        ("!!! note\n\n    {}", False),
        ("??? note\n\n    {}", True),
        ("???+ note\n\n    - item\n\n        {}", True),
        ('=== "Tab"\n\n    {}', True),
        ("<details markdown>\n{}\n</details>", True),
        ("/// details | Title\n{}\n///", True),
    ],
)
def test_a_chain_knows_whether_it_is_an_aside(around, aside, folder, monkeypatch):
    monkeypatch.setattr(directives, "chain_html", lambda *given: f"<b>{given[-1].aside}</b>")
    page = render(f"{around.format(CHAIN.strip())}\n\n{CHAIN}", folder)
    assert [b.text for b in page.select("b")] == [str(aside), "False"]


def sample(first, second=2):
    """Do a thing.

    Args:
        first: The one,
            on two lines.
        second: The other.

    Returns:
        A pair: both of them.

    Raises:
        ValueError: If it cannot.
    """


class TestApi:
    WORDED = """::: api sample
    sample: 做一件事。
    first: 其一。
    second: 其二。
    returns: 返回两者。
    raises ValueError: 做不到时抛出。
"""

    @pytest.fixture(autouse=True)
    def public(self, monkeypatch):
        monkeypatch.setattr(derivation, "sample", sample, raising=False)
        monkeypatch.setattr(derivation, "__all__", ["sample"])

    def test_an_entry_comes_from_the_docstring(self):
        entry = render("::: api sample").select_one(".api[lang=en]")
        assert [tag.text for tag in entry.select("p, li")] == [
            "sample(first, second=2)",
            "Do a thing.",
            "first: The one, on two lines.",
            "second: The other.",
            "Returns: A pair: both of them.",
            "Raises ValueError: If it cannot.",
        ]

    def test_a_translation_replaces_every_word(self):
        entry = render(self.WORDED, language="zh", translated=True).select_one(".api[lang=zh]")
        assert [tag.text for tag in entry.select("p, li")][1:] == [
            "做一件事。",
            "first：其一。",
            "second：其二。",
            "返回两者。",
            "做不到时抛出。",
        ]

    @pytest.mark.parametrize(
        ("text", "cure"),
        [
            ("::: api sample", "\n    sample: Do a thing.\n    first: The one, on two lines."),
            (WORDED.replace("    second: 其二。\n", ""), "(zh):\n    second: The other."),
            (WORDED + "    third: 其三。", "no longer describe ['third']"),
        ],
    )
    def test_a_translation_cannot_go_stale(self, text, cure):
        with pytest.raises(BuildFailed) as failure:
            render(text, language="zh", translated=True)
        assert cure in str(failure.value)
