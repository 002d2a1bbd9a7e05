"""The symbols of the caseses, and how a cases yields true steps and their false twins."""

from collections.abc import Callable

from sympy import Expr, Identity, IndexedBase, MatrixSymbol, Product, Sum, exp, symbols

N, K, r, s, t, q = symbols("N K r s t q", integer=True, positive=True)
M, h = symbols("M h", integer=True, nonnegative=True)
kappa, tau, rho, eps, phi, omega = symbols("kappa tau rho epsilon phi omega", positive=True)
c, e, g, loc = symbols("c e g m", real=True)
v, f, coef, F = (IndexedBase(name, real=True) for name in ("v", "f", "beta", "F"))
T, P, A = (IndexedBase(name, positive=True) for name in ("T", "P", "alpha"))
hits, misses = (IndexedBase(name, integer=True, nonnegative=True) for name in ("k", "l"))
Z, W = MatrixSymbol("Z", N, K), MatrixSymbol("W", N, N)
C, D = MatrixSymbol("C", K, K), MatrixSymbol("D", K, K)
obs, b, b0 = MatrixSymbol("o", N, 1), MatrixSymbol("b", K, 1), MatrixSymbol("b0", K, 1)
EYE = Identity(K)

# A step is the arguments of `check`. In it, slip(right, wrong) marks where its twin goes wrong.
Steps = dict[str, tuple]
Slip = Callable[[object, object], Expr]


def true_and_false(cases: Callable[[Slip], Steps]) -> tuple[Steps, Steps]:
    return cases(lambda right, _: right), cases(lambda _, wrong: wrong)


def rows(term: Expr, index: Expr = r) -> Expr:
    return Sum(term, (index, 1, N))


def columns(term: Expr, index: Expr = s) -> Expr:
    return Sum(term, (index, 1, K))


def joint(term: Expr) -> Expr:
    return Product(term, (r, 1, N))


def expit(x: Expr) -> Expr:
    return 1 / (1 + exp(-x))


score = columns(coef[s] * F[r, s])
