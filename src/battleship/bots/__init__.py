"""The computer players. Pure.

`placing` chooses a fleet and `shooting` chooses calls, at each `level`. The levels' strategies are
`easy_and_normal` and `hard`. The hard level also learns from an opponent's earlier fleets: their
`habits`, in terms of `place_kinds`, and their `spacing`.

A bot that somebody else has written is shown a `view`. `strategy` gives each level the same form.
"""
