"""How a test says that it cannot run on every system, and why."""

import sys

import pytest

UNIX = sys.platform != "win32"


def needs_unix(what):
    return pytest.mark.skipif(not UNIX, reason=f"needs Unix, for {what}")


def needs_windows(what):
    return pytest.mark.skipif(UNIX, reason=f"needs Windows, for {what}")


def skip_unless_unix(what):
    """For a helper, so that each test which uses it need not say so."""
    if not UNIX:
        pytest.skip(f"needs Unix, for {what}")
