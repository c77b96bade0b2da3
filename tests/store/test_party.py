import shutil
from pathlib import Path
from random import Random

from battleship.party.league import read_past
from battleship.party.party import Party
from battleship.rules.ruleset import Rules
from battleship.store.home import Home
from battleship.store.party import PartyFolder
from battleship.store.party_format import PartySettings


def test_a_party_that_was_stored_in_format_1_opens_whole(tmp_path):
    """Its files are a real organiser's, copied in the middle of a contest."""
    shutil.copytree(Path(__file__).parent / "party-format-1", tmp_path / "old")
    settings = PartySettings(Rules(5, (3,)), 100, 3, players=4, bots=("hard", "normal"))
    folder = PartyFolder.reopen(Home(tmp_path / "old"), settings)
    party = Party(folder, Random(0), lambda: 0, attended=False, stays=False)
    folder.close()
    found = {row.name: (row.won, row.lost) for row in party.standings()[0].players}
    entries = sorted(len(list(t.referee.logs.interleaved())) for t in party.tables.values())
    computers = {"Computer (hard)": (7, 5), "Computer (normal)": (5, 7)}
    assert found == computers | {"Crashes": (3, 1), "Hangs": (1, 3)}
    assert (entries, folder.reached.port) == ([0, 5], 17556)


def test_a_room_that_was_stored_in_format_2_opens_whole(tmp_path):
    """It has had two tournaments, in two seasons, and two friendly matches are under way."""
    shutil.copytree(
        Path(__file__).parent / "party-format-2", tmp_path / "old", copy_function=shutil.copy
    )
    home = Home(tmp_path / "old")
    folder = PartyFolder.reopen(home, PartySettings(Rules(5, (3, 2))), stays=True)
    party = Party(folder, Random(0), lambda: 0, attended=False, stays=True)
    folder.close()
    assert party.ledger.settings == PartySettings(Rules(6, (3, 2)), 2, 30, 300)
    assert {p.person.name: (p.removed, len(p.runs), p.untold) for p in party.players.values()} == {
        "Ada": (False, 1, None),
        "Bob": (False, 2, None),
        "Cy": (True, 1, None),
        "Eve": (False, 1, None),
    }
    matches = [(t.level, t.friendly.best_of, t.in_play) for t in party.tables.values()]
    assert matches == [("easy", 3, True), (None, 1, True)]
    past = [(each.season, each.table.players[0].name) for each in read_past(home).tournaments]
    assert past == [(1, "Bob"), (2, "Ada")]
