"""Our NumPy code runs on PyTorch's and JAX's arrays too, through the array API."""

from collections.abc import Sequence
from importlib import import_module
from types import SimpleNamespace
from typing import Any

from ..expressions import InputError

_SPECIAL = {"torch": "torch.special", "jax": "jax.scipy.special", "jaxlib": "jax.scipy.special"}


def _library(value: object) -> str:
    """A subclass counts as its base does."""
    packages = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((package for package in packages if package in _SPECIAL), "")


class _Functions:
    """A module whose functions take Python's numbers as well, as NumPy's do."""

    def __init__(self, module: Any, arrays: Arrays) -> None:
        self.module, self.arrays = module, arrays

    def __getattr__(self, name: str) -> Any:
        name = {"psi": "digamma"}.get(name, name.replace("arc", "a"))
        if not hasattr(self.module, name):
            raise InputError(f"{self.module.__name__} has no function {name}.")
        found = getattr(self.module, name)
        if not callable(found):
            return found
        kept = int(name == "polygamma")  # its order stays a number
        return lambda *values: found(*values[:kept], *map(self.arrays.lifted, values[kept:]))


class Arrays:
    """The library, the precision and the device of some arguments."""

    def __init__(self, own: Sequence[Any]) -> None:
        from array_api_compat import array_namespace, device

        self.xp, self.device = array_namespace(*own), device(own[0])
        floats = [array.dtype for array in own if self.xp.isdtype(array.dtype, "real floating")]
        self.dtype = self.xp.result_type(*floats) if floats else self.xp.asarray(0.0).dtype
        self.numpy = _Functions(self.xp, self)
        special = _Functions(import_module(_SPECIAL[_library(own[0])]), self)
        self.modules = {"numpy": self.numpy, "scipy": SimpleNamespace(special=special)}

    @staticmethod
    def of(values: Sequence[Any]) -> Arrays | None:
        """None, if all are NumPy's or Python's own."""
        own = [value for value in values if _library(value) in _SPECIAL]
        return Arrays(own) if own else None

    def lifted(self, value: Any) -> Any:
        if _library(value) in _SPECIAL:
            return value
        return self.xp.asarray(value, dtype=self.dtype, device=self.device)

    def as_floats(self, value: Any) -> Any:
        return self.xp.astype(self.lifted(value), self.dtype, copy=False)
