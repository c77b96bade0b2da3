"""Choosing among the games that are advertised on the LAN."""

import math
from collections.abc import Callable

import trio

from battleship.net import discovery
from battleship.net.address import NetError
from battleship.net.discovery import Advert
from battleship.player import events as ev
from battleship.session.questions import Questions
from battleship.session.setup import Setup

_FAIR_SEARCH_SECONDS = 4
_STRAGGLER_SECONDS = 1.2
NONE_FOUND = (
    "No game was found. The host may not be waiting yet, or be on another network; guest Wi-Fi, "
    "VPNs and firewalls often hide games.\n"
    "Join by address instead, with the line on the host's screen: battleship join 192.168.1.5"
)


class Nearby:
    """The games on the LAN that are `wanted`, or in which this guest `resumes` a match."""

    def __init__(
        self,
        setup: Setup,
        questions: Questions,
        wanted: Callable[[Advert], bool],
        resumes: Callable[[Advert], bool],
    ) -> None:
        self._setup, self._questions = setup, questions
        self._wanted, self._resumes = wanted, resumes
        self._adverts: list[Advert] = []
        self._by_listing: dict[ev.NearbyGame, Advert] = {}
        """Every game that has been listed, even if it has gone since."""
        self._any_found = trio.Event()
        self._searched = False

    async def choose(self) -> Advert:
        """A person picks from a live list. For a program there must be only one game."""
        async with trio.open_nursery() as nursery:
            nursery.start_soon(discovery.browse, self._note)
            pick = self._ask_player if self._setup.options.can_ask else self._wait_for_one
            games = await pick()
            nursery.cancel_scope.cancel()
        if not games:
            raise NetError(NONE_FOUND)
        if len(games) > 1:
            self._setup.show(self._listed())
            raise NetError(f"{len(games)} games were found.\nJoin one of them by its address.")
        return games[0]

    def _note(self, adverts: list[Advert]) -> None:
        self._adverts = [a for a in adverts if self._wanted(a) or self._resumes(a)]
        if self._adverts:
            self._any_found.set()
        if self._questions.asked:
            self._questions.ask(self._listed())

    def _listed(self) -> ev.GamesFound:
        games = {
            ev.NearbyGame(a.name, a.rules, a.addresses[0].short, a.private, self._resumes(a)): a
            for a in self._adverts
        }
        self._by_listing |= games
        return ev.GamesFound(tuple(games), NONE_FOUND if self._searched and not games else "")

    async def _ask_player(self) -> list[Advert]:
        questions, answer = self._questions, None
        questions.ask(self._listed())
        with trio.move_on_after(_FAIR_SEARCH_SECONDS):
            answer = await questions.answer()
        if answer is None:
            self._searched = True
            if not self._adverts and questions.asked:
                questions.ask(self._listed())
            answer = await questions.answer()
        assert isinstance(answer, ev.NearbyGame)
        return [self._by_listing[answer]]

    async def _wait_for_one(self) -> list[Advert]:
        patient = self._setup.options.wait is not None
        with trio.move_on_after(math.inf if patient else _FAIR_SEARCH_SECONDS):
            await self._any_found.wait()
        await trio.sleep(_STRAGGLER_SECONDS if self._adverts else 0)
        return self._adverts
