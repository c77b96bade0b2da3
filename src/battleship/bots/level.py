"""The computer's levels."""

from enum import StrEnum


class Level(StrEnum):
    """How well the computer plays."""

    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"

    @property
    def player_name(self) -> str:
        return f"Computer ({self})"
