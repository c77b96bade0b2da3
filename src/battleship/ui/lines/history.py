"""`battleship history`: each game, the standing against each opponent, and our progress."""

from collections.abc import Callable

from battleship.coach.progress import Habit, Judged, share
from battleship.store.history import History, Played
from battleship.store.home import Home
from battleship.store.summary import GameSummary, MatchSummary
from battleship.ui.lines.output import Output
from battleship.ui.printable import printable
from battleship.ui.progress_words import Progress, soundness
from battleship.ui.rivalries import (
    Rivalry,
    by_opponent,
    date_of,
    doubt_of,
    is_given_up,
    occasion_of,
    result_of,
)
from battleship.ui.words import count, listed

LISTED = 20
_MOST_TRENDS = 3
_CHART_HEIGHT = 4
_Numbered = tuple[int, MatchSummary, GameSummary, Judged | None]


def show_history(
    history: History,
    judged: Callable[[Played], Judged | None],
    home: Home,
    output: Output,
    *,
    tables: bool,
    full: bool,
) -> None:
    for problem in history.skipped:
        output.error(f"Skipped: {problem}")
    played, shown = history.games, slice(None if full or output.as_json else -LISTED, None)
    games = [(n, *one, judged(one)) for n, one in list(enumerate(played, 1))[shown]]
    against = list(by_opponent(history.matches).values())[shown]
    progress = _latest_progress(played, judged)
    if output.as_json:
        _as_json(games, against, home, output)
        _progress_as_json(progress, output)
    elif not games:
        organiser = home.parties.exists()
        advice = (
            "of your own." if organiser else "yet. Try `battleship solo`, or `battleship host`."
        )
        output.say(f"No games {advice}")
    else:
        (_as_tables if tables else _as_sentences)(games, against, output)
        if len(games) < len(played):
            output.say(f"These are the last {LISTED} of {len(played):,} games; --all lists all.")
        for one in progress:
            _show_progress(one, output, charts=tables)
        *_, last = max((game.shots > 0, game.result != "unfinished", n) for n, _, game, _ in games)
        output.say(f"To see a game again: battleship replay {last}, or review or verify.")
        if full:
            output.say(f"The records are in {home.records}")


def _latest_progress(
    played: list[Played], judged: Callable[[Played], Judged | None]
) -> list[Progress]:
    """For the rules that were played last, after any others of late that have a trend."""
    titles = dict.fromkeys(game.rules for _, game in reversed(played[-LISTED:]))
    found = [Progress.of(played, judged, rules) for rules in titles]
    telling = [one for one in found if one.played] or found
    return [*telling[:1], *(one for one in telling[1:] if one.direction)][:_MOST_TRENDS][::-1]


def _show_progress(progress: Progress, output: Output, *, charts: bool) -> None:
    if progress.played and charts:
        output.say("", f"{progress.title}:")
        output.write(_chart(progress, output))
    elif progress.played:
        output.say(f"{progress.title}: {listed(f'{n}%' for n in progress.percentages)}.")
    output.say(*progress.sentences(), *[""] * charts)


def _chart(progress: Progress, output: Output) -> str:
    from rich.console import Console

    from battleship.ui.widgets.chart import BarChart

    console = Console()
    with console.capture() as drawn:
        console.print(BarChart(progress.percentages, _CHART_HEIGHT, output.look.ascii_only))
    return drawn.get()


def _progress_as_json(progress: list[Progress], output: Output) -> None:
    def fault(habit: Habit | None) -> str | None:
        return habit.fault.value if habit else None

    for one in progress:
        output.event(
            "progress",
            rules=one.rules,
            shares=[round(share([game]), 3) for game in one.trend.games],
            trend=one.direction,
            recurring=fault(one.trend.recurring),
            gone=fault(one.trend.gone),
            next_level=one.next_level,
            message=" ".join(one.sentences()),
        )


