"""What a reader must be shown before the lines: their conditions, and what their names mean."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import sympy as sp
from sympy import Basic, Q, S
from sympy.core.function import AppliedUndef

from ..checking import general_indices
from ..expressions import (
    ANY,
    NONNEGATIVE,
    POSITIVE,
    Comparison,
    ForAll,
    MatrixSample,
    Member,
    Named,
    Quantity,
    declared_signs,
    evaluating,
    substitute,
    unknowns,
    walk,
)
from ..text import plain
from .lines import Line, Part
from .vocabulary import applied, looks, shown_parts

_KINDS = "even", "odd", "prime", "composite", "irrational", "rational"


@dataclass
class Section:
    conditions: list[Basic] = field(default_factory=list)
    definitions: list[Named] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    # It must say that the conditions above no longer hold.
    unconditional: bool = False


@dataclass
class Shown:
    """What the reader has been told so far, in one chain or on one page."""

    owners: dict[str, Hashable] = field(default_factory=dict)
    # By the look of each unknown: what was said of it.
    declared: dict[str, list[Basic]] = field(default_factory=dict)
    definitions: list[Named] = field(default_factory=list)

    def copy(self) -> Shown:
        return Shown(dict(self.owners), dict(self.declared), list(self.definitions))

    def keep_common(self, other: Shown) -> None:
        """Keep only what holds whether or not the reader has also been told `other`."""
        self.definitions = [name for name in self.definitions if name in other.definitions]
        self.declared = {k: said for k, said in self.declared.items() if other.declared[k] == said}

    @evaluating
    def sections(self, parts: Iterable[Part]) -> list[Section]:
        """The lines in order. Parts share a section while they agree on conditions and names."""
        found: list[Section] = []
        given: list[Basic] = []
        stated_before: Sequence[Basic] = ()
        for part in (part for part in parts if part.lines):
            before, given = given, list(map(part.quantified, part.given))
            roots = [*(e for line in part.lines for e in line.expressions), *part.given]
            nodes = list(walk(*roots, parts=shown_parts))
            redefined = self._learn(nodes)
            wrong = any(line.kind == "wrong" for line in part.lines)
            # A wrong line may be true under the conditions that stand above it.
            unconditional = wrong and bool(stated_before) and not given
            stated_before = part.stated
            if redefined or unconditional or not found or set(given) != set(before):
                found.append(Section(list(given), unconditional=unconditional))
                restated = set(unknowns(*given))  # p < 1 alone would seem to be all that is known
            else:
                restated = set()
            section = found[-1]
            section.conditions[:0] = self._declarations(part, roots, restated)
            section.definitions += self._definitions(part, nodes, redefined)
            for line in part.lines:
                stated = line.left is None
                section.lines.append(
                    replace(line, right=part.quantified(line.right)) if stated else line
                )
        for section in found:
            section.conditions = _gathered(section.conditions)
        return found

    def _learn(self, nodes: list[Basic]) -> bool:
        """Take note of what each look now stands for. Returns whether that has changed for any."""
        claimed = {look: owner for node in nodes for look, owner in looks(node)}
        replaced = {self.owners[k] for k, new in claimed.items() if self.owners.get(k, new) != new}
        self.owners.update(claimed)
        names = [node for node in nodes if isinstance(node, Named)]
        replaced |= {name.spelling for name in names if not self._explains(name)}
        stale = [name for name in self.definitions if name.spelling in replaced]
        self.definitions = [name for name in self.definitions if name not in stale]
        return bool(stale or replaced - {name.spelling for name in names})

    def _explains(self, use: Named) -> bool:
        own = (name for name in self.definitions if name.spelling == use.spelling)
        return any(applied(name, use) == use.meaning for name in own)

    def _definitions(self, part: Part, nodes: list[Basic], redefined: bool) -> Iterator[Named]:
        for line in part.lines:
            name = line.left
            serves = line.kind != "checked" or not redefined
            if (
                isinstance(name, Named)
                and serves
                and (line.relation, line.right) == ("==", name.meaning)
            ):
                self.definitions.append(name)
        names = (node for node in nodes if isinstance(node, Named))
        # The plainest use of a name comes first, since it may explain the others.
        for name in sorted(
            names, key=lambda name: any(a.args and not a.is_symbol for a in name.arguments)
        ):
            if not self._explains(name):
                self.definitions.append(name)
                yield name

    def _declarations(self, part: Part, roots: list[Basic], restated: set[Basic]) -> list[Basic]:
        nodes, found = list(walk(*roots)), []
        calls = {node.func: node for node in nodes if isinstance(node, AppliedUndef)}
        hidden = {node.meaning for root in roots for node in root.atoms(Quantity)}
        hidden.update(*general_indices(part.stated, part.fixed))
        for unknown in (*(u for u in unknowns(*roots) if u not in hidden), *calls.values()):
            subject, indices = _general_value(unknown, nodes)
            said = [ForAll(c, *indices) if indices else c for c in _assumptions(subject)]
            look = plain(subject)
            letters = dict(zip(indices, _own_letters(unknown, nodes), strict=False))
            shown = [substitute(condition, letters) for condition in said]
            if self.declared.get(look, []) != said:
                found += shown or [Member(S.Reals, subject)]
            elif unknown in restated:
                found += [c for c in shown if not isinstance(c, Member)]
            self.declared[look] = said
        return found


def _general_value(unknown: Basic, nodes: list[Basic]) -> tuple[Basic, list[Basic]]:
    """What stands for each value of `unknown`, and the variables that it runs over."""
    if isinstance(unknown, sp.IndexedBase):
        entries = (node for node in nodes if isinstance(node, sp.Indexed) and node.base == unknown)
        count, letters, build = next((e.rank for e in entries), 1), "ijklm", unknown.__getitem__
    elif any(isinstance(node, MatrixSample) and node.args[0] == unknown for node in nodes):
        return MatrixSample(unknown, sp.Symbol("i")), []
    elif isinstance(unknown, AppliedUndef):
        count, letters, build = len(unknown.args), "stuvw", lambda values: unknown.func(*values)
    else:
        return unknown, []
    names = [letters[k] if k < len(letters) else f"{letters[0]}_{k}" for k in range(count)]
    variables = list(map(sp.Symbol, names))
    return build(tuple(variables)), variables


def _own_letters(unknown: Basic, nodes: list[Basic]) -> Sequence[Basic]:
    """The indices that the lines' own sums give an array. Elsewhere, i may count something else."""
    bound = {limit[0] for n in nodes if isinstance(n, sp.Sum | sp.Product) for limit in n.limits}
    entries = (n.indices for n in nodes if isinstance(n, sp.Indexed) and n.base == unknown)
    own = next((e for e in entries if set(e) <= bound and len(set(e)) == len(e)), ())
    return () if any(index.is_Dummy for index in own) else [sp.Symbol(i.name) for i in own]


