// A player at a party: one connection to the organiser, and one match after another, in either
// role (SPEC.md section 15).

import { fingerprint, matchId, randomBytes } from "./crypto.js";
import { partyRules, readStandings, timeAfter } from "./gathering.js";
import { RECENT_MS } from "./guest.js";
import { Link } from "./link.js";
import { Match, Rejection } from "./match.js";
import { other } from "./rules.js";
import { readFrame } from "./schema.js";
import { altered, equal, hex } from "./wire.js";

/** @import { Attendance, Frame, Head, Pair, Profile, Ruling, Surroundings } from "./formats.js" */
/** @import { Owner } from "./match.js" */
/** @import { PartyView, Problem, Rules, Standings } from "./types.js" */

const ARRIVING = { ready: true, playing: null, touched: 0 };
const NO_CLOCKS = { you: null, opponent: null };

/**
 * Plays each match that the organiser gives, and says when the player wants another.
 * @implements {Attendance}
 */
export class Partygoer {
  feature = "party";
  /** Whether we are at a party, connected or not. */
  present = false;
  /** @type {Match | null} The one in play, or the last, until the player has done with it. */
  match = null;
  opponent = { name: "", bot: false };
  fingerprint = "";
  resumed = false;
  /** @type {Standings | null} */
  #standings = null;
  /** @type {PartyView["clocks"]} */
  #clocks = NO_CLOCKS;
  /** @type {PartyView["ruling"]} */
  #ruling = null;
  /** Whether the player has done with the match, before the organiser has. */
  #dismissed = false;
  /** @type {Link | null} */
  #link = null;
  /** @type {(frame: Frame) => void} */
  #send = () => {};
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

