"""Formulas together with their conditions, and each way in which they can be read."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from sympy import Basic

from ...expressions import (
    InputError,
    OutOfScope,
    PastLimit,
    evaluating,
    refuse_past_limits,
    unknowns,
)
from .conditions import parse_conditions, with_own_indices
from .declarations import declare
from .fonts import unbolded, unified
from .names import Choices, Doubt
from .parser import parse
from .randomness import with_ties_settled
from .reader import Reader
from .scope import Scope
from .statements import statements
from .syntax import Condition, Syntax
from .tokens import Unreadable

MAX_DOUBTS = 3
_CLAIMS = ("relation", "logic", "and", "or")


@dataclass(frozen=True)
class Reading:
    # Each formula, as an expression or a statement.
    formulas: tuple[Basic, ...]
    given: tuple[Basic, ...]
    # Each place at which this reading departs from the usual one.
    departures: tuple[Doubt, ...] = ()


class Problem:
    """Formulas that share their names. Each is its source, with the tree if that is at hand."""

    def __init__(
        self, formulas: Sequence[str | Syntax], given: Iterable[str | Condition] | str = ()
    ) -> None:
        self.sources = [text if isinstance(text, str) else "" for text in formulas]
        self.trees = [parse(text) if isinstance(text, str) else text for text in formulas]
        self.conditions = [
            condition
            for item in ([given] if isinstance(given, str) else given)
            for condition in ([item] if isinstance(item, Condition) else parse_conditions(item))
        ]
        own = with_own_indices(self.conditions, self.trees)
        self.conditions = with_ties_settled(own, self.trees)
        self.scope, self.doubts = Scope(), dict[Hashable, Doubt]()
        declare(self.conditions, self.trees, self.scope)
        if self.scope.shapes:
            self._unify_fonts()

    def _unify_fonts(self) -> None:
        others = (tree for c in self.conditions if c.kind != r"\in" for tree in c.trees)
        used = {name for tree in (*self.trees, *others) for name in tree.names()}
        used |= set(map(unbolded, used))
        same = partial(unified, scope=self.scope, used=used)
        self.trees = list(map(same, self.trees))
        self.conditions = [
            replace(c, subjects=tuple(map(same, c.subjects)), detail=c.detail and same(c.detail))
            for c in self.conditions
        ]
        self.scope = Scope()
        declare(self.conditions, self.trees, self.scope)

    @evaluating
    def read(self, *departures: Hashable) -> Reading:
        choices = Choices(frozenset(departures), self.doubts)
        readers = [Reader(self.scope, source, choices) for source in self.sources]
        try:
            formulas = tuple(
                (reader.statement if tree.kind in _CLAIMS else reader.value)(tree)
                for reader, tree in zip(readers, self.trees, strict=True)
            )
            given = tuple(
                s for c in self.conditions for s in statements(c, Reader(self.scope, "", choices))
            )
            for part in (*formulas, *given):
                refuse_past_limits(part)
                unknowns(part)  # this builds what each shorthand stands for
        except InputError:
            raise
        except RecursionError:
            raise PastLimit("The LaTeX is nested too deeply, with its definitions.") from None
        except (TypeError, ValueError, IndexError, AttributeError, OutOfScope) as error:
            # SymPy's constructors refuse what has no meaning, each in its own way.
            raise Unreadable(
                f"its parts do not fit together: {' '.join(str(error).split())}"
            ) from None
        met = tuple(self.doubts[place] for place in departures if place in self.doubts)
        return Reading(formulas, given, met)

    def other_readings(self) -> Iterator[Reading]:
        """After `read`: the less usual ways. The layout of a gradient is not among them."""
        places = [place for place in self.doubts if place != "layout"]
        if len(places) > MAX_DOUBTS:  # then each by itself, and all at once
            chosen = [*((place,) for place in places[:20]), tuple(places)]
        else:
            chosen = [c for count in range(len(places)) for c in combinations(places, count + 1)]
        for departures in chosen:
            with suppress(InputError):
                yield self.read(*departures)
