"""Keep freed memory for the next array."""

import ctypes
import platform

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # from malloc.h


def retain() -> None:
    """glibc returns a few freed megabytes to the system, which must clear them for their next use.

    That can be a third of a small network's time.
    """
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(MMAP_THRESHOLD, 32 << 20)  # the most that it takes
        library.mallopt(TRIM_THRESHOLD, 256 << 20)
