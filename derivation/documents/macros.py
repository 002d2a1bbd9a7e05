"""An author's simple macros, replaced as text. Nothing of TeX is run."""

import re
from dataclasses import dataclass, field

from ..expressions import PastLimit

MAX_EXPANSIONS, MAX_LENGTH = 2000, 200_000
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|(?P<operator>DeclareMathOperator)|def)\*?\s*"
    r"\{?\s*(?P<name>\\[a-zA-Z]+)\s*\}?\s*(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\]]*)\])?"
    r"|(?P<listed>(?:#\d)*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\[a-zA-Z]+|\\.", re.DOTALL)
_PIECE = re.compile(r"\\[a-zA-Z]+|\\.|\S", re.DOTALL)
_OPTION = re.compile(r"\s*\[([^\]]*)\]")


def argument(text: str, start: int) -> tuple[str, int]:
    """The group or the token at `start`, and where it ends."""
    depth, first = 0, start
    for piece in _PIECE.finditer(text, start):
        if not depth and piece[0] != "{":
            return piece[0], piece.end()
        first = first if depth else piece.end()
        depth += {"{": 1, "}": -1}.get(piece[0], 0)
        if not depth:
            return text[first : piece.start()], piece.end()
    return "", len(text)


def blank(text: str) -> str:
    """As many lines and characters, with nothing in them."""
    return re.sub(r"[^\n]", " ", text)


@dataclass(frozen=True)
class Macro:
    name: str
    body: str
    count: int
    default: str | None


def definitions(text: str) -> tuple[str, list[tuple[int, Macro]]]:
    """The text without its macros' definitions, and each of them with its place."""
    kept, found, end = [], [], 0
    while match := _DEFINITION.search(text, end):
        kept.append(text[end : match.start()])
        body, end = argument(text, match.end())
        body = rf"\operatorname{{{body}}}" if match["operator"] else body.replace("\n", " ")
        count = int(match["count"] or len(match["listed"] or "") // 2)
        found.append((match.start(), Macro(match["name"], body, count, match["default"])))
        kept.append(blank(text[match.start() : end]))
    return "".join(kept) + text[end:], found


@dataclass
class Macros:
    known: dict[str, Macro] = field(default_factory=dict)

    def expand(self, text: str) -> str:
        """Each line of `text` stays the line that it was."""
        place, count = 0, 0
        while self.known and (use := _COMMAND.search(text, place)):
            place = use.end()
            if macro := self.known.get(use[0]):
                body, end = _filled(macro, text, place)
                breaks = "\n" * text.count("\n", place, end)
                text, place = f"{text[: use.start()]} {body} {breaks}{text[end:]}", use.start()
                if (count := count + 1) > MAX_EXPANSIONS or len(text) > MAX_LENGTH:
                    raise PastLimit(f"The macro {macro.name} does not stop expanding.")
        return text


def _filled(macro: Macro, text: str, place: int) -> tuple[str, int]:
    values = []
    if macro.default is not None:
        option = _OPTION.match(text, place)
        values.append(option[1] if option else macro.default)
        place = option.end() if option else place
    while len(values) < macro.count:
        value, place = argument(text, place)
        values.append(value)
    named = {f"#{number}": f" {value} " for number, value in enumerate(values, 1)}
    body = re.sub(r"#\d", lambda mark: named.get(mark[0], mark[0]), macro.body)
    return re.sub(r"\\ensuremath(?![a-zA-Z])|\\xspace|\n", " ", body), place
