"""Find the formulas in an author's text, and tell them from prices and escaped brackets."""

import re
from collections.abc import Iterator

# As in Pandoc: no space inside the dollars and no digit after them, so prices stay text.
INLINE_MATH = r"(?<![\\$])\$(?![\s$])((?:\\.|[^$\\\n\x02])+?)(?<!\s)\$(?![\d$])"
CODE_SPAN = r"(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`)"
# What stands between two delimiters. \x02 begins something that Markdown has set aside.
_BODY = r"(?:\\.|[^\\`\x02])+?"
_SHORT_BODY = r"(?:\\.|(?!\n\s*\n)[^\\$`\x02])+?"
_CANDIDATE = re.compile(
    rf"""{CODE_SPAN}
    | \$\$(?P<dollars>{_BODY})\$\$
    | \\\[(?P<brackets>{_BODY})\\\]
    | (?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}{_BODY}\\end\{{(?P=name)\}})
    | \\\((?P<parentheses>{_SHORT_BODY})\\\)
    | \$(?P<dollar>{_SHORT_BODY})\$(?!\d)
    | \\.""",
    re.VERBOSE | re.DOTALL,
)
_DISPLAYED = ("dollars", "brackets", "environment")
_COMMAND = re.compile(r"\\[a-zA-Z]")
_SIGN = re.compile(r"\\[a-zA-Z]|(?<!\\)[\^_=+<>]")
_PROSE = re.compile(r"[a-zA-Z]{4}|[a-zA-Z]{2}\s+[a-zA-Z]{2}|[\u3000-\u9fff\uff00-\uffef]")


def find_math(text: str, escapes: bool = True) -> Iterator[tuple[int, int, str, bool]]:
    r"""Each formula outside backticks: its start, its end, its LaTeX and whether it is displayed.

    `escapes` says that, as in Markdown, \( and \[ may also be mere brackets.
    """
    position = 0
    while match := _CANDIDATE.search(text, position):
        form, position = match.lastgroup, match.end()
        if form in (None, "ticks"):
            continue
        if _is_math(match, escapes):
            yield *match.span(), match[form].strip(), form in _DISPLAYED
        else:  # its closing delimiter may open a formula
            position = match.start() + 2


def _is_math(match: re.Match[str], escapes: bool) -> bool:
    form = match.lastgroup or ""
    body = match[form]
    line_start = match.string.rfind("\n", 0, match.start()) + 1
    before = match.string[line_start : match.start()]
    after = match.string[match.end() :].partition("\n")[0]
    if form == "dollar":
        return _is_between_dollars(body, before, after)
    if form == "environment":
        return True
    alone = not (before + after).strip(" \t\r>")
    if form == "dollars":  # "$$ or $$$" rates restaurants
        rating = after.startswith("$") or body.startswith("$") or _PROSE.search(body)
        return bool(body.strip() and (alone or _SIGN.search(body) or not rating))
    if re.search(r"(?<!\\)\\[(\[]", body):
        return False
    if _SIGN.search(body) or not escapes:
        return True
    if _PROSE.search(body):
        return False
    if form == "brackets":  # \[1\] cites, and \[ x \] or a line of its own displays
        return alone or (body[0].isspace() and bool(body.strip()))
    return not re.search("[a-zA-Z]$", before)  # item\(s\)


def _is_between_dollars(body: str, before: str, after: str) -> bool:
    """Whether two dollars enclose a formula, rather than each naming the currency."""
    if not body.strip() or re.search(r"\\[(\[]|\]\(", body) and not _SIGN.search(body):
        return False
    if re.match(r"[)）,，;；。]|\.\s", body) or re.search(r"(?<!\\)[(（]$", body):
        return len(body) == 1 or body.startswith(",") and bool(_COMMAND.search(body))
    if before.endswith("[") and body.startswith("]"):
        return False
    if body != body.strip():
        amount = re.match(r"\s*\d", body) or re.search(r"\d\s?$", before)
        if re.search(r"\\[(\[]", body) or amount and not (body[0] == " " and _SIGN.search(body)):
            return False
        is_word = re.search(r"(?<![\\\w{])[a-zA-Z]{2}|[|\u3000-\u9fff]", body)
        padded = body[0].isspace() and body[-1].isspace()
        return bool(_COMMAND.search(body)) or (padded and not is_word and _has_letter(body))
    if _SIGN.search(body):
        return True
    is_price = body[0].isdigit() or before[-1:].isdigit()
    is_variable = re.search(r"\w[/:-]$", body) and re.match(r"[a-zA-Z{]", after)  # $HOME/$USER
    return not (is_variable or is_price and re.search(rf"{_PROSE.pattern}|\bUS$|[/,]$", body))


def _has_letter(text: str) -> bool:
    return any(character.isalpha() for character in text)
