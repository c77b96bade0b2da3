import functools
import os
import signal
from contextlib import closing

import pytest
import trio.testing
from hypothesis import HealthCheck, settings

from tests.releases import install
from tests.room import Room

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.session.simulation", "tests.program")


@pytest.fixture(autouse=True)
def no_real_state(monkeypatch, tmp_path):
    """No test can touch the state folder of whoever runs it."""
    monkeypatch.setenv("BATTLESHIP_HOME", str(tmp_path / "home"))


@pytest.fixture
def start(tmp_path):
    from tests.program import Launcher  # only now, so that its assertions are rewritten

    with closing(Launcher(tmp_path)) as launcher:
        yield launcher


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    return functools.cache(lambda release: install(release, tmp_path_factory.mktemp("release")))


@pytest.fixture
def old(installed, release):
    return {"command": installed(release)}


@pytest.fixture
async def room(nursery, tmp_path):
    # pytest-trio uses a clock only if the test itself names it.
    assert isinstance(trio.lowlevel.current_clock(), trio.testing.MockClock)
    return Room(nursery, tmp_path)


@pytest.fixture(autouse=True, scope="session")
def signals_get_through():
    """In a background job or under nohup these are ignored, and our programs would inherit that."""
    for name in ("SIGINT", "SIGHUP", "SIGQUIT", "SIGTSTP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) == signal.SIG_IGN:
            # Unlike ignoring, a handler is not passed on to a child.
            signal.signal(number, lambda *_: None)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests spend their time waiting for a program."""
    return (os.cpu_count() or 1) + 1
