// One honest player's copy of a match, in either role: what they owe, and what they will sign.
// Nothing is sent that has not been through here.

import { Rejection } from "../problems.js";
import { hash, matchId, randomBytes } from "../protocol/crypto.js";
import { sees } from "../protocol/game.js";
import { Referee } from "../protocol/referee.js";
import { decodeBody, ENTRY_BYTES, LOG_BYTES, REASON_BYTES } from "../protocol/schema.js";
import { altered, clipped, equal, hex, pack } from "../protocol/wire.js";
import { asFleet, other } from "../rules/rules.js";
import { trueShots } from "../rules/shots.js";
import { Journal, readRows } from "./journal.js";

/** @import { Identity } from "../protocol/crypto.js" */
/** @import { Bytes, Counts, Head, Heading, Logged, Message, Offered } from "../formats.js" */
/** @import { Notes, Proof, Secret, Signed, Store } from "../formats.js" */
/** @import { Game } from "../protocol/game.js" */
/** @import { Rules, Ship, Square } from "../types.js" */
/** @typedef {Identity & {name: string, now: () => number, write: Journal["write"]}} Owner */

/** Chat and new games stop short of the limit on a log, which leaves room to finish any game. */
const TALK_STOPS = LOG_BYTES - 2 * 2 ** 20;

const BLANK = {
  secret: null,
  signedName: "",
  acknowledged: 0,
  settled: [],
  merged: { rows: 0, entries: 0, games: 0 },
  unfinished: false,
  closed: false,
  touched: 0,
};

/** @type {(offer: Offered | null, rules: Rules | string, bestOf?: number) => boolean} */
export const agrees = (offer, rules, bestOf) =>
  JSON.stringify(offer?.rules) === JSON.stringify(rules) &&
  (!offer?.bestOf || !bestOf || offer.bestOf === bestOf);

/** @type {(match: Pick<Head, "heading" | "called">) => string} */
export const opponentOf = ({ heading, called }) => called ?? heading[other(heading.role)].name;

/** A match's logs with their journal: it signs, stores and applies entries, one at a time. */
export class Match {
  /** Only while the opponent's latest word is that we hold all of our log that they do. */
  maySign = false;
  /** Whether an entry other than chat has come since our last acknowledgement. */
  owesAck = false;
  /** Whether the last write failed. */
  unsaved = false;
  /** Whether we have stopped waiting for its last reveal or acknowledgement. */
  abandoned = false;
  /** @type {Proof | null} Of a fork by the opponent. */
  proof = null;
  #claimed = { ack: 0, length: 0 };
  #comesFirst = false;
  #owner;
  #journal;
  #acknowledged;
  #signedName;
  #notes;

  /**
   * @param {Owner} owner
   * @param {Journal} journal
   * @param {Referee} referee
   */
  constructor(owner, journal, referee) {
    const { head } = journal;
    this.#owner = owner;
    this.#journal = journal;
    this.#acknowledged = head.acknowledged;
    this.#signedName = head.signedName;
    this.#notes = head.notes;
    this.referee = referee;
    this.id = head.id;
    this.heading = head.heading;
    this.closed = head.closed;
    this.givenUp = head.givenUp;
    this.called = head.called;
    this.openAt = head.openAt;
    /** When it was last stored, before it was opened. */
    this.touched = head.touched;
    this.role = head.heading.role;
    this.them = other(this.role);
    /** How many of the opponent's entries are stored. */
    this.ack = referee.logs[this.them].length;
  }

  /** @type {(owner: Owner, people: Omit<Heading, "began">, id: Bytes) => Match} */
  static begin(owner, people, id) {
    const heading = { ...people, began: Math.floor(owner.now() / 1000) };
    const head = { ...BLANK, id: hex(id), heading };
    return new Match(owner, new Journal(owner.write, head, null), new Referee(heading.pairing, id));
  }

