// A player's part in a party, which outlives the page, and every way in which it changes. Pure:
// party-player.js stores it, and tells the organiser.

/** @import { Bytes, Entrant, Paired } from "../formats.js" */
/** @import { PartyView } from "../types.js" */

/** @type {(run: Bytes) => Entrant} */
export const arriving = (run) => ({ run, wish: "ready", playing: null, ruling: null, touched: 0 });

/**
 * Release 84c2c17 stored `ready` in place of `wish`, and no ruling.
 * @type {(stored: Partial<Entrant> & {run: Bytes, ready?: boolean}) => Entrant}
 */
export const restored = ({ ready, ...stored }) => ({
  ...arriving(stored.run),
  wish: ready ? "ready" : "undecided",
  ...stored,
});

/** @type {(entrant: Entrant, ready: boolean) => Entrant} */
export const chosen = (entrant, ready) => ({
  ...entrant,
  wish: ready ? "ready" : "resting",
  ruling: null,
});

/**
 * To be shown a game that one has missed changes nothing that one has asked for.
 * @type {(entrant: Entrant, playing: Paired, missed?: boolean) => Entrant}
 */
export function paired(entrant, playing, missed) {
  if (playing.friendly) return { ...entrant, playing, wish: "ready", ruling: null };
  return { ...entrant, playing, wish: missed ? entrant.wish : "undecided" };
}

/**
 * Unless they have chosen already, the winner of a forfeit is ready, and its loser sits out.
 * @type {(entrant: Entrant, ruling: PartyView["ruling"]) => Entrant}
 */
export function ended(entrant, ruling) {
  const forfeit = ruling?.reason === "forfeit";
  if (entrant.wish !== "undecided")
    return { ...entrant, playing: null, ruling: forfeit ? ruling : null };
  const afterForfeit = ruling?.winner === "you" ? "ready" : "resting";
  return { ...entrant, playing: null, ruling, wish: forfeit ? afterForfeit : "undecided" };
}

/** @type {(entrant: Entrant, tournament?: string) => boolean} */
export const isNewTournament = (entrant, tournament) =>
  entrant.tournament !== undefined && entrant.tournament !== tournament;
