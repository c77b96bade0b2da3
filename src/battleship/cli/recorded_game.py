"""`verify`, `replay` and `review`: each runs the referee over a record, and shows what it finds."""

import argparse
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from battleship.cli.arguments import UsageError
from battleship.cli.history import catch_up, whole_history, working
from battleship.cli.verify import show_verdicts
from battleship.match.narration import retell
from battleship.player import events as ev
from battleship.player.events import Event, ExitStatus
from battleship.player.view import View
from battleship.protocol.game import Game
from battleship.protocol.record import Record
from battleship.rules.ruleset import Role
from battleship.rules.shots import Shot
from battleship.store import records
from battleship.store.files import StoreError, reason, typed_path
from battleship.store.history import read_history
from battleship.store.home import Home
from battleship.ui.lines.output import Output

if TYPE_CHECKING:
    from battleship.ui.review_words import Study
    from battleship.ui.terminal.display import Page


def run_on_record(
    args: argparse.Namespace, home: Home, output: Output, *, screen: bool
) -> ExitStatus:
    path, number = _find(args, home, output) if args.record is not None else (None, None)
    if path is None:
        catch_up(args, home, output)
    with working("Checking the record", args, output):
        if path is None:
            path, match = _newest(home, args.game)
        elif args.command == "verify":
            match = _load_to_verify(path, output)
        else:
            match = records.load_game(home, path, args.game or number)
    if args.command == "verify":
        return show_verdicts(match, home, output)
    game = _game(match, args.game or number, path)
    if args.command == "review" and not game.played:
        raise StoreError("No shot was fired in that game.\n`battleship history` lists the others.")
    role = Role(args.side) if args.side else match.heading.role
    if args.command == "review":
        _review(*_for_review(match, game, role, path, home), args, output, screen=screen)
        return ExitStatus.DONE
    told = retell(match, game, role, str(path))
    if args.svg:
        _save_picture(_folded(told), typed_path(args.svg), output)
    elif screen:
        from battleship.ui.pages.replay import ReplayPage
        from battleship.ui.pages.window import show_page

        tellings = {role: told, role.other: retell(match, game, role.other)}
        show_page(output.look, ReplayPage(tellings, role, animate=output.look.animate))
    else:
        _print_moves(told, output)
    return ExitStatus.DONE


def history_page(home: Home, *, animate: bool) -> "Page":
    """The menu's page of past games. What it is given here, it calls off the event loop."""
    from battleship.player.judging import Judgements
    from battleship.ui.pages.history import HistoryPage, Opener
    from battleship.ui.pages.replay import ReplayPage
    from battleship.ui.pages.review import ReviewPage

    def open_game(file: str, number: int) -> Opener:
        path = home.records / file
        match = records.load_game(home, path, number)
        if number > match.referee.count:
            raise StoreError(f"{path} no longer holds that game.")
        game, role = match.referee.numbered(number), match.heading.role
        tellings = {side: retell(match, game, side, str(path)) for side in Role}
        view, owner = _for_review(match, game, role, path, home)
        return Opener(
            lambda: ReplayPage(tellings, role, "back", animate=animate),
            lambda: ReviewPage(view, owner),
        )

    return HistoryPage(lambda report: read_history(home, report), Judgements(home), open_game)


def _for_review(
    match: Record, game: Game, role: Role, path: Path, home: Home
) -> tuple[View, Home | None]:
    """That role's view, and the state folder if the game was its player's.

    Hints are in no record, so they are known only while the journal is here and can be read.
    """
    from battleship.store import journal

    try:
        saved = journal.read(home.journal(match.heading.pairing.id, role))
    except StoreError:
        saved = None
    ours = saved is not None or (path.parent == home.records and role is match.heading.role)
    hinted = saved.hinted[game.number] if saved else ()
    return _folded(retell(match, game, role, str(path), hinted)), home if ours else None


def _find(args: argparse.Namespace, home: Home, output: Output) -> tuple[Path, int | None]:
    """A record and perhaps one of its games: by path, or by number in the history."""
    given, path = args.record, typed_path(args.record)
    if re.fullmatch("[0-9]{1,9}", given) and not path.exists():
        games = whole_history(args, home, output).games
        if not 1 <= int(given) <= len(games):
            raise StoreError(f"There is no game {given}.\n`battleship history` lists them.")
        match, game = games[int(given) - 1]
        return home.records / match.file, game.number
    # The end screen may have had room for the name only.
    if path.name == given and not os.path.lexists(path):
        catch_up(args, home, output)
        return next((ours for ours in records.newest_first(home) if ours.name == given), path), None
    return path, None


def _newest(home: Home, number: int | None) -> tuple[Path, Record]:
    """A game that was left while placing is not the one that anybody wants to see again."""
    fallback = None
    for path in records.newest_first(home):
        match = records.load_game(home, path, number)
        if any(game.played for game in match.referee.games):
            return path, match
        fallback = fallback or (path, match)
    if fallback is None:
        raise StoreError(f"There is no record in {home.records}.\nPlay a game, or name a record.")
    return fallback


def _load_to_verify(path: Path, output: Output) -> Record:
    try:
        return records.load(path)
    except records.AlteredRecord as error:
        if output.as_json:
            output.event("verdict", game=None, verdict="altered", message=str(error))
        raise


def _game(match: Record, number: int | None, path: Path) -> Game:
    referee = match.referee
    if referee.game is None:
        raise StoreError(f"No game was played in {path}.")
    if number and number > referee.count:
        raise UsageError(f"{path} has no game {number}.\nGive --game from 1 to {referee.count}.")
    if number:
        return referee.numbered(number)
    return next((game for game in reversed(referee.games) if game.played), referee.game)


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


def _review(
    view: View, home: Home | None, args: argparse.Namespace, output: Output, *, screen: bool
) -> None:
    from battleship.ui import review_words

    if screen:
        from battleship.ui.pages.review import ReviewPage
        from battleship.ui.pages.window import show_page

        show_page(output.look, ReviewPage(view, home, way_out="quit"))
        return
    with working("Reviewing", args, output) as report:
        for done, study in enumerate(review_words.studying(view, home)):  # noqa: B007
            report("Reviewing", done, len(view.shots))
    assert study
    if output.as_json:
        review_as_json(view, study, output)
    else:
        output.say(f"Game {view.game} against {view.opponent}.", *review_words.as_text(view, study))


def review_as_json(view: View, study: "Study", output: Output) -> None:
    from battleship.ui import review_words

    output.event(
        "coaching",
        message=study.headline,
        lessons=[
            {
                "fault": lesson.fault.value,
                "times": lesson.times,
                "shots": lesson.shots,
                "message": lesson.text,
                "advice": lesson.advice,
            }
            for lesson in study.lessons
        ],
        concealment=study.placement.concealment if study.placement else None,
        placement=study.of_placement or None,
        learnt=study.learnt,
    )
    for side, judged in study.reviews.items():
        hinted = review_words.hinted(view, side)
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
                sound=shot.sound,
                hinted=hinted[number - 1],
            )
        output.event(
            "review",
            by=side,
            shots=len(judged.shots),
            hits=judged.hits,
            expected_hits=judged.expected_hits,
            luck=judged.luck,
            sound=judged.sound_calls,
            hinted=sum(hinted),
            message=" ".join(review_words.summary(view, side, judged)),
        )
