"""Pictures of the real program: `python -m tests.ui.photograph [--gallery FOLDER]`.

It plays a game on a pseudo-terminal and saves what the emulator shows. By itself it writes
docs/screen.svg. A gallery has every phase, light and dark, at 80 by 24 and 140 by 45.
"""

import argparse
import tempfile
from pathlib import Path

from battleship.ui.terminal.svg import DARK, LIGHT, frame_svg
from tests.ui.emulator import CTRL_C, DOWN, ENTER, ESC, PROGRAM, RIGHT, TAB, Emulator
from tests.ui.real_match import WINNING, as_guest, exchange, hosting, joining

FLEET = ["B2-B6", "E2-H2", "D9-F9", "I5-I7", "E5-F5"]
OURS = ["E5", "G3", "C8", "E9", "E8", "F9", "D4", "I8", "H6", "H7", "H8", "A10", "H5"]
THEIRS = ["F6", "D3", "E5", "E4", "F5", "H8", "C7", "G4", "J2", "B4", "C4", "B5", "B3"]
LAST_OF_THEIRS = [f"{column}{row}" for column in "AJ" for row in range(3, 11)]
README_SIZE = 116, 39


def phases(folder, size):
    """Yields a name and the emulator, whenever there is something to see."""
    with Emulator([PROGRAM], folder / "ada", size) as ada:
        ada.see("Ctrl-C quit")
        yield "menu", ada
    with as_guest(folder / "abroad", "--rules", "russian", size=size) as (ada, _):
        ada.see("Bob offers")
        yield "offer", ada
    with hosting(folder, "--hints", size=size) as ada:
        ada.see("Ctrl-C leave")
        yield "waiting", ada
        with joining(folder, ada) as bob:
            yield from _placing(ada)
            yield from _calling(ada, bob)
            yield from _ending(ada, bob)
    with Emulator([PROGRAM, "replay"], folder / "ada", size) as ada:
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gallery", type=Path, metavar="FOLDER")
    gallery = parser.parse_args().gallery
    if gallery is None:
        picture = frame_svg(dict(pictures(README_SIZE))["game"])
        (Path(__file__).parents[2] / "docs" / "screen.svg").write_text(picture, encoding="utf-8")
        return
    gallery.mkdir(parents=True, exist_ok=True)
    for size in [(80, 24), (140, 45)]:
        for name, canvas in pictures(size):
            for shade, colours in [("dark", DARK), ("light", LIGHT)]:
                path = gallery / f"{name}-{size[0]}x{size[1]}-{shade}.svg"
                path.write_text(frame_svg(canvas, colours), encoding="utf-8")


if __name__ == "__main__":
    main()
