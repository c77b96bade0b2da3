"""Pictures of the real program: `python -m tests.ui.photograph [--gallery FOLDER]`.

It plays a game on a pseudo-terminal and saves what the emulator shows. By itself it writes
docs/screen.svg and docs/game.gif, for which it needs rsvg-convert and ImageMagick. A gallery has
every phase instead, light and dark, in four windows.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from rich.style import Style

from battleship.ui.terminal.canvas import BLANK, Canvas
from battleship.ui.terminal.svg import BACKGROUND, TEXT, frame_svg
from tests.ui.emulator import CTRL_C, DOWN, ENTER, ESC, PROGRAM, RIGHT, TAB, UP, Emulator
from tests.ui.real_match import WINNING, as_guest, exchange, hosting, joining

DOCS = Path(__file__).parents[2] / "docs"
FLEET = ["B2-B6", "E2-H2", "D9-F9", "I5-I7", "E5-F5"]
OURS = ["E5", "G3", "C8", "E9", "E8", "F9", "D4", "I8", "H6", "H7", "H8", "A10", "H5"]
THEIRS = ["F6", "D3", "E5", "E4", "F5", "H8", "C7", "G4", "J2", "B4", "C4", "B5", "B3"]
LAST_OF_THEIRS = [f"{column}{row}" for column in "AJ" for row in range(3, 11)]
FILMED = (
    "E5 F6, E9 D3, F9 E5, G3 E4, A6 F5, B6 H8, C6 C7, D4 J2, A7 A9, B7 B4, C7 C4, I9 J8, C2 H4, "
    "B2 A1, A2 C10, D2 D1, E2 H10, H7 G5, H6 J5"
)
"""Each side's call in every turn before the film begins."""
STILL_SIZE, FILM_SIZE = (120, 40), (156, 47)
DARK = TEXT, BACKGROUND
LIGHT = "#1f2328", "#ffffff"
GALLERY_SIZES = [(46, 30), (80, 24), (120, 40), (200, 55)]
TRUECOLOUR = {"COLORTERM": "truecolor"}


def phases(folder, size):
    """Yields a name and the emulator, whenever there is something to see."""
    with Emulator([PROGRAM], folder / "ada", size, **TRUECOLOUR) as ada:
        ada.see("Ctrl-C quit")
        yield "menu", ada
    with as_guest(folder / "abroad", "--rules", "russian", size=size) as (ada, _):
        ada.see("Bob offers")
        yield "offer", ada
    with hosting(folder, "--hints", "--no-animation", size=size, **TRUECOLOUR) as ada:
        ada.see("Ctrl-C leave")
        yield "waiting", ada
        with joining(folder, ada) as bob:
            yield from _placing(ada)
            yield from _calling(ada, bob)
            yield from _ending(ada, bob)
    with Emulator([PROGRAM, "replay", "--no-animation"], folder / "ada", size, **TRUECOLOUR) as ada:
        ada.see("SHOT")
        ada.type(RIGHT * 20 + "f")
        ada.see("one fleet")
        yield "replay", ada


def _placing(ada):
    ada.see("Bob is ready(?s:.*)Press Enter to keep it")
    ada.paste("\n".join(FLEET))
    ada.type(TAB + RIGHT * 3)
    ada.see("E2-E6 overlaps")
    yield "placing", ada
    ada.type(ESC)
    ada.see("PLACE YOUR FLEET")
    ada.type(ENTER)
    ada.see("YOUR TURN")


def _calling(ada, bob):
    for ours, theirs in zip(OURS, THEIRS, strict=True):
        exchange(ada, bob, ours, theirs)
    bob.send("say Is that your carrier?")
    ada.see("that your carrier")
    ada.type(f"/No comment{ENTER}h4")
    ada.see_mark("H4", "[+]")
    yield "game", ada
    ada.type("\x15#!")
    ada.see("Hint:")
    yield "odds", ada
    ada.type("#?")
    ada.see("The rules")
    yield "help", ada
    ada.type("q")


