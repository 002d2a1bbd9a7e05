"""What the page `try/` asks of the checker. Each answer is a run of rows, as plain data.

A row has a `status`. It may have a `formula`, as pieces of LaTeX between which a line may break;
`notes`, in which each formula stands between two `MARK`s; English `details`; and the `source` that
it is about. All but the formulas is only ever shown as text.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

import sympy as sp
from sympy import Basic, Expr, Q, S
from sympy.assumptions import AppliedPredicate

from .chains import Line, Shown, StepError, counterexample_note
from .checking import TwoReadings, Verdict, check_latex
from .documents import Step, defined_by, loose_rows, steps_of
from .expressions import (
    Covariance,
    Expectation,
    InputError,
    Member,
    Named,
    OutOfScope,
    SquaredNorm,
    evaluated,
    mentions,
    unknowns,
    walk,
)
from .losses import DensityError, Loss, derive_loss
from .text import Problem, breakable_latex, in_chinese, latex, message, pieces

Row = dict[str, Any]
MARK = "\0"
_REFUSALS = (InputError, OutOfScope, StepError)
_NOT_MATH = re.compile(r"(?<!\\)(?:%.*|\$|\\[][()])")  # comments, and what encloses a formula
_STYLED = re.compile(r"(\\(?:mathrm|boldsymbol)\{([a-zA-Z]+)\})")
_SOLUTION = r"\mathrm{solution}"
_OPERATIONS = sp.Derivative, sp.Integral, sp.Product, Expectation, Covariance
_PLOTTED = [S(1), S(2), S(1) / 4, S(3), S(0), S(-1), S(10)]


def respond(request: str) -> Iterator[str]:
    """The rows for a request, both as JSON. Each comes as soon as it is known."""
    arguments = json.loads(request)
    tasks: dict[str, Callable[..., Iterator[Row]]] = {
        "steps": steps,
        "loss": loss,
        "answer": answer,
    }
    try:
        yield from map(json.dumps, tasks[arguments.pop("task")](**arguments))
    except _REFUSALS as error:
        yield json.dumps(_refusal(error, arguments["language"]))


def steps(steps: str, given: str, language: str) -> Iterator[Row]:
    """A row for each claim. `given` has a condition on each line."""
    conditions = _lines(given)
    for claim, sign, remark in _claims(steps, given):
        try:
            if sign == ":=":
                Problem([], [*conditions, claim]).read()
                conditions.append(claim)
                row: Row = {"status": "definition", "source": claim}
            else:
                row = _verdict_row(check_latex(claim, conditions), language)
        except _REFUSALS as error:
            row = {**_refusal(error, language), "source": claim}
        if remark:
            aside = message("not read", language).format(remark.replace(MARK, ""))
            row["notes"] = [*row.get("notes", ()), aside]
        yield row


def answer(
    question: str, relation: str, solution: str, answer: str, given: str, language: str
) -> Iterator[Row]:
    """Whether `answer`, which may start with `… =`, equals `solution`. That is never shown."""
    if "=" in answer and _last_side(answer).strip() == "0":
        raise InputError("Write only the formula, with no equation or inequality.")
    exercise = Problem([question, solution], _lines(given))
    own, answer = exercise.read(), _in_notation_of(exercise, _last_side(answer))
    asked, offered = Problem([question, answer], _lines(given)).read().formulas
    if _is_unworked(_formula(offered), asked, own.formulas[1]):
        yield {"status": "restated", "formula": _pieces(offered)}
        return
    claim, conditions = f"{_SOLUTION} = {answer}", [*_lines(given), f"{_SOLUTION} := {solution}"]
    # A vector such as the gradient g is best left unexpanded, if that will do.
    vectors = tuple(f"{name} :=" for name in exercise.scope.shapes)
    short = [condition for condition in conditions if not condition.startswith(vectors)]
    verdict = check_latex(claim, short)
    if not verdict and short != conditions:
        verdict = check_latex(claim, conditions)
    names = {unknown.name for unknown in unknowns(*own.formulas, *own.given)}
    foreign = [unknown for unknown in unknowns(offered) if unknown.name not in names]
    if foreign and not verdict:
        notes = [message("foreign", language).format(_listed(foreign, language))]
        yield {"status": "refused", "formula": _pieces(offered), "notes": notes}
        return
    row = _verdict_row(replace(verdict, leftover=None), language)
    status = {"proved": "right", "refuted": "mistaken"}.get(verdict.status, verdict.status)
    whole = f"{breakable_latex(asked)} {relation} {breakable_latex(offered)}"
    yield {**row, "status": status, "formula": pieces(whole)}


def loss(density: str, y: str, prediction: str, given: str, language: str) -> Iterator[Row]:
    """The loss of a density, its plot, its code, and then each line of its derivation."""
    reading = Problem([_last_side(density), y, prediction], _lines(given)).read()
    formula, observed, predicted = reading.formulas
    conditions, support = list(reading.given), None
    for condition in reading.given:
        # y ∈ {0, 1} is read as y = 0 or y = 1.
        cases = sp.Or.make_args(condition)
        if all(isinstance(case, sp.Eq) and case.lhs == observed for case in cases):
            support = {case.rhs for case in cases}
            conditions.remove(condition)
    found = derive_loss(_formula(formula), observed, predicted, given=conditions, support=support)
    yield {"status": "loss", "formula": _pieces(found.loss)}
    yield from _plot(found, observed, predicted, language)
    yield {"status": "code", "code": found.code()}
    for section in Shown().sections(found.chain.parts):
        definitions = (sp.Eq(name, name.meaning, evaluate=False) for name in section.definitions)
        if stated := [*section.conditions, *definitions]:
            yield {"status": "given", "notes": [_listed(stated, language)]}
        for line in section.lines:
            shown = [piece for side in line.sides if side for piece in pieces(side)]
            yield {"status": line.kind, "formula": shown, "reason": line.reason}


def _lines(text: str) -> list[str]:
    return [line for line in text.removeprefix("\ufeff").splitlines() if line.strip()]


def _claims(text: str, given: str) -> list[tuple[str, str, str]]:
    """Each claim, its sign, and what stands beside it. A new line may stand for a `\\\\`."""
    lines = _lines(_NOT_MATH.sub("", text))
    rows = lines[:1]
    for line, following in zip(lines[1:], [*lines[2:], ""], strict=False):
        # The line's sign may open the next line.
        own = line + (following if following.lstrip().startswith(("=", "&")) else "")
        if r"\\" not in text and steps_of(own) and steps_of(rows[-1]):
            rows.append(line)
        else:
            rows[-1] += f"\n{line}"
    display = r" \\ ".join(rows).strip()
    found = [step for step in steps_of(display) if not step.solves]
    # One arrow may join whole statements, such as 0 < x < 1 and x = 1 ∨ x = 2.
    arrows = [step for step in found if steps_of(step.left)]
    if display and (not found or (len(arrows) == 1 and not re.search(r"&|\\\\", display))):
        return [(display, "", "")]
    named = [step for step in found[:-1] if _introduces_name(step, given)]
    steps = (replace(step, sign=":=") if step in named else step for step in found)
    claims = [(step.claim, step.sign, step.remark) for step in steps]
    return claims + [(row, "", "") for row in loose_rows(display)]


def _introduces_name(step: Step, given: str) -> bool:
    """As the first line of a derivation does: J(θ) = …, where nothing else says what J is."""
    with suppress(InputError):
        trees = (tree for said in Problem([], _lines(given)).conditions for tree in said.trees)
        if name := defined_by(step):
            return not any(name.text in tree.names() for tree in trees)
    return False


def _last_side(text: str) -> str:
    """`f(y) = …` means what follows. An = within braces or brackets, as under a sum, is no side."""
    text, depth, start = text.strip().strip("$"), 0, 0
    for place, character in enumerate(text):
        depth += (character in "{([") - (character in "})]")
        if text.startswith(r"\begin", place):
            break
        if character == "=" and depth == 0 and not text[:place].endswith(("<", ">", "!")):
            start = place + 1
    return text[start:]


def _in_notation_of(exercise: Problem, answer: str) -> str:
    """Nobody types the fonts of RSS or y; and a p that is defined by z may be typed as p(z)."""
    given = " ".join(condition.source for condition in exercise.conditions)
    fonts = {word: styled for styled, word in _STYLED.findall(given)}
    # A command, or a word that has its font, is passed over whole.
    word = "|".join(
        [r"\\(?:math\w+|text|boldsymbol|bm)\{\w+\}", r"\\[a-zA-Z]+", *sorted(fonts)[::-1]]
    )
    for name, definition in exercise.scope.definitions.items():
        if not definition.arguments and len(own := definition.body.names() - {"e"}) == 1:
            answer = answer.replace(f"{name}({own.pop()})", f"{name} ")
    return re.sub(word, lambda found: fonts.get(found[0], found[0]), answer)


def _is_unworked(offered: Expr, asked: Basic, solution: Basic) -> bool:
    """Whether it holds the question, or an operation that the solution has carried out."""
    parts, own = (list(walk(side, parts=_typed_parts)) for side in (offered, solution))
    repeats = any(type(part) is type(asked) and latex(part) == latex(asked) for part in parts)
    left, kept = ({type(p) for p in some if isinstance(p, _OPERATIONS)} for some in (parts, own))
    return repeats or bool(left - kept)


def _typed_parts(node: Basic) -> Sequence[Basic]:
    return () if isinstance(node, Named | SquaredNorm) else node.args


def _formula(read: Basic) -> Expr:
    if not isinstance(read, Expr):
        raise InputError("Write only the formula, with no equation or inequality.")
    return read


def _refusal(error: Exception, language: str) -> Row:
    if isinstance(error, DensityError) and error.verdict is not None:
        row = _explained(error.problem, language)
        row["notes"] += _notes(replace(error.verdict, leftover=None), language)
        return {"status": "refused", **row}
    row = _explained(str(error), language)
    if isinstance(error, TwoReadings):
        formulas = "|".join(map(re.escape, sorted(error.formulas, key=len, reverse=True)))
        (text,) = row["notes"] + row["details"]
        row = {"notes": [re.sub(formulas, lambda found: MARK + found[0] + MARK, text)]}
    return {"status": "refused", **row}


def _explained(english: str, language: str) -> Row:
    """A sentence as a note in the reader's language, or else as an English detail."""
    english = english.replace(MARK, "")
    if language == "zh" and (chinese := in_chinese(english)) != english:
        return {"notes": [chinese], "details": []}
    return {"notes": [], "details": [english] if english else []}


