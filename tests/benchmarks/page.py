"""The page against its targets, in Chromium on loopback: `python -m tests.benchmarks.page`.

Linux only, since the host's peak memory is read from /proc.
"""

import re
import tempfile
from contextlib import closing
from pathlib import Path
from statistics import median

from battleship.rules.square import all_squares
from tests.program import Launcher
from tests.web.page.guest import HOSTING, Guest, chromium, link_of

LOADS, SLOWDOWN, CALLS = 9, 4, 40

# A task that is queued from an animation frame runs once that frame has been painted.
WATCH = """
const painted = (note) => requestAnimationFrame(() => setTimeout(note));
window.replies = [];
window.ready = new Promise((resolve) => {
  new MutationObserver((_, observer) => {
    if (!["name", "your_turn"].includes(document.body?.dataset.phase)) return;
    observer.disconnect();
    painted(() => resolve(performance.now()));
  }).observe(document, {subtree: true, attributeFilter: ["data-phase"]});
});
addEventListener("click", ({target, timeStamp}) => {
  if (target.id != "fire") return;
  const square = document.querySelector("#target .squares [aria-pressed]");
  replies.push(new Promise((resolve) => {
    new MutationObserver(() => painted(() => resolve(performance.now() - timeStamp)))
      .observe(square, {attributeFilter: ["aria-label"]});
  }));
}, true);
"""
ANSWERED = """([button, answer]) => new Promise((resolve) => {
  const began = performance.now();
  const look = () => document.querySelector(answer) && resolve(performance.now() - began);
  document.querySelector(button).click();
  new MutationObserver(look).observe(document, {subtree: true, childList: true});
})"""
FILES = """performance.getEntries()
  .filter(entry => "encodedBodySize" in entry && !entry.name.includes("/links"))
  .map(entry => [entry.name, entry.encodedBodySize, entry.decodedBodySize])"""


def watched(browser):
    guest = Guest.arrive(browser, reduced_motion="no-preference")
    guest.page.add_init_script(WATCH)
    return guest


def slow_down(guest, rate=SLOWDOWN):
    guest.devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate})


def weight(guest):
    """Of all the files that it has fetched, in kilobytes: as sent, and unpacked."""
    files = {name: sizes for name, *sizes in reversed(guest.page.evaluate(FILES))}
    return [sum(column) / 1000 for column in zip(*files.values(), strict=True)]


def answer_time(guest, button, answer):
    """Milliseconds from a press until the coach's answer is on the page."""
    return guest.page.evaluate(ANSWERED, [button, answer])


def first_load(browser, link):
    guest = watched(browser)
    slow_down(guest)
    guest.page.goto(link)
    with closing(guest.page.context):
        return guest.page.evaluate("ready"), *weight(guest)


def game(browser, start, size):
    host = start(f"host-{size}", "host", *HOSTING, "--size", size, "--first", "guest", "--hints")
    guest = watched(browser)
    guest.begin(link_of(host))
    host.type("random", "ready")
    water = guest.fleet()["untried"]
    for ours, theirs in zip(all_squares(size), water[:CALLS], strict=False):
        guest.fire(ours)
        host.type(theirs)
        # As a person would, it lets each splash settle.
        guest.page.wait_for_timeout(700)
    replies = guest.page.evaluate("Promise.all(replies)")
    guest.await_turn()
    hint = answer_time(guest, "#hint", "#target .sight")
    slow_down(guest)
    guest.page.reload()
    resumed = guest.page.evaluate("ready")
    slow_down(guest, 1)
    host.type("resign")
    guest.see("Victory")
    review = answer_time(guest, "#open-review", "#review h3")
    guest.page.context.close()
    status = Path(f"/proc/{host.process.pid}/status").read_text()
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024
    print(f"{size} by {size}, after {CALLS} calls each:")
    print(f"  Fire to the painted reply: {median(replies):.0f} ms (at most 50), ", end="")
    print(f"at worst {max(replies):.0f}")
    print(f"  a reload, slowed {SLOWDOWN} times, to the painted game: {resumed:.0f} ms")
    print(f"  the first hint: {hint:.0f} ms, and the first review: {review:.0f} ms")
    print(f"  the host's peak memory: {peak:.0f} MiB (at most 80)")


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Launcher(Path(folder))) as start,
        chromium() as browser,
    ):
        link = link_of(start("waiting", "host", *HOSTING))
        loads, sent, unpacked = zip(*(first_load(browser, link) for _ in range(LOADS)), strict=True)
        print(f"Before Join: {max(sent):.0f} kB sent (at most 130), {max(unpacked):.0f} unpacked")
        print(f"A first visit, slowed {SLOWDOWN} times, to the painted Join button: ", end="")
        print(f"{median(loads):.0f} ms (at most 1000), at worst {max(loads):.0f}")
        for size in 10, 26:
            game(browser, start, size)


if __name__ == "__main__":
    main()
