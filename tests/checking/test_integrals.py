"""An integral or a series has a value only where it converges."""

import pytest

from derivation import Chain, InputError, Refuted
from derivation.chains import StepError
from tests.authoring import typed

CHECKED = """
Integral(x,(x,a,b)), (b**2-a**2)/2
Integral(exp(a*x-8*Abs(x)),(x,-oo,oo)), 16/(64-a**2), a > -8, a < 8
Integral(1/(x-a)**2,(x,10,11)), 1/(a-11)-1/(a-10), a < 10
Integral(x**(p-1),(x,0,1)), 1/p
Integral(1/x**a,(x,1,oo)), 1/(a-1), a > 1
Integral(exp(-a*x),(x,0,oo)), 1/a, a > 0
Integral(exp(-x),(x,oo,0)), -1
Integral(x*exp(-(x/s)**p),(x,0,oo)), s**2*gamma(2/p)/p
Integral(1/(1+x**2),(x,-oo,oo)), pi
Integral(bell(a,p)*log(bell(a,p)/bell(b,q)),(y,-oo,oo)), log(q/p)+(p**2+(a-b)**2)/(2*q**2)-R(1,2)
Integral(D(log(bell(mu)),mu)**2*bell(mu),(y,-oo,oo)), 1
W('Integral(Abs(p),(p,-1,1))'), 1
Sum((-1)**m/(m+1),(m,0,oo)), log(2)
Sum(a**m,(m,0,oo)), 1/(1-a), a > -1, a < 1
Sum(a**m/factorial(m),(m,0,oo)), exp(a)
Sum(1/j**2,(j,1,oo)), pi**2/6
Sum(j,(j,1,n)), n*(n+1)/2
"""
UNDECIDED = """
Integral(exp(a*x-8*Abs(x)),(x,-oo,oo)), 16/(64-a**2), Ne(a,8), Ne(a,-8)
Integral(1/(x-a)**2,(x,10,11)), 1/(a-11)-1/(a-10), Ne(a,10), Ne(a,11)
Integral(1/x**2,(x,-1,1)), -2
Integral(1/x,(x,-1,1)), 0
Integral(x/(1+x**2),(x,-oo,oo)), 0
Integral(x*(1+x**2)**-p,(x,-oo,oo)), 0
Integral(x**a,(x,0,1)), 1/(a+1), Ne(a,-1)
Integral(exp(-a*x),(x,0,oo)), 1/a, a > -100, Ne(a,0)
Integral(Piecewise((1/x**2,x>0),(0,True)),(x,-1,1)), -1
Integral(1/(x*log(x)),(x,2,oo)), 0
Sum(1/((j-20)*(j-19)),(j,1,n)), -R(1,19)-1/(n-19), Ne(n,19)
Sum((a/100)**m,(m,0,oo)), 100/(100-a), a < 100
Sum((-1)**m,(m,0,oo)), R(1,2)
Sum(1/j**p,(j,1,oo)), zeta(p)
"""
REFUTED = """
Integral(x**2*bell(0).subs(y,x),(x,-oo,oo)), 2
Integral(exp(-p*x),(x,0,oo)), p
Integral(exp(-p*x),(x,0,oo)), 1/p + R(1,10**20)
Sum(p**m/factorial(m),(m,0,oo)), exp(p) - 1
"""


def add(row):
    node, value, *given = typed(row)
    return Chain(node, given).integrates_to(value, "its value")


@pytest.mark.parametrize("row", CHECKED.strip().splitlines())
def test_a_convergent_one_is_checked(row):
    assert add(row).lines[0].kind == "checked"


@pytest.mark.parametrize("row", UNDECIDED.strip().splitlines())
def test_one_that_may_diverge_is_not(row):
    with pytest.raises(StepError, match="converge|diverges|no value"):
        add(row)


@pytest.mark.parametrize("row", REFUTED.strip().splitlines())
def test_a_refutation_is_about_the_authors_integral(row):
    with pytest.raises(Refuted) as caught:
        add(row)
    assert caught.value.verdict.claim.left == typed(row)[0]


@pytest.mark.parametrize(
    ("row", "cause"), [("Integral(x,x), x", "both its ends"), ("a, a", "not a")]
)
def test_what_is_no_definite_integral_is_refused(row, cause):
    with pytest.raises(InputError, match=cause):
        add(row)
