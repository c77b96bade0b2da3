"""`--json`: one object a line.

Its names are a promise to programs, so each is written out here, and none is taken from a Python
field that could be renamed. The tests hold them to the table in docs/commands.md.
"""

from dataclasses import asdict
from typing import Any

from battleship.player import events as ev
from battleship.player.events import Event, Side
from battleship.player.view import View
from battleship.protocol.outcome import Stage
from battleship.rules.ruleset import Rules
from battleship.rules.shots import Reply, Shot, named_ship
from battleship.rules.square import Ship, Square
from battleship.ui import party_words
from battleship.ui.grammar import Query, ShowHelp, ShowStandings, help_for
from battleship.ui.lines.output import Output
from battleship.ui.lines.watched import WatchedMatches

_ROLES: dict[str, str] = {"you": "host", "opponent": "guest"}


class JsonWriter:
    """Tells each event as a JSON object."""

    def __init__(self, output: Output) -> None:
        self.view, self._watched, self._output = View(), WatchedMatches(), output
        self._standings: dict[str, Any] = {}
        self._hold_ups = party_words.HoldUps()

    def show(self, event: Event) -> None:
        self.view.apply(event)
        self._watched.apply(event)
        if isinstance(event, ev.Failed):
            self._output.error(event.message)
        elif isinstance(event, ev.Seen):
            if seen := describe_seen(event.event, self._watched.matches[event.match]):
                self._output.event(seen[0], match=event.match.hex()[:12], **seen[1])
        elif isinstance(event, ev.Standings):
            # A tournament's player is told of them between games, when they hold the last result.
            in_game = self.view.at_party and self.view.phase.in_game
            fields = standings_fields(event)
            final_again = fields["final"] and self._standings.get("final")
            if fields != self._standings and not (in_game or final_again):
                self._standings = fields
                self._output.event("standings", **fields)
        elif described := describe(event, self.view.rules):
            if isinstance(event, ev.Parted) and event.by is Side.OPPONENT:
                self._output.event("link", state=ev.LinkState.LEFT)
            self._output.event(described[0], **described[1])
        for message in self._hold_ups.news(event):
            self._output.event("notice", message=message)

    def answer(self, request: Query, typed: str) -> None:
        if isinstance(request, ShowHelp):
            self._output.event("help", commands=dict(help_for(self.view)))
            return
        if isinstance(request, ShowStandings):
            if self.view.standings:
                self._output.event("standings", **standings_fields(self.view.standings))
            return
        rules, grids = self.view.rules, self.view.grids
        sides = {
            side: {
                "shots": [shot_fields(rules, *shot) for shot in grids[side].shots],
                "afloat": grids[side.other].afloat,
            }
            for side in Side
        }
        self._output.event("board", ships=_written(self.view.ships), **sides)


