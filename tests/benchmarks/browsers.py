"""A whole game in Firefox and in WebKitGTK: `python -m tests.benchmarks.browsers [FOLDER]`.

Host and browser are in two network namespaces, so the address is not loopback and the browser
gives the page no special trust. Pictures go to FOLDER. It needs Linux, root, selenium from
PyPI, and firefox-esr, geckodriver, WebKitWebDriver and xvfb-run on the PATH.
"""

import shutil
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from battleship.rules.square import all_squares
from tests.net.lan import Lan
from tests.program import PATIENCE, Launcher


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.accept_insecure_certs = True
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.accept_insecure_certs = True
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


BROWSERS = {"firefox": firefox, "webkit": webkit}


def play(name, link, pictures):
    """Runs in the guest's namespace. It calls the squares in reading order, and reloads once."""
    with BROWSERS[name]() as driver:
        wait = WebDriverWait(driver, PATIENCE, 0.05, [WebDriverException]).until

        def shown(selector):
            found = driver.find_element(By.CSS_SELECTOR, selector)
            return found if found.is_displayed() else None

        def press(selector):
            wait(lambda _: shown(selector)).click()

        def photograph(screen):
            if pictures:
                driver.save_screenshot(f"{pictures}/{name}-{screen}.png")

        driver.set_window_size(500, 940)
        driver.get(link)
        wait(lambda _: shown("#name")).send_keys(name)
        photograph("join")
        press("#join button")
        press("#accept")
        aboard = wait(lambda _: shown("#own .aboard"))
        water = shown("#own [aria-label$=untried]")
        ActionChains(driver).drag_and_drop(aboard, water).perform()
        assert "untried" not in water.get_attribute("aria-label"), "the ship was not dragged"
        press("#random")
        photograph("placing")
        press("#ready")
        for number, square in enumerate(all_squares(10)):
            wait(lambda _: driver.title.startswith("Your turn") or shown("#seal"))
            if shown("#seal"):
                break
            press(f"#target [data-square={square}]")
            if number == 25:
                photograph("battle")
            press("#fire")
            wait(lambda _, s=square: shown(f"#target [data-square={s}] .mark"))
            if number == 10:
                driver.refresh()
        seal = wait(lambda _: shown("#seal") and shown("#seal").text.lower())
        photograph("ending")
        version = driver.capabilities["browserVersion"]
        print(f"{name} {version} at {link}: {number} calls. {shown('#verdict-text').text}")
        assert seal == "verified"


def main(pictures=""):
    for name in BROWSERS:
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(Lan()) as lan,
            closing(Launcher(Path(folder))) as start,
        ):
            hosting = ("--browser", "--bind", "192.168.77.1", "--bot", "normal", "--name", "Ada")
            host = start("host", "host", *hosting, "--games", 2, inside=lan.host.inside)
            link = host.expect("listening")["link"]
            guest = [sys.executable, "-m", __spec__.name, "--play", name, link, pictures]
            subprocess.run([*lan.guest.inside, "xvfb-run", "-a", *guest], check=True)
            print(f"  the host's verdict: {host.expect('game_over')['verdict']}")


if __name__ == "__main__":
    play(*sys.argv[2:]) if sys.argv[1:2] == ["--play"] else main(*sys.argv[1:])
