"""No false line can be made to look checked, through any method of `Chain`."""

import pytest
import sympy as sp

from derivation import Chain, E, Fact, InputError, Named, Random, Refuted, StepError, argmin, check
from tests.authoring import a, b, table, typed

REFUSED = r"""
drop((th[1]-1)**2, Sum(th[j]**2,(j,1,d)), th[1]) | depends on
drop((th[k]-1)**2, th[1], th[k]) | depends on
drop(a**2/(2*s**2), log(s), s**2) | depends on
drop((a-1)**2+b**2, a, Tuple(a,b)) | depends on
drop((a-1)**2, a, Symbol('a')) | printed as a
drop(Trace(v.T*v), Trace(r.T*r), v, [Eq(r, B*v-C*v)]) | depends on
drop((a-1)**2, c, a, [Eq(b,a),Eq(c,b)]) | depends on
drop((a-1)**2, c, a, [c<=a, a<=c]) | depends on
drop((a-1)**2, m, a, [Eq(m,a)]) | depends on
drop((a-1)**2, Named('z',a), a) | depends on
drop(Sum(th[j]**2,(j,1,d)), Symbol('theta_1'), th) | would be read as an entry
Chain(argmin((a-1)**2,a)).optimum_at(2,'r') | refuted
Chain(argmax((a-1)**2,a)).optimum_at(1,'r') | refuted
Chain(argmin((a**2-1)**2,a)).optimum_at(1,'r') | refuted
Chain(argmin((p+1)**2,p)).optimum_at(-1,'r') | refuted
Chain(argmin((a-1)**2,a),a>2).optimum_at(1,'r') | refuted
Chain(argmin((2*n-1)**2,n)).optimum_at(R(1,2),'r') | may not take
Chain(argmin((a-1)**2,a)).optimum_at(a,'r',unique=False) | depends on
Chain(argmin((a-1)**2,a)).optimum_at(0,'r',gap=a**2) | refuted
Chain(argmin((a-1)**2,a)).is_not(1,'r') | no counterexample
Chain(u[k]).assume(Eq(u[k],0),'r').equals(0,'r').equals(Sum(u[i],(i,1,n)),'r') | refuted
Chain(Sum(u[i],(i,1,n)),Eq(u[k],0)).equals(0,'r').equals(u[k],'r') | for every index
Chain(Abs(a),a>0).equals(a,'r').then(Chain(Abs(a))).equals(a,'r') | refuted
Chain(a).assume(a>0,'r').then(Chain(Abs(a))).equals(a,'r') | refuted
Chain(D(b,a)).assume(Eq(b,a**2),'model').equals(0,'r') | holds b fixed
Chain(a).assume([a>0,b>0],'two') | one thing
Chain(a).assume(Eq(Integral(x*a,(x,0,2)),2),'r').is_not(1,'r') | no counterexample
Chain((a+b)**2).cite('log is increasing',Eq((a+b)**2,a**2+b**2)) | its own statement
Chain(Named('f',a)).cite('change of variable') | its own statement
Fact('a dream',Eq((a+b)**2,a**2+b**2),'a book') | refuted
Chain(a).cite(Fact('roots',Eq(Abs(a),a),'a book',given=a>0)) | refuted
Chain(Named('J',a)).equals(Named('J',a-1)+1,'r') | two meanings
Chain(Named('J(#)',a**2,a)).at_most(Named('J(#)',a**2+1,b),'r') | two meanings
Chain(Named('a',b)).equals(b+a-a+Named('z',a)-a,'r') | printed as a
Chain(Named('f(#)',a,a)*Symbol('f')) | printed as f
Chain(Named('s^2',a)+s) | printed as s
Chain(Symbol('x1')-Symbol('x_1')) | printed as x₁
Chain(u[1]-Symbol('u_1')) | printed as u₁
Chain(Symbol('pi')-pi) | printed as π
Chain(Symbol('e')*exp(a)) | printed as e
Chain(Symbol('1+1')) | not a name
Chain(Function('log')(a)) | a known function
Named('g(#)', (a-b)**2 + b, a-b).at(c) | stand elsewhere
Chain(argmin(a**2+b,a,a)) | twice
Chain(Sum(Symbol('x_i'),(i,1,n))) | read as an entry
Chain(Sum(MatrixSymbol('x_i',n,1),(i,1,d))) | read as an entry
Chain(Named('u_1',-1),[u[i]>0]) | read as an entry
Chain(Integral(b,(x,0,1)),[Eq(b,x**2)]).integrates_to(b,'r') | depends on
Chain(Sum(b,(i,1,n)),[Eq(b,i)]).equals(n*b,'r') | depends on
drop((a-1)**2,b,a,[Eq(b,Integral(x,(x,0,a)))]) | depends on
Chain(u[i],[u[i]>0]).cite(Fact('F',Sum(u[j],(j,1,n))>0,'s',given=[u[i]>0])) | refuted
Chain(argmin(-a**2,a),[Eq(2*a,0)]).optimum_at(0,'r',unique=False) | restricts the parameters
Chain(argmin((a-1)**2,a),[Contains(a,Interval(2,oo))]).optimum_at(1,'r') | refuted
Chain(D(Named('J',a**2),a)-D(Named('J',a),a),[Eq(a,1)]) | two meanings
Chain(Eq(a,b)).equals(a,'r') | relation
Named('f(#)',a) | stands for one
Named('e',3) | a constant
Chain(nest(lambda e: Mul(e,b,evaluate=False),200)) | limit
"""
SHOWN = r"""
Chain(W('Abs(p)')).equals(p,'r') | p > 0
Chain(W('Abs(m)')).equals(m,'r') | m ∈ ℕ₀
Chain(log(p*(1-p)),p<1).below(0,'r') | p > 0; p < 1
Chain(Sum(IndexedBase('w',positive=True)[i],(i,1,n))).above(0,'r') | wᵢ > 0 (∀i); n ∈ ℕ₊
Chain(Sum(u[i],(i,1,n)),u[k]>0).above(0,'r') | uₖ > 0 (∀k)
Chain(Sum(u[i],(i,1,n))).assume(u[k]>0,'r').above(0,'r') | uₖ > 0 (∀k)
Chain(Function('g',positive=True)(a)).above(0,'r') | g(s) > 0 (∀s)
Chain(v.T*r).equals(r.T*v,'r') | v, r ∈ ℝⁿ
Chain(Trace(Identity(3))).above(Trace(Identity(2)),'r') | tr I₃ > tr I₂
Chain(Named('z',p**2)).above(0,'r') | where z = p²
Chain(Named('z',a**2)).at_least(0,'r').then(Chain(Named('z',-p)).below(0,'r')) | where z = −p
Chain(Abs(a),a>0).equals(a,'r').then(Chain(Abs(a),a<0).equals(-a,'r')) | r\ngiven a < 0\n
Chain(a**2+1).at_least(1,'r').at_most(2,'r') | (2) 1 ≤ 2
Chain(argmin((a-1)**2+b**2,a,b)).optimum_at((1,0),'r') | = {(1, 0)}
Chain(argmin((a**2-1)**2,a)).optimum_at(1,'r',unique=False) | ∋ 1
drop((th[1]-1)**2, Sum(th[j]**2,(j,2,d+1)), th[1]) | checked: drop
drop((a-1)**2, log(p), a, [a<p]) | checked: drop
"""
NAMES = r"J J(#) \hat{y}^{(#)} RSS \hat\sigma^2 \theta' p_{#} \mathcal{L}(#;#) x^* P(Y=1) 损失 μ_0"
FORMULAS = r"1+1 2 # a+b -x \frac{1}{2} \sqrt{2} a^2 C^{-1} r^{\mathsf{T}} \log(#) sin(#) x=1 f(a)b"


