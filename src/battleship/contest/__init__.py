"""Bots that are files, and contests between them. There is no network here, and nothing is stored.

`entrants` finds the files, and `loading` runs one. `bot` asks it for moves, and turns whatever goes
wrong into one of `faults`. `game` is the loop of turns. `running` shares the `fixtures` among
processes, each a `worker` at our end and a `child` at its own, and adds up the `results`.
`standings` orders the table, for a party too. A file that plays in a real match is `seated`.
`library` is what `battleship` exports of all this.
"""
