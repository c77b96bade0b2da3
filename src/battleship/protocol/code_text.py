"""Join codes as people say and type them."""

import unicodedata
from random import Random

MAX_CODE = 64

# Common words with one spelling for their sound: 40 by 40 by 900 numbers is 1.4 million codes.
_FIRST = """amber bold brave brisk calm clever cold crisp dark deep eager fast fresh gentle giant
    glad golden grand green happy icy jolly keen kind little loud lucky merry noble pink proud quiet
    rapid royal salty silver smart sunny swift wild"""
_SECOND = """anchor beacon cabin captain cargo cliff compass crab dolphin eagle engine flag galley
    island kayak lagoon lantern lobster mango ocean otter oyster paddle parrot pelican penguin
    pirate puffin raft reef river rope rudder salmon shark squid storm tiger turtle walrus"""


def make_code(rng: Random) -> str:
    return f"{rng.choice(_FIRST.split())}-{rng.choice(_SECOND.split())}-{rng.randrange(100, 1000)}"


def normalized(code: str) -> str:
    """Only letters and digits count, in either case."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", code).lower()))


def is_code(text: str) -> bool:
    return 0 < len(normalized(text)) <= MAX_CODE
