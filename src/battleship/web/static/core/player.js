// The object that a player's page talks to: commands in, and a view and events out. It takes the
// store for its tab, and holds the one queue to the logs.

import { keyOf, leadingGames, pastGames, recordOf, rivalryIn, storedRecord } from "./history.js";
import { isWaiting, lookAtHost, storeWhatIsSaid } from "./hosting.js";
import { assemble, leave, placeOf, rename } from "./parts.js";
import { needsCode, problem, problemOf, Rejection, turnsAway } from "./problems.js";
import { randomBytes } from "./protocol/crypto.js";
import { REASON_BYTES } from "./protocol/schema.js";
import { clipped, hex } from "./protocol/wire.js";
import * as commands from "./session/commands.js";
import { FROZEN_MS } from "./session/countdown.js";
import { eventsBetween, viewOf } from "./view.js";

/** @import { Notes, Surroundings } from "./formats.js" */
/** @import { Hint, Review, Reviewable } from "./types.js" */
/** @import { Parts, Tab } from "./parts.js" */
/** @import { PartyPlayer } from "./party/party-player.js" */
/** @import { ChallengeTerms, Done, Event, Phase, Problem, Rules, Ship, Square, View } from "./types.js" */
/** @typedef {{phase: "checking" | "elsewhere" | "unsupported" | "failed", problem: Problem | null}} Closed */

/** @type {Closed} */
const CHECKING = { phase: "checking", problem: null };
/** @type {Closed} */
const ELSEWHERE = { phase: "elsewhere", problem: problem("elsewhere") };
/** WebKit can fail a request to its storage once, on a reload or on waking. */
const TRIES = 3;
const TRY_AGAIN_MS = 500;

/**
 * It stays out of the queue, so that it holds up no move, and only reads, so that any tab may.
 * @type {<T>(ask: (coach: typeof import("./coach.js")) => Promise<T>) => Promise<T | Problem>}
 */
const withCoach = (ask) =>
  import("./coach.js").then(ask, () => Promise.reject(new Rejection("cut_short"))).catch(problemOf);

/** One person at one browser, who has a host's seat or is at a party. */
export class Player {
  /** @type {Set<(view: View, events: readonly Event[]) => void>} */
  #listeners = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Parts | Closed} It has parts once the store is this tab's. */
  #state = CHECKING;
  /** The match in which the opponent was last heard. */
  #met = "";
  /** Ours for the store, and new each time that we take it over. */
  #token = "";
  #ranAt = 0;
  #outside;

