"""`verify`, `replay` and `review`: each runs the referee over a record, and shows what it finds."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path

from battleship.cli.arguments import UsageError
from battleship.match.narration import retell, verdict_sentence
from battleship.player import events as ev
from battleship.player.events import Event, ExitStatus
from battleship.player.view import View
from battleship.protocol.crypto import fingerprint
from battleship.protocol.game import Game
from battleship.protocol.outcome import Verdict
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role
from battleship.rules.shots import Shot
from battleship.store import records
from battleship.store.files import StoreError, reason, typed_path
from battleship.store.history import read_history
from battleship.store.home import Home
from battleship.ui.lines.output import Output
from battleship.ui.text import count


def run_on_record(
    args: argparse.Namespace, home: Home, output: Output, *, screen: bool
) -> ExitStatus:
    if args.record is None:
        path, match = _newest(home)
        number = None
    else:
        path, number = _find(args.record, home)
        if args.command == "verify":
            return _verify(path, output)
        match = records.load(path)
    game = _game(match, args.game or number, path)
    if args.command == "review" and not game.played:
        raise StoreError("No shot was fired in that game.\n`battleship history` lists the others.")
    role = Role(args.side) if args.side else match.heading.role
    told = retell(match, game, role, str(path))
    if args.command == "review":
        _review(_folded(told), output, screen=screen)
    elif args.svg:
        _save_picture(_folded(told), typed_path(args.svg), output)
    elif screen:
        from battleship.ui.pages.replay import replay

        replay(output.look, {role: told, role.other: retell(match, game, role.other)}, role)
    else:
        _print_moves(told, output)
    return ExitStatus.DONE


def _find(given: str, home: Home) -> tuple[Path, int | None]:
    """A record and perhaps one of its games: by path, or by number in the history."""
    path = typed_path(given)
    if re.fullmatch("[0-9]{1,9}", given) and not path.exists():
        games = read_history(home).games
        if not 1 <= int(given) <= len(games):
            raise StoreError(f"There is no game {given}.\n`battleship history` lists them.")
        match, game = games[int(given) - 1]
        return home.records / match.file, game.number
    # The end screen may have had room for the name only.
    if path.name == given and not os.path.lexists(path):
        return next((ours for ours in records.newest_first(home) if ours.name == given), path), None
    return path, None


def _newest(home: Home) -> tuple[Path, Record]:
    """A game that was left while placing is not the one that anybody wants to see again."""
    fallback = None
    for path in records.newest_first(home):
        match = records.load(path)
        if any(game.played for game in match.referee.games):
            return path, match
        fallback = fallback or (path, match)
    if fallback is None:
        raise StoreError(f"There is no record in {home.records}.\nPlay a game, or name a record.")
    return fallback


def _verify(path: Path, output: Output) -> ExitStatus:
    try:
        match = records.load(path)
    except records.AlteredRecord as error:
        if output.as_json:
            output.event("verdict", game=None, verdict="altered", message=str(error))
        raise
    people: dict[str, dict[str, str]] = {
        role: {
            "name": match.heading.person(role).name,
            "fingerprint": fingerprint(match.heading.pairing.key(role)),
        }
        for role in Role
    }
    names = {role: f"{people[role]['name']} (the {role})" for role in Role}
    if not output.as_json:
        output.say(*(f"Key {people[role]['fingerprint']}: {names[role]}" for role in Role))
    for game in match.referee.games:
        result = match.referee.result(game)
        message = (
            verdict_sentence(game, result, names)
            if result
            else f"The record stops after {count(len(game.played), 'shot')}, before the end."
        )
        verdict = result.verdict if result else "unfinished"
        if output.as_json:
            winner, cheats = (result.winner, list(result.lies)) if result else (None, [])
            facts = {"verdict": verdict, "message": message, "winner": winner, "cheats": cheats}
            output.events([{"event": "verdict", "game": game.number, **facts, **people}])
        else:
            output.say(f"Game {game.number}: {verdict}. {message}")
    if not match.referee.games:
        output.error("No game was played in this match.")
    results = map(match.referee.result, match.referee.games)
    return ExitStatus.of_games(
        [result.verdict if result else Verdict.UNVERIFIED for result in results]
    )


def _game(match: Record, number: int | None, path: Path) -> Game:
    games = match.referee.games
    if not games:
        raise StoreError(f"No game was played in {path}.")
    if number and number > len(games):
        raise UsageError(f"{path} has no game {number}.\nGive --game from 1 to {len(games)}.")
    return games[number - 1] if number else next((g for g in games[::-1] if g.played), games[-1])


def _folded(told: Sequence[Event]) -> View:
    view = View()
    for event in told:
        view.apply(event)
    return view


def _print_moves(told: Sequence[Event], output: Output) -> None:
    from battleship.ui.lines.jsonlines import JsonWriter
    from battleship.ui.lines.plain import PlainWriter

    writer = JsonWriter(output) if output.as_json else PlainWriter(output, recorded=True)
    for event in told:
        writer.show(event)
    if writer.view.result is None:
        writer.show(ev.Notice("The game is unfinished."))


def _save_picture(view: View, path: Path, output: Output) -> None:
    from battleship.ui.pages.printout import svg

    try:
        path.write_text(svg(view, output.look), encoding="utf-8")
    except OSError as error:
        raise StoreError(f"Cannot write {path}: {reason(error)}.") from None
    if output.as_json:
        output.event("notice", message=f"Saved {path}")
    else:
        output.say(f"Saved {path}")


def _review(view: View, output: Output, *, screen: bool) -> None:
    from battleship.ui import coach

    if screen:
        from battleship.ui.pages.review import show_review

        show_review(output.look, view)
    elif not output.as_json:
        output.say(f"Game {view.game} against {view.opponent}.", *coach.as_text(view))
    else:
        for side, judged in coach.reviews(view).items():
            for number, shot in enumerate(judged.shots, 1):
                output.event(
                    "review_shot",
                    by=side,
                    number=number,
                    **Shot(shot.square, shot.reply).described(),
                    chance=shot.chance,
                    best=str(shot.best),
                    best_chance=shot.best_chance,
                    wasted=shot.wasted,
                )
            output.event(
                "review",
                by=side,
                shots=len(judged.shots),
                hits=judged.hits,
                expected_hits=judged.expected_hits,
                luck=judged.luck,
                message=" ".join(coach.summary(view, side, judged)),
            )
