"""`verify`: a record's verdicts, saying as fact only what a signature proves."""

import contextlib
import os
from typing import Any

from battleship.match.narration import attributed, verdict_sentence
from battleship.player.events import ExitStatus
from battleship.protocol.crypto import Identity
from battleship.protocol.game import Game, State
from battleship.protocol.outcome import Verdict
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role
from battleship.store.files import StoreError
from battleship.store.home import Home
from battleship.ui.lines.output import Output
from battleship.ui.words import count

_OWED = {
    State.PLACING: "a fleet",
    State.TOSSING: "a coin",
    State.CALLING: "a call",
    State.REPLYING: "a reply",
}
_MOST_NAMES = 5


def show_verdicts(match: Record, home: Home, output: Output) -> ExitStatus:
    referee, names = match.referee, {role: attributed(match, role) for role in Role}
    if not output.as_json:
        output.say(*(_key_line(match, role, _own_key(home)) for role in Role))
    for game in referee.games:
        result, owed = referee.result(game), _owed(match, game)
        if result:
            verdict, message = result.verdict.value, verdict_sentence(game, result, names)
        else:
            debts = " and ".join(f"{names[role]} owed {what}" for role, what in owed.items())
            verdict, shots = "unfinished", count(len(game.played), "shot")
            message = f"The record stops after {shots}, before the end, when {debts}."
        if output.as_json:
            output.events([_verdict_event(match, game, verdict, message, list(owed))])
        else:
            output.say(f"Game {game.number}: {verdict}. {message}")
    if not referee.games:
        output.error("No game was played in this match.")
    results = map(referee.result, referee.games)
    return ExitStatus.of_games([r.verdict if r else Verdict.UNVERIFIED for r in results])


def _owed(match: Record, game: Game) -> dict[Role, str]:
    """Who was to move next, had they seen all that is in this copy."""
    states = {role: game.state(match.referee.logs.sight(role)) for role in Role}
    return {role: _OWED[state] for role, state in states.items() if state in _OWED}


def _own_key(home: Home) -> bytes | None:
    with contextlib.suppress(OSError, StoreError):
        if os.path.lexists(home.identity_file):
            return Identity(home.identity()).key
    return None


def _key_line(match: Record, role: Role, own_key: bytes | None) -> str:
    pairing = match.heading.pairing
    line = f"Key {pairing.fingerprint(role)}: {attributed(match, role)}"
    if later := list(dict.fromkeys(match.referee.logs.names(role)))[1:]:
        line += f", who also signed as {', '.join(later[:_MOST_NAMES])}"
    return f"{line}. That is your own key." if pairing.key(role) == own_key else line


def _verdict_event(
    match: Record, game: Game, verdict: str, message: str, owed: list[Role]
) -> dict[str, Any]:
    result = match.referee.result(game)
    offences = {role: lie.offence for role, lie in result.lies.items()} if result else {}
    people = {
        role.value: {
            "name": match.name(role),
            "name_signed": match.signed_name(role) is not None,
            "fingerprint": match.heading.pairing.fingerprint(role),
            "offence": offences.get(role),
        }
        for role in Role
    }
    return {
        "event": "verdict",
        "game": game.number,
        "verdict": verdict,
        "message": message,
        "winner": result.winner if result else None,
        "cheats": list(offences),
        "offence": next(iter(offences.values()), None),
        "owed": owed,
        **people,
    }
