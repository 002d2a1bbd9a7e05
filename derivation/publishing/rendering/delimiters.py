"""Find the formulas in an author's text, and tell them from prices and escaped brackets."""

import re
from collections.abc import Iterator

# The plainest form, as in Pandoc: no space inside the dollars, and no digit after them.
INLINE_MATH = r"(?<![\\$])\$(?![\s$])((?:\\.|[^$\\\n\x02])+?)(?<!\s)\$(?![\d$])"
# HTML in which nothing is markup of ours.
VERBATIM_HTML = r"(?si:<!--.*?-->|<(?P<tag>script|style|pre|code|kbd|textarea|svg)\b.*?</(?P=tag)>)"
# The same in Markdown, with fences, code spans and addresses.
VERBATIM = (
    rf"{VERBATIM_HTML}"
    r"|(?sm:^[ \t>]*(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?^[ \t>]*(?P=fence))"
    r"|(?s:(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\s*\n).)+?(?<!`)(?P=ticks)(?!`))"
    r"|https?://[!#-'*-;=?-Z_a-z~]+"
)
# What stands between two delimiters. \x02 begins something that Markdown has set aside.
_BODY = r"(?:\\.|[^\\`\x02])+?"
_CANDIDATE = re.compile(
    rf"(?P<verbatim>{VERBATIM})"
    rf"|\$\$(?P<dollars>{_BODY})\$\$"
    rf"|\\\[(?P<brackets>{_BODY})\\\]"
    rf"|(?P<environment>\\begin\{{(?P<name>[a-zA-Z]+\*?)\}}{_BODY}\\end\{{(?P=name)\}})"
    rf"|\\\((?P<parentheses>{_BODY})\\\)"
    r"|\$(?P<dollar>(?:\\text\{[^{}]*\}|\\.|[^\\$`\x02])++)\$"
    r"|\\.",
    re.DOTALL,
)
_DISPLAYED = ("dollars", "brackets", "environment")
_COMMAND = re.compile(r"\\[a-zA-Z]")
_SIGN = re.compile(r"\\[a-zA-Z]|(?<!\\)[\^=+<>]|(?<![a-zA-Z]{2})(?<!\\)_")
_WORDS = re.compile(r"[a-zA-Z]{4}|[a-zA-Z]{2}\s+[a-zA-Z]{2}|[\u3000-\u9fff\uff00-\uffef]")
_NO_FORMULA_HOLDS = re.compile(
    r"""(?<!\\)\\\(     # the start of another formula
    | ="|">|</          # part of a tag
    | \A[^\[]*\]\(      # the end of a link's text
    | \n[ >]*\#+\ """,
    re.VERBOSE,
)
# Each of these dollars names the currency: "cost ($), tax ($)", "[$] and [$]", "$/kg or $/lb".
_CURRENCY = re.compile(r"\A[)）,，;；。/%].|\A\.\s|\A\].*\s\[\Z|[^\\][(（]\Z", re.DOTALL)
# So do these, in two cells of a table: "| $5 | 6$ |", "|US$|A$|".
_CELLS = re.compile(r"\A[\d.,]*\s+\|\s|\A\|[^|]+\Z")


def find_math(text: str, escapes: bool = True) -> Iterator[tuple[int, int, str, bool]]:
    r"""Each formula outside code: its start, its end, its LaTeX and whether it is displayed.

    `escapes` says that, as in Markdown, \( and \[ may also be mere brackets.
    """
    position = 0
    while match := _CANDIDATE.search(text, position):
        form, position = match.lastgroup, match.end()
        if form is None or form == "verbatim":
            continue
        before = text[text.rfind("\n", 0, match.start()) + 1 : match.start()]
        after = text[match.end() :].partition("\n")[0]
        body = _unquoted(match[form], before)
        if _is_math(form, body, before, after, escapes):
            yield match.start(), match.end(), _trimmed(body), form in _DISPLAYED
        else:  # its closing delimiter may open a formula
            position = match.start() + (1 if form == "dollar" else 2)


def _unquoted(body: str, before: str) -> str:
    """Without the marks with which a block quote continues on each line."""
    depth = re.split(r"[^ >]", before)[0].count(">")
    return re.sub(rf"\n(?: *>){{0,{depth}}}", "\n", body)


def _trimmed(body: str) -> str:
    return re.sub(r"(?<!\\)\s+\Z", "", body.replace("\xa0", " ").lstrip())


def _has_words(body: str) -> bool:
    return bool(_WORDS.search(re.sub(r"\\[a-zA-Z]+|\{[^{}]*\}", ",", body)))


def _is_math(form: str, body: str, before: str, after: str, escapes: bool) -> bool:
    alone = not re.sub(r"^[\s>]*([-*+:] |\d+\. )?", "", before).strip() and not after.strip()
    if not body.strip() or (re.search(r"\n\s*\n", body) and not (alone and form in _DISPLAYED)):
        return False
    if form == "environment":
        return True
    if form == "dollars":  # "$$ or $$$" rates restaurants
        rating = "$" in (body[0], after[:1]) or _has_words(body) or not re.search(r"\w", body)
        return bool(alone or _SIGN.search(body) or not rating)
    if form == "dollar":
        return not _NO_FORMULA_HOLDS.search(body) and _is_between_dollars(body, before, after)
    if re.search(r"(?<!\\)\\[(\[]", re.sub(r"\\text\{[^{}]*\}", "", body)):
        return False
    if _COMMAND.search(body) or not escapes:
        return True
    if form == "brackets":  # \[1\] cites, while \[ x \] or a line of its own displays
        is_set_off, has_sign = alone or body[0].isspace(), bool(_SIGN.search(body))
        return (is_set_off and has_sign) if _has_words(body) else (is_set_off or has_sign)
    # Not \(optional\), nor item\(s\).
    return bool(_SIGN.search(body)) or not (_has_words(body) or re.search("[a-zA-Z]$", before))


def _is_between_dollars(body: str, before: str, after: str) -> bool:
    if body != body.strip():
        return _is_padded_formula(body, after)
    if _COMMAND.search(body):
        return True
    if after[:1].isdigit() or _CURRENCY.search(body) or _CELLS.search(body):
        return False
    if re.search(r"\w[/:-]\Z", body) and re.match("[a-zA-Z{]", after):  # $HOME/$USER
        return False
    if _SIGN.search(body):
        return True
    if before[-1:].isdigit():  # 5$/9$
        return not (_has_words(body) or body[-1].isdigit())
    if body[0].isdigit() or "\n" in body:  # $5 (in US$)
        return not (_has_words(body) or body.endswith("US"))
    return True


def _is_padded_formula(body: str, after: str) -> bool:
    """`$ x + 1 $`, which Jupyter takes for a formula."""
    opens_another = body[-1].isspace() and re.match(r"[a-zA-Z\d\\]", after)  # $5 + $x$
    if opens_another or _has_words(body) or _CURRENCY.search(body) or _CELLS.search(body):
        return False
    if not re.search("[a-zA-Z]", body):
        return False
    on_both_sides = body[0].isspace() and body[-1].isspace()
    return bool(_SIGN.search(body)) or (on_both_sides and not re.search(r"[a-zA-Z]{2}|\|", body))
