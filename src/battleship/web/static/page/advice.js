// The way in to the review, whose code is fetched only when it is asked for.

import { announce } from "./dom.js";

/** @import { Player, Reviewable } from "../core/types.js" */

const NOT_LOADED =
  "The review comes from the host, who could not be reached. Once they are hosting, ask again. If that fails, reload this page.";

/** @param {Reviewable} game */
export const canBeReviewed = ({ result, own, target }) =>
  result !== null && own.shots.length + target.shots.length > 0;

/** Returns why not, if it could not be opened. @param {Player} player @param {Reviewable} game */
export async function openReview(player, game) {
  const review = await import("./review.js").catch(() => null);
  if (!review) announce(NOT_LOADED);
  review?.showReview(player, game);
  return review ? "" : NOT_LOADED;
}
