"""Seeded source text, as an author types it, judged by NumPy, which runs the same text."""

import threading
from random import Random

import numpy as np
import pytest
import sympy as sp

from derivation import as_written, check, latex
from tests.authoring import A, W, a, typed

# For each sort: its leaves, and its forms. S is a number, V a column, M a square matrix.
GRAMMAR = {
    "S": (
        ["a", "b", "p", "R(1,2)", "R(3)"],
        """({S}+{S}) ({S}-{S}) ({S}*{S}) (-{S}) ({S}/p) {S}**2 Abs({S}) Trace({M})
        Named('z{name}',{S}) Trace({V}.T*{V})
        SUM(u[i]*{T}) SUM(Piecewise((u[i],u[i]>{T}),({T},True)))""",
    ),
    "T": (["a", "b", "p", "R(2)"], "({T}+{T}) ({T}-{T}) ({T}*{T})"),
    "V": (
        ["v", "r"],
        "({V}+{V}) ({V}-{V}) (-{V}) (2*{V}) ({S}*{V}) ({M}*{V}) Named('w{name}',{V})",
    ),
    "M": (
        ["A", "B", "H"],
        """({M}+{M}) ({M}-{M}) ({M}*{M}) ({V}*{V}.T) {M}.T ({S}*{M}) ({M}/p) ({M}**2)
        Named('K{name}',{M})""",
    ),
}
# Pairs that are equal, and pairs that are not.
LAWS = """{M}*({V}+v):{M}*{V}+{M}*v ({M}*B).T:B.T*{M}.T {M}+{M}:2*{M} {V}-2*r+r:{V}-r
    {S}*({S}-a):{S}**2-a*{S} Trace({M}*B):Trace(B*{M}) {M}*B:B*{M} ({M}*B).T:{M}.T*B.T {M}+{M}:{M}
    {V}-2*r:{V}+2*r {S}-(a-b):{S}-a-b""".split()


def source(random, sort, depth):
    leaves, forms = GRAMMAR[sort]
    if not depth:
        return random.choice(leaves)
    text = random.choice(forms.split()).replace("{name}", str(random.randrange(10**6)))
    for part in GRAMMAR:
        while f"{{{part}}}" in text:
            text = text.replace(f"{{{part}}}", source(random, part, depth - 1), 1)
    return text.replace("SUM(", "(lambda f: Sum(f(i), (i, 1, n)))(lambda i: ")


class Array(np.ndarray):
    """A matrix whose * and ** are those of matrices."""

    def __mul__(self, other):
        return self @ other if isinstance(other, Array) else np.multiply(self, other)

    def __pow__(self, times):
        return np.linalg.matrix_power(self, times)


def by_numpy(text, seed):
    draw = np.random.default_rng(seed)
    names = {k: draw.normal(size=(3, 3)).view(Array) for k in "AB"}
    names |= {k: draw.normal(size=(3, 1)).view(Array) for k in "vr"}
    names |= {"a": draw.normal(), "b": draw.normal(), "p": draw.uniform(0.5, 2), "H": names["A"]}
    names |= {"u": draw.normal(size=4), "n": 3, "Abs": abs, "R": lambda top, by=1: top / by}
    names |= {"Named": lambda _, value: value, "Trace": lambda m: float(np.trace(m))}
    names["Piecewise"] = lambda first, second: first[0] if first[1] else second[0]
    return eval(text.replace("Sum(f(i), (i, 1, n))", "sum(map(f, (1, 2, 3)))"), names)


@pytest.mark.parametrize("build", [W, typed])
@pytest.mark.parametrize("seed", range(66))
def test_the_verdict_agrees_with_numpy(seed, build):
    random = Random(seed)
    parts = {sort: f"({source(random, sort, 1 + seed % 2)})" for sort in "SVM"}
    left, right = (side.format(**parts) for side in LAWS[seed % len(LAWS)].split(":"))
    equal = all(np.allclose(by_numpy(left, k), by_numpy(right, k)) for k in range(8))
    assert check(build(left), build(right)).status == ("proved" if equal else "refuted")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-a + b", "-a + b"),
        ("b * a", "b a"),
        ("a - (-b)", "a - (-b)"),
        ("-B + A", "-B + A"),
        ("H.T * H", r"H^{\mathsf{T}} H"),
        ("v - b * r", "v - b r"),
        ("(v.T * r) * A", r"(v^{\mathsf{T}} r) A"),
        ("exp(log(a)) + sqrt(p**2)", r"e^{\log a} + \sqrt{p^{2}}"),
        ("p > 0", "p > 0"),
    ],
)
def test_the_order_is_the_authors(text, expected):
    assert latex(W(text)) == expected


def test_sympy_is_as_ever_in_other_threads_in_its_own_code_and_afterwards():
    before, seen = dict(vars(sp.Expr)), []
    with pytest.raises(ZeroDivisionError), as_written():
        assert (a + a).args == (a, a)
        other = threading.Thread(target=lambda: seen.extend([a + a, A + A]))
        other.start()
        other.join()
        seen.append(sp.expand((a + 1) * (a - 1)))
        raise ZeroDivisionError
    assert seen == [2 * a, 2 * A, a**2 - 1] and dict(vars(sp.Expr)) == before
