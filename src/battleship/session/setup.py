"""What a player brings to every match in one run of the program."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random

from battleship.match.match_store import MatchStore
from battleship.match.options import Options
from battleship.net.handshake import Me
from battleship.net.link import WaitForRoom, always_room
from battleship.player.commands import Rejection, Why
from battleship.player.events import Event, Renamed, Side
from battleship.protocol.crypto import Identity
from battleship.protocol.limits import NAME_BYTES
from battleship.protocol.record import Person
from battleship.rules.ruleset import Role
from battleship.store.home import Home


@dataclass(frozen=True, slots=True)
class Setup:
    """A player's role, choices, identity and stored matches, and the way to tell them things."""

    role: Role
    options: Options
    me: Me
    store: MatchStore
    show: Callable[[Event], None]
    wait_for_room: WaitForRoom

    @classmethod
    def load(
        cls,
        role: Role,
        options: Options,
        home: Home,
        rng: Random,
        show: Callable[[Event], None],
        wait_for_room: WaitForRoom = always_room,
    ) -> "Setup":
        """Raises `StoreError`."""
        try:
            identity, unstorable = Identity(home.identity()), None
        except OSError as error:
            identity, unstorable = Identity(os.urandom(32)), error
        store = MatchStore(home, role, identity, options, show)
        if unstorable:
            store.warn_unsaved(unstorable)
        me = Me(identity, Person(options.name, options.bot), rng)
        return cls(role, options, me, store, show, wait_for_room)

    def rename(self, name: str) -> None:
        """For each connection and match from now on, and for later runs. Raises `Rejection`."""
        data = name.encode(errors="replace")
        if len(data) > NAME_BYTES:
            raise Rejection(Why.TOO_LONG, f"A name is at most {NAME_BYTES} bytes long.")
        self.store.name = name = data.decode()
        self.me.person = replace(self.me.person, name=name)
        unsaved = (
            "" if self.store.home.remember(name=name) else " It cannot be saved for next time."
        )
        self.show(Renamed(f"You now play as {name}.{unsaved}", who=Side.YOU, name=name))

    def taking(self, role: Role, options: Options) -> "Setup":
        """The same player, in a match on other terms."""
        options = replace(options, name=self.me.person.name)
        store = MatchStore(self.store.home, role, self.me.identity, options, self.show)
        return replace(self, role=role, options=options, store=store)
