// What surrounds every screen: the status, the timer, the tab's title, trouble, and staying awake.

import { announce, find, onPress, show, write } from "./dom.js";
import { standing, status, trouble } from "./words.js";

/** @import { Player, View } from "../core/types.js" */

const URGENT_SECONDS = 5;
const GRACE_MS = 1200;

/** The top of the page during a match. */
export class Bar {
  #tick = 0;
  #grace = 0;
  /** @type {number | null} */
  #lostAt = null;
  #trouble = "";
  #awake = false;
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  #wakeLock;

  /** @param {Player} player */
  constructor(player) {
    onPress("#retry", () => player.retry());
    onPress("#start-over", () => player.join({ name: player.view.name }));
    // A browser drops the lock whenever the page is hidden.
    document.addEventListener("visibilitychange", () => this.#keepAwake(this.#awake));
  }

  /** Returns whether a match is on. @param {View} view */
  draw(view) {
    const now = status(view);
    const inMatch = now !== "";
    show("#bar", inMatch);
    write("#status", now);
    write("#standing", standing(view));
    const cut = inMatch && view.link !== "up" ? "Not connected" : now;
    document.title = cut ? `${cut} – Battleship` : "Battleship";

    // A reload, or a link that is back at once, should not make the boards jump.
    clearTimeout(this.#grace);
    if (view.link === "lost" && !this.#trouble) {
      this.#lostAt ??= performance.now();
      const wait = this.#lostAt + GRACE_MS - performance.now();
      this.#grace = window.setTimeout(() => this.#drawTrouble(view, inMatch), wait);
    } else {
      this.#lostAt = null;
      this.#drawTrouble(view, inMatch);
    }

    this.#countDown(view.deadline);
    const awake = inMatch && view.phase !== "over" && view.link !== "stopped";
    if (awake !== this.#awake) this.#keepAwake(awake);
    return inMatch;
  }

  /** @param {View} view @param {boolean} inMatch */
  #drawTrouble(view, inMatch) {
    const text = inMatch ? trouble(view) : "";
    show("#trouble", text !== "");
    write("#trouble-text", text);
    show("#retry", view.link === "stopped");
    show("#start-over", view.link === "stopped" || (view.link === "left" && view.phase === "over"));
    const said = inMatch ? text : (view.problem?.message ?? "");
    if (said && said !== this.#trouble) announce(said);
    this.#trouble = said;
  }

  /** @param {number | null} deadline */
  #countDown(deadline) {
    clearTimeout(this.#tick);
    show("#timer", deadline !== null);
    if (deadline === null) return;
    const left = Math.max(0, deadline - Date.now());
    const seconds = Math.ceil(left / 1000);
    write("#timer", `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`);
    const urgent = seconds <= URGENT_SECONDS;
    if (urgent && !find("#timer").classList.contains("urgent")) announce(`${seconds} s left.`);
    find("#timer").classList.toggle("urgent", urgent);
    if (left > 0)
      this.#tick = window.setTimeout(() => this.#countDown(deadline), (left % 1000) + 1);
  }

  /** A browser may lack the lock, or refuse it to save power; the game goes on. @param {boolean} awake */
  #keepAwake(awake) {
    this.#awake = awake;
    this.#wakeLock?.then((lock) => lock?.release());
    const wanted = awake && !document.hidden;
    this.#wakeLock = wanted
      ? navigator.wakeLock?.request("screen").catch(() => undefined)
      : undefined;
  }
}
