"""Why a stored match that looks unfinished may not be resumed."""

from battleship.protocol.record import Heading
from battleship.store import files
from battleship.store.home import Bookmark, Home
from battleship.store.journal import holds_nothing, read_heading

_DAY = 86_400


def is_superseded(home: Home, ours: Heading) -> bool:
    """A later match between the same keys gave this one up, even if its journal does not say so."""
    keys = ours.pairing.host_key, ours.pairing.guest_key
    # A later match was written to later, give or take what a copy does to a file's time.
    found, since = files.stamps(home.journals, f"-{ours.role}.journal"), ours.began - _DAY
    later = (name for name, (_, written, _) in found.items() if written / 1e9 > since)
    others = (read_heading(home.journals / name) for name in later)
    return any(
        other
        and other.began > ours.began
        and (other.pairing.host_key, other.pairing.guest_key) == keys
        for other in others
    )


def why_not_resumable(home: Home, mark: Bookmark, key: bytes | None) -> str:
    """What has become of a marked match, if our identity's key can no longer open it.

    The bookmark of a journal that is gone is dropped, since it comes back if the journal does.
    """
    path, cannot = home.journal(mark.match, mark.role), f"Your match with {mark.opponent} cannot"
    heading = read_heading(path)
    if heading and heading.pairing.key(mark.role) != key:
        state = "is missing" if key is None else "is not the one that it was played with"
        return (
            f"{cannot} be resumed: {home.identity_file} {state}.\n"
            "Put that file back, and the match will resume."
        )
    if heading is None and holds_nothing(path):
        home.unmark(mark.match, mark.role)
        return (
            f"{cannot} be resumed: its journal {path} is {'empty' if path.exists() else 'missing'}."
            "\nIf you have a copy, put it back before you start another match with them."
        )
    return ""
