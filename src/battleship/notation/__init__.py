"""Reading squares, ships and fleets as people write them. Pure.

`squares` reads C7 and D4-D6, and `ships` every other way to give one ship, such as "cruiser D4
down". `drawing` reads a fleet drawn as a grid. `fleetjson` turns JSON into a list of ships, and
`fleetfile` reads a whole file of any of these kinds.
"""
