// What both commands print, and their exit statuses.

/** @import { Referee } from "../../../src/battleship/web/static/core/protocol/referee.js" */

export const STATUS = { verified: 0, error: 1, cheated: 3, unverified: 4 };

/** @type {(game: number, result: {winner: string | null, reason: string, verdict: string}) => void} */
export function printGame(game, { winner, reason, verdict }) {
  console.log(JSON.stringify({ game, winner, reason, verdict }));
}

/** @param {unknown} error */
export function printError(error) {
  // The text may be the host's, and must not move the cursor or start a second line.
  const { message } = /** @type {Error} */ (error);
  console.error(`error: ${message.replace(/[\p{C}\p{Zl}\p{Zp}]+/gu, " ").trim()}`);
}

/** @type {(games: Referee["games"], expected: number) => number} */
export function statusOf(games, expected) {
  const verdicts = games.map(({ audit }) => audit?.verdict);
  if (verdicts.includes("cheated")) return STATUS.cheated;
  const verified = games.length >= expected && verdicts.every((verdict) => verdict === "verified");
  return verified ? STATUS.verified : STATUS.unverified;
}
