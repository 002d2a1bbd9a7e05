"""A request of every kind, with the statuses of the rows that answer it."""


def _steps(steps, *given):
    return {"task": "steps", "steps": steps, "given": "\n".join(given), "language": "zh"}


def _loss(density, prediction, *given):
    fields = {"density": density, "y": "y", "prediction": prediction, "given": "\n".join(given)}
    return {"task": "loss", **fields, "language": "en"}


_MATRICES = r"A \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"
STEPS = [
    (_steps(""), ""),
    (_steps("$$(a+b)^2 = a^2 + 2ab + b^2 = a^2 + b^2$$ % a comment"), "proved refuted"),
    (_steps("\ufeffx + x = 2x\r\n\r\nx \\cdot x\r\n = x^2\r\n"), "proved proved"),
    (_steps("\\[ (x+1)^2 = x^2\n + 2x + 1 \\]"), "proved"),
    (_steps(r"\begin{align*} 2(x+1) &= 2x+2 \\[2pt] &\ge 2x+3 \end{align*}"), "proved refuted"),
    (_steps("u := x + 1\nu - 1 = x"), "definition proved"),
    (_steps("z = wx + b\n\\frac{\\partial z}{\\partial w} = x"), "definition proved"),
    (_steps("z = wx\nz + z = 2z", "z > 0"), "refuted proved"),
    (_steps(r"\sqrt{x^2} = x"), "refuted"),
    (_steps(r"\sqrt{x^2} = x", r"x \ge 0"), "proved"),
    (_steps(r"\frac{x}{x} = 1"), "refuted"),
    (_steps(r"\log(ab) = \log a + \log b", "a > 0"), "undecided"),
    (_steps(r"\sum_{i=1}^n (y_i - m) = \sum_{i=1}^n y_i - m"), "refuted"),
    (_steps(r"\log \prod_{i=1}^n p_i = \sum_{i=1}^n \log p_i", "p_i > 0"), "proved"),
    (_steps(r"\frac{d}{dx} \tanh x = 1 - \tanh^2 x"), "proved"),
    (_steps(r"\sin 2x = \sin x"), "refuted"),
    (_steps(r"x^4 + y^4 + z^4 + 1 \ge 4xyz"), "undecided"),
    (_steps(r"\Gamma(x + 1) = x \Gamma(x)", "x > 0"), "proved"),
    (_steps(r"\nabla_x x^\top A x = (A + A^\top) x = 2 A x", *_MATRICES), "proved refuted"),
    (_steps(r"A^{-1} A x = x", *_MATRICES, "A invertible"), "proved"),
    (_steps(r"\mathrm{Var}(X) = \mathbb{E}[X^2] - \mathbb{E}[X]^2", "X random"), "proved"),
    (_steps(r"\mathbb{E}[X Y] = \mathbb{E}[X] \mathbb{E}[Y]", "X, Y random"), "refuted"),
    (_steps(r"\mathbb{E}[X^2] = m^2 + s^2", r"X \sim \mathcal{N}(m, s^2)", "s > 0"), "proved"),
    (_steps(r"\int_0^\infty x e^{-a x} dx = \frac{1}{a^2}", "a > 0"), "proved"),
    (_steps(r"\int_{-\infty}^\infty e^{-x^2} dx = \pi"), "refuted"),
    (_steps(r"\sum_{k=0}^\infty \frac{x^k}{k!} = e^x"), "proved"),
    (_steps(r"2x + 1 = 5 \iff x = 2"), "proved"),
    (_steps(r"x^2 = 4 \implies x = 2"), "refuted"),
    (_steps(r"x^2 = 4 \iff x = 2 \lor x = -2"), "proved"),
    (_steps(r"0 < x < 1 \implies x^2 < x"), "proved"),
    (_steps(r"a^2 + b^2 \ge 2ab"), "proved"),
    (_steps("x + 1"), "refused"),
    (_steps(r"x \approx 1"), "refused"),
    (_steps(r"\oops{x} = 1 \\ 1 = 1"), "refused proved"),
    (_steps("x = x", "x >"), "refused"),
    (_steps("x = 1", "x > 0", "x < 0"), "refused"),
    (_steps("(" * 300 + "x" + ")" * 300 + " = x"), "refused"),
]
_NORMAL = r"\frac{1}{\sqrt{2\pi}\sigma} e^{-\frac{(y-m)^2}{2\sigma^2}}"
DENSITIES = [
    (_loss(f"f(y) = {_NORMAL}", "m", r"\sigma > 0"), "loss"),
    (_loss(r"\frac{1}{m} e^{-y/m}", "m", "m > 0", "y > 0"), "loss"),
    (_loss(r"p (1-p)^y", "p", "0 < p < 1", r"y \in \mathbb{N}_0"), "loss"),
    (_loss(r"a y^{a-1}", "a", "a > 0", "0 < y < 1"), "loss"),
    (_loss(r"\frac{e^{-(y-m)}}{(1 + e^{-(y-m)})^2}", "m"), "loss"),
    (_loss(r"e^{-(y-m)^2}", "m"), "refused"),
    (_loss(r"g(m)^y (1 - g(m))^{1-y}", "m", r"y \in \{0, 1\}"), "refused"),
    (_loss(_NORMAL, "z", r"\sigma > 0"), "refused"),
    (_loss(_NORMAL, "m + 1", r"\sigma > 0"), "refused"),
    (_loss(r"\frac{1}{m}", "m", "0 < y < m"), "refused"),
]
