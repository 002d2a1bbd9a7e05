"""The formulas that a teacher types, wherever Markdown lets them stand."""

import pytest

from derivation.publishing.rendering.page import Page
from derivation.publishing.rendering.typeset import unicode_text
from tests.publishing.rendering import BuildFailed, formulas, render

ARITHMATEX = ["pymdownx.arithmatex"]
SITES = pytest.mark.parametrize(
    "more", [[], ARITHMATEX, ["pymdownx.superfences", "pymdownx.inlinehilite", "nl2br"]], ids=str
)
AWKWARD = r"a*b*c_1 + |x_2| < \{y\}"
PLACES = {
    "p": "So {} holds.",
    "li + li": "- one\n- so {}\n- three",
    "li li": "1. one\n    - so {}",
    "li p + p": "- one\n\n    {}\n\n- two",
    "td": "| a | b |\n|---|---|\n| {} | kept |",
    "th": "| {} | b |\n|---|---|\n| a | kept |",
    "h2": "## On {}",
    "a": "[see {}](other.md)",
    "a[href='to.md']": "[see {0}]\n\n[see {0}]: to.md",
    "strong": "**{}** and so on",
    "em": "so _{}_, and",
    "blockquote": "> so {}",
    ".admonition-title": '!!! note "On {}"\n    Text.',
    ".admonition": "!!! note\n\n    {}",
    "summary": '??? note "On {}"\n    Text.',
    ".tabbed-set": '=== "One"\n\n    {}',
    "label": '=== "On {}"\n\n    Text.',
    ".footnote": "Text.[^1]\n\n[^1]: So {}.",
    "dd": "Term\n:   {}",
    "div.raw": '<div class="raw">So {}</div>',
    "div.marked": '<div class="marked" markdown>\n{}\n</div>',
    "figcaption": "<figure><figcaption>{}</figcaption></figure>",
}


@SITES
@pytest.mark.parametrize("place", PLACES)
def test_every_delimiter_works_in_every_place(place, more):
    for form, displayed in [("$%s$", 0), (r"\(%s\)", 0), ("$$ %s $$", 1), (r"\[%s\]", 1)]:
        page = render(PLACES[place].format(form % AWKWARD), more=more)
        assert formulas(page) == formulas(page.select_one(place)) == [AWKWARD]
        assert [label.text for label in page.select(".step-kind")] == ["not checked"] * displayed
        assert ("kept" in page.text) == ("kept" in PLACES[place])


@SITES
@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("so $a +\nb$ holds", "a + b"),
        ("so $a\n+ b$ holds", "a + b"),
        ("- so $a\n  - b$ holds", "a - b"),
        ("> so $a +\n> b$ holds", "a + b"),
        ("> $$\n> a\n> > b\n> $$", "a > b"),
        ("Text\n$$\na\n=\nb\n$$\ntext", "a = b"),
        ("$$\n\na\n\n- b\n\n$$", "a - b"),
        ("\\[\nx\n\\]", "x"),
        ("$$\na\n<p\n$$", "a <p"),
        ("!!! note\n\n    $$\n    a\n    * b\n    $$", "a * b"),
        ("$5 or $x$", "x"),
        ("$5, or ($x$)", "x"),
        ("价格$5，变量$x$。", "x"),
        ("in $ per unit of $\\alpha$", r"\alpha"),
        ("$ x + 1 $ and", "x + 1"),
        ("$ x $ and", "x"),
        ("the $n$th", "n"),
        ("$\\pm$5", r"\pm"),
        ("$2ab$", "2ab"),
        ("$[0, 1)$", "[0, 1)"),
        ("$]0, 1[$", "]0, 1["),
        ("$E[f](x)$", "E[f](x)"),
        ("$\\$5 + x$", r"\$5 + x"),
        ("`$` and $x$ and `$`", "x"),
        ("[a](http://a.example/?$b=1)$x$", "x"),
        ("<p>$a &lt; b$</p>", "a < b"),
    ],
)
def test_a_formula_is_found(text, latex, more):
    assert formulas(render(text, more=more)) == [latex]


