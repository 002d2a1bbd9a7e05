"""What floating point has a better way to compute. Each is checked as it is written out."""

import sympy as sp
from sympy import Expr, S


class Form(sp.Function):
    def written_out(self) -> Expr:
        raise NotImplementedError


class Indicator(Form):
    def written_out(self) -> Expr:
        return sp.Piecewise((1, self.args[0]), (0, True))

    def _eval_is_commutative(self) -> bool:
        return True


class Clipped(Form):
    def written_out(self) -> Expr:
        value, limit = self.args
        return sp.Piecewise((value, abs(value) <= limit), (limit * sp.sign(value), True))


class Weighted(Form):
    """u, in a term that has the factor c. Where c is 0 it runs as 1, so that 0·log 0 is 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return S.One if argindex == 1 else S.Zero

    def written_out(self) -> Expr:
        return self.args[0]


class Sigmoid(Form):
    def fdiff(self, argindex: int = 1) -> Expr:
        return self * Sigmoid(-self.args[0])

    def written_out(self) -> Expr:
        return 1 / (1 + sp.exp(-self.args[0]))


class LogAddExp(Form):
    def fdiff(self, argindex: int = 1) -> Expr:
        return Sigmoid(self.args[argindex - 1] - self.args[2 - argindex])

    def written_out(self) -> Expr:
        return sp.log(sp.Add(*map(sp.exp, self.args)))


class Expm1(Form):
    def fdiff(self, argindex: int = 1) -> Expr:
        return sp.exp(self.args[0])

    def written_out(self) -> Expr:
        return sp.exp(self.args[0]) - 1


class Odds(Form):
    """p / (1 − p) for p = exp(u)."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return self * (1 + self)

    def written_out(self) -> Expr:
        return sp.exp(self.args[0]) / (1 - sp.exp(self.args[0]))


class LogComplement(Form):
    """log(1 − exp(u))."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return -Odds(self.args[0])

    def written_out(self) -> Expr:
        return sp.log(1 - sp.exp(self.args[0]))


class LogNormalTail(Form):
    """log((1 + erf(u)) / 2), where the sum itself would round to 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sp.exp(-(self.args[0] ** 2) - self) / sp.sqrt(sp.pi)

    def written_out(self) -> Expr:
        return sp.log((1 + sp.erf(self.args[0])) / 2)


class LogGamma(Form):
    """SymPy would turn its own loggamma of a whole number back into the log of Γ."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return sp.polygamma(0, self.args[0])

    def written_out(self) -> Expr:
        return sp.log(sp.gamma(self.args[0]))


class PastThePole(Form):
    """The derivative of order n of log Γ at 1 + x, which stays finite where x rounds to 0."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return PastThePole(self.args[0], self.args[1] + 1)

    def written_out(self) -> Expr:
        x, order = self.args
        u = sp.Dummy(positive=True)
        own = sp.polygamma(order - 1, x) if order else sp.log(sp.gamma(x))
        return own + sp.log(u).diff(u, order).subs(u, x)

    def shifted(self) -> Expr:
        x, order = self.args
        return sp.polygamma(order - 1, 1 + x) if order else LogGamma(1 + x)


class _RealAbs(sp.Function):
    """|u|, which SymPy would differentiate as a function of a complex number."""

    def fdiff(self, argindex: int = 1) -> Expr:
        return _RealSign(self.args[0])


class _RealSign(sp.Function):
    def fdiff(self, argindex: int = 1) -> Expr:
        return S.Zero


def slope(expr: Expr, variable: sp.Symbol) -> Expr:
    """The derivative away from the kinks."""
    found = expr.replace(sp.Abs, _RealAbs).replace(sp.sign, _RealSign).diff(variable)
    # Merged, |u|**s / |u| is not 0 / 0 at the kink.
    found = sp.powsimp(found, combine="exp") if found.has(_RealAbs) else found
    found = found.replace(_RealAbs, sp.Abs).replace(_RealSign, sp.sign)
    return found.replace(sp.DiracDelta, lambda *_: 0)


def written_out(expr: Expr) -> Expr:
    return expr.replace(lambda node: isinstance(node, Form), lambda node: node.written_out())