  /** @param {Surroundings} outside */
  constructor(outside) {
    this.#outside = outside;
    /** @type {View} */
    this.view = this.#look(null);
    this.#inTurn(() => this.#start(TRIES));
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

  /**
   * Asks for whatever the host offers now, which may be a game that we left.
   * @param {{name?: string, code?: string}} who
   */
  join({ name = this.view.name, code } = {}) {
    return this.#withParts(async (parts) => {
      if (this.view.link === "up") throw commands.notNow("This page has already joined.");
      await rename(parts, name);
      await leave(parts);
      if (code) parts.dialer.code = clipped(code, REASON_BYTES);
      parts.dialer.dial();
    });
  }

  /** @param {string} name Stored, for whichever match comes next. */
  rename = (name) => this.#withParts((parts) => rename(parts, name));

  /** Waits for the host of this unfinished match, and for no other. @param {string} id */
  carryOn = (id) =>
    this.#withParts(async (parts) => {
      const head = (await this.#outside.store.list()).heads.find((each) => each.id === id);
      if (!head?.unfinished) throw commands.notNow("That match cannot go on.");
      await leave(parts);
      await parts.seat.choose(head);
      parts.dialer.dial();
    });

  /** Says goodbye. A game in play stays stored, and `join` resumes it. */
  leave = () => this.#withParts(leave);

  /** Ends a match that cannot go on, for good, and asks for a new one. */
  giveUp = () =>
    this.#withParts(async (parts) => {
      if (!this.view.ways.includes("give_up")) throw commands.notNow("This match can go on.");
      parts.seat.session?.match.giveUp("you");
      await leave(parts);
      parts.dialer.dial();
    });

  /** Takes the store back from the tab that took it. */
  takeOver = () => this.#inTurn(() => this.#state === ELSEWHERE && this.#start(TRIES));

  /** Connects again at once, or tries storage again. */
  retry = () =>
    this.#withParts(({ dialer }) => {
      this.#session?.retry();
      if (this.view.phase !== "name") dialer.dial();
    });

  /** @param {boolean} ready At a party: whether we want another game. */
  setReady = (ready) => this.#atParty((party) => party.setReady(ready));
  /** @param {ChallengeTerms} terms */
  challenge = (terms) =>
    this.#atParty(({ challenger }) => challenger.challenge(terms), "challenge");
  /** @param {boolean} accept To refuse our own challenge is to withdraw it. */
  answer = (accept, seen = this.view.party?.challenge ?? null) =>
    this.#atParty(({ challenger }) => challenger.answer(seen, accept));
  /** Leaves a friendly match. */
  toLobby = () => this.#atParty((party) => party.toLobby(), "lobby");

  /** @param {{unwatched?: boolean}} terms */
  accept = (terms = {}) =>
    this.#command(commands.accept, { ...terms, seen: this.view.offers.opponent });
  decline = (reason = "") => this.#command(commands.decline, reason);
  /** @param {Partial<Rules> & {bestOf?: number}} changes From the rules just played. */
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
  /** @param {string} text Kept as `view.draft`. */
  draft = (text) => this.#note({ draft: text });
  /** @param {number} lines Of chat, kept as `view.unread`. */
  leaveUnread = (lines) => this.#note({ unread: lines || undefined });

  /** Resolves once all that the view shows has been stored, or refused. */
  stored = () => this.#queue;

  /** The games that this browser has stored, the newest first. */
  games = (most = Infinity) => pastGames(this.#outside.store, most);
  /** A few of them, led by any that can go on. @param {number} most */
  leadingGames = (most) => leadingGames(this.#outside.store, most);

  /** Who is hosting now. They are asked about our matches only if no link would tell. */
  async host() {
    const host = await lookAtHost(this.#outside, isWaiting(this.view) || this.#isUnsure);
    if (!host) return null;
    const [{ said }, { store }] = [host, this.#outside];
    const inHand = () => this.#session?.match.id;
    if (said) await this.#withParts(({ owner }) => storeWhatIsSaid(owner, store, said, inHand()));
    const match = this.#shown?.match;
    return match ? { ...host, isOpponent: hex(keyOf(match)) === host.key } : host;
  }

  /** What earlier matches say of this one's opponent. */
  async rivalry() {
    const match = this.#shown?.match;
    return match ? rivalryIn(this.#outside.store, match, this.view.opponent) : null;
  }

  /**
   * A square to call, from the host's coach. The game goes on meanwhile.
   * @param {readonly Square[]} aimed The rest of a salvo.
   * @returns {Promise<Hint | Problem>}
   */
  async hint(aimed = []) {
    const { view } = this;
    const [match, after] = [this.#shown?.match, this.#shown?.match.referee.game?.played.length];
    const hint = await withCoach((coach) => coach.askHint(this.#outside, view, aimed));
    // A hint that comes after its turn must not count for the next.
    const inTime =
      match?.referee.count === view.game && after === match.referee.game?.played.length;
    if ("square" in hint && inTime) match.suggest([hint.square]);
    this.#inTurn(() => {});
    return hint;
  }

  /** @type {(game: Reviewable) => Promise<Review | Problem>} From the host's coach. */
  review = (game) => withCoach((coach) => coach.askReview(this.#outside, game));

  /** @returns {ReturnType<typeof storedRecord>} A match's record, as a file. */
  async record(id = this.view.match) {
    let file = null;
    await this.#inTurn(async () => {
      const match = this.#shown?.match;
      file = await (match?.id === id ? recordOf(match) : storedRecord(this.#outside.store, id));
    });
    return file;
  }

  /** @param {number} tries */
  async #start(tries) {
    const token = hex(randomBytes());
    [this.#token, this.#state, this.#met] = [token, CHECKING, ""];
    this.#publish();
    try {
      await this.#outside.acquire?.(() => this.#lose(token));
      if (this.#token !== token) return;
      const parts = await this.#claim(token);
      if (this.#token === token) this.#state = parts;
    } catch (error) {
      if (this.#token !== token) return;
      const why = error instanceof Rejection ? error.problem : problem("no_storage");
      if (why.code === "no_storage" && tries > 1) {
        const again = () => this.#token === token && this.#start(tries - 1);
        this.#outside.clock.after(TRY_AGAIN_MS, () => this.#inTurn(again));
      } else {
        const lacking = why.code === "no_ed25519" || why.code === "no_locks";
        this.#state = { phase: lacking ? "unsupported" : "failed", problem: why };
      }
    }
  }

  /** @type {(token: string) => Promise<Parts>} */
  async #claim(token) {
    const { store } = this.#outside;
    /** @type {Tab["write"]} */
    const write = (changes) =>
      store.write({ owner: token, ...changes }).catch((error) => {
        if (problemOf(error).code === "elsewhere") this.#lose(token);
        throw error;
      });
    // Before anything is read, so that what we read is the last that any other tab will write.
    await write({ claim: true });
    return assemble(this.#outside, {
      write,
      inTurn: (action) => this.#inTurn(action),
      stillOwns: () => this.#stillOwns(token),
    });
  }

  /** So that a tab which has slept shows no stale game, and takes no seat back. @param {string} token */
  async #stillOwns(token) {
    // If it cannot be read, the next write still finds out.
    const { owner = token } = await this.#outside.store.list().catch(() => ({ owner: token }));
    if (owner !== token) this.#lose(token);
    return this.#token === token;
  }

  /** Another tab has taken over, so this one stops at once. @param {string} token */
  #lose(token) {
    if (this.#token !== token) return;
    if ("dialer" in this.#state) this.#state.dialer.vanish();
    [this.#token, this.#state] = ["", ELSEWHERE];
    this.#publish();
  }

  /** Whether our party has not said which of our matches are open, as it keeps another. */
  get #isUnsure() {
    return "dialer" in this.#state && this.#state.party?.listsAll === false;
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
    if (!this.#shown?.match.note(changes)) return;
    if (changes.aim?.length) this.#shown.attend();
    this.#inTurn(() => {});
  }

  /** @type {<T>(command: commands.Command<T>, given: T) => Done} */
  #command(command, given) {
    return this.#inTurn(() => {
      const session = this.#shown;
      if (!session) throw commands.notNow("There is no opponent yet.");
      if (this.view.link === "stopped")
        throw new Rejection("offline", "Not sent: this page is no longer connected.");
      return command(session, this.view, given).then(() => session.attend());
    });
  }

  /** @type {(action: (party: PartyPlayer) => unknown, way?: View["ways"][number]) => Done} */
  #atParty(action, way) {
    return this.#withParts(({ party }) => {
      if (!party?.present) throw commands.notNow("This is not a party.");
      if (way && !this.view.ways.includes(way)) throw commands.notNow("That cannot be done now.");
      return action(party);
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
    const done = this.#queue.then(async () => {
      const refusal = await Promise.resolve()
        .then(action)
        .then(() => null, problemOf);
      await this.#advance().catch((error) =>
        this.#publish({ type: "problem", problem: problemOf(error) }),
      );
      return refusal && this.#state === ELSEWHERE ? ELSEWHERE.problem : refusal;
    });
    this.#queue = done;
    return done;
  }

  async #advance() {
    if (!("dialer" in this.#state)) return this.#publish();
    const [{ dialer, seat }, now] = [this.#state, this.#outside.clock.now()];
    if (dialer.problem?.code === "unreachable") seat.wait();
    const slept = Math.abs(now - this.#ranAt) > FROZEN_MS;
    this.#ranAt = now;
    if (slept && !(await this.#stillOwns(this.#token))) return;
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
      return viewOf(before, { ...state, link: "none", name: "", party: null, earlier: null }, null);
    }
    const [{ dialer, seat, owner }, party] = [state, state.party?.view ?? null];
    const link = dialer.link(placeOf(state).link);
    const unsaved = this.#session?.match.unsaved;
    const why = unsaved ? problem("storage_full") : seat.explain(dialer.problem);
    /** @type {Phase} */
    let phase = dialer.idle && !why ? "name" : "connecting";
    if (party?.standings) phase = "between_games";
    if (needsCode(why)) phase = "code";
    if (turnsAway(why)) this.#shown?.lookAway();
    this.#shown?.keepTime(link);
    const around = { phase, problem: why, link, name: owner.name, party, earlier: seat.earlier };
    return viewOf(before, around, this.#shown);
  }

  /** @param {Event[]} events */
  #publish(...events) {
    const [before, view] = [this.view, this.#look(this.view)];
    if (view === before && !events.length) return;
    this.view = view;
    if (view.link === "up" && view.match && this.#met !== view.match) {
      this.#met = view.match;
      events.push({ type: "connected", resumed: view.game > 0 });
      // A game here may have ended that other party.
      if (this.#isUnsure) this.host().catch(() => {});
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
