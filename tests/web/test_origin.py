"""What is kept between runs, so that a browser warns once and finds its storage."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from battleship.net.address import NetError
from battleship.net.port import Port
from battleship.store.home import Home
from battleship.web.certificate import web_certificate
from battleship.web.origin import links, open_web_port
from tests.platforms import UNIX
from tests.web.served import HERE

NOW = datetime(2030, 1, 1, tzinfo=UTC)


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


def certificate(home, days=0, addresses=(HERE,)):
    return web_certificate(home, addresses, NOW + timedelta(days)).certificate


def closed(port):
    for sock in port.sockets:
        sock.close()
    return port


def test_the_certificate_meets_apples_demands(home):
    made = certificate(home, addresses=["192.0.2.7", "2001:db8::5"])
    names, uses, constraints = (
        made.extensions.get_extension_for_class(kind).value
        for kind in (x509.SubjectAlternativeName, x509.ExtendedKeyUsage, x509.BasicConstraints)
    )
    assert [str(name.value) for name in names] == ["localhost", "192.0.2.7", "2001:db8::5"]
    assert (list(uses), constraints.ca) == ([ExtendedKeyUsageOID.SERVER_AUTH], False)
    assert (made.public_key().curve.name, made.signature_hash_algorithm.name) == (
        "secp256r1",
        "sha256",
    )
    assert made.not_valid_before_utc < NOW < made.not_valid_after_utc
    assert made.not_valid_after_utc - made.not_valid_before_utc <= timedelta(825)
    assert not UNIX or home.web_file.stat().st_mode & 0o077 == 0


def test_the_certificate_is_kept_until_near_its_end(home):
    first = certificate(home)
    assert certificate(home, 360, ["192.0.2.7"]) == first
    second = certificate(home, 370)
    assert second.serial_number != first.serial_number
    assert certificate(home, 371) == second
    assert certificate(home, 300) != second, "after a clock was put back"


def test_the_port_is_kept_beside_the_certificate_and_survives_being_busy(home):
    first = open_web_port(home, HERE, 0)
    made = certificate(home)
    moved = closed(open_web_port(home, HERE, 0))
    assert f"only on port {first.number}" in moved.notice
    with pytest.raises(NetError, match="--browser-port"):
        open_web_port(home, HERE, first.number)
    closed(first)
    assert closed(open_web_port(home, HERE, None))[1:] == (first.number, HERE, "")
    assert closed(open_web_port(home, HERE, None, had=moved.number)).number == moved.number
    assert certificate(home) == made


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 1, "port": true, "certificate": 7, "key": "é"}']
)
def test_a_damaged_file_is_made_again(home, text):
    home.folder.mkdir()
    home.web_file.write_text(text, encoding="utf-8")
    number = closed(open_web_port(home, HERE, 0)).number
    assert certificate(home) == certificate(home)
    assert json.loads(home.web_file.read_text())["port"] == number


def test_a_newer_file_or_no_folder_only_means_that_nothing_is_kept(home, tmp_path):
    home.folder.mkdir()
    home.web_file.write_text('{"format": 2}')
    for where in (home, Home(home.web_file / "below a file")):
        closed(open_web_port(where, HERE, 0))
        where_certificate = web_certificate(where, [HERE], NOW)
        assert where_certificate.certificate != certificate(where)
    assert home.web_file.read_text() == '{"format": 2}'


def test_a_link_holds_any_address_and_any_code(monkeypatch):
    monkeypatch.setattr(Port, "addresses", lambda _: ["192.0.2.7", "2001:db8::5"])
    assert links(Port([], 7480, ""), "zoë-1") == (
        "https://192.0.2.7:7480/#code=zo%C3%AB-1",
        "https://[2001:db8::5]:7480/#code=zo%C3%AB-1",
    )
