"""The real program, altered to answer its first hit with "miss"."""

import sys
from dataclasses import replace

from battleship.cli.main import main
from battleship.protocol.seat import Seat
from battleship.rules.shots import MISS

honest = Seat._reply


def lie_once(seat, game, call):
    Seat._reply = honest
    replies = honest(seat, game, call)
    return replace(replies, shots=tuple(shot._replace(reply=MISS) for shot in replies.shots))


if __name__ == "__main__":
    Seat._reply = lie_once
    sys.exit(main())
