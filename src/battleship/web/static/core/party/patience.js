// How long a player or a watcher goes on dialing an organiser who does not answer. A browser is not
// told whether a port is closed or a network is down, so only the time can decide.

/** @import { Ending } from "../formats.js" */

const PATIENCE_MS = 600_000;
/** A longer gap between two attempts was spent asleep, and not in trying. */
const LONGEST_ATTEMPT_MS = 7_000;
const message =
  "The organiser's program cannot be reached, so the party is over or has been stopped. If it carries on, try again.";

/** Counts the time spent dialing since the organiser was last heard. */
export class Patience {
  #spent = 0;
  /** @type {number | null} */
  #askedAt = null;

  renew() {
    [this.#spent, this.#askedAt] = [0, null];
  }

  /**
   * Why to stop dialing, once it is time to. The next attempt then has the whole time again.
   * @type {(now: number) => Ending | undefined}
   */
  runsOut(now) {
    this.#spent += Math.min(Math.abs(now - (this.#askedAt ?? now)), LONGEST_ATTEMPT_MS);
    this.#askedAt = now;
    if (this.#spent < PATIENCE_MS) return undefined;
    this.renew();
    return { problem: { code: "party_gone", message } };
  }
}
