"""What the sentence around an inline formula says of the names in it."""

import re
from collections.abc import Iterator

from .passages import Passage

_NAME = r"\s*(?:\\[a-z]+\s*\{\s*)?(?:\\[a-zA-Z]+|[a-zA-Z])\}?(?:_\{[^{}]*\}|_\w)?\s*"
_SUBJECTS = re.compile(rf"({_NAME}(?:,{_NAME})*)(?:\\in\s*\\mathbb.*)?")
_FURTHER = re.compile(rf"\s*(?:,?\s*and|[,，、和与])\s*\$({_NAME})\$")
_VERB = re.compile(r"\s*(?:\b(?:be|is|are|denotes?)\b|均|都|[是为])+(.*)")

_MATRIX = re.compile(
    r"(?:(?:\$[^$]*\$|[a-z-]++|\w)\s*){0,4}?"
    r"(?:(?:matri(?:x|ces)|vectors?)"
    r"(?=\s*(?:$|[,$]|(?:of|in|with|and|that|such|whose)\b))|(?:矩阵|向量)(?!的))"
)
_PROPERTIES = {
    "symmetric": "symmetric|对称",
    "orthogonal": "orthogonal|正交",
    "invertible": "invertible|non-?singular|可逆",
    "positive definite": "positive[- ]definite|正定",
    "independent": r"independent|i\.?i\.?d|独立",
}
_INTRODUCES = re.compile(
    r"(?i)(?:\b(?:let|define|write|set|put|where|with|substitut\w+)|[设令记]|定义|其中|代入)\s*$"
)
_EXPLAINS = re.compile(r"(?i)(?:\w+\*?\})?\W*(?:where|with|其中)\W*")
_A_CASE = re.compile(r"(?i)(?:\b(?:when|if|at|for|unless)|[当若]|如果)\s*$")
_DENIES = re.compile(r"(?i)\b(?:not|never|no)\b|n't|不|未必|非(?!奇异)")


def introduces(passage: Passage) -> bool:
    """Whether it follows a word such as "let"."""
    return bool(_INTRODUCES.search(passage.lead.removesuffix(r"\(")))


def explains_the_display(passage: Passage) -> bool:
    """Whether it follows a display, with only a "where" between them."""
    return bool(_EXPLAINS.fullmatch(passage.lead.removesuffix(r"\(")))


def _subjects_and_words(latex: str, passage: Passage) -> tuple[list[str], str]:
    """For "$A$ and $B$ are symmetric": A and B, and the words that describe them."""
    if not (own := _SUBJECTS.fullmatch(latex)):
        return [], ""
    names, rest = own[1].split(","), passage.trail
    while further := _FURTHER.match(rest):
        names, rest = [*names, further[1]], rest[further.end() :]
    return [name.strip() for name in names], re.split(r"[.;。；](?:\s|$)|[，。]", rest)[0]


def matrices(latex: str, passage: Passage) -> list[str]:
    names, words = _subjects_and_words(latex, passage)
    said = _VERB.match(words)
    return names if said and _MATRIX.match(said[1].strip()) else []


def remarks(latex: str, passage: Passage) -> Iterator[str]:
    """Conditions that the sentence may lay down. A verdict that rests on one must show it."""
    names, after = _subjects_and_words(latex, passage)
    words = re.split("[.;。；$]", passage.lead)[-1] + after
    if _DENIES.search(words):
        return
    if not ("=" in latex and _A_CASE.search(passage.lead.removesuffix(r"\("))):
        yield latex
    for word, pattern in _PROPERTIES.items():
        if names and re.search(pattern, words):
            yield f"{', '.join(names)} {word}"