@pytest.mark.parametrize(("source", "cause"), table(REFUSED))
def test_it_is_refused(source, cause):
    with pytest.raises((InputError, StepError), match=cause):
        typed(source)


@pytest.mark.parametrize(("source", "text"), table(SHOWN))
def test_what_a_line_rests_on_is_shown(source, text):
    assert text.replace(r"\n", "\n") in str(typed(source))


def test_jupyter_shows_it_too():
    source = typed("Chain(Named('z',p**2)).above(0,'r')")._repr_latex_()
    assert r"p > 0 && \text{given}" in source and "z & = p^{2}" in source


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_is_accepted(name):
    assert Chain(Named(name, a, *[a, b][: name.count("#")])).by_definition("r").result == a


@pytest.mark.parametrize("name", [*FORMULAS.split(), "", "a b"])
def test_a_formula_is_no_name(name):
    with pytest.raises(InputError, match="not a name"):
        Named(name, 3, *[a] * name.count("#"))


def test_a_fact_of_ones_own_is_shown_as_cited_and_listed():
    double = sp.Eq(sp.sin(2 * a), 2 * sp.sin(a) * sp.cos(a))
    fact = Fact("double angle", double, "any trigonometry book")
    chain = Chain(sp.sin(2 * a)).cite(fact).equals(sp.cos(a) * sp.sin(a) * 2, "reorder")
    assert [line.kind for line in chain.lines] == ["cited", "checked"]
    assert chain.assumptions == (fact,) and "any trigonometry book" in str(chain)
    with pytest.raises(Refuted):
        chain.equals(sp.sin(a), "not what it says")


def test_an_arrays_own_range_is_shown_with_the_index_that_its_sum_has():
    p = sp.IndexedBase("p", positive=True)
    k, count = sp.symbols("k K", integer=True, positive=True)
    chain = Chain(sp.Sum(p[k], (k, 1, count))).above(0, "each term is")
    assert "pₖ > 0 (∀k)" in repr(chain)


def test_a_label_that_is_0_or_1_is_shown_as_such():
    y = sp.Symbol("y", integer=True, nonnegative=True)
    assert "given y ∈ {0, 1}\n" in repr(Chain(y, given=y <= 1).at_most(1, "as given"))


def test_a_random_point_is_no_optimum_of_an_expectation():
    risk = Chain(argmin(E((a - b) ** 2), b), given=Random(a))
    assert risk.optimum_at(E(a), "the mean").lines
    with pytest.raises(StepError, match="point is random"):
        risk.optimum_at(a, "the label itself")


def test_a_condition_on_the_rows_of_a_range_binds_just_those():
    w = sp.MatrixSymbol("w", 3, 1)
    given = w[sp.Idx("i", (2, 3)) - 1, 0] > 0
    statuses = [check(w[row, 0] > 0, given=given).status for row in range(3)]
    assert statuses == ["refuted", "proved", "proved"]
