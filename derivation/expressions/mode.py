"""Whether this thread is inside `as_written()`, and the way out of it for the library's code."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from sympy import evaluate


class _Mode(threading.local):
    as_written = False


mode = _Mode()


@contextmanager
def switched(as_written: bool) -> Iterator[None]:
    before, mode.as_written = mode.as_written, as_written
    try:
        with evaluate(True):  # SymPy's own code miscomputes while that is off
            yield
    finally:
        mode.as_written = before


def evaluating[**Arguments, Result](
    function: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Let SymPy evaluate inside `function`, even if the caller has switched that off."""

    @wraps(function)
    def wrapper(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with switched(as_written=False):
            return function(*args, **kwargs)

    return wrapper
