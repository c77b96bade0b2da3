"""What the web port answers to each request: the page's files, and the three requests of a link."""

import base64
import contextlib
import io
import re
import secrets
import socket
from collections.abc import Callable
from http import HTTPStatus

import segno
import trio
from hypercorn.typing import ASGIReceiveCallable, ASGISendCallable, HTTPScope, Scope

from battleship.net.address import as_ip
from battleship.net.listener import Listener
from battleship.protocol import limits
from battleship.web.channel import PageChannel
from battleship.web.connections import Connection
from battleship.web.files import StaticFile, read_files

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# There is no Strict-Transport-Security: under it, a browser offers no way past its warning.
_HEADERS = {
    "content-security-policy": _POLICY,
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
    # Under no-referrer, some browsers would send "Origin: null" to ourselves.
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "permissions-policy": "camera=(), microphone=(), geolocation=()",
    "cache-control": "no-store",
}
_TLS_HEADERS = {"cross-origin-opener-policy": "same-origin"}
_TEXT = {"content-type": "text/plain; charset=utf-8"}
_QR_BYTES = 400
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([0-9a-z._-]+))(?::[0-9]{1,5})?")
_LINK = re.compile(r"/links/([0-9a-f]{64})(?:/(0|[1-9][0-9]{0,14}))?")


class _Refusal(Exception):
    """A request is answered with this status, and is not carried out."""

    def __init__(self, status: HTTPStatus, advice: str = "", **headers: str) -> None:
        super().__init__(f"{status.phrase}. {advice}".strip())
        self.status, self.headers = status, headers


