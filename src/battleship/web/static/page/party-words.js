// A party in sentences, for a player's phone and for the big screen alike.

import { describeRules } from "../core/rules/presets.js";
import { count, isolated, minutes } from "./words.js";

/** @import { PartyView, Pause, Standing, Standings } from "../core/types.js" */

export const CLOSED = "The organiser has closed the party.";
const MOST_NAMED = 4;
/** @type {Record<Pause, string>} */
const PAUSES = {
  suspended: "the organiser's machine was asleep",
  cannot_save: "the organiser's machine cannot save it",
  restarted: "the organiser has started again, and is waiting for the players",
  lost_everybody: "the organiser lost touch with everybody at once",
};
const PRESENCE = {
  ready: "",
  playing: "playing",
  resting: "not ready",
  away: "away",
  removed: "removed",
};
/** @type {Record<string, string | undefined>} */
const ENDINGS = { one: "st", two: "nd", few: "rd" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} place */
const ordinal = (place) => `${place}${ENDINGS[ORDINALS.select(place)] ?? "th"}`;

/** @param {readonly string[]} names */
function listed(names) {
  const others = `${names.length - MOST_NAMED + 1} others`;
  const few = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED - 1), others] : names;
  return new Intl.ListFormat("en-GB").format(few.map(isolated));
}

/** @type {(players: readonly Standing[], test: (player: Standing) => unknown) => string[]} */
const namesOf = (players, test) => players.filter(test).map(({ name }) => name);

/** @param {Pause} pause */
export const paused = (pause) => `The party is paused, and no clock runs: ${PAUSES[pause]}.`;

/** Whom the party is waiting for, if anybody. @param {Standings} standings */
export function awaited({ players, you }) {
  const others = namesOf(players, ({ awaited, name }) => awaited && name !== you?.name);
  const names = you?.awaited ? ["you", ...others] : others;
  return names.length ? `The party is waiting for ${listed(names)} to be ready.` : "";
}

/** @param {Standings} standings */
export const countdown = ({ waitsUntil }) =>
  waitsUntil === null ? "" : `Otherwise it ends in ${minutes(waitsUntil - Date.now())}.`;

/** Why the order is not that of the wins, if it is not. @param {Standings} standings */
export function setAside({ players }) {
  const names = namesOf(players, ({ left }) => left);
  if (!players.some(({ counted }) => counted)) return "";
  return `Wins after a + are over ${listed(names)}, who left early, and do not decide the order.`;
}

/** Such as "2", or "1+1" if one of them is set aside. @param {Standing} player */
export const winsOf = ({ won, counted }) =>
  counted ? `${counted.won}+${won - counted.won}` : `${won}`;

/** What someone is doing, if it is worth saying. @type {(player: Standing, stage: Standings["stage"]) => string} */
export function doing({ presence, against }, stage) {
  if (against) return `playing ${isolated(against)}`;
  return stage === "over" && presence === "resting" ? "" : PRESENCE[presence];
}

/** In the second person. @param {NonNullable<PartyView["ruling"]>} ruling */
export function ruled({ winner, reason, message }) {
  if (reason !== "forfeit") return message;
  if (winner === "you") return `You win by forfeit: ${message.split(" wins by forfeit: ").at(-1)}`;
  return `${winner ? "You forfeited." : "You both lose."} ${message}`;
}

/** @param {Standings} standings */
export function champions({ players, played }) {
  if (!played) return "The party is over, with no game played";
  const first = namesOf(players, ({ place }) => place === 1);
  if (first.length >= MOST_NAMED) return `${first.length} players share the party`;
  return `${listed(first)} ${first.length === 1 ? "wins" : "share"} the party`;
}

/** Our place, and our likeliest next opponent. @param {Standings} standings */
export function prospects({ players, you, next, stage }) {
  if (!you || you.presence === "playing") return "";
  const place = `${ordinal(you.place)} of ${players.length}.`;
  if (stage === "over") return you.won + you.lost ? `You came ${place}` : "";
  if (stage === "ending") return `You are ${place} No more games will start.`;
  return `You are ${place} ${next ? `Next: ${isolated(next.name)}.` : "You have played all who are here."}`;
}

/** @param {number} bestOf */
export const matchOf = (bestOf) => (bestOf > 1 ? `a best of ${bestOf}` : "a game");

/** @param {Standings} standings */
export const terms = ({ rules, clock }) =>
  `The tournament starts when the organiser says. Its rules: ${describeRules(rules)}. ` +
  `If you take over ${count(clock, "second")} for a move in it, you forfeit that game.`;
