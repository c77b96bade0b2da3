// Says who is hosting now, and what they offer besides a seat, on the screens that leave a choice.

import { asksForCode, isOutdated, isWaiting } from "../core/hosting.js";
import { isParty, needsCode } from "../core/problems.js";
import { nameJoining } from "./buttons.js";
import { put, show } from "./dom.js";
import { offerCodeField } from "./lobby.js";
import { hosting, matchThere } from "./words.js";

/** @import { Host, Player, View } from "../core/types.js" */

const AGAIN_MS = 3000;

/** @param {string} text */
function say(text, warns = false) {
  for (const place of document.getElementsByClassName("hosting")) {
    put(place, text);
    place.classList.toggle("warning", warns);
  }
}

/** Whether our match with them may be given up. @param {Host | null | undefined} host */
const threatens = (host) => host?.match === "kept" && host.features.includes("afresh");

/** What the screen does not say already. @type {(view: View, host: Host | null) => string} */
function news({ problem, ways }, host) {
  if (problem?.code === "stranger" || problem?.code === "party_now") {
    return host ? matchThere(host) : "";
  }
  const waits = ways.includes("join") ? " If you join, this page waits for a game." : "";
  if (!host) return `Nobody is hosting here just now.${waits}`;
  const saysFate = host.match !== "found" && (needsCode(problem) || problem?.code === "no_match");
  const taken = host.taken && problem?.code !== "full";
  const more = matchThere({ ...host, taken, match: saysFate ? undefined : host.match });
  // That warning says who is hosting, and what.
  const isPlain = !host.wasCalled && !host.bot;
  return threatens(host) && !saysFate && isPlain ? more : `${hosting(host)} ${more}`.trim();
}

/**
 * @param {Player} player
 * @param {() => void} onNews Of a stored match.
 * @param {(host: Host | null) => void} onLook
 */
export function followHosting(player, onNews, onLook) {
  /** Whatever has put the choice of joining or watching on the screen, or "", and the one before. */
  let [occasion, previous] = ["", ""];
  /** @type {Host | null} Who was first seen on this occasion. */
  let met = null;
  let heard = "";
  let [asked, timer] = [0, 0];

  async function ask() {
    clearTimeout(timer);
    asked += 1;
    if (!occasion) return;
    // Storage that cannot be read has a notice of its own.
    const [turn, host] = [asked, await player.host().catch(() => undefined)];
    if (turn !== asked) return;
    const [{ view }, features] = [player, host?.features ?? []];
    show("#join-overheard", features.includes("party"));
    for (const button of ["#watch", "#notice-watch"]) show(button, features.includes("watch"));
    if (!isWaiting(view)) return;
    const word = JSON.stringify([host?.said, host?.match]);
    if (host?.match && word !== heard) onNews();
    heard = word;
    met ??= host ?? null;
    if (host && met && isOutdated(view, met, host)) return void player.leave();
    const freed =
      previous === "full" && features.includes("vacant") ? "The seat is free now. " : "";
    const warns = threatens(host) && !needsCode(view.problem);
    say(host === undefined ? "" : freed + news(view, host), warns);
    onLook(host ?? null);
    if (host && view.phase === "name") offerCodeField(asksForCode(host));
    nameJoining(
      features.includes("party"),
      host?.taken === true && (host.match ?? "gone") === "gone",
    );
    if (!document.hidden) timer = window.setTimeout(ask, AGAIN_MS);
  }

  document.addEventListener("visibilitychange", () => document.hidden || ask());
  player.subscribe((view) => {
    const stopped = (view.phase === "connecting" || isWaiting(view)) && view.problem?.code;
    const now = view.phase === "name" ? "name" : stopped || "";
    if (now === occasion) return;
    [previous, occasion, met] = [occasion, now, null];
    say("");
    onLook(null);
    nameJoining(isParty(view.problem), false);
    ask();
  });
}
