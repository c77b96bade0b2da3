// What a player can do next, and whether anything happens if they do nothing. Every view is
// progressing, or has a way on other than `games`. A page draws these buttons, and decides none.

import { needsCode } from "./problems.js";

/** @import { PartyView, View, Way } from "./types.js" */
/** @typedef {Omit<View, "ways" | "progressing">} Seen */

/** @type {Partial<Record<View["phase"], Way[]>>} For the phases in which nothing is being dialed. */
const UNCONNECTED = {
  checking: [],
  unsupported: ["copy_link"],
  failed: ["reload", "games"],
  elsewhere: ["take_over", "games"],
  name: ["join", "games"],
  code: ["join", "games"],
};

/** After these, asking for the same match again could only bring the same answer. */
const MOVED_ON = ["no_match", "afresh", "host_left", "stranger", "party_now", "party_stopped"];
/** What a player may do while they wait for somebody else. */
const ASIDES = ["resign", "amend", "sit_out", "withdraw", "challenge", "lobby"];
/** The phases of a game, each with the move that is ours to make in it. @type {Partial<Record<View["phase"], Way[]>>} */
const MOVES = {
  placing: ["ready", "resign"],
  your_turn: ["fire", "resign"],
  ready: ["resign"],
  fired: ["resign"],
  their_turn: ["resign"],
};

/** @type {(view: Seen) => Way[]} */
function pastTheProblem({ problem, link, party, inPlay, game }) {
  if (!problem) return party && link === "none" ? ["retry"] : [];
  if (needsCode(problem) || MOVED_ON.includes(problem.code)) return ["join"];
  if (problem.code === "version" || problem.code === "cut_short") return ["reload"];
  if (problem.code === "storage_full") return ["retry"];
  if (problem.code === "secrets_lost") return ["give_up"];
  if (link !== "stopped") return [];
  if (problem.code === "removed") return ["join"];
  if (party || problem.code === "replaced") return ["retry"];
  if (inPlay) return ["retry", "give_up"];
  return game ? ["join"] : ["retry"];
}

/** @type {(view: Seen, party: PartyView) => Way[]} */
function atTheParty(view, { standings, match, wish, challenge, opponentIsAway, suspended }) {
  const { phase, link } = view;
  if (match?.friendly && !match.ended) {
    const free = link === "up" && (phase === "agreeing" || phase === "over" || opponentIsAway);
    return free ? [...toTheNextGame(view), "lobby"] : [];
  }
  const due = link !== "stopped" && (standings?.stage === "gathering" || Boolean(standings?.next));
  /** @type {Way[]} */
  const ways = challenge ? [challenge.by === "you" ? "withdraw" : "answer"] : [];
  if (phase === "over" && match?.friendly) ways.push("lobby");
  else if (phase === "over" && !due) ways.push("standings");
  else if (phase === "over" || phase === "between_games") {
    if (due && (wish !== "ready" || phase === "over")) ways.push("next_game");
    if (due && wish !== "resting" && !suspended) ways.push("sit_out");
    if (!match && !challenge && link === "up" && standings?.you?.free) ways.push("challenge");
  }
  return ways;
}

/** @type {(view: Seen) => Way[]} */
function toTheNextGame({ phase, link, offers, declined }) {
  if (link !== "up" || (phase !== "agreeing" && phase !== "over")) return [];
  if (offers.opponent) return ["accept", "decline"];
  if (offers.you) return ["amend"];
  return phase === "over" || declined ? ["offer"] : [];
}

/** @type {(view: Seen) => Pick<View, "ways" | "progressing">} */
export function waysOn(view) {
  const { phase, link, party } = view;
  const unconnected = UNCONNECTED[phase];
  if (unconnected) return { ways: unconnected, progressing: phase === "checking" };
  const ours = [
    ...(MOVES[phase] ?? []),
    ...(party ? atTheParty(view, party) : toTheNextGame(view)),
  ];
  const dialing = link !== "stopped" && !(party && link === "none");
  const awaited = ours.every((way) => ASIDES.includes(way));
  return {
    ways: [...pastTheProblem(view), ...ours, "leave", "games"],
    progressing: link === "up" ? awaited : dialing,
  };
}
