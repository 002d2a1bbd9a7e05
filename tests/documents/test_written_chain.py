import pytest

from derivation import InputError, StepError
from derivation.documents.written_chain import written_chain
from tests.authoring import table
from tests.scratch import CONFIG, build, parse, write

BLOCK = r"""given: \sigma > 0
J(\mu) &:= \log(\sigma e^{\mu})  % the objective
&= \log\sigma + \mu && \text{log of a product} \\
&> \mu + \log\sigma - 1  % <b>less</b> by $1$
"""


def test_a_block_is_a_chain():
    lines = written_chain(BLOCK).lines
    assert [line.kind for line in lines] == ["definition", "checked", "checked"]
    assert [line.reason for line in lines[:2]] == ["the objective", "log of a product"]


def test_a_block_can_solve():
    chain = written_chain(r"2x + 2 = 6 \\ \iff x + 1 = 3 \\ \implies x^2 = 4")
    assert [line.relation for line in chain.lines] == ["Iff", "Entails"]


@pytest.mark.parametrize(
    ("block", "cause"),
    table(r"""
\log(ab) = \log a + \log b | refuted
\sin^2 z + \cos^2 z = 1 | undecided
a \approx a | cannot join
a + a | no step
a = a \\ a + 1 | no step
1/2a = \frac{a}{2} | two ways
a = a \quad \text{if } a > 0 | given:
a = a, \quad b = 2b | refuted
\mathbb{E}[X^2] = \mathbb{E}[X]^2 | random
"""),
)
def test_nothing_unchecked_gets_through(block, cause):
    with pytest.raises((InputError, StepError), match=cause):
        written_chain(block)


def test_a_block_is_published_like_any_chain_and_a_false_one_is_not(tmp_path):
    indented = "".join(f"    {line}\n" for line in f"```chain\n{BLOCK}```".split("\n"))
    page = (
        f"# A\n\n```chain\n{BLOCK}```\n\n!!! note\n\n{indented}\n````\n```chain\n1 = 2\n```\n````\n"
    )
    config = CONFIG + "markdown_extensions: [admonition]\n"
    done = build(write(tmp_path, {"mkdocs.yml": config, "docs/index.md": page}))
    assert done.returncode == 0, done.stdout
    article = parse(tmp_path / "site").article
    assert len(article.select(".step")) == 6 and len(article.select(".admonition .step")) == 3
    assert "Given" in article.text and "<b>less</b>" in article.text and not article.select("b")
    write(tmp_path, {"docs/index.md": page.replace(r"+ \mu &&", r"- \mu &&")})
    done = build(tmp_path)
    assert done.returncode and "index.md" in done.stdout and "Counterexample" in done.stdout