def _as_json(games: list[_Numbered], against: list[Rivalry], home: Home, output: Output) -> None:
    folder = str(home.records / "_")[:-1]
    output.events(
        {
            "event": "game",
            "number": number,
            "date": date_of(match).isoformat(),
            "opponent": match.opponent,
            "fingerprint": match.opponent_key,
            "game": game.number,
            "rules": game.rules,
            "result": game.result,
            "verdict": game.verdict,
            "shots": game.shots,
            "record": folder + match.file,
            "reason": game.reason,
            "party_game": match.party_game,
            "given_up": is_given_up(match, game),
            "own_calls": judged.calls if judged else None,
            "sound_calls": judged.sound if judged else None,
        }
        for number, match, game, judged in games
    )
    output.events(
        {
            "event": "opponent",
            "opponent": standing.opponent,
            "fingerprint": standing.fingerprint,
            "won": standing.won,
            "lost": standing.lost,
            "streak": standing.streak,
            "mean_shots": standing.mean_shots,
        }
        for standing in against
    )


def _named(match: MatchSummary, against: list[Rivalry]) -> str:
    """The opponent, with the start of their key if another has that name, and any later name."""
    is_shared = any(one.shown_key == match.opponent_key for one in against)
    now = [one.opponent for one in against if one.fingerprint == match.opponent_key]
    later = f" (later {now[0]})" if now and match.opponent not in now else ""
    return match.opponent + f" (key {match.opponent_key[:4]})" * is_shared + later


def _as_sentences(games: list[_Numbered], against: list[Rivalry], output: Output) -> None:
    output.say(
        *(
            f"{number}. {date_of(match):%Y-%m-%d}, {_named(match, against)}, "
            f"{occasion_of(match, game)}: "
            f"{result_of(match, game)}, {count(game.shots, 'shot')}"
            f"{f', {game.verdict}' * (game.verdict != game.result)}."
            f"{_of_calls(game, judged)}"
            for number, match, game, judged in games
        ),
        *(
            f"Against {s.opponent}{f' (key {s.shown_key})' * bool(s.shown_key)}: "
            f"won {s.won}, lost {s.lost}; "
            f"streak {s.streak_in_words}; mean shots to win {s.mean_in_words}"
            f"{', counting only fleets that you sank' * bool(s.mean_shots)}."
            for s in against
        ),
    )


def _of_calls(game: GameSummary, judged: Judged | None) -> str:
    if not judged:
        return ""
    if not judged.calls:
        return " The computer chose every call."
    hinted = game.shots - judged.calls
    left_out = f", leaving out {hinted} that the computer chose" * bool(hinted)
    return f" {soundness(judged)} sound{left_out}."


def _as_tables(games: list[_Numbered], against: list[Rivalry], output: Output) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    ascii_only = output.look.ascii_only

    def table(*headings: str) -> Table:
        made = Table(box=box.ASCII2 if ascii_only else box.SIMPLE_HEAD, padding=(0, 1, 0, 0))
        for heading in headings:
            made.add_column(heading, overflow="fold")
        return made

    def cell(value: object, style: str = "") -> Text:
        return Text(printable(str(value), ascii_only=ascii_only), style)

    played = table("#", "Date", "Opponent", "Rules", "Result", "Shots", "Sound")
    for number, match, game, judged in games:
        result = cell(result_of(match, game), "bold" if game.result == "won" else "")
        if doubt := doubt_of(game):
            result.append(f" ({doubt})", "bold red")
        played.add_row(
            cell(number),
            f"{date_of(match):%Y-%m-%d}",
            cell(_named(match, against)),
            cell(occasion_of(match, game)),
            result,
            cell(game.shots),
            soundness(judged),
        )
    totals = table(
        "Opponent", "Score", "Streak", "Shots to win", "Key" * any(s.shown_key for s in against)
    )
    for s in against:
        score = f"{s.won}-{s.lost}"
        row = (s.opponent, score, s.streak_in_words, s.mean_in_words, s.shown_key)
        totals.add_row(*map(cell, row))
    console = Console()
    with console.capture() as laid_out:
        console.print(played, totals)
    output.write(laid_out.get())
