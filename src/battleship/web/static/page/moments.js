// The banners that pass over the game: the toss, sinkings, a last ship and chat.
// They take no presses, hold up no move, and are cut short by any press or key.

import { find, html } from "./dom.js";
import { identify } from "./fleets.js";
import { named } from "./names.js";
import { drawShip } from "./ships.js";
import { opening, sinking, standIn, them, timedOut } from "./words.js";

/** @import { Event, View } from "../core/types.js" */
/** @typedef {{kind: string, picture: Node | string, text: string, note?: string, sinks?: true, slow?: true}} Banner */

const SHOWN_MS = 1900;
const MOST_WAITING = 3;
const STORED = "It is in Your games, and cannot go on";

/** @type {(view: View, event: Event) => Banner | null} */
function bannerFor(view, event) {
  if (event.type === "opened") {
    const face = event.first === "you" ? "You" : ([...view.opponent][0] ?? "");
    const picture = event.tossed ? html("div", { class: "coin" }, html("span", {}, face)) : "";
    return { kind: "toss", picture, text: opening(view, event.first, event.tossed) };
  }
  if (event.type === "landed" && event.shot.result === "sunk") {
    const { by, shot } = event;
    const last = (by === "you" ? view.target : view.own).afloat.length === 1;
    const note =
      by === "you" ? `${them(view)} is down to one last ship` : "You are down to your last ship";
    const picture = drawShip(shot.length ?? 1, identify(view, shot));
    return {
      kind: `sinking ${by}`,
      sinks: true,
      picture,
      text: sinking(view, by, shot),
      note: last ? note : "",
    };
  }
  if (event.type === "timed_out") {
    return { kind: "", picture: "", text: timedOut(event) };
  }
  if (event.type === "chat" && event.by === "opponent" && !find("#chat").hasAttribute("open")) {
    return {
      kind: "said",
      picture: html("b", {}, named(view.opponent)),
      text: event.text,
      slow: true,
    };
  }
  return null;
}

/** Shows banners one after another. */
export class Moments {
  /** @type {Banner[]} The first is the one on show. */
  #queue = [];
  #timer = 0;
  /** @type {string | null} The match that the banners are about. A reload's first is no news. */
  #about = null;
  #returning = false;
  /** Whether the host has resumed this match in place of another, which they lack. */
  #instead = false;
  #bot = "";
  #onQuiet;

  /** @param {() => void} onQuiet Called when the last banner has gone. */
  constructor(onQuiet) {
    this.#onQuiet = onQuiet;
    for (const type of ["click", "keydown"]) {
      addEventListener(type, () => this.#queue.length > 0 && this.#showFrom(Infinity));
    }
  }

  /** Whether a ship is still going down. */
  get sinking() {
    return this.#queue.some((banner) => banner.sinks);
  }

  /** @param {View} view @param {readonly Event[]} events */
  add(view, events) {
    const bot = standIn(view);
    if (view.phase === "name") this.#about = "";
    if (view.match && view.match !== this.#about) {
      this.#returning = this.#about !== null && view.inPlay;
      [this.#about, this.#queue, this.#instead] = [view.match, [], false];
      find("#banner").replaceChildren();
    }
    this.#instead ||= view.earlier?.fate === "given_up";
    if (this.#returning && view.link === "up") {
      [this.#returning, this.#bot] = [false, bot];
      const [what, note] = view.result ? ["series", ""] : ["match", bot];
      const which = this.#instead ? "another" : "your";
      if (view.inPlay) this.say(`Back in ${which} unfinished ${what} with ${them(view)}`, note);
      if (view.inPlay && this.#instead) this.say(`${them(view)} lacks your last match`, STORED);
    }
    // An offer and a result have a place for it.
    if (bot && bot !== this.#bot && view.ways.includes("resign")) this.say(bot, "");
    this.#bot = bot;
    const outdated = events.some(({ type }) => type === "game_over");
    if (outdated && this.#queue[0]?.kind === "news") this.#showFrom(1);
    for (const event of events) {
      const banner = bannerFor(view, event);
      if (banner) this.#push(banner);
    }
  }

  /** News that is no event of the match's. @param {string} text @param {string} note */
  say(text, note) {
    this.#push({ kind: "news", picture: "", text, note, slow: true });
  }

  /** @param {Banner} banner */
  #push(banner) {
    if (this.#queue.length > MOST_WAITING) this.#queue.splice(1, 1);
    if (this.#queue.push(banner) === 1) this.#showFrom(0);
  }

  /** @param {number} index */
  #showFrom(index) {
    clearTimeout(this.#timer);
    this.#queue = this.#queue.slice(index);
    const [banner] = this.#queue;
    find("#banner").replaceChildren();
    if (!banner) {
      this.#onQuiet();
      return;
    }
    const { kind, picture, text, note = "", slow } = banner;
    const words = [html("p", {}, text), html("small", {}, note)];
    find("#banner").append(html("div", { class: kind }, picture, ...words));
    this.#timer = window.setTimeout(() => this.#showFrom(1), SHOWN_MS * (slow ? 2 : 1));
  }
}
