"""Compile each Jinja template once, though MkDocs and nbconvert make many environments."""

from typing import Any

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket


class _InMemory(BytecodeCache):
    """Jinja itself sees whether a template's source has changed."""

    def __init__(self) -> None:
        self.compiled: dict[str, bytes] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.bytecode_from_string(self.compiled.get(bucket.key, b""))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self.compiled[bucket.key] = bucket.bytecode_to_string()


_CACHE = _InMemory()


def compile_once(environment: Environment) -> Environment:
    environment.bytecode_cache = environment.bytecode_cache or _CACHE
    return environment


def compile_once_in(exporter: Any) -> None:
    """For a class of nbconvert. mkdocs-jupyter makes one exporter for each page, out of reach."""
    make = exporter.environment.fget
    exporter.environment = property(lambda self: compile_once(make(self)))
