from math_core import LatexToMathML

from tests.scratch import ROOT, python


def test_it_prints_the_derivation_in_any_locale():
    result = python(ROOT, "-m", "derivation", LC_ALL="C", PYTHONIOENCODING="ascii")
    assert "= arg min_θ ½ Σᵢ₌₁ⁿ (y⁽ⁱ⁾ − θᵀ x⁽ⁱ⁾)²" in result.stdout
    assert "\\" not in result.stdout


def test_it_prints_latex_on_request():
    source = python(ROOT, "-m", "derivation", "--latex").stdout
    assert "<mtable" in LatexToMathML().convert_with_local_state(source, displaystyle=True)