def _pieces(expr: Basic) -> list[str]:
    return pieces(breakable_latex(expr))


def _marked(expr: Basic) -> str:
    return MARK + latex(expr) + MARK


def _listed(formulas: Sequence[Basic], language: str) -> str:
    return message("semicolon", language).join(map(_marked, formulas))


def _verdict_row(verdict: Verdict, language: str) -> Row:
    row = _explained(verdict.reasons()[0] if verdict.note else "", language)
    row["notes"] += _notes(verdict, language)
    claim = verdict.claim.relation() if verdict.statement is None else verdict.statement
    return {"status": verdict.status, "formula": _pieces(claim), **row}


def _notes(verdict: Verdict, language: str) -> Iterator[str]:
    def note(label: str, text: str) -> str:
        return message(label, language) + message("colon", language) + text

    if verdict.supposed is not None and verdict.failed is not None:
        parts = map(_marked, (verdict.supposed, verdict.failed))
        yield message("holds without", language).format(*parts)
    if verdict.counterexample:
        line = Line("wrong", "", S.false, counterexample=verdict.counterexample)
        yield note("counterexample", counterexample_note(line, _marked, language, str))
    if verdict.leftover is not None:
        with suppress(InputError):  # the entries of an inverse have no name to print
            yield note("left over", _marked(verdict.leftover))
    for condition in verdict.missing:
        if condition is S.false:
            yield message("no value", language)
        elif isinstance(condition, AppliedPredicate) and condition.function == Q.integer:
            yield note("missing", _marked(Member(S.Integers, *condition.arguments)))
        else:
            yield note("missing", _marked(condition))


