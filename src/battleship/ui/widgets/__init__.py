"""The parts of the screen, as rich renderables: `Console().print(board)` works on any of them.

Most are named tuples of all that they show, which lets the canvas keep their cells from frame to
frame. Colours are in `colours` and `art.board_colours`, and all text goes through `label`,
which cleans it.
"""
