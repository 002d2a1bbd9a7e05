"""A chain as HTML: each line with its number, its kind and its reason."""

import re
from collections.abc import Iterator, Sequence
from html import escape

import sympy as sp
from sympy import Basic

from ...chains import Chain, Line, Section, counterexample_note
from ...expressions import FreeOf
from ...text import breakable_latex, latex
from .page import Page, PublishError
from .typeset import display, in_sentence, mathml
from .typeset import words as typeset_words

_SHORT_LEFT_SIDE = 50
_DECLARED = re.compile(r"\\text\{(random|independent)\}")


def chain_html(
    chain: Chain,
    name: str,
    reasons: Sequence[str],
    source: str,
    page: Page,
    typed_in: str = "python",
) -> str:
    """`reasons` holds the page's words for each line, or nothing. `source` is HTML."""
    if not chain.lines:
        raise PublishError("this chain has no lines")
    worded, parts = iter(reasons), list[str]()
    # What a collapsed block has said, the reader may never have seen.
    shown = page.shown.copy() if page.aside else page.shown
    for section in shown.sections(chain.parts):
        parts += map(page.defer, _premises(section, page))
        for run in _runs(section.lines):
            aligned = len(run) > 1 and len(run[0].sides[0]) < _SHORT_LEFT_SIDE
            steps = "".join(_step(line, name, next(worded, ""), page) for line in run)
            parts.append(f'<div class="{"run aligned" if aligned else "run"}">{steps}</div>')
    if page.aside:
        page.shown.keep_common(shown)
    summary = f"<summary>{page.label(typed_in)}</summary>"
    parts.append(page.defer(f'<details class="chain-source">{summary}{source}</details>'))
    return f'<div class="chain">{"".join(parts)}</div>'


def _runs(lines: Sequence[Line]) -> list[list[Line]]:
    runs: list[list[Line]] = []
    for line in lines:
        if not line.continues:
            runs.append([])
        runs[-1].append(line)
    return runs


def _premises(section: Section, page: Page) -> Iterator[str]:
    """The paragraphs above a section: its conditions, and the names that it does not define."""

    def paragraph(label: str, html: str) -> str:
        return f'<p class="chain-given">{page.label(label)}{page.label("colon")}{html}</p>'

    if section.unconditional:
        yield f'<p class="chain-given">{page.label("anew")}</p>'
    if section.conditions:
        stop = page.label("semicolon")
        *others, last = (mathml(_worded(latex(c), page)) for c in section.conditions)
        listed = (f'<span class="condition">{html}{stop.strip()}</span> ' for html in others)
        yield paragraph("given", "".join(listed) + last)
    for name in section.definitions:
        equation = sp.Eq(name, name.meaning, evaluate=False)
        yield paragraph("where", "".join(in_sentence(breakable_latex(equation))))


def copy_button(page: Page) -> str:
    labels = f'title="{page.label("copy")}" data-copied="{page.label("copied")}"'
    labels += f' data-failed="{page.label("copy failed")}"'
    return f'<button class="copy-latex" type="button" {labels}>LaTeX</button>'


def _worded(formula: str, page: Page) -> str:
    """With the words of a declaration in the page's language."""
    return _DECLARED.sub(lambda word: rf"\text{{{page.label(word[1])}}}", formula)


def _symbols(expr: Basic) -> str:
    return mathml(latex(expr))


def step_anchor(line: Line, name: str, page: Page) -> str:
    """The id of the page's next line, which is of the chain `name`."""
    return page.anchor(f"{name} {line.reason}")


def _step(line: Line, name: str, words: str, page: Page) -> str:
    page.lines += 1
    anchor, (left, right) = step_anchor(line, name, page), line.sides
    try:
        lhs = display(left) if left else ""
        rhs = display(_worded(right, page), follows=line.left is not None)
        reason = typeset_words(words, page) if words else escape(line.reason)
        notes = _conditions(line.conditions, page) + _counterexample(line, page)
        if line.fact:
            notes += _note("source", escape(line.fact.source), page)
    except PublishError as error:
        raise PublishError(f'in the step "{line.reason}", {error}') from error
    formula = page.defer(
        f'<div class="formula"><span class="lhs">{lhs}</span><span class="rhs">{rhs}</span></div>'
        f'<div class="step-margin"><a href="#{anchor}">({page.lines})</a>{copy_button(page)}</div>'
    )
    continues = " continues" if line.continues else ""
    kind = page.defer(f'<span class="step-kind">{page.label(line.kind)}</span>')
    return (
        f'<div class="step {line.kind}{continues}" id="{anchor}">{formula}'
        f'<p class="step-reason">{kind} {reason}{page.defer(notes)}</p></div>'
    )


def _note(label: str, text: str, page: Page) -> str:
    heading = page.label(label) + page.label("colon")
    return f'<span class="step-note">{heading}{text}{page.label("stop")}</span>'


def _conditions(conditions: Sequence[Basic], page: Page) -> str:
    def text(condition: Basic) -> str:
        if not isinstance(condition, FreeOf):
            return _symbols(condition)
        part, *parameters = (_symbols(arg) for arg in condition.args)
        return page.label("free of").format(part, page.label("comma").join(parameters))

    return (
        _note("also", page.label("semicolon").join(map(text, conditions)), page)
        if conditions
        else ""
    )


def _counterexample(line: Line, page: Page) -> str:
    if line.counterexample is None:
        return ""
    text = counterexample_note(line, lambda expr: page.defer(_symbols(expr)), page.language, str)
    return _note("counterexample", text, page)
