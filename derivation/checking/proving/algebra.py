"""Normal forms: SymPy polynomials, fully expanded, whose variables are atoms.

An atom stands for something that is not a polynomial: a symbol, a logarithm, a sum.
Every rule may assume that its operands are defined, since `reading` demands that separately.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from math import comb, lcm
from typing import Any

from sympy import QQ, Add, Basic, Dummy, Expr, Mul, Poly, Pow, Rational, S

from ...expressions import ANY, MAX_BITS, NONZERO, Chance, OutOfScope, Signs, TooLarge

MAX_TERMS = 2_000
MAX_WORK = 40_000

type Form = Expr
Factors = list[tuple[Form, Rational]]
_identities = count()


@dataclass(frozen=True, eq=False)
class Family:
    """All that the rules know of one family of atom. Each hook takes a scope and the atom first."""

    name: str
    # From the head and the spelled parts, an ordinary expression for a message.
    spell: Callable[..., Expr]
    # The signs that it may have.
    signs: Callable[..., Signs] | None = None
    # Given a form in which it stands: forms whose signs follow from its nature.
    facts: Callable[..., Iterable[tuple[Form, Signs]]] | None = None
    # Given a form in which it stands: signs of that form, by an argument that is its own.
    settles: Callable[..., Signs] | None = None
    # Given a form in which it stands and that form's signs: further forms with those signs.
    implies: Callable[..., Iterable[Form]] | None = None
    # log |atom|, or None if that is no simpler.
    log: Callable[..., Form | None] | None = None
    # |atom|, where its sign is not known.
    modulus: Callable[..., Form] | None = None
    # It has the sign of its first part.
    keeps_sign: bool = False
    # Its first part is an index, and its second holds that index bound.
    binds: bool = False
    # The sign of its first part selects what it equals.
    branches: bool = False
    # Its later parts mean something only inside it, so its rule takes the atom and the renaming.
    encloses: bool = False
    # It is never negative and may take any rational exponent, which its rule is given too.
    fractional: bool = False
    # An equation is solved for the atom of least rank that has one.
    rank: int | None = None
    # An equation that holds for all indices can be solved for it.
    general: bool = False


UNDEFINED = Family("undefined", lambda _: S.NaN)
RECIPROCAL = Family("reciprocal", lambda _, below: 1 / below, keeps_sign=True)
SYMBOL = Family("symbol", lambda symbol: symbol, rank=0)
# One value of an array, or of a function about which nothing is known.
ENTRY = Family(
    "entry",
    lambda head, *parts: head(*parts) if isinstance(head, type) else head[parts],
    rank=1,
    general=True,
)
INDEX = Family("index", lambda name, *_: name, rank=2)


class Atom(Dummy):
    """One variable of a normal form. `rule(scope, *parts)` builds it again from changed parts."""

    family: Family
    head: Any
    parts: tuple[Form, ...]
    rule: Callable[..., Form] | None
    signs: Signs
    integer: bool
    # atom**period equals `cycle`, so only the exponents from 0 up to `period` are kept.
    period: int
    cycle: Form
    serial: int
    indices: frozenset[Atom]
    nested: frozenset[Atom]


@lru_cache(maxsize=4096)
def powers(term: Form) -> tuple[Rational, list[tuple[Atom, Rational]]]:
    """A term as its coefficient and its powers of atoms."""
    coefficient, rest = term.as_coeff_Mul()
    return coefficient, [f.as_base_exp() for f in Mul.make_args(rest) if f is not S.One]


@lru_cache(maxsize=16384)
def merged(first: Form, second: Form, exponent: int = 1) -> Form:
    """first · second**exponent, for two terms and ±1: what SymPy's slower `Mul` gives."""
    (number, own), (other, rest) = powers(first), powers(second)
    found = dict(own)
    for atom, power in rest:
        found[atom] = found.get(atom, S.Zero) + (power if exponent == 1 else -power)
    kept = sorted(((a, e) for a, e in found.items() if e), key=lambda p: (p[1] is S.One, p[0].name))
    factors = [atom if e is S.One else _raised(atom, e) for atom, e in kept]
    number = number * other if exponent == 1 else number / other
    return Mul._from_args(factors if number is S.One else [number, *factors], is_commutative=True)


_raised = lru_cache(maxsize=4096)(Pow)


def terms(form: Form) -> tuple[Form, ...]:
    return () if form is S.Zero else Add.make_args(form)


@lru_cache(maxsize=4096)
def atoms(*forms: Form) -> list[Atom]:
    """The variables of the forms, oldest first."""
    found = {atom for form in forms for term in terms(form) for atom, _ in powers(term)[1]}
    return sorted(found, key=lambda atom: atom.serial)


