"""A real match: Ada at the full screen, against Bob in a process of his own."""

from contextlib import contextmanager

from tests.ui.emulator import ENTER, HOST, PROGRAM, Emulator, Opponent
from tests.ui.fake_match import OURS, THEIRS

WINNING = [str(square) for ship in THEIRS for square in ship.squares]
HARMLESS = [f"{column}{row}" for column in "AF" for row in range(3, 11)] + ["G10"]
"""Calls for Bob that miss Ada's usual fleet."""


def fleet_file(path, fleet):
    path.write_text("".join(f"{ship}\n" for ship in fleet))
    return path


def hosting(folder, *options, **terminal):
    command = [PROGRAM, *HOST, "--name", "Ada", "--first", "host", *options]
    return Emulator(command, folder / "ada", **terminal)


def joining(folder, ada, name="Bob"):
    address = ada.see(r"battleship join (\S+)")[1]
    fleet = fleet_file(folder / "theirs", THEIRS)
    return Opponent(["join", address, "--name", name, "--fleet", fleet, "--yes"], folder / "bob")


@contextmanager
def as_guest(folder, *options, **terminal):
    with Opponent([*HOST, "--name", "Bob", *options], folder / "bob") as bob:
        address = f"127.0.0.1:{bob.hear('listening')['port']}"
        with Emulator(
            [PROGRAM, "join", address, "--name", "Ada"], folder / "ada", **terminal
        ) as ada:
            yield ada, bob


@contextmanager
def at_first_turn(folder, *options, opponent="Bob", **terminal):
    fleet = fleet_file(folder / "ours", OURS)
    with (
        hosting(folder, "--fleet", fleet, *options, **terminal) as ada,
        joining(folder, ada, opponent) as bob,
    ):
        ada.see("YOUR TURN")
        yield ada, bob


def exchange(ada, bob, ours, theirs, call=None):
    """One call each, unless Ada's wins. `call` makes hers, if it is not to be typed."""
    (call or (lambda square: ada.type(square + ENTER)))(ours)
    bob.hear("shot", by="opponent", square=ours)
    if theirs:
        bob.send(theirs)
        ada.see(rf"YOUR TURN(?s:.*) calls {theirs}:")


def win(ada, bob, call=None):
    for ours, theirs in zip(WINNING, [*HARMLESS[: len(WINNING) - 1], None], strict=True):
        exchange(ada, bob, ours, theirs, call)
    ada.see("VERIFIED(?s:.*)YOU WIN")
