"""What keeps a party reachable: its ports and its advert, and a machine that stays awake."""

import contextlib
import logging
import threading
from collections.abc import Iterator

import trio

from battleship.party.organiser import Organiser
from battleship.rules.ruleset import Rules
from battleship.session.entrance import ADDRESS_CHECK_SECONDS, Entrance
from battleship.store.home import Home
from battleship.store.party_format import Reached

_log = logging.getLogger(__name__)


async def let_in(organiser: Organiser, entrance: Entrance, home: Home) -> None:
    party, guard, noted = organiser.party, organiser.guard, organiser.party.folder.reached

    async def pause() -> None:
        """Store the ports and code, for the same command, and follow a change of rules."""
        nonlocal noted
        web, code = entrance.web.number if entrance.web else 0, guard.code if guard else ""
        if (reached := Reached(entrance.port.number, web, code)) != noted:
            with contextlib.suppress(OSError):  # it is tried again, and the party reports its own
                party.folder.note(reached)
                noted = reached
        await trio.sleep(ADDRESS_CHECK_SECONDS)
        rules = party.ledger.settings.rules
        assert isinstance(rules, Rules)
        entrance.rules = rules

    await entrance.keep_open(
        *(organiser.me, home, guard, organiser.admit),
        is_open=lambda: True,
        pause=pause,
    )


@contextlib.contextmanager
def staying_awake() -> Iterator[None]:
    """Keep this machine and its display on. A machine with no desktop has nothing to be asked."""
    done = threading.Event()

    # In a thread of its own, since asking can be slow, and Windows ties the request to a thread.
    def stay_awake() -> None:
        from wakepy import keep

        with keep.presenting(on_fail="pass") as mode:
            _log.info("Staying awake by %s", mode.active_method)
            done.wait()

    thread = threading.Thread(target=stay_awake, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join(timeout=0.5)
