"""Tell a server to build again. Its own watch cannot follow a file that does not exist yet."""

import threading
from collections.abc import Callable
from itertools import count
from pathlib import Path

_INTERVAL = 0.15


def signal_changes(changes: Callable[[], object], signal: Path, stop: threading.Event) -> None:
    """Until `stop` is set, write to `signal` whenever `changes` returns something new."""

    def poll() -> None:
        last, numbers = None, count(1)
        while not stop.wait(_INTERVAL):
            if (found := changes()) and found != last:
                signal.write_text(str(next(numbers)))
            last = found

    signal.write_text("0")
    threading.Thread(target=poll, daemon=True).start()
