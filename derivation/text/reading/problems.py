"""Formulas together with their conditions, and each way in which they can be read."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from sympy import Basic

from ...expressions import InputError, OutOfScope, PastLimit, evaluating, refuse_past_limits
from .conditions import Condition, declare, parse_conditions, statements
from .fonts import unified
from .names import Choices
from .parser import parse
from .reader import Reader
from .scope import Scope
from .syntax import Syntax
from .tokens import Unreadable

MAX_DOUBTS = 3
_CLAIMS = ("relation", "logic", "and", "or")


@dataclass(frozen=True)
class Reading:
    # Each formula, as an expression or a statement.
    formulas: tuple[Basic, ...]
    given: tuple[Basic, ...]
    # The cure for each place at which this reading departs from the usual one.
    departures: tuple[str, ...] = ()
    # Whether an author is as likely to have meant it.
    is_likely: bool = False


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
        self.scope, self.doubts = Scope(), dict[Hashable, str]()
        self.likely: set[Hashable] = set()
        declare(self.conditions, self.trees, self.scope)
        if self.scope.shapes:
            self._unify_fonts()

    def _unify_fonts(self) -> None:
        same = partial(unified, scope=self.scope)
        self.trees = list(map(same, self.trees))
        self.conditions = [
            replace(c, subjects=tuple(map(same, c.subjects)), detail=c.detail and same(c.detail))
            for c in self.conditions
        ]
        self.scope = Scope()
        declare(self.conditions, self.trees, self.scope)

    @evaluating
    def read(self, *departures: Hashable) -> Reading:
        choices = Choices(frozenset(departures), self.doubts, self.likely)
        readers = [Reader(self.scope, source, choices) for source in self.sources]
        try:
            formulas = tuple(
                (reader.statement if tree.kind in _CLAIMS else reader.value)(tree)
                for reader, tree in zip(readers, self.trees, strict=True)
            )
            given = tuple(
                s for c in self.conditions for s in statements(c, Reader(self.scope, "", choices))
            )
        except InputError:
            raise
        except RecursionError:
            raise PastLimit("The LaTeX is nested too deeply, with its definitions.") from None
        except (TypeError, ValueError, IndexError, AttributeError, OutOfScope) as error:
            # SymPy's constructors refuse what has no meaning, each in its own way.
            raise Unreadable(
                f"its parts do not fit together: {' '.join(str(error).split())}"
            ) from None
        for part in (*formulas, *given):
            refuse_past_limits(part)
        cures = tuple(self.doubts.get(place, "") for place in departures)
        return Reading(formulas, given, cures, self.likely.issuperset(departures))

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