def _plot(found: Loss, y: sp.Symbol, prediction: sp.Symbol, language: str) -> Iterator[Row]:
    """The loss and the squared loss against the prediction, each from its least value shown."""
    conditions = [evaluated(condition) for condition in found.chain.parts[0].given]

    def allowed(values: dict[Basic, Expr]) -> bool:
        own = (
            getattr(value, f"is_{trait}") is not False
            for symbol, value in values.items()
            for trait in ("positive", "nonnegative", "integer")
            if getattr(symbol, f"is_{trait}")
        )
        return all(own) and all(c.xreplace(values) != S.false for c in conditions)

    others = sorted(found.loss.free_symbols - {y, prediction}, key=str)
    choices = (
        dict(zip([y, *others], values, strict=True))
        for values in islice(product(_PLOTTED, repeat=len(others) + 1), 3000)
    )
    if (fixed := next(filter(allowed, choices), None)) is None:
        return
    curve, centre = found.loss.xreplace(fixed), fixed[y]
    places = [
        x for k in range(-80, 81) if allowed({**fixed, prediction: (x := centre + S(k) / 20)})
    ]
    heights = ((x, curve.xreplace({prediction: x}).evalf(8)) for x in places)
    points = [(x, height) for x, height in heights if height.is_real and abs(height) < 1e300]
    if len(points) > 1 and mentions(curve, prediction):
        least = min(height for _, height in points)
        yield {
            "status": "plot",
            "formula": _pieces(prediction),
            "notes": [_listed([sp.Eq(*pair, evaluate=False) for pair in fixed.items()], language)],
            "curves": {
                "own": [[float(x), float(height - least)] for x, height in points],
                "squared": [[float(x), float((x - centre) ** 2 / 2)] for x, _ in points],
            },
        }
