"""A preview does not wait for all its chains. Those of later pages are checked behind it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..rendering import PublishError

PATIENCE = 1.5  # seconds of checking, after which no further page waits


class Postponed(PublishError):
    """The module is not checked yet, so nothing of it may be shown."""


class Backlog:
    def __init__(self) -> None:
        self.names: list[str] = []
        # Whether the page that is being built lacks something.
        self.page_waits = False
        self._patience, self._is_late = float("inf"), False
        self._worker: threading.Thread | None = None

    def begin_build(self, in_a_hurry: bool) -> None:
        self.names, self._worker = [], None
        self._patience = PATIENCE if in_a_hurry else float("inf")
        self.begin_page()

    def begin_page(self) -> None:
        self._is_late, self.page_waits = self._patience < 0, False

    @contextmanager
    def turn_of(self, name: str, is_edited: bool) -> Iterator[None]:
        """Time an import, or put it off. The author is likely looking at what they have edited."""
        self._is_late &= not is_edited
        if self._is_late:
            self.names.append(name)
            self.page_waits = True
            raise Postponed(name)
        start = time.perf_counter()
        yield
        self._patience -= time.perf_counter() - start

    def work_off(self, load: Callable[[str], None]) -> None:
        def work() -> None:
            for name in dict.fromkeys(self.names):
                if self._worker is worker:
                    load(name)

        worker = self._worker = threading.Thread(target=work, daemon=True)
        worker.start()

    def interrupt(self) -> None:
        """Returns once no module is being imported."""
        worker, self._worker = self._worker, None
        if worker:
            worker.join()

    @property
    def is_at_work(self) -> bool:
        return bool((worker := self._worker) and worker.is_alive())

    def arrived(self) -> object:
        """Something new, once all that was put off is ready. Another thread may ask."""
        return self._worker if self.names and not self.is_at_work else None
