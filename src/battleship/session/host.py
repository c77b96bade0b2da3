"""The host's side of getting a connection: who gets the seat.

Only a game or a series in play has a claim on it. Any other guest must give the code, if there is
one, and a guest who only lingers in a finished match gives way to one who wants to play.
"""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import trio

from battleship.match.match import Seating
from battleship.match.reminders import KEEP_IT, with_key
from battleship.match.stored_match import StoredMatch
from battleship.net.address import Address
from battleship.net.channel import Channel, Refused, as_frame
from battleship.net.handshake import CodeGuard, GreetedGuest, greet_guest
from battleship.net.link import Link
from battleship.net.listener import Serve
from battleship.net.port import Port
from battleship.player import events as ev
from battleship.protocol.frames import AFRESH, PRIVATE, VACANT, Admit, Cause, SeatRequest, Welcome
from battleship.protocol.wire import Map
from battleship.session import inputs as on
from battleship.session.driver import Session
from battleship.session.entrance import ADDRESS_CHECK_SECONDS, Entrance
from battleship.session.settlement import Settlement
from battleship.session.states import Playing, link_of
from battleship.store.files import CannotOpen, InUse, StoreError

_NOBODY_JOINED = "Nobody joined in time.\nIf they tried, check this machine's firewall."
_TWO_PHONES = "For two phones to play each other, the host types: battleship party --browser"
_OPEN_ELSEWHERE = "That match is open in another battleship process on the host's machine."
_MOVED_ON = "Your match is over, and the host has moved on."
_NEW_AND_PRIVATE = "Your match is over, and the host's new game is private."
_GIVEN_UP = "The host has started afresh and given your match up, or no longer has it."
_STARTED_AFRESH = "The host has started afresh, but has not given your match up yet."
_OFFERED_TO_ANOTHER = (
    "The host has started afresh, with another guest. Their game may give your match up."
)
_HOLDER_IS_AWAY = "The seat is being kept for another match. Ask the host to free it."
_KEPT = "Your unfinished match is kept."

Admission = Callable[[Channel, GreetedGuest, Map], Awaitable[Serve]]
"""Lets in a guest who wants no seat, given the frame that they sent instead. Raises `Refused`."""


def _refusal(cause: Cause) -> Refused:
    return Refused(cause, cause.sentence)


class Caller(NamedTuple):
    """A guest whose key is proved, and who has asked for the seat."""

    channel: Channel
    guest: GreetedGuest
    request: SeatRequest
    kept: bool
    """Whether it is only --new that holds back a match of theirs, which is not given up yet."""

    @property
    def key(self) -> bytes:
        return self.guest.peer.pairing.guest_key

    @property
    def name(self) -> str:
        return self.guest.peer.person.name


