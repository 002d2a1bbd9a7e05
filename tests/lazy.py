"""Importing a topic checks it. So only the worker that runs a test of it should do that."""

from pkgutil import resolve_name

import pytest

# One worker takes all such tests.
on_topics = pytest.mark.xdist_group("topics")


class Topic:
    """Stands for a module of `derivation.topics`, or for a value in one, until it is used."""

    def __init__(self, address):
        self.address = address

    @property
    def itself(self):
        return resolve_name(f"derivation.topics.{self.address}")

    def __getattr__(self, name):
        if name.startswith("_"):  # pytest looks for its marks on every global
            raise AttributeError(name)
        return getattr(self.itself, name)