def nested_atoms(form: Form) -> list[Atom]:
    """The atoms of `form` at every depth, oldest first."""
    found = frozenset().union(*(atom.nested for atom in atoms(form)))
    return sorted(found, key=lambda atom: atom.serial)


def family_of(form: Form) -> Family | None:
    return form.family if isinstance(form, Atom) else None


def indices(*forms: Form) -> frozenset[Atom]:
    """The indices that are free in the forms."""
    return frozenset().union(*(atom.indices for atom in atoms(*forms)))


def order(form: Form) -> list[Any]:
    """A sort key that stays the same for the whole of one check."""
    split = map(powers, terms(form))
    return sorted((sorted((a.serial, e) for a, e in rest), number) for number, rest in split)


def is_integer(form: Form) -> bool:
    split = map(powers, terms(form))
    return all(c.is_Integer and all(a.integer and e > 0 for a, e in rest) for c, rest in split)


def primitive(form: Form) -> tuple[Rational, Form]:
    """Split off the rational factor that makes all multiples of `form` look the same."""
    content = form.primitive()[0] * (1 if order(form)[-1][1] > 0 else -1)
    return content, scaled(1 / content, form)


def scaled(number: Rational, form: Form) -> Form:
    if number is S.One or number is S.Zero:
        return form if number else number
    return Add(*(merged(number, term) for term in terms(form)))


def without(term: Form, *dropped: Atom) -> Form:
    """The term with no power of these atoms. Dividing them out would take far longer."""
    return Mul._from_args([f for f in Mul.make_args(term) if f.as_base_exp()[0] not in dropped])


def coefficients(form: Form, atom: Atom) -> dict[Rational, Form]:
    """`form` as a polynomial in one atom, by exponent."""
    found: dict[Rational, list[Form]] = {}
    for term in terms(form):
        exponent = dict(powers(term)[1]).get(atom, S.Zero)
        found.setdefault(exponent, []).append(without(term, atom))
    return {exponent: Add(*parts) for exponent, parts in found.items()}


def afford_number(number: Rational, exponent: int = 1) -> None:
    if abs(exponent) * (max(abs(number.p), number.q).bit_length() - 1) > MAX_BITS:
        raise TooLarge(f"a number is past the limit of {MAX_BITS} bits")


@dataclass
class Ledger:
    """What all the scopes of one check share."""

    atoms: dict[Hashable, Atom] = field(default_factory=dict)
    factored: dict[Form, tuple[Rational, Factors]] = field(default_factory=dict)
    # Forms whose being non-negative would have let a rule fire.
    missed_signs: list[Form] = field(default_factory=list)
    chance: Chance = Chance()
    # By each variable's head, its declared distribution.
    laws: dict[Basic, Any] = field(default_factory=dict)
    # The atoms whose parts are being asked for their signs.
    opened: set[Atom] = field(default_factory=set)
    work: int = 0

    @contextmanager
    def opening(self, atom: Atom) -> Iterator[None]:
        self.opened.add(atom)
        try:
            yield
        finally:
            self.opened.remove(atom)


