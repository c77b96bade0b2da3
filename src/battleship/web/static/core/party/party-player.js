// A player at a party: one connection to the organiser, which carries the link of one ordinary
// match after another, in either role (SPEC.md section 15).

import { Match } from "../match/match.js";
import { matchId, randomBytes } from "../protocol/crypto.js";
import { readFrame, readPartyFrame } from "../protocol/schema.js";
import { altered, equal, hex } from "../protocol/wire.js";
import { notNow } from "../session/commands.js";
import { RECENT_MS } from "../session/seat.js";
import { Session } from "../session/session.js";
import { oneGameOn } from "./one-game.js";
import { keepAlive, partyRules, readStandings, sayGoodbye, timeAfter } from "./party-frames.js";

/** @import { Connection } from "../dialer/connection.js" */
/** @import { Activity, Admitted, Entrant, Frame, Head, Pair, Profile } from "../formats.js" */
/** @import { Request, Ruling, Surroundings } from "../formats.js" */
/** @import { Owner } from "../match/match.js" */
/** @import { PartyView, Rules, Standings } from "../types.js" */

const ARRIVING = { ready: true, playing: null, touched: 0 };
const NO_CLOCKS = { you: null, opponent: null };

/**
 * Plays each match that the organiser gives, and says when the player wants another.
 * @implements {Activity}
 */
