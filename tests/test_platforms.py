"""What Windows and macOS do differently. Where that can be imitated, it is tested everywhere."""

import errno
import socket
import subprocess
import sys
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace

import ifaddr
import pytest

from battleship.net import address, dial, port
from battleship.net.address import Address, Interface, NetError
from battleship.store import files
from battleship.store.home import Home
from battleship.ui import rivalries
from tests.platforms import needs_windows
from tests.program import PATIENCE


@pytest.fixture
def windows(monkeypatch):
    """Only our own modules are deceived."""

    def imitate(module, base_prefix=r"C:\Python311"):
        monkeypatch.setattr(
            module, "sys", SimpleNamespace(platform="win32", base_prefix=base_prefix)
        )

    return imitate


def test_on_windows_a_folder_gets_no_access_list_of_its_own(windows, monkeypatch, tmp_path):
    modes = []
    windows(files)
    monkeypatch.setattr(Path, "mkdir", lambda _, mode, **__: modes.append(mode))
    files.make_folder(tmp_path / "state")
    assert modes == [0o777]


def test_the_store_pythons_folder_is_named_where_it_really_is(windows, monkeypatch, tmp_path):
    private = tmp_path / "Packages" / "LocalCache"
    monkeypatch.setattr(Path, "resolve", lambda path: private if path.exists() else path)
    windows(files)
    assert (Home.of_user().folder, (tmp_path / "home").exists()) == (tmp_path / "home", False)
    windows(files, r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.11")
    assert Home.of_user().folder == private


@pytest.mark.parametrize("began", [0, 3600, 86_399, 2**32 - 1])
def test_any_date_that_a_record_may_have_is_shown(monkeypatch, began):
    class WithoutLocalTime(datetime):
        def astimezone(self, tz=None):
            raise OSError(errno.EINVAL, "Invalid argument")

    match = SimpleNamespace(began=began)
    assert rivalries.date_of(match).timestamp() == began
    monkeypatch.setattr(rivalries, "datetime", WithoutLocalTime)
    assert rivalries.date_of(match).timestamp() == began


@pytest.mark.parametrize(
    ("held", "wanted", "busy"),
    [
        ("0.0.0.0", "192.0.2.1", True),
        ("192.0.2.1", "0.0.0.0", True),
        ("127.0.0.1", "192.0.2.1", False),
    ],
)
def test_a_port_is_busy_if_it_is_held_at_an_overlapping_address(monkeypatch, held, wanted, busy):
    class Lenient(nullcontext):
        """A socket that is refused only the very address that is held. It opens nothing."""

        def __init__(self, *_):
            super().__init__(self)

        def setsockopt(self, *_):
            pass

        def bind(self, place):
            if place == (held, 7440):
                raise OSError(errno.EADDRINUSE, "in use")

        def getsockname(self):
            return wanted, 7440

    ours = [Interface("lo", "127.0.0.1", 8), Interface("en0", "192.0.2.1", 24)]
    monkeypatch.setattr(port, "_SHARES_PORTS", True)
    monkeypatch.setattr(port, "interfaces", lambda: ours)
    monkeypatch.setattr(socket, "socket", Lenient)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: Lenient())
    with pytest.raises(NetError, match="Port 7440 is busy") if busy else nullcontext():
        assert port.open_port(wanted, 7440).number == 7440


def adapter(name, *ips):
    return ifaddr.Adapter(name, name, [ifaddr.IP(ip, 64, name) for ip in ips])


def test_the_advice_for_a_link_local_address_names_this_machines_interface(windows, monkeypatch):
    adapters = [
        adapter("lo0", "127.0.0.1", ("fe80::1", 0, 1)),
        adapter("awdl0", ("fe80::2", 0, 9)),
        adapter("en1", "10.0.0.5", ("fe80::3", 0, 12)),
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)

    def advice():
        return str(dial._explain(Address("fe80::7", 7441), [])).splitlines()[1]

    monkeypatch.setattr(address, "sys", SimpleNamespace(platform="darwin"))
    assert advice() == "Try [fe80::7%en1]:7441 or [fe80::7%awdl0]:7441."
    windows(address)
    assert advice().startswith("Try [fe80::7%12]:7441")
    del adapters[1:]
    assert "none with IPv6" in advice()


def in_a_console(code):
    """Runs with both standard streams on a console of its own, and fails by its exit status."""
    prelude = """
import os, sys
sys.stdin = open(os.open("CONIN$", os.O_RDWR), "r")
sys.stdout = open(os.open("CONOUT$", os.O_RDWR), "w")
"""
    done = subprocess.run(
        [sys.executable, "-c", prelude + code],
        creationflags=subprocess.CREATE_NO_WINDOW,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stderr) == (0, "")


@needs_windows("its console")
def test_nul_is_not_a_terminal():
    in_a_console("""
from battleship.ui.terminal.device import has_screen
from battleship.ui.terminal.streams import is_terminal
assert is_terminal(sys.stdin)
sys.stdin = open("NUL")
assert sys.stdin.isatty() and not is_terminal(sys.stdin) and not has_screen()
""")


@needs_windows("its console")
def test_the_consoles_keys_are_decoded_and_ctrl_c_ends_a_paste_that_has_no_end():
    in_a_console(r"""
import ctypes, msvcrt, struct, trio
from battleship.ui.terminal.device import Terminal

def send(text):
    units = list(struct.iter_unpack("<H", text.encode("utf-16-le")))
    records = b"".join(struct.pack("<HxxiHHHHI", 1, 1, 1, 0, 0, *unit, 0) for unit in units)
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(sys.stdin.fileno()))
    count = ctypes.byref(ctypes.c_ulong())
    assert ctypes.windll.kernel32.WriteConsoleInputW(handle, records, len(units), count)

async def main():
    keys = []
    with Terminal() as terminal, trio.move_on_after(30) as wait:
        send("g\U0001f6a2\x1bOp\x1b[A\x1b[200~lost\x03")
        await terminal.read(lambda new: keys.extend(new) or ("c-c" in keys and wait.cancel()))
    assert keys == ["g", "\U0001f6a2", "0", "up", "c-c"], ascii(keys)

trio.run(main)
""")
