// The object that a page talks to: its commands, its timers, and the one queue to the logs.

import { identityOf, newKeyPair } from "./crypto.js";
import { Guest, REVEAL_MS } from "./guest.js";
import { problemOf, Rejection, UNSAVED } from "./match.js";
import { Partygoer } from "./partygoer.js";
import { isPlayable, random } from "./placing.js";
import { writeRecord } from "./record.js";
import { allSquares, between, extent, fleetFault, onGrid, other, readRules } from "./rules.js";
import { CHAT_BYTES, NAME_BYTES, REASON_BYTES } from "./schema.js";
import { eventsBetween, viewOf } from "./view.js";
import { clipped, utf8 } from "./wire.js";

/** @import { Profile, Surroundings } from "./formats.js" */
/** @import { Match, Owner } from "./match.js" */
/** @import { Done, Event, Phase, Player, Problem, Rules, Square, View } from "./types.js" */

const TICK_MS = 250;
const RETRY_MS = 2_000;
/** To go this long without running is to have been frozen, as by a locked phone. */
const FROZEN_MS = 3_000;

const NO_FLEET = "No way was found to fit those ships on that grid.";
export const VERSIONS = "It needs Safari 17 (iOS 17), Firefox 129, Chrome 137, or later.";
const NO_STORAGE = `This browser will not save a game. ${VERSIONS} Allow site data, and leave private browsing.`;
/** @param {string} message */
const notNow = (message) => new Rejection("not_now", message);

/**
 * Keeps one guest's match running across lost links and reloads.
 * @implements {Player}
 */
export class Session {
  /** @type {Set<(view: View, events: readonly Event[]) => void>} */
  #listeners = new Set();
  /** @type {Promise<unknown>} */
  #queue;
  /** @type {{guest: Guest, party: Partygoer, owner: Owner, profile: Profile} | null} */
  #open = null;
  /** @type {{phase: Phase, problem: Problem | null}} Until it is open. */
  #opening = { phase: "checking", problem: null };
  /** @type {readonly Square[]} */
  #aim = [];
  /** @type {{of: string, at: number} | null} For our turn, or for the opponent's reveal. */
  #timer = null;
  /** The match and game whose verdict has been given. */
  #judged = "";
  /** The match in which the opponent was last heard. */
  #met = "";
  #ranAt = 0;
  #failedAt = 0;
  #stopTick = () => {};
  #outside;

  /** @param {Surroundings} outside */
  constructor(outside) {
    this.#outside = outside;
    /** @type {View} */
    this.view = this.#look(null);
    this.#queue = this.#start();
    this.#inTurn(() => {});
  }

  /** @type {Player["subscribe"]} */
  subscribe(listener) {
    this.#listeners.add(listener);
    listener(this.view, []);
    return () => this.#listeners.delete(listener);
  }

