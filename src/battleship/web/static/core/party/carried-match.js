// An ordinary match between two players at a party, on a link that the organiser carries, and the
// policy that is laid over it (SPEC.md sections 15 and 16).

import { readFrame } from "../protocol/schema.js";
import { Session } from "../session/session.js";
import { timeAfter } from "./party-frames.js";

/** @import { Clocks, Paired, Policy, Ruling } from "../formats.js" */
/** @import { Match } from "../match/match.js" */
/** @import { PartyView, Role, Side } from "../types.js" */

/** @type {Pick<PartyView, "clocks" | "opponentIsAway">} */
export const NO_CLOCKS = { clocks: { you: null, opponent: null }, opponentIsAway: false };

/**
 * A tournament's match is one game on the party's rules. A friendly one only opens on those of its
 * challenge, which the guest takes up unasked if they have agreed to them.
 * @type {(paired: Paired) => Policy}
 */
function policyOf({ rules, friendly }) {
  const { best_of = 1, agreed = true } = friendly ?? {};
  return {
    rules,
    noOffers: "The rules of this game are already set.",
    fixes: ({ referee }) => !friendly || (agreed && !referee.count),
    owed(match) {
      const { referee, role, them } = match;
      const spoken = agreed ? referee.standing(role) : referee.offers.length;
      const ourTurn = !spoken && (role === "host" || (agreed && referee.standing(them)));
      return !referee.count && ourTurn
        ? match.offer(rules, best_of > 1 ? best_of : undefined)
        : null;
    },
  };
}

/** A session whose links come from the organiser, where another's would come from dialing. */
export class CarriedMatch {
  /** What the organiser last said of the clocks, and of who is away. */
  news = NO_CLOCKS;

  /** @param {Session} session @param {Paired} paired */
  constructor(session, paired) {
    this.session = session;
    this.paired = paired;
  }

  /** @type {(match: Match, paired: Paired, clock: import("../formats.js").Clock) => Promise<CarriedMatch>} */
  static async open(match, paired, clock) {
    // Closed from the first, since it is never to be offered to a host as a match to resume.
    [match.closed, match.abandoned] = [true, true];
    match.putFirst();
    return new CarriedMatch(await Session.open(match, "New", clock, policyOf(paired)), paired);
  }

  /** @type {(role: Role | null | undefined) => Side | null} */
  side(role) {
    return role ? (role === this.session.match.role ? "you" : "opponent") : null;
  }

  /** @param {object} carried */
  async take(carried) {
    const frame = readFrame(carried);
    await this.session.take(frame);
    // It is not answered, and ends only the link. If it tells of an error, the clock decides.
    if (frame.type === "goodbye") this.session.drop();
  }

  /** @type {(frame: Clocks, now: number) => void} */
  takeClocks(frame, now) {
    const { role, them } = this.session.match;
    const clocks = { you: timeAfter(frame[role], now), opponent: timeAfter(frame[them], now) };
    this.news = { clocks, opponentIsAway: frame.away.includes(them) };
  }

  drop() {
    this.news = NO_CLOCKS;
    this.session.drop();
  }

  /** @param {Ruling} [ruling] It is kept, so that Your games shows the game as the standings do. */
  async close(ruling) {
    const { session, paired } = this;
    if (ruling) {
      const forfeit = { winner: this.side(ruling.winner), rules: paired.rules };
      const isForfeit = ruling.reason === "forfeit";
      session.match.note({
        ruling: ruling.message,
        nth: paired.nth,
        ...(isForfeit && { forfeit }),
      });
    }
    this.news = NO_CLOCKS;
    session.stop();
    await session.close();
  }

  /**
   * Whether our own referee has a verdict to show. The organiser's word never takes its place, but
   * nobody is blamed for a fleet that they were never asked for.
   * @param {Ruling} [ruling]
   */
  hasVerdict(ruling) {
    const { match } = this.session;
    const audit = match.referee.game?.audit;
    const unfair = ruling?.reason === "forfeit" || !match.endIsKnown;
    return Boolean(audit) && !(audit?.verdict === "unverified" && unfair);
  }

  /**
   * How a tournament's game has ended, for this player.
   * @param {Ruling} [ruling] None, if the game was stopped.
   * @returns {PartyView["ruling"]}
   */
  outcome(ruling) {
    const { id: match, referee } = this.session.match;
    if (ruling) {
      return {
        match,
        winner: this.side(ruling.winner),
        reason: ruling.reason,
        message: ruling.message,
      };
    }
    const message = "The organiser ended this game, and it counts for nobody.";
    return referee.game?.audit ? null : { match, winner: null, reason: null, message };
  }
}
