"""What is said of a sinking, and of a last ship."""

from battleship.player import events as ev
from battleship.player.events import Score, Side
from battleship.player.view import View
from battleship.rules.ruleset import CLASSIC, PRESETS, Role
from battleship.rules.shots import MISS, Hit, Sunk
from battleship.rules.square import Ship, Square
from battleship.ui import words


def sinkings(lengths, by=Side.YOU, rules=CLASSIC):
    """A view in which these lengths were sunk in turn. Our ship N starts in row N."""
    view = View()
    view.apply(ev.Connected("Bob", False, False, Role.HOST, "", "Ann"))
    view.apply(ev.Started(1, rules, Score(), hints=False))
    ships = (Ship.at(Square(0, row), n, vertical=False) for row, n in enumerate(rules.ships))
    view.apply(ev.FleetFixed(tuple(ships)))
    for row, length in enumerate(lengths):
        view.apply(ev.Landed(row + 1, by, Square(0, row), Sunk(length)))
    return view


def announced(view):
    return [words.sinking(shot, view) for shot in view.shots]


def test_a_sinking_is_named_only_where_the_length_settles_it():
    assert announced(sinkings([2, 3, 3])) == [
        "You sank Bob's destroyer!",
        "You sank Bob's cruiser or submarine!",
        "You sank Bob's other ship of length 3!",
    ]
    assert announced(sinkings([2, 2, 2], rules=PRESETS["russian"]))[1:] == [
        "You sank Bob's ship of length 2!",
        "You sank Bob's last ship of length 2!",
    ]


def test_our_own_sunk_ship_is_always_named():
    assert announced(sinkings([5, 4, 3], Side.OPPONENT))[2] == "Bob sank your cruiser!"


def test_a_last_ship_is_announced_once_by_the_shot_that_leaves_it():
    for by, warning in [
        (Side.YOU, "Bob is down to one last ship."),
        (Side.OPPONENT, "You are down to your last ship."),
    ]:
        view = sinkings(CLASSIC.ships, by)
        assert [words.last_ship(s, view) for s in view.shots] == [None, None, None, warning, None]
        assert words.sentence(view.shots[3], view).endswith(warning)


def test_where_hits_name_the_ship_so_do_the_sentences():
    view = sinkings([], rules=PRESETS["hasbro"])
    for row, reply in enumerate([MISS, Hit(0), Sunk(3, 3)]):
        view.apply(ev.Landed(row + 1, Side.YOU, Square(0, row), reply))
    assert words.sentence(view.shots[1], view) == "You call A2: hit, their carrier."
    assert announced(view)[2] == "You sank Bob's submarine!"
    assert words.salvo(view.shots, view) == (
        "Your salvo: sank their submarine at A3; hit their carrier at A2; missed A1."
    )
