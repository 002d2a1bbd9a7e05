"""Steps on which a checker is easily wrong, or crashes."""

import pytest

from derivation import InputError
from derivation.checking import limits
from derivation.checking.judge import UNREADABLE
from tests.authoring import table, typed

VERDICTS = """
check(Subs(D(a*b**2,a),(a,b),(1,1)), Subs(D(a*b**2,b),(a,b),(1,1))) | refuted
check(Subs(Subs(D((a+2*b-1)**2,a),a,0),b,0), Subs(Subs(D((a+2*b-1)**2,b),a,0),b,0)) | refuted
check(Subs(D(a*b**2,b),(a,b),(1,1)), Subs(D(a*b**2,a),(a,b),(1,1))+1) | proved
check(Subs(a,a,1), Subs(W('a+(a-1)/(a-1)-1'),a,1)) | refuted
W('check(Subs(D(a*b**2,b),(a,b),(1,1)) - Subs(D(a*b**2,a),(a,b),(1,1)), 1)') | proved
W('check(Subs(Subs(a-2*b,a,b),b,1), -1)') | proved
check(W('B*H'), A*B) | refuted
check(W('B*H'), B*A) | proved
check(W('(H*B).T'), A*B.T) | refuted
check(H*Named('M',B), Named('M',B)*H) | refuted
check((H*B).T, B.T*H.T) | proved
check(Named('z',v.T*v)*A + A, (Named('z',v.T*v) + 1)*A) | proved
check((v.T*r)*A, A*(r.T*v)) | proved
W('check(D(Trace(A*B),A)*D(Trace(A*C),A), D(Trace(A*C),A)*D(Trace(A*B),A))') | refuted
W('check(D(Trace(A*B),A).T*C, B*C)') | proved
W('check(v-2*r, v+2*r)') | refuted
W('check(A+A, A)') | refuted
W('check(v-r+r, v)') | proved
W('check(trace(A+A), 2*Trace(A))') | proved
W('check(A.I*A, Identity(n))') | refuted
check(u[100]>0, given=[u[Idx('r',3)]>0]) | refuted
check(u[2]>0, given=[u[Idx('r',3)]>0]) | proved
check(Ne(b,0), given=[Sum(u[i]/b,(i,1,m-1000))+1>0, m>=1000]) | undecided
check(Piecewise((a,And(a>0,sqrt(a)>1)),(0,True))>=0) | proved
check(D(v.T*v,v,2), 2*Identity(n)) | proved
check(D(v.T*A*v,v,2), 2*A) | refuted
check(D(A*v,v), A) | proved
check(D(A*v,v), A.T) | refuted
check(D(A*A,A), 2*A) | undecided
check(D(b,a), 0, given=[Eq(b,a**2)]) | undecided
check(D(a*c,a), c, given=[Eq(c,b), Eq(2*b-a**2,0)]) | undecided
check(D((r-A*v).T*(r-A*v),v), ZeroMatrix(n,1), given=[Eq(A.T*A*v,A.T*r)]) | proved
check(D(Abs(a)**R(100001,100000),a), 0, given=[Eq(a,0)]) | proved
check(D(a*Abs(a)**R(1,100000),a), 1, given=[Eq(a,0)]) | undecided
check(W('Abs(Sum(Piecewise((k-13,And(Le(1,0),k>=u[k])),(u[n+1-k],True)),(k,0,3)))>0')) | refuted
check(erfc(10**5*p), 1) | refuted
check(Sum(u[i],(i,1,200))>0, given=[u[i]+u[j]+u[k]>0]) | undecided
check(nest(lambda e: Add(Mul(e,e,evaluate=False),1,evaluate=False),25), a) | undecided
"""
REFUSED = """
check((a+1)**2 == a**2+2*a+1) | Python's False
check(Sum(u[i],(i,1,n))>0, given=[u[i]>0, i<=n]) | index i is bound
check(D(Trace(A*B),A)*D(Trace(A*C),A), A) | may have changed the order
check(Subs(a-b,(a,b),(b,a)), b-a) | in turn and all at once
W('A + 1') | cannot be added to a matrix
W('1 / A') | Multiply by its inverse
"""


@pytest.mark.parametrize(("source", "status"), table(VERDICTS))
def test_the_verdict(source, status):
    verdict = typed(source)
    assert verdict.status == status and UNREADABLE not in str(verdict)


@pytest.mark.parametrize(("source", "cause"), table(REFUSED))
def test_the_refusal(source, cause):
    with pytest.raises(InputError, match=cause):
        typed(source)


def test_work_that_never_ends_is_stopped_even_if_it_catches_exceptions(monkeypatch):
    def spin(*_):
        while True:
            try:
                sum(range(100))
            except Exception:
                continue

    monkeypatch.setattr(limits, "SECONDS", 0.1)
    monkeypatch.setattr("derivation.checking.judge.Attempt", spin)
    assert "seconds of computing" in typed("check(a, a)").note
