"""`battleship history`: each game, and the standing against each opponent."""

from collections import defaultdict
from datetime import UTC, datetime
from itertools import takewhile
from typing import NamedTuple

from battleship.store.history import History
from battleship.store.home import Home
from battleship.store.summary import GameSummary, MatchSummary
from battleship.ui.lines.output import Output
from battleship.ui.text import count, printable

LISTED = 20
_Numbered = tuple[int, MatchSummary, GameSummary]


class Standing(NamedTuple):
    """Our record against one opponent."""

    opponent: str
    fingerprint: str
    won: int
    lost: int
    streak: int
    """Wins in a row or, if negative, losses."""
    mean_shots: float | None
    """Over the games that we won by sinking the fleet."""

    @property
    def streak_in_words(self) -> str:
        return f"{'won' if self.streak > 0 else 'lost'} {abs(self.streak)}" if self.streak else "-"

    @property
    def mean_in_words(self) -> str:
        return "-" if self.mean_shots is None else f"{self.mean_shots:.1f}"


def standings(matches: list[MatchSummary]) -> list[Standing]:
    """The most recent opponent last. Only players who share our key are told apart by name."""
    against: defaultdict[tuple[str, str], list[MatchSummary]] = defaultdict(list)
    for match in matches:
        who = (match.opponent_key, match.opponent if match.shared_key else "")
        against[who] = against.pop(who, [])
        against[who].append(match)
    return [_standing(played) for played in against.values()]


def _standing(matches: list[MatchSummary]) -> Standing:
    decided = [game for match in matches for game in match.games if game.result in ("won", "lost")]
    won = [game for game in decided if game.result == "won"]
    run = len(list(takewhile(lambda game: game.result == decided[-1].result, reversed(decided))))
    shots = [game.shots for game in won if game.reason == "sunk"]
    return Standing(
        matches[-1].opponent,
        matches[-1].opponent_key,
        won=len(won),
        lost=len(decided) - len(won),
        streak=run if decided and decided[-1].result == "won" else -run,
        mean_shots=round(sum(shots) / len(shots), 2) if shots else None,
    )


def show_history(history: History, home: Home, output: Output, *, tables: bool, full: bool) -> None:
    for problem in history.skipped:
        output.error(f"Skipped: {problem}")
    games = [(number, *game) for number, game in enumerate(history.games, 1)]
    against = standings(history.matches)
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
        output.say(
            f"To see a game again: battleship replay {len(games)}, or review or verify.",
            f"The records are in {home.records}",
        )


def _date(match: MatchSummary) -> datetime:
    began = datetime.fromtimestamp(match.began, UTC)
    try:
        return began.astimezone()
    except OSError:  # Windows has no local time before 1970, and a clock that was reset is near it
        return began


def _as_json(games: list[_Numbered], against: list[Standing], home: Home, output: Output) -> None:
    folder = str(home.records / "_")[:-1]
    output.events(
        {
            "event": "game",
            "number": number,
            "date": _date(match).isoformat(),
            "opponent": match.opponent,
            "fingerprint": match.opponent_key,
            "game": game.number,
            "rules": game.rules,
            "result": game.result,
            "verdict": game.verdict,
            "shots": game.shots,
            "record": folder + match.file,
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


def _as_sentences(games: list[_Numbered], against: list[Standing], output: Output) -> None:
    output.say(
        *(
            f"{number}. {_date(match):%Y-%m-%d}, {match.opponent}, {game.rules}: {game.result}, "
            f"{count(game.shots, 'shot')}, {game.verdict}."
            for number, match, game in games
        ),
        *(
            f"Against {s.opponent} (key {s.fingerprint}): won {s.won}, lost {s.lost}; "
            f"streak {s.streak_in_words}; mean shots to win {s.mean_in_words}."
            for s in against
        ),
    )


def _as_tables(games: list[_Numbered], against: list[Standing], output: Output) -> None:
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
            f"{_date(match):%Y-%m-%d}",
            cell(match.opponent),
            cell(game.rules),
            cell(game.result, "bold" if game.result == "won" else ""),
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
