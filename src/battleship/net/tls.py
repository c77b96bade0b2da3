"""TLS 1.3 with nothing to set up: the host's certificate is only a wrapper for its key."""

import os
import ssl
import sys
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import trio
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.types import PrivateKeyTypes

from battleship.net.address import Address
from battleship.net.channel import Channel, Closed, StreamChannel
from battleship.protocol.crypto import Identity
from battleship.protocol.errors import Malformed


class HostTls:
    """The host's certificate, with which it secures each connection."""

    def __init__(self, identity: Identity) -> None:
        certificate = _self_signed(identity)
        self._key = identity.key
        self.certificate = certificate.public_bytes(serialization.Encoding.DER)
        self._context = _context(ssl.PROTOCOL_TLS_SERVER)
        self._context.num_tickets = 0
        load_certificate(self._context, certificate, identity.private)

    def wrap(self, stream: trio.abc.Stream, peer: Address) -> Channel:
        """The TLS handshake happens with the first frame."""
        secured = trio.SSLStream(stream, self._context, server_side=True, https_compatible=True)
        return StreamChannel(secured, self._key, self.certificate, peer)


async def secure_as_guest(stream: trio.abc.Stream, peer: Address) -> Channel:
    """Accept any certificate. TLS still proves that the host holds the key in it."""
    context = _context(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    secured = trio.SSLStream(stream, context, https_compatible=True)
    try:
        await secured.do_handshake()
    except trio.BrokenResourceError as error:
        cause = error.__cause__
        if isinstance(cause, ssl.SSLError) and "EOF" not in str(cause):
            raise Malformed("it does not speak TLS 1.3") from error
        raise Closed from error
    certificate = secured.getpeercert(binary_form=True) or b""
    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        raise Malformed("its certificate cannot be read") from None
    if not isinstance(key, Ed25519PublicKey):
        raise Malformed("its certificate is not a player's")
    return StreamChannel(secured, key.public_bytes_raw(), certificate, peer)


def _context(side: int) -> ssl.SSLContext:
    context = ssl.SSLContext(side)
    context.minimum_version = ssl.TLSVersion.TLSv1_3
    return context


def _self_signed(identity: Identity) -> x509.Certificate:
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "battleship")])
    return (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(identity.private.public_key())
        .serial_number(1)
        .not_valid_before(datetime(2000, 1, 1, tzinfo=UTC))
        .not_valid_after(datetime(9999, 12, 31, tzinfo=UTC))
        .sign(identity.private, None)
    )


def load_certificate(
    context: ssl.SSLContext, certificate: x509.Certificate, key: PrivateKeyTypes
) -> None:
    # ssl reads a key only from a file, so the key is locked while it is in one.
    password = os.urandom(32).hex().encode()
    pem = certificate.public_bytes(serialization.Encoding.PEM) + key.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(password),
    )
    if sys.platform == "linux" and hasattr(os, "memfd_create") and Path("/proc/self/fd").is_dir():
        # A file in memory serves even when the disk is full or read-only.
        with os.fdopen(os.memfd_create("certificate"), "wb", buffering=0) as memory:
            memory.write(pem)
            context.load_cert_chain(f"/proc/self/fd/{memory.fileno()}", password=password)
    else:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "host.pem")
            path.write_bytes(pem)
            context.load_cert_chain(path, password=password)
