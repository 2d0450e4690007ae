"""Spend less time on managing memory."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # from malloc.h


def retain() -> None:
    """glibc returns a few freed megabytes to the system, which must clear them for their next use.

    That can be a third of a small network's time.
    """
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(MMAP_THRESHOLD, 32 << 20)  # the most that it takes
        library.mallopt(TRIM_THRESHOLD, 256 << 20)


@contextmanager
def lasting() -> Iterator[None]:
    """What is made here stays for good. Searching it for garbage would add half to an import."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
