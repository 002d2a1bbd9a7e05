"""The table of Chinese sentences keeps up with the English ones."""

import ast
import re

import pytest

from derivation.text.chinese import TABLE, in_chinese
from tests.scratch import ROOT

PACKAGE = ROOT / "derivation"
ONLY_IN_PYTHON = ("A condition is a string", "The step must be a string")


def template(node):
    if isinstance(node, ast.JoinedStr):
        return "".join(p.value if isinstance(p, ast.Constant) else "#" for p in node.values)
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else ""


def refusals(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and re.search(
            r"(fail|other|Error|Unreadable|PastLimit)$", ast.unparse(node.func)
        ):
            yield from (text for text in map(template, node.args) if text.count(" ") > 1)


@pytest.mark.parametrize(
    "path",
    [*sorted(PACKAGE.glob("text/reading/*.py")), PACKAGE / "checking/from_latex.py"],
    ids=lambda path: path.name,
)
def test_each_refusal_of_latex_has_its_chinese(path):
    english = [text for text in refusals(path) if not text.startswith(ONLY_IN_PYTHON)]
    assert [text for text in english if in_chinese(text) == text] == []


def test_the_table_has_no_sentence_that_the_package_has_dropped():
    paths = [path for path in PACKAGE.rglob("*.py") if path.name != "chinese.py"]
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    said = " ".join(map(template, nodes)).lower()
    for row in TABLE.strip().split("\n"):
        assert max(row.split(" | ")[0].lower().split("{}"), key=len).strip(" :") in said, row


def test_a_sentence_within_a_sentence_is_translated_too():
    assert in_chinese('At "= b" (character 5): a term is missing.') == (
        "在“= b”处（第 5 个字符）：缺少一项。"
    )
