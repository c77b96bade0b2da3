"""The web port's certificate. Browsers refuse the Ed25519 one that holds the player's key."""

import contextlib
import ssl
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID

from battleship.net.address import as_ip
from battleship.net.tls import load_certificate
from battleship.store.home import Home
from battleship.web.origin import keep, read_kept

_LIFE = timedelta(days=397)
"""Apple refuses a certificate of over 825 days, and browsers a public one of over 398."""
_RENEW_WITHIN = timedelta(days=30)
_CLOCK_SLACK = timedelta(days=2)
"""How far behind ours a phone's clock may be."""


class WebCertificate(NamedTuple):
    """A self-signed P-256 certificate, and its private key."""

    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    def context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.minimum_version = ssl.TLSVersion.TLSv1_2
        context.options |= ssl.OP_NO_RENEGOTIATION
        context.set_ciphers("ECDHE+AESGCM:ECDHE+CHACHA20")  # HTTP/2 forbids the others
        context.set_alpn_protocols(["h2", "http/1.1"])
        load_certificate(context, self.certificate, self.key)
        return context


def web_certificate(home: Home, addresses: Iterable[str], now: datetime) -> WebCertificate:
    """The one that is kept, or a new one if that is near its end.

    A new address is no reason for a new one. A browser warns of it either way, and would warn
    again at the old address too.
    """
    if kept := _kept(home):
        begins, ends = kept.certificate.not_valid_before_utc, kept.certificate.not_valid_after_utc
        if begins <= now < ends - _RENEW_WITHIN:
            return kept
    made = _self_signed(addresses, now)
    pem = serialization.Encoding.PEM
    key = made.key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    keep(home, certificate=made.certificate.public_bytes(pem).decode(), key=key.decode())
    return made


def _kept(home: Home) -> WebCertificate | None:
    kept = read_kept(home)
    with contextlib.suppress(KeyError, TypeError, ValueError, UnsupportedAlgorithm):
        certificate = x509.load_pem_x509_certificate(str(kept["certificate"]).encode())
        key = serialization.load_pem_private_key(str(kept["key"]).encode(), None)
        is_pair = key.public_key() == certificate.public_key()
        if is_pair and isinstance(key, ec.EllipticCurvePrivateKey):
            return WebCertificate(certificate, key)
    return None


def _self_signed(addresses: Iterable[str], now: datetime) -> WebCertificate:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Battleship")])
    ips = [x509.IPAddress(ip) for ip in map(as_ip, addresses) if ip]
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        # Firefox allows no way past two certificates with one issuer and one serial number.
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _CLOCK_SLACK)
        .not_valid_after(now - _CLOCK_SLACK + _LIFE)
        # Apple demands these two, and SHA-2.
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost"), *ips]), False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), False)
        # Whoever is talked into trusting it must not thereby trust us for other sites.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    return WebCertificate(certificate, key)