  /** @returns {PartyView | null} */
  get view() {
    if (!this.present) return null;
    const { ready } = this.#kept;
    return { standings: this.#standings, ready, clocks: this.#clocks, ruling: this.#ruling };
  }

  get synced() {
    return !this.#kept.playing || Boolean(this.#link?.synced);
  }

  get over() {
    return this.#standings?.stage === "over";
  }

  /**
   * Goes back to the party that we were at, if that was lately.
   * @param {Head[]} heads
   */
  async resume(heads) {
    const { playing, touched } = this.#kept;
    const head = heads.find(({ id }) => id === playing?.id);
    const last = Math.max(touched, head?.touched ?? 0);
    this.present = touched > 0 && this.#outside.clock.now() < last + RECENT_MS;
    if (!this.present) this.#kept = { ...this.#kept, ...ARRIVING };
    else if (head && playing) await this.#use(await this.#restore(head), playing.rules);
    return this.present;
  }

  /** @returns {Promise<Frame>} */
  async request() {
    await this.#keep({ touched: this.#outside.clock.now() });
    const { run, ready, playing } = this.#kept;
    return { type: "enter", run, ready, playing: playing?.match };
  }

  /** @type {Attendance["attend"]} */
  attend(send) {
    [this.present, this.#send, this.#link] = [true, send, null];
  }

  part() {
    [this.#send, this.#link, this.#clocks] = [() => {}, null, NO_CLOCKS];
  }

  /** @returns {Promise<undefined>} */
  async turnAway() {
    await this.leave();
  }

  /** A game in play stays stored, and goes on if the organiser pairs us in it again. */
  async leave() {
    await this.#close();
    [this.present, this.match, this.#standings, this.#ruling] = [false, null, null, null];
    if (this.#kept.touched || !this.#kept.ready) await this.#keep(ARRIVING);
  }

  /** @param {boolean} ready */
  async setReady(ready) {
    const { playing } = this.#kept;
    if (!this.present) throw new Rejection("not_now", "This is not a party.");
    if (playing && !this.match?.referee.game?.over) {
      throw new Rejection("not_now", "Finish this game first, or resign.");
    }
    await this.#keep({ ready });
    this.#dismissed = true;
    // The organiser forgets it at a game's result, so it must not be said before that.
    if (playing) return;
    [this.match, this.#ruling] = [null, null];
    this.#send({ type: "ready", ready });
  }

  /** @param {number} now */
  sendDue(now) {
    this.#link?.sendDue(now);
  }

  /** @type {(frame: Frame) => Promise<Problem | undefined>} */
  async take(frame) {
    const [{ match }, now] = [this, this.#outside.clock.now()];
    const ours = "match" in frame && hex(frame.match) === this.#kept.playing?.id;
    if (frame.type === "pair") await this.#pair(frame);
    else if (frame.type === "ruling" && ours) await this.#endGame(frame);
    else if (frame.type === "carry" && ours) await this.#carried(readFrame(frame.frame));
    else if (frame.type === "clocks" && ours && match) {
      const [you, opponent] = [match.role, match.them].map((role) => timeAfter(frame[role], now));
      this.#clocks = { you, opponent };
    } else if (frame.type === "standings") {
      this.#standings = readStandings(frame, now);
      if (this.over || this.#standings.you?.presence !== "playing") await this.#endGame(null);
      if (this.over) await this.#keep({ touched: 0 });
    } else if (frame.type === "goodbye" && frame.error !== undefined) {
      const message = `The organiser has ended your part in the party: ${frame.error}.`;
      return { code: "removed", message };
    }
  }

  /** @param {Frame} frame */
  async #carried(frame) {
    await this.#link?.take(frame);
    // It is not answered. If it tells of an error, the clock decides the game.
    if (frame.type === "goodbye") this.#link = null;
  }

  /** @param {Pair} pair */
  async #pair({ pairing, role, opponent, rules: written }) {
    const [owner, { store, clock, bot = false }] = [this.#owner, this.#outside];
    if (!equal(pairing[`${role}_key`], owner.key)) throw altered("a match is for another key");
    const [rules, bytes] = [partyRules(written), await matchId(pairing)];
    const id = hex(bytes);
    let { match } = this;
    if (match?.id !== id || !this.#kept.playing) {
      await this.#close();
      const head = (await store.list()).heads.find((each) => each.id === id);
      const us = { name: owner.name, bot };
      const [host, guest] = role === "host" ? [us, opponent] : [opponent, us];
      const heading = { pairing, host, guest, role, began: Math.floor(clock.now() / 1000) };
      match = head ? await this.#restore(head) : Match.begin(owner, heading, bytes);
      await this.#use(match, rules);
      await this.#keep({ ready: false, playing: { id, match: bytes, rules } });
    }
    this.#link = new Link(
      match,
      (frame) => this.#send({ type: "carry", match: bytes, frame }),
      true,
    );
  }

  /** @param {Head} head */
  async #restore(head) {
    const [id, rows] = [
      await matchId(head.heading.pairing),
      await this.#outside.store.rows(head.id),
    ];
    return Match.restore(this.#owner, head, id, rows);
  }

  /** @type {(match: Match, rules: Rules) => Promise<void>} */
  async #use(match, rules) {
    // Closed from the first, since it is never to be offered to a host as a match to resume.
    [match.fixedRules, match.closed, match.abandoned] = [rules, true, true];
    this.fingerprint = await fingerprint(match.heading.pairing[`${match.them}_key`]);
    [this.match, this.opponent] = [match, match.heading[match.them]];
    [this.resumed, this.#ruling, this.#dismissed] = [match.referee.count > 0, null, false];
  }

  /** @param {Ruling | null} ruling None, if the game was stopped and counts for nobody. */
  async #endGame(ruling) {
    const { match } = this;
    if (!this.#kept.playing) return;
    await this.#close();
    await this.#keep({ playing: null, touched: this.#outside.clock.now() });
    if (this.#kept.ready) this.#send({ type: "ready", ready: true });
    if (!match) return;
    const audit = match.referee.game?.audit;
    const stopped = audit ? "" : "The organiser ended this game, and it counts for nobody.";
    const { winner = audit?.winner, reason = null, message = stopped } = ruling ?? {};
    const side = winner === other(match.role) ? "opponent" : "you";
    this.#ruling = { winner: winner ? side : null, reason, message };
    // The organiser's word never takes the place of a verdict that our own referee has reached.
    const judged = audit && (audit.verdict !== "unverified" || reason !== "forfeit");
    if (!judged || this.#dismissed) this.match = null;
  }

  async #close() {
    [this.#link, this.#clocks] = [null, NO_CLOCKS];
    if (!this.match) return;
    this.match.maySign = false;
    await this.match.flush().catch(() => {}); // The organiser has both logs.
  }

  /** @param {Partial<NonNullable<Profile["party"]>>} changes */
  async #keep(changes) {
    this.#profile.party = this.#kept = { ...this.#kept, ...changes };
    // If storage refuses, this goes with the next entry, which is not sent until it is stored.
    await this.#owner.write(undefined).catch(() => {});
  }
}
