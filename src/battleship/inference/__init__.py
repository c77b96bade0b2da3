"""What the replies so far imply about a hidden fleet. Pure.

`clues` is a shot grid as bitboards, on the `geometry` of its grid, and `patterns` are the sets of
squares that the paper game's advice speaks of. `readings` searches for whole fleets that fit, and
`sunk` uses it to say which hits belong to sunk ships. `odds` gives the chance of a hit on each
square, from `density` (ships not yet hit), `leads` (damaged ships) and `crowding`.
"""
