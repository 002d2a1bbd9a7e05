import random
import re
from contextlib import suppress

import pytest
import sympy as sp

from derivation import Chain, InputError, Named, check_latex, latex
from derivation.chains import proofreading
from derivation.checking import Premises
from derivation.text.reading.back import read_back
from tests.authoring import W, a, b, table, typed
from tests.checking.random_steps import Point, close, expression, value

VECTORS = r"x, y \in \mathbb{R}^n; A, B \in \mathbb{R}^{n \times n}"
TRUE = rf"""
\sum_{{i=1}}^n (y_i - \mu_0) = \sum_{{i=1}}^n y_i - n\mu_0 | -
\sum_{{i=1}}^n 2y^{{(i)}} + 1 = 1 + 2\sum_{{j=1}}^n y^{{(j)}} | -
a(b + c) + a = a + ab + ac | -
\sum_{{i=1}}^n (y_i - \bar y) = 0 | \bar{{y}} := \frac1n \sum_{{i=1}}^n y_i
J'(2) = 4 | J(\theta) := \theta^2
x^T y = y^\top x | {VECTORS}
x' A y = y^{{\mathsf{{T}}}} A^\intercal x | {VECTORS}
\operatorname{{tr}}(x y^T) = x \cdot y | {VECTORS}
|AB| = \det A \det B | {VECTORS}
\|x - y\|_2^2 = \lVert x \rVert^2 - 2\langle x, y \rangle + y^T y | {VECTORS}
\nabla_x^2 (x^T A x) = A + A^T | {VECTORS}
\frac{{\partial}}{{\partial x}} (Ax) = A | {VECTORS}
\sum_{{i=1}}^n z_i^T z_i = \mathrm{{tr}}\Big(\sum_{{i=1}}^n z_i z_i^T\Big) | z_i \in \mathbb{{R}}^d
\binom{{n}}{{1}} = 0.5 \cdot 2n | n \in \mathbb{{N}}
|t| = \begin{{cases}} t & t \ge 0 \\ -t & \text{{otherwise}} \end{{cases}} | -
(α + β)² = α² + 2αβ + β² | -
\mathrm{{E}}\left[ X + 1 \right] = \mathrm{{E}}[X] + 1 | X random
\Gamma'(a) = \Gamma(a) \psi(a) | a > 0
f^2(y) = 4y^2 | f(x) := 2x
\sigma^2(x) = \sigma(x) - \sigma'(x) | \sigma(x) := \frac{{1}}{{1 + e^{{-x}}}}
log(ab) + 0 nlog(a) + sqrt(4) = ln a + log b + 2 | a > 0; b > 0
\mathrm{{ReLU}}(x) - ReLU(-x) = x | -
\|\mathbf{{x}}\|^2 = \sum_{{j=1}}^n x_j^2 | \mathbf{{x}} \in \mathbb{{R}}^n
\mathrm{{tr}}(\mathbf{{A}}) = \sum_{{i=1}}^n a_{{ii}} | {VECTORS}
\nabla_x (y - Ax)^\top (y - Ax) = -2A^\top (y - Ax) | {VECTORS}
\frac{{\partial L}}{{\partial z}} = 2(z - y) | z := wx + b; L := (z - y)^2
\frac{{d}}{{dx}} (c + x) = 1 + \frac{{d}}{{dx}} c | -
\int_0^\infty \frac{{dx}}{{1 + x^2}} = \frac\pi2 | -
\arg\min_c \sum_{{i=1}}^n (y_i - c)^2 = \frac1n \sum_{{i=1}}^n y_i | -
EX^2 = D(X) + (EX)^2 | X random
E[XY] = EX \cdot EY | X \perp Y
\mathrm{{Var}}(Y) = \mathrm{{Var}}(\epsilon) | \epsilon random; Y = \mu + \epsilon
E[(X + Y)^2] - E(X + Y)^2 = \mathrm{{Var}}(X + Y) | X, Y random
{{n + 1 \choose 2}} = {{n(n + 1) \over 2}} | n \in \mathbb{{N}}
E[x^\top A x] = \mathrm{{tr}}(AB) + y^\top A y | {VECTORS}; x \sim \mathcal{{N}}(y, B)
\mathrm{{Cov}}(Ax + y) = ABA^\top | {VECTORS}; x \sim \mathcal{{N}}(y, B)
\log(p(y)^2) = 2\log p(y) | p(s) > 0 \quad \forall s
\sigma'(z) = \sigma(1 - \sigma) | \sigma(z) := \frac{{1}}{{1 + e^{{-z}}}}
\mathbb{{V}}[X + Y] = \mathbb{{V}}[X] + DY | X, Y independent
D(Y) = E(Y^2) - (EY)^2 | X random; Y := 2X
E(X + Y) = EX + EY | X, Y random
E\|x\|^2 = E[x^\top x] | {VECTORS}; x random
E\sum_{{i=1}}^n X_i = n\mu | X_i \sim N(\mu, 1)
E[X] = \mu | X = \mu + \sigma Z; Z \sim N(0, 1)
Var[X] + log_2(8) = E[X^2] - E[X]^2 + 3 | X random
\hat\sigma^2 + b = a | \hat\sigma^2 := a - b
E[Z] + 1 = 1 | Z = X - E[X]; X random
E[Y] = n - E[X] | n = X + Y; X, Y random
E[y^{{(i)}}] = b x^{{(i)}} | y^{{(i)}} = b x^{{(i)}} + u^{{(i)}}; u^{{(i)}} \sim N(0, 1)
E_D(w) + 1 = w^2 + 1 | E_D(w) := w^2
E[Dx] = D E[x] | x random
x**(2) x**-1 = x | x > 0
\sum_{{j=1}}^n |x_j| + x_i = \sum_{{j=1}}^n x_j + x_i | x_i \ge 0 \quad \forall i
2pi x**2 = \pi \cdot 2x^2 | -
theta^2 + \text{{beta}} = \theta^2 + \mathrm{{beta}} | -
H(X) = X | X \in \mathbb{{R}}^{{n \times d}}; X^T X invertible; H := X(X^T X)^{{-1}} X^T
J(0) = \|y\|^2 | {VECTORS}; J(x) := \|y - Ax\|^2
\sum_{{i=1}}^n |x_i| = \sum_{{i=1}}^n x_i | {VECTORS}; x_i > 0
\bm w^T \bm x_i = \sum_{{j=1}}^d w_j x_{{ij}} | \bm w, \bm x_i \in \mathbb{{R}}^d
\frac{{d}}{{ds}} e^{{s(x - x')}} = (x - x') e^{{s(x - x')}} | -
C_1^2 + C_2^2 = (C_1 + C_2)^2 - 2C_1 C_2 | -
\int_{{\mathbb{{R}}}} e^{{-x^2}} dx = \sqrt{{\pi}} | -
"""


