// When a page dials again and when it stops: every state of the dialer, and every way from one to
// another. Pure: it only passes connections and activities on, and dialer.js acts on them.

import { problem } from "../problems.js";

/** @import { Activity, Ending, Greeted, Request, Table } from "../formats.js" */
/** @import { Problem } from "../types.js" */
/** @import { Connection } from "./connection.js" */
/**
 * @typedef {{connection: Connection, since: number, problem: Problem | null}} Attempt
 *   A handshake under way. `problem` is why the last one failed.
 * @typedef {{name: "Idle"}
 *   | {name: "Waiting", until: number, problem: Problem | null}
 *   | {name: "Greeting", attempt: Attempt}
 *   | {name: "Proving", attempt: Attempt, greeted: Greeted}
 *   | {name: "Requesting", attempt: Attempt, request: Request}
 *   | {name: "Connected", connection: Connection, activity: Activity}
 *   | {name: "Stopped", problem: Problem}} State
 * @typedef {{type: "Dial"} | {type: "Leave"} | {type: "Vanish"} | {type: "Tick"} | {type: "Dropped"}
 *   | {type: "Opened", connection: Connection}
 *   | {type: "Greeted", greeted: Greeted}
 *   | {type: "Requested", request: Request}
 *   | {type: "Welcomed"}
 *   | {type: "Refused", cause: string, problem: Problem, kept: boolean}
 *   | {type: "Ended", ending: Ending}} Input
 *   To `Vanish` is to leave with no goodbye, since another tab is going on with the match.
 * @typedef {{type: "Open"}
 *   | {type: "SayGoodbye", activity: Activity, error?: string}
 *   | {type: "HangUp", connection: Connection, activity?: Activity}
 *   | {type: "GiveUp", problem: Problem}} Effect
 * @typedef {[State, ...Effect[]]} Step
 */

export const SILENCE_MS = 6_000;
const PATIENT_MS = 2_000;
/** How soon to dial again, by the cause of a connection's end. Any other cause stops the dialer. */
const AGAIN_MS = new Map([
  ["lost", 100],
  ["unreachable", 500],
  ["left", 500],
  ["settled", 500],
  ["stranger", PATIENT_MS],
  ["party_now", PATIENT_MS],
  ["fault", PATIENT_MS],
]);

/** Whether a host that refuses for this cause is worth asking again. */
const mayRelent = (/** @type {string} */ cause, /** @type {boolean} */ kept) =>
  ["reserved", "unavailable", ...(kept ? ["full", "no_match"] : [])].includes(cause);

/** @type {(state: State) => Connection | null} */
export const connectionOf = (state) =>
  "attempt" in state ? state.attempt.connection : "connection" in state ? state.connection : null;

/** @type {(state: State) => Effect[]} */
function hangUp(state) {
  const connection = connectionOf(state);
  const activity = state.name === "Connected" ? state.activity : undefined;
  return connection ? [{ type: "HangUp", connection, activity }] : [];
}

/** @type {(state: State, error?: string) => Effect[]} */
const sayGoodbye = (state, error) =>
  state.name === "Connected"
    ? [{ type: "SayGoodbye", activity: state.activity, error }, ...hangUp(state)]
    : hangUp(state);

/** @type {(state: State, until: number, why?: Problem) => Step} */
const dialAt = (state, until, why) => [
  { name: "Waiting", until, problem: why ? { ...why, retrying: true } : null },
  ...hangUp(state),
];

/** @type {(state: State, why: Problem, error?: string) => Step} */
const stop = (state, why, error) => [
  { name: "Stopped", problem: why },
  ...sayGoodbye(state, error),
  { type: "GiveUp", problem: why },
];

/** @type {(state: State, input: unknown, now: number) => Step} */
const Dial = (state, _, now) => dialAt(state, now);

/** @type {(state: State) => Step} */
const Leave = (state) => [{ name: "Idle" }, ...sayGoodbye(state)];

/** @type {(state: State) => Step} */
const Vanish = (state) => [{ name: "Idle" }, ...hangUp(state)];

/** @type {(state: State, input: {ending: Ending}, now: number) => Step} */
function Ended(state, { ending }, now) {
  const why = "problem" in ending ? ending.problem : undefined;
  const wait = AGAIN_MS.get(ending.cause ?? why?.code ?? "");
  if (wait) return dialAt(state, now + wait, why);
  return "problem" in ending ? stop(state, ending.problem, ending.error) : Leave(state);
}

/** @type {(state: State, input: unknown, now: number) => Step} */
function Dropped(state, _, now) {
  if (state.name === "Connected") return Ended(state, { ending: { cause: "lost" } }, now);
  return Ended(state, { ending: { problem: problem("unreachable") } }, now);
}

/** A phone's clock can be set back, so time is counted either way. */
const isSilent = (/** @type {number} */ since, /** @type {number} */ now) =>
  Math.abs(now - since) >= SILENCE_MS;

/** The rows that the three states of a handshake share. */
const HANDSHAKE = {
  Dial,
  Leave,
  Vanish,
  Ended,
  Dropped,
  /** @type {(state: State & {attempt: Attempt}, input: unknown, now: number) => Step} */
  Tick: (state, tick, now) =>
    isSilent(state.attempt.since, now) ? Dropped(state, tick, now) : [state],
  /** @type {(state: State, input: Input & {type: "Refused"}, now: number) => Step} */
  Refused: (state, { cause, problem, kept }, now) =>
    mayRelent(cause, kept) ? dialAt(state, now + PATIENT_MS, problem) : stop(state, problem),
};

/** @type {Table<State, Input, Step, number>} An input that has no row changes nothing. */
export const TRANSITIONS = {
  Idle: { Dial },
  Waiting: {
    Dial,
    Leave,
    Vanish,
    Ended,
    Tick: (state, _, now) =>
      now >= state.until || isSilent(state.until, now) ? [state, { type: "Open" }] : [state],
    Opened: ({ problem }, { connection }, since) => [
      { name: "Greeting", attempt: { connection, since, problem } },
    ],
  },
  Greeting: {
    ...HANDSHAKE,
    Greeted: ({ attempt }, { greeted }) => [{ name: "Proving", attempt, greeted }],
  },
  Proving: {
    ...HANDSHAKE,
    Requested: ({ attempt }, { request }) => [{ name: "Requesting", attempt, request }],
  },
  Requesting: {
    ...HANDSHAKE,
    Welcomed: ({ attempt: { connection }, request: { activity } }) => [
      { name: "Connected", connection, activity },
    ],
  },
  Connected: {
    Leave,
    Vanish,
    Ended,
    Dropped,
    Tick: (state, tick, now) =>
      isSilent(state.connection.heard, now) ? Dropped(state, tick, now) : [state],
  },
  Stopped: { Dial, Leave, Vanish },
};

/** @type {(state: State, input: Input, now: number) => Step} */
export const step = (state, input, now) =>
  /** @type {any} */ (TRANSITIONS)[state.name][input.type]?.(state, input, now) ?? [state];
