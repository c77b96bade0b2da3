"""Proving a shared code without showing it: SPAKE2, then a confirmation each way."""

import hmac
from random import Random

from spake2 import SPAKE2_A, SPAKE2_B

from battleship.protocol.code_text import normalized
from battleship.protocol.crypto import Tag, tagged
from battleship.rules.ruleset import Role


class CodeExchange:
    """One side of one attempt. An attempt tests one guess, and teaches nothing about the rest."""

    def __init__(
        self, role: Role, code: str, host_key: bytes, guest_key: bytes, rng: Random
    ) -> None:
        side = SPAKE2_A if role is Role.GUEST else SPAKE2_B
        password = tagged(Tag.CODE, normalized(code).encode())
        self._spake = side(password, idA=guest_key, idB=host_key, entropy_f=rng.randbytes)
        self.message: bytes = self._spake.start()

    def confirmations(self, theirs: bytes, match: bytes) -> dict[Role, bytes] | None:
        """What each role sends if it has our code. None if their message is no SPAKE2 message."""
        try:
            key = self._spake.finish(theirs)
        except Exception:  # spake2 raises several unrelated classes, a bare Exception among them
            return None
        return {
            role: hmac.digest(key, tagged(Tag.CONFIRM, role.encode(), match), "sha256")
            for role in Role
        }