def conditions(text):
    return [] if text == "-" else text.split("; ")


@pytest.mark.parametrize(("step", "given"), table(TRUE))
def test_a_step_is_proved_and_its_double_is_not(step, given):
    assert check_latex(step, conditions(given)).status == "proved"
    left, right = step.split(" = ", 1)
    spoiled = rf"{left} = 2 \cdot \left({right}\right)" if right != "0" else f"{left} = 1"
    assert check_latex(spoiled, conditions(given)).status == "refuted"


@pytest.mark.parametrize(
    ("step", "cause"),
    table(r"""
1/2a = \frac{a}{2} | two ways
x^T x = 1 | Declare its shape
a + = b | character 5
a + \dots + b = c | \\sum or \\prod
\input{secret} = 1 | not known here
\mathbb{E}[XY] = X Y | random
a + b | no claim
"""),
)
def test_it_does_not_guess(step, cause):
    with pytest.raises(InputError, match=cause):
        check_latex(step)


@pytest.mark.parametrize(
    ("typed", "cause"),
    table(r"""
\frac{dy}{dx} = 5\frac{dy}{du} | - | how y varies with x
\frac{\partial}{\partial\theta} h_\theta(x) = 0 | - | varies with
\frac{\partial}{\partial\theta} \log p_\theta = 0 | p_\theta > 0 | varies with
\nabla_\theta (\theta_0 + \theta_1 x) = 0 | - | varies with
\frac{\partial}{\partial x} y^2 = 2yy' | - | could be a derivative
\int_0^1 p(x) dx = p/2 | - | looks like a function
\frac{d^2}{dx^2} \sigma(wx + b) = 0 | - | two ways
f^{-1}(x) = \frac12 | f(x) := 2x | inverse function
f(3) = 9 | f(x) = x^2 | write :=
p(x, y) = xy | p(x \mid y) := xy | another bar
E(X - \mu)^2 = 0 | X \sim N(\mu, 1) | two ways
EXY = Y \cdot EX | X, Y random | in brackets
E[XY] = E[X] E[Y] | X random | Y may be random
\mathrm{Var}(\bar X) = 0 | X_i \sim N(0, 1) | may be random
\mathrm{Var}(y) = 0 | e random; e = y - \mu | which of
\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A} | - | its shape
AB = BA | A \in \mathbb{R}^{n \times n} | B stands beside a matrix
x \times y = y \times x | x, y \in \mathbb{R}^3 | dot product
f(1) < 2 | f(x) < 2, \forall x | for all arguments
E[XY] = E[X]E[Y] | X \perp Y \mid Z | only two variables
E[X_i X_j] = 0 | X_i \perp Y | only two variables
\mathrm{Var}(y) = 0 | e random; y - \mu = e | which of
\mathrm{Var}(z) = 0 | x random; x = 2z | which of
p(0) = 0 | p := e^z | looks like a function
E(X - \mu)^2 = E[(X - \mu)^2] | X random | two ways
\mathrm{Var}(S) = 0 | X + Y = S; X, Y independent | S may be random
\mathrm{Var}(y) = 0 | y - x = e; e, x random | y may be random
D(aX) = a D(X) | - | X may be random
logdet(2) = 1 | - | looks like a word
log2(8) = 3 | - | looks like a word
\sum_{i=1}^n x_i > 0 | x \in \mathbb{R}^n; x_i > 0; 1 \le i \le n | leave that condition out
E[x] = x | x \in \mathbb{R}^2; x \sim N(m, I) | a column as its mean
2^10 = 1024 | - | braces
1e-3 = 0.001 | - | power of ten
a^{[l]} a^{[1]} = a^{[l+1]} | - | label or a power
C_n^2 = \frac{n(n-1)}{2} | - | binom
"""),
)
def test_notation_that_a_reader_takes_otherwise_is_refused(typed, cause):
    step, given = typed.split(" | ")
    with pytest.raises(InputError, match=cause):
        check_latex(step, conditions(given))


