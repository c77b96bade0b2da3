"""Every size and count that the protocol bounds. SPEC.md lists each by the same name."""

FRAME_BYTES = 65_536
NESTING = 8
ENTRY_BYTES = 4_096
PROOF_BYTES = 12_288
LOG_BYTES = 30 * 2**20
NAME_BYTES = 128
CHAT_BYTES = 2_000
REASON_BYTES = 500
LIST_ITEMS = 256
CHATS_PER_GAME = 2_000
OFFERS_PER_GAME = 2_000
BEST_OF = 99
RECORD_BYTES = 64 * 2**20
PLAYERS = 128
WATCHERS = 128
COMPUTER_MATCHES = 4
CHALLENGES_UNACCEPTED = 3

HANDSHAKE_SECONDS = 5
PENDING_HANDSHAKES = 64
POST_BYTES = FRAME_BYTES + 4
SPARE_CONNECTIONS = 64
WRONG_CODES_PER_MINUTE = 5
WRONG_CODES_IN_ALL = 50
HEARTBEAT_SECONDS = 2
SILENCE_SECONDS = 6
REVEAL_SECONDS = 10
CHALLENGE_MEMORY_SECONDS = 300


def clipped(words: str, most: int) -> str:
    """As much of the text as fits in this many bytes."""
    return words.encode(errors="replace")[:most].decode(errors="ignore")
