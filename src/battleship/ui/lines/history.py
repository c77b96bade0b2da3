"""`battleship history`: each game, and the standing against each opponent."""

from battleship.store.history import History
from battleship.store.home import Home
from battleship.store.summary import GameSummary, MatchSummary
from battleship.ui.lines.output import Output
from battleship.ui.printable import printable
from battleship.ui.standings import (
    Rivalry,
    Trend,
    date_of,
    occasion_of,
    result_of,
    standings,
    trends,
)
from battleship.ui.words import count, listed

LISTED = 20
_MOST_TRENDS = 3
_CHART_HEIGHT = 4
_Numbered = tuple[int, MatchSummary, GameSummary]


def show_history(history: History, home: Home, output: Output, *, tables: bool, full: bool) -> None:
    for problem in history.skipped:
        output.error(f"Skipped: {problem}")
    games = [(number, *game) for number, game in enumerate(history.games, 1)]
    against = list(standings(history.matches).values())
    if output.as_json:
        _as_json(games, against, home, output)
    elif not games:
        output.say("No games yet. Try `battleship solo`, or `battleship host`.")
    else:
        shown = slice(None if full else -LISTED, None)
        if tables:
            _as_tables(games[shown], against[shown], output)
        else:
            _as_sentences(games[shown], against[shown], output)
        if not full and len(games) > LISTED:
            output.say(f"These are the last {LISTED} of {len(games):,} games; --all lists all.")
        _show_trends(history, output, charts=tables)
        output.say(
            f"To see a game again: battleship replay {len(games)}, or review or verify.",
            f"The records are in {home.records}",
        )


def _show_trends(history: History, output: Output, *, charts: bool) -> None:
    found = [trend for trend in trends(history.matches).values() if trend.can_be_judged]
    for trend in found[-_MOST_TRENDS:]:
        if charts:
            output.say(f"{trend.title}:")
            output.write(_chart(trend, output))
        else:
            output.say(f"{trend.title}, oldest first: {listed(trend.shots)}.")
        output.say(trend.verdict, *[""] * charts)


def _chart(trend: Trend, output: Output) -> str:
    from rich.console import Console

    from battleship.ui.widgets.chart import BarChart

    console = Console()
    with console.capture() as drawn:
        console.print(BarChart(trend.shots, _CHART_HEIGHT, output.look.ascii_only))
    return drawn.get()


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
        }
        for number, match, game in games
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


def _as_sentences(games: list[_Numbered], against: list[Rivalry], output: Output) -> None:
    output.say(
        *(
            f"{number}. {date_of(match):%Y-%m-%d}, {match.opponent}, {occasion_of(match, game)}: "
            f"{result_of(game)}, {count(game.shots, 'shot')}, {game.verdict}."
            for number, match, game in games
        ),
        *(
            f"Against {s.opponent} (key {s.fingerprint}): won {s.won}, lost {s.lost}; "
            f"streak {s.streak_in_words}; mean shots to win {s.mean_in_words}."
            for s in against
        ),
    )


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

    played = table("#", "Date", "Opponent", "Rules", "Result", "Shots", "Verdict")
    for number, match, game in games:
        played.add_row(
            cell(number),
            f"{date_of(match):%Y-%m-%d}",
            cell(match.opponent),
            cell(occasion_of(match, game)),
            cell(result_of(game), "bold" if game.result == "won" else ""),
            cell(game.shots),
            cell(game.verdict, "" if game.verdict == "verified" else "bold red"),
        )
    totals = table("Opponent", "Key", "Score", "Streak", "Shots to win")
    for s in against:
        score = f"{s.won}-{s.lost}"
        row = (s.opponent, s.fingerprint, score, s.streak_in_words, s.mean_in_words)
        totals.add_row(*map(cell, row))
    console = Console()
    with console.capture() as laid_out:
        console.print(played, totals)
    output.write(laid_out.get())
