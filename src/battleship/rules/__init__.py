"""The pencil-and-paper game. Pure.

`square` and `fleet` say what a ship and a legal fleet are, and `ruleset` what two players may agree
on. `shots` holds calls and their replies, and `turns` the rules that govern them. `placement` finds
random fleets, with the help of `bitboard`.
"""
