"""Advice for a person, during a game and after it. Pure.

During a game, `hints` suggests a square, and `reasons` says why. After it, `review` rates each
call, `faults` names the mistake in a poor one, and `lessons` sums those up. `exposure` rates the
player's fleet, and `learnt` tells them what the computer has noticed of their habits.
`progress` sets many games side by side. `words` has the sentences that every screen shares.
"""
