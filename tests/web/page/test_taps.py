"""How the page takes taps and keys, and what it shows of a turn, in Chromium."""

from tests.web.page.guest import HOSTING, SMALLEST, link_of

# The page's time stands still between the two taps, however slow this machine is.
STILL = """
performance.now = () => window.now ?? 0;
Object.defineProperty(Event.prototype, "timeStamp", {get: performance.now})"""
PAUSE = "new Promise(done => setTimeout(() => done(window.now = performance.now() + 700), 110))"
WAKE_LOCK_AFTER_A_TAP = """
addEventListener("pointerup", () => { window.tapped = true }, true);
navigator.wakeLock.request = async () => {
  if (!window.tapped) throw new DOMException("", "NotAllowedError");
  return window.awake = {released: false, release() { this.released = true }};
}"""


def middle(control):
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def clicks_heard(guest):
    """Of those that the page was let to act on."""
    return guest.page.evaluate("clicks")


def test_what_appears_under_a_finger_or_a_key_ignores_its_second_press(start, arrive):
    host, guest = start.small_host(*HOSTING, "--first", "guest"), arrive(**SMALLEST)
    guest.page.add_init_script(STILL)
    guest.join(link_of(host))
    guest.page.evaluate("clicks = 0; document.addEventListener('click', () => clicks++, true)")
    tap = guest.page.touchscreen.tap

    def twice(press, words):
        guest.page.evaluate(PAUSE)
        press()
        guest.see(words)
        before = clicks_heard(guest)
        press()
        press()
        assert clicks_heard(guest) == before

    def tap_twice(name, words):
        spot = middle(guest.button(name))
        twice(lambda: tap(**spot), words)

    guest.see("offers a game")
    # Drawing the next screen takes a slow phone longer than any double tap.
    guest.page.evaluate(
        """new MutationObserver((_, observer) => {
            observer.disconnect();
            window.now = performance.now() + 900;
        }).observe(document.body, {attributeFilter: ["data-screen"]})"""
    )
    tap_twice("Accept", "Place your fleet")
    before = clicks_heard(guest)
    for _ in range(3):
        tap(**middle(guest.button("Random")))
    assert clicks_heard(guest) == before + 3
    water = guest.fleet()["untried"]
    tap_twice("Ready", "Your turn")
    for ours, theirs in zip(("A1", "B1"), water, strict=False):
        guest.await_turn()
        tap(**guest.middle(ours, "Your shots"))
        tap(**middle(guest.button("Fire")))
        assert host.expect("shot", by="opponent")["square"] == ours
        host.type(theirs)
    tap_twice("Menu", "This game")
    tap_twice("Resign", "Resign this game?")
    tap_twice("Keep playing", "Your turn")
    for key in "Enter", "Space":
        guest.button("Menu").focus()
        twice(lambda key=key: guest.page.keyboard.press(key), "This game")
        guest.page.keyboard.press("Escape")
    guest.press("Menu", "Resign")
    tap_twice("Resign", "Defeat")


def test_a_zoom_keeps_the_square_under_the_finger_and_a_salvo_can_be_corrected(start, arrive):
    rules = ("--size", 16, "--ships", "3,2", "--turns", "salvo", "--first", "guest")
    host, guest = start.small_host(*HOSTING, *rules), arrive(**SMALLEST)
    guest.begin(link_of(host))
    guest.await_turn()
    guest.lift()

    def tap(square):
        guest.page.touchscreen.tap(**guest.middle(square, "Your shots"))

    def aimed():
        sights = guest.grid("Your shots").locator("[aria-pressed]")
        return sights.evaluate_all("all => all.map(each => each.dataset.square)")

    for square in "A1", "P16", "D12":
        spot = guest.middle(square, "Your shots")
        for _ in range(2):
            guest.page.touchscreen.tap(**spot)
        assert aimed() == [square]
        tap(square)
        guest.press("Zoom in on your shots")
        guest.lift()
    tap("H8")
    tap("I8")
    assert aimed() == ["I8"]
    tap("G10")
    tap("F10")
    assert aimed() == ["I8", "F10"]


def test_a_run_of_hits_is_told_whole_and_its_ending_has_one_score(start, arrive):
    start.fleet.write_text("A1-C1\nD1-E1\nA3-A4\n")
    rules = ("--size", 6, "--ships", "3,2,2", "--turns", "again", "--first", "guest")
    host, guest = start.small_host(*HOSTING, *rules, "--best-of", 3), arrive()
    guest.join(link_of(host))
    guest.press("Accept")
    guest.plant_draft("A1-C1", "A3-B3", "A5-B5")
    guest.press("Ready")
    for square in "C1", "E1", "D1", "B1", "A1", "F6":
        guest.fire(square)
    marks = guest.grid("Your shots").locator("use")
    drawn = marks.evaluate_all("all => all.map(mark => mark.getAttribute('href'))")
    assert drawn == ["#mark-wreck"] * 5 + ["#mark-miss"]
    host.type("A1", "B1", "C1", "A3", "B3", "F6")
    guest.await_turn()
    guest.reload()
    guest.see("C1, E1, B1 hit; D1 sunk, length 2; A1 sunk, cruiser; F6 miss")
    guest.see("A1, B1 hit, cruiser; C1 sunk, cruiser;")
    guest.expect(guest.page.get_by_role("heading", name="last ship")).to_be_visible()

    guest.press("Chat")
    for line in "   ", "Hello":
        guest.page.get_by_label("Message", exact=True).fill(line)
        guest.press("Send")
    assert host.expect("chat", by="opponent")["text"] == "Hello"
    guest.press("Close")
    guest.fire("A3")
    guest.fire("A4")
    guest.see("Victory")
    guest.see("Their fleet")
    guest.expect(guest.page.get_by_role("heading", name="last ship")).to_be_hidden()

    for game in 2, 3:
        guest.lift()
        guest.page.locator("#rematch").click()
        host.expect("offer", by="opponent", game=game)
        host.type("accept")
        guest.see("Place your fleet")
        host.type("resign")
        guest.see("resigned")
    guest.see("You 1–0 Ada")
    assert guest.page.locator("#tally td:last-child").all_inner_texts() == ["1", "0"]


def test_a_wake_lock_that_was_refused_is_asked_for_again_on_a_tap(start, arrive):
    link, guest = link_of(start.small_host(*HOSTING, "--watchers")), arrive()
    guest.page.add_init_script(WAKE_LOCK_AFTER_A_TAP)

    def tap_for_the_lock():
        assert guest.page.evaluate("window.awake") is None
        guest.page.touchscreen.tap(30, 10)
        assert guest.page.evaluate("window.awake?.released") is False

    guest.join(link)
    guest.see("offers a game")
    guest.reload()
    tap_for_the_lock()
    guest.page.goto(f"{link}#watch")
    guest.page.get_by_text("Waiting for a game").wait_for()
    tap_for_the_lock()