  /** @type {(owner: Owner, head: Head, store: Store) => Promise<Match>} */
  static async restore(owner, head, store) {
    const [id, rows] = [await matchId(head.heading.pairing), await store.rows(head.id)];
    const referee = new Referee(head.heading.pairing, id);
    try {
      const entries = readRows(rows);
      await referee.restore(entries, head.settled);
      const stored = { rows: rows.length, entries: entries.length };
      return new Match(owner, new Journal(owner.write, head, stored), referee);
    } catch {
      // The rows are damaged. With the secrets, it goes on once the opponent hands the logs back.
      const journal = new Journal(owner.write, { ...head, acknowledged: 0 }, null);
      return new Match(owner, journal, new Referee(head.heading.pairing, id));
    }
  }

  get state() {
    return this.referee.state(this.referee.sight(this.role));
  }

  get inGame() {
    return this.referee.game?.over === false;
  }

  get inPlay() {
    return this.referee.inPlay;
  }

  /** Whether both sides know that the newest game is over, and have nothing to add to it. */
  get verdictIsDue() {
    return this.state === "agreeing" && this.referee.game?.state(this.#theirSight()) === "agreeing";
  }

  /** Whether the opponent is known to have seen the newest game end. */
  get endIsKnown() {
    const state = this.referee.game?.state(this.#theirSight());
    return state === "revealing" || state === "agreeing";
  }

  /** While it is in play, or a reveal is missing or unacknowledged. */
  get unfinished() {
    const { game } = this.referee;
    if (!game || this.abandoned || this.givenUp) return false;
    if (this.inPlay || this.state !== "agreeing") return true;
    if (game.audit?.lies[this.them]) return false; // Nothing is to be had by waiting for a cheat.
    const reveal = game.reveals[this.role];
    return !this.verdictIsDue || (reveal !== undefined && !sees(this.#theirSight(), reveal));
  }

  /** Whether the opponent is yet to acknowledge our last line of chat. */
  get chatIsUnheard() {
    return this.#lastSaid > this.#theirSight().seen;
  }

  get #lastSaid() {
    return this.referee.chat.findLast(({ role }) => role === this.role)?.number ?? 0;
  }

  /** Ours in the newest game, if we have committed to one and still know it. */
  get fleet() {
    const { game } = this.referee;
    return game?.ready[this.role] && (this.#secret?.ships ?? game.reveals[this.role]?.fleet);
  }

  /** @returns {Notes} Of the newest game. */
  get notes() {
    const { count } = this.referee;
    return this.#notes?.game === count ? this.#notes : { game: count };
  }

  /**
   * Returns whether that changed anything. The next write stores it.
   * @param {Partial<Notes>} changes
   */
  note(changes) {
    const notes = { ...this.notes, ...changes };
    if (JSON.stringify(notes) === JSON.stringify(this.notes)) return false;
    this.#notes = notes;
    return true;
  }

  /** The squares that hints or the timer have chosen in this turn. */
  get suggested() {
    const { hints } = this.notes;
    return hints && hints.after === this.referee.game?.played.length ? hints.squares : [];
  }

  /** @param {readonly Square[]} squares To be added to `suggested`. */
  suggest(squares) {
    const after = this.referee.game?.played.length ?? 0;
    this.note({ hints: { after, squares: [...this.suggested, ...squares] } });
  }

  /** @param {Counts} counts The opponent's. An `ack` beyond our log is a claim. */
  acknowledge(counts) {
    this.maySign = counts.ack <= this.referee.logs[this.role].length;
    if (this.maySign) [this.#acknowledged, this.#claimed] = [this.#theirSight().seen, counts];
    return this.maySign;
  }

  /** @param {Signed} signed An entry of the opponent's. */
  async receive({ body, signature }) {
    const { referee } = this;
    const entry = await referee.open(this.them, { body, signature });
    const held = referee.logs[this.them][entry.number - 1];
    if (!held) {
      await referee.apply(entry);
      this.owesAck ||= entry.message.type !== "chat";
      this.called &&= entry.name || this.called;
    } else if (!equal(held.hash, entry.hash)) {
      if (!referee.game || Math.max(held.body.length, body.length) > ENTRY_BYTES) {
        throw altered("two different entries were signed with one number");
      }
      const first = { body: held.body, signature: held.signature };
      this.proof = { type: "proof", game: referee.count, first, second: { body, signature } };
    }
  }

  /** @param {Signed} signed The next entry of our own log, which we have lost. */
  async adopt(signed) {
    const entry = await this.referee.open(this.role, signed);
    await this.referee.apply(entry);
    this.#signedName = entry.name || this.#signedName;
  }

  /** @returns {Message | null} What the rules demand of us next, if it takes no decision. */
  owed() {
    const { referee, state, proof } = this;
    const [{ game, count }, secret] = [referee, this.#secret];
    if (proof?.game === count && !game?.forked[this.them]) return proof;
    if (state === "agreeing") {
      const [ours, theirs] = [referee.standing(this.role), referee.standing(this.them)];
      if (typeof theirs?.rules === "string") return this.decline(theirs.rules);
      const agreed = this.role === "host" && theirs && agrees(ours, theirs.rules, theirs.bestOf);
      return agreed ? this.offer(theirs.rules, ours?.bestOf) : null;
    }
    if (!game || !secret) return null;
    const { ships, salt, coin } = secret;
    if (state === "tossing") return { type: "coin", game: count, value: coin };
    if (state === "revealing") return { type: "reveal", game: count, ships, salt };
    if (state !== "replying" || !game.call) return null;
    const shots = trueShots(game.rules, ships, game.call, game.grids[this.them].hits);
    return { type: "reply", game: count, shots };
  }

  /**
   * The host's way to accept the guest's offer is to start the game.
   * A guest's offer is also its consent to watchers, which is as it last was unless it is given.
   * @type {(rules: Rules, bestOf?: number, watchers?: boolean) => Message}
   */
  offer(rules, bestOf, watchers = this.referee.watched) {
    const [game, theirs] = [this.referee.count + 1, this.referee.standing(this.them)];
    if (this.role === "guest" || !theirs || !agrees(theirs, rules, bestOf)) {
      return { type: "offer", game, rules, best_of: bestOf, watchers: watchers || undefined };
    }
    const [best_of, current] = [bestOf ?? theirs.bestOf ?? 1, this.referee.series()];
    const since =
      current?.start.best_of === best_of && !current.winner ? current.start.since : game;
    const series = best_of > 1 ? { best_of, since } : undefined;
    return { type: "start", game, offer: theirs.hash, series };
  }

  /** @type {(reason: string) => Message} */
  decline(reason) {
    return { type: "decline", game: this.referee.count + 1, reason: clipped(reason, REASON_BYTES) };
  }

  /** @type {(game: Game, fleet: readonly Ship[]) => Promise<void>} */
  async commit(game, fleet) {
    const [ships, salt, coin] = [asFleet(fleet), randomBytes(), randomBytes()];
    const message = /** @type {const} */ ({
      type: "ready",
      game: game.number,
      fleet: await game.commitment("fleet", this.role, salt, ships.join()),
      coin: await game.commitment("coin", this.role, coin),
    });
    await this.write(message, { game: game.number, ships, salt, coin });
  }

  /**
   * Signs, stores and applies our next entry. If it throws, nothing has changed.
   * @type {(message: Message, secret?: Secret) => Promise<void>}
   */
  async write(message, secret) {
    const [{ referee, role }, { name }] = [this, this.#owner];
    if (!this.maySign)
      throw new Rejection("offline", "Not sent: wait until your opponent is back.");
    const sight = referee.sight(role);
    await referee.check(sight, message);
    if (message.type === "chat" || message.type === "offer" || message.type === "decline") {
      if (referee.bytes[role] > TALK_STOPS) {
        throw new Rejection("too_long", "This match is near its size limit, so start a new one.");
      }
    } else if (message.type !== "start" && message.type !== "proof") {
      const lie = await referee.game?.objection(sight, message);
      if (lie) throw new Rejection("not_now", `Not sent: ${lie.text}.`);
    }
    const body = pack(
      referee.nextBody(role, message, name === this.#signedName ? undefined : name),
    );
    const fields = decodeBody(body);
    const [signature, digest] = await Promise.all([
      this.#owner.sign("entry", body),
      hash("entry hash", body),
    ]);
    const entry = { ...fields, body, signature, hash: digest };
    // Storage before wire: after a crash we must never sign a different entry with this number.
    await this.#save([...referee.applied, entry], {
      signedName: name,
      ...(secret && { secret }),
      ...this.#hintsTaken(message),
    });
    this.#signedName = name;
    await referee.apply(entry);
  }

  /** It is not to be asked for again. @param {"you" | "host"} by */
  giveUp(by) {
    if (this.unfinished) this.givenUp = by;
    this.closed = true;
  }

  /** Its party will not carry it on. */
  endAtParty() {
    if (this.inPlay) this.givenUp = "party";
  }

  /** A look is no play, so all else stays as it was stored. @param {Notes["heard"]} heard */
  async hear(heard) {
    this.note({ heard });
    const { touched, unfinished } = this.#journal.head;
    await this.#save(this.referee.applied, { touched, unfinished });
  }

  /** A link has failed to settle it, so nothing more is waited for. */
  abandon() {
    if (this.inPlay) this.giveUp("host");
    this.abandoned = true;
  }

  /** So that a reload comes back to this match, even if another has had a later move. */
  putFirst() {
    this.#comesFirst = true;
  }

  /** Stores whatever has changed since the last write. */
  async flush() {
    const [{ head, stored }, { applied }] = [this.#journal, this.referee];
    const newlyHeard = head.acknowledged < this.#lastSaid && !this.chatIsUnheard;
    const same =
      !(newlyHeard || this.#comesFirst) &&
      head.unfinished === this.unfinished &&
      head.closed === this.closed &&
      head.givenUp === this.givenUp &&
      head.called === this.called &&
      head.notes === this.#notes;
    // To be put away does not make a match the newest.
    const isPutAway = this.closed && !this.#comesFirst;
    if (stored?.entries !== applied.length) await this.#save(applied, {});
    else if (!same) await this.#save(applied, isPutAway ? { touched: head.touched } : {});
  }

  /** @type {(entries: Logged[], changes: Partial<Head>) => Promise<void>} */
  async #save(entries, changes) {
    const [{ referee, unfinished, closed, givenUp }, { head, stored }] = [this, this.#journal];
    const moved = this.state !== "agreeing" && entries.length !== stored?.entries;
    try {
      await this.#journal.save(entries, referee.count, {
        unfinished,
        closed,
        givenUp,
        ...(moved && { played: { ...head.played, [referee.count]: this.#owner.now() } }),
        called: this.called,
        openAt: this.inPlay && !givenUp ? this.openAt : undefined,
        signedName: this.#signedName,
        notes: this.#notes,
        touched: this.#owner.now(),
        acknowledged: this.#theirSight().seen,
        // A proof may cross the start of the next game, so the last of these is judged again too.
        settled: referee.summaries.slice(0, -1),
        ...changes,
      });
    } catch {
      this.unsaved = true;
      throw new Rejection("storage_full");
    }
    [this.unsaved, this.#comesFirst, this.ack] = [false, false, referee.logs[this.them].length];
  }

  /** Stored with the call, for its review. @type {(message: Message) => Pick<Head, "hinted">} */
  #hintsTaken(message) {
    if (message.type !== "call") return {};
    const taken = message.squares.filter((square) => this.suggested.includes(square));
    const { hinted = {} } = this.#journal.head;
    const all = [...(hinted[message.game] ?? []), ...taken];
    return taken.length > 0 ? { hinted: { ...hinted, [message.game]: all } } : {};
  }

  get #secret() {
    const { secret } = this.#journal.head;
    return secret?.game === this.referee.count ? secret : null;
  }

  /** What the opponent's next entry will have seen, at the least. */
  #theirSight() {
    const { cited, logs } = this.referee;
    // Their acknowledgement says nothing of entries that they signed before it.
    const claimed = this.#claimed.length <= logs[this.them].length ? this.#claimed.ack : 0;
    return { role: this.them, seen: Math.max(cited[this.them], claimed, this.#acknowledged) };
  }
}
