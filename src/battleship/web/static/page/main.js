import { openPlayer, reachHost } from "../core/browser.js";
import { featuresOf } from "../core/dialer/handshake.js";
import { offerWays } from "./lobby.js";
import { Page } from "./page.js";
import { ignoreSecondPresses } from "./taps.js";

ignoreSecondPresses();

const toWatch = () => new URLSearchParams(location.hash.slice(1)).has("watch");
const watching = toWatch();
addEventListener("hashchange", () => toWatch() !== watching && location.reload());

if (watching) {
  import("./watching.js").then(({ BigScreen }) => new BigScreen());
} else {
  const player = openPlayer();
  const page = new Page(player);
  let asked = false;
  player.subscribe((view, events) => {
    page.draw(view, events);
    if (asked || (view.phase !== "name" && view.link !== "stopped")) return;
    asked = true;
    featuresOf(reachHost()).then(offerWays);
  });
}
