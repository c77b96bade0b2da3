// Every state of a session, which is one match, and every way from one to another. Pure: it only
// reads the match and the link, and session.js acts on them.

import { hostFault, problem } from "../problems.js";

/** @import { Ending, Goodbye, Table } from "../formats.js" */
/** @import { Link } from "../match/link.js" */
/** @import { LinkState } from "../types.js" */
/**
 * @typedef {{name: "New"}
 *   | {name: "Reopened"}
 *   | {name: "Awaited"}
 *   | {name: "Syncing", link: Link, was: LinkState}
 *   | {name: "Playing", link: Link}
 *   | {name: "Settling", link: Link, until: number}
 *   | {name: "Reconnecting", cause: "lost" | "left"}
 *   | {name: "Finished"}} State
 *   The first three have had no link since the page was loaded. A `Reopened` match makes way for
 *   whatever its host offers, and an `Awaited` one does not. While `Syncing`, the opponent is yet to
 *   be heard. A `Settling` link only hands over what a finished match lacks. Once `Finished`,
 *   nothing is signed unless the match is seated again.
 * @typedef {{type: "Seated", link: Link, settle: boolean}
 *   | {type: "Await"} | {type: "Heard"} | {type: "Tick"} | {type: "Dropped"} | {type: "Stop"}
 *   | {type: "Left", goodbye: Goodbye}} Input
 * @typedef {{type: "StopSigning"} | {type: "Close"} | {type: "Abandon"}
 *   | {type: "SayGoodbye", link: Link}
 *   | {type: "EndConnection", ending: Ending}} Effect
 * @typedef {{now: number, match: {inGame: boolean, inPlay: boolean, unfinished: boolean,
 *   chatIsUnheard: boolean}}} Context
 * @typedef {[State, ...Effect[]]} Step
 */

/** How long a reveal is waited for. */
export const REVEAL_MS = 10_000;

/** @type {(state: State) => LinkState} What a player is told of the link. */
export function linkState(state) {
  if (state.name === "Syncing") return state.was;
  if (state.name === "Reconnecting") return state.cause;
  if (state.name === "Playing") return "up";
  return state.name === "New" || state.name === "Settling" ? "none" : "lost";
}

/**
 * A game that is on the screen is seen to its end there, even if the host calls it over.
 * @type {(state: State, input: {link: Link, settle: boolean}, context: Context) => Step}
 */
const Seated = (state, { link, settle }, { now, match }) => [
  settle && (state.name === "New" || !match.inGame)
    ? { name: "Settling", link, until: now + REVEAL_MS }
    : { name: "Syncing", link, was: linkState(state) },
];

/** @type {(state: State) => Step} */
const Dropped = (state) => [
  { name: "Reconnecting", cause: linkState(state) === "left" ? "left" : "lost" },
];

/** @type {() => Step} */
const Stop = () => [{ name: "Finished" }, { type: "StopSigning" }];

/** @type {(ending: Ending) => Effect} */
const end = (ending) => ({ type: "EndConnection", ending });

/** @type {(state: State, input: {goodbye: Goodbye}, context: Context) => Step} */
function Left(_, { goodbye: { error, replaced } }, { match }) {
  if (error !== undefined) {
    const why = replaced ? problem("replaced") : hostFault("host_error", error);
    return [...Stop(), end({ problem: why })];
  }
  if (match.inPlay) return [{ name: "Reconnecting", cause: "left" }, end({ cause: "left" })];
  return [...Stop(), { type: "Close" }, end({ problem: problem("host_left") })];
}

/** @type {() => Step} */
const settled = () => [
  ...Stop(),
  { type: "Abandon" },
  { type: "Close" },
  end({ cause: "settled" }),
];

/** @type {Table<State, Input, Step, Context>} An input that has no row changes nothing. */
export const TRANSITIONS = {
  New: { Seated, Stop },
  Reopened: { Seated, Await: () => [{ name: "Awaited" }] },
  Awaited: { Seated, Left },
  Syncing: { Seated, Dropped, Left, Stop, Heard: ({ link }) => [{ name: "Playing", link }] },
  Playing: { Seated, Dropped, Left, Stop },
  Settling: {
    Dropped,
    Stop,
    Left(state, input, context) {
      if (context.match.inGame) return Left(state, input, context);
      // Whether an undecided series goes on is for the next connection to say.
      return context.match.inPlay ? [...Stop(), end({ cause: "settled" })] : settled();
    },
    Tick(state, _, { now, match }) {
      const { link, until } = state;
      if (now < until && (!link.synced || match.unfinished || match.chatIsUnheard)) return [state];
      if (match.inGame) return [{ name: "Syncing", link, was: "none" }];
      return [...settled(), { type: "SayGoodbye", link }];
    },
  },
  Reconnecting: { Seated, Stop },
  Finished: { Seated },
};

/** @type {(state: State, input: Input, context: Context) => Step} */
export const step = (state, input, context) =>
  /** @type {any} */ (TRANSITIONS)[state.name][input.type]?.(state, input, context) ?? [state];
