"""Tokens as a tree. A product stays a flat list, since only declarations tell what binds what."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NoReturn

from ...expressions import ACCENTS, LETTERS, PastLimit
from .syntax import Syntax, as_product
from .tokens import FUNCTION_WORDS, Token, Unreadable, tokens

MAX_NESTING = 40
RELATION_SIGNS = r"= < > \le \ge \ne := \in \ni \sim \succ \succeq".split()
_CLOSERS = {
    "(": (")", "]"),
    "[": ("]", ")"),
    r"\{": (r"\}",),
    "(|": ("|)",),
    r"(\|": (r"\|)",),
    "|": ("|",),
    r"\|": (r"\|",),
    "(.": ("|)",),
    r"\langle": (r"\rangle",),
    r"\lfloor": (r"\rfloor",),
    r"\lceil": (r"\rceil",),
}
_INFIX = {r"\choose": "binom", r"\over": "frac"}
_ENDS = {
    *_INFIX,
    *(closer for opener, closers in _CLOSERS.items() for closer in closers if closer != opener),
    *RELATION_SIGNS,
    *r"} + - \pm , ; & \\ \iff \implies \impliedby \land \lor #and #or .)".split(),
    "",
}
_FONTS = (r"\boldsymbol", r"\mathcal", r"\mathbb", r"\mathscr", r"\mathit", r"\mathfrak")
_CASE_WORDS = ("#if", "#for", "#when")


def parse(source: str) -> Syntax:
    parser = _Parser(source, tokens(source))
    tree = parser.statement()
    while parser.peek() in (".", ",", ";"):
        parser.take()
    if parser.peek():
        parser.fail("this cannot stand here. Give one claim, with its brackets paired.")
    return tree


def _with_differential_on_top(body: Syntax) -> tuple[Syntax, Syntax] | None:
    """The integrand and the variable of ∫ x dx / (1 + x²), written as one fraction."""
    top = body.parts[0].parts if body.kind == "frac" and body.parts[0].kind == "product" else ()
    if not (top and top[-2].is_plain_name and top[-2].text == "d" and top[-1].is_plain_name):
        return None
    numerator = as_product(top[:-2] or (Syntax("number", text="1"),))
    return replace(body, parts=(numerator, body.parts[1])), top[-1]


@dataclass
class _Parser:
    source: str
    tokens: list[Token]
    position: int = 0
    depth: int = 0
    # The plain bar that is open, and how many integrals wait for their differential.
    bar: str = ""
    integrals: int = 0

    def peek(self, ahead: int = 0) -> str:
        place = self.position + ahead
        return self.tokens[place].text if place < len(self.tokens) else ""

    @property
    def place(self) -> int:
        return self.tokens[self.position].place if self.peek() else len(self.source)

    def take(self, *wanted: str) -> str:
        text = self.peek()
        if not text or (wanted and text not in wanted):
            self.fail(f"{wanted[0].strip('(')} is missing." if wanted else "a term is missing.")
        self.position += 1
        return text

    def accept(self, *wanted: str) -> str:
        return self.take() if self.peek() in wanted else ""

    def fail(self, problem: str) -> NoReturn:
        raise Unreadable(problem, self.source, self.place)

    def joined(self, kind: str, signs: Sequence[str], part: Callable[[], Syntax]) -> Syntax:
        """Parts with signs between them. The tree's text holds the signs."""
        place, parts, found = self.place, [part()], []
        while self.peek() in signs and self.peek(1):
            found.append(self.take())
            parts.append(part())
        return Syntax(kind, tuple(parts), " ".join(found), place=place) if found else parts[0]

    def statement(self) -> Syntax:
        def conjunction() -> Syntax:
            return self.joined("and", (r"\land", "#and"), self.relation)

        def disjunction() -> Syntax:
            return self.joined("or", (r"\lor", "#or"), conjunction)

        return self.joined("logic", (r"\iff", r"\implies", r"\impliedby"), disjunction)

    def relation(self) -> Syntax:
        return self.joined("relation", RELATION_SIGNS, self.sum)

    def listed(self) -> Syntax:
        return self.joined("list", (",", ";", "|", r"\|"), self.statement)

    def sum(self) -> Syntax:
        place, terms = self.place, list[Syntax]()
        while not terms or self.peek() in ("+", "-", r"\pm"):
            terms.append(self.signed(self.product))
        return Syntax("sum", tuple(terms), place=place) if len(terms) > 1 else terms[0]

    def signed(self, part: Callable[[], Syntax]) -> Syntax:
        place, signs = self.place, []
        while sign := self.accept("+", "-", r"\pm"):
            signs.append(sign)
        tree = part()
        for sign in reversed(signs[:MAX_NESTING]):
            if sign != "+":
                tree = Syntax("negative" if sign == "-" else "either", (tree,), place=place)
        if len(signs) > MAX_NESTING:
            self.fail("there are too many signs in a row.")
        return tree

    def product(self) -> Syntax:
        place, items = self.place, [self.factor()]
        while not self.ends_product():
            if sign := self.accept(r"\cdot", r"\times", "*", "/", r"\circ"):
                items += [Syntax("operator", text=sign, place=self.place), self.signed(self.factor)]
            else:
                items.append(self.factor())
        if items[-1].kind == "optimum" and self.peek() == "-":
            items.append(self.signed(self.product))
        return Syntax("product", tuple(items), place=place) if len(items) > 1 else items[0]

    def ends_product(self) -> bool:
        text = self.peek()
        if text in ("|", r"\|"):
            return text == self.bar or not self.is_closed(text)
        last = text == "." and not self.peek(1)
        return text in _ENDS or text.startswith(r"\end") or last or self.at_differential()

    def is_closed(self, bar: str) -> bool:
        """Whether a second bar follows within the same brackets. If not, this one says "given"."""
        depth = 0
        for token in islice(self.tokens, self.position + 1, None):
            if token.text == bar and not depth:
                return True
            depth += (token.text in ("(", "[", "{")) - (token.text in (")", "]", "}"))
            if depth < 0 or (not depth and token.text in ("=", ",")):
                break
        return False

    def at_differential(self) -> bool:
        after = self.peek(1)
        named = after.isalpha() or after[1:] in LETTERS or after[1:] in ACCENTS or after in _FONTS
        return self.integrals > 0 and self.peek() in ("d", "#d") and named

    def factor(self) -> Syntax:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise PastLimit(f"The LaTeX is past the limit of {MAX_NESTING} levels of nesting.")
        tree = self.scripted(self.atom())
        self.depth -= 1
        return tree

    def scripted(self, tree: Syntax) -> Syntax:
        for _ in range(MAX_NESTING):
            place, mark = self.place, self.peek()
            if mark in ("_", "^"):
                self.take()
                script, side = self.script(), "lower" if mark == "_" else "upper"
                if script.kind == "mark" and tree.kind == "name" and script.text != "T":
                    tree = replace(tree, text=f"{tree.text}^{{{script.text}}}")
                    continue
                if getattr(tree, side):
                    self.fail("a second script needs braces around the first.")
                tree = replace(tree, lower=script) if mark == "_" else replace(tree, upper=script)
            elif mark in ("'", "!"):
                tree = Syntax("prime" if self.take() == "'" else "factorial", (tree,), place=place)
            else:
                return tree
        self.fail("there are too many scripts in a row.")

    def script(self) -> Syntax:
        braced = int(self.peek() == "{" and self.peek(2) == "}")
        marks = {r"\top": "T", "#T": "T", "*": "*", r"\cdot": "*", r"\star": "*", r"\prime": "'"}
        if (mark := marks.get(self.peek(braced))) is not None:
            self.position += 1 + 2 * braced
            return Syntax("mark", text=mark, place=self.place)
        if list(map(self.peek, range(4))) in (["{", "-", sign, "}"] for sign in (r"\top", "#T")):
            self.position += 4
            return Syntax("negative", (Syntax("name", text="T"),), place=self.place)
        if self.source[self.tokens[self.position - 1].place :].startswith("**"):  # as in Python
            return Syntax("bracket", (self.signed(self.atom),), "{")
        if re.match(r"\d\d|-\w", self.source[self.place :]):
            self.fail("LaTeX would take only the first character. Put the script in braces.")
        if self.peek() == "{" and self.peek(1) == "[" and self.peek(3) + self.peek(4) == "]}":
            self.fail("this could be a label or a power. Write a label as ^{(l)}.")
        return self.argument()

    def argument(self) -> Syntax:
        """A group, or one token: \\frac12 is a half."""
        if self.peek().isdigit():
            return Syntax("number", text=self.take(), place=self.place)
        if self.peek() != "{":
            self.depth += 1
            if self.depth > MAX_NESTING:
                raise PastLimit(f"The LaTeX is past the limit of {MAX_NESTING} levels of nesting.")
            tree = self.atom()
            self.depth -= 1
            return tree
        self.take()
        return self.enclosed("", ("}",))

    def enclosed(self, bar: str, closers: Sequence[str]) -> Syntax:
        outer, self.bar, self.integrals = (self.bar, self.integrals), bar, 0
        tree = self.statement() if bar else self.listed()
        if closers == ("}",) and (infix := self.accept(*_INFIX)):
            tree = Syntax(_INFIX[infix], (tree, self.sum()), place=tree.place)
        self.take(*closers)
        self.bar, self.integrals = outer
        return tree

    def atom(self) -> Syntax:
        place, text = self.place, self.peek()
        if text in _ENDS:
            self.fail("a term is missing.")
        return replace(self.atom_from(self.take()), place=place)

    def atom_from(self, text: str) -> Syntax:
        word = text[1:] if text[0] in "\\#" else ""
        if re.fullmatch(r"[0-9.]*[0-9]", text):
            if re.match(r"[\d.]+[eE][-+]?\d", self.source[self.tokens[self.position - 1].place :]):
                self.fail(r"write a power of ten as 2 \cdot 10^{-3}, or put spaces around e.")
            while "." not in text and re.fullmatch(r"[0-9]+(\.[0-9]+)?", self.peek()):
                text += self.take()
            return Syntax("number", text=text)
        if text == "{":
            return Syntax("bracket", (self.enclosed("", ("}",)),), "{")
        if text in _CLOSERS:
            return self.bracket(text)
        if word in FUNCTION_WORDS:
            return Syntax("function", text=word)
        if text in (r"\frac", r"\binom"):
            return Syntax(word, (self.argument(), self.argument()))
        if text == r"\sqrt":
            degree = [self.enclosed("", ("]",))] if self.accept("[") else []
            return Syntax("root", (self.argument(), *degree))
        if text in (r"\sum", r"\prod"):
            return Syntax("big", text=word)
        if text == r"\int":
            return self.integral()
        if text in (r"\nabla", r"\partial", r"\infty"):
            return Syntax(word)
        if word in ("arg", "argmax", "argmin"):
            return Syntax(
                "optimum", text=word[3:] or self.take(r"\max", r"\min", "#max", "#min")[1:]
            )
        if text in (r"\underbrace", r"\overbrace", r"\boxed"):
            inner = Syntax("bracket", (self.argument(),), "{")
            if "brace" in text and self.accept("_", "^"):
                self.skip_argument()
            return inner
        if text.startswith(r"\begin"):
            return self.environment(text[7:-1])
        return self.name(text)

    def skip_argument(self) -> None:
        depth = int(self.take() == "{")
        while depth:
            depth += {"{": 1, "}": -1}.get(self.take(), 0)

    def name(self, text: str) -> Syntax:
        if text[0] == "#":
            word = text[1:]
            return Syntax("name", text=word if len(word) == 1 else rf"\mathrm{{{word}}}")
        if text[1:] in ACCENTS or text in _FONTS:
            inner = self.argument()
            if inner.kind not in ("name", "number") or inner.upper:
                self.fail(f"{text} must stand over one letter.")
            same = text == r"\mathit"
            return Syntax(
                "name", text=inner.text if same else f"{text}{{{inner.text}}}", lower=inner.lower
            )
        if (len(text) == 1 and text.isalpha()) or (text[0] == "\\" and text[1:] in LETTERS):
            return Syntax("name", text=text)
        self.position -= 1
        if text == r"\dots":
            self.fail(r"dots leave the terms to be guessed. Write them with \sum or \prod.")
        self.fail(f"{text} is not known here. Write it out in more common commands.")

    def bracket(self, opening: str) -> Syntax:
        if opening == "|" and self.peek() == "|" and not self.bar:  # ||v||
            self.take()
            inner, opening = self.enclosed("|", ("|",)), r"\|"
            self.take("|")
        else:
            inner = self.enclosed(opening if opening in ("|", r"\|") else "", _CLOSERS[opening])
        closing = self.tokens[self.position - 1].text
        if opening + closing in ("(]", "[)"):
            opening += closing
        parts = inner.parts if inner.kind == "list" else (inner,)
        text = opening[1:] if opening in ("(|", r"(\|", "(.") else opening
        conditional = inner.kind == "list" and "|" in inner.text
        joints = tuple(inner.text.split()) if inner.kind == "list" else ()
        return Syntax("conditional" if conditional else "bracket", parts, text, joints=joints)

    def integral(self) -> Syntax:
        sign = self.scripted(Syntax("integral"))
        self.integrals += 1
        body = Syntax("number", text="1") if self.at_differential() else self.sum()
        if not self.at_differential() and (found := _with_differential_on_top(body)):
            self.integrals -= 1
            return Syntax("bracket", (replace(sign, parts=found),), "{")
        if not self.at_differential():
            self.fail(r"the integral needs its \,dx after the integrand.")
        self.take()
        variable, self.integrals = self.atom(), self.integrals - 1
        if self.accept("_"):
            variable = replace(variable, lower=self.script())
        return Syntax("bracket", (replace(sign, parts=(body, variable)),), "{")

    def environment(self, name: str) -> Syntax:
        is_cases = name in ("cases", "dcases")
        if not is_cases and not re.fullmatch(r"[pbv]?matrix", name):
            self.fail(f"the environment {name} cannot stand within a formula.")
        rows, end = [], rf"\end{{{name}}}"
        while not self.accept(end):
            cells = [self.sum()]
            self.accept(",", ";")
            while self.accept("&"):
                self.accept(*_CASE_WORDS)
                other = is_cases and self.accept("#otherwise", "#else")
                cells.append(Syntax("otherwise") if other else self.statement())
                self.accept(",", ";", ".")
            rows.append(Syntax("row", tuple(cells)))
            if self.peek() != end:
                self.take(r"\\")
        if len({len(row.parts) for row in rows}) != 1 or (is_cases and len(rows[0].parts) != 2):
            self.fail("each row needs the same cells; a case needs a value & a condition.")
        table = Syntax("cases" if is_cases else "matrix", tuple(rows))
        return Syntax("bracket", (table,), "|") if name == "vmatrix" else table
