"""Writes docs/phone.webp from a real game in Chromium: `python -m tests.web.page.photograph`."""

import base64
import tempfile
from contextlib import closing
from pathlib import Path

from tests.program import Launcher
from tests.web.page.guest import HOSTING, Guest, chromium, link_of

OUR_FLEET = ["B2-F2", "I3-I6", "B5-B7", "D9-F9", "E5-F5"]
THEIR_FLEET = ["A3-A7", "D2-G2", "H6-H8", "C9-E9", "J1-J2"]
OURS = "C4 E6 F2 G2 H2 E2 D2 B8 I4 F8 H6 H7 H8 A3 A4 A5 A6 A7 C9 D9 E9 J1 J2"
THEIRS = "G7 E5 E4 F5 H9 C4 J8 D7 I4 A1 C2 D2 E2 A9 A10 B10 C10 D10 E10 G10 H10 J10"
WINDOW = {"width": 390, "height": 720}

# The pictures side by side, each in a phone's outline.
MONTAGE = """async (pictures) => {
  const images = await Promise.all(pictures.map(async (picture) => {
    const image = Object.assign(new Image(), {src: `data:image/png;base64,${picture}`});
    return image.decode().then(() => image);
  }));
  const [{width, height}] = images, rim = 10, step = width + 2 * rim + 24;
  const canvas = document.createElement("canvas");
  Object.assign(canvas, {width: step * images.length - 24, height: height + 4 * rim});
  const pen = canvas.getContext("2d");
  Object.assign(pen, {fillStyle: "#0a1a2b", strokeStyle: "#56697a", lineWidth: 4});
  images.forEach((image, index) => {
    pen.beginPath();
    pen.roundRect(index * step + 2, 2, width + 2 * rim - 4, canvas.height - 4, 34);
    pen.fill();
    pen.stroke();
    pen.drawImage(image, index * step + rim, 2 * rim);
  });
  return canvas.toDataURL("image/webp", 0.9).split(",")[1];
}"""


def screens(guest, start):
    """Yields whenever there is something to see."""
    host = start("ada", "host", *HOSTING, "--name", "Ada", "--first", "guest", "--best-of", 3)
    guest.page.goto(link_of(host))
    guest.page.get_by_label("Your name").fill("Bob")
    guest.page.get_by_label("Your name").blur()
    yield
    guest.press("Join", "Accept")
    guest.plant_draft(*OUR_FLEET)
    yield
    guest.press("Ready")
    host.type(*(f"place {ship}" for ship in THEIR_FLEET), "ready", *THEIRS.split())
    for square in OURS.split():
        if square == "H8":
            guest.aim(square)
            yield
        guest.fire(square)
    guest.see("Victory")
    yield


def main():
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as folder,
        closing(Launcher(Path(folder))) as start,
    ):
        guest = Guest.arrive(browser, viewport=WINDOW, color_scheme="dark")
        taken = [base64.b64encode(guest.page.screenshot()).decode() for _ in screens(guest, start)]
        montage = browser.new_page().evaluate(MONTAGE, taken)
        (Path(__file__).parents[3] / "docs/phone.webp").write_bytes(base64.b64decode(montage))


if __name__ == "__main__":
    main()
