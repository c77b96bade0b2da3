// Gets an admitted connection, and runs on it whatever its caller chooses. It decides nothing
// about dialing again: it feeds the table in redial.js, and does what that returns.

import { CODE_REFUSALS, hostFault, problem, problemOf } from "../problems.js";
import { malformed, ProtocolError } from "../protocol/wire.js";
import { Connection } from "./connection.js";
import { answerHello, checkAdmit, sayHello } from "./handshake.js";
import { connectionOf, step } from "./redial.js";

/** @import { Caller, Ending, Frame, Surroundings } from "../formats.js" */
/** @import { Known } from "../problems.js" */
/** @import { Identity } from "../protocol/crypto.js" */
/** @import { LinkState } from "../types.js" */
/** @import { Input, State } from "./redial.js" */

const TICK_MS = 250;
/** @type {Map<string, Known>} What a refusal comes to, if the host still keeps our match. */
const IF_KEPT = new Map([
  ["full", "kept_waiting"],
  ["reserved", "kept_waiting"],
  ["no_match", "afresh"],
]);
/** @type {Map<string, Known>} If it keeps it only until it begins another game. */
const IF_AFRESH = new Map([...IF_KEPT, ["full", "at_stake"], ["reserved", "at_stake"]]);

/** @type {(error: unknown) => Ending} */
function endingOf(error) {
  if (!(error instanceof ProtocolError)) {
    return { problem: { ...problemOf(error), code: "fault" } };
  }
  const { kind, message } = error;
  const why = kind === "claim" ? problem("claim") : hostFault("protocol_error", message);
  return { problem: why, error: message };
}

/** Keeps one connection to the host, until it leaves or is stopped. */
export class Dialer {
  /** @type {State} */
  #state = { name: "Idle" };
  #stopTick = () => {};
  #us;
  #outside;
  #caller;

  /**
   * @param {Identity & {name: string}} us
   * @param {Omit<Surroundings, "store">} outside
   * @param {Caller} caller
   */
  constructor(us, outside, caller) {
    this.#us = us;
    this.#outside = outside;
    this.#caller = caller;
    this.code = outside.code;
  }

  get idle() {
    return this.#state.name === "Idle";
  }

  /** Why there is no connection, if there is more to say than that. */
  get problem() {
    const state = this.#state;
    return "attempt" in state ? state.attempt.problem : "problem" in state ? state.problem : null;
  }

  /** @type {(ofActivity: LinkState) => LinkState} What a player is told of the link. */
  link(ofActivity) {
    return this.idle ? "none" : this.#state.name === "Stopped" ? "stopped" : ofActivity;
  }

  dial() {
    this.#feed({ type: "Dial" });
  }

  leave() {
    this.#feed({ type: "Leave" });
  }

  vanish() {
    this.#feed({ type: "Vanish" });
  }

  /** Does whatever the time, or a change to the activity, has made due. */
  async tick() {
    const { clock } = this.#outside;
    this.#stopTick();
    if (this.idle || this.#state.name === "Stopped") return;
    this.#stopTick = clock.after(TICK_MS, () => this.#caller.inTurn(() => {}));
    const hopeless = this.#state.name === "Waiting" && this.#caller.givesUp?.(clock.now());
    this.#feed(hopeless ? { type: "Ended", ending: hopeless } : { type: "Tick" });
    const state = this.#state;
    const ending = state.name === "Connected" && (await state.activity.tick(clock.now()));
    if (ending) this.#feed({ type: "Ended", ending });
  }

  /** Takes the next frame that has come, and returns whether there was one. */
  async takeFrame() {
    const state = this.#state;
    const read = state.name === "Connected" ? state.activity.read : undefined;
    try {
      const frame = connectionOf(state)?.reader.next(read);
      if (!frame) return false;
      const input = await this.#take(state, frame);
      if (input) this.#feed(input);
    } catch (error) {
      this.#feed({ type: "Ended", ending: endingOf(error) });
    }
    return true;
  }

  /** @type {(state: State, frame: Frame) => Promise<Input | undefined>} */
  async #take(state, frame) {
    if (!("attempt" in state)) {
      const ending = state.name === "Connected" && (await state.activity.take(frame));
      return ending ? { type: "Ended", ending } : undefined;
    }
    const { connection } = state.attempt;
    if (frame.type === "refuse") {
      const { cause, message, kept = false, afresh } = frame;
      // A host counts wrong codes, so each is given only once.
      if (cause === "wrong_code") this.code = undefined;
      const request = state.name === "Requesting" ? state.request : null;
      await request?.refused?.(cause, kept);
      /** @type {Known[]} */
      const known = [...CODE_REFUSALS, "version", ...(request?.refusals ?? [])];
      const ifKept = afresh ? IF_AFRESH : IF_KEPT;
      const code = (kept && ifKept.get(cause)) || known.find((each) => each === cause);
      const why = code
        ? problem(code)
        : { code: "refused", message: `The host refused: ${message}` };
      return { type: "Refused", cause, problem: why, kept };
    }
    if (state.name === "Greeting" && frame.type === "hello") {
      const ending = await this.#caller.objects?.(frame);
      if (ending) return { type: "Ended", ending };
      const code = this.#caller.hasClaim?.() ? undefined : this.code;
      return { type: "Greeted", greeted: await answerHello(connection, this.#us, frame, code) };
    }
    if (state.name === "Proving" && frame.type === "admit") {
      await checkAdmit(connection, state.greeted, frame);
      const request = await this.#caller.choose({ ...state.greeted, admit: frame, connection });
      if ("code" in request) return { type: "Ended", ending: { problem: request } };
      connection.send(request.frame);
      return { type: "Requested", request };
    }
    if (state.name === "Requesting" && frame.type === "welcome") {
      await state.request.begin(frame);
      return { type: "Welcomed" };
    }
    throw malformed(`a ${frame.type} frame came out of place in the handshake`);
  }

  /** @param {Input} input */
  #feed(input) {
    const [state, ...effects] = step(this.#state, input, this.#outside.clock.now());
    this.#state = state;
    for (const effect of effects) {
      if (effect.type === "Open") this.#open();
      else if (effect.type === "SayGoodbye") effect.activity.sayGoodbye(effect.error);
      else if (effect.type === "GiveUp") this.#caller.stopped?.(effect.problem);
      else {
        effect.activity?.drop();
        effect.connection.close();
      }
    }
  }

  #open() {
    const connection = new Connection(this.#outside, this.#caller.inTurn, () => {
      if (connection === connectionOf(this.#state)) this.#feed({ type: "Dropped" });
    });
    this.#feed({ type: "Opened", connection });
    sayHello(connection, { ...this.#us, bot: this.#outside.bot ?? false });
  }
}
