"""Raw mode, keys and painting. Nothing here knows of Battleship."""
