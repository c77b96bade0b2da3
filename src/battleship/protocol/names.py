"""When two players' names count as the same."""

import unicodedata


def plain_name(name: str) -> str:
    """The same for two names that differ only in case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
