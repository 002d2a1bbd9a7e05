const tex = String.raw;

// What each button of the page puts into its form.
export const EXAMPLES = {
  expand: { steps: tex`(y - m)^2 = y^2 - 2 y m - m^2`, given: "" },
  log: { steps: tex`\log(a b) = \log a + \log b`, given: "a > 0" },
  align: {
    steps: tex`\begin{align}
\sum_{i=1}^n (y_i - \bar{y})^2
  &= \sum_{i=1}^n y_i^2 - 2 \bar{y} \sum_{i=1}^n y_i + n \bar{y}^2 \\
  &= \sum_{i=1}^n y_i^2 - n \bar{y}^2
\end{align}`,
    given: tex`\bar{y} := \frac{1}{n} \sum_{i=1}^n y_i`,
  },
  gradient: {
    steps: tex`\nabla_\theta \|y - X\theta\|^2 = 2 X^\top (X\theta - y)`,
    given: tex`X \in \mathbb{R}^{n \times d}
y \in \mathbb{R}^n
\theta \in \mathbb{R}^d`,
  },
  variance: { steps: tex`\mathrm{Var}(X + Y) = \mathrm{Var}(X) + \mathrm{Var}(Y)`, given: "X, Y random" },
  laplace: { density: tex`\frac{1}{2b} \exp\left(-\frac{|y - \mu|}{b}\right)`, y: "y", prediction: tex`\mu`, given: "b > 0" },
  cauchy: { density: tex`\frac{1}{\pi (1 + (y - \mu)^2)}`, y: "y", prediction: tex`\mu`, given: "" },
  poisson: { density: tex`\frac{\lambda^y e^{-\lambda}}{y!}`, y: "y", prediction: tex`\lambda`, given: tex`\lambda > 0
y \in \mathbb{N}_0` },
  bernoulli: { density: tex`p^y (1 - p)^{1 - y}`, y: "y", prediction: "p", given: tex`0 < p < 1
y \in \{0, 1\}` },
};
