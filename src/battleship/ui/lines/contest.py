"""A contest's results: as tables on a terminal, as sentences, or as JSON."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from battleship.contest.faults import STOPS_ALLOWED, Fault
from battleship.contest.results import Meeting, Results, Score
from battleship.figures import count
from battleship.player import events as ev
from battleship.protocol.outcome import Presence, Stage
from battleship.rules.ruleset import Rules
from battleship.ui import party_words
from battleship.ui.lines.output import Output
from battleship.ui.words import listed


class Ending(NamedTuple):
    """A contest that is over, or has been stopped."""

    results: Results
    rules: Rules
    total: int
    command: Callable[[Meeting], str]
    """What shows a game again."""

    @property
    def standings(self) -> ev.Standings:
        """As a party's would be. Nobody has a key, and there are always win rates."""
        played, rounds = self.results.played, party_words.RATES_FROM
        players = tuple(
            ev.Standing(s.name, "", True, Presence.READY, s.place, s.won, s.lost, s.shots_to_win, 0)
            for s in self.results.table
        )
        stage = Stage.OVER if played == self.total else Stage.PLAYING
        return ev.Standings(stage, self.rules, 0, rounds, played, self.total, None, players)


def announce(
    output: Output, names: Sequence[str], rules: Rules, seed: int, rounds: int, total: int
) -> None:
    """The seed comes first, so that it is known however the contest ends."""
    if output.as_json:
        output.event("contest", seed=seed, bots=names, rounds=rounds, total=total)
    else:
        games = count(total, "game")
        output.say(f"{len(names)} bots play {games}, on {rules.title}. The seed is {seed}.")


def notify(output: Output, messages: Sequence[str]) -> None:
    for message in messages:
        if output.as_json:
            output.event("notice", message=message)
        else:
            output.say(message)


def conclude(output: Output, ending: Ending, *, tables: bool) -> None:
    """The standings come last, where a long report leaves them on the screen."""
    scores = ending.results.table
    if output.as_json:
        output.events(_events(ending))
        return
    if tables:
        from battleship.ui.lines import contest_tables

        if len(scores) > 2:
            output.write(contest_tables.who_beats_whom(scores, output.look))
        _say_faults(output, ending)
        output.write(contest_tables.standings_table(scores, ending.standings, output.look))
    else:
        output.say("", *(_in_words(score, scores) for score in scores))
        _say_faults(output, ending)
        output.say("", *party_words.table(ending.standings))
    seed = f"--seed {ending.results.seed}"
    output.say("", f"To play the same games again, add {seed}.")
    first = next(score for score in scores if score.number == 0)
    if len(scores) > 2:
        output.say(f"To see the first game that a bot lost, add {seed} --lost NAME.")
    elif first.first_loss and not first.fault:
        again = ending.command(first.first_loss)
        output.say(f"To see the first game that {first.name} lost:", f"  {again}")


def _say_faults(output: Output, ending: Ending) -> None:
    for score in ending.results.table:
        if score.fault and score.first_fault:
            failed = f"{score.name} failed in {count(score.faults, 'game')}."
            if score.retired:
                failed += f" It was retired, having hung or crashed {STOPS_ALLOWED} times."
            output.say("", failed, f"  {score.fault}", f"  {ending.command(score.first_fault)}")


def fault_in_game(output: Output, name: str, fault: Fault, command: str) -> None:
    """With the lines that led to it."""
    if output.as_json:
        output.events([_fault_event(name, fault, command)])
    else:
        output.say("", f"{name} failed.", *(f"  {line}" for line in (*fault.trace, fault)))


def _in_words(score: Score, table: Sequence[Score]) -> str:
    scores = (
        (o.name, score.wins_over[o.name], o.wins_over[score.name]) for o in table if o != score
    )
    beaten = [f"{name} {won}-{lost}" for name, won, lost in scores if won > lost]
    shots = score.shots_to_sink
    sinks = f"sinks a fleet in {shots:.1f} shots on average" if shots else "sank no fleet"
    said = f"{score.name} {sinks}, and beats {listed(beaten) if beaten else 'nobody'}."
    forfeits = f" Of its {count(score.won, 'win')}, {score.won_by_forfeit:,} came by forfeit."
    return said + forfeits * bool(score.won_by_forfeit)


def _events(ending: Ending) -> Iterator[dict[str, Any]]:
    from battleship.ui.lines.jsonlines import standings_fields

    table = ending.results.table
    for score in table:
        if score.fault and score.first_fault:
            yield _fault_event(score.name, score.fault, ending.command(score.first_fault))
    for score in table:
        games = score.won + score.lost
        yield {
            "event": "bot",
            "name": score.name,
            "win_interval": party_words.win_interval(score.won, games) if games else None,
            "shots_to_sink": score.shots_to_sink,
            "wins_over": dict(score.wins_over),
            "won_by_forfeit": score.won_by_forfeit,
            "faults": score.faults,
            "retired": score.retired,
            "first_loss": score.first_loss and ending.command(score.first_loss),
        }
    yield {"event": "standings", **standings_fields(ending.standings)}


def _fault_event(name: str, fault: Fault, command: str) -> dict[str, Any]:
    return {
        "event": "fault",
        "name": name,
        "kind": fault.kind,
        "file": fault.file,
        "line": fault.line,
        "cause": fault.cause,
        "command": command,
    }