class Algebra:
    """Arithmetic that keeps forms expanded."""

    def __init__(self) -> None:
        self.ledger = Ledger()

    def spend(self, work: int) -> None:
        self.ledger.work += work
        if self.ledger.work > MAX_WORK:
            raise OutOfScope(f"the step is past the limit of {MAX_WORK} operations")

    def atom(
        self,
        family: Family,
        *parts: Form,
        head: Hashable = None,
        rule: Callable[..., Form] | None = None,
        signs: Signs = ANY,
        integer: bool = False,
        period: int = 0,
        cycle: Form = S.One,
    ) -> Atom:
        """The one atom with this family, head and parts."""
        table, key = self.ledger.atoms, (family, head, parts)
        if key not in table:
            self.spend(3)
            new = table[key] = Atom(f"{len(table):06}", dummy_index=next(_identities))
            new.family, new.head, new.parts, new.rule = family, head, parts, rule
            new.signs, new.integer, new.period, new.cycle = signs, integer, period, cycle
            new.serial = len(table)
            new.nested = frozenset([new]).union(*(atom.nested for atom in atoms(*parts)))
            new.indices = frozenset([new]) if family is INDEX else indices(*parts)
            if family.binds:
                new.indices = new.indices - {parts[0]} | indices(*parts[0].parts)
        return table[key]

    def times(self, *forms: Form) -> Form:
        result = S.One
        for form in forms:
            if result.is_Rational or form.is_Rational:
                result = scaled(*((result, form) if result.is_Rational else (form, result)))
                continue
            left, right = terms(result), terms(form)
            self.afford(len(left) * len(right))
            result = Add(*(self.settle(merged(a, b)) for a in left for b in right))
        return result

    def power(self, form: Form, exponent: Rational | int) -> Form:
        """`form` to a whole power. A negative one needs form ≠ 0."""
        exponent = int(exponent)
        if exponent in (0, 1):
            return form if exponent else S.One
        if form is S.Zero and exponent < 0:
            return self.atom(UNDEFINED)
        if not form.is_Add:
            number, rest = powers(form)
            afford_number(number, exponent)
            return self.settle(Mul(number**exponent, *(a ** (e * exponent) for a, e in rest)))
        if exponent > 0:
            self.afford(exponent + 1)
            self.afford(comb(exponent + len(form.args) - 1, exponent))
            return self.times(*[form] * exponent)
        number, factors = self.factor(form)
        return self.times(
            self.power(number, exponent), *(self.raised(f, e * exponent) for f, e in factors)
        )

    def raised(self, factor: Form, exponent: Rational) -> Form:
        """One of the factors that `factor` returns, to a power."""
        if not factor.is_Add:
            return self.settle(factor**exponent)
        if exponent > 0:
            return self.power(factor, exponent)
        inverse = self.atom(RECIPROCAL, factor, rule=lambda s, f: s.power(f, -1), signs=NONZERO)
        return inverse**-exponent

    def settle(self, term: Form) -> Form:
        """Bring each exponent into its atom's range, as in |a|² = a² and (√a)² = a."""
        for atom, exponent in powers(term)[1]:
            if atom.family is RECIPROCAL and exponent.p < 0:
                whole, kept = self.power(atom.parts[0], -exponent), S.Zero
            elif atom.period and (turns := exponent.p // (exponent.q * atom.period)):
                whole, kept = self.power(atom.cycle, turns), exponent - turns * atom.period
            else:
                continue
            return self.times(self.settle(term * atom ** (kept - exponent)), whole)
        return term

    def numerator(self, form: Form) -> tuple[Form, Factors]:
        """Multiply the denominators out. Returns the product and the factors that undo it."""
        undo: Factors = []
        while inverses := [atom for atom in atoms(form) if atom.family is RECIPROCAL]:
            by_power, (below,) = coefficients(form, inverses[-1]), inverses[-1].parts
            top = max(by_power)
            form = Add(*(self.times(c, self.power(below, top - k)) for k, c in by_power.items()))
            undo.append((below, -top))
        return form, undo

    def factor(self, form: Form) -> tuple[Rational, Factors]:
        """`form` as a number times powers of atoms and of primitive polynomials."""
        if form not in self.ledger.factored:
            top, found = self.numerator(form)
            number, split = S.Zero, []
            if top is not S.Zero:
                rows = [dict(powers(term)[1]) for term in terms(top)]
                least = [(a, min(row.get(a, S.Zero) for row in rows)) for a in atoms(top)]
                found += [(atom, exponent) for atom, exponent in least if exponent]
                common = Mul(*(atom**-exponent for atom, exponent in least))
                number, rest = primitive(Add(*(merged(term, common) for term in terms(top))))
                split = list(_irreducible(rest)) if rest.is_Add else []
            gathered: dict[Form, Rational] = {}
            for factor, exponent in found + split:
                if factor.is_Rational:
                    number *= factor**exponent
                else:
                    gathered[factor] = gathered.get(factor, S.Zero) + exponent
            self.ledger.factored[form] = number, [(f, e) for f, e in gathered.items() if e]
        return self.ledger.factored[form]

    def afford(self, size: int) -> None:
        if size > MAX_TERMS:
            raise TooLarge(f"expanding it would pass the limit of {MAX_TERMS} terms")
        self.spend(size)


def _irreducible(form: Form) -> Iterator[tuple[Form, Rational]]:
    """Factor a polynomial with no common monomial. Leaving it whole is always sound."""
    variables = atoms(form)
    rows = [(number, dict(rest)) for number, rest in map(powers, terms(form))]
    columns = [[row[atom] for _, row in rows if atom in row] for atom in variables]
    scales = [lcm(*(exponent.q for exponent in column)) for column in columns]
    degrees = [max(column) * scale for column, scale in zip(columns, scales, strict=True)]
    # A variable that stands in one term only, to the first power, rules out any factor.
    lone = any(len(column) == 1 == degree for column, degree in zip(columns, degrees, strict=True))
    if lone or len(rows) > 60 or max(degrees) > 12 or len(variables) > 10:
        yield form, S.One
        return
    pairs = list(zip(variables, scales, strict=True))
    table = {tuple(int(row.get(a, 0) * s) for a, s in pairs): number for number, row in rows}
    number, factors = Poly.from_dict(table, *variables, domain=QQ).factor_list()
    yield number, S.One
    for factor, multiplicity in factors:
        content, rest = primitive(factor.as_expr(*(a ** Rational(1, s) for a, s in pairs)))
        yield content, S(multiplicity)
        yield rest, S(multiplicity)
