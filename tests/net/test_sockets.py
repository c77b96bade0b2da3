"""The installed program on real sockets, all on loopback."""

import signal
import socket
import ssl
import threading
from contextlib import ExitStack, suppress

import pytest

from battleship.net.tls import HostTls
from tests.platforms import needs_unix
from tests.program import GUEST_CALLS, HOST_CALLS, LOOPBACK, PATIENCE, play_out, run
from tests.table import HOST, IDENTITIES


def connect(address):
    host, port = address.split(":")
    return socket.create_connection((host, int(port)), timeout=PATIENCE)


def secure(sock, highest=ssl.TLSVersion.TLSv1_3):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.maximum_version = highest
    return context.wrap_socket(sock)


def test_strangers_do_not_keep_the_real_guest_out(start):
    host = start.small_host(*LOOPBACK)
    address = host.address()
    with ExitStack() as crowd:
        for _ in range(200):
            crowd.enter_context(connect(address))
        crowd.enter_context(connect(address)).sendall(b"GET / HTTP/1.1\r\n\r\n")
        crowd.enter_context(secure(connect(address))).sendall(b"\xff" * 1000)
        play_out(host, start.small_guest(address))
    assert not host.all("error")


def test_nothing_below_tls_1_3_is_spoken(start):
    address = start.small_host(*LOOPBACK).address()
    with secure(connect(address)) as modern:
        assert modern.version() == "TLSv1.3"
    with connect(address) as sock, pytest.raises(OSError):
        secure(sock, ssl.TLSVersion.TLSv1_2)


def test_a_web_server_is_told_from_a_host(tmp_path):
    def answer():
        with suppress(OSError), server.accept()[0] as sock:
            sock.recv(65536)
            sock.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")
            sock.recv(1)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=answer, daemon=True).start()
        done = run(tmp_path, "join", "localhost", "--port", server.getsockname()[1])
    assert (done.returncode, "is not a Battleship host" in done.stderr) == (1, True)


def test_the_port_is_free_again_at_once(start):
    host = start.small_host(*LOOPBACK)
    address = host.address()
    play_out(host, start.small_guest(address))
    assert host.finish() == 0
    port = address.split(":")[1]
    assert start.small_host("--bind", "127.0.0.1", "--port", port).address() == address


def test_a_made_code_admits_the_guest_who_types_it_with_spaces(start):
    host = start.small_host(*LOOPBACK, "--code")
    address, code = host.address(), host.seen[0]["code"]
    assert start("other", "join", address).finish() == 1
    play_out(host, start.small_guest(address, "--code", *code.upper().split("-")))


@pytest.mark.parametrize("command", ["the same", "resume"])
@pytest.mark.parametrize("killed", [["host"], ["guest"], ["host", "guest"]], ids="+".join)
def test_a_killed_program_carries_on(start, killed, command):
    host = start.small_host(*LOOPBACK)
    sides = {"host": host, "guest": start.small_guest(host.address())}
    host.type(*HOST_CALLS[:2])
    sides["guest"].type(*GUEST_CALLS[:2])
    sides["guest"].expect("shot", number=4)
    for name in killed:
        sides[name].kill()
    for name in killed:
        sides[name] = start(name, "resume") if command == "resume" else start.again(sides[name])
        if name == "host":
            assert sides[name].expect("listening") == host.seen[0]
    play_out(*sides.values(), done=2)
    for name in killed:
        assert sides[name].all("connected")[0]["resumed"]
        assert [shot["number"] for shot in sides[name].all("shot")] == list(range(1, 10))
    assert [side.finish() for side in sides.values()] == [0, 0]
    assert "no unfinished match" in run(start.folder / killed[0], "resume").stderr


@pytest.mark.parametrize("code", ["otter", "otter" + "-" * 500], ids=len)
def test_resume_keeps_a_game_private(start, code):
    host = start.small_host(*LOOPBACK, "--code", code)
    start.small_guest(host.address(), "--code", "otter")
    host.expect("turn")
    host.kill()
    assert start("host", "resume").expect("listening")["code"] == "otter"


def test_resume_skips_a_journal_that_is_in_use(start):
    host = start.small_host(*LOOPBACK)
    start.small_guest(host.address())
    host.expect("turn")
    done = run(host.home, "resume")
    assert (done.returncode, "another battleship process" in done.stderr) == (1, True)


@needs_unix("signals from another process")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_in_good_order(start, number):
    host = start.small_host(*LOOPBACK)
    guest = start.small_guest(host.address())
    host.expect("turn")
    host.process.send_signal(number)
    assert guest.expect("link")["state"] == "left"
    assert host.process.wait(PATIENCE) == 4


def test_a_python_without_memory_files_can_host(monkeypatch):
    with_them = HostTls(IDENTITIES[HOST]).certificate
    monkeypatch.delattr("os.memfd_create", raising=False)
    assert HostTls(IDENTITIES[HOST]).certificate == with_them