def describe(event: Event, rules: Rules) -> tuple[str, dict[str, Any]] | None:
    """The name and fields of an event, unless it is of use only to a screen."""
    match event:
        case ev.Listening():
            return "listening", {
                "port": event.port,
                "addresses": event.addresses,
                **({"code": event.code} if event.code else {}),
                **({"link": event.links[0]} if event.links else {}),
            }
        case ev.GamesFound():
            return "games", {"games": list(map(_nearby, event.games))}
        case ev.Connected():
            return "connected", {
                "opponent": event.opponent,
                "bot": event.bot,
                "resumed": event.resumed,
                "role": event.role,
                "fingerprint": event.fingerprint,
                "all_time": event.earlier.plus(event.score)._asdict(),
            }
        case ev.Offered() if not event.accepting:
            return "offer", {
                "by": event.by,
                "game": event.game,
                **_rules(event.rules, event.best_of),
                "watchers": event.watchers,
            }
        case ev.Challenged():
            offer = {"by": event.by, "game": 1, **_rules(event.rules, event.best_of)}
            return "challenge", {"opponent": event.opponent, **offer, "watchers": True}
        case ev.ChallengeOff():
            return "declined", {"by": event.by, "reason": event.message}
        case ev.Declined():
            return "declined", {"by": event.by, "reason": event.reason}
        case ev.Started():
            best_of = event.series.best_of if event.series else 1
            return "rules", {"game": event.game, **_rules(event.rules, best_of)}
        case ev.Drafted():
            return "draft", {"ships": _written(event.ships)}
        case ev.FleetFixed():
            return "fleet", {"ships": _written(event.fleet)}
        case ev.OpponentReady():
            return "opponent_ready", {}
        case ev.YourTurn():
            return "turn", {"shots": event.shots}
        case ev.Picked():
            return "salvo", {"squares": _written(event.squares), "shots": event.left}
        case ev.Landed():
            shot = shot_fields(rules, event.square, event.reply)
            return "shot", {"number": event.number, "by": event.by, **shot}
        case ev.Rejected():
            return "rejected", {"input": event.typed, "reason": event.why, "message": event.message}
        case ev.Hinted():
            return "hint", {
                "square": str(event.square),
                "chance": event.chance,
                "message": event.message,
            }
        case ev.Chatted() if not event.earlier:
            return "chat", {"by": event.by, "text": event.text}
        case ev.LinkChanged():
            return "link", {"state": event.state}
        case ev.GameOver():
            fleet = None if event.opponent_fleet is None else _written(event.opponent_fleet)
            return "game_over", {
                "game": event.game,
                "winner": event.winner,
                "reason": event.reason,
                "verdict": event.verdict,
                "offence": event.offence,
                "opponent_fleet": fleet,
                "score": {"you": event.score.you, "opponent": event.score.opponent},
                "record": event.record,
                "message": event.message,
            }
        case ev.MatchOver():
            score = event.series.score
            return "match_over", {
                "winner": event.winner,
                "score": {"you": score.you, "opponent": score.opponent},
            }
        case ev.Ruling():
            return "result", {
                "match": event.match.hex()[:12],
                "players": event.players,
                "winner": event.winner,
                "loser": event.loser,
                "reason": event.reason,
                "record": event.record,
                "message": event.message,
            }
        case ev.Notice():
            return "notice", {"message": event.message}
    return None


def describe_seen(event: Event, view: View) -> tuple[str, dict[str, Any]] | None:
    """A watcher's: as the host would be told it, with roles in place of sides."""
    if isinstance(event, ev.Connected):
        return "watching", {"host": event.name, "guest": event.opponent}
    told = (ev.Started, ev.Landed, ev.Chatted, ev.GameOver, ev.MatchOver)
    described = describe(event, view.rules) if isinstance(event, told) else None
    if described is None:
        return None
    name, fields = described
    fields |= {key: _ROLES.get(fields[key]) for key in ("by", "winner") if key in fields}
    if "score" in fields:
        fields["score"] = {_ROLES[side]: wins for side, wins in fields["score"].items()}
    if isinstance(event, ev.GameOver):
        fields["host_fleet"] = _written(view.ships) or None
        fields["guest_fleet"] = fields.pop("opponent_fleet")
    return name, fields


def standings_fields(standings: ev.Standings) -> dict[str, Any]:
    players = [
        {
            "name": player.name,
            "fingerprint": player.fingerprint,
            "place": player.place,
            "won": player.won,
            "lost": player.lost,
            "shots_to_win": player.shots_to_win,
            "cheated": player.cheated,
            "left": player.left,
        }
        for player in standings.players
    ]
    return {
        "final": standings.stage is Stage.OVER,
        "played": standings.played,
        "players": players,
        "you": standings.you and standings.you.name,
        "next": standings.next and standings.next.name,
    }


def shot_fields(rules: Rules, square: Square, reply: Reply) -> dict[str, Any]:
    named = named_ship(rules, reply)
    return Shot(square, reply).described() | ({"ship": named.name} if named else {})


def _rules(rules: Rules, best_of: int) -> dict[str, Any]:
    return asdict(rules) | {"best_of": best_of if best_of > 1 else None}


def _nearby(game: ev.NearbyGame) -> dict[str, Any]:
    return {
        "name": game.name,
        "rules": game.rules,
        "address": game.address,
        "private": game.private,
        "resumes": game.resumes,
    }


def _written(items: tuple[Ship | Square | None, ...]) -> list[str]:
    return [str(item) for item in items if item]
