"""What else a square can show: water, foam, fire, wreckage and the corners of a sight."""

from functools import lru_cache

from battleship.ui.widgets.art.board_colours import (
    CLEAR,
    Pixels,
    flat,
    over,
    picture,
    repainted,
    resized,
    scatter,
)

VARIETIES = 12
"""How many different squares of water there are. The even ones are the lighter."""

_RINGS = {
    3: picture(".c. .c."),
    5: picture("""
        .eee.
        e...e
        e...e
        .eee.
        """),
    7: picture("""
        ..iii..
        .i...i.
        e.....e
        e.....e
        .e...e.
        ..eee..
        """),
    9: picture("""
        .........
        ...iii...
        ..ic.ci..
        .ic...ci.
        .ec...ce.
        ..ec.ce..
        ...eee...
        .........
        """),
}
_FIRES = {
    3: picture("ryo oyr"),
    5: picture("""
        .r.o.
        royor
        oyyyr
        Rror.
        """),
    7: picture("""
        ..r..m.
        .ror.r.
        royyyor
        royyyor
        .rooor.
        ..RRR..
        """),
    9: picture("""
        ...r..mm.
        .r.or.m..
        .rroor.r.
        rooyyyor.
        royyyyyor
        royYYYyor
        .rooyoor.
        ..RrrrR..
        """),
}
_WRECKAGE = {
    3: picture("vvq qvv"),
    5: picture("""
        .qxq.
        xvvvq
        qvvvx
        .xqq.
        """),
    7: picture("""
        ..qqq..
        .qxxqx.
        qqvvvqq
        xqvvvxq
        .qqrxq.
        ..qqq..
        """),
    9: picture("""
        ...qqq...
        .qqxxqqx.
        qqxvvvqq.
        qxqvvvxqq
        .qqvvvvxq
        qxqrvxqq.
        .qqqqxxq.
        ...qqq...
        """),
}


@lru_cache(maxsize=1024)
def variety(column: int, row: int) -> int:
    return 2 * int(scatter(column, row) * VARIETIES / 2) + (column + row) % 2


@lru_cache(maxsize=64)
def water(kind: int, width: int, height: int) -> Pixels:
    """A chequer, so that squares can be counted, with a swell on most and a crest on some."""
    pixels = flat("ab"[kind % 2], width, height)
    if height < 4:
        return pixels
    swell: Pixels
    for wave in range(height // 4):
        x = int(scatter(kind, wave, 2) * (width - 2))
        rows = [y for y in range(height) if abs(2 * y + 1 - height) > 1]
        y = rows[int((wave + scatter(kind, wave, 3)) * len(rows) / (height // 4))]
        if height < 6:
            swell = ("cc",) if kind < 6 else ()
        elif kind < 3 and not wave:
            swell = (".ee.", "c..c")
        else:
            swell = ("ccc",) if kind < 10 else ()
        pixels = over(pixels, swell, min(x, width - len(swell[0])) if swell else 0, y)
    return pixels


def foam(width: int, height: int, *, fresh: bool) -> Pixels:
    """A ring, which fades once a newer shot has landed."""
    ring = _fitted(_RINGS, 0, width, height)
    return repainted(ring, "iec", "Iie") if fresh else ring


def fire(kind: int, width: int, height: int) -> Pixels:
    return _fitted(_FIRES, kind, width, height)


def wreckage(kind: int, width: int, height: int) -> Pixels:
    """Part of a sunk ship whose whole extent is not known."""
    return _fitted(_WRECKAGE, kind, width, height)


def _fitted(drawings: dict[int, Pixels], kind: int, width: int, height: int) -> Pixels:
    drawing = resized(drawings.get(width, drawings[9]), width, height)
    return tuple(row[::-1] for row in drawing) if kind % 2 else drawing


def corners(paint: str, width: int, height: int) -> Pixels:
    arm = (height + 3) // 4
    top = paint * arm + CLEAR * (width - 2 * arm) + paint * arm
    side = paint + CLEAR * (width - 2) + paint
    upper = (top, *[side] * (arm - 1), *[CLEAR * width] * (height // 2 - arm))
    return upper + upper[::-1]