def _ending(ada, bob):
    *rest, last = [square for square in WINNING if square not in OURS]
    for ours, theirs in zip(rest, LAST_OF_THEIRS, strict=False):
        exchange(ada, bob, ours, theirs)
    exchange(ada, bob, last, None)
    for name, keys, sign in [
        ("end", "", "YOU WIN"),
        ("review", TAB, "shot by shot"),
        ("shots", TAB + DOWN * 6, r"D4 had"),
        ("rules", "q+" + RIGHT * 2, "7 by 7"),
    ]:
        ada.type(keys)
        ada.see(sign)
        yield name, ada
    ada.type(CTRL_C)
    ada.finish()
    yield "scrollback", ada


def pictures(size):
    with tempfile.TemporaryDirectory() as folder:
        for name, ada in phases(Path(folder), size):
            yield name, ada.photograph()


def film(folder):
    """The last turns of a game: each frame, and the seconds that it stays."""
    with (
        hosting(folder, size=FILM_SIZE, **TRUECOLOUR) as ada,
        joining(folder, ada) as bob,
    ):

        def scene(seconds, keys, *calls):
            os.write(ada.master, keys.encode())
            bob.send(*calls)
            frames = ada.record(seconds)
            ends = [moment for moment, _ in frames[1:]] + [time.monotonic()]
            for (start, data), end in zip(frames, ends, strict=True):
                ada.take(data)
                yield ada.photograph(), end - start

        for _ in _placing(ada):
            pass
        for turn in FILMED.split(", "):
            exchange(ada, bob, *turn.split())
        ada.type("h6" + UP)
        ada.see_mark("H5", "[+]")
        ada.record(0.2)
        yield ada.photograph(), 1
        for step in [
            (1, ENTER),
            (0.9, "", "G7"),
            (0.4, "h4"),
            (1.7, ENTER),
            (1, "", "G2"),
            (0.4, "f2"),
            (0.5, ENTER),
            (5, "", "say Good game! Again?"),
        ]:
            yield from scene(*step)


def recoloured(canvas, colours):
    """With other colours for plain text and for the background, as under another theme."""
    return frame_svg(canvas).replace(TEXT, colours[0]).replace(BACKGROUND, colours[1], 1)


def save_gif(frames, folder, path):
    """After the first, a frame holds only the cells that changed."""
    arguments, shown = [], None
    for number, (canvas, seconds) in enumerate(frames):
        picture = (
            recoloured(_changed(shown, canvas), (DARK[0], "none")) if shown else frame_svg(canvas)
        )
        png = subprocess.check_output(["rsvg-convert"], input=picture.encode())
        crop = ["-trim"] if shown else []
        solid = [
            "-channel",
            "A",
            "-threshold",
            "90%",
            "+channel",
            *crop,
            "+dither",
            "-colors",
            "128",
        ]
        subprocess.run(["convert", "-", *solid, folder / f"{number}.gif"], input=png, check=True)
        arguments += ["-delay", str(max(2, round(100 * seconds))), folder / f"{number}.gif"]
        shown = canvas
    subprocess.run(["convert", "-dispose", "none", *arguments, "-loop", "0", path], check=True)


def _changed(old, new):
    changed, backdrop = Canvas(new.width, new.height, new.capabilities), Style(bgcolor=DARK[1])
    changed.rows = [
        [
            BLANK if was == now else (now[0], backdrop + now[1])
            for was, now in zip(*rows, strict=True)
        ]
        for rows in zip(old.rows, new.rows, strict=True)
    ]
    return changed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gallery", type=Path, metavar="FOLDER")
    gallery = parser.parse_args().gallery
    if gallery is None:
        picture = next(canvas for name, canvas in pictures(STILL_SIZE) if name == "game")
        (DOCS / "screen.svg").write_text(frame_svg(picture), encoding="utf-8")
        with tempfile.TemporaryDirectory() as folder:
            save_gif(list(film(Path(folder))), Path(folder), DOCS / "game.gif")
        return
    gallery.mkdir(parents=True, exist_ok=True)
    for size in GALLERY_SIZES:
        for name, canvas in pictures(size):
            for shade, colours in [("dark", DARK), ("light", LIGHT)]:
                path = gallery / f"{name}-{size[0]}x{size[1]}-{shade}.svg"
                path.write_text(recoloured(canvas, colours), encoding="utf-8")


if __name__ == "__main__":
    main()
