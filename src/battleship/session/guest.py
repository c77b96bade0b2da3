"""The guest's side of getting the seat: the matches that it offers, and the one it is given."""

from contextlib import ExitStack
from functools import partial

from battleship.match.stored_match import StoredMatch
from battleship.net.address import NetError
from battleship.net.channel import Refused
from battleship.net.handshake import GreetedHost
from battleship.net.listener import Serve
from battleship.protocol.errors import Altered
from battleship.protocol.frames import Cause, SeatRequest, Welcome
from battleship.session import inputs as on
from battleship.session.dialer import Admitted, Dialer, KnownHost, Stranger
from battleship.session.driver import Session
from battleship.session.settlement import Settlement
from battleship.store.files import InUse

_NO_SEAT = "That host has left your match, and has no seat to give now.\nJoin it again."
_OVER = "Your match is over, and the host has moved on.\nTo play, join again."
_NEW_GAME = "For a new game, join again."


async def join(dialer: Dialer, session: Session) -> None:
    """Ask for the seat, and again after each lost link, for as long as the session lasts."""

    def delayed(why: object) -> None:
        session.handle(on.Delayed(str(why)))

    while True:
        stored, committed = session.stored, session.committed
        known = KnownHost(stored.opponent_key, committed, not stored.in_play) if stored else None
        serve = await dialer.connect(
            partial(_ask_for_seat, dialer, session),
            known,
            delayed,
        )
        await serve()


async def _ask_for_seat(dialer: Dialer, session: Session, admitted: Admitted) -> Serve:
    (channel, host), store = admitted, session.store
    if not host.has_seat:
        raise Stranger if session.committed else NetError(_NO_SEAT)
    may_start = not session.committed and (dialer.code is None or host.proved_code)
    with ExitStack() as unchosen:
        held = _candidates(session, host, unchosen)
        playing = session.stored is not None and session.stored.id in held
        first = next(iter(held.values()), None)
        ended = first and first.started and not (first.in_game or first.end_is_known)
        await channel.send(SeatRequest(tuple(held), playing, may_start, ended or None))
        try:
            welcome = await channel.expect(Welcome)
        except Refused as refusal:
            if refusal.cause == Cause.NO_MATCH and not may_start and not session.committed:
                raise dialer.unproved(host) from None
            if refusal.cause == Cause.NO_MATCH and session.stored and not session.stored.in_play:
                raise NetError(_OVER) from None
            if refusal.cause == Cause.NO_MATCH and session.committed and not refusal.kept:
                raise NetError(f"The host refused: {refusal}\n{_NEW_GAME}") from None
            raise
        stored = held.pop(welcome.match, None)
        for other in held.values():
            if other is not session.stored:
                other.release()
        unchosen.pop_all()
    if stored is None and not (may_start and welcome.match == host.peer.pairing.id):
        raise Altered("it chose a match that we did not ask for")
    settling = stored is not None and welcome.settle and stored is not session.stored
    stored = stored or store.start(host.peer.pairing, host.peer.person)
    store.note_address(stored, *channel.peer)
    if settling:
        return Settlement(stored, channel, host.peer, session.show).run
    return session.seat(stored, channel, host.peer)


def _candidates(session: Session, host: GreetedHost, stack: ExitStack) -> dict[bytes, StoredMatch]:
    """The matches that we would resume with this host, best first, each opened and locked."""
    ours, key = session.stored, host.peer.pairing.host_key
    held = {ours.id: ours} if ours and ours.opponent_key == key else {}
    if session.committed or session.options.afresh:
        return held
    for match in dict.fromkeys([*session.store.unfinished_with(key), *host.matches]):
        try:
            if match not in held and (stored := session.store.reopen(match, key)):
                held[match] = stored
                stack.callback(stored.release)
        except InUse:
            # This host is waiting in it. A new match would make it give that one up.
            if match in host.matches:
                raise
    return held
