// The time left for one turn, or for one reveal. It is kept in the match's notes, so a reload gives
// back no time, and it stands still while the page is frozen.

/** @import { Clock } from "../formats.js" */
/** @import { Match } from "../match/match.js" */

/** To go this long without running is to have been frozen, as by a locked phone. */
export const FROZEN_MS = 3_000;

/** Times one thing at a time. Each is named by its `of`, and begins with `whole` seconds. */
export class Countdown {
  /** @type {{of: string, ends: number, ranAt: number} | null} */
  #running = null;
  #match;
  #clock;

  /** @param {Match} match @param {Clock} clock */
  constructor(match, clock) {
    this.#match = match;
    this.#clock = clock;
  }

  /** @type {(of: string, whole: number) => number} In seconds, as last noted. */
  left(of, whole) {
    const { timer } = this.#match.notes;
    return timer?.of === of ? timer.seconds : whole;
  }

  /** @type {(of: string, whole: number) => number} Starts it or keeps it going. Returns its end. */
  run(of, whole) {
    const [now, last] = [this.#clock.now(), this.#running];
    const unbroken = last?.of === of && Math.abs(now - last.ranAt) <= FROZEN_MS;
    const ends = unbroken ? last.ends : now + 1000 * this.left(of, whole);
    this.#running = { of, ends, ranAt: now };
    this.#match.note({ timer: { of, seconds: Math.round((ends - now) / 1000) } });
    return ends;
  }

  /** Returns whether it was running. */
  stop() {
    const wasRunning = this.#running !== null;
    this.#running = null;
    return wasRunning;
  }
}
