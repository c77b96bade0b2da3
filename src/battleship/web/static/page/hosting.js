// Who is hosting now, and what they offer besides a seat, for the screens that are not dialing.
// It only reads a host's hello, under a key made for that, and so asks for nothing.

import { reachHost } from "../core/browser.js";
import { helloOf } from "../core/dialer/handshake.js";
import { needsCode } from "../core/problems.js";
import { equal, hex } from "../core/protocol/wire.js";
import { sayPartyIsHere } from "./buttons.js";
import { put, show } from "./dom.js";
import { hosting } from "./words.js";

/** @import { Hello } from "../core/formats.js" */
/** @import { Player, View } from "../core/types.js" */

const AGAIN_MS = 3000;
const NOBODY = "Nobody is hosting here just now. If you join, this page waits for a game.";

/** The key of a host who was starting afresh at the last look. A hello stops saying so once a game begins. */
let wasAfresh = "";
/** @type {Set<string>} The keys of those who were then seen to be in a game. */
const startedAfresh = new Set();

/** Whether the player is left to choose when to join, and the host may change meanwhile. @param {View} view */
const isWaiting = ({ phase, problem }) =>
  phase === "name" ||
  needsCode(problem) ||
  ["host_left", "no_match", "party_stopped", "full"].includes(problem?.code ?? "");

/** Whether the refusal on the screen is not what this host would give. @type {(view: View, then: Hello, now: Hello) => boolean} */
function isOutdated({ phase, problem }, then, now) {
  const differs = (/** @type {string[]} */ ...features) =>
    !equal(then.key, now.key) ||
    features.some((each) => then.features.includes(each) !== now.features.includes(each));
  if (phase === "code") return differs("party", "private", "afresh");
  const taken = phase === "connecting" && problem?.code === "full";
  return taken && (differs("party") || now.features.includes("vacant"));
}

/** A screen that turns a match away says for itself what became of it. @type {(player: Player, hello: Hello | null) => Promise<string>} */
async function newsOf(player, hello) {
  const host = hello && (await player.host(hello));
  const key = hello ? hex(hello.key) : "";
  const isPlaying = host && !(host.afresh || host.party || hello.features.includes("vacant"));
  if (isPlaying && key === wasAfresh) startedAfresh.add(key);
  wasAfresh = host?.afresh ? key : "";
  if (!host) return NOBODY;
  const { problem } = player.view;
  const resumes = host.resumes && !needsCode(problem) && problem?.code !== "no_match";
  return hosting({ ...host, resumes }, startedAfresh.has(key));
}

/** @param {string} text */
function say(text) {
  for (const place of document.getElementsByClassName("hosting")) put(place, text);
}

/** @param {Player} player */
export function followHosting(player) {
  /** Whatever has put the choice of joining or watching on the screen, or "". */
  let occasion = "";
  /** @type {Hello | null} That of the host who was here on that occasion. */
  let met = null;
  /** Whether the player was brought back to the first screen from a seat that was taken. */
  let wasTaken = false;
  let [asked, timer] = [0, 0];

  async function ask() {
    clearTimeout(timer);
    asked += 1;
    if (!occasion) return;
    const [turn, hello] = [asked, await helloOf(reachHost())];
    // Storage that cannot be read has a notice of its own.
    const news = await newsOf(player, hello).catch(() => "");
    if (turn !== asked) return;
    const features = hello?.features ?? [];
    show("#join-overheard", features.includes("party"));
    for (const button of ["#watch", "#notice-watch"]) show(button, features.includes("watch"));
    if (!isWaiting(player.view)) return;
    met ??= hello;
    const isFree = features.includes("vacant");
    if (hello && met && isOutdated(player.view, met, hello)) {
      wasTaken = occasion === "full";
      return void player.leave();
    }
    say(wasTaken && isFree ? `The seat is free now. ${news}` : news);
    sayPartyIsHere(features.includes("party"));
    if (!document.hidden) timer = window.setTimeout(ask, AGAIN_MS);
  }

  document.addEventListener("visibilitychange", () => document.hidden || ask());
  player.subscribe((view) => {
    if (view.link === "up") startedAfresh.clear();
    const before = occasion;
    const stopped = (view.phase === "connecting" || isWaiting(view)) && view.problem?.code;
    occasion = view.phase === "name" ? "name" : stopped || "";
    if (occasion === before) return;
    [met, wasAfresh] = [null, ""];
    wasTaken &&= occasion === "name";
    say("");
    ask();
  });
}
