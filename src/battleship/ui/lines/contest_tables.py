"""A contest's standings, and who beats whom, in columns and colours."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from battleship.contest.results import Score
from battleship.player import events as ev
from battleship.ui import party_words
from battleship.ui.look import Look
from battleship.ui.printable import printable
from battleship.ui.widgets.party import cut_name

_TITLES = ("Lost", "Win rate (95%)", "Shots\nto win", "Shots\nto sink", "")
_LONGEST_NAME, _LONGEST_LABEL = 18, 12
_CELL = 4
_SHOTS = "Shots to sink counts lost games too, in which the loser plays on alone."
_FORFEITS = "By forfeit counts the wins in which the opponent failed, which prove nothing."
_KEY = "Who beats whom: the percentage of games that each row won against each column."


def standings_table(scores: Sequence[Score], standings: ev.Standings, look: Look) -> str:
    frame = box.ASCII2 if look.ascii_only else box.SIMPLE_HEAD
    forfeits = any(score.won_by_forfeit for score in scores)
    # In 80 columns, the extra one takes the place of the padding.
    table = Table(box=frame, show_edge=False, padding=(0, 0 if forfeits else 1, 0, 0))
    for title in ("", "Bot", "Won", *["By\nforfeit"] * forfeits, *_TITLES):
        table.add_column(title, justify="left" if title == "Bot" else "right", overflow="fold")
    for score, player in zip(scores, standings.players, strict=True):
        name = _name(score, _LONGEST_NAME, look)
        won = score.won, *[score.won_by_forfeit or ""] * forfeits
        cells = score.place, name, *won, score.lost, party_words.win_rate(player)
        means = (f"{n:.1f}" if n else "" for n in (score.shots_to_win, score.shots_to_sink))
        note = "retired" if score.retired else "failed" if score.fault else ""
        style = "red" if note else "bold yellow" if score.place == 1 and score.won else ""
        table.add_row(*map(str, cells), *means, note, style=style)
    heading, *sentences = party_words.table(standings)
    notes = Text("\n".join([*[_FORFEITS] * forfeits, _SHOTS, *sentences[len(scores) :]]), "dim")
    return _rendered(Console(markup=False, emoji=False), Text(heading, "bold"), table, notes)


def who_beats_whom(scores: Sequence[Score], look: Look) -> str:
    console, names = Console(), [_name(score, _LONGEST_LABEL, look) for score in scores]
    return _rendered(console, Text(_KEY, "bold"), *_meetings(scores, names, console.width))


def _rendered(console: Console, *parts: Text | Table) -> str:
    with console.capture() as captured:
        console.print(Group(Text(), *parts), highlight=False)
    return captured.get()


def _name(score: Score, width: int, look: Look) -> str:
    return printable(cut_name(score.name, width), ascii_only=look.ascii_only)


def _meetings(scores: Sequence[Score], names: Sequence[str], width: int) -> Iterator[Text]:
    """The rows and columns are numbered alike. Columns that do not fit follow in another block."""
    labels = [Text(f"{number:3} {name}") for number, name in enumerate(names, 1)]
    margin = max(label.cell_len for label in labels)
    blocks = -(-len(scores) // max(1, (width - margin) // _CELL))
    across = -(-len(scores) // blocks)
    for first in range(0, len(scores), across):
        columns = scores[first : first + across]
        numbers = "".join(f"{number + 1:{_CELL}}" for number, _ in enumerate(columns, first))
        yield Text("\n" * bool(first) + " " * margin + numbers, "bold")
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