class _Request:
    """One request, and the means to answer it."""

    def __init__(
        self,
        connection: Connection,
        scope: HTTPScope,
        receive: ASGIReceiveCallable,
        send: ASGISendCallable,
    ) -> None:
        self.connection, self._receive, self._send = connection, receive, send
        self.method, self.path, self.scheme = scope["method"], scope["path"], scope["scheme"]
        self._headers = list(scope["headers"])

    def header(self, name: bytes) -> str | None:
        values = [value.decode("latin-1") for key, value in self._headers if key == name]
        return ", ".join(values) if values else None

    def allow(self, *methods: str) -> None:
        if self.method not in methods:
            raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, allow=", ".join(methods))

    async def body(self) -> bytes:
        body = bytearray()
        with trio.move_on_after(limits.HANDSHAKE_SECONDS):
            while (event := await self._receive())["type"] == "http.request":
                body += event["body"]
                if len(body) > limits.POST_BYTES:
                    raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
                if not event["more_body"]:
                    return bytes(body)
            raise _Refusal(HTTPStatus.BAD_REQUEST, "The body was cut short.")
        raise _Refusal(HTTPStatus.REQUEST_TIMEOUT)

    async def wait_gone(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass

    async def begin(self, status: HTTPStatus, headers: dict[str, str]) -> None:
        headers = _HEADERS | (_TLS_HEADERS if self.scheme == "https" else {}) | headers
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        await self._send({"type": "http.response.start", "status": status.value, "headers": pairs})

    async def write(self, data: bytes, *, more: bool) -> None:
        await self._send({"type": "http.response.body", "body": data, "more_body": more})

    async def answer(self, status: HTTPStatus, headers: dict[str, str], body: bytes = b"") -> None:
        self.connection.renew()
        await self.begin(status, headers | ({"content-length": str(len(body))} if body else {}))
        await self.write(body, more=False)


class Site:
    """The ASGI application of a web port. Each link that it opens goes to the `Listener`."""

    def __init__(self, listener: Listener, host_key: bytes, spawn: Callable[..., None]) -> None:
        """`spawn` starts a link's task, which outlives its request, and whose errors are ours."""
        self._listener, self._host_key, self._spawn = listener, host_key, spawn
        self._files = {"https": read_files("static"), "http": read_files("plain")}
        self._links: dict[str, PageChannel] = {}
        self._drawing = trio.CapacityLimiter(1)

    async def __call__(
        self,
        connection: Connection,
        scope: Scope,
        receive: ASGIReceiveCallable,
        send: ASGISendCallable,
    ) -> None:
        connection.count_request()
        if scope["type"] != "http":
            await send({"type": "websocket.close", "code": 1008, "reason": None})
            return
        request = _Request(connection, scope, receive, send)
        try:
            await self._route(request)
        except _Refusal as refusal:
            await request.answer(refusal.status, _TEXT | refusal.headers, f"{refusal}\n".encode())

    async def _route(self, request: _Request) -> None:
        secure = request.scheme == "https"
        named = _LINK.fullmatch(request.path) if secure else None
        try:
            # Even for a refusal: Hypercorn drops a connection on which an answer overtakes a body.
            body = await request.body()
        except _Refusal as refusal:
            _check_sender(request)
            # A body that was cut short may yet be repeated, on another connection.
            if named and named[1] in self._links and refusal.status != HTTPStatus.BAD_REQUEST:
                self._links[named[1]].end()
            raise
        _check_sender(request)
        if secure and request.path == "/links":
            await self._open_link(request)
        elif secure and request.path == "/qr":
            await self._draw_link(request, body)
        elif named and (channel := self._links.get(named[1])):
            if named[2] is None:
                await _stream(request, channel)
            else:
                await _post(request, channel, int(named[2]), body)
        elif file := self._files[request.scheme].get(request.path):
            await _send_file(request, file)
        else:
            raise _Refusal(HTTPStatus.NOT_FOUND)

    async def _open_link(self, request: _Request) -> None:
        request.allow("POST")
        secret = secrets.token_hex(32)
        self._links[secret] = PageChannel(self._host_key, request.connection.peer)
        self._spawn(self._run_link, secret)
        await request.answer(HTTPStatus.CREATED, _TEXT, secret.encode())

    async def _draw_link(self, request: _Request, link: bytes) -> None:
        """The page gives the link, so nobody learns a private game's code from its QR code."""
        request.allow("POST")
        if len(link) > _QR_BYTES or not link.startswith(f"{request.header(b'origin')}/".encode()):
            raise _Refusal(HTTPStatus.BAD_REQUEST, "Only a short link to this page is drawn.")
        picture = await trio.to_thread.run_sync(_qr_code, link, limiter=self._drawing)
        await request.answer(HTTPStatus.OK, {"content-type": "image/svg+xml"}, picture)

    async def _run_link(self, secret: str) -> None:
        channel = self._links[secret]
        try:
            await self._listener.accept(channel, channel.mark_seated)
        finally:
            del self._links[secret]
            channel.release()


def _qr_code(link: bytes) -> bytes:
    picture = io.BytesIO()
    segno.make_qr(link, error="l").save(picture, kind="svg", light="#fff", omitsize=True)
    return picture.getvalue()


def _check_sender(request: _Request) -> None:
    """Another site must not use a visitor's browser to reach us, under our name or its own.

    It can point a name of its own at this machine, so no name will do but the two that it cannot
    own. Any address will: behind a forwarded port, ours is not one that we know.
    """
    host = (request.header(b"host") or "").lower()
    parts = _HOST.fullmatch(host)
    names = "localhost", f"{socket.gethostname().partition('.')[0].lower()}.local"
    if not parts or not (parts[2] in names or as_ip(parts[1] or parts[2])):
        raise _Refusal(HTTPStatus.MISDIRECTED_REQUEST, "Use the numbers on the host's screen.")
    origin = request.header(b"origin")
    only_reads = origin is None and request.method in ("GET", "HEAD")
    if not (only_reads or origin == f"{request.scheme}://{host}"):
        raise _Refusal(HTTPStatus.FORBIDDEN, "Only the game's own page may ask for this.")


async def _send_file(request: _Request, file: StaticFile) -> None:
    request.allow("GET", "HEAD")
    headers = {"etag": file.etag, "cache-control": "no-cache", "vary": "accept-encoding"}
    if request.header(b"if-none-match") == file.etag:
        await request.answer(HTTPStatus.NOT_MODIFIED, headers)
        return
    headers["content-type"] = file.media_type
    if "gzip" in re.split(r"\s*,\s*", request.header(b"accept-encoding") or ""):
        await request.answer(HTTPStatus.OK, headers | {"content-encoding": "gzip"}, file.gzipped)
    else:
        await request.answer(HTTPStatus.OK, headers, file.content)


async def _post(request: _Request, channel: PageChannel, number: int, body: bytes) -> None:
    request.allow("POST")
    if not await channel.post(number, body, request.connection):
        channel.end()
        raise _Refusal(HTTPStatus.CONFLICT, "That body is out of order.")
    await request.answer(HTTPStatus.NO_CONTENT, {})


async def _stream(request: _Request, channel: PageChannel) -> None:
    request.allow("GET")
    if not channel.open_stream(request.connection):
        raise _Refusal(HTTPStatus.CONFLICT, "This link has its stream.")

    async def send_frames() -> None:
        await request.begin(HTTPStatus.OK, {"content-type": "text/event-stream"})
        # Some browsers report no response until a byte of its body has come.
        await request.write(b":\n\n", more=True)
        with contextlib.suppress(trio.ClosedResourceError):
            async for frames in channel.down:
                await request.write(b"data: " + base64.b64encode(frames) + b"\n\n", more=True)
        await request.write(b"", more=False)

    try:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(send_frames)
            await request.wait_gone()
            nursery.cancel_scope.cancel()
    finally:
        channel.end()