export class PartyPlayer {
  read = readPartyFrame;
  /** @type {"none" | "lost" | "up"} With the organiser. It is "none" away from any party. */
  link = "none";
  /** @type {Session | null} The match in play, or the last, until the player has done with it. */
  session = null;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Standings | null} */
  #standings = null;
  /** @type {PartyView["clocks"]} */
  #clocks = NO_CLOCKS;
  /** @type {PartyView["ruling"]} */
  #ruling = null;
  /** @type {Session | null} One that the player has done with, perhaps before the organiser has. */
  #dismissed = null;
  #kept;
  #owner;
  #profile;
  #outside;

  /**
   * @param {Owner} owner
   * @param {Profile} profile It is stored with each of the owner's writes.
   * @param {Surroundings} outside
   */
  constructor(owner, profile, outside) {
    this.#owner = owner;
    this.#profile = profile;
    this.#outside = outside;
    // One tab at a time has the store, so a reload is the same run, and not a second player.
    this.#kept = profile.party ?? { run: randomBytes(), ...ARRIVING };
  }

  /** Whether we are at a party, connected or not. */
  get present() {
    return this.link !== "none";
  }

  /** @returns {PartyView | null} */
  get view() {
    if (!this.present) return null;
    const { ready } = this.#kept;
    return { standings: this.#standings, ready, clocks: this.#clocks, ruling: this.#ruling };
  }

  /**
   * Goes back to the party that we were at if that was lately, and returns whether it has.
   * @param {Head[]} heads
   */
  async resume(heads) {
    const [{ playing, touched }, { store, clock }] = [this.#kept, this.#outside];
    const head = heads.find(({ id }) => id === playing?.id);
    if (!touched || clock.now() >= Math.max(touched, head?.touched ?? 0) + RECENT_MS) {
      this.#kept = { ...this.#kept, ...ARRIVING };
      return false;
    }
    this.link = "lost";
    if (head && playing)
      await this.#open(await Match.restore(this.#owner, head, store), playing.rules);
    return true;
  }

  /** @type {(admitted: Admitted) => Promise<Request>} */
  async request({ connection }) {
    await this.#keep({ touched: this.#outside.clock.now() });
    const { run, ready, playing } = this.#kept;
    return {
      frame: { type: "enter", run, ready, playing: playing?.match },
      activity: this,
      begin: () => {
        [this.#connection, this.link] = [connection, playing ? "lost" : "up"];
      },
    };
  }

  /** @type {Activity["take"]} */
  async take(frame) {
    const [{ session }, now] = [this, this.#outside.clock.now()];
    const ours = "match" in frame && hex(frame.match) === this.#kept.playing?.id;
    if (frame.type === "pair") await this.#pair(frame);
    else if (frame.type === "ruling" && ours) await this.#endGame(frame);
    else if (frame.type === "carry" && ours) await this.#carried(readFrame(frame.frame));
    else if (frame.type === "clocks" && ours && session) {
      const { role, them } = session.match;
      this.#clocks = { you: timeAfter(frame[role], now), opponent: timeAfter(frame[them], now) };
    } else if (frame.type === "standings") {
      this.#standings = readStandings(frame, now);
      const over = frame.stage === "over";
      if (over || this.#standings.you?.presence !== "playing") await this.#endGame(null);
      if (over) return this.#keep({ touched: 0 }).then(() => ({ cause: "over" }));
    } else if (frame.type === "goodbye") {
      if (frame.error === undefined) return { cause: "lost" };
      const message = `The organiser has ended your part in the party: ${frame.error}.`;
      return { problem: { code: "removed", message } };
    }
    if (!this.#kept.playing || this.session?.link === "up") this.link = "up";
  }

  /** @type {Activity["tick"]} */
  tick(now) {
    this.session?.tick(now);
    keepAlive(this.#connection, now);
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    sayGoodbye(this.#connection, error);
  }

  drop() {
    this.session?.drop();
    [this.#connection, this.link, this.#clocks] = [null, "lost", NO_CLOCKS];
  }

  /** A game in play stays stored, and goes on if the organiser pairs us in it again. */
  async leave() {
    await this.#close();
    [this.link, this.session, this.#standings, this.#ruling] = ["none", null, null, null];
    if (this.#kept.touched || !this.#kept.ready) await this.#keep(ARRIVING);
  }

  /** @param {boolean} ready */
  async setReady(ready) {
    const { playing } = this.#kept;
    if (!this.present) throw notNow("This is not a party.");
    if (playing && !this.session?.match.referee.game?.over) {
      throw notNow("Finish this game first, or resign.");
    }
    await this.#keep({ ready });
    this.#dismissed = this.session;
    // The organiser forgets it at a game's ruling, so it must not be said before that.
    if (playing) return;
    [this.session, this.#ruling] = [null, null];
    this.#connection?.send({ type: "ready", ready });
  }

  /** @param {Frame} frame */
  async #carried(frame) {
    await this.session?.take(frame);
    // It is not answered, and ends only the link. If it tells of an error, the clock decides.
    if (frame.type === "goodbye") this.session?.drop();
  }

  /** @param {Pair} pair */
  async #pair({ pairing, role, opponent, rules: written }) {
    const [owner, { store, bot = false }] = [this.#owner, this.#outside];
    if (!equal(pairing[`${role}_key`], owner.key)) throw altered("a match is for another key");
    const [rules, bytes] = [partyRules(written), await matchId(pairing)];
    const id = hex(bytes);
    if (this.session?.match.id !== id || !this.#kept.playing) {
      await this.#close();
      const head = (await store.list()).heads.find((each) => each.id === id);
      const us = { name: owner.name, bot };
      const [host, guest] = role === "host" ? [us, opponent] : [opponent, us];
      const match = head
        ? await Match.restore(owner, head, store)
        : Match.begin(owner, { pairing, host, guest, role }, bytes);
      await this.#open(match, rules);
      await this.#keep({ ready: false, playing: { id, match: bytes, rules } });
    }
    const carry = (/** @type {Frame} */ frame) =>
      this.#connection?.send({ type: "carry", match: bytes, frame });
    this.session?.seat(carry, { handsBack: true });
  }

  /** @type {(match: Match, rules: Rules) => Promise<void>} */
  async #open(match, rules) {
    // Closed from the first, since it is never to be offered to a host as a match to resume.
    [match.closed, match.abandoned, this.#ruling] = [true, true, null];
    this.session = await Session.open(match, "New", this.#outside.clock, oneGameOn(rules));
  }

  /** @param {Ruling | null} ruling None, if the game was stopped and counts for nobody. */
  async #endGame(ruling) {
    const { session } = this;
    if (!this.#kept.playing) return;
    if (ruling) session?.match.note({ ruling: ruling.message });
    await this.#close();
    await this.#keep({ playing: null, touched: this.#outside.clock.now() });
    if (this.#kept.ready) this.#connection?.send({ type: "ready", ready: true });
    if (!session) return;
    const audit = session.match.referee.game?.audit;
    const stopped = audit ? "" : "The organiser ended this game, and it counts for nobody.";
    const { winner = audit?.winner, reason = null, message = stopped } = ruling ?? {};
    const side = winner === session.match.them ? "opponent" : "you";
    this.#ruling = { winner: winner ? side : null, reason, message };
    // The organiser's word never takes the place of a verdict that our own referee has reached.
    const unfair = reason === "forfeit" || !session.match.endIsKnown;
    const judged = audit && !(audit.verdict === "unverified" && unfair);
    if (!judged || this.#dismissed === session) this.session = null;
  }

  async #close() {
    this.#clocks = NO_CLOCKS;
    this.session?.stop();
    await this.session?.close();
  }

  /** @param {Partial<Entrant>} changes */
  async #keep(changes) {
    this.#profile.party = this.#kept = { ...this.#kept, ...changes };
    // If storage refuses, this goes with the next entry, which is not sent until it is stored.
    await this.#owner.write(undefined).catch(() => {});
  }
}
