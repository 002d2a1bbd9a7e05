import pytest
import sympy as sp
from sympy import Abs, Rational, Sum, exp, log, pi, sqrt

from derivation import InputError, as_written, check, latex
from derivation.expressions import substitute
from derivation.notation import Theta, X, Y, d, half, i, j, linear, n, sigma, theta, total, x, y
from derivation.publishing.rendering.typeset import mathml
from derivation.text import breakable_latex, pieces, plain
from tests.authoring import table, typed

a, b, c, mu = sp.symbols("a b c mu", real=True)


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (lambda: 1 / (sqrt(2 * pi) * sigma), r"\frac{1}{\sqrt{2 \pi} \sigma}"),
        (lambda: log(sqrt(2 * pi) * sigma), r"\log(\sqrt{2 \pi} \sigma)"),
        (lambda: (a - mu) ** 2, r"(a - \mu)^{2}"),
        (lambda: 1 / sigma**2 * half * a, r"\frac{1}{\sigma^{2}} \cdot \frac{1}{2} a"),
        (lambda: y[i] - linear, r"y^{(i)} - \theta^{\mathsf{T}} x^{(i)}"),
        (lambda: x[i, j], "x_{j}^{(i)}"),
        # Brackets that carry meaning.
        (lambda: a - (b + c), "a - (b + c)"),
        (lambda: a - (b - c), "a - (b - c)"),
        (lambda: (-a) ** 2, "(-a)^{2}"),
        (lambda: (a**b) ** c, "(a^{b})^{c}"),
        (lambda: (a * b) ** c, "(a b)^{c}"),
        (lambda: exp(a) ** b, "(e^{a})^{b}"),
        (lambda: log(a) * b, r"(\log a) b"),
        (lambda: log(a) ** 2, r"(\log a)^{2}"),
        (lambda: log(a**2), r"\log(a^{2})"),
        (lambda: a * 2, r"a \cdot 2"),
        (lambda: a ** (b / (2 * c)), "a^{b/(2 c)}"),
        (lambda: a ** (1 / b * c), "a^{(1/b) c}"),
        (lambda: total(y[i]) * a, r"\biggl(\sum_{i=1}^{n} y^{(i)}\biggr) a"),
        (lambda: sp.factorial(a + b), "(a + b)!"),
    ],
)
def test_the_authors_form_is_kept(write, expected):
    with as_written():
        expr = write()
    assert latex(expr) == expected


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        ((a - mu) ** 2, r"(a - \mu)^{2}"),
        ((mu - a) ** 2, r"(\mu - a)^{2}"),
        (log(sqrt(2 * pi) * sigma), r"\log(\sqrt{2 \pi} \sigma)"),
        (-a * b / (3 * sigma), r"-\frac{a b}{3 \sigma}"),
        (Rational(-3, 2) * Abs(a), r"-\frac{3}{2} \lvert a\rvert"),
        (Y - X * Theta, r"\boldsymbol{y} - X \theta"),
    ],
)
def test_what_sympy_has_rearranged_still_reads_well(expr, expected):
    assert latex(expr) == expected


def test_a_long_line_breaks_into_pieces_that_each_typeset():
    with as_written():
        line = total(-log(sqrt(2 * pi) * sigma) - (y[i] - linear) ** 2 / (2 * sigma**2))
    parts = pieces(breakable_latex(line))
    assert len(parts) == 2 and "".join(parts) == latex(line)
    assert all(mathml(part).startswith("<math") for part in parts)


def test_plain_text():
    with as_written():
        line = -n * log(sqrt(2 * pi) * sigma) - 1 / sigma**2 * half * total((y[i] - linear) ** 2)
    assert plain(line) == "−n log(√(2 π) σ) − (1/σ²) · ½ Σᵢ₌₁ⁿ (y⁽ⁱ⁾ − θᵀ x⁽ⁱ⁾)²"


def test_substitution_reaches_into_a_sum_and_never_captures_an_index():
    u = sp.IndexedBase("u", real=True)
    assert check(substitute(Sum(y[i], (i, 1, n)), {y[i]: u[i]}), Sum(u[j], (j, 1, n)))
    with pytest.raises(InputError, match="index j"):
        substitute(Sum(x[i, j] * theta[j], (j, 1, d)), {i: j})


PRINTS = r"""
c*Subs(a+b,a,1) | c [a + b]_{a=1}
c-UnevaluatedExpr(a+b) | c - (a + b)
Determinant(A)*B | (\det A) B
Trace(A)*B | (\operatorname{tr} A) B
HadamardProduct(A,B)*C | (A \circ B) C
p**(exp(a)/b) | p^{e^{a}/b}
W('p**(log(q)/2)') | p^{(\log q)/2}
Mul(log(p),b,log(p),evaluate=False) | (\log p) b \log p
u[i*j] | u_{i \cdot j}
u[i,j] | u_{i,j}
A[0,i-1] | A_{1,i}
Symbol('ab') | \mathrm{ab}
D(a*b,a) | \frac{\partial}{\partial a} [a b]
Integral(a*b,(a,0,1),(b,0,2)) | \int_{0}^{2} \int_{0}^{1} a b\,\mathrm{d}a\,\mathrm{d}b
W('Abs(a*Abs(b)*c)') | \bigl|a \lvert b\rvert c\bigr|
W('log(S(1)*S(1))') | \log 1
W('Piecewise((1,a>1),(2,a>0))') | \begin{cases}1, & a > 1 \\ 2, & a > 0 \land a \le 1\end{cases}
"""


@pytest.mark.parametrize(("source", "expected"), table(PRINTS))
def test_a_print_means_its_object(source, expected):
    assert latex(typed(source)) == expected


@pytest.mark.parametrize(
    "pair",
    [
        "W('2**(Product(u[i],(i,1,n))/n)'), W('2**Product(u[i]/n,(i,1,n))')",
        "ImmutableMatrix([[a*b,c]]), ImmutableMatrix([[a,b*c]])",
        "binomial(n+k,k+1), binomial(n,k+k+1)",
        "W('a/b*c'), W('a/(b*c)')",
        "W('sqrt(a)*b'), W('sqrt(a*b)')",
        "W('log(a)/b'), W('log(a/b)')",
        "ZeroMatrix(n,1), S(0)",
    ],
)
@pytest.mark.parametrize("show", [latex, plain])
def test_two_things_do_not_print_alike(pair, show):
    first, second = map(show, typed(pair))
    assert first != second
