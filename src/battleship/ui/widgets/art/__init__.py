"""Pixel art. A cell of the terminal is two square pixels, one above the other.

A picture is rows of letters, each the name of a paint in `board_colours`. `ships` and `sea` make
pictures, `tiles` turns a square's mark into cells, and `blasts` and `lettering` go over the top.
"""
