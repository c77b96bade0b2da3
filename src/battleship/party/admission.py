"""Which player a new connection belongs to, and whether a new player is let in."""

from collections.abc import Mapping
from enum import Enum, auto

import trio

from battleship.net.channel import Refused
from battleship.net.handshake import GreetedGuest
from battleship.party.connection import PlayerConnection
from battleship.party.ledger import Entrant, players_of
from battleship.party.party import Party
from battleship.party.pauses import QUIET_SECONDS
from battleship.party.table import Table
from battleship.protocol import limits
from battleship.protocol.frames import Cause
from battleship.protocol.outcome import Pause, Stage
from battleship.protocol.party_frames import Enter
from battleship.store.files import reason


class Arrival(Enum):
    """What is new about a connection."""

    NEW_PLAYER = auto()
    NEW_RUN = auto()
    """Of a known player's program."""
    SAME_RUN = auto()


async def identify(
    party: Party,
    connections: Mapping[Entrant, PlayerConnection],
    guest: GreetedGuest,
    request: Enter,
    *,
    stays: bool,
    remote: bool,
) -> tuple[Entrant, Arrival]:
    """A player is a key and a name. Two programs that run at once with both are two players.

    Whether an earlier program still runs is found by listening for it. Raises `Refused`.
    """
    key, name, asked = guest.peer.pairing.guest_key, guest.peer.person.name, trio.current_time()

    for each in party.players.values():
        if each.key == key and request.run in each.runs and each.match:
            name = each.given_name  # a page may have changed its name since it left that game

    def alike() -> list[Entrant]:
        return [p for p in party.players.values() if (p.key, p.given_name) == (key, name)]

    def is_running(player: Entrant) -> bool | None:
        """None while it is too soon to say."""
        now = trio.current_time()
        if connection := connections.get(player):
            quiet = now > connection.heard + QUIET_SECONDS
            return True if connection.heard > asked else False if quiet else None
        may_be_dialing = party.pause is Pause.RESTARTED and not player.seen and len(alike()) > 1
        return None if may_be_dialing and now < asked + QUIET_SECONDS else False

    known = next((player for player in alike() if request.run in player.runs), None)
    if known and known.runs[-1] != request.run:
        raise Refused(Cause.REPLACED, Cause.REPLACED.sentence)
    while not known and None in map(is_running, alike()):  # noqa: ASYNC110, for 3 seconds at most
        await trio.sleep(0.05)
    stopped = (player for player in alike() if not is_running(player))
    player = known or max(stopped, key=lambda p: _claim(party, p, request), default=None)
    if player is None:
        return _add(party, guest, request, stays=stays, remote=remote), Arrival.NEW_PLAYER
    if player.removed:
        raise Refused(Cause.REMOVED, Cause.REMOVED.sentence)
    if request.run in player.runs:
        return player, Arrival.SAME_RUN
    party.replace_run(player, request.run)
    return player, Arrival.NEW_RUN


def missed_match(party: Party, player: Entrant, arrival: Arrival, request: Enter) -> Table | None:
    """The one that ended while this player was away, which they are to be shown first."""
    table = party.tables.finished(request.playing or player.untold, player)
    if table is None or (table.friendly and not player.stays):
        return None
    # A run that has moved in a match would name it, if it had not had the end.
    moved = len(table.referee.logs[table.role_of(player.number)]) > 0
    return None if arrival is Arrival.SAME_RUN and moved and not request.playing else table


def _claim(party: Party, player: Entrant, request: Enter) -> tuple[bool, ...]:
    """Among players of one key and one name, the likeliest to be this guest has the greatest."""
    match, ledger = request.playing or b"", party.ledger
    paired = ledger.pairings.get(match) or ledger.ended.get(match, (None,))[0]
    was_in_it = paired is not None and player.number in players_of(paired).values()
    return was_in_it, not player.removed, player.match is not None


def _add(
    party: Party, guest: GreetedGuest, request: Enter, *, stays: bool, remote: bool
) -> Entrant:
    key = guest.peer.pairing.guest_key
    if guest.barred:
        raise Refused(guest.barred, guest.barred.sentence)
    if len(party.players) >= limits.PLAYERS:
        raise Refused(Cause.FULL, f"This party has {limits.PLAYERS} players, which is the limit.")
    if party.stage in (Stage.ENDING, Stage.OVER) and not stays:
        raise Refused(Cause.NO_MATCH, "This party is ending, and no more games will start.")
    try:
        for player in list(party.players.values()):
            if player.key == key and request.run in player.runs and not player.connected:
                party.forget(player)  # the same program, under the name that it has corrected
        return party.add(key, guest.peer.person, request.run, remote=remote)
    except OSError as error:
        raise Refused(Cause.UNAVAILABLE, f"The party cannot be saved: {reason(error)}.") from None
