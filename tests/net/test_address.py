import socket

import pytest

from battleship.cli.arguments import parse
from battleship.net.address import (
    BadAddress,
    Interface,
    NetError,
    is_elsewhere,
    join_arguments,
    likeliest_first,
    parse_address,
)
from battleship.net.port import open_port


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("192.168.1.5", ("192.168.1.5", 7440)),
        (" 192.168.1.5:7441 ", ("192.168.1.5", 7441)),
        ("ada-laptop.local", ("ada-laptop.local", 7440)),
        ("fe80::1%eth0", ("fe80::1%eth0", 7440)),
        ("[::1]:7441", ("::1", 7441)),
        ("[::1]", ("::1", 7440)),
        ("ada.example.", ("ada.example.", 7440)),
        ("http://[fe80::1%25eth0]:7441/", ("fe80::1%eth0", 7441)),
        ("http://ada-laptop.local/", ("ada-laptop.local", 7440)),
        ("192.168.001.010", ("192.168.1.10", 7440)),
        ("inet 192.168.1.5/24", ("192.168.1.5", 7440)),
        ("“ada-laptop”", ("ada-laptop", 7440)),
        ("It is on 2001:db8::5.", ("2001:db8::5", 7440)),
    ],
)
def test_addresses_are_read_as_people_type_them(typed, meant):
    assert parse_address(typed) == meant
    assert parse_address(parse_address(typed).short) == meant


@pytest.mark.parametrize(
    "pasted",
    [
        *("http://{}", "HTTPS://{}/", "tcp://{}/a?b#c", "//{}", '"{}"', "'{}'", "‘{}’", "`{}`"),
        *(
            "<{}>",
            "({})",
            "[{}]",
            "**{}**",
            "「{}」",
            "{}.",
            "{},",
            "{}。",
            "{}\r\n",
            "\u00a0{}\u200b",
        ),
        *("\u202a{}\u202c", "battleship join {}", "$ .venv/bin/battleship join {}", "join {}"),
        *("Address: {}", "IP:{}", "Join me at {}!", "[{0}](http://{0})"),
    ],
)
@pytest.mark.parametrize(
    "address",
    [
        *("192.168.1.5:7441", "192.168.001.005：7441", "１９２。１６８。１。５：７４４１"),
    ],
)
def test_what_was_copied_with_an_address_is_left_out(pasted, address):
    assert parse_address(pasted.format(address)) == ("192.168.1.5", 7441)


@pytest.mark.parametrize("apart", [": ", " : ", " ", ", port ", " on port "])
def test_a_port_may_stand_apart(apart):
    assert parse_address(f"192.168.1.5{apart}7441") == ("192.168.1.5", 7441)


def test_the_hosts_whole_line_keeps_its_options():
    line = "battleship join 192.168.1.5:7441 --code amber-otter-427"
    assert join_arguments(f"“{line}”") == line.split()[2:]
    for argv in (["join", line], ["join", *line.split()]):
        assert (parse(argv).address, parse(argv).code) == ("192.168.1.5:7441", "amber-otter-427")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("192.168.1", "four numbers"),
        ("192.168.1.256", "four numbers"),
        ("192,168,1,5", "four numbers"),
        ("7440", "four numbers"),
        ("192.168.1.5:", "a port is"),
        ("192.168.1.5:70000", "a port is"),
        ("fe80:::1", "IPv6"),
        ("http://192.168.1", "four numbers"),
        ("192 168 1 5", "four numbers"),
        ("192.168.1.5²", "four numbers"),
        ("192.168.1.5 or 10.0.0.5", "could be 192.168.1.5 or 10.0.0.5"),
        ("ada laptop", "neither numbers nor"),
        ("", "neither numbers nor"),
    ],
)
def test_a_mistyped_address_is_never_guessed_at(typed, cause):
    with pytest.raises(BadAddress, match=cause):
        parse_address(typed)


def test_two_different_ports_are_refused():
    assert parse_address("ada", 7441) == parse_address("ada:7441", 7441) == ("ada", 7441)
    with pytest.raises(BadAddress, match="another port"):
        parse_address("ada:7440", 7441)


@pytest.mark.parametrize("lan", ["192.168.1.5", "10.0.0.5", "172.20.1.5"])
def test_the_lan_address_comes_first(lan):
    found = [
        Interface("lo", "127.0.1.1", 8),
        Interface("docker0", "172.17.0.1", 16),
        Interface("virbr0", "192.168.122.1", 24),
        Interface("utun3", "10.8.0.2", 24),
        Interface("corp", "192.168.200.7", 32),
        Interface("mesh", "100.101.1.2", 10),
        Interface("Hyper-V Virtual Ethernet Adapter", "192.168.48.1", 20),
        Interface("eth0", "169.254.7.7", 16),
        Interface("wlan0", "fe80::1", 64),
        Interface("wlan0", "2001:db8::5", 64),
        Interface("wlan0", lan, 24),
    ]
    ordered = likeliest_first(found)
    assert ordered[:2] == [lan, "2001:db8::5"]
    assert not {"127.0.1.1", "fe80::1"} & set(ordered)


def test_with_no_network_only_this_machine_can_join():
    assert likeliest_first([Interface("lo", "127.0.0.1", 8)]) == ["127.0.0.1"]


def test_a_busy_port_that_was_asked_for_is_an_error_and_one_that_we_had_is_not():
    with socket.create_server(("127.0.0.1", 0)) as other:
        busy = other.getsockname()[1]
        with pytest.raises(NetError, match=f"Port {busy} is busy"):
            open_port("127.0.0.1", busy)
        port = open_port("127.0.0.1", 0, had=busy)
    port.sockets[0].close()
    assert port.notice == f"Port {busy} is busy, so this game is on port {port.number}."


def test_an_unplugged_adapter_comes_last():
    found = [Interface("eth0", "192.168.1.5", 24, up=False), Interface("wlan0", "10.0.0.5", 8)]
    assert likeliest_first(found) == ["10.0.0.5", "192.168.1.5"]


def test_no_way_of_saying_this_machine_counts_as_elsewhere():
    here = ["127.0.0.9", "::1", "0.0.0.0", "::", "::ffff:127.0.0.1", "224.0.0.251", "localhost"]
    assert list(filter(is_elsewhere, [*here, "192.168.1.5"])) == ["192.168.1.5"]


@pytest.mark.parametrize(
    ("variable", "address", "warned"),
    [
        ("WSL_INTEROP", "172.28.1.5", True),
        ("WSL_DISTRO_NAME", "172.28.1.5", True),
        ("WSL_INTEROP", "192.168.1.5", False),
        ("WSL_INTEROP", "2001:db8::5", False),
        ("NO_WSL", "172.28.1.5", False),
    ],
)
def test_a_host_on_wsls_own_network_is_told_that_no_guest_can_reach_it(
    monkeypatch, variable, address, warned
):
    monkeypatch.setattr("os.environ", {variable: "set"})
    monkeypatch.setattr("battleship.net.port.Port.addresses", lambda port: [address])
    port = open_port("127.0.0.1", 0)
    port.sockets[0].close()
    assert (f"guests cannot reach {address}" in port.notice) == bool(port.notice) == warned
