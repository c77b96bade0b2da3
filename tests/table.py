"""Two players and the wire between them, with no I/O: for the core's tests and the vectors."""

from collections import deque
from dataclasses import replace
from random import Random

from battleship.notation.squares import parse_ship, parse_squares
from battleship.protocol import record
from battleship.protocol.commitments import Secret
from battleship.protocol.crypto import Identity
from battleship.protocol.game import State
from battleship.protocol.log import Entry, Pairing
from battleship.protocol.messages import Call, Offer, Start, UnknownRules, write_rules
from battleship.protocol.record import Heading, Person
from battleship.protocol.referee import Referee
from battleship.protocol.seat import Seat
from battleship.rules.fleet import as_fleet
from battleship.rules.ruleset import CLASSIC, First, Role, Rules

HOST, GUEST = Role.HOST, Role.GUEST
SEEDS = {HOST: bytes([1]) * 32, GUEST: bytes([2]) * 32}
IDENTITIES = {role: Identity(seed) for role, seed in SEEDS.items()}
PAIRING = Pairing(IDENTITIES[HOST].key, IDENTITIES[GUEST].key, bytes([3]) * 32, bytes([4]) * 32)

HOST_FIRST = replace(CLASSIC, first=First.HOST)
SMALL = Rules(size=5, ships=(3, 2), first=First.HOST)
NAMED = Rules(size=5, ships=(3, 3), first=First.HOST, name_hits=True)


def fleet(text):
    return as_fleet(map(parse_ship, text.split()))


def squares(text):
    return tuple(parse_squares(text))


CLASSIC_FLEET = fleet("A1-E1 A3-A6 D4-D6 H8-J8 J1-J2")
SMALL_FLEET = fleet("A1-C1 A3-A4")
NAMED_FLEET = fleet("A3-A5 A1-C1")
"""The cruiser and then the submarine, which is not the order of reading."""


class Table:
    """Nothing crosses the wire until `deliver` or `flow` is called, so any order can be set up."""

    def __init__(self, seed=0, names=(None, None)):
        self.rng = Random(seed)
        self.seats = {
            role: Seat(Referee(PAIRING), role, IDENTITIES[role], {}, name)
            for role, name in zip(Role, names, strict=True)
        }
        self.in_flight = {role: deque() for role in Role}
        self.tamper = {role: lambda message: message for role in Role}
        """What each side does to a message that it owes: None withholds it."""

    def game(self, role=HOST):
        return self.seats[role].referee.game

    def result(self, role=HOST):
        return self.seats[role].referee.result(self.game(role))

    def say(self, role, message):
        """As an honest program would, which refuses to sign an illegal move."""
        return self._send(role, self.seats[role].sign(message))

    def forge(self, role, message):
        """Sign anything at all."""
        body = self.seats[role].referee.logs.next_body(role, message)
        return self._send(role, Entry.sign(IDENTITIES[role], body))

    def _send(self, role, entry):
        self.seats[role].referee.apply(entry)
        self.in_flight[role].append(entry.signed)
        return entry

    def deliver(self, sender):
        self.seats[sender.other].receive(self.in_flight[sender].popleft())

    def pay(self, role):
        """Send one message that is owed, if any is."""
        owed = self.seats[role].owed()
        message = owed and self.tamper[role](owed)
        if message:
            (self.say if message == owed else self.forge)(role, message)
        return bool(message)

    def flow(self):
        """Deliver everything and pay everything, until a player has a decision to make."""
        busy = True
        while busy:
            busy = False
            for role in Role:
                while self.in_flight[role]:
                    self.deliver(role)
                    busy = True
                busy |= self.pay(role)
        return self

    def agree(self, rules):
        for role in Role:
            self.say(role, self.seats[role].offer(rules))
            self.flow()
        return self

    def ready(self, role, ships):
        secret = Secret.draw(self.game(role).number, ships, self.rng)
        self.seats[role].secrets[secret.game] = secret
        return self.say(role, self.seats[role].commit(secret))

    def begin(self, rules=SMALL, host=SMALL_FLEET, guest=SMALL_FLEET):
        self.agree(rules)
        self.ready(HOST, host)
        self.ready(GUEST, guest)
        return self.flow()

    @property
    def caller(self):
        return next((r for r in Role if self.seats[r].state is State.CALLING), None)

    def play(self, *calls):
        """Each call is made by whoever's turn it is, until the game ends."""
        for call in calls:
            if self.caller:
                self.say(self.caller, Call(self.game().number, squares(call)))
                self.flow()
        return self

    def random_call(self, role):
        game = self.game(role)
        chosen = self.rng.sample(game.grids[role].untried(), game.call_size(role))
        self.say(role, Call(game.number, tuple(chosen)))

    def finish(self):
        while self.flow().caller:
            self.random_call(self.caller)
        return self

    def record(self, role=HOST, names=("Ada", "Bob")):
        people = (Person(name, False) for name in names)
        heading = Heading(PAIRING, *people, role, 1_800_000_000)
        return record.encode(heading, self.seats[role].referee.logs)


def on_later_rules():
    """A record in which a game starts on a rule that this release does not know."""
    table = Table()
    offer = table.forge(GUEST, Offer(1, UnknownRules("", write_rules(SMALL) | {"mines": 2})))
    table.deliver(GUEST)
    logs = table.seats[HOST].referee.logs
    logs.append(Entry.sign(IDENTITIES[HOST], logs.next_body(HOST, Start(1, offer.hash))))
    return table.record()
