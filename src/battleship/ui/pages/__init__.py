"""What fills the screen: the menu, a match, a replay, a review, the rules form and the help.

A page draws widgets on a canvas, as a function of its state and the time that it is given, and
turns keys into commands. Nothing here loads trio or the bots before the first screen is painted.
"""