  /** @type {Player["join"]} */
  join({ name, code }) {
    return this.#inTurn(async () => {
      if (!this.#open || this.view.link === "up") throw notNow("This page cannot join now.");
      const { guest, party, owner, profile } = this.#open;
      profile.name = owner.name = clipped(name.trim(), NAME_BYTES) || "Guest";
      await owner.write(undefined).catch(() => {
        throw new Rejection("storage_full", UNSAVED);
      });
      await guest.leave();
      await party.leave();
      if (code) guest.code = clipped(code, REASON_BYTES);
      guest.dial();
    });
  }

  /** @type {Player["accept"]} */
  accept({ unwatched = false } = {}) {
    return this.#command(async (match) => {
      const { rules, bestOf, watchers = false } = this.#theirOffer();
      const watched = watchers && !unwatched;
      if (isPlayable(rules)) return this.#offer(match, rules, bestOf ?? undefined, watched);
      await match.write(match.decline(NO_FLEET));
      throw new Rejection("bad_rules", NO_FLEET);
    });
  }

  decline(reason = "") {
    return this.#command((match) => this.#theirOffer() && match.write(match.decline(reason)));
  }

  /** @type {Player["offer"]} */
  offer({ bestOf, ...changes } = {}) {
    return this.#command((match) => {
      const { offers, game } = match.referee;
      const offered = offers.findLast(({ rules }) => typeof rules !== "string")?.rules;
      const last = offered ?? {
        ...this.view.rules,
        ...(game?.first && { first: other(game.first) }),
      };
      const rules = readRules({ .../** @type {Rules} */ (last), ...changes });
      if (typeof rules === "string") throw new Rejection("bad_rules", rules);
      if (!isPlayable(rules)) throw new Rejection("bad_rules", NO_FLEET);
      if (bestOf !== undefined && !(between(bestOf, 1, 99) && bestOf % 2)) {
        throw new Rejection("bad_rules", "A series has an odd number of games, up to 99.");
      }
      return this.#offer(match, rules, bestOf);
    });
  }

  /** @type {Player["ready"]} */
  ready(fleet) {
    return this.#command((match) => {
      const { game } = match.referee;
      if (!game || match.state !== "placing") throw notNow("It is not the time to place ships.");
      const fault = fleetFault(game.rules, fleet);
      if (fault) throw new Rejection("bad_placement", `That is not a legal fleet: ${fault}.`);
      return match.commit(game, fleet);
    });
  }

  /** @type {Player["fire"]} */
  fire(squares) {
    return this.#command((match) => {
      const { game, rules, target, toCall } = this.view;
      if (!toCall) throw notNow("It is not your turn.");
      for (const [index, square] of squares.entries()) {
        if (!onGrid(square, rules.size)) {
          throw new Rejection("off_grid", `${square} is off the grid of ${extent(rules.size)}.`);
        }
        if (target.at[square] || squares.indexOf(square) < index) {
          throw new Rejection("repeat", `You have already called ${square}.`);
        }
      }
      if (squares.length !== toCall) throw new Rejection("wrong_count", `Aim at ${toCall} first.`);
      return match.write({ type: "call", game, squares });
    });
  }

  /** @type {Player["aim"]} */
  aim(squares) {
    this.#aim = [...squares];
  }

  /** @type {Player["say"]} */
  say(text) {
    return this.#command((match) => {
      if (utf8(text).length <= CHAT_BYTES) return match.write({ type: "chat", text });
      throw new Rejection("too_long", "A chat line is at most 2,000 bytes.");
    });
  }

  resign() {
    return this.#command((match) => {
      if (match.referee.game?.over !== false) throw notNow("There is no game to resign.");
      return match.write({ type: "resign", game: match.referee.count });
    });
  }

  leave() {
    return this.#inTurn(() => this.#open?.guest.leave().then(() => this.#open?.party.leave()));
  }

  /** @type {Player["setReady"]} */
  setReady(ready) {
    return this.#inTurn(() => this.#open?.party.setReady(ready));
  }

  retry() {
    this.#inTurn(() => {
      this.#failedAt = 0;
      if (this.view.phase !== "name") this.#open?.guest.dial();
    });
  }

  /** @type {Player["record"]} */
  async record() {
    /** @type {Awaited<ReturnType<Player["record"]>>} */
    let file = null;
    await this.#command(async ({ id, heading, referee }) => {
      const name = `${new Date(heading.began * 1000).toISOString().slice(0, 10)}-${id.slice(0, 12)}`;
      file = { name: `${name}-${heading.role}.record`, bytes: await writeRecord(heading, referee) };
    });
    return file;
  }

  async #start() {
    const { store, clock, acquire } = this.#outside;
    try {
      await acquire?.(() => {
        const message = "This game is open in another tab. Play there, or close it to play here.";
        this.#opening = { phase: "elsewhere", problem: { code: "elsewhere", message } };
        this.#publish();
      });
      this.#opening = { phase: "checking", problem: null };
      this.#publish();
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
      const party = new Partygoer(owner, profile, this.#outside);
      const guest = new Guest(owner, this.#outside, (action) => this.#inTurn(action), party);
      if (await party.resume(heads)) guest.dial();
      else await guest.resume(heads);
      this.#open = { guest, party, owner, profile };
    } catch (error) {
      const { problem } =
        error instanceof Rejection ? error : new Rejection("no_storage", NO_STORAGE);
      this.#opening = { phase: "unsupported", problem };
    }
  }

  #theirOffer() {
    if (this.view.offers.opponent) return this.view.offers.opponent;
    throw notNow("There is no offer to answer.");
  }

  /** @type {(match: Match, rules: Rules, bestOf?: number, watchers?: boolean) => Promise<void>} */
  #offer(match, rules, bestOf, watchers) {
    const { phase, series, party } = this.view;
    if (party) throw notNow("At a party, the organiser sets the games and their rules.");
    if (phase !== "agreeing" && phase !== "over") throw notNow("Finish this game first.");
    const last = match.referee.offers.findLast((offer) => offer.bestOf)?.bestOf ?? series?.bestOf;
    return match.write(match.offer(rules, bestOf ?? last, watchers));
  }

  /** @param {(match: Match) => Promise<void>} action */
  #command(action) {
    return this.#inTurn(() => {
      const match = this.#shown;
      if (match) return action(match);
      throw notNow("There is no opponent yet.");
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
      const problem = await Promise.resolve()
        .then(action)
        .then(() => null, problemOf);
      await this.#advance().catch((error) => this.#tell(error));
      return problem;
    });
    this.#queue = done;
    return done;
  }

  async #advance() {
    const [guest, { clock }] = [this.#open?.guest, this.#outside];
    this.#stopTick();
    if (!guest) return this.#publish();
    try {
      do {
        await guest.advance();
        this.#publish();
        while (await this.#saving((match) => this.#takeStep(match))) {
          await guest.advance();
          this.#publish();
        }
      } while (await guest.takeFrame());
      await this.#saving((match) => match.flush());
      await guest.advance();
      this.#publish();
    } finally {
      if (guest.dialing) this.#stopTick = clock.after(TICK_MS, () => this.#inTurn(() => {}));
    }
  }

  /**
   * What has failed, as when storage refuses it, is tried again now and then.
   * @param {(match: Match) => Promise<boolean | void>} action
   */
  async #saving(action) {
    const [match, now] = [this.#holder?.match, this.#outside.clock.now()];
    if (!match || Math.abs(now - this.#failedAt) < RETRY_MS) return false;
    try {
      return await action(match);
    } catch (error) {
      this.#failedAt = now;
      if (!match.unsaved) this.#tell(error);
      return false;
    }
  }

  /**
   * Signs the next entry that takes no decision of the player's, if there is one.
   * @param {Match} match
   */
  async #takeStep(match) {
    const { game, rules, target, toCall, deadline } = this.view;
    const owed = match.maySign && match.owed();
    if (owed) {
      await match.write(owed);
    } else if (match.maySign && deadline !== null && this.#outside.clock.now() >= deadline) {
      const untried = allSquares(rules.size).filter((square) => !target.at[square]);
      const aimed = new Set(this.#aim.filter((square) => untried.includes(square)));
      while (aimed.size < toCall) aimed.add(untried[random(untried.length)]);
      const squares = [...aimed].slice(0, toCall);
      await match.write({ type: "call", game, squares });
      this.#publish({ type: "timed_out", squares });
    } else return false;
    return true;
  }

  /** Whichever has the match, and knows the opponent. */
  get #holder() {
    return this.#open?.party.present ? this.#open.party : this.#open?.guest;
  }

  /** The match, unless it was opened only to be settled. */
  get #shown() {
    return this.#open?.guest.settling ? null : (this.#holder?.match ?? null);
  }

  /**
   * A timer runs in our turn while the link is up, and while a reveal is awaited. Time in which
   * the page was frozen counts against nobody, so after that either one starts again.
   * @param {Match | null} match
   * @returns {{judged: boolean, deadline: number | null}}
   */
  #keepTime(match) {
    const [game, link, now] = [
      match?.referee.game,
      this.#open?.guest.state,
      this.#outside.clock.now(),
    ];
    const frozen = Math.abs(now - this.#ranAt) > FROZEN_MS;
    this.#ranAt = now;
    const seconds = match?.state === "calling" && link === "up" && game?.rules.timer;
    const wait = game?.over ? REVEAL_MS : seconds && seconds * 1000;
    const name = `${match?.id} ${game?.number}`;
    const of = `${name} ${game?.over || game?.played.length}`;
    if (!wait) this.#timer = null;
    else if (frozen || this.#timer?.of !== of) this.#timer = { of, at: now + wait };
    const at = this.#timer?.at ?? null;
    const hopeless = link === "left" || link === "stopped" || now >= (at ?? now);
    const ruled = this.#open?.party.view?.ruling;
    if (game?.over && (match?.verdictIsDue || hopeless || ruled)) this.#judged = name;
    return { judged: this.#judged === name, deadline: seconds ? at : null };
  }

  /** @param {View | null} before */
  #look(before) {
    const [guest, holder, match] = [this.#open?.guest, this.#holder, this.#shown];
    const party = this.#open?.party.view ?? null;
    const { judged, deadline } = this.#keepTime(match);
    let { phase, problem } = this.#opening;
    if (guest) {
      problem = holder?.match?.unsaved ? { code: "storage_full", message: UNSAVED } : guest.problem;
      phase = guest.dialing || problem ? "connecting" : "name";
      if (party?.standings) phase = "between_games";
      if (problem?.code.includes("code")) phase = "code";
    }
    const { name = "", bot = false } = (match && holder?.opponent) ?? {};
    const session = {
      phase,
      problem,
      deadline,
      party,
      link: guest?.state ?? "none",
      name: this.#open?.owner.name ?? "",
      opponent: name,
      opponentIsBot: bot,
      fingerprint: (match && holder?.fingerprint) ?? "",
    };
    return viewOf(before, session, match, judged);
  }

  /** @param {unknown} error */
  #tell(error) {
    this.#publish({ type: "problem", problem: problemOf(error) });
  }

  /** @param {Event[]} events */
  #publish(...events) {
    const [before, view] = [this.view, this.#look(this.view)];
    if (view === before && !events.length) return;
    this.view = view;
    if (view.link === "up" && this.#met !== view.match) {
      this.#met = view.match;
      events.push({ type: "connected", resumed: Boolean(this.#holder?.resumed && view.game) });
    } else if (view.link !== before.link && view.match && this.#met === view.match) {
      events.push({ type: "link", state: view.link });
    }
    if (view.match === before.match && this.#met === view.match) {
      events.push(...eventsBetween(before, view, this.#shown?.referee.game));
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
