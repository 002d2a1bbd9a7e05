"""The last resort against a hang: SymPy's own routines count no work and take no deadline."""

import ctypes
import sys
import threading
import time
from collections.abc import Callable

from ..expressions import TooLarge

SECONDS = 7
# A browser has no threads. There the reader stops a long check, which ends the whole interpreter.
_HAS_THREADS = sys.platform != "emscripten"


class _OutOfTime(BaseException):
    """SymPy catches `Exception` in places, and must not catch this."""


class _Watchdog(threading.Thread):
    """Interrupts the thread that made it. A signal would reach only the main one, on Unix."""

    def __init__(self, seconds: float) -> None:
        super().__init__(daemon=True)
        self.watched, self.deadline = threading.get_ident(), time.process_time() + seconds
        self.done, self.lock = threading.Event(), threading.Lock()

    def run(self) -> None:
        while not self.done.wait(0.25):
            with self.lock:
                if time.process_time() > self.deadline and not self.done.is_set():
                    self._send(ctypes.py_object(_OutOfTime))

    def stop(self) -> None:
        with self.lock:
            self.done.set()

    def _send(self, exception: object) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.watched), exception)


class _Watch(threading.local):
    running = False


_watch = _Watch()


def within_limits[Result](work: Callable[[], Result], seconds: float | None = None) -> Result:
    """Do `work`, or raise `TooLarge`. Work within work shares the outer deadline."""
    try:
        return work() if _watch.running or not _HAS_THREADS else _watched(work, seconds or SECONDS)
    except RecursionError:
        raise TooLarge("the step is past Python's recursion limit") from None
    except MemoryError, OverflowError:
        raise TooLarge("a number in the step is past the limit of the machine's memory") from None


def _watched[Result](work: Callable[[], Result], seconds: float) -> Result:
    watchdog = _Watchdog(seconds)
    try:
        try:
            _watch.running = True
            watchdog.start()
            return work()
        finally:
            watchdog.stop()
    except _OutOfTime:
        watchdog.stop()
        raise TooLarge(f"the step is past the limit of {seconds} seconds of computing") from None
    finally:
        _watch.running = False
