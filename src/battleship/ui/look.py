"""How the output should look, as the options and the terminal decide."""

import os
import sys
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Look:
    """The choices that every front end obeys."""

    ascii_only: bool = False
    bell: bool = True
    animate: bool = True
    """Whether a screen plays effects. Without them, each change is drawn once."""


def needs_ascii() -> bool:
    """Whether standard output's encoding, or the locale behind it, lacks our marks."""
    # Python upgrades the C locale to UTF-8 by itself, though the terminal may know none.
    if os.environ.get("LC_ALL") in ("C", "POSIX"):
        return True
    return not (sys.stdout.encoding if sys.stdout else "").lower().startswith("utf")
