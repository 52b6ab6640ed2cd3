"""Tune the C allocator. It is the whole process's, so the command line does this and the Python API does not."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # the options of glibc's mallopt
_MEGABYTE = 1 << 20


def keep_freed_memory() -> None:
    """By default glibc returns a layer's buffers to the system, and the next layer pays to fault them in again."""
    if platform.libc_ver()[0] == "glibc":
        library = ctypes.CDLL(None)
        library.mallopt(_MMAP_THRESHOLD, 16 * _MEGABYTE)
        library.mallopt(_TRIM_THRESHOLD, 32 * _MEGABYTE)
