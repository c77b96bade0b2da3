"""What the web port answers, held to "Frames over HTTPS" in SPEC.md."""

import io
import re
import zipfile
from pathlib import Path

import pytest
import segno
import trio
from hatchling.builders.wheel import WheelBuilder

from battleship.net.channel import Closed
from battleship.protocol import limits, wire
from battleship.protocol.frames import FRAMES, KEY_PROOF, Hello
from battleship.web.files import read_files
from tests.web.served import STRANGER, open_link, serving, shake_hands

ROOT = Path(__file__).parents[2]
WEB = ROOT / "src" / "battleship" / "web"
SCRIPT = min(path for path in read_files("static") if path.endswith(".js"))
HELLO = wire.framed(FRAMES.write(STRANGER.hello(None, KEY_PROOF)))


@pytest.fixture
async def ada(tmp_path):
    async with serving(tmp_path) as server:
        yield server


@pytest.fixture
async def client(ada):
    async with ada.client(http2=False) as made:
        yield made


async def test_every_file_is_served_over_one_http2_connection(ada):
    async with ada.client() as client:
        for path, file in read_files("static").items():
            answer = await client.get(path)
            assert (answer.http_version, answer.headers["content-encoding"]) == ("HTTP/2", "gzip")
            assert answer.content == file.content


def test_a_file_loses_only_comments_and_indentation_and_no_line_moves():
    files = read_files("static")
    for path in (WEB / "static").rglob("*.[jc]s*"):
        sent = files["/" + path.relative_to(WEB / "static").as_posix()].content.decode()
        for written, line in zip(
            path.read_text("utf-8").splitlines(), sent.splitlines(), strict=True
        ):
            assert written.endswith(line)
            assert re.fullmatch(r"\s*(/[*/].*|\*.*)?", written.removesuffix(line))
            # An odd one would begin a string that runs on, and whose next line could be changed.
            assert line.count("`") % 2 == 0
            assert not line.endswith("\\")


def test_the_page_is_under_130_kb_before_join_and_holds_no_coach():
    files = read_files("static")
    named = set(re.findall(r'(?:href|src)="((?:page|core)/[^"]+)"', files["/"].content.decode()))
    pictures = {path for path in files if path.endswith(".svg")}
    sent = {"/", *pictures, *(f"/{name}" for name in named)}
    assert sum(len(files[path].gzipped) for path in sent) < 130_000
    assert [path for path in sent if "coach" in path or "review" in path] == []


async def test_a_file_is_sent_plain_if_asked_and_not_at_all_if_held(client):
    plain = await client.get(SCRIPT, headers={"accept-encoding": "identity"})
    assert "content-encoding" not in plain.headers
    assert plain.headers["content-type"] == "text/javascript; charset=utf-8"
    again = await client.get(SCRIPT, headers={"if-none-match": plain.headers["etag"]})
    assert (again.status_code, again.content) == (304, b"")
    assert (await client.post(SCRIPT)).status_code == 405


async def test_nothing_else_is_served(client):
    for path in [
        "/site.py",
        "/../site.py",
        "/%2e%2e/site.py",
        "/core/../../site.py",
        "/core",
        "//",
    ]:
        answer = await client.get("/", extensions={"target": path.encode()})
        assert answer.status_code == 404, path


async def test_every_answer_forbids_what_is_not_the_pages_own(client):
    for answer in (
        await client.get(SCRIPT),
        await client.get("/none"),
        await client.post("/links"),
    ):
        policy = answer.headers["content-security-policy"]
        assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))
        assert not re.search(r"unsafe|\*|http", policy)
        assert answer.headers["x-content-type-options"] == "nosniff"
        assert not [name for name in answer.headers if re.match("access-control|strict-", name)]


async def test_a_host_header_must_be_an_address_or_our_own_local_name(client, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "Ada-Laptop.home.example")
    good = ["localhost:1", "192.0.2.7:7480", "[2001:db8::5]:7480", "127.0.0.1"]
    bad = ["game.example", "127.0.0.1.example:7480", "localhost.example", "x@127.0.0.1", "1.2.3"]
    good += ["ada-laptop.local:7480"]
    bad += ["bob.local", "ada-laptop", "ada-laptop.local.example", "ada-laptop.home.example"]
    for host in good + bad:
        answer = await client.post("/links", headers={"host": host, "origin": f"https://{host}"})
        assert answer.status_code == (201 if host in good else 421), host


