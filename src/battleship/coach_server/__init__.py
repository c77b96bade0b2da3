"""The coach, served to a player who has none: a guest in a browser.

`server` lets a question in, `games` finds the part of a game that its asker may be advised on,
and `answers` turns that into frames.
"""
