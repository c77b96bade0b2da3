import { openPlayer, reachHost } from "../core/browser.js";
import { featuresOf } from "../core/dialer/handshake.js";
import { closeDialogsOnBack } from "./back.js";
import { showFeatures } from "./lobby.js";
import { Page } from "./page.js";
import { ignoreSecondPresses } from "./taps.js";

ignoreSecondPresses();
closeDialogsOnBack();
addEventListener("keydown", () => document.body.classList.add("keyed"), { once: true });

// A link that differs only after its # loads nothing, but it is as much a new visit as any other.
addEventListener("hashchange", () => location.reload());

if (new URLSearchParams(location.hash.slice(1)).has("watch")) {
  import("./watching.js").then(({ BigScreen }) => new BigScreen());
} else {
  const player = openPlayer();
  const page = new Page(player);
  /** Whatever has put the choice of joining or watching on the screen, or "". */
  let occasion = "";
  const askHost = () => occasion && featuresOf(reachHost()).then(showFeatures);
  // A first screen can lie open while the host starts something else.
  document.addEventListener("visibilitychange", () => document.hidden || askHost());
  player.subscribe((view, events) => {
    page.draw(view, events);
    const before = occasion;
    const turnedAway = view.phase === "connecting" && view.problem?.code;
    occasion = view.phase === "name" ? "name" : turnedAway || "";
    if (occasion !== before) askHost();
  });
}