async def test_only_the_page_itself_may_use_a_link(ada, client):
    channel, requests = await open_link(client)
    for origin in ["https://game.example", "null", ada.origin.replace("https", "http"), None]:
        for path in ("/links", f"{requests.path}/0"):
            request = client.build_request("POST", path, content=HELLO)
            del request.headers["origin"]
            request.headers.update({"origin": origin} if origin else {})
            assert (await client.send(request)).status_code == 403
    assert (await client.post(f"/links/{'0' * 64}/0", content=HELLO)).status_code == 404
    assert (await client.get(f"/links/{'0' * 64}")).status_code == 404
    assert (await client.get(requests.path)).status_code == 409
    await shake_hands(channel, STRANGER)


async def test_bodies_are_joined_and_a_repeat_is_ignored(client):
    channel, requests = await open_link(client)
    parts = [(HELLO[:9], 0), (HELLO[:9], 0), (b"", 1), (HELLO[9:], 2)]
    assert [await requests.post(*part) for part in parts] == [204] * 4
    assert (await channel.expect(Hello)).name == "Ada"


@pytest.mark.parametrize(
    ("body", "number", "status"),
    [
        (HELLO, 1, 409),
        (bytes(limits.POST_BYTES + 1), 0, 413),
        ((limits.FRAME_BYTES + 1).to_bytes(4), 0, 204),
        (b"\0\0\0\1\xc1", 0, 204),
    ],
    ids=["out of order", "too long", "a frame too long", "no frame"],
)
async def test_a_bad_body_ends_its_link(client, body, number, status):
    channel, requests = await open_link(client)
    assert await requests.post(body, number) == status
    with pytest.raises(Closed), trio.fail_after(limits.HANDSHAKE_SECONDS - 1):
        await channel.receive_map()
    assert await requests.post(HELLO, 0) == 404


async def test_the_longest_frame_fits_one_body(client):
    channel, requests = await open_link(client)
    hello = FRAMES.write(STRANGER.hello(None, KEY_PROOF))
    room = limits.POST_BYTES - len(wire.framed(hello | {"x": bytes(1000)}))
    assert await requests.post(wire.framed(hello | {"x": bytes(1000 + room)})) == 204
    await channel.expect(Hello)


async def test_a_link_that_says_nothing_and_a_body_that_stalls_are_ended(client, monkeypatch):
    async def stalling():
        yield b"\0"
        await trio.sleep(0.4)

    channel, requests = await open_link(client)
    monkeypatch.setattr(limits, "HANDSHAKE_SECONDS", 0.2)
    assert await requests.post(stalling()) == 408
    with pytest.raises(Closed):
        await channel.receive_map()
    path = "/links/" + (await client.post("/links")).text
    await trio.sleep(0.3)
    assert (await client.get(path)).status_code == 404


async def test_plain_http_explains_the_warning_and_carries_no_game(ada):
    async with ada.client(scheme="http") as client:
        page = await client.get("/")
        assert "will warn" in page.text
        for path in re.findall(r'(?:src|href)="(/[^"]+)"', page.text):
            assert (await client.get(path)).status_code == 200
        assert (await client.get(SCRIPT)).status_code == 404
        assert (await client.post("/links")).status_code == 404


def test_all_that_is_served_ships_in_the_wheel(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    served = {
        f"battleship/web/{folder}{path}"
        for folder in ("static", "plain")
        for path in read_files(folder).keys() - {"/"}
    }
    with zipfile.ZipFile(wheel) as shipped:
        assert served <= set(shipped.namelist())


async def test_a_qr_code_is_drawn_only_of_a_short_link_to_the_page(client):
    link = f"{client.headers['origin']}/#code=otter-7"
    drawn = await client.post("/qr", content=link)
    expected = io.BytesIO()
    segno.make_qr(link, error="l").save(expected, kind="svg", light="#fff", omitsize=True)
    assert (drawn.headers["content-type"], drawn.content) == ("image/svg+xml", expected.getvalue())
    for other in "https://example.org/", link + "7" * 400, "":
        assert (await client.post("/qr", content=other)).status_code == 400
