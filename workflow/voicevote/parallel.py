"""Map a function over recordings on all of the job's cores, with a progress bar."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from tqdm import tqdm


def cores() -> int:
    """The job's share of the machine, which Snakemake and Slurm announce in this variable."""
    return int(os.environ.get("OMP_NUM_THREADS") or os.cpu_count() or 1)


def progress[Item](items: Iterable[Item], title: str, total: int) -> Iterable[Item]:
    # In a log file every refresh stays, so refresh seldom there.
    seconds = 0.2 if sys.stderr.isatty() else 10
    bar: Iterable[Item] = tqdm(items, title, total, disable=not total, mininterval=seconds)
    return bar


def in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], workers: int | None = None
) -> Iterator[Result]:
    """Results in order. Only a few items are in flight, so memory stays flat.

    Threads suffice because the audio libraries and torch release the interpreter's lock.
    """
    pending: deque[Future[Result]] = deque()
    workers = workers or cores()
    with ThreadPoolExecutor(workers) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