@SITES
@pytest.mark.parametrize(
    "text",
    [
        "Cost ($), margin (%), revenue ($).",
        "成本（$），收入（$）。",
        "Cost [$] and tax [$].",
        "In $/kg, or ($/lb).",
        "From $5 to $10, or $5-$10, or $5/$6.",
        "It is 5$ or 6$, even 5$/6$.",
        "It costs $5 (in US$).",
        "$ 5 + $ 6",
        "Use $HOME/$USER or $PATH:$HOME.",
        r"Look in $HOME\bin.",
        "| $5 | 6$ |",
        "|US$|A$|",
        "| $ | a+b | $ |",
        "Rated $$ or $$$.",
        "Both $ and $ are signs.",
        "One $a\n\nand b$ two.",
        "See http://a.example/?$top=1&$skip=2 there.",
    ],
)
def test_dollars_that_are_no_formula_stay(text, more):
    page = render(text, more=more)
    assert page.text.split() == text.split() and not page.select("math, .arithmatex")


@SITES
@pytest.mark.parametrize(
    "text",
    [
        r"As \[1\] and \[2, 3\] say \[sic\].",
        r"\[citation needed\]",
        r"Take a\[0\] and \[snake_case\].",
        r"The item\(s\) \(see above\) \(optional\).",
        r"\[注\] 见下",
        r"Pay \$x\$.",
    ],
)
def test_escaped_brackets_stay_brackets(text, more):
    assert render(text, more=more).text == text.replace("\\", "")


@SITES
@pytest.mark.parametrize(
    "example",
    ["$x<1$ \\(y\\) :formula[a.b ]", "$$\n  a & b\n$$", "::: chian a.b\n\n    c: $d$", "$$"],
)
def test_code_is_left_as_it_is(example, more):
    indented = "\n".join(f"    {line}".rstrip() for line in example.split("\n"))
    for text in f"```\n{example}\n```", f"Text\n\n{indented}":
        page = render(f"{text}\n\nThen $z$.", more=more)
        assert page.code.text.strip() == example and formulas(page) == ["z"]


def test_scripts_comments_and_addresses_are_left_as_they_are():
    html = "<script>$(a).b($x$)</script>\n<!-- $\\bad$ -->\n"
    html += '<p><a href="a$b$c"><code>$x$</code></a></p>'
    assert str(render(html)).split() == html.split()
    assert render("[a](b$c$d.md)").a["href"] == "b$c$d.md"


@pytest.mark.parametrize(
    ("text", "attribute"),
    [
        ("![Plot of $x^2 < \\sigma$](p.svg)", "alt"),
        ('![a](p.svg "Plot of \\(x^2 < \\sigma\\)")', "title"),
        ('![a](p.svg){ title="Plot of $x^2 < \\sigma$" }', "title"),
        ('<img alt="Plot of $x^2 < \\sigma$" src="p.svg">', "alt"),
        ('<div><img alt="Plot of $x^2 < \\sigma$" src="p.svg"></div>', "alt"),
    ],
)
def test_an_attribute_gets_the_formula_as_text(text, attribute):
    page = render(text)
    assert (page.img[attribute], page.img["src"], page.text) == ("Plot of x² < σ", "p.svg", "")


@pytest.mark.parametrize(
    "text",
    [
        "\\begin{align}\na &= b \\\\\n&= c\n\\end{align}",
        "$$\\begin{align*} a &= b \\\\ &= c \\end{align*}$$",
        "\\begin{equation*}\\begin{split} a &= b \\\\ &= c \\end{split}\\end{equation*}",
        "$$ a = b \\\\ c = d $$",
        "\\[ a &= b \\\\[2pt] &= c \\]",
        "$$\\begin{cases} 1 & \\text{if $x > 0$} \\\\ 0 & \\text{else} \\end{cases}$$",
    ],
)
def test_a_formula_of_two_rows_has_two_rows(text):
    page = render(text, language="zh")
    assert page.select_one(".typed .step-kind").text == "未检验" and not page.select(".checked")
    assert len(page.select("mtable")[-1].select("mtr")) == 2


def test_macros_numbers_and_labels_last_through_a_page():
    text = r"""
$$\newcommand{\E}{\mathbb{E}} \DeclareMathOperator{\tr}{tr}$$

\begin{equation} \E x \in \R \end{equation}

$$ \norm{\tr A} \label{second} $$

See $\eqref{second}$.
"""
    page = render(text, macros={"R": r"\mathbb{R}", r"\norm": r"\lVert #1 \rVert"})
    assert page.searched.split("\n")[1:] == ["Ex ∈ ℝ (1)", "‖tr A‖ (2)", "See (2)."]
    assert page.select_one("#second") and len(page.select(".typed")) == 2


