"""The page for a match, from the waiting screen to the rematch.

Events change the `model`, which is made of the `messages`, the `boards` and the `clocks`. `lobby`
and `game` draw it, with the `panels`, the `effects` and the `ending`. `controls` turns keys into
commands, through `placing` and `aiming`, once `repeats` has dropped those that were not meant.
`page` joins these, and `screen` makes it a `Player`.
"""
