import importlib
import pkgutil

import pytest
from sympy import ZeroMatrix

import derivation.topics
from derivation import Chain, Loss, StepError
from derivation.chains.chain import FACTS
from derivation.expressions import Optimum, plus, shape, times
from tests.scratch import ROOT

TOPICS = [module.name for module in pkgutil.iter_modules(derivation.topics.__path__)]


def chains(topic):
    values = vars(importlib.import_module(f"derivation.topics.{topic}")).values()
    return [v.chain if isinstance(v, Loss) else v for v in values if isinstance(v, Chain | Loss)]


@pytest.mark.parametrize("topic", [topic for topic in TOPICS if chains(topic)])
def test_no_checked_line_survives_being_spoiled(topic):
    """So no chain holds merely because its assumptions would prove anything."""
    spoiled = 0
    for chain in chains(topic):
        stated = [line.right for line in chain.lines if line.left is None]
        for line in chain.lines:
            if line.kind != "checked" or line.relation != "==" or isinstance(line.right, Optimum):
                continue
            if isinstance(line.right, ZeroMatrix):
                continue
            again = Chain(line.right, chain.given)
            for statement in stated:
                again = again.assume(statement, "as in the chain")
            with pytest.raises(StepError):
                again.equals(
                    times(2, line.right) if shape(line.right) else plus(line.right, 1), "spoiled"
                )
            spoiled += 1
    assert spoiled


def test_each_wrong_line_has_two_different_values():
    wrong = [line for chain in chains("mistakes") for line in chain.lines if line.kind == "wrong"]
    assert len({line.reason for line in wrong}) == 8
    assert all(line.counterexample.left != line.counterexample.right for line in wrong)


@pytest.mark.parametrize("page", ["checked.md", "checked.zh.md"])
def test_every_fact_that_may_be_cited_is_listed(page):
    text = (ROOT / "docs/reference" / page).read_text(encoding="utf-8")
    assert all(f'id="{fact.replace(" ", "-")}"' in text for fact in FACTS)