@pytest.mark.parametrize(
    ("text", "cure"),
    [
        (r"$\mine$", "option `macros`"),
        (r"\begin{eqnarray} a &=& b \end{eqnarray}", "Use equation, align"),
        ("$p = 5%$", r"Write \%"),
        (r"$\eqref{later}$", r"\label earlier"),
        ("$$\na + b\n\nText.", "close this formula"),
        ("\\begin{align}\na &= b\n\\end{aligned}", "close this formula"),
        ("So $x^2 holds.", "close this formula"),
        (r"So $\alpha + 1 holds.", "close this formula"),
        (r"So \(x + \alpha holds.", "close this formula"),
        (r"![$\bad$](p.svg)", "Unknown command"),
    ],
)
def test_what_cannot_be_typeset_fails_with_the_cure(text, cure):
    with pytest.raises(BuildFailed) as failure:
        render(text)
    assert cure in str(failure.value)


def test_a_bad_macro_is_named():
    with pytest.raises(BuildFailed, match=r"option `macros`.*\\mathbbb"):
        render("$x$", macros={"R": r"\mathbbb{R}"})


def test_arithmatex_gets_what_only_its_script_can_read():
    generic = {ARITHMATEX[0]: {"generic": True}}
    page = render("$x$ and $\\ce{H2O}$\n\n$$\\ce{CO2}$$", more=ARITHMATEX, configs=generic)
    assert formulas(page) == ["x"] and page.select_one(".typed .arithmatex")
    assert [span.text for span in page.select(".arithmatex")] == [r"\(\ce{H2O}\)", r"\[\ce{CO2}\]"]


@pytest.mark.parametrize(
    ("heading", "name", "released_id"),
    [
        (r"The $L_\infty$ norm", "The L_∞ norm", "the-norm"),
        (r"The $L_2$ norm", "The L₂ norm", "the-l2-norm"),
        (r"When $a+b < c$", "When a + b &lt; c", "when-ab-c"),
        (r"As $n \to \infty$", "As n → ∞", "as-n-to"),
        (r"Why $\frac{1}{2}$?", "Why 1/2?", "why-12"),
        (r"On \(x_i\)", "On xᵢ", "on-x_i"),
        (r"On $x$ { #mine }", "On x", "mine"),
    ],
)
def test_the_contents_show_a_headings_formula_and_its_id_stays(heading, name, released_id):
    page = render(f"# {heading}")
    assert [(entry["name"], entry["id"]) for entry in page.toc_tokens] == [(name, released_id)]
    assert page.h1["id"] == released_id and page.h1.math


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"X^{\mathsf{T}} X", "XᵀX"),
        (r"\hat{y}^{(i)} - \bar{y}", "ŷ⁽ⁱ⁾ − ȳ"),
        (r"\frac{a + b}{2\sigma^2}", "(a + b)/(2σ²)"),
        (r"\frac{1}{n}\sum_{i=1}^n y_i", "(1/n)∑ᵢ₌₁ⁿ yᵢ"),
        (r"e^{-x/2} \sqrt{2\pi}", "e^(−x/2)√(2π)"),
        (r"n \log \sigma + \log(x)", "n log σ + log(x)"),
        (r"\boldsymbol{\theta} \sim \mathcal{N}(0, C^{-1})", "θ ∼ N(0, C⁻¹)"),
        (r"f'(x) \text{ if } x \ne -1", "f′(x) if x ≠ −1"),
        (r"\begin{pmatrix} a & b \\ c & d \end{pmatrix}", "(a b; c d)"),
        (r"a \& b < c", "a&b < c"),
    ],
)
def test_a_formula_reads_as_unicode(latex, text):
    assert unicode_text(latex, Page()) == text


def test_a_pasted_no_break_space_is_a_space():
    assert render("$a\u00a0=\u00a0b$").math == render("$a = b$").math


def test_search_sees_every_formula():
    page = render(r"Only if $\sigma^{-2} C_\theta$ is the identity.")
    assert page.searched == "Only if σ⁻²C_θ is the identity."
