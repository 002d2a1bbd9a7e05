"""A teacher's site, made from the files that docs/reference/your-site.md shows."""

import json
import re
import textwrap

import pytest
from bs4 import BeautifulSoup

from tests.scratch import ROOT, build, python, serve, write

GUIDE = (ROOT / "docs/reference/your-site.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r'```\w+ title="(.*?)"\n(.*?)```', GUIDE, re.DOTALL))
(WORDED,) = re.findall(r"```markdown\n(.*?)```", GUIDE, re.DOTALL)
FALSE = FILES["lessons.py"].replace("(a - b) ** 2", "(a + b) ** 2")
TWO_LANGUAGES = FILES["mkdocs.yml"] + (
    "  - i18n:\n      languages:\n"
    "        - {locale: en, name: English, default: true}\n        - {locale: zh, name: 中文}\n"
)


def documented_site(folder, changes=None):
    return write(folder, FILES | (changes or {}))


def article(folder, **environment):
    result = build(folder, **environment)
    assert result.returncode == 0, result.stdout
    return BeautifulSoup((folder / "site/index.html").read_bytes(), "html.parser").article


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return article(documented_site(tmp_path_factory.mktemp("plain")), PYTHONHASHSEED="1")


def test_the_documented_site_is_typeset(plain):
    steps = plain.select(".step")
    assert [step["id"] for step in steps] == [
        "means-complete-the-square",
        "means-a-square-is-not-negative",
    ]
    assert [step.select_one(".step-margin a").text for step in steps] == ["(1)", "(2)"]
    assert steps[0].select_one(".step-reason").text == "checked complete the square"
    assert "(a - b)^{2} + 2 a b" in "".join(a.text for a in steps[0].select("annotation"))
    assert '.at_least(2 * a * b, "a square' in plain.select_one(".chain-source").text
    assert "$" not in plain.text


def test_how_and_where_the_files_are_saved_makes_no_difference(plain, tmp_path):
    saved = {
        name: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode() for name, text in FILES.items()
    }
    assert article(write(tmp_path / "我的 course", saved), LC_ALL="C", PYTHONHASHSEED="2") == plain


def test_the_case_and_spacing_of_a_steps_name_make_no_difference(tmp_path):
    typed = WORDED.replace("    complete the square:", "    Complete\u00a0the  square ：")
    assert typed != WORDED
    page = article(documented_site(tmp_path, {"docs/index.md": typed}))
    assert page.select_one(".step-reason").text.startswith("checked Take away")


def test_what_else_a_page_can_hold(tmp_path):
    reason = "a <b>bold</b> & $5 or $x$ &lt; *not* `code`"
    page = f"""
::: chain lessons.means

??? note
{textwrap.indent(WORDED, "    ")}
Costs \\$3 or $4 and $5. :formula[lessons.means] [step](#means-a-square-is-not-negative)

```
::: chain lessons.fenced
$x$
```

Indented:

    ::: chain lessons.indented

`::: chain lessons.inline` `$x$` `:formula[lessons.inline]`
"""
    config = (
        FILES["mkdocs.yml"]
        + "markdown_extensions: [pymdownx.details]\nvalidation: {anchors: warn}\n"
    )
    lessons = FILES["lessons.py"]
    lessons += f"marked = Chain(a).equals(a, {reason!r})\n"
    page += f"\n::: chain lessons.marked\n\n::: chain lessons.marked\n    {reason}: {reason}\n"
    found = article(
        documented_site(
            tmp_path, {"docs/index.md": page, "mkdocs.yml": config, "lessons.py": lessons}
        )
    )
    reasons = found.select(".step-reason")
    assert len(reasons) == 6 and reasons[2].math and "Take away" in reasons[2].text
    assert reasons[4].text == f"checked {reason}"
    assert reasons[5].math.extract().annotation.text == "x"
    assert reasons[5].text == f"checked {reason}".replace("$x$", "")
    assert "Costs $3 or $4 and $5." in found.text
    assert "2 a b" in [a.text for a in found.select("article > p annotation")]
    code = " ".join(block.text for block in found.select("code"))
    assert (
        all(f"lessons.{name}" in code for name in ("fenced", "indented", "inline"))
        and "$x$" in code
    )


def test_typed_formulas_reach_the_page_its_title_and_the_search(tmp_path):
    (macros,) = re.findall(r"```yaml\nplugins:\n(.*?)```", GUIDE, re.DOTALL)
    changes = {
        "mkdocs.yml": FILES["mkdocs.yml"].replace("  - derivation\n", macros),
        "docs/norm.md": "# The $L_\\infty$ norm\n\nOnly if $C^{-1}$ is.\n\n$$ \\norm{a*b*c} $$\n",
    }
    run = "import sys, mkdocs.__main__ as m; m.cli(['build', '-s'], standalone_mode=False)"
    result = python(documented_site(tmp_path, changes), "-c", run + "; print(*sys.modules)")
    assert result.returncode == 0 and "griffe" not in result.stdout.split(), result.stdout
    page = BeautifulSoup((tmp_path / "site/norm/index.html").read_bytes(), "html.parser")
    assert (page.title.text, page.h1["id"]) == ("The L_∞ norm - My course", "the-norm")
    assert page.select_one(".typed .step-kind").text == "not checked"
    index = json.loads((tmp_path / "site/search/search_index.json").read_bytes())
    assert "<p>Only if C⁻¹ is.</p> <p>‖a∗b∗c‖</p>" in [doc["text"] for doc in index["docs"]]


BAD = {
    "a false step": (
        {"lessons.py": FALSE},
        ["index.md", "lessons.py, line 10", "complete the square", "Counterexample: at a = "],
    ),
    "an undecided step": (
        {
            "lessons.py": FILES["lessons.py"]
            + "from sympy import airyai\nChain(airyai(a)).equals(b, 'wishful')\n"
        },
        ["lessons.py", "wishful", "undecided"],
    ),
    "a density whose mass is not 1": (
        {
            "lessons.py": FILES["lessons.py"]
            + "import sympy, derivation\nderivation.derive_loss(sympy.exp(-abs(a - b)), a, b)\n"
        },
        ["lessons.py", "is 2.0", "not 1"],
    ),
    "a module that exits": (
        {"lessons.py": FILES["lessons.py"] + "import sys\nsys.exit()\n"},
        ["index.md", "lessons.py, line", "SystemExit"],
    ),
    "a syntax error": ({"lessons.py": "means = (\n"}, ["lessons.py", "SyntaxError"]),
    "a missing chain": (
        {"docs/index.md": "::: chain lessons.meens"},
        ["index.md", "nothing named meens"],
    ),
    "a missing module": ({"docs/index.md": "::: chain lesson.means"}, ["index.md", "no module"]),
    "a bare expression": ({"docs/index.md": ":formula[lessons.a]"}, ["index.md", "neither"]),
    "a missing reason": (
        {"docs/index.md": WORDED.rsplit("\n", 2)[0]},
        ["index.md", '"a square is not negative" has no reason'],
    ),
    "a reason for no step": (
        {"docs/index.md": WORDED + "    gone: Stale."},
        ["index.md", 'no step "gone"'],
    ),
    "bad LaTeX": ({"docs/index.md": r"See $\sigmaa$."}, ["index.md", "bad LaTeX", r"\sigmaa"]),
    "a dead link": (
        {
            "mkdocs.yml": FILES["mkdocs.yml"].replace(
                "- derivation", "- derivation: {check_links: true}"
            ),
            "docs/index.md": '<a href="gone/">a</a> <a href="#gone">b</a>',
        },
        ["index.md: the link to gone/ is dead", "#gone is dead"],
    ),
    "a missing translation": ({"mkdocs.yml": TWO_LANGUAGES}, ["index.zh.md is missing"]),
    "an untranslated reason": (
        {
            "mkdocs.yml": TWO_LANGUAGES,
            "docs/index.md": WORDED,
            "docs/index.zh.md": FILES["docs/index.md"],
        },
        ["index.zh.md", '"complete the square" has no reason'],
    ),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_fails_the_build_and_is_named(case, tmp_path):
    changes, expected = BAD[case]
    result = build(documented_site(tmp_path, changes))
    assert result.returncode != 0 and "Traceback" not in result.stdout
    assert [part for part in expected if part not in result.stdout] == [], result.stdout


def test_the_server_follows_edits_and_survives_errors(tmp_path):
    noisy = "import helper\nprint('CHECKING LESSONS', flush=True)\n"
    page = FILES["docs/index.md"] + "\n::: chain other.chain\n"
    other = "import derivation\nprint('CHECKING OTHER', flush=True)\n"
    other += "chain = derivation.Chain(1).equals(1, 'one')\n"
    documented_site(
        tmp_path,
        {
            "lessons.py": noisy + FALSE,
            "helper.py": "WHY = 'first'",
            "other.py": other,
            "docs/index.md": page,
        },
    )
    with serve(tmp_path) as server:
        assert "(a - b)" not in server.wait_for("Counterexample")
        write(
            tmp_path,
            {
                "lessons.py": noisy
                + FILES["lessons.py"].replace('"complete the square"', "helper.WHY")
            },
        )
        server.wait_for('id="means-first"')
        write(tmp_path, {"helper.py": "WHY = 'other'"})
        server.wait_for('id="means-other"')

        checks = server.log.count("CHECKING LESSONS")
        write(tmp_path, {"docs/index.md": page + "\nNew prose.\n"})
        server.wait_for("New prose.")
        assert (server.log.count("CHECKING LESSONS"), server.log.count("CHECKING OTHER")) == (
            checks,
            1,
        )

        write(tmp_path, {"helper.py": "WHY = ("})
        server.wait_for("SyntaxError")
        write(tmp_path, {"helper.py": "WHY = 'third'"})
        server.wait_for('id="means-third"')
