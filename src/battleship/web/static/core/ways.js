// What a player can do next, and whether anything happens if they do nothing. Every view is
// progressing, or has a way on other than `games`. A page draws these buttons, and decides none.

import { needsCode } from "./problems.js";

/** @import { View, Way } from "./types.js" */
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
const MOVED_ON = ["no_match", "host_left", "stranger", "party_now"];
/** The phases of a game, each with the move that is ours to make in it. @type {Partial<Record<View["phase"], Way[]>>} */
const MOVES = {
  placing: ["ready", "resign"],
  your_turn: ["fire", "resign"],
  ready: ["resign"],
  fired: ["resign"],
  their_turn: ["resign"],
};

/** @type {(view: Seen) => Way[]} */
function pastTheProblem({ problem, link, party, inPlay, phase }) {
  if (!problem) return party?.standings?.stage === "over" && phase !== "over" ? ["join"] : [];
  if (needsCode(problem) || MOVED_ON.includes(problem.code)) return ["join"];
  if (problem.code === "version") return ["reload"];
  if (problem.code === "storage_full") return ["retry"];
  if (problem.code === "secrets_lost") return ["give_up"];
  if (link !== "stopped" || problem.code === "removed") return [];
  if (party || problem.code === "replaced") return ["retry"];
  return inPlay ? ["retry", "give_up"] : phase === "over" ? ["join"] : ["retry"];
}

/** @type {(view: Seen) => Way[]} */
function toTheNextGame({ phase, link, offers, declined, party }) {
  if (party) {
    const { stage } = party.standings ?? {};
    const more = link !== "stopped" && (stage === "gathering" || stage === "playing");
    if (phase === "over") return more ? ["next_game", "sit_out"] : ["standings"];
    return phase === "between_games" && more ? [party.ready ? "sit_out" : "next_game"] : [];
  }
  if (link !== "up" || (phase !== "agreeing" && phase !== "over")) return [];
  if (offers.opponent) return ["accept", "decline"];
  return !offers.you && (phase === "over" || declined) ? ["offer"] : [];
}

/** @type {(view: Seen) => Pick<View, "ways" | "progressing">} */
export function waysOn(view) {
  const { phase, link, party } = view;
  const unconnected = UNCONNECTED[phase];
  if (unconnected) return { ways: unconnected, progressing: phase === "checking" };
  const ours = [...(MOVES[phase] ?? []), ...toTheNextGame(view)];
  const dialing = link !== "stopped" && party?.standings?.stage !== "over";
  const awaited = ours.every((way) => way === "resign" || way === "sit_out");
  return {
    ways: [...pastTheProblem(view), ...ours, "leave", "games"],
    progressing: link === "up" ? awaited : dialing,
  };
}
