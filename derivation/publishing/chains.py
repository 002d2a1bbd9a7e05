"""A chain as HTML: each line with its number, its kind and its reason."""

from collections.abc import Sequence
from functools import lru_cache
from html import escape

from sympy import Basic

from ..chains import Chain, Line
from ..checking import Counterexample
from ..expressions import FreeOf
from ..text import latex
from . import typeset
from .page import Page, PublishError

_SHORT_LEFT_SIDE = 50
_latex = lru_cache(maxsize=4096)(latex)


def chain_html(chain: Chain, name: str, reasons: Sequence[str], source: str, page: Page) -> str:
    """`reasons` holds the page's words for each line, or nothing. `source` is HTML."""
    if not chain.lines:
        raise PublishError("this chain has no lines")
    worded = iter(reasons)

    runs: list[list[Line]] = []
    for line in chain.lines:
        if not line.continues:
            runs.append([])
        runs[-1].append(line)
    parts = []
    if chain.given:
        given = page.label("comma").join(_symbols(condition) for condition in chain.given)
        parts.append(
            page.defer(
                f'<p class="chain-given">{page.label("given")}{page.label("colon")}{given}</p>'
            )
        )
    for run in runs:
        aligned = len(run) > 1 and len(run[0].sides[0]) < _SHORT_LEFT_SIDE
        steps = "".join(_step(line, name, next(worded, ""), page) for line in run)
        parts.append(f'<div class="run{" aligned" * aligned}">{steps}</div>')
    summary = f"<summary>{page.label('source')}</summary>"
    parts.append(page.defer(f'<details class="chain-source">{summary}{source}</details>'))
    return f'<div class="chain">{"".join(parts)}</div>'


def copy_button(page: Page) -> str:
    labels = f'title="{page.label("copy")}" data-copied="{page.label("copied")}"'
    labels += f' data-failed="{page.label("copy failed")}"'
    return f'<button class="copy-latex" type="button" {labels}>LaTeX</button>'


def _symbols(expr: Basic) -> str:
    return typeset.mathml(_latex(expr))


def _step(line: Line, name: str, words: str, page: Page) -> str:
    page.lines += 1
    anchor, (left, right) = page.anchor(f"{name} {line.reason}"), line.sides
    try:
        lhs = typeset.display(left) if left else ""
        rhs = typeset.display(right, follows=line.left is not None)
        reason = typeset.words(words, page) if words else escape(line.reason)
        notes = _conditions(line.conditions, page) + _counterexample(line.counterexample, page)
    except PublishError as error:
        raise PublishError(f'in the step "{line.reason}", {error}') from error
    formula = page.defer(
        f'<div class="formula"><span class="lhs">{lhs}</span><span class="rhs">{rhs}</span></div>'
        f'<div class="step-margin"><a href="#{anchor}">({page.lines})</a>{copy_button(page)}</div>'
    )
    kind = page.defer(f'<span class="step-kind">{page.label(line.kind)}</span>')
    return (
        f'<div class="step {line.kind}{" continues" * line.continues}" id="{anchor}">{formula}'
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


def _counterexample(found: Counterexample | None, page: Page) -> str:
    if found is None:
        return ""
    equations = (f"{_latex(name)} = {_latex(value)}" for name, value in found.values.items())
    values = (page.defer(typeset.mathml(equation)) for equation in equations)
    sides = (
        page.label("undefined") if v is None else _symbols(v) for v in (found.left, found.right)
    )
    parts = [page.label("comma").join(values), page.label("sides").format(*sides)]
    return _note("counterexample", page.label("semicolon").join(filter(None, parts)), page)
