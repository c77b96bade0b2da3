"""A guest at a simulated party whose program is the page's core, under Node."""

import trio

from battleship.player import events as ev
from battleship.player.events import Score, Side
from battleship.protocol.outcome import Presence, Reason, Stage, Verdict
from battleship.rules.square import all_squares
from tests.page_core import Pages, Tab
from tests.party.guests import RULES, Guest
from tests.party.hall import Route

PHONES_HABITS = ["steady", "restarts", "blips", "suspends", "lingers_a_while"]


def _mean(wins):
    return wins["shots"] / wins["sinkings"] if wins["sinkings"] else None


def _row(row):
    counted = row.get("counted") and (row["counted"]["won"], _mean(row["counted"]))
    who = row["name"], "", row["bot"], Presence(row["presence"])
    results = row["place"], row["won"], row["lost"], _mean(row), row["cheated"]
    flags = (bool(row.get(flag)) for flag in ("left", "awaited", "free"))
    return ev.Standing(*who, *results, *flags, row.get("against"), counted)


def _standings(seen):
    terms = Stage(seen["stage"]), RULES, seen["clock"], seen["rounds"]
    rows, you = tuple(map(_row, seen["players"])), seen["you"] and _row(seen["you"])
    return ev.Standings(*terms, seen["played"], seen["total"], None, rows, you)


class _Noting(Tab):
    """Keeps what its views show as the events that a terminal would have had."""

    guest = None

    def show(self, view, events):
        before, party = (self.view or {}).get("party") or {}, view["party"] or {}
        super().show(view, events)
        standings, ruling = (
            party.get(k) != before.get(k) and party.get(k) for k in ("standings", "ruling")
        )
        if party.get("wish") == "resting":
            self.guest.shown.append((trio.current_time(), ev.Readied(ready=False)))
        if standings:
            self.guest.shown.append((trio.current_time(), _standings(standings)))
        if ruling and ruling["reason"] == Reason.FORFEIT:
            result = ruling["winner"] and Side(ruling["winner"]), Reason.FORFEIT, Verdict.UNVERIFIED
            forfeit = ev.Forfeited(1, *result, None, Score(), None, ruling["message"])
            self.guest.shown.append((trio.current_time(), forfeit))


class Phone(Guest):
    """Its habits are a terminal's, with a reload for a restart and a frozen tab for Ctrl-Z."""

    def __init__(self, hall, habit, rng):
        super().__init__(hall, "Pia", habit, True, rng)
        self._browser = Pages(hall.nursery, rng.random()).browser(Route(hall))

    @property
    def _party(self):
        return self.program.view["party"] or {}

    @property
    def standings(self):
        return self._party.get("standings") and _standings(self._party["standings"])

    @property
    def has_ended(self):
        return self.program.view["link"] in ("none", "stopped")

    @property
    def is_at_rest(self):
        match = self._party.get("match")
        return bool(self.standings) and not (
            self._party["challenge"] or (match and not match["ended"])
        )

    def history(self):
        outcomes = {"you": "won", "opponent": "lost", None: "no winner"}
        forfeit = {"reason": "forfeit", "verdict": "unverified"}
        games = (game for game in self.program.call("games") if game["nth"])
        ends = (game["forfeit"] | forfeit if game["forfeit"] else game["result"] for game in games)
        return self, [
            (outcomes[end["winner"]], end["reason"], end["verdict"]) for end in ends if end
        ]

    def is_told_the_standings(self, room_stays):
        return room_stays or self.is_at_rest

    def start(self):
        if self.program:
            self.program.reload()
        else:
            self.program = self._browser.open(kind=type("Noting", (_Noting,), {"guest": self}))
            self.hall.nursery.start_soon(self._play)
        self.program.do("join", {"name": self.name})
        self.steady_from = trio.current_time() + 5

    def come_back_if_told_to(self):
        pass

    def challenge_someone(self):
        if "challenge" in self.program.view["ways"] and not self.program.frozen:
            name = self.rng.choice(self._opponents())
            terms = {"opponent": name, "rules": self._party["standings"]["rules"]}
            self.program.do("challenge", terms | {"computer": True} if name == "easy" else terms)

    def leave_if_deserted(self):
        if (
            self._party.get("opponentIsAway")
            and not self.program.frozen
            and "lobby" in self.program.view["ways"]
        ):
            self.program.do("toLobby")

    async def _play(self):
        tab = self.program
        while True:
            await trio.sleep(self.rng.uniform(0.1, 2))
            if "next_game" in tab.view["ways"]:
                await trio.sleep(self.lingers)
            view = tab.view
            if tab.frozen:
                continue
            if view["phase"] == "your_turn":
                tab.do("fire", [str(all_squares(RULES.size)[len(view["target"]["shots"])])])
            elif view["phase"] == "placing":
                tab.do("ready", ["B1-C1"])
            elif "answer" in view["ways"]:
                tab.do("answer", self.rng.random() < 0.7)
            elif "accept" in view["ways"]:
                tab.do("accept")
            elif "lobby" in view["ways"] and view["phase"] == "over":
                tab.do("toLobby")
            elif "next_game" in view["ways"]:
                tab.do("setReady", True)

    async def restarts(self):
        self.program.reload()
        await self._away(0)

    async def blips(self):
        with self._browser.network.outage():
            await self._away(8)

    async def suspends(self):
        self.program.freeze()
        await self._away(8)
        self.program.thaw()
