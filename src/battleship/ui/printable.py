"""Text from another machine or a file, made harmless to a terminal."""

import unicodedata

# Controls, format characters such as the bidi overrides, lone surrogates, and line separators.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
_JOINERS = "\u200c\u200d"
_MOST_ACCENTS = 3
_ASCII_FORMS = str.maketrans(
    {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "...", "·": "-"}
)
_ASCII_MARKS = str.maketrans("○·»«≈■─│╭╯└━┃┏┛◆‹›←↑→↓×•►", "o.><~=-|+++####*<><^>vx*>")


def printable(text: str, *, ascii_only: bool = False) -> str:
    """One line that can only be read: it cannot move the cursor or reorder what is around it."""
    if text.isascii() and text.isprintable():
        return text
    if ascii_only:
        text = unicodedata.normalize("NFKD", text.translate(_ASCII_FORMS))
    shown = []
    accents = 0
    for character in text:
        category = unicodedata.category(character)
        accents = accents + 1 if category in ("Mn", "Me") else 0
        if character in _JOINERS or accents > (0 if ascii_only else _MOST_ACCENTS):
            continue
        if character.isspace():
            shown.append(" ")
        elif category in _UNPRINTABLE or (ascii_only and not character.isascii()):
            shown.append("?")
        else:
            shown.append(character)
    return "".join(shown)


def drawable(text: str, *, ascii_only: bool = False) -> str:
    """`printable` for the screen, where widths must be certain and marks have an ASCII form."""
    if ascii_only:
        return printable(text.translate(_ASCII_MARKS), ascii_only=True)
    # Terminals disagree on how wide the emoji selector makes a character.
    return printable(text).replace("\ufe0f", "")
