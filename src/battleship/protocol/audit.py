"""The verdict on a finished game: both players' reveals, held against everything they signed."""

from battleship.protocol.game import COPIED, Game, answered, copies
from battleship.protocol.outcome import Lie, Offence, Reason, Result, Verdict
from battleship.rules.fleet import Fleet, Incomplete, Misplaced, as_fleet, check_fleet, ship_names
from battleship.rules.ruleset import Role
from battleship.rules.shots import Reply, Sunk, named_ship
from battleship.rules.square import Square
from battleship.rules.turns import Target


def audit(game: Game) -> Result:
    """The result of a game that is over, as its entries stand. A late reveal can change it."""
    lies = {role: lie for role in Role if (lie := _first_lie(game, role))}
    withheld = tuple(role for role in Role if role in game.ready and role not in game.reveals)
    if lies:
        reason, verdict, losers = Reason.CHEATED, Verdict.CHEATED, set(lies)
    else:
        verdict = Verdict.UNVERIFIED if withheld else Verdict.VERIFIED
        reason = Reason.SUNK if game.sunk else Reason.RESIGNED
        losers = {game.sunk} if game.sunk else game.resigned
    winner = next((role for role in Role if role not in losers and role not in withheld), None)
    return Result(winner, reason, verdict, lies, withheld)


def _first_lie(game: Game, role: Role) -> Lie | None:
    # A lie that is caught in play ends the game, so whatever the reveal exposes came no later.
    return _exposed(game, role) or game.caught.get(role) or game.forked.get(role)


def _exposed(game: Game, role: Role) -> Lie | None:
    if role not in game.reveals:
        return None
    ready, reveal = game.ready[role].message, game.reveals[role].message
    if game.binding.fleet(role, reveal.salt, reveal.ships) != ready.fleet:
        theirs = game.ready.get(role.other)
        if theirs and copies(ready, theirs.message):
            return COPIED
        return Lie(Offence.BROKEN_COMMITMENT, "the fleet shown is not the fleet committed to")
    fleet = as_fleet(reveal.ships)
    try:
        check_fleet(game.rules, fleet)
    except (Misplaced, Incomplete) as error:
        return Lie(Offence.ILLEGAL_FLEET, f"the fleet was illegal: {error}")
    return _false_reply(game, role, fleet)


def _false_reply(game: Game, role: Role, fleet: Fleet) -> Lie | None:
    target = Target(fleet, game.rules)
    called: set[Square] = set()
    for number, shot in enumerate(game.played, 1):
        if shot.by is role:
            continue
        true = target.reply(shot.square, called)
        if shot.reply != true:
            truth = _truth(game, fleet, shot.square, shot.reply, true)
            return Lie(Offence.FALSE_REPLY, answered(game.rules, number, shot, truth))
        called.add(shot.square)
    return None


def _truth(game: Game, fleet: Fleet, square: Square, said: Reply, true: Reply) -> str:
    for ship, (_, name) in zip(fleet, ship_names(game.rules.ships), strict=True):
        if not ship.covers(square):
            continue
        if named_ship(game.rules, said) not in (None, named_ship(game.rules, true)):
            return f"that is the wrong ship: the {name} lies on {ship}"
        if isinstance(true, Sunk):
            return f"it sank the {name} on {ship}, of length {ship.length}"
        if isinstance(said, Sunk):
            return f"the {name} on {ship} was still afloat"
        return f"the {name} lies on {ship}"
    return "no ship lies there"
