import { openPlayer } from "../core/browser.js";
import { closeDialogsOnBack } from "./back.js";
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
  new Page(openPlayer());
}
