"""Sound, hints, the review and the all-time score, in a real browser."""

from tests.web.page import sounds, storage
from tests.web.page.guest import HOSTING, link_of

# Each sound is known by the pitch at which its first part starts.
LISTEN = """
window.heard = [];
window.felt = [];
navigator.vibrate = (pattern) => felt.push(pattern.join());
const { setValueAtTime } = AudioParam.prototype;
AudioParam.prototype.setValueAtTime = function (value, time) {
  const names = { 1800: "shot", 380: "splash", 1100: "hit", 988: "turn", 523: "victory" };
  if (value in names) heard.push(names[value]);
  return setValueAtTime.call(this, value, time);
};
"""


def test_the_sounds_are_short_about_equally_loud_and_no_four_together_clip(browser):
    figures = sounds.measure(browser).values()
    loudness = [sound["loudness"] for sound in figures]
    assert len(figures) == 8
    assert max(sound["peak"] for sound in figures) < 1 / 4
    assert max(sound["seconds"] for sound in figures) < 2
    assert -27 < min(loudness) > max(loudness) - 3


def test_a_phone_is_heard_and_coached_and_remembers_its_mute_and_its_rival(start, arrive):
    host, guest = start.small_host(*HOSTING, "--hints"), arrive()
    guest.page.add_init_script(LISTEN)
    fetched = []
    guest.page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    guest.begin(link := link_of(host))
    fleet = guest.fleet()
    host.type(fleet["cruiser"][0])
    guest.await_turn()
    assert guest.page.evaluate("[heard, felt]") == [["hit", "turn"], ["220,230,40,70,40"]]
    assert not {"coach.js", "review.js"} & set(fetched)

    guest.press("Hint")
    guest.see("Hint: C2")
    storage.await_note(guest.page, "aim")
    guest.reload()
    guest.press("Fire")
    guest.see_square("C2, miss")
    guest.press("Mute")
    guest.page.evaluate("heard.length = felt.length = 0")
    host.type(fleet["cruiser"][1])
    guest.fire("A1")
    host.type("resign")
    guest.press("Review")
    guest.press("Luck")
    guest.see("the computer chose 1 of the 2 calls")
    guest.press("Shots", "Next shot")
    guest.see("Shot 2 of 2: A1, hit")
    guest.see_square("C2, miss", "Chances then")
    assert guest.misfits() + guest.violations() == []
    assert guest.page.evaluate("[heard, felt]") == [[], []]
    guest.press("Close", "Menu", "Leave")
    host.finish()
    assert [event for event in host.seen if event["event"] == "hint"] == []

    link_of(start.again(host))
    guest.join(link)
    guest.see("All time: you 1, Ada 0")
    guest.expect(guest.button("Mute")).to_have_attribute("aria-pressed", "true")
