"""Run notebooks in the background, while the pages are being built."""

import asyncio
import os
import re
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import zmq
from jupyter_client.kernelspec import NoSuchKernel
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from traitlets.config import Config

from ..rendering import PublishError

# By default, Python looks for garbage many times during each large import, and as it exits.
_COLLECT_RARELY = (
    "__import__('gc').set_threshold(1_000_000); "
    "__import__('atexit').register(__import__('gc').freeze)"
)
_FORGET_VARIABLES = "get_ipython().reset()"


@dataclass(frozen=True)
class Job:
    """Jobs that are equal give the same outputs, so a translation shares its original's run."""

    notebook: Any = field(compare=False)
    # Its code, and the sources of the modules that it imports.
    program: str
    kernel: str
    folder: Path
    allow_errors: bool
    # Whether it may follow other such notebooks in one kernel, and so find its imports done.
    shares_kernel: bool


class Kernels:
    def __init__(self) -> None:
        self._results: dict[Job, Future[Any]] = {}
        # Each kernel that was started, and the jobs that it runs in turn.
        self._queues: dict[Future[None], list[Job]] = {}
        self._slots = asyncio.Semaphore(os.cpu_count() or 1)
        self._loop = asyncio.SelectorEventLoop()  # ZeroMQ cannot use Windows' default loop
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        # By default each message to or from a kernel would wait 5 ms for the busy main thread.
        sys.setswitchinterval(0.0005)

    def start(self, jobs: Iterable[Job], paths: list[Path]) -> None:
        """Start those of `jobs` that are new. They can import from `paths`, as the pages do."""
        queues = defaultdict[object, list[Job]](list)
        for job in jobs:
            if job not in self._results:
                self._results[job] = Future()
                queues[(job.kernel, job.folder) if job.shares_kernel else job].append(job)
        for queue in queues.values():
            work = self._work({job: self._results[job] for job in queue}, paths)
            self._queues[asyncio.run_coroutine_threadsafe(work, self._loop)] = queue

    def keep_only(self, jobs: Iterable[Job]) -> None:
        """Forget all other jobs, and stop the kernels that still had one of them to run."""
        unwanted = self._results.keys() - set(jobs)
        for kernel, queue in list(self._queues.items()):
            unfinished = {job for job in queue if not self.has_run(job)}
            if unfinished & unwanted:
                kernel.cancel()
                unwanted |= unfinished
            if kernel.done():
                del self._queues[kernel]
        self._results = {job: run for job, run in self._results.items() if job not in unwanted}

    def has_run(self, job: Job) -> bool:
        return (result := self._results.get(job)) is not None and result.done()

    def is_settled(self, job: Job) -> bool:
        """Whether `job` has run, and so have all that share its kernel."""
        queues = (queue for queue in self._queues.copy().values() if job in queue)
        return self.has_run(job) and all(self.has_run(queue[-1]) for queue in queues)

    def result(self, job: Job) -> Any:
        """Wait for the notebook with its outputs."""
        return self._results[job].result()

    def close(self) -> None:
        async def stop_kernels() -> None:
            tasks = asyncio.all_tasks() - {asyncio.current_task()}
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

        asyncio.run_coroutine_threadsafe(stop_kernels(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _work(self, queue: dict[Job, Future[Any]], paths: list[Path]) -> None:
        async with self._slots:
            with TemporaryFile("a+", encoding="utf-8", errors="replace") as log:
                await _run_in_turn(queue, _Kernel(paths, log))


class _Kernel:
    """Starts with its first job, and again after a job has killed it."""

    def __init__(self, paths: list[Path], log: IO[str]) -> None:
        # Its process writes there: even a sound kernel may print a traceback as it shuts down.
        self.log = log
        search = filter(None, [*map(str, paths), os.environ.get("PYTHONPATH")])
        # Cached bytecode would miss a same-length edit within one second.
        own = {"PYTHONPATH": os.pathsep.join(search), "PYTHONDONTWRITEBYTECODE": "1"}
        self.environment = os.environ | own
        self.manager: Any = None
        self.channels: Any = None

    async def run(self, job: Job) -> Any:
        client = NotebookClient(
            deepcopy(job.notebook),
            kernel_name=job.kernel,
            allow_errors=job.allow_errors,
            record_timing=False,
            coalesce_streams=True,  # or the page would depend on when the kernel flushed
            config=Config(
                KernelManager={"transport_encryption": "auto" if zmq.has("curve") else "disabled"}
            ),
        )
        if self.channels and await self.manager.is_alive():
            client.km, client.kc = self.manager, self.channels
            await self._tell_python(_FORGET_VARIABLES)
        else:
            await self.stop()
            self.manager = client.create_kernel_manager()
            await client.async_start_new_kernel(
                cwd=str(job.folder), env=self.environment, stdout=self.log, stderr=self.log
            )
            self.channels = await client.async_start_new_kernel_client()
            await self._tell_python(_COLLECT_RARELY)
        return await client.async_execute(cleanup_kc=False)

    async def _tell_python(self, code: str) -> None:
        if self.manager.kernel_spec.language == "python":
            await self.channels.execute(code, silent=True, reply=True)

    async def stop(self) -> None:
        manager, channels, self.manager, self.channels = self.manager, self.channels, None, None
        if channels:
            channels.stop_channels()
        if manager and manager.has_kernel:
            try:
                await manager.shutdown_kernel(now=_is_cancelled())
            except asyncio.CancelledError:
                await manager.shutdown_kernel(now=True)


async def _run_in_turn(queue: dict[Job, Future[Any]], kernel: _Kernel) -> None:
    try:
        for job, result in queue.items():
            try:
                result.set_result(await kernel.run(job))
            except Exception as error:
                if _is_cancelled():  # nbclient reports that as the kernel's death
                    return
                result.set_exception(PublishError(_describe(error, kernel.log)))
    finally:
        await kernel.stop()


def _is_cancelled() -> bool:
    task = asyncio.current_task()
    return bool(task and task.cancelling())


def _describe(error: Exception, log: IO[str]) -> str:
    if isinstance(error, NoSuchKernel):
        return f"there is no kernel named {error.name}. Install it, or name python3 instead"
    log.seek(0)
    last_words = [] if isinstance(error, CellExecutionError) else log.read().splitlines()[-20:]
    text = "\n".join([str(error), *last_words])
    return re.sub(r"\x1b\[[\d;]*m", "", text)  # a kernel colours its tracebacks
