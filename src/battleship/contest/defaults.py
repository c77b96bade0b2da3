"""What a contest does unless it is told otherwise. Every command loads this, for its help."""

ROUNDS = 100
CLOCK = 3
"""Seconds for a call, or for loading and placing."""
