"""Habits of notation under which a slip would pass, or a true step fail, if read literally."""

import pytest
import sympy as sp

from derivation import Chain, E, InputError, Named, Random, check_latex
from tests.authoring import table

SQUARE = r"A \in \mathbb{R}^{n \times n}; A invertible"
FIT = r"X \in \mathbb{R}^{n \times d}; y \in \mathbb{R}^n; b \in \mathbb{R}^d; J(b) := \|y - Xb\|^2"
MEAN = r"\ell(\mu) := -\sum_{i=1}^n (x_i - \mu)^2"


def rows(text):
    """`step | conditions | expected`, with the shared conditions put in by name."""
    for typed, expected in table(text):
        step, given = typed.split(" | ")
        given = given.replace("SQUARE", SQUARE).replace("FIT", FIT).replace("MEAN", MEAN)
        yield step, [] if given == "-" else given.split("; "), expected


VERDICTS = r"""
\frac{\partial \ell(\hat\mu)}{\partial \mu} = 0 | MEAN; \hat\mu := \sum_{i=1}^n x_i | refuted
\frac{\partial \ell(\hat\mu)}{\partial \mu} = 0 | MEAN; \hat\mu := \frac1n \sum_{i=1}^n x_i | proved
\frac{\partial^2 \ell(\hat\mu)}{\partial \mu^2} = -2n | MEAN | proved
\nabla_b J(\hat b) = 0 | FIT; \hat b := X^T y | undecided
\nabla_w L(w^{(t)}) = 2w^{(t)} | L(w) := w^2 | proved
\frac{\partial \log f(1)}{\partial x} = 1 | f(x) := e^x | proved
\frac{\partial g(s)}{\partial \sigma^2} = 2s^2 | g(\sigma) := \sigma^4; \sigma, s > 0 | proved
\frac{df}{dx}(0)^2 = 9 | f(x) := 3x | proved
\frac{d}{dt}\sum_{x=0}^n e^{tx} = \sum_{x=0}^n x e^{tx} | - | proved
\frac{d}{dt} e^{tx} = x e^{tx} | x \in \mathbb{R} | proved
\int_0^1 \frac{x}{\sigma_x} dx = \frac{1}{2\sigma_x} | \sigma_x > 0 | proved
\arg\max_\mu -(\mu - a)^2 = a | - | proved
\arg\min_\mu -(\mu - a)^2 = a | - | refuted
(N - K)(N + K) = N^2 - K^2 | - | proved
(Y - \hat Y)^2 = Y^2 - 2Y\hat Y + \hat Y^2 | - | proved
ab = 0 | 0 \le a, b \le 0 | refuted
ab < 0 | 0 < a, b < 0 | proved
\frac{\partial}{\partial z_k}\sum_{j=1}^K z_j = 1 | k \in \{1, \dots, K\} | proved
\sum_{i=1}^n |x_i| = \sum_{i=1}^n x_i | x_i > 0 \ \forall 1 \le i \le n | proved
\sum_{i=1}^n |x_{i-1}| = \sum_{i=0}^{n-1} x_i | x_i > 0 \ \forall i = 0, \dots, n | proved
x_1 + x_n + x_j > 0 | x_i > 0 \ \forall i \in \{1, 2, \dots, n\} | proved
\sum_{i=1}^{n_1} x_i > 0 | x_i > 0 \ \forall i = 1, \dots, n_1 | proved
a x_1 y_m > 0 | a > 0, x_i > 0, y_j > 0, \forall i \in [n], j \in [m] | proved
j + x_i \ge 2 | j, x_i \in \{1, \dots, K\} | proved
k > 1 | k \in \{1, \dots, K\} | refuted
\sum_{i=1}^n \sum_{j=1}^m a_{ij} > 0 | a_{ij} > 0, \forall i \in [n], j \in [m] | proved
\sum_{i=1}^n \sum_{j=1}^i x_j > 0 | x_i > 0, \forall i \in [n] | proved
a_{ij} a_{ji} > 0 | a_{kl} > 0, \forall k, \forall l | proved
\frac{df}{dx}(0) = 0 | f(x) := e^x | refuted
\frac{df}{dx}(1) = 2 | f(x) := x^2 | proved
\frac{dy}{dx}(1 + x) = 2x + 2x^2 | y := x^2 | proved
\frac{\partial}{\partial m} g(s) = 0 | g(s) := s^2 | proved
D(X \pm Y) = D(X) \pm D(Y) | X, Y independent | refuted
(a \pm b)^2 = a^2 \pm 2ab + b^2 | - | proved
(a \pm b)^3 = a^3 \pm 3a^2 b \pm 3ab^2 \pm b^3 | - | refuted
x^2 = 4 \iff x = \pm 2 | - | proved
x^2 < 4 \implies x < \pm 2 | - | refuted
\frac{x^2 - 1}{x - 1} = x + 1 | x \ne \pm 1 | proved
D(\xi - \eta) = D\xi - D\eta | \xi, \eta independent | refuted
D(\xi - \eta) = D\xi + D\eta | \xi, \eta independent | proved
\mathbb{D}[aX] = a\mathbb{D}[X] | X random | refuted
E[aX + \mu] = (a + 1)\mu | X \sim N(\mu, 1) | proved
E[\theta] = \theta | \theta \in \mathbb{R} | proved
\Phi[-x] = 1 - \Phi[x] | - | proved
a[b + c] = ab + ac | - | proved
\mathrm{SD}[X + Y] = \mathrm{SD}[X] + \mathrm{SD}[Y] | - | undecided
P(\bar A) = 1 - P(A) | - | undecided
(A^{-1})_{11} = A^{-1}_{11} | SQUARE | proved
A^{-T} = (A^{-1})^T | SQUARE | proved
A^{-\top} = A^{-1} | SQUARE | refuted
A(B + C) = AB + AC | - | proved
AB = BA | A, B \in \mathbb{R} | proved
(x + \Delta x)^2 - x^2 = 2x\Delta x + \Delta x^2 | - | proved
\frac{\Delta y}{\Delta x} = \frac{y}{x} | x, \Delta x > 0 | refuted
(c + d)x = cx + dx | - | proved
sin 2x = 2 sin x | - | refuted
a + b = b + a \label{eq:Var-log} | - | proved
\frac{\partial}{\partial x}(xy) = y | - | proved
\frac{\partial}{\partial x}(x^2 + y^2) = 2x | x^2 + y^2 = 1 | undecided
E[(\sum_{i=1}^n X_i)^2] = ns | X_i random; E[X_i X_j] = s \delta_{ij} | proved
\mathrm{Cov}(X_1, X_2) = c | X_i random; \mathrm{Cov}(X_i, X_j) = c | proved
D(X_i - X_j) = 2s | X_i independent; D(X_i) = s; i \ne j | undecided
a_1 + a_2 = 6 | a_n := 2n | proved
m_2 - m_1^2 = \mathrm{Var}(X) | m_r := E[X^r]; X random | proved
\log\frac{p}{q} = \log p - \log q | 0 < p, q < 1 | proved
x \le y | 0 < a, x < y | proved
a < y | 0 < a, x < y | refuted
\sum_{i=1}^n |x_i| = \sum_{i=1}^n x_i | x_i > 0 \ \forall i = 1, \dots, n | proved
f(E[X]) = \mathrm{Var}(X) | f(c) := E[(X - c)^2]; X random | proved
R(Y) = 0 | R(Z) := E[(Y - Z)^2]; Y, Z random | proved
"""
REFUSALS = r"""
\frac{\partial \ell(\hat\mu)}{\partial \mu} = 0 | \ell(t) := t^2 | at a point
\frac{d}{dx} 2f(0) = 0 | f(x) := e^x | at a point
\frac{df}{dx}(x + 1) = 2x + 2 | f(x) := x^2 | two ways
(a \pm b)^2 = a^2 + 2ab + b^2 | - | two ways
E[\log X] = \log E[X] | X > 0 | X may be random
E[X^2] = E[X]^2 | X \in \{0, 1\} | X may be random
E[x^2] = E[x]^2 | - | x may be random
E[xy] = y E[x] | x random | y may be random
E[(\hat\theta - \theta)^2] = (E[\hat\theta] - \theta)^2 | - | may be random
\mathrm{Var}(X + \epsilon) = \mathrm{Var}(X) | X random | may be random
\mathrm{Var}(\bar x) = 0 | x_i random | may be random
E[xx^T] = E[x] E[x]^T | x \in \mathbb{R}^n | x may be random
\mathrm{Var}(y + e) = \mathrm{Var}(y) | y random | e may be random
E[\hat f(x) + Z] = \hat f(x) | Z \sim N(0, 1) | may be random
f(X) = 0 | f(c) := E[(X - c)^2]; X random | defined for a constant
\sum_{k=1}^K y_k = 0 | y_k = 0 \ \forall k \ne c | no value can be left out
f(-1) > 0 | f(x) > 0 \ \forall x > 0 | can have no range
\sum_{i=0}^n x_i = 0 | x_i = 0 \ \forall i \ge 1 | outside this range
\sum_{i=1}^n x_{i-1} > 0 | x_i > 0, \forall i \ge 1 | outside this range
\sum_{i=1}^n y_i = n | y_i = 1, \forall i \le m | outside this range
\sum_{i=1}^n y_i = n | y_i = 1, \forall i < n | outside this range
\sum_{i=1}^n y^{(i)} = n | y^{(i)} = 1, \forall i = 2, \dots, n | outside this range
x_{n+1} > 0 | x_i > 0, \forall i = 1, \dots, n | outside this range
s > 0 | s := \sum_{j=1}^m x_j; x_i > 0, \forall i \in [n] | outside this range
\sum_{i=1}^n \sum_{j=1}^n a_{ij} > 0 | a_{ij} > 0, \forall i \in [n], j \in [m] | outside this range
w^T w = 0 | w \in \mathbb{R}^d; w_j = 0, \forall j \in [m] | outside this range
\sum_{i=1}^n x_{n-i} > 0 | x_i > 0, \forall i \ge 1 | outside this range
A = 0 | SQUARE; a_{ij} = 0, \forall i, j \in [m] | outside this range
x_1 > 0 | x_{i+1} > 0, \forall i \ge 1 | outside this range
ax \le b | ax \le b, \forall x \ge 1 | outside this range
x_2 > 0 | x_i > 0, \forall i = 1, 3, \dots, n | no value can be left out
a_{21} > 0 | a_{ij} > 0, \forall i, j > i | no value can be left out
\frac{\partial L}{\partial z}(x) = 2x | L := z^2 | two ways
\frac{\partial L}{\partial z}(-1) = -2z | L(z) := z^2 | two ways
\frac{d}{dx} f(2) = 0 | f(x) := x^2 | two ways
\frac{d}{dx} f(y) = 2y | f(x) := x^2 | how y varies
\frac{\partial J(c)}{\partial b_1} = 0 | FIT; c \in \mathbb{R}^d | two ways
\frac{\partial \ell(\bar x)}{\partial \lambda} = 0 | - | varies with
\frac{\partial}{\partial w} (y - f(x))^2 = 0 | - | how f varies
\mathrm{Var}(X + Z) = 1 | X \sim N(Z, 1) | Z may be random
\mathrm{Var}(N) = 0 | S := \sum_{i=1}^N X_i | N may be random
AB = BA | x \in \mathbb{R}^n; f(t) := t | what the capitals are
E[X_{(1)}] = 1 | X_i \sim \mathrm{Exp}(1) | order statistic
\operatorname{sd} 2X = 2 \operatorname{sd} X | - | could be a function
A^{-1}_{11} = \frac{1}{A_{11}} | SQUARE; A_{11} \ne 0 | two ways
AB = BA | - | what the capitals are
(A + B)^2 = A^2 + 2AB + B^2 | - | what the capitals are
|kA| = |k||A| | - | what the capitals are
\vec a \times \vec b = \vec b \times \vec a | - | its shape
A \Sigma A^T = A A^T \Sigma | SQUARE | beside a matrix
W_1 W_2 x = W_2 W_1 x | x \in \mathbb{R}^n | beside a matrix
W^{(1)} W^{(2)} x = W^{(2)} W^{(1)} x | x \in \mathbb{R}^n | beside a matrix
A A^{-1} = E | SQUARE | identity is written I
AI = A | SQUARE; I \in \mathbb{R}^{n \times n} | identity I undeclared
d(uv) = u dv | - | differential
dy/dx = 2x | y := x^2 | differential
ln2x = 2lnx | - | looks like a word
(mu)^2 = mu^2 | - | looks like a word
\frac{d}{dx} y^2 = 0 | x, y \in \mathbb{R} | how y varies
\frac{\partial}{\partial w} (y - \hat y)^2 = 0 | - | varies with w
\frac{\partial}{\partial x_i} (x_i - \bar x) = 1 | - | varies with
\int_0^1 x_t dt = x_t | - | varies with t
f' = 2x | f(x) := x^2 | could be a derivative
f_x(x, y) = 2x | f(x, y) := x^2 + y | could be a derivative
"""


@pytest.mark.parametrize(("step", "given", "status"), list(rows(VERDICTS)))
def test_it_is_read_as_a_reader_would(step, given, status):
    assert check_latex(step, given).status == status


@pytest.mark.parametrize(("step", "given", "cause"), list(rows(REFUSALS)))
def test_it_is_refused_with_its_cause(step, given, cause):
    with pytest.raises(InputError, match=cause):
        check_latex(step, given)


def test_a_chain_does_not_put_a_random_argument_under_a_names_expectation():
    X, c = sp.symbols("X c", real=True)
    risk = Named("f(#)", E((X - c) ** 2), c)
    assert Chain(risk, [Random(X)]).at_least(risk.at(E(X)), "the mean is best").lines
    with pytest.raises(InputError, match="defined for a constant"):
        Chain(risk, [Random(X)]).at_least(risk.at(X), "it would be 0")
