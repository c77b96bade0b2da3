// What can stand in a player's way. Decisions are made by a problem's code, never by its message.

/** @import { Problem } from "./types.js" */

const BROWSERS =
  "It needs Safari 17 (iOS 17), Firefox 129, Chrome 137, Samsung Internet 30, or later.";

/** @type {(name: string) => string} A command's option, joined so that no line ends inside it. */
export const option = (name) => `-\u2060-\u2060${name}`;

/** How a guest keeps a match whose host has started afresh. */
export const ASK_TO_KEEP = `ask them to host again without ${option("new")}`;

/**
 * For a guest whose match is held back.
 * @type {(host: string, features: readonly string[], isFree: boolean) => string}
 */
export function startedAfresh(host, features, isFree) {
  const game = features.includes("private") ? "a private game" : "a new game";
  const [whom, which, when] = isFree
    ? ["", "their next", ""]
    : ["someone else ", "that", ", before that game begins"];
  return `${host} has started afresh, and is offering ${whom}${game}. Your match with ${host} is kept for now, but ${which} game may end it. To keep it, ${ASK_TO_KEEP}${when}.`;
}

/** The host's screen has no link on it after a game. */
export const GET_THE_CODE = "Ask the host for it. In their link, it follows “code=”.";

const MESSAGES = {
  no_ed25519: `This browser cannot sign or check the game's moves. ${BROWSERS}`,
  no_locks: `This browser cannot keep a game to one tab. ${BROWSERS}`,
  no_storage:
    "This browser would not open its saved games. Reload the page. If that does not help, allow site data, and leave private browsing.",
  later_storage: "A later release saved this browser's games. Ask the host to upgrade, and reload.",
  storage_full:
    "Nothing is being sent, because this browser will not save the game. Free some space, and keep this page open.",
  elsewhere: "Battleship has been opened in another tab, which has taken over. Nothing is lost.",
  unreachable:
    "Nobody is hosting here just now, or they cannot be reached. If their game is running, check that you are both on one network. On Android, the browser may need the “Nearby devices” permission.",
  stranger: "Someone else is hosting at this address.",
  party_now: "A party is being run at this address now.",
  party_stopped: "Its games can go on only if its organiser starts that same party again.",
  reserved:
    "The host is keeping the seat for a player who is away. If that is you, go on in the browser that you used. Or ask the host to free the seat.",
  kept_waiting:
    "The host has another match open. If their guest has gone, ask them to free the seat.",
  at_stake: "The host has started afresh, with someone else.",
  still_wanted: "The host is still in the match that you gave up. Ask them to free the seat.",
  full: "Someone else had the seat when this page connected. Try again when they have finished. If they have gone, ask the host to free the seat.",
  afresh: "The host has started afresh.",
  removed: "The organiser has removed you from the party. You can join any other that they start.",
  cut_short:
    "Part of the page did not arrive from the host. Once they are hosting, try again. If that fails, reload this page.",
  unavailable: "The host cannot open its copy of the match just now.",
  no_match: "The host has moved on from this match.",
  version: "The host has another release of Battleship. Reload this page.",
  code_needed: `This game is private, and needs its code. ${GET_THE_CODE}`,
  wrong_code: `This game has a different code. ${GET_THE_CODE}`,
  too_many_codes: "Too many wrong codes. Wait a minute, and check the host's screen.",
  no_watchers: "That game cannot be watched. Its host would have to give --watchers.",
  host_left: "The host left after that game.",
  replaced: "Another copy of this game, with your key, has taken the seat. Play there.",
  claim:
    "The host claims to hold moves of yours that this browser lacks, and has not proved it. Nothing is signed while it says so, and the match is kept.",
  secrets_lost: "This browser has lost the fleet that you placed, so no call can be answered.",
};

/** @typedef {keyof typeof MESSAGES} Known A code that always has the same message. */

/** @type {readonly Known[]} The refusals that the right code would cure. */
export const CODE_REFUSALS = ["code_needed", "wrong_code", "too_many_codes"];

/** @type {(code: Known) => Problem} */
export const problem = (code) => ({ code, message: MESSAGES[code] });

/** @type {(problem: Problem | null) => boolean} */
export const needsCode = (problem) => CODE_REFUSALS.some((code) => code === problem?.code);

/** @type {(problem: Problem | null) => boolean} Whether a host has answered, and will not play now. */
export const turnsAway = (problem) =>
  [
    "stranger",
    "party_now",
    "full",
    "reserved",
    "kept_waiting",
    "at_stake",
    "afresh",
    "offer_gone",
    "unavailable",
  ].includes(problem?.code ?? "");

/** @type {(problem: Problem | null) => boolean} */
export const isParty = (problem) => problem?.host?.features.includes("party") === true;

/** @type {(code: "protocol_error" | "host_error", error: string) => Problem} */
export function hostFault(code, error) {
  const what = code === "host_error" ? "stopped" : "sent something that cannot be accepted";
  return { code, message: `The host's program ${what}: ${error}. That proves no cheating.` };
}

/** Why something could not be done. It has changed nothing. */
export class Rejection extends Error {
  /** @param {string} code @param {string} message It may be left out for a known code. */
  constructor(code, message = MESSAGES[/** @type {Known} */ (code)]) {
    super(message);
    this.problem = { code, message };
  }
}

/** @type {(error: any) => Problem} */
export const problemOf = (error) =>
  error instanceof Rejection
    ? error.problem
    : { code: "fault", message: `That failed: ${error.message}.` };
