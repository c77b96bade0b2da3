"""Every state of a session, and every way from one to another, reconnecting included. Pure.

`step` takes a state and something that has happened, and gives the next state and what must be done
about it. It only compares and passes on the match and the link: the driver acts on them.
docs/architecture.md draws `TRANSITIONS`.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from battleship.player import events as ev
from battleship.player.events import ExitStatus, LinkState
from battleship.rules.ruleset import Role
from battleship.session import inputs as on

if TYPE_CHECKING:
    from battleship.match.match import Match
    from battleship.net.link import Link
    from battleship.protocol.record import Person


class Context(NamedTuple):
    """What a transition may know besides its state and its input."""

    role: Role
    wait: float | None
    """The seconds to wait for an opponent, or None for ever."""
    now: float
    lingering: bool = False
    """Whether a host's guest has only come back to a finished match, and so has no claim."""


@dataclass(frozen=True, slots=True)
class Wait:
    """A wait for the opponent."""

    until: float
    why: str = "No opponent came."
    """What to say if it runs out before they were ever heard."""
    met: bool = False
    """Whether they have been heard in this run."""

    @classmethod
    def begin(cls, context: Context, *, met: bool = False) -> Wait:
        return cls(math.inf if context.wait is None else context.now + context.wait, met=met)


@dataclass(frozen=True, slots=True)
class Searching:
    """There is no match yet: a host is listening, or a guest is dialing."""

    wait: Wait


@dataclass(frozen=True, slots=True)
class Syncing:
    """A link has the seat, and the opponent is yet to be heard on it, or to be heard again."""

    wait: Wait
    match: Match
    link: Link
    opponent: Person


@dataclass(frozen=True, slots=True)
class Playing:
    """The opponent can be heard."""

    match: Match
    link: Link
    opponent: Person


@dataclass(frozen=True, slots=True)
class Reconnecting:
    """There is a match and no link: a guest is dialing again, and a host is waiting for that."""

    wait: Wait
    match: Match


@dataclass(frozen=True, slots=True)
class Closing:
    """We are leaving, and the link is kept for a last acknowledgement and a goodbye."""

    match: Match
    link: Link
    until: float
    """When to say goodbye, acknowledged or not."""
    met: bool
    failure: on.Failure | None


@dataclass(frozen=True, slots=True)
class Finished:
    """Nothing is left to do but to store the match, and to give the exit status."""

    match: Match | None
    met: bool
    failure: on.Failure | None


SessionState = Searching | Syncing | Playing | Reconnecting | Closing | Finished
_Waiting = Searching | Syncing | Reconnecting
_Open = _Waiting | Playing


class ResumePlay(NamedTuple):
    """Tell the match that the opponent can be heard, and who they say they are."""

    match: Match
    opponent: Person


class PausePlay(NamedTuple):
    """Tell the match that the opponent cannot be heard."""

    match: Match
    event: ev.LinkChanged


class CloseMatch(NamedTuple):
    """Store and let go of a match that the session has no more use for."""

    match: Match
    give_up: bool = False


class DropLink(NamedTuple):
    """End a link without a word."""

    link: Link


class EvictLink(NamedTuple):
    """End a link, telling its peer that a newer one has the seat."""

    link: Link


class SayGoodbye(NamedTuple):
    """End a link in good order."""

    link: Link


Effect = ResumePlay | PausePlay | CloseMatch | DropLink | EvictLink | SayGoodbye | ev.Event
"""An event is shown to the player."""
Step = tuple[SessionState, list[Effect]]
_Handler = TypeVar("_Handler", bound=Callable[[Any, Any, Context], Step])


class Transition(NamedTuple):
    """What one input does in one state, and the states to which it can lead."""

    targets: tuple[type, ...]
    """Staying in the same state is always allowed."""
    handler: Callable[[Any, Any, Context], Step]


TRANSITIONS: dict[tuple[type, type], Transition] = {}
"""By state and input. An input that has no row changes nothing."""


def step(state: SessionState, happened: on.SessionInput, context: Context) -> Step:
    transition = TRANSITIONS.get((type(state), type(happened)))
    stale = isinstance(happened, on.LinkInput) and happened.link is not link_of(state)
    if transition is None or stale:
        return state, []
    after, effects = transition.handler(state, happened, context)
    assert type(after) in (type(state), *transition.targets)
    return after, effects


def match_of(state: SessionState) -> Match | None:
    return None if isinstance(state, Searching) else state.match


