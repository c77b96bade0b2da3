"""The page's sounds, rendered offline: `python -m tests.web.page.sounds [PICTURE.png]`.

It prints each one's length, peak and loudness. The picture has their waveforms and spectra.
"""

import math
import sys
from contextlib import closing
from pathlib import Path

from tests.web.page.guest import chromium

SOUNDS = Path(__file__).parents[3] / "src/battleship/web/static/page/sounds.js"


def measure(browser, picture=None):
    with closing(browser.new_page(viewport={"width": 1020, "height": 400})) as page:
        page.evaluate(Path(__file__).with_suffix(".js").read_text("utf-8") + "0")
        given = [SOUNDS.read_text("utf-8"), bool(picture)]
        figures = page.evaluate("given => measureSounds(...given)", given)
        if picture:
            page.screenshot(path=picture, full_page=True)
    return figures


if __name__ == "__main__":
    with chromium() as browser:
        for name, sound in measure(browser, *sys.argv[1:]).items():
            peak = 20 * math.log10(sound["peak"])
            print(
                f"{name:8} {sound['seconds']:.2f} s, peak {peak:.1f} dB, "
                f"loudness {sound['loudness']:.1f} dB"
            )
