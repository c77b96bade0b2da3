// The object that a player's page talks to: commands in, and a view and events out. It chooses
// what to run on each admitted connection, and holds the one queue to the logs.

import { Dialer } from "./dialer/dialer.js";
import { PartyPlayer } from "./party/party-player.js";
import { needsCode, problem, problemOf, Rejection } from "./problems.js";
import { identityOf, newKeyPair } from "./protocol/crypto.js";
import { NAME_BYTES, REASON_BYTES } from "./protocol/schema.js";
import { clipped } from "./protocol/wire.js";
import * as commands from "./session/commands.js";
import { Seat } from "./session/seat.js";
import { eventsBetween, viewOf } from "./view.js";

/** @import { Admitted, Notes, Profile, Surroundings } from "./formats.js" */
/** @import { Owner } from "./match/match.js" */
/** @import { Done, Event, Phase, Problem, Rules, Ship, Square, View } from "./types.js" */
/**
 * @typedef {{dialer: Dialer, seat: Seat, party: PartyPlayer, owner: Owner, profile: Profile}} Parts
 * @typedef {{phase: "checking" | "elsewhere" | "unsupported", problem: Problem | null}} Closed
 */

/** @type {Closed} */
const CHECKING = { phase: "checking", problem: null };

/** One person at one browser, who has a host's seat or is at a party. */
export class Player {
  /** @type {Set<(view: View, events: readonly Event[]) => void>} */
  #listeners = new Set();
  /** @type {Promise<unknown>} */
  #queue;
  /** @type {Parts | Closed} It has parts once the store is this tab's. */
  #state = CHECKING;
  /** The match in which the opponent was last heard. */
  #met = "";

  /** @param {Surroundings} outside */
  constructor(outside) {
    /** @type {View} */
    this.view = this.#look(null);
    this.#queue = this.#start(outside);
    this.#inTurn(() => {});
  }

