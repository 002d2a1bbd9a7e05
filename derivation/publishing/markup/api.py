"""A reference entry: an object's signature, with its docstring or the page's words for it."""

import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import griffe

import derivation

from ..rendering import Page, PublishError
from .entries import by_key, read_entries


class _Part(NamedTuple):
    """One thing that a docstring describes."""

    key: str
    english: str
    # The signature that it follows, if it is a summary. The others are items of a list.
    signature: str = ""
    # The parameter or attribute. What is returned or raised has none.
    name: str = ""


def api_markdown(name: str, body: str, page: Page) -> tuple[str, str]:
    """The language and the Markdown of an entry. `body` may word it, in `key: words` lines."""
    if name not in derivation.__all__:
        raise PublishError(f"that is not a public name; those are {derivation.__all__}")
    parts = list(_parts_with_methods(getattr(derivation, name), name))
    words = by_key(read_entries(body, [part.key for part in parts]))
    if not words and (page.language.startswith("en") or not page.translated):
        return "en", "".join(_markdown(part, part.english, ": ") for part in parts)
    _require_every_part(words, parts, page.language)
    colon = page.label("colon")
    return page.language, "".join(_markdown(part, words[part.key], colon) for part in parts)


def _require_every_part(words: dict[str, str], parts: list[_Part], language: str) -> None:
    if absent := [part for part in parts if not words.get(part.key)]:
        lines = "".join(f"\n    {part.key}: {' '.join(part.english.split())}" for part in absent)
        raise PublishError(f"add these lines below it, in this language ({language}):{lines}")
    if unused := sorted(words.keys() - {part.key for part in parts}):
        raise PublishError(f"the docstrings no longer describe {unused}. Remove those lines")


def _markdown(part: _Part, words: str, colon: str) -> str:
    if part.signature:
        return f"\n**`{part.signature}`**\n{{ .signature }}\n\n{words}\n\n"
    label = f"`{part.name}`{colon}" if part.name else ""
    return f"- {label}{' '.join(words.split())}\n"


def _parts_with_methods(subject: Any, name: str) -> Iterator[_Part]:
    yield from _parts(subject, name, "")
    for key, member in vars(subject).items() if inspect.isclass(subject) else ():
        is_method = inspect.isfunction(getattr(member, "__func__", member))
        if is_method and member.__doc__ and not key.startswith("_"):
            yield from _parts(getattr(subject, key), f"{name}.{key}", f"{name}.{key} ")


def _parts(subject: Any, name: str, prefix: str) -> Iterator[_Part]:
    sections = griffe.parse_google(
        griffe.Docstring(inspect.getdoc(subject) or ""),
        returns_multiple_items=False,
        returns_named_value=False,
        warnings=False,
    )
    summary, items = [], []
    for section in sections:
        match section.kind.value:
            case "text":
                summary.append(section.value)
            case "parameters" | "attributes":
                items += [_Part(prefix + i.name, i.description, name=i.name) for i in section.value]
            case "returns":
                (item,) = section.value
                # What precedes a colon is taken for a type.
                text = ": ".join(filter(None, [item.annotation, item.description]))
                items.append(_Part(f"{prefix}returns", f"Returns: {text}"))
            case "raises":
                items += [
                    _Part(
                        f"{prefix}raises {i.annotation}",
                        f"Raises `{i.annotation}`: {i.description}",
                    )
                    for i in section.value
                ]
            case other:
                raise PublishError(f"{name} has a section ({other}) that an entry cannot show")
    is_called = inspect.isroutine(subject) or any(s.kind.value == "parameters" for s in sections)
    yield _Part(name, "\n\n".join(summary), name + _parameters(subject) if is_called else name)
    yield from items


def _parameters(subject: Any) -> str:
    parameters = inspect.signature(subject).parameters.values()
    return str(
        inspect.Signature([p.replace(annotation=p.empty) for p in parameters if p.name != "self"])
    )
