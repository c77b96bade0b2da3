import { openPlayer, reachHost } from "../core/browser.js";
import { featuresOf } from "../core/dialer/handshake.js";
import { showFeatures } from "./lobby.js";
import { Page } from "./page.js";
import { ignoreSecondPresses } from "./taps.js";

ignoreSecondPresses();

// A link that differs only after its # loads nothing, but it is as much a new visit as any other.
addEventListener("hashchange", () => location.reload());

if (new URLSearchParams(location.hash.slice(1)).has("watch")) {
  import("./watching.js").then(({ BigScreen }) => new BigScreen());
} else {
  const player = openPlayer();
  const page = new Page(player);
  let choosing = false;
  const askHost = () => choosing && featuresOf(reachHost()).then(showFeatures);
  // A first screen can lie open while the host starts something else.
  document.addEventListener("visibilitychange", () => document.hidden || askHost());
  player.subscribe((view, events) => {
    page.draw(view, events);
    const before = choosing;
    choosing = view.phase === "name" || view.link === "stopped";
    if (!before) askHost();
  });
}
