// The result of a game, from all its entries (SPEC.md section 8).

import { fleetCommitment } from "./crypto.js";
import { isLegal, trueShots } from "./fleet.js";
import { shareCommitment } from "./game.js";
import { other, ROLES } from "./roles.js";

/** `{winner, reason, verdict, lies}`, or null if the game has not ended. */
export function audit(game) {
  const position = game.position();
  if (!position.ended) return null;
  const lies = Object.fromEntries(
    ROLES.map((role) => [role, firstLie(game, position, role)]).filter(([, lie]) => lie),
  );
  const result = (reason, verdict, losers) => {
    const winner = ROLES.find((role) => !losers.includes(role) && !position.withholds(role)) ?? null;
    return { winner, reason, verdict, lies };
  };
  const cheats = Object.keys(lies);
  if (cheats.length > 0) return result("cheated", "cheated", cheats);
  const verdict = ROLES.some((role) => position.withholds(role)) ? "unverified" : "verified";
  const sunk = ROLES.filter((role) => position[role].sunk);
  if (sunk.length > 0) return result("sunk", verdict, sunk);
  return result("resigned", verdict, ROLES.filter((role) => position[role].resigned));
}

function firstLie(game, position, role) {
  const { ready, reveal, shots, offence, forked } = position[role];
  if (reveal) {
    if (!fleetCommitment(game, role, reveal.salt, reveal.ships).equals(ready.fleet)) {
      return shareCommitment(ready, position[other(role)].ready) ? "copied_commitment" : "broken_commitment";
    }
    if (!isLegal(reveal.ships, game.rules)) return "illegal_fleet";
    const truth = trueShots(reveal.ships, game.rules, shots.map(({ square }) => square));
    const told = game.rules.name_hits ? ["result", "length", "ship"] : ["result", "length"];
    if (shots.some((shot, index) => told.some((key) => shot[key] !== truth[index][key]))) return "false_reply";
  }
  return offence ?? (forked ? "fork" : null);
}
