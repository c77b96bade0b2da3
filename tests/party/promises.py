"""What a party promises, checked against what each of its people was shown."""

from collections import Counter, defaultdict
from pathlib import Path

from battleship.party.league import read_past
from battleship.player import events as ev
from battleship.player.events import Side
from battleship.protocol.outcome import Reason, Stage, Verdict
from tests.party.guests import CLOCK


class Broken(AssertionError):
    """Its first argument is the name of the promise."""


def need(holds, promise, *evidence):
    if not holds:
        raise Broken(promise, *evidence)


def as_seen(standings):
    rows = [row._replace(fingerprint="") for row in standings.players] if standings else []
    return standings and (standings.stage, standings.played, standings.total, rows)


def final_table(standings):
    return [(p.name, p.place, p.won, p.lost, p.left) for p in standings.players if p.won + p.lost]


def names_of(guest):
    return {s.you.name for s in guest.all(ev.Standings) if s.you}


class Tournament:
    """One that has ended. Each list of what was `shown` begins with it."""

    def __init__(self, hall, players, watchers):
        self.hall, self.players, self.watchers = hall, players, watchers
        self.results = [event for _, event in hall.shown if isinstance(event, ev.Ruling)]
        standings = [(at, e) for at, e in hall.shown if isinstance(e, ev.Standings)]
        self.ended, self.final = next((at, e) for at, e in standings if e.stage is Stage.OVER)
        self.before_the_end = [e for at, e in standings if e.stage is Stage.PLAYING]
        self.guests = {name: guest for guest in players for name in names_of(guest)}

    def check(self):
        self.each_player_is_one_player()
        self.no_clock_runs_unheard()
        self.it_does_not_end_by_surprise()
        self.the_table_is_fair()
        self.the_ending_reaches_everyone()
        self.results_are_kept()

    def no_clock_runs_unheard(self):
        for result in self.results:
            for guest in (self.guests.get(n) for n in result.players if n != result.winner):
                wronged = result.reason is Reason.FORFEIT and guest and guest.innocent
                need(not wronged, "clocks", result.message)
        for guest in self.players:
            lost = [f for f in guest.all(ev.Forfeited) if f.winner is not Side.YOU]
            need(not (guest.innocent and lost), "clocks", guest.name, lost)

    def each_player_is_one_player(self):
        for guest in self.players:
            need(len(names_of(guest)) <= 1, "identity", names_of(guest))
        need(len(self.guests) == sum(bool(names_of(g)) for g in self.players), "identity", "shared")
        arrivals = Counter(guest.name for guest in self.players)
        rows = Counter(p.name.removesuffix(" (2)") for p in self.final.players if not p.bot)
        need(rows <= arrivals, "identity", rows)

    def it_does_not_end_by_surprise(self):
        met = Counter(frozenset(result.players) for result in self.results)
        innocent = [name for name, guest in self.guests.items() if guest.innocent]
        for pair in {frozenset((one, other)) for one in innocent for other in innocent}:
            need(len(pair) == 1 or met[pair] == self.final.rounds, "ending", pair, met[pair])
        for guest in self.players:
            need(all(readied.ready for readied in guest.all(ev.Readied)), "ending", "sitting out")
        last = self.before_the_end[-1]
        awaited = [self.guests.get(player.name) for player in last.players if player.awaited]
        need(not (self.hall.attended and awaited) or self.hall.went_on, "ending", "by itself")
        for guest in (g for g in awaited if g and not (g.gone or self.hall.attended)):
            counts = [(at, e) for at, e in guest.shown if isinstance(e, ev.Standings) and e.ends_in]
            warned = any(e.you.awaited and at <= self.ended - CLOCK + 1 for at, e in counts)
            need(warned, "ending", guest.name, "had no countdown")

    def the_table_is_fair(self):
        rows = {row.name: row for row in self.final.players}
        left = {name for name, row in rows.items() if row.left}
        played, won, lost, counted = Counter(), Counter(), Counter(), Counter()
        for result in self.results:
            losers = [name for name in result.players if name != result.winner]
            played.update(set(result.players) - set(losers * (result.reason is Reason.FORFEIT)))
            won[result.winner] += 1
            counted[result.winner] += result.loser not in left
            lost.update(losers)
        fewest = min(played[name] for name, guest in self.guests.items() if guest.innocent)
        for name, row in rows.items():
            need((row.won, row.lost) == (won[name], lost[name]), "table", row)
            guest = self.guests.get(name)
            early = guest and guest.gone and lost[name] + won[name] and 2 * played[name] < fewest
            need(row.left if early else not (row.left and guest and guest.innocent), "table", row)
        ranked = [name for name in rows if name not in left]
        need(ranked == sorted(ranked, key=lambda name: -counted[name]), "table", ranked, counted)

    def the_ending_reaches_everyone(self):
        for guest in (guest for guest in self.players + self.watchers if not guest.gone):
            finals = [e for e in guest.all(ev.Standings) if e.stage is Stage.OVER]
            stays = self.hall.stays and guest.stays
            need(guest.has_ended != stays, "agreement", guest.name, guest.habit, "still there")
            if finals:
                need(final_table(finals[0]) == final_table(self.final), "agreement", guest.name)
            else:
                excused = guest.habit != "steady" and not self.hall.stays and guest.all(ev.Failed)
                need(excused, "agreement", guest.name, guest.habit, "had no ending")

    def results_are_kept(self):
        past = read_past(self.hall.home).tournaments
        tables = [
            [(p.name, p.place, p.won, p.lost, bool(p.left)) for p in t.table.players] for t in past
        ]
        need(final_table(self.final) in tables, "results", "the table is not in the history")
        lost = [result.record for result in self.results if not Path(result.record).exists()]
        need(not lost, "results", "records are missing", lost)


def histories_agree(tournaments):
    """Over the whole evening, each innocent player has kept what the organiser counted."""
    histories = {guest: guest.history() for guest in tournaments[0].players if guest.innocent}
    due = defaultdict(Counter)
    for tournament in tournaments:
        for result in tournament.results:
            for name in result.players:
                ours = "won" if name == result.winner else "lost" if result.winner else "no winner"
                if (guest := tournament.guests.get(name)) in histories:
                    due[histories[guest][0]][ours, str(result.reason)] += 1
    for guest, (store, games) in histories.items():
        kept = Counter((result, reason) for result, reason, _ in games)
        need(kept == due[store], "results", guest.name, guest.habit, kept, due[store])
        sunk = {verdict for _, reason, verdict in games if reason == Reason.SUNK}
        need(sunk <= {Verdict.VERIFIED}, "results", guest.name, sunk)
