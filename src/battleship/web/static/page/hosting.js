// Who is hosting now, and what they offer besides a seat, for the screens that are not dialing.
// It only reads a host's hello, under a key made for that, and so asks for nothing.

import { reachHost } from "../core/browser.js";
import { helloOf } from "../core/dialer/handshake.js";
import { needsCode } from "../core/problems.js";
import { hex } from "../core/protocol/wire.js";
import { sayPartyIsHere } from "./buttons.js";
import { put, show } from "./dom.js";
import { hosting } from "./words.js";

/** @import { Hello } from "../core/formats.js" */
/** @import { Player, View } from "../core/types.js" */

const AGAIN_MS = 3000;
const NOBODY = "Nobody is hosting here just now. If you join, this page waits for a game.";

/** @type {Set<string>} Keys. A hello stops saying so once the new game has begun. */
const startedAfresh = new Set();

/** Whether the player is left to choose when to join, and the host may change meanwhile. @param {View} view */
const isWaiting = ({ phase, problem }) =>
  phase === "name" ||
  needsCode(problem) ||
  ["host_left", "party_stopped", "full"].includes(problem?.code ?? "");

/** The code's form says for itself what became of a match. @type {(player: Player, hello: Hello | null) => Promise<string>} */
async function newsOf(player, hello) {
  const host = hello && (await player.host(hello));
  if (!host) return NOBODY;
  const key = hex(hello.key);
  if (host.afresh) startedAfresh.add(key);
  const resumes = host.resumes && !needsCode(player.view.problem);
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
  /** The key and features of the host who was here on that occasion, or "". */
  let met = "";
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
    const here = hello ? `${hex(hello.key)} ${features}` : met;
    met ||= here;
    // It was not this game that wanted a code.
    if (here !== met && player.view.phase === "code") return void player.leave();
    say(news);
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
    met = "";
    say("");
    ask();
  });
}
