"""The organiser's part in friendly matches: passing challenges on, and pairing those who agree."""

from collections.abc import Callable, Mapping

import trio

from battleship.bots.level import Level
from battleship.party.challenges import Challenges, OpenChallenge
from battleship.party.connection import PlayerConnection
from battleship.party.ledger import Entrant
from battleship.party.party import Party
from battleship.party.table import Table
from battleship.protocol import limits
from battleship.protocol.outcome import CallOff
from battleship.protocol.party_frames import (
    CalledOff,
    Challenge,
    ChallengeAnswer,
    Friendly,
    PartyFrame,
)
from battleship.rules.ruleset import Rules
from battleship.store.files import StoreError, reason


class _Refused(Exception):
    """A challenge is not passed on, for the reason given."""


class Friendlies:
    """Takes each player's challenges and answers. A bad one is refused, and harms nothing else."""

    def __init__(
        self,
        party: Party,
        connections: Mapping[Entrant, PlayerConnection],
        computers_key: Callable[[Level], bytes],
        on_paired: Callable[[Table], None],
    ) -> None:
        self._party, self._connections, self._challenges = party, connections, Challenges()
        self._computers_key, self._on_paired = computers_key, on_paired

    def take(self, player: Entrant, frame: Challenge | ChallengeAnswer) -> None:
        try:
            if isinstance(frame, Challenge):
                self._challenge(player, frame)
            else:
                self._answer(player, frame)
        except _Refused as refusal:
            self._refuse(player, str(refusal))
        except (OSError, StoreError) as error:
            why = reason(error) if isinstance(error, OSError) else "its files cannot be read"
            self._refuse(player, f"The organiser cannot save a match: {why}.")

    def lapse(self, player: Entrant) -> None:
        """They have gone, or have been given a game."""
        why = "has been given a game" if player.match else "is no longer here"
        self._call_off(player, CallOff.LAPSED, f"{player.person.name} {why}.")

    def _challenge(self, player: Entrant, frame: Challenge) -> None:
        party, rules, best_of = self._party, frame.rules, frame.best_of
        if not party.is_free(player):
            raise _Refused(
                "You can challenge when you are in no match, and no tournament needs you."
            )
        if not isinstance(rules, Rules) or best_of % 2 == 0:
            raise _Refused("The organiser does not know those rules.")
        if frame.computer:
            level = self._level(frame.opponent)
            computer = level.value, self._computers_key(level)
            self._on_paired(party.pair_friendly(player, computer, rules, Friendly(best_of, True)))
            return
        other, now = self._named(frame.opponent, player), trio.current_time()
        theirs = self._challenges.of(other.number)
        if theirs and theirs.challenged == player.number:
            self._pair(theirs, agreed=(theirs.rules, theirs.best_of) == (rules, best_of))
            return
        if theirs and theirs.challenger != player.number:
            raise _Refused(f"{other.person.name} is in the middle of another challenge.")
        if self._challenges.pesters(player.number, other.number, now):
            raise _Refused(f"You have asked {other.person.name} enough. Let them challenge you.")
        self._give_up(player)
        made = self._challenges.add(player.number, other.number, rules, best_of, now)
        for one, another in (player, other), (other, player):
            told = Challenge(another.person.name, rules, best_of, None, made.number, one is player)
            self._post(one, told)

    def _answer(self, player: Entrant, answer: ChallengeAnswer) -> None:
        """An answer to a challenge that no longer stands has crossed the news of that."""
        challenge = self._challenges.of(player.number)
        if challenge is None or challenge.number != answer.number:
            return
        if not answer.accept:
            self._give_up(player)
        elif player.number == challenge.challenged:
            self._pair(challenge, agreed=True)

    def _level(self, name: str) -> Level:
        if name not in list(Level):
            raise _Refused(f"The computer's levels are {', '.join(Level)}.")
        tables = (self._party.tables.get(player.match or b"") for player in self._party.here())
        if sum(bool(table and table.level) for table in tables) >= limits.COMPUTER_MATCHES:
            raise _Refused(
                f"The computer is playing {limits.COMPUTER_MATCHES} matches, which is the limit. "
                "Try again when one has ended."
            )
        return Level(name)

    def _named(self, name: str, challenger: Entrant) -> Entrant:
        other = self._party.named(name)
        if other is None or not other.connected:
            raise _Refused(f"Nobody here is called {name}.")
        if other is challenger:
            raise _Refused("You cannot challenge yourself.")
        if not other.stays or other.own:
            raise _Refused(f"{other.person.name}'s program plays only in the tournament.")
        if not self._party.is_free(other):
            doing = "is in a match" if other.match else "still has games in the tournament"
            raise _Refused(f"{other.person.name} {doing}.")
        return other

    def _pair(self, challenge: OpenChallenge, *, agreed: bool) -> None:
        host, guest = (self._party.players[n] for n in (challenge.challenger, challenge.challenged))
        terms = Friendly(challenge.best_of, agreed)
        table = self._party.pair_friendly(host, guest, challenge.rules, terms)
        self._challenges.remove(challenge, accepted=True)
        self._on_paired(table)

    def _give_up(self, player: Entrant) -> None:
        challenge, name = self._challenges.of(player.number), player.person.name
        if challenge and challenge.challenger == player.number:
            self._call_off(player, CallOff.WITHDRAWN, f"{name} has withdrawn the challenge.")
        else:
            self._call_off(player, CallOff.DECLINED, f"{name} has declined the challenge.")

    def _call_off(self, player: Entrant, why: CallOff, message: str) -> None:
        if challenge := self._challenges.of(player.number):
            self._challenges.remove(challenge)
            self._post(player, CalledOff(why, True, ""))
            other = self._party.players[challenge.other(player.number)]
            self._post(other, CalledOff(why, False, message))

    def _refuse(self, player: Entrant, message: str) -> None:
        self._post(player, CalledOff(CallOff.REFUSED, True, message))

    def _post(self, player: Entrant, frame: PartyFrame) -> None:
        if connection := self._connections.get(player):
            connection.post(frame)
