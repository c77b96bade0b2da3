"""Keys, signatures and hashes. Each use has its own tag, so none can stand in for another."""

import hashlib
from enum import Enum

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from battleship.protocol.errors import Malformed


class Tag(bytes, Enum):
    """The label that is hashed or signed with the data, one for each use."""

    MATCH = b"battleship/1 match"
    GUEST = b"battleship/1 guest"
    KEYPROOF_GUEST = b"battleship/1 keyproof guest"
    KEYPROOF_HOST = b"battleship/1 keyproof host"
    ENTRY = b"battleship/1 entry"
    ENTRY_HASH = b"battleship/1 entry hash"
    FLEET = b"battleship/1 fleet"
    COIN = b"battleship/1 coin"
    CODE = b"battleship/1 code"
    CONFIRM = b"battleship/1 confirm"
    FINGERPRINT = b"battleship/1 fingerprint"
    RECORD = b"battleship/1 record"


def tagged(tag: Tag, *parts: bytes) -> bytes:
    """The tag and each part behind its length, so that no two lists give the same bytes."""
    return b"".join([len(part).to_bytes(4) + part for part in (tag, *parts)])


def digest(tag: Tag, *parts: bytes) -> bytes:
    return hashlib.sha256(tagged(tag, *parts)).digest()


def fingerprint(key: bytes) -> str:
    """80 bits of a key's hash, for people to compare."""
    return digest(Tag.FINGERPRINT, key)[:10].hex("-", 2)


class Identity:
    """A private key. One installation has one, whichever role it plays."""

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self.private = Ed25519PrivateKey.from_private_bytes(seed)
        self.key = self.private.public_key().public_bytes_raw()

    def sign(self, tag: Tag, *parts: bytes) -> bytes:
        return self.private.sign(tagged(tag, *parts))


_PRIME = 2**255 - 19
_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER_Y = {0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8}


class PublicKey:
    """An opponent's key, which checks their signatures."""

    def __init__(self, key: bytes) -> None:
        # Under a point of small order one signature fits many messages, so it would prove nothing.
        y = int.from_bytes(key, "little") % 2**255
        if y >= _PRIME or y in _SMALL_ORDER_Y:
            raise Malformed("key: is not one that only its owner can sign for")
        self._key = Ed25519PublicKey.from_public_bytes(key)

    def signed(self, signature: bytes, tag: Tag, *parts: bytes) -> bool:
        try:
            self._key.verify(signature, tagged(tag, *parts))
        except InvalidSignature:
            return False
        return True
