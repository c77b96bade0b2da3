"""A contest's standings, and who beats whom, in columns and colours."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from battleship.contest.results import Score
from battleship.player import events as ev
from battleship.ui import party_words
from battleship.ui.look import Look
from battleship.ui.printable import printable
from battleship.ui.widgets.party import cut_name

_LONGEST_NAME = 22
_CELL = 4
_SHOTS = "Shots to sink is the mean over all games: a loser plays on until it has sunk the fleet."
_KEY = "Who beats whom: the percentage of games that each row won against each column."


def drawn(scores: Sequence[Score], standings: ev.Standings, look: Look) -> str:
    console = Console(highlight=False, markup=False, emoji=False)
    names = [printable(cut_name(s.name, _LONGEST_NAME), ascii_only=look.ascii_only) for s in scores]
    heading, *sentences = party_words.table(standings)
    with console.capture() as captured:
        console.print(f"\n{heading}", style="bold")
        console.print(_standings(scores, standings.players, names, look))
        console.print(_SHOTS, *sentences[len(scores) :], style="dim")
        if len(scores) > 2:
            console.print(f"\n{_KEY}", *_meetings(scores, names, console.width), sep="\n")
    return captured.get()


def _standings(
    scores: Sequence[Score], players: Sequence[ev.Standing], names: Sequence[str], look: Look
) -> Table:
    frame = box.ASCII2 if look.ascii_only else box.SIMPLE_HEAD
    table = Table(box=frame, show_edge=False, padding=(0, 1, 0, 0))
    for title in ("", "Bot", "Won", "Lost", "Win rate (95%)", "Shots\nto win", "Shots\nto sink"):
        table.add_column(title, justify="left" if title == "Bot" else "right", overflow="fold")
    for score, player, name in zip(scores, players, names, strict=True):
        means = (
            f"{mean:.1f}" if mean else "" for mean in (score.shots_to_win, score.shots_to_sink)
        )
        cells = score.place, name, score.won, score.lost, party_words.win_rate(player), *means
        style = "red" if score.fault else "bold yellow" if score.place == 1 and score.won else ""
        table.add_row(*map(str, cells), style=style)
    return table


def _meetings(scores: Sequence[Score], names: Sequence[str], width: int) -> Iterator[Text]:
    """The rows and columns are numbered alike. Columns that do not fit follow in another block."""
    labels = [Text(f"{number:3} {name}") for number, name in enumerate(names, 1)]
    margin = max(label.cell_len for label in labels)
    blocks = -(-len(scores) // max(1, (width - margin) // _CELL))
    across = -(-len(scores) // blocks)
    for first in range(0, len(scores), across):
        columns = scores[first : first + across]
        numbers = "".join(f"{number + 1:{_CELL}}" for number, _ in enumerate(columns, first))
        yield Text("\n" + " " * margin + numbers, "bold")
        for label, score in zip(labels, scores, strict=True):
            padding = " " * (margin - label.cell_len)
            yield Text.assemble(label, padding, *(_cell(score, other) for other in columns))


def _cell(score: Score, other: Score) -> tuple[str, str]:
    won, lost = score.wins_over.get(other.name, 0), other.wins_over.get(score.name, 0)
    if not won + lost:
        return f"{'-':>{_CELL}}", "dim"
    low, high = party_words.win_interval(won, won + lost)
    # Only a lead that luck is unlikely to explain is coloured.
    return f"{100 * won / (won + lost):{_CELL}.0f}", "green" * (low > 0.5) or "red" * (high < 0.5)
