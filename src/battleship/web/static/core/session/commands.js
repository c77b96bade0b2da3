// A player's commands in a match. Each is checked against the view that they were shown, and then
// signs one entry or throws a Rejection.

import { Rejection } from "../problems.js";
import { CHAT_BYTES } from "../protocol/schema.js";
import { utf8 } from "../protocol/wire.js";
import { isPlayable } from "../rules/placing.js";
import { between, extent, fleetFault, onGrid, other, readRules } from "../rules/rules.js";

/** @import { Offer, Rules, Ship, Square, View } from "../types.js" */
/** @import { Session } from "./session.js" */
/** @template T @typedef {(session: Session, view: View, given: T) => Promise<void>} Command */

export const NO_FLEET = "No way was found to fit those ships on that grid.";
/** @param {string} message */
export const notNow = (message) => new Rejection("not_now", message);

/** @param {View} view */
function theirOffer({ offers }) {
  if (offers.opponent) return offers.opponent;
  throw notNow("There is no offer to answer.");
}

/** @type {Command<{rules: Rules, bestOf?: number, watchers?: boolean}>} */
function propose({ match, policy }, { phase, series }, { rules, bestOf, watchers }) {
  if (policy?.fixes(match)) throw notNow(policy.noOffers);
  if (phase !== "agreeing" && phase !== "over") throw notNow("Finish this game first.");
  // A single game goes without saying, unless another length has been spoken of.
  const single = match.referee.offers.some((offer) => offer.bestOf) ? 1 : undefined;
  return match.write(match.offer(rules, bestOf ?? series?.bestOf ?? single, watchers));
}

/** @type {Command<{seen: Offer | null, unwatched?: boolean}>} */
export async function accept(session, view, { seen, unwatched }) {
  const { rules, bestOf, watchers = false } = theirOffer(view);
  if (JSON.stringify(seen) !== JSON.stringify(view.offers.opponent)) {
    throw notNow("The offer has just changed. Read it again.");
  }
  const single = view.series ? 1 : undefined;
  const terms = { rules, bestOf: bestOf ?? single, watchers: watchers && !unwatched };
  if (isPlayable(rules)) return propose(session, view, terms);
  await decline(session, view, NO_FLEET);
  throw new Rejection("bad_rules", NO_FLEET);
}

/** @type {Command<string>} */
export function decline({ match }, view, reason) {
  theirOffer(view);
  return match.write(match.decline(reason));
}

/** The rules, if a game or a series can be played on them. @param {object} written @param {number} [bestOf] */
export function checkedTerms(written, bestOf) {
  const rules = readRules(written);
  if (typeof rules === "string") throw new Rejection("bad_rules", rules);
  if (!isPlayable(rules)) throw new Rejection("bad_rules", NO_FLEET);
  if (bestOf !== undefined && !(between(bestOf, 1, 99) && bestOf % 2)) {
    throw new Rejection("bad_rules", "A series has an odd number of games, up to 99.");
  }
  return rules;
}

/** @type {Command<Partial<Rules> & {bestOf?: number}>} */
export function offer(session, view, { bestOf, ...changes }) {
  const first = session.match.referee.game?.first;
  const written = { ...view.rules, ...(first && { first: other(first) }), ...changes };
  return propose(session, view, { rules: checkedTerms(written, bestOf), bestOf });
}

/** @type {Command<readonly Ship[]>} */
export function ready({ match }, _, fleet) {
  const { game } = match.referee;
  if (!game || match.state !== "placing") throw notNow("It is not the time to place ships.");
  const fault = fleetFault(game.rules, fleet);
  if (fault) throw new Rejection("bad_placement", `That is not a legal fleet: ${fault}.`);
  return match.commit(game, fleet);
}

/** @type {Command<readonly Square[]>} */
export function fire({ match }, { game, rules, target, toCall }, squares) {
  if (!toCall) throw notNow("It is not your turn.");
  for (const [index, square] of squares.entries()) {
    if (!onGrid(square, rules.size)) {
      throw new Rejection("off_grid", `${square} is off the grid of ${extent(rules.size)}.`);
    }
    if (target.at[square] || squares.indexOf(square) < index) {
      throw new Rejection("repeat", `You have already called ${square}.`);
    }
  }
  if (squares.length !== toCall) throw new Rejection("wrong_count", `Aim at ${toCall} first.`);
  return match.write({ type: "call", game, squares });
}

/** @type {Command<string>} */
export function say({ match }, _, text) {
  if (utf8(text).length <= CHAT_BYTES) return match.write({ type: "chat", text });
  throw new Rejection("too_long", "A chat line is at most 2,000 bytes.");
}

/** @type {Command<undefined>} */
export function resign({ match }) {
  if (match.referee.game?.over !== false) throw notNow("There is no game to resign.");
  return match.write({ type: "resign", game: match.referee.count });
}