def link_of(state: SessionState) -> Link | None:
    return state.link if isinstance(state, Syncing | Playing | Closing) else None


def has_met(state: SessionState) -> bool:
    if isinstance(state, Closing | Finished):
        return state.met
    return isinstance(state, Playing) or state.wait.met


def deadline(state: SessionState) -> float:
    """When `TimeUp` is due."""
    if isinstance(state, Playing | Finished):
        return math.inf
    return state.until if isinstance(state, Closing) else state.wait.until


def _on(states: list[type], inputs: list[type], *to: type) -> Callable[[_Handler], _Handler]:
    def enter(handler: _Handler) -> _Handler:
        for state in states:
            for happened in inputs:
                assert (state, happened) not in TRANSITIONS
                TRANSITIONS[state, happened] = Transition(to, handler)
        return handler

    return enter


# Finding an opponent


@_on([Searching, Syncing, Reconnecting], [on.Delayed])
def _note_why(state: _Waiting, delayed: on.Delayed, _: Context) -> Step:
    return replace(state, wait=replace(state.wait, why=delayed.why)), []


@_on([Searching], [on.Reopened], Reconnecting)
def _reopen(state: Searching, reopened: on.Reopened, _: Context) -> Step:
    return Reconnecting(state.wait, reopened.match), []


@_on([Searching, Syncing, Playing, Reconnecting], [on.Seated], Syncing)
def _seat(state: _Open, seated: on.Seated, context: Context) -> Step:
    match, link, opponent = seated
    old_match, old_link = match_of(state), link_of(state)
    effects: list[Effect] = []
    if old_link:
        effects.append(EvictLink(old_link) if old_match is match else DropLink(old_link))
    if old_match and old_match is not match:
        effects.append(CloseMatch(old_match))
    if not isinstance(state, Playing):
        return Syncing(state.wait, match, link, opponent), effects
    if old_match is match:
        # The guest saw its link go before we did. For our player, nothing was ever lost.
        return Playing(match, link, opponent), [*effects, ResumePlay(match, opponent)]
    return Syncing(Wait.begin(context, met=True), match, link, opponent), effects


@_on([Syncing], [on.Heard], Playing)
def _play(state: Syncing, _heard: on.Heard, _: Context) -> Step:
    playing = Playing(state.match, state.link, state.opponent)
    return playing, [ResumePlay(state.match, state.opponent)]


# Losing them, and reconnecting


def _free_seat(
    state: Syncing | Playing | Reconnecting,
    news: str,
    context: Context,
    *,
    give_up: bool = False,
    goodbye: bool = False,
) -> Step:
    link, end = link_of(state), SayGoodbye if goodbye else DropLink
    dropped: list[Effect] = [end(link)] if link else []
    told = ev.SetAside(news, while_waiting=True)
    return Searching(Wait.begin(context)), [*dropped, CloseMatch(state.match, give_up), told]


def _pause(state: Syncing | Playing, event: ev.LinkChanged, context: Context) -> Step:
    """Without its link, the match waits. The player is told only if they thought it was up."""
    if context.lingering:
        return _free_seat(state, "The guest from your last match has gone.", context)
    if isinstance(state, Syncing):
        return Reconnecting(state.wait, state.match), []
    wait = Wait.begin(context, met=True)
    return Reconnecting(wait, state.match), [PausePlay(state.match, event)]


@_on([Syncing, Playing], [on.Dropped], Reconnecting, Searching)
def _reconnect(state: Syncing | Playing, lost: on.Dropped, context: Context) -> Step:
    return _pause(state, ev.LinkChanged(LinkState.LOST, lost.silent_for), context)


@_on([Syncing, Playing], [on.Silent], Reconnecting, Syncing, Searching)
def _go_silent(state: Syncing | Playing, silent: on.Silent, context: Context) -> Step:
    """A guest drops the link, to dial again. A host keeps it, since it may yet come back."""
    after, effects = _pause(state, ev.LinkChanged(LinkState.LOST, silent.silent_for), context)
    if not isinstance(after, Reconnecting):
        return after, effects
    if context.role is Role.GUEST:
        return after, [*effects, DropLink(state.link)]
    return Syncing(after.wait, state.match, state.link, state.opponent), effects