@pytest.mark.parametrize(
    "step",
    r"""
    p(x \mid y) = p(x, y)
    p(x \mid y, z) = p(x, y \mid z)
    P(A \mid B) P(B) = P(B \mid A) P(A)
    \frac{\partial^2}{\partial\theta^2} \ell(\theta) = 0
    \frac{d}{dt} x(t)^2 = 2x(t)
    \sigma(-x) = 1 - \sigma(x)
    \mathrm{softmax}(x + c) = \mathrm{softmax}(x)
    \sqrt[3]{-8} = -2
    """.strip().splitlines(),
)
def test_what_turns_on_knowledge_that_the_checker_lacks_is_undecided(step):
    assert check_latex(step).status == "undecided"


@pytest.mark.parametrize(
    ("step", "status"),
    table(r"""
\arg\max_m e^{-(y - m)^2/2} = \arg\min_m (y - m)^2 | proved
\arg\max_m \left(c - \frac{(y - m)^2}{2s^2}\right) = \arg\min_m \frac12 (y - m)^2 | proved
\arg\min_m (y - m)^2 = \arg\max_m (y - m)^2 | undecided
\arg\min_m c(y - m)^2 + 0c = \arg\min_m (y - m)^2 | undecided
\arg\min_m [(y - m)^2 + m] = \arg\min_m (y - m)^2 | undecided
\arg\min_m (m^2 - 1)^2 = 1 | undecided
\arg\max_m (y - m)^2 = y | refuted
\frac{d}{dt} \lambda(t - \mu)^2 = 2\lambda(t - \mu) | proved
\arg\max_t \prod_{i=1}^n \frac1s e^{-(y_i - t)^2/s^2} = \arg\min_t \sum_{i=1}^n (y_i - t)^2 | proved
1 - x \le e^{-x} | proved
1 - 2x \le e^{-x} | refuted
"""),
)
def test_optima_and_bounds(step, status):
    assert check_latex(step, "s > 0").status == status