def _assumptions(subject: Basic) -> Iterator[Basic]:
    """What its own declaration says of `subject`, beyond that it is real."""
    if subject.is_Matrix:
        yield Member(sp.Tuple(*subject.shape), subject)
        return
    signs = declared_signs(subject)
    if subject.is_integer:
        yield Member(
            {POSITIVE: S.Naturals, NONNEGATIVE: S.Naturals0}.get(signs, S.Integers), subject
        )
    elif subject.is_integer is False:
        yield Basic.__new__(sp.Not, Member(S.Integers, subject))
    elif subject.is_complex and not subject.is_real:
        yield Member(S.Reals, subject)
    if signs != ANY and not (subject.is_integer and signs in (POSITIVE, NONNEGATIVE)):
        yield Comparison(subject, S.Zero, signs).relation()
    if isinstance(subject, sp.Idx) and subject.upper is not None:
        yield sp.Ge(subject, subject.lower, evaluate=False)
        yield sp.Le(subject, subject.upper, evaluate=False)
    for kind in _KINDS:
        if getattr(subject, f"is_{kind}") and not (kind == "rational" and subject.is_integer):
            yield getattr(Q, kind)(subject)


def _gathered(conditions: list[Basic]) -> list[Basic]:
    """n ∈ ℕ and d ∈ ℕ as n, d ∈ ℕ. The sets come last, since they are the least telling."""
    members: dict[Basic, list[Basic]] = {}
    for bound in [c for c in conditions if isinstance(c, sp.Le) and c.rhs == 1]:
        if (whole := Member(S.Naturals0, bound.lhs)) in conditions:
            conditions = [c for c in conditions if c not in (bound, whole)]
            conditions.append(Member(sp.FiniteSet(0, 1), bound.lhs))
    for condition in dict.fromkeys(conditions):
        if isinstance(condition, Member):
            members.setdefault(condition.args[0], []).append(condition.args[1])
    others = [c for c in dict.fromkeys(conditions) if not isinstance(c, Member)]
    # q > 0 and q < 1 belong together.
    subjects = [c.lhs if c.is_Relational else c for c in others]
    others.sort(key=lambda c: subjects.index(c.lhs if c.is_Relational else c))
    return others + [Member(kind, *found) for kind, found in members.items()]