@_on([Syncing], [on.Left], Reconnecting, Searching)
@_on([Playing], [on.Left], Reconnecting, Searching, Finished)
def _be_left(state: Syncing | Playing, left: on.Left, context: Context) -> Step:
    if left.makes_way:
        return _free_seat(state, f"{state.opponent.name} has left. The seat is free.", context)
    after, effects = _pause(state, ev.LinkChanged(LinkState.LEFT), context)
    if isinstance(state, Playing) and not (left.may_come_back or context.lingering):
        return Finished(state.match, met=True, failure=None), effects
    return after, effects


@_on([Syncing, Playing], [on.Concluded], Finished)
def _conclude(state: Syncing | Playing, _concluded: on.Concluded, _: Context) -> Step:
    return Finished(state.match, has_met(state), failure=None), []


@_on([Syncing, Playing], [on.Faulted], Reconnecting, Searching, Finished)
def _fault(state: Syncing | Playing, fault: on.Faulted, context: Context) -> Step:
    """A guest stops. A host outlasts whatever is sent to it, and hears nothing of strangers."""
    told: list[Effect] = [ev.Failed(fault.problem)] if fault.problem else []
    if context.role is Role.GUEST:
        return Finished(state.match, has_met(state), on.Failure(fault.problem)), told
    after, effects = _pause(state, ev.LinkChanged(LinkState.LOST, fault.silent_for), context)
    return after, [*told, *effects] if isinstance(state, Playing) or fault.started else effects


@_on([Syncing, Playing, Reconnecting], [on.Released], Searching)
def _set_aside(state: Syncing | Playing | Reconnecting, why: on.Released, context: Context) -> Step:
    """A finished match is given up, or its guest would come straight back to it.

    So would a guest who has yet to play, unless they are told goodbye.
    """
    goodbye = isinstance(state, Playing) and not context.lingering
    return _free_seat(state, why.news, context, give_up=context.lingering, goodbye=goodbye)


@_on([Searching, Syncing, Reconnecting], [on.Continued])
def _wait_afresh(state: _Waiting, _continued: on.Continued, context: Context) -> Step:
    return replace(state, wait=replace(state.wait, until=Wait.begin(context).until)), []


# Leaving


def _close(state: _Open, failure: on.Failure | None, until: float) -> Step:
    told: list[Effect] = [ev.Failed(failure.message)] if failure else []
    if isinstance(state, Syncing | Playing):
        return Closing(state.match, state.link, until, has_met(state), failure), told
    return Finished(match_of(state), has_met(state), failure), told


@_on([Searching, Reconnecting], [on.Stop], Finished)
@_on([Syncing, Playing], [on.Stop], Closing)
def _stop(state: _Open, stop: on.Stop, context: Context) -> Step:
    return _close(state, stop.failure, context.now + stop.patience)


@_on([Searching, Reconnecting], [on.TimeUp], Finished)
@_on([Syncing], [on.TimeUp], Closing)
def _give_up(state: _Waiting, _time_up: on.TimeUp, context: Context) -> Step:
    gone = f"Gave up after {context.wait:g} s without your opponent."
    return _close(state, on.Failure(gone if state.wait.met else state.wait.why), context.now)


@_on([Closing], [on.Stop])
def _hurry(state: Closing, stop: on.Stop, context: Context) -> Step:
    return replace(state, until=min(state.until, context.now + stop.patience)), []


@_on([Closing], [on.TimeUp, on.Acknowledged])
def _say_goodbye(state: Closing, _due: object, _: Context) -> Step:
    return replace(state, until=math.inf), [SayGoodbye(state.link)]


@_on([Closing], [on.Dropped, on.Left, on.Concluded, on.Faulted], Finished)
def _finish(state: Closing, _ended: object, _: Context) -> Step:
    return Finished(state.match, state.met, state.failure), []


@_on([Closing, Finished], [on.Seated])
def _turn_away(state: Closing | Finished, seated: on.Seated, _: Context) -> Step:
    unused: list[Effect] = [] if seated.match is state.match else [CloseMatch(seated.match)]
    return state, [DropLink(seated.link), *unused]


@_on([Finished], [on.Unsaved])
def _warn(state: Finished, unsaved: on.Unsaved, _: Context) -> Step:
    failure = on.Failure(unsaved.problem, state.failure.status if state.failure else None)
    return replace(state, failure=failure), [ev.Failed(unsaved.problem)]


def exit_status(state: Finished, of_games: ExitStatus) -> ExitStatus:
    status = of_games if state.met else ExitStatus.COULD_NOT
    forced = state.failure.status if state.failure else None
    return forced if forced and status is not ExitStatus.CHEATED else status
