"""Things that go wrong and prove nothing. Cheating is not among them: it is a verdict."""


class PeerError(Exception):
    """What came from the other side, or out of a file, cannot be accepted."""


class Malformed(PeerError):
    """It cannot be decoded, or has a field missing or of the wrong kind."""


class Altered(PeerError):
    """A signature, a number or a cited hash does not hold."""


class OutOfPlace(PeerError):
    """A sound entry that belongs to no game, or that passes a limit."""


class TooNew(PeerError):
    """It may well be sound, and only a later release could tell."""


class UnknownFormat(Malformed, TooNew):
    """A record whose format is later than this release's."""


class UnknownGame(OutOfPlace, TooNew):
    """A game that was started on rules that this release does not know."""


class UnprovedClaim(PeerError):
    """The opponent says that it holds more of our log than we do, and has not shown it."""


class IllegalMove(Exception):
    """We were about to sign something that the referee would not accept from an opponent."""


def innermost(error: BaseException) -> BaseException:
    """The first error in a group, however many nurseries have wrapped it."""
    return innermost(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
