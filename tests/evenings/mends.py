"""Ways to take a mend out again, which show that the simulation can find what it mended."""

from dataclasses import replace
from functools import partial
from unittest import mock

from battleship.match.match import Match
from battleship.match.match_store import MatchStore
from battleship.player import events as ev
from battleship.player.computer import Computer
from battleship.session import inputs as on
from battleship.session.dialer import Stranger
from battleship.session.driver import Session
from battleship.session.host import Host
from battleship.ui.pages.match.model import MatchModel
from battleship.watch.client import Watcher
from tests.evenings.people import PageGuest


def _asks_no_code(host, stored, caller, taken, mended=Host._after_the_end):
    return mended(host, stored, caller._replace(guest=caller.guest._replace(barred=None)), taken)


def _takes_our_copy_on_trust(host, stored, caller, taken, mended=Host._in_play):
    if taken:
        return mended(host, stored, caller, taken)
    return host._give_seat(stored, caller)


def _counts_old_games(bot, event, mended=Computer.show):
    mended(bot, replace(event, old_games=0) if isinstance(event, ev.Connected) else event)


def _takes_the_host_for_a_stranger(watcher, admitted, mended=Watcher._request):
    if "watch" not in admitted.host.peer.features:
        raise Stranger
    return mended(watcher, admitted)


def _keeps_the_chat(model, mended=MatchModel._new_opponent):
    log = getattr(model, "log", None)
    mended(model)
    model.log = model.log if log is None else log


def _patch(owner, name, unmended):
    return partial(mock.patch.object, owner, name, unmended)


WITHOUT = {
    "given-up": _patch(MatchStore, "_is_given_up", lambda store, stored: False),
    "code": _patch(Host, "_after_the_end", _asks_no_code),
    "ended": _patch(Host, "_in_play", _takes_our_copy_on_trust),
    "unannounced": _patch(Session, "_hear", lambda session, link: session.handle(on.Heard(link))),
    "giving-way": _patch(Match, "lingering", False),
    "bot": _patch(Computer, "show", _counts_old_games),
    "watchers": _patch(Watcher, "_request", _takes_the_host_for_a_stranger),
    "chat": _patch(MatchModel, "_new_opponent", _keeps_the_chat),
    # This mend is in page/main.js, outside the core, so it is the stand-in for that which goes.
    "new-link": _patch(PageGuest, "open_link_here", lambda guest, code: None),
}
