// The policy over a tournament's match: one game, on the party's rules (SPEC.md section 15).

/** @import { Policy } from "../formats.js" */
/** @import { Rules } from "../types.js" */

/** @type {(rules: Rules) => Policy} */
export const oneGameOn = (rules) => ({
  rules,
  noOffers: "At a party, the organiser sets the games and their rules.",
  owed(match) {
    const { referee, role, them } = match;
    const ourTurn = !referee.standing(role) && (role === "host" || referee.standing(them));
    return !referee.count && ourTurn ? match.offer(rules) : null;
  },
});
