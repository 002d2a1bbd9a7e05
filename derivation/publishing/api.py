"""A reference entry, from an object's signature and docstring."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

_SECTION = re.compile(r"^(Args|Attributes|Returns|Raises):$", re.MULTILINE)


def api_markdown(subject: Any, name: str) -> str:
    """Markdown for `subject`. For a class, its documented public methods follow."""
    parts = [_entry(subject, name)]
    if inspect.isclass(subject):
        for key, member in vars(subject).items():
            if not key.startswith("_") and inspect.isfunction(member) and member.__doc__:
                parts.append(_entry(member, f"{name}.{key}"))
    return "\n\n".join(parts)


def _entry(subject: Any, name: str) -> str:
    text = inspect.getdoc(subject) or ""
    head = name + _parameters(subject) if inspect.isfunction(subject) or "Args:" in text else name
    summary, *sections = _SECTION.split(text)
    items = (
        item
        for title, body in zip(sections[::2], sections[1::2], strict=True)
        for item in _items(title, body)
    )
    return f"**`{head}`**\n{{ .signature }}\n\n{summary.strip()}\n\n" + "\n".join(items)


def _parameters(subject: Any) -> str:
    parameters = inspect.signature(subject).parameters.values()
    return str(
        inspect.Signature([p.replace(annotation=p.empty) for p in parameters if p.name != "self"])
    )


def _items(title: str, body: str) -> Iterator[str]:
    if title == "Returns":
        yield f"- Returns: {' '.join(body.split())}"
        return
    for item in re.split(r"\n    (?=\S)", body)[1:]:
        key, _, text = item.partition(":")
        yield f"- {'Raises ' * (title == 'Raises')}`{key}`: {' '.join(text.split())}"
