"""What a ruling adds to a player's own side of a game that counts in the standings."""

from collections.abc import Iterator

from battleship.match.narration import side_of
from battleship.party.carried_match import CarriedMatch
from battleship.player import events as ev
from battleship.player.events import Event, Score, Side
from battleship.protocol.outcome import Reason, Verdict
from battleship.protocol.party_frames import Ruling


def keep_ruling(game: CarriedMatch, ruling: Ruling, nth: int) -> None:
    """So that the history shows the game as the standings do."""
    pair, session, forfeit = game.pair, game.session, ruling.reason is Reason.FORFEIT
    match = pair.pairing, pair.opponent, session.options.rules
    session.store.note_ruling(*match, nth=nth, forfeit=forfeit, winner=ruling.winner)


def last_news(game: CarriedMatch, ruling: Ruling | None) -> Iterator[Event]:
    """What the end of the game adds to our own verdict. None: it ended with no ruling."""
    result, winner = game.result, ruling.winner if ruling else None
    if result and (ruling is None or winner is result.winner):
        return
    if result and ruling and result.verdict is not Verdict.UNVERIFIED:
        yield ev.Notice(f"The organiser counts that game otherwise: {ruling.message}")
        return
    yield from _introduction(game)
    side = side_of(winner, game.pair.role) if winner else None
    score = Score(int(side is Side.YOU), int(side is Side.OPPONENT))
    record = game.session.stored.record_path if game.session.stored else None
    name = game.session.options.known_as or game.session.options.name
    message = (
        _in_the_second_person(ruling, side, name) if ruling else "The organiser ended this game."
    )
    yield ev.Forfeited(1, side, Reason.FORFEIT, Verdict.UNVERIFIED, None, score, record, message)


def _in_the_second_person(ruling: Ruling, winner: Side | None, name: str) -> str:
    if ruling.reason is not Reason.FORFEIT:
        return ruling.message
    if winner is Side.YOU:
        why = ruling.message.removeprefix(f"{name} wins by forfeit: ")
        return f"You win by forfeit: {why}"
    return ("You forfeited. " if winner else "You both lose. ") + ruling.message


def _introduction(game: CarriedMatch) -> Iterator[Event]:
    """Of a game that was forfeited before it could begin, so that its result has a subject."""
    pair, match, options = game.pair, game.session.match, game.session.options
    if not (match and match.begun):
        them, key = pair.opponent, pair.pairing.fingerprint(pair.role.other)
        name = options.known_as or options.name
        yield ev.Connected(them.name, them.bot, False, pair.role, key, name, nth=pair.nth)
    if not (match and match.begun and match.stored.started):
        yield ev.Started(1, options.rules, Score(), hints=False, placing=False)
