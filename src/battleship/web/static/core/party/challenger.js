// A player's side of challenges: making one, answering one, and hearing what became of it
// (SPEC.md section 16).

import { Rejection } from "../problems.js";
import { isPlayable } from "../rules/placing.js";
import { readRules } from "../rules/rules.js";
import { checkedTerms, NO_FLEET, notNow } from "../session/commands.js";

/** @import { CalledOff, ChallengeFrame, Frame } from "../formats.js" */
/** @import { Challenge, ChallengeTerms } from "../types.js" */

const CUT_OFF = "The challenge has lapsed, since the connection to the organiser was lost.";

/** Holds the one challenge that stands. It lasts for one connection. */
export class Challenger {
  /** @type {Challenge | null} */
  standing = null;
  #send;
  #tell;

  /** @param {(frame: Frame) => void} send @param {(notice: string) => void} tell */
  constructor(send, tell) {
    this.#send = send;
    this.#tell = tell;
  }

  /** @param {ChallengeTerms} terms */
  challenge({ opponent, computer, rules, bestOf = 1 }) {
    const terms = { rules: checkedTerms(rules, bestOf), best_of: bestOf };
    this.#send({ type: "challenge", opponent, ...terms, computer: computer || undefined });
  }

  /** @param {Challenge | null} seen The one that the player was shown. @param {boolean} accept */
  answer(seen, accept) {
    const { standing } = this;
    if (!standing || standing.number !== seen?.number || (accept && standing.by === "you")) {
      throw notNow("There is no challenge to answer.");
    }
    const unplayable = accept && !isPlayable(standing.rules);
    this.#send({ type: "answer", number: standing.number, accept: accept && !unplayable });
    if (unplayable) throw new Rejection("bad_rules", NO_FLEET);
  }

  /** @param {ChallengeFrame | CalledOff} frame */
  take(frame) {
    if (frame.type === "called_off") {
      if (frame.message) this.#tell(frame.message);
      if (frame.why !== "refused") this.standing = null;
      return;
    }
    const [{ opponent, number, yours, best_of }, rules] = [frame, readRules(frame.rules)];
    if (number === undefined) return;
    // The rules are a later release's.
    if (typeof rules === "string") this.#send({ type: "answer", number, accept: false });
    else
      this.standing = { by: yours ? "you" : "opponent", opponent, rules, bestOf: best_of, number };
  }

  /** The connection has ended, and any challenge with it. */
  cutOff() {
    if (this.standing) this.#tell(CUT_OFF);
    this.standing = null;
  }
}