def test_a_sample_of_a_vector_is_shown_as_it_was_typed():
    verdict = check_latex(r"\|x^{(i)}\|^2 = \sum_{j=1}^d 2x_j^{(i)}", r"x^{(i)} \in \mathbb{R}^d")
    assert "x^{(i)}" in verdict.reading and "x^{(1)} = " in str(verdict)


@pytest.mark.parametrize(
    ("step", "given"),
    table(r"""
\frac{\partial}{\partial m}(y - m)^2 = 0 | y = m + e; e random
\frac{d}{dm}(y - m)^2 = -2(y - m) | y = m + e; e random
\arg\min_c E[(X - c)^2] = X | X random
A_{12} = 0 | A \in \mathbb{R}^{2 \times 2}; A_{ij} = 0; i \ne j
x_3 > 0 | x \in \mathbb{R}^3; x_{i+1} > 0
"""),
)
def test_conditions_that_may_be_meant_otherwise_leave_it_undecided(step, given):
    assert check_latex(step, conditions(given)).status == "undecided"


def test_a_bar_is_shown_as_it_was_typed():
    assert check_latex(r"2p(x | y) = p(x | y) + p(x | y)").reading.startswith(r"2 p(x \mid y)")


def test_a_verdict_speaks_the_authors_notation():
    verdict = check_latex(r"(\mu_0 + \hat\theta)^2 = \mu_0^2 + \hat\theta^2")
    assert r"\mu_{0} = " in str(verdict) and r"\hat{\theta}" in verdict.reading


def test_the_other_layout_is_no_refutation():
    verdict = check_latex(r"\nabla_x (y^T x) = y^T", conditions(VECTORS))
    assert verdict.status == "undecided" and "layout" in verdict.note


@pytest.mark.parametrize("step", ["(" * 500 + "a", "a+" * 20_000 + "a=1", r"\frac" * 300, "{" * 99])
def test_input_past_a_limit_is_refused(step):
    with pytest.raises(InputError, match="limit"):
        check_latex(step)


@pytest.mark.parametrize("seed", range(6))
def test_damaged_latex_gets_a_verdict_or_a_message(seed):
    chance, verdicts = random.Random(seed), []
    steps = [(re.findall(r"\\[a-zA-Z]+ ?|.", step), given) for step, given in table(TRUE)]
    stock = [piece for pieces, _ in steps for piece in pieces]
    for pieces, given in chance.choices(steps, k=60):
        for _ in range(chance.randint(1, 2)):
            at = chance.randrange(len(pieces))
            new = chance.choices(stock, k=chance.randrange(2))
            pieces = pieces[:at] + new + pieces[at + chance.randrange(2) :]
        with suppress(InputError):
            verdicts.append(str(check_latex("".join(pieces), conditions(given))))
    assert 0 < len(verdicts) < 60


@pytest.mark.parametrize("seed", range(120))
def test_a_random_expression_reads_back_with_its_value(seed):
    expr = expression(random.Random(seed), depth=3)
    read = read_back(latex(expr), [expr])
    assert all(close(value(read, point), value(expr, point)) for point in map(Point, range(2)))


