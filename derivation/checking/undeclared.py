"""Names in LaTeX that no condition makes random, though their author may mean them so."""

import re
from collections.abc import Iterator, Sequence

from sympy import Add, Basic, Eq, S
from sympy.core.function import AppliedUndef

from ..expressions import Chance, Distributed, Expectation, head_of, mentions, unknowns, walk
from ..text import Scope, may_be_random

_CONSTANT = re.compile(r"[abckmn](_.*)?")
_CAPITAL = re.compile(r"(\\\w+\{)*[A-Z]")
_LATE_LETTER = re.compile(r"(\\\w+\{)*[x-z]")


def may_be_meant_as_random(claim: Basic, given: Sequence[Basic], scope: Scope) -> list[Basic]:
    chance = Chance.of(given)
    settled = {*chance.random, *(x for x in _parameters(given) if not may_be_random(x.name))}
    counts = (scope.sizes | scope.whole) - _lone_counts(claim)

    def is_declared(unknown: Basic) -> bool:
        if unknown.is_Matrix:  # its shape does not say that it is constant
            return bool(chance.random)
        keys = unknown.name, f"{unknown.name}_#"
        # A sign or a range does not say so either.
        is_real = any(scope.assumptions.get(key, {}).get("real") for key in keys)
        return is_real or unknown.name in counts

    found = (*_under_expectations(claim, given, chance), *_tied(given, chance))
    return [x for x in dict.fromkeys(found) if x not in settled and not is_declared(x)]


def unfit_to_be_random(claim: Basic) -> list[Basic]:
    """Under an expectation: an estimate f̂(x), or an e that is likelier an error than a number."""
    return [
        node
        for node in walk(*_means(claim))
        if node is S.Exp1 or (isinstance(node, AppliedUndef) and node.name.startswith(r"\hat"))
    ]


def _means(*roots: Basic) -> list[Basic]:
    return [node for node in walk(*roots) if isinstance(node, Expectation)]


def _lone_counts(claim: Basic) -> set[str]:
    """The N of Var(N), though it also ends a sum."""
    alone = (own[0] for mean in _means(claim) if len(own := unknowns(mean)) == 1)
    return {x.name for x in alone if _CAPITAL.match(x.name)}


def _under_expectations(claim: Basic, given: Sequence[Basic], chance: Chance) -> Iterator[Basic]:
    """The letters that are usually random; and others, if an expectation would cover nothing."""
    is_usual = may_be_random if chance.random else _CAPITAL.match
    in_lower_case = any(_LATE_LETTER.match(head.name) for head in chance.random)
    covered = unknowns(*_means(claim))
    for mean in _means(claim, *given):
        own = [x for x in unknowns(mean) if x in covered]
        usual = [x for x in own if is_usual(x.name) or may_be_random(x.name)]
        yield from usual
        if not usual and not mentions(mean, *chance.random):
            yield from (x for x in own if not _CONSTANT.fullmatch(x.name))
        elif in_lower_case:
            yield from (x for x in own if _LATE_LETTER.match(x.name))


def _parameters(given: Sequence[Basic]) -> Iterator[Basic]:
    """The μ of E[X] = μ, or of a distribution."""
    for said in given:
        if isinstance(said, Distributed):
            yield from unknowns(*said.parameters)
        elif isinstance(said, Eq) and _means(said):
            yield from set(unknowns(said)) - set(unknowns(*_means(said)))


def _tied(given: Sequence[Basic], chance: Chance) -> list[Basic]:
    """Names that an equation ties to what is random."""
    ties = (c for c in given if isinstance(c, Eq) and chance.varies(c))
    terms = (term for tie in ties for side in tie.args for term in Add.make_args(side))
    heads = (head_of(term.as_coeff_Mul()[1]) for term in terms)
    return [head for head in heads if head.is_symbol and re.match("[u-zS-Z]", head.name)]
