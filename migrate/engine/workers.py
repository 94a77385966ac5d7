"""Runs one task over many pieces, in a pool of processes when that pays."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from dsmigrate.model import DsmigrateError

type BatchTask[Work, Result] = Callable[[Sequence[Work]], Sequence[Result]]
Progress = Callable[[str, int, int], None]
"""Called with what is being done, how many pieces are finished, and how many there are."""

BATCH_BYTES = 2 << 20
POOL_FROM_BYTES = 8 << 20
MAX_DEFAULT_WORKERS = 16
MAX_WORKERS = 61
"""Windows can wait for no more."""

_task: BatchTask[Any, Any]


@contextmanager
def rare_collections() -> Iterator[None]:
    """Millions of live objects make each pass of the cycle collector slow, so it runs only once for each batch."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            if not gc.get_freeze_count():  # This makes all objects old, or the next pass would visit each one.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def run_all[Work, Result](
    task: BatchTask[Work, Result],
    work: Sequence[Work],
    sizes: Sequence[int],
    workers: int | None,
    progress: Progress | None = None,
    doing: str = "Reading",
) -> Iterator[Result]:
    """Yield the results in the order of the work. The task takes a batch, and must pickle for Windows and macOS."""
    batches = _batches(work, sizes)
    count = min(workers or min(os.process_cpu_count() or 1, MAX_DEFAULT_WORKERS), MAX_WORKERS, len(batches))
    if count > 1 and sum(sizes) >= POOL_FROM_BYTES:
        results = _pooled(task, batches, count)
    else:
        results = (_run_batch(task, batch) if number else task(batch) for number, batch in enumerate(batches))
    done = 0
    for batch in results:
        done += len(batch)
        if progress:
            progress(doing, done, len(work))
        yield from batch


def one_by_one[Result](task: Callable[..., Result]) -> Callable[..., list[Result]]:
    """A task for one item, as one for a batch."""
    return partial(_mapped, task)


def _mapped[Result](task: Callable[..., Result], *batches: Sequence[Any]) -> list[Result]:
    return [*map(task, *batches, strict=True)]


def _batches[Work](work: Sequence[Work], sizes: Sequence[int]) -> list[list[Work]]:
    batches: list[list[Work]] = []
    room = 0
    for item, size in zip(work, sizes, strict=True):
        if room <= 0:
            batches.append([])
            room = BATCH_BYTES
        batches[-1].append(item)
        room -= size
    return batches


def _pooled[Work, Result](
    task: BatchTask[Work, Result], batches: list[list[Work]], count: int
) -> Iterator[Sequence[Result]]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context, get_start_method

    # A forked worker has the rules and the estate at no cost. Forking is safe only where no other thread runs.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    context = get_context(get_start_method(allow_none=True) or ("fork" if can_fork else "spawn"))
    with _interrupts_held():  # This can start multiprocessing's own helper process.
        pool = ProcessPoolExecutor(count, context, initializer=_start, initargs=(task,))
    try:
        with _interrupts_held():
            results = pool.map(_run, batches)
        yield from results
    except BrokenProcessPool:
        raise DsmigrateError(
            "a worker process was killed, perhaps for lack of memory, or could not start (a script must call "
            'dsmigrate under `if __name__ == "__main__":`); try again with --workers 1'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C waits while workers start, or one that does not yet ignore it would die with a traceback."""
    if sys.platform == "win32":
        yield
        return
    held = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, held)


def _end_with_parent() -> None:
    """If the parent is killed, a worker would otherwise wait for work for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _start(task: BatchTask[Any, Any]) -> None:
    global _task
    _task = task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGTERM})
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.freeze()
    gc.disable()


def _run(batch: list[Any]) -> Sequence[Any]:
    return _run_batch(_task, batch)


def _run_batch[Work, Result](task: BatchTask[Work, Result], batch: list[Work]) -> Sequence[Result]:
    gc.collect(0)  # Now, when a worker has handed over its last results, there is little to visit.
    return task(batch)
