import importlib
import pkgutil
from functools import partial

import pytest
import sympy as sp

import derivation.topics
from derivation import Chain, Loss, StepError, argmax, argmin
from derivation.expressions import Optimum, Singleton, is_matrix, negated, plus, times
from tests.lazy import on_topics
from tests.scratch import ROOT

pytestmark = on_topics
TOPICS = [module.name for module in pkgutil.iter_modules(derivation.topics.__path__)]
OPPOSITES = {">=": "below", ">": "at_most", "<=": "above", "<": "at_least"}


def chains(topic):
    values = vars(importlib.import_module(f"derivation.topics.{topic}")).values()
    return [v.chain if isinstance(v, Loss) else v for v in values if isinstance(v, Chain | Loss)]


def spoilings(line, stated):
    """Calls that would add a false variant of `line`."""
    left, right = Chain(line.left, stated), line.right
    if isinstance(right, Optimum):
        turned = (argmin if isinstance(right, argmax) else argmax)(*right.args)
        yield partial(Chain(right, stated).same_optimum, turned)
        tilted = right.func(plus(right.objective, sp.exp(right.objective)), *right.parameters)
        yield partial(Chain(right, stated).same_optimum, tilted, constant=sp.exp(right.objective))
    elif isinstance(line.left, Optimum):
        point, *others = right.args if isinstance(right, Singleton) else [right]
        moved = times(2, point) if is_matrix(point) else plus(point, 1)
        yield partial(left.optimum_at, (moved, *others), unique=False)
    elif isinstance(right, sp.Rel):
        yield partial(left.iff, right.negated)
    elif line.relation in OPPOSITES:
        yield partial(getattr(left, OPPOSITES[line.relation]), right)
    elif not isinstance(right, sp.ZeroMatrix):
        wrong = negated(right) if is_matrix(right) else plus(right, 1)
        yield partial(Chain(right, stated).equals, wrong)


@pytest.mark.parametrize("topic", TOPICS)
def test_no_checked_line_survives_being_spoiled(topic):
    """So no chain holds merely because its assumptions would prove anything."""
    parts = [part for chain in chains(topic) for part in chain.parts]
    lines = {line: part for part in parts for line in part.lines if line.kind == "checked"}
    assert lines or topic in ("figures", "sources")
    for line, part in lines.items():
        for add in spoilings(line, part.premises.given):
            with pytest.raises(StepError):
                add(reason="spoiled")


def test_the_spoiling_reaches_inequalities_and_optima():
    lines = [line for chain in chains("solving") + chains("priors") for line in chain.lines]
    spoiled = [line for line in lines if line.kind == "checked" and any(spoilings(line, ()))]
    assert {"==", ">=", "ni"} <= {line.relation for line in spoiled}
    assert {argmin, argmax, Singleton} <= {type(line.right) for line in spoiled}


def test_each_wrong_line_has_two_different_values():
    wrong = [line for chain in chains("mistakes") for line in chain.lines if line.kind == "wrong"]
    assert len({line.reason for line in wrong}) == 8
    assert all(line.counterexample.left != line.counterexample.right for line in wrong)


@pytest.mark.parametrize("page", ["checked.md", "checked.zh.md"])
def test_every_fact_that_is_cited_is_listed(page):
    text = (ROOT / "docs/reference" / page).read_text(encoding="utf-8")
    lines = (line for topic in TOPICS for chain in chains(topic) for line in chain.lines)
    facts = {line.fact.name for line in lines if line.fact}
    assert facts and all(f'id="{name.replace(" ", "-")}"' in text for name in facts)