class Host:
    """Decides, for each guest who connects, whether they get the seat and in which match."""

    def __init__(
        self,
        session: Session,
        where: Address,
        web: Callable[[], Port | None] = lambda: None,
        extras: Mapping[str, Admission] = {},
    ) -> None:
        """`web` gives the port on which the page is being served, if it is.

        `extras` are the other features on offer. Each is asked for by a frame of its name.
        """
        self._session, self._where, self._store = session, where, session.store
        self._settlements: dict[bytes, Settlement] = {}
        """The latest with each key."""
        self._settled: set[bytes] = set()
        """The matches for which a link can do no more."""
        self._invited_to: bytes | None = None
        """The last match whose guest has passed any code."""
        code = session.options.code
        self.guard = CodeGuard(code, session.me.rng) if code else None
        self._web, self._extras = web, extras
        self._told: set[Hashable] = set()
        """The topics of which the player has heard, since a guest was last seated."""

    async def seat(self, channel: Channel) -> Serve:
        """The whole handshake. Raises `Refused`, `Closed` or `PeerError`."""
        session = self._session
        vacant = not (session.committed or self._holding_link)
        news = {AFRESH: self._store.afresh, PRIVATE: bool(self.guard), VACANT: vacant}
        features = [*self._extras, *(feature for feature in news if news[feature])]
        guest = await greet_guest(channel, session.me, self.guard, *features)
        key = guest.peer.pairing.guest_key
        if last := self._settlements.pop(key, None):
            await last.interrupt()
            self._settled |= {last.settled} if last.settled else set()
        matches, marks = self._matches(key), self._store.marked_with(key)
        unfinished = tuple(mark.match for mark in marks)
        ended = tuple(mark.match for mark in marks if mark.ended)
        await channel.send(Admit(matches, guest.confirm, guest.signature, unfinished, ended))
        asked = await channel.receive_map()
        if admit := self._extras.get(str(asked.get("type"))):
            return await admit(channel, guest, asked)
        request = as_frame(SeatRequest, asked)
        caller = Caller(channel, guest, request, self._store.holds_back(key, request.matches))
        try:
            # Nothing is awaited between deciding and seating, so two guests cannot both be let in.
            return self._decide(caller)
        except Refused as refusal:
            if not caller.kept:
                raise
            raise Refused(refusal.cause, str(refusal), afresh=True) from None

    def _matches(self, key: bytes) -> tuple[bytes, ...]:
        session, ours = self._session, self._session.stored
        current = (ours.id,) if ours and ours.opponent_key == key else ()
        if session.committed or (self._holding_link and not current):
            return current
        others = tuple(self._store.unfinished_with(key, free=True))
        # A guest may have no note of a match that they have finished, and still owe us its reveal.
        is_done = ours is not None and session.lingering and not ours.unfinished
        return others if is_done else current + others

    def _decide(self, caller: Caller) -> Serve:
        ours, key, request = self._session.stored, caller.key, caller.request
        theirs = ours is not None and ours.opponent_key == key
        if ours and theirs and ours.id in request.matches:
            # Whoever needed no code to finish a game, and has then left, needs it to come back.
            if caller.guest.barred and self._session.yields and ours.id != self._invited_to:
                raise _refusal(caller.guest.barred)
            return self._give_seat(ours, caller)
        # Beside their new match it would be open, and so not given up, when that one's game began.
        if not theirs and (stored := self._set_aside_unsettled(caller)):
            return self._settle(stored, caller)
        taken = self._why_taken(caller)
        stored = self._in_common(key, request.matches, taken)
        if stored and not stored.started and request.playing and request.new:
            stored.close()  # an earlier run's offers are no answer to this one's rules
            stored = self._in_common(key, request.matches[1:], taken)
            caller = caller._replace(request=replace(request, playing=False))
        if stored and not stored.in_play:
            return self._after_the_end(stored, caller, taken)
        if stored:
            return self._in_play(stored, caller, taken)
        if request.playing and not request.new:
            if not ours and self._is_untold(key):
                self._session.show(ev.Notice(self._came_in_vain(caller), while_waiting=True))
            raise Refused(Cause.NO_MATCH, _STARTED_AFRESH if caller.kept else _GIVEN_UP)
        return self._start(caller, taken)

    def _came_in_vain(self, caller: Caller) -> str:
        came = f"{self._name(caller)} came for"
        if self._store.unfinished_with(caller.key):
            return f"{came} a match that you lack. If they join again, your other one can resume."
        where = "your old match" if caller.kept else "a match that is gone"
        return f"{came} {where}, and must join again for a new game."

    def _set_aside_unsettled(self, caller: Caller) -> StoredMatch | None:
        """The guest's first match, if --new holds it back or gave it up, and a verdict is missing.

        It is settled all the same, and stays as it was in that.
        """
        _, _, request, kept = caller
        match = next(iter(request.matches), None)
        if match is None or match in self._settled or not (kept or request.ended):
            return None
        try:
            stored = self._store.reopen(match, caller.key, to_settle=True)
        except StoreError:
            return None  # `_in_common` meets it again, and says why
        if stored and not ((kept or stored.given_up) and (request.ended or stored.lacks_reveal)):
            stored.release()
            return None
        return stored

    def _in_play(self, stored: StoredMatch, caller: Caller, taken: Cause | None) -> Serve:
        """For a guest whose match is in play in our copy. It is no claim if it is over in theirs.

        A program that could seat them does, since it may have been started again for that result.
        """
        session, (_, guest, request, _) = self._session, caller
        needs_claim = bool(guest.barred or (request.playing and session.options.can_ask))
        said_over = request.matches[0] if request.ended else None
        ended = stored.in_game and stored.id in (said_over, session.found_over)
        in_doubt = (ended or stored.lacks_reveal) and stored.id not in self._settled
        if in_doubt and (taken or needs_claim):
            return self._settle(stored, caller)
        if taken:
            stored.release()
            raise self._kept_waiting(caller, taken)
        # A guest need not say `ended`, and then only their entries can show it.
        seating = Seating.PROVISIONAL if needs_claim and stored.in_game else Seating.FIRM
        return self._give_seat(stored, caller, seating)

    def _after_the_end(self, stored: StoredMatch, caller: Caller, taken: Cause | None) -> Serve:
        """For a guest whose match has nothing left to play, as far as our copy shows."""
        session, (_, guest, request, _) = self._session, caller
        unwanted = taken or session.yields or session.options.afresh or stored.given_up
        if request.playing and not (unwanted or guest.barred):
            seating = Seating.LINGERING if stored.started else Seating.FIRM
            return self._give_seat(stored, caller, seating)
        if not (request.playing and stored.id in self._settled):
            return self._settle(stored, caller)
        stored.release()
        if request.new:
            return self._start(caller, taken)
        if guest.barred and not taken:
            raise Refused(guest.barred, _NEW_AND_PRIVATE)
        raise Refused(Cause.NO_MATCH, _MOVED_ON)

    def _settle(self, stored: StoredMatch, caller: Caller) -> Serve:
        (channel, guest, request, _), welcome = caller, Welcome(stored.id, settle=True)
        self._note_address(stored, channel)
        self._settlements[caller.key] = Settlement(
            stored, channel, guest.peer, self._session.show, welcome, to_refuse=request.playing
        )
        return partial(self._run_settlement, self._settlements[caller.key])

    async def _run_settlement(self, settlement: Settlement) -> None:
        await settlement.run()
        if self._session.match is None and self._store.update_scores():
            self._store.warn_of_giving_up()

    def _kept_waiting(self, caller: Caller, taken: Cause) -> Refused:
        """For a guest whose match is in play. They dial until the seat is free."""
        who, which = self._name(caller), "a"
        if self._is_namesake(caller):
            who, which = with_key(caller.name, caller.key), "a different"
        news = f"{who} is waiting for the seat, to finish {which} match with you."
        self._tell_once(caller.key, caller.name, news)
        why = taken.sentence if isinstance(self._session.state, Playing) else _HOLDER_IS_AWAY
        return Refused(taken, f"{why} {_KEPT}", kept=True)

    @property
    def _holding_link(self) -> Link | None:
        """The link that has the seat, unless it is silent or its guest is only lingering."""
        link = link_of(self._session.state)
        return link if link and not (link.silent or self._session.lingering) else None

    def _why_taken(self, caller: Caller) -> Cause | None:
        """Why the seat is not free for any other match than the one that we are in."""
        session = self._session
        ours, link = session.stored, self._holding_link
        same_key = ours is not None and ours.opponent_key == caller.key
        if link and (link.synced or not same_key):
            return Cause.FULL
        if not session.committed:
            return None
        if same_key:
            return Cause.NO_MATCH
        return Cause.RESERVED if caller.channel.from_page else Cause.FULL

    def _in_common(
        self, key: bytes, matches: tuple[bytes, ...], taken: Cause | None
    ) -> StoredMatch | None:
        """The first of the guest's matches that we can reopen."""
        for match in matches:
            try:
                if stored := self._store.reopen(match, key):
                    return stored
            except StoreError as error:
                if taken:
                    raise _refusal(taken) from None
                # A new match would make the guest give this one up, while it is still being played.
                if isinstance(error, InUse):
                    raise Refused(Cause.UNAVAILABLE, _OPEN_ELSEWHERE) from None
                # Only the opponent in that match may stop us with it.
                if unfinished := match in self._store.unfinished_with(key):
                    self._session.fail(str(error))
                if unfinished or isinstance(error, CannotOpen):
                    raise _refusal(Cause.UNAVAILABLE) from None
        return None

    def _start(self, caller: Caller, taken: Cause | None) -> Serve:
        _, guest, request, kept = caller
        if kept and (taken or guest.barred) and self._is_untold(caller.key):
            news = f"{self._name(caller)} came to finish a match with you. {KEEP_IT}"
            self._session.show(ev.Notice(news, while_waiting=True))
        if taken and kept:
            raise Refused(taken, _OFFERED_TO_ANOTHER)
        # A browser that has lost its game may have lost the link with the code too.
        if taken is Cause.RESERVED or (taken is Cause.FULL and not guest.barred):
            self._tell_of_newcomer(caller)
        typed = guest.barred is Cause.WRONG_CODE and not (taken or request.playing or kept)
        if typed and self._is_untold("code"):
            news = "A guest was turned away, as their code was wrong or old."
            self._session.show(ev.Notice(news, while_waiting=True))
        if cause := taken or guest.barred or (None if request.new else Cause.NO_MATCH):
            raise _refusal(cause)
        self._make_way()
        return self._give_seat(self._store.start(guest.peer.pairing, guest.peer.person), caller)

    def _tell_of_newcomer(self, caller: Caller) -> None:
        session, from_page = self._session, caller.channel.from_page
        ours = session.stored
        if from_page and self._is_namesake(caller):
            news = f"{caller.name} wants to join, from a browser that does not hold this match."
        elif session.match and from_page and not isinstance(session.state, Playing):
            holder = session.match.opponent_name
            news = f"{caller.name} wants to join, but the seat is being kept for {holder}."
        else:
            two_phones = from_page and ours and ours.journal.saved.venue.web_port
            two_phones = two_phones and not caller.request.matches
            news = f"{caller.name} connected, and was told that the seat is taken."
            news += f" {_TWO_PHONES}" * bool(two_phones)
        self._tell_once("newcomer", caller.name, news)

    def _give_seat(
        self, stored: StoredMatch, caller: Caller, seating: Seating = Seating.FIRM
    ) -> Serve:
        if stored is not self._session.stored:
            self._make_way()
        self._told.clear()
        self._settled.discard(stored.id)
        channel, guest, _, kept = caller
        if not guest.barred:
            self._invited_to = stored.id
        self._note_address(stored, channel)
        welcome = Welcome(stored.id, settle=False, kept=kept or None)
        return self._session.seat(stored, channel, guest.peer, welcome, seating=seating)

    def _make_way(self) -> None:
        if self._session.lingering:
            self._session.handle(on.Released())

    def _tell_once(self, topic: Hashable, name: str, news: str) -> None:
        """Of someone who wants the seat, with the way to free it if its holder is not playing."""
        session = self._session
        session.seat_wanted_at = trio.current_time()
        in_use = session.committed and isinstance(session.state, Playing)
        if not self._is_untold((topic, in_use)):
            return
        if in_use:
            self._told.discard((topic, False))  # that was said before this game began
        keyless = session.options.bot and not session.options.stays
        how = "quit, and add --new" if keyless else "press = or type afresh"
        why = f"Your guest is away, and {name} could play." if (topic, True) in self._told else news
        wanted = ev.SeatWanted(f"{why}\nTo free the seat, {how}.", while_waiting=True)
        session.show(ev.Notice(news) if in_use else wanted)

    def _name(self, caller: Caller) -> str:
        """With the one in their unfinished match, if that differs, since reminders go by it."""
        was = next((mark.opponent for mark in self._store.marked_with(caller.key)), caller.name)
        return caller.name + f" (who was {was})" * (was != caller.name)

    def _is_namesake(self, caller: Caller) -> bool:
        """Of the guest who has the seat. The two may be one person, in two browsers."""
        match = self._session.match
        return match is not None and match.opponent_name.casefold() == caller.name.casefold()

    def _is_untold(self, topic: Hashable) -> bool:
        """True only the first time that it is asked."""
        untold = topic not in self._told
        self._told.add(topic)
        return untold

    def _note_address(self, stored: StoredMatch, channel: Channel) -> None:
        web = self._web() if channel.from_page else None
        self._store.note_address(stored, *self._where, web.number if web else None)


async def host(entrance: Entrance, extras: Mapping[str, Admission], session: Session) -> None:
    """Listen and advertise for as long as the session lasts."""
    where = Address(entrance.port.bind, entrance.port.number)
    seating = Host(session, where, lambda: entrance.web, extras)

    def is_playing() -> bool:
        return isinstance(session.state, Playing) and not session.lingering

    async def pause() -> None:
        with trio.move_on_after(float("inf") if is_playing() else ADDRESS_CHECK_SECONDS):
            await session.change()

    if session.stored is None:
        session.store.remind(serves_page=entrance.web is not None)
        session.handle(on.Delayed(_NOBODY_JOINED))
    await entrance.keep_open(
        *(session.me, session.store.home, seating.guard, seating.seat),
        is_open=lambda: not (is_playing() or session.committed),
        pause=pause,
    )
