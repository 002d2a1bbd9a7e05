"""A site that also enables pymdownx.arithmatex, for MathJax or KaTeX."""

from collections.abc import Callable

from markdown import Markdown

_OPTIONS = ("generic", "preview", "tex_inline_wrap", "tex_block_wrap")


def take_over(md: Markdown) -> Callable[[str, bool], str] | None:
    """Stop it from seeking formulas itself. The result hands it one that only its script knows."""
    found = (e for e in md.registeredExtensions if type(e).__name__ == "ArithmatexExtension")
    if (extension := next(found, None)) is None:
        return None
    md.inlinePatterns.deregister("arithmatex-inline", strict=False)
    md.parser.blockprocessors.deregister("arithmatex-block", strict=False)
    options = {name: extension.getConfig(name) for name in _OPTIONS}
    alone = Markdown(extensions=[type(extension)(block_tag="span", **options)])

    def html(latex: str, displayed: bool) -> str:
        lines = "\n".join(filter(None, map(str.strip, latex.split("\n"))))
        source = f"$${lines}$$" if displayed else rf"\({' '.join(latex.split())}\)"
        return alone.reset().convert(source).removeprefix("<p>").removesuffix("</p>")

    return html
