"""Expectations, and the conditions that say what is random."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import sympy as sp
from sympy import Basic, Expr, S
from sympy.core.symbol import Str

from .building import add, multiply, negated, raise_to
from .errors import InputError, OutOfScope
from .nodes import MatrixSample, as_matrix
from .shapes import Entrywise, is_matrix, size_variables
from .statements import Statement
from .walking import Shorthand, children, mentions, raw, subscripts, unknowns, walk

# Each distribution, and how many parameters it takes. The normal's second is its variance.
LAWS = {"Normal": 2, "Bernoulli": 1, "Poisson": 1, "Exp": 1}
_VARIABLES = sp.Symbol | sp.IndexedBase | sp.MatrixSymbol


class Expectation(Entrywise):
    """The mean over all that is random."""


class Covariance(Shorthand):
    """Of two numbers or two columns. With one argument, it is the variance."""

    @cached_property
    def meaning(self) -> Expr:
        left, right = (add(x, negated(Expectation(x))) for x in (self.args[0], self.args[-1]))
        if is_matrix(left) or is_matrix(right):
            turned = raw(sp.Transpose, right) if is_matrix(right) else right
            return Expectation(multiply(left, turned))
        return Expectation(multiply(left, right) if self.args[1:] else raise_to(left, S(2)))


class Variance(Covariance):
    pass


def E(expr: object) -> Expr:
    """The expectation of a number or a matrix. What is not declared `Random` is a constant."""
    return as_matrix(Expectation(sp.sympify(expr, strict=True)))


def Var(expr: object) -> Expr:
    """The variance of a number, or the covariance matrix of a column."""
    return as_matrix(Variance(sp.sympify(expr, strict=True)))


def Cov(*exprs: object) -> Expr:
    """The covariance of two numbers or columns, or the covariance matrix of one column."""
    if len(exprs) not in (1, 2):
        raise InputError("Cov takes one argument or two.")
    return as_matrix(Covariance(*(sp.sympify(expr, strict=True) for expr in exprs)))


def head_of(variable: Basic) -> Basic:
    """The symbol, array or matrix that `variable` is, or is a member of."""
    if isinstance(variable, Shorthand):
        return head_of(variable.meaning)
    return variable.args[0] if isinstance(variable, sp.Indexed | MatrixSample) else variable


class Declaration(Statement):
    """A condition on how variables are distributed. An entry stands for its whole array."""

    def __new__(cls, *args: object) -> Declaration:
        made = Basic.__new__(cls, *map(S, args))
        if not args or not all(isinstance(head, _VARIABLES) for head in made.heads):
            raise InputError(f"{cls.__name__} takes symbols, arrays or matrices, and not {args}.")
        return made

    @property
    def heads(self) -> tuple[Basic, ...]:
        return tuple(map(head_of, self.args))


class Random(Declaration):
    """`Random(X, Y)`, a condition: these are random, and each moment that is written is finite."""


class Independent(Declaration):
    """`Independent(X, Y)`, a condition: these are random, and so are an array's entries, each
    independent of all the others."""


class Distributed(Declaration):
    """`Distributed(X, "Normal", mean, variance)`, a condition. The other distributions are
    `"Bernoulli"`, `"Poisson"` and `"Exp"`, each with its probability or rate."""

    def __new__(cls, variable: object, law: str | Str, *parameters: object) -> Distributed:
        if LAWS.get(str(law)) != len(parameters):
            raise InputError(f"The distributions, with their numbers of parameters, are {LAWS}.")
        made = super().__new__(cls, variable, Str(str(law)), *parameters)
        if is_matrix(made.args[0]) and not all(map(is_matrix, made.parameters)):
            raise InputError("A normal vector needs a column as its mean, and a covariance matrix.")
        return made

    @property
    def heads(self) -> tuple[Basic, ...]:
        return (head_of(self.args[0]),)

    @property
    def law(self) -> str:
        return self.args[1].name

    @property
    def parameters(self) -> tuple[Expr, ...]:
        return self.args[2:]


class SelfDeclared(Shorthand):
    """A variable of `sympy.stats`, which brings its own declaration."""

    @property
    def meaning(self) -> Expr:
        return self.args[0]


def from_sympy_stats(node: Basic, admit: Callable[[Basic], Basic]) -> Basic | None:
    """Our node for one of `sympy.stats`, which is slow to import and so is not imported here."""
    kinds = {kind.__name__ for kind in type(node).__mro__ if "sympy.stats" in kind.__module__}
    for name, build in ("Expectation", E), ("Variance", Var), ("Covariance", Cov):
        if name in kinds:
            if name != "Covariance" and len(node.args) > 1:
                raise InputError("A conditional moment cannot be checked. Fix what it is given.")
            return build(*map(admit, node.args))
    if "RandomSymbol" not in kinds:
        return None
    if node.is_Matrix:
        variable = sp.MatrixSymbol(str(node.symbol), *node.shape)
        return as_matrix(SelfDeclared(variable, Random(variable)))
    if (law := getattr(node.pspace, "distribution", None)) is None:
        return SelfDeclared(node.symbol, Random(node.symbol))
    variable, name = sp.Symbol(node.symbol.name, real=True), type(law).__name__
    name, parameters = name.removesuffix("Distribution"), list(map(admit, law.args))
    if name == "Normal":
        parameters[1] = raise_to(parameters[1], S(2))
    elif name == "Bernoulli" and parameters[1:] == [1, 0]:
        del parameters[1:]
    name = "Exp" if name == "Exponential" else name
    return SelfDeclared(variable, Distributed(variable, name, *parameters))


def own_declarations(*roots: Basic) -> tuple[Basic, ...]:
    """What the variables of `sympy.stats` declare. There, two distributions are independent."""
    nodes = walk(*roots, parts=lambda node: node.args)
    found = [node.args[1] for node in nodes if isinstance(node, SelfDeclared)]
    with_laws = [said.args[0] for said in found if isinstance(said, Distributed)]
    return (*found, Independent(*with_laws)) if len(with_laws) > 1 else tuple(found)


def _outside_expectations(node: Basic) -> tuple[Basic, ...]:
    return () if isinstance(node, Expectation) else children(node)


@dataclass(frozen=True)
class Chance:
    """What a step's declarations say, by each variable's head."""

    random: frozenset[Basic] = frozenset()
    independent: tuple[tuple[Basic, ...], ...] = ()
    laws: Mapping[Basic, Distributed] = field(default_factory=dict, hash=False)

    @staticmethod
    def of(given: Sequence[Basic]) -> Chance:
        said = [condition for condition in given if isinstance(condition, Declaration)]
        laws: dict[Basic, Distributed] = {}
        for law in (condition for condition in said if isinstance(condition, Distributed)):
            if laws.setdefault(law.heads[0], law) != law:
                raise InputError(f"{law.heads[0]} is given two distributions.")
        random = frozenset(head for condition in said for head in condition.heads)
        if any(mentions(part, *random) for law in laws.values() for part in law.parameters):
            raise OutOfScope("a distribution's parameters may not be random")
        groups = tuple(condition.heads for condition in said if isinstance(condition, Independent))
        chance = Chance(random, groups, laws)
        for equation in (c for c in given if random and isinstance(c, sp.Eq)):
            chance._refuse_hidden_constant(equation)
        return chance

    def _refuse_hidden_constant(self, equation: sp.Eq) -> None:
        """With a constant y, y − μ = ε says that ε is constant. Only X = c means that."""
        nodes = list(walk(equation, parts=_outside_expectations))
        varying = [node for node in nodes if self.varies(node)]
        is_linear = all(
            sum(map(self.varies, node.args)) == 1 if node.is_Mul else node.is_Add or node.is_symbol
            for node in varying[1:]
            if not isinstance(node, Shorthand)
        )
        heads = self.random.intersection(nodes)
        names = set(unknowns(equation)).intersection(nodes) - self.random
        names -= subscripts(equation) | size_variables(equation)
        left, right = (head_of(side) for side in equation.args)
        is_plain = left in self.random and right in names
        if heads and names and not is_plain and (left in names or (is_linear and len(heads) == 1)):
            head, listed = min(map(str, heads)), ", ".join(sorted(map(str, names)))
            raise InputError(
                f"A condition ties {head} to constants. Say which of {listed} is random."
            )

    def varies(self, *roots: Basic) -> bool:
        """Whether something random stands outside every expectation."""
        nodes = walk(*roots, parts=_outside_expectations)
        return bool(self.random) and any(node in self.random for node in nodes)

    def has_independent_entries(self, head: Basic) -> bool:
        """A vector among several variables is one unit; alone, its entries are meant."""
        return any(
            head in group and (len(group) == 1 or isinstance(head, sp.IndexedBase))
            for group in self.independent
        )
