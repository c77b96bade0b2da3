"""A board is a rich renderable, which needs none of the rest of the screen."""

import io

import pytest
from rich.console import Console

from battleship.player.events import Side
from battleship.ui.widgets.board import final_boards
from tests.ui.fake_match import FakeMatch, game_over


@pytest.mark.parametrize(("encoding", "water"), [("utf-8", "·"), ("ascii", ".")])
def test_any_console_prints_a_board_and_its_owners_name_stays_text(encoding, water):
    match = FakeMatch().playing(opponent="[b]\x1b[2J").shoot(Side.YOU, "B2 J1").tell(game_over())
    console = Console(file=io.TextIOWrapper(io.BytesIO(), encoding), force_terminal=False)
    with console.capture() as printed:
        console.print(final_boards(match.view)[Side.OPPONENT])
    lines = printed.get().splitlines()
    title, letters, *_, tally, sank = lines
    assert title.strip() == "[b]?[2J's fleet"
    assert letters.split() == list("ABCDEFGHIJ")
    row = [lines[3][x : x + 3].strip(" ▄▀►>") for x in range(0, 33, 3)]
    assert row == ["2", water, "CX", *"CCCC", *water * 4]
    assert [sank.strip(), tally.strip()] == ["50%, best streak 1", "Ada hit 1 of 2"]