@pytest.mark.parametrize(
    "source",
    """
    a - (b - c)/(p*q)**2
    (A*B).T*v - A.I*(v - r)
    Determinant(A*B)*Trace(A)**2
    Determinant(A)**2 + log(p)**2*log(q)*p
    D(v.T*A*v, v)
    D(a*b, a)*b + D(exp(a), a, 2)
    Subs(D(a**3, a), a, b)*2
    Sum(u[i], (i, 1, n))**2 + Product(u[i], (i, 1, n))*a
    Sum(A[i, j]*v[j, 0], (j, 0, n - 1))
    Piecewise((a, a > 1), (b, a > 0), (c, True))
    Abs(a*Abs(b)) + Max(a, b) + sign(a)*floor(b)
    binomial(n, k)*factorial(n - 1)/gamma(p) + beta(p, q) + loggamma(p) + polygamma(0, p)
    besseli(0, a) + atan2(a, b) + tanh(a)**2 + erf(a) + log(p, 2)
    KroneckerDelta(i, j)*u[i] + Heaviside(a)
    Function("f")(a, b) + D(Function("g")(a), a)
    Identity(n)*a + ZeroMatrix(n, n) + OneMatrix(n, 1)*v.T
    HadamardProduct(A, B)*v + DiagMatrix(v)*r
    ImmutableMatrix([[a, b], [c, 1]])
    Integral(exp(-a*b), (a, 0, oo))*c + Integral(a, a)
    E(a*b) + Var(a)**2 + Cov(a, b)
    argmin((a - b)**2 + c, a, b)
    H.T*H*Named("J(#)", a**2, a)*b
    p**(q**s) + (p**q)**s + (-a)**2 + p**R(1, 3) + 2**-a
    """.strip().splitlines(),
)
@pytest.mark.parametrize("build", [typed, W])
def test_what_the_printer_writes_reads_back(source, build):
    assert proofreading.misprint(build(source.strip()), Premises()) is None


@pytest.mark.parametrize(
    "name",
    r"""\mathcal{L}_{\text{reg}}(#) \hat{\boldsymbol\theta}_{\mathrm{MAP}} \mathrm{KL}(p\|#) R^2
    \sigma_{y|x} \ell_1(#;\lambda) s_{xy} f'(#) \theta^* \theta^{(#)} L_{#,#} \Delta_{t+1} RSS
    \operatorname{MSE}[#] \bar{x}_{\cdot} \tilde\mu' p_{\theta}(#\mid#) \beta_{-1} \hat\sigma^2
    w^{\mathrm{new}} \overline{y} 损失 \mathrm{d} \mathrm{e} E \log_p I \psi(#) B(#,#)""".split(),
)
def test_any_name_that_is_accepted_reads_back(name):
    try:
        named = Named(name, a + b**2, *(a, b)[: name.count("#")])
    except InputError as refusal:
        assert "name" in str(refusal)
    else:
        assert proofreading.misprint(2 * named**2 * b - named / a, Premises()) is None


@pytest.mark.parametrize("name", ["x1", "theta_hat", "loss", "x^2", "a b", "y_true", "e", "T", "d"])
def test_any_symbol_that_is_accepted_reads_back(name):
    own = sp.Symbol(name, positive=True)
    with suppress(InputError):
        Chain(own)
        assert (
            proofreading.misprint(a**own * own**2 / (own + 1) - own * (a + b), Premises()) is None
        )


def test_a_line_that_is_printed_wrongly_is_stopped(monkeypatch):
    chain = Chain(a - (b + 1789)).equals(sp.Add(a, -b, -1789, evaluate=False), "spread")
    monkeypatch.setattr(proofreading, "breakable_latex", lambda _: "a - b + 1789")
    with pytest.raises(InputError, match=r'"spread".*reads back as'):
        proofreading.proofread(chain)
