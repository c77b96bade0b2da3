"""Whether a standard stream is a terminal. Every front end asks, so it loads nothing else."""

import sys
from typing import TextIO

if sys.platform == "win32":
    import ctypes
    import msvcrt
    from ctypes import wintypes


def is_terminal(stream: TextIO | None) -> bool:
    """On Windows `isatty` is true of any character device, and so of NUL."""
    if stream is None or not stream.isatty():
        return False
    if sys.platform == "win32":
        handle = wintypes.HANDLE(msvcrt.get_osfhandle(stream.fileno()))
        return bool(ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(wintypes.DWORD())))
    return True
