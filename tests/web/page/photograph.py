"""Pictures of the real page: `python -m tests.web.page.photograph [--gallery FOLDER]`.

It plays the installed host in Chromium. By itself it writes docs/phone.webp. A gallery has every
screen, on phones and on a desktop, light and dark.
"""

import argparse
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
WINDOWS = {"phone": (390, 844), "small": (320, 568), "sideways": (844, 390), "desk": (1280, 800)}
README_WINDOW, README_SCREENS = (390, 720), ("join", "placing", "battle", "victory")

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
    """Yields a name whenever there is something to see."""
    host = start("ada", "host", *HOSTING, "--name", "Ada", "--first", "guest", "--best-of", 3)
    guest.page.goto(link_of(host))
    guest.page.get_by_label("Your name").fill("Bob")
    guest.page.get_by_label("Your name").blur()
    yield "join"
    guest.press("Join")
    guest.see("Ada offers")
    yield "offer"
    guest.press("Accept")
    guest.plant_draft(*OUR_FLEET)
    yield "placing"
    guest.press("Ready")
    host.type(*(f"place {ship}" for ship in THEIR_FLEET), "ready", *THEIRS.split())
    for square in OURS.split():
        if square == "H8":
            guest.aim(square)
            yield "battle"
        guest.fire(square)
        if square == "D2":
            yield "sinking"
    guest.see("Victory")
    yield "victory"
    host.type("say Well played. Again?", "rematch --rules russian --turns salvo --timer 90")
    guest.press("Chat, 1 unread")
    guest.page.get_by_label("Message", exact=True).fill("If you dare")
    guest.press("Send")
    guest.see("If you dare")
    yield "chat"
    guest.press("Close", "Accept", "Ready")
    host.type("random", "ready", "A1 B2 C3 D4 E5 F6 G7 H8 I9 J10")
    guest.see("Salvo")
    guest.aim("C3", "D6", "G4")
    yield "salvo"
    guest.press("Menu")
    yield "menu"
    guest.press("Resign", "Resign")
    guest.see("Defeat")
    yield "defeat"
    host.type("rematch --rules classic --size 26 --name-hits --first guest")
    guest.press("Accept", "Ready")
    host.type("random", "ready")
    guest.await_turn()
    yield "largest"
    guest.aim("M13")
    yield "zoomed"
    host.kill()
    guest.see("Lost touch")
    yield "lost"


def pictures(browser, window, scheme, scale):
    viewport = dict(zip(("width", "height"), window, strict=True))
    guest = Guest.arrive(browser, viewport=viewport, color_scheme=scheme, device_scale_factor=scale)
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Launcher(Path(folder))) as start,
        closing(guest.page.context),
    ):
        for name in screens(guest, start):
            yield name, guest.page.screenshot()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gallery", type=Path)
    gallery = parser.parse_args().gallery
    with chromium() as browser:
        if gallery:
            gallery.mkdir(exist_ok=True)
            for device, window in WINDOWS.items():
                for scheme in "dark", "light":
                    for name, picture in pictures(browser, window, scheme, 2):
                        (gallery / f"{device}-{scheme}-{name}.png").write_bytes(picture)
            return
        taken = dict(pictures(browser, README_WINDOW, "dark", 1))
        chosen = [base64.b64encode(taken[name]).decode() for name in README_SCREENS]
        montage = browser.new_page().evaluate(MONTAGE, chosen)
        (Path(__file__).parents[3] / "docs/phone.webp").write_bytes(base64.b64decode(montage))


if __name__ == "__main__":
    main()