  /**
   * Calls the listener now and at each change. Returns what unsubscribes it.
   * @param {(view: View, events: readonly Event[]) => void} listener
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    listener(this.view, []);
    return () => this.#listeners.delete(listener);
  }

  /** @param {{name: string, code?: string}} who */
  join({ name, code }) {
    return this.#withParts(async (parts) => {
      if (this.view.link === "up") throw commands.notNow("This page has already joined.");
      const { dialer, owner, profile } = parts;
      profile.name = owner.name = clipped(name.trim(), NAME_BYTES) || "Guest";
      await owner.write(undefined).catch(() => Promise.reject(new Rejection("storage_full")));
      await leave(parts);
      if (code) dialer.code = clipped(code, REASON_BYTES);
      dialer.dial();
    });
  }

  /** Says goodbye. A game in play stays stored, and `join` resumes it. */
  leave = () => this.#withParts(leave);

  /** Connects again at once, or tries storage again. */
  retry = () =>
    this.#withParts(({ dialer }) => {
      this.#session?.retry();
      if (this.view.phase !== "name") dialer.dial();
    });

  /** @param {boolean} ready At a party: whether we want another game. */
  setReady = (ready) => this.#withParts(({ party }) => party.setReady(ready));

  /** @param {{unwatched?: boolean}} terms */
  accept = (terms = {}) => this.#command(commands.accept, terms);
  decline = (reason = "") => this.#command(commands.decline, reason);
  /** @param {Partial<Rules> & {bestOf?: number}} changes From the rules last offered or played. */
  offer = (changes = {}) => this.#command(commands.offer, changes);
  /** @param {readonly Ship[]} fleet */
  ready = (fleet) => this.#command(commands.ready, fleet);
  /** @param {readonly Square[]} squares Exactly `view.toCall` of them. */
  fire = (squares) => this.#command(commands.fire, squares);
  /** @param {string} text */
  say = (text) => this.#command(commands.say, text);
  resign = () => this.#command(commands.resign, undefined);

  /** @param {readonly Square[]} squares Kept as `view.aim`. The timer calls them first. */
  aim = (squares) => this.#note({ aim: [...squares] });
  /** @param {readonly Ship[]} fleet Kept as `view.arrangement`. It need not be legal yet. */
  arrange = (fleet) => this.#note({ arrangement: [...fleet] });

  /** @returns {Promise<Awaited<ReturnType<typeof commands.record>> | null>} */
  async record() {
    let file = null;
    await this.#command(async (session) => {
      file = await commands.record(session);
    }, undefined);
    return file;
  }

  /** @param {Surroundings} outside */
  async #start(outside) {
    const { store, clock, acquire } = outside;
    const become = (/** @type {Closed} */ state) => {
      this.#state = state;
      this.#publish();
    };
    try {
      await acquire?.(() => become({ phase: "elsewhere", problem: problem("elsewhere") }));
      become(CHECKING);
      const { heads, ...kept } = await store.list();
      const profile = kept.profile ?? { ...(await newKeyPair()), name: "" };
      if (!kept.profile) await store.write({ profile });
      /** @type {Owner} */
      const owner = {
        ...(await identityOf(profile)),
        name: profile.name,
        now: clock.now,
        write: (match) => store.write({ profile, match }),
      };
      const [seat, party] = [new Seat(owner, outside), new PartyPlayer(owner, profile, outside)];
      const dialer = new Dialer(owner, outside, {
        inTurn: (action) => this.#inTurn(action),
        committedTo: () => seat.committedTo,
        choose: (admitted) => choose(admitted, seat, party),
        giveUp: (why) => seat.giveUp(why),
      });
      if ((await party.resume(heads)) || (await seat.resume(heads))) dialer.dial();
      this.#state = { dialer, seat, party, owner, profile };
    } catch (error) {
      const why = error instanceof Rejection ? error.problem : problem("no_storage");
      this.#state = { phase: "unsupported", problem: why };
    }
  }

  get #session() {
    return "dialer" in this.#state ? placeOf(this.#state).session : null;
  }

  /** The session, unless it was opened only to be settled. */
  get #shown() {
    return this.#session?.state === "Settling" ? null : this.#session;
  }

  /** It does not wait its turn, so a drag's many moves make few writes. @param {Partial<Notes>} changes */
  #note(changes) {
    if (this.#shown?.match.note(changes)) this.#inTurn(() => {});
  }

  /** @type {<T>(command: commands.Command<T>, given: T) => Done} */
  #command(command, given) {
    return this.#inTurn(() => {
      if (this.#shown) return command(this.#shown, this.view, given);
      throw commands.notNow("There is no opponent yet.");
    });
  }

  /** @param {(parts: Parts) => unknown} action */
  #withParts(action) {
    return this.#inTurn(() => {
      if ("dialer" in this.#state) return action(this.#state);
      throw commands.notNow("This page cannot play now.");
    });
  }

  /**
   * Runs an action once all earlier ones are done, and then all that follows from it.
   * @type {(action: () => unknown) => Done}
   */
  #inTurn(action) {
    // A command must not wait for the other tab to go, and then be carried out after all.
    if (this.view.phase === "elsewhere") return Promise.resolve(this.view.problem);
    const done = this.#queue.then(async () => {
      const refusal = await Promise.resolve()
        .then(action)
        .then(() => null, problemOf);
      await this.#advance().catch((error) =>
        this.#publish({ type: "problem", problem: problemOf(error) }),
      );
      return refusal;
    });
    this.#queue = done;
    return done;
  }

  async #advance() {
    if (!("dialer" in this.#state)) return this.#publish();
    const { dialer } = this.#state;
    const tell = (/** @type {Event} */ event) => this.#publish(event);
    const send = () => dialer.tick().then(() => this.#publish());
    do await send();
    while ((await this.#session?.signDue(tell)) || (await dialer.takeFrame()));
    await this.#session?.save(tell);
    await send();
  }

  /** @param {View | null} before */
  #look(before) {
    const state = this.#state;
    if (!("dialer" in state)) {
      return viewOf(before, { ...state, link: "none", name: "", party: null }, null);
    }
    const [{ dialer, seat, owner }, party] = [state, state.party.view];
    const link = dialer.link(placeOf(state).link);
    const unsaved = this.#session?.match.unsaved;
    const why = unsaved ? problem("storage_full") : seat.explain(dialer.problem);
    /** @type {Phase} */
    let phase = dialer.idle && !why ? "name" : "connecting";
    if (party?.standings) phase = "between_games";
    if (needsCode(why)) phase = "code";
    this.#shown?.keepTime(link);
    return viewOf(before, { phase, problem: why, link, name: owner.name, party }, this.#shown);
  }

  /** @param {Event[]} events */
  #publish(...events) {
    const [before, view] = [this.view, this.#look(this.view)];
    if (view === before && !events.length) return;
    this.view = view;
    if (view.link === "up" && this.#met !== view.match) {
      this.#met = view.match;
      events.push({ type: "connected", resumed: view.game > 0 });
    } else if (view.link !== before.link && view.match && this.#met === view.match) {
      events.push({ type: "link", state: view.link });
    }
    if (view.match === before.match && this.#met === view.match) {
      events.push(...eventsBetween(before, view, this.#shown?.match.referee.game));
    }
    const { problem } = view;
    if (problem && problem !== before.problem) events.push({ type: "problem", problem });
    for (const listener of this.#listeners) {
      // A listener that throws must not stop the match, and its error must still be seen.
      try {
        listener(view, events);
      } catch (error) {
        Promise.reject(error);
      }
    }
  }
}

/** Whichever has the player's match. @param {Parts} parts */
const placeOf = ({ seat, party }) => (party.present ? party : seat);

/** What to run on an admitted connection. @param {Admitted} admitted @param {Seat} seat @param {PartyPlayer} party */
async function choose(admitted, seat, party) {
  if (!admitted.hello.features.includes("party")) {
    await party.leave();
    return seat.request(admitted);
  }
  if (seat.committedTo) return problem("stranger");
  seat.session = null;
  return party.request(admitted);
}

/** @param {Parts} parts */
async function leave({ dialer, seat, party }) {
  dialer.leave();
  await seat.leave();
  await party.leave();
}
