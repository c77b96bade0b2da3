// The guest's side of getting a link: asking for the seat, and dialing again when it goes
// (SPEC.md sections 3 and 13).

import { fingerprint, matchId, randomBytes, verifier } from "./crypto.js";
import { Gathering } from "./gathering.js";
import { Link } from "./link.js";
import { Match } from "./match.js";
import { encodeFrame, FrameReader, LIST_ITEMS, VERSION } from "./schema.js";
import { altered, equal, hex, malformed, ProtocolError } from "./wire.js";

/** @import { Attendance } from "./formats.js" */
/** @import { Bytes, Connection, Frame, Goodbye, Head, Person, Surroundings } from "./formats.js" */
/** @import { Owner } from "./match.js" */
/** @import { LinkState, Problem } from "./types.js" */
/**
 * @typedef {object} Attempt One connection, from dialing to its end.
 * @property {Connection} connection
 * @property {FrameReader} reader
 * @property {number} heard When it was dialed, and once it is seated, when bytes last came.
 * @property {AsyncGenerator<string, void, any>} [handshake] Yields the type of frame that is due.
 * @property {string | void} [due]
 * @property {Link | Gathering} [link]
 * @property {boolean} [attending] Whether it has asked to watch, or to enter a party.
 * @property {number} [settleBy] If it serves only to settle a finished match.
 * @property {() => void} [onEnd]
 */

export const REVEAL_MS = 10_000;
const SILENCE_MS = 6_000;
const REDIAL_MS = 500;
/** A page that is loaded this soon after a finished game goes back to it, for a rematch. */
export const RECENT_MS = 3_600_000;

/** @type {Record<string, string>} */
const SENTENCES = {
  unreachable: "The host cannot be reached. Check that you are both on one network. Still trying.",
  stranger: "Someone else is hosting at this address. Still trying.",
  reserved:
    "The host is keeping the seat for an unfinished game. If that was you, this browser has lost it: ask the host to start afresh.",
  full: "The host is playing someone else. Wait until that ends.",
  unavailable: "The host cannot open its copy of the match just now. Still trying.",
  no_match: "The host has started afresh, so this match cannot go on. Join again for a new one.",
  version: "The host has another release of Battleship. Reload this page.",
  code_needed: "This game is private. Type the code that is on the host's screen.",
  wrong_code: "That code is wrong. Check it against the host's screen.",
  too_many_codes: "Too many wrong codes. Wait a minute, and check the host's screen.",
  host_left: "The host has left, and the match is over.",
  replaced: "Another copy of this game, with your key, has taken the seat. Play there.",
  claim:
    "The host claims to hold moves of yours that this browser lacks, and has not proved it. Nothing is signed while it says so, and the match is kept.",
  secrets_lost:
    "This browser has lost the fleet that you placed, so no call can be answered. Ask the host to start afresh.",
};

/** @type {(code: string, message?: string) => Problem} */
const problem = (code, message = SENTENCES[code]) => ({ code, message });

/** Asks a host for the seat, and again after each lost link, until it is stopped. */
export class Guest {
  /** @type {Match | null} */
  match = null;
  /** @type {Person} */
  opponent = { name: "", bot: false };
  fingerprint = "";
  /** @type {LinkState} */
  state = "none";
  /** @type {Problem | null} */
  problem = null;
  /** Whether the match is older than the link that first seated us in it. */
  resumed = false;
  dialing = false;
  /** @type {string | undefined} */
  code;
  /** Whether we have had the seat in this match since the page was loaded. */
  #seated = false;
  /** @type {Attempt | null} */
  #attempt = null;
  #dialAt = 0;
  /** @type {Set<string>} Matches that are not to be asked for again. */
  #done = new Set();
  #owner;
  #outside;
  #inTurn;
  #attendance;

  /**
   * @param {Owner} owner
   * @param {Surroundings} outside
   * @param {(action: () => unknown) => void} inTurn Runs an action once all earlier ones are done.
   * @param {Attendance} attendance What to do in place of taking a seat, if the host allows it.
   */
  constructor(owner, outside, inTurn, attendance) {
    this.#attendance = attendance;
    this.#owner = owner;
    this.#outside = outside;
    this.#inTurn = inTurn;
    this.code = outside.code;
  }

  /** Whether the link serves only to hand over what a finished match lacks. */
  get settling() {
    return this.#attempt?.settleBy !== undefined;
  }

  /**
   * Goes back to the newest stored match, unless it is done with. It is shown before the host is heard.
   * @param {Head[]} heads
   */
  async resume(heads) {
    const [newest] = heads.toSorted((a, b) => b.touched - a.touched);
    if (!newest || newest.closed) return;
    if (!newest.unfinished && this.#outside.clock.now() > newest.touched + RECENT_MS) return;
    await this.#reopen(newest);
    this.dial();
  }

  /** @param {Head} head */
  async #reopen(head) {
    const { pairing, host } = head.heading;
    const rows = await this.#outside.store.rows(head.id);
    await this.#use(await Match.restore(this.#owner, head, await matchId(pairing), rows), host);
  }

  dial() {
    if (this.state === "up") return;
    this.#hangUp();
    [this.dialing, this.#dialAt, this.problem] = [true, 0, null];
    this.state = this.match || this.#attendance.present ? "lost" : "none";
  }

  /** Says goodbye, and lets go of the match. */
  async leave() {
    const { match } = this;
    if (match) match.closed = true;
    await match?.flush().catch(() => {}); // It would only be offered again at the next load.
    this.#hangUp(true);
    [this.match, this.#seated, this.dialing] = [null, false, false];
    [this.state, this.problem] = ["none", null];
  }

  /** Takes the next frame that has come, if there is one. */
  async takeFrame() {
    const attempt = this.#attempt;
    try {
      const frame = attempt?.reader.next();
      if (!attempt || !frame) return false;
      if (attempt.link instanceof Gathering) await this.#attend(frame);
      else if (attempt.link) await this.#take(attempt.link, frame);
      else if (frame.type === "refuse") this.#refused(frame.cause, frame.message);
      else if (frame.type !== attempt.due) throw malformed(`${attempt.due} was due`);
      else attempt.due = (await attempt.handshake?.next(frame))?.value;
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      if (!(error instanceof ProtocolError)) this.#drop(problem("fault", `${message}`));
      else if (error.kind === "claim") this.#stop(problem("claim"), message);
      else this.#fault("protocol_error", "sent something that cannot be accepted", message);
    }
    return true;
  }

  /** Does whatever the time, or a change to the match, has made due. */
  async advance() {
    const [attempt, { match }, now] = [this.#attempt, this, this.#outside.clock.now()];
    if (attempt && Math.abs(now - attempt.heard) >= SILENCE_MS) this.#drop();
    else if (attempt?.link instanceof Gathering) attempt.link.sendDue(now);
    else if (attempt?.link && match) {
      attempt.link.sendDue(now);
      if (attempt.settleBy === undefined || match.inPlay) attempt.settleBy = undefined;
      else if (now >= attempt.settleBy || (attempt.link.synced && !match.unfinished)) {
        await this.#endSettling(match);
      }
      if (match.maySign && match.referee.game?.ready.guest && !match.fleet) {
        this.#done.add(match.id);
        this.#stop(problem("secrets_lost"));
      }
    }
    const early = now < this.#dialAt && this.#dialAt < now + SILENCE_MS;
    if (this.dialing && !this.#attempt && !early) await this.#connect(now);
  }

  /** @param {number} now */
  async #connect(now) {
    const reader = new FrameReader();
    const onBytes = (/** @type {Bytes} */ bytes) => {
      if (attempt !== this.#attempt) return;
      if (attempt.link) attempt.heard = this.#outside.clock.now();
      this.#inTurn(() => reader.feed(bytes));
    };
    const onEnd = () => {
      attempt.onEnd?.();
      this.#inTurn(() => attempt === this.#attempt && this.#drop());
    };
    /** @type {Attempt} */
    const attempt = { connection: this.#outside.transport(onBytes, onEnd), reader, heard: now };
    this.#attempt = attempt;
    attempt.handshake = this.#handshake(attempt);
    attempt.due = (await attempt.handshake.next()).value;
  }

  /**
   * @param {Attempt} attempt
   * @returns {AsyncGenerator<string, void, any>}
   */
  async *#handshake(attempt) {
    const [{ connection }, owner, { store, clock, bot = false }] = [
      attempt,
      this.#owner,
      this.#outside,
    ];
    const send = (/** @type {Frame} */ frame) => connection.send(encodeFrame(frame));
    const [{ key, name }, nonce] = [owner, randomBytes()];
    const features = connection.certificate ? ["handback"] : ["handback", "keyproof"];
    send({ type: "hello", versions: [VERSION], features, key, nonce, name, bot });

    const hello = yield "hello";
    const host = { name: hello.name, bot: hello.bot };
    const pairing = {
      host_key: hello.key,
      guest_key: key,
      host_nonce: hello.nonce,
      guest_nonce: nonce,
    };
    const id = await matchId(pairing);
    const current = this.#seated ? this.match : null;
    const isTheirs = (/** @type {Pick<Head, "heading">} */ { heading }) =>
      equal(heading.pairing.host_key, hello.key);
    // Until a game has started, a match can be dropped for another with nothing lost.
    const committed = current?.referee.game !== undefined;
    const attending = hello.features.includes(this.#attendance.feature);
    if (committed && (attending || !isTheirs(current))) return this.#drop(problem("stranger"));
    const certificate = connection.certificate?.();
    if (certificate && !equal(certificate.key, hello.key)) throw altered("its key is not proved");
    const signature = await (certificate
      ? owner.sign("guest", certificate.der, id)
      : owner.sign("keyproof guest", id));
    send({ type: "auth", signature, code: certificate || committed ? undefined : this.code });

    const admit = yield "admit";
    const proved =
      certificate ||
      (admit.signature && (await verifier(hello.key)(admit.signature, "keyproof host", id)));
    if (!proved) throw altered("its key is not proved");
    if (attending) return yield* this.#askToAttend(attempt, send);
    const unwanted = await this.#attendance.turnAway();
    if (unwanted) return this.#stop(unwanted);
    const listed = admit.matches.map(hex);
    const heads = (committed ? [] : (await store.list()).heads)
      .filter((head) => isTheirs(head) && head.id !== current?.id && !this.#done.has(head.id))
      .filter((head) => head.unfinished || listed.includes(head.id))
      .sort((a, b) => Number(b.unfinished) - Number(a.unfinished) || b.touched - a.touched);
    const playing = current !== null && isTheirs(current);
    const held = [...(playing ? [current] : []), ...heads].slice(0, LIST_ITEMS);
    const matches = await Promise.all(held.map(({ heading }) => matchId(heading.pairing)));
    send({ type: "seat", matches, playing, new: !committed });

    const welcome = yield "welcome";
    const chosen = hex(welcome.match);
    const head = heads.find((each) => each.id === chosen);
    const resumed = held.some((each) => each.id === chosen);
    if (!resumed && (committed || chosen !== hex(id))) throw altered("it chose another match");
    if (head && chosen !== this.match?.id) await this.#reopen(head);
    const heading = { pairing, host, guest: { name, bot }, began: Math.floor(clock.now() / 1000) };
    const match = (resumed && this.match) || Match.begin(owner, { ...heading, role: "guest" }, id);
    await this.#use(match, host);
    [match.closed, this.#seated, this.resumed] = [false, true, resumed];
    if (head && welcome.settle && !match.inPlay) attempt.settleBy = clock.now() + REVEAL_MS;
    attempt.heard = clock.now();
    attempt.reader.handsBack = resumed && hello.features.includes("handback");
    attempt.link = new Link(match, send, attempt.reader.handsBack);
  }

  /** @type {(attempt: Attempt, send: (frame: Frame) => void) => AsyncGenerator<string, void, any>} */
  async *#askToAttend(attempt, send) {
    [this.match, this.#seated, attempt.attending] = [null, false, true];
    send(await this.#attendance.request());
    yield "welcome";
    [attempt.heard, attempt.reader.gathering] = [this.#outside.clock.now(), true];
    attempt.link = new Gathering(this.#attendance, send, this.#outside.clock);
    if (attempt.link.synced) [this.state, this.problem] = ["up", null];
  }

  /** @param {Frame} frame */
  async #attend(frame) {
    const why = await this.#attendance.take(frame);
    if (why) this.#stop(why);
    else if (this.#attendance.over) await this.leave();
    else if (frame.type === "goodbye") this.#drop();
    else if (this.#attendance.synced) [this.state, this.problem] = ["up", null];
  }

  /** @type {(match: Match, host: Person) => Promise<void>} */
  async #use(match, host) {
    this.fingerprint = await fingerprint(match.heading.pairing.host_key);
    [this.match, this.opponent] = [match, host];
  }

  /** @type {(link: Link, frame: Frame) => Promise<void>} */
  async #take(link, frame) {
    await link.take(frame);
    if (frame.type === "goodbye") await this.#beLeft(frame);
    else if (link.synced && !this.settling) [this.state, this.problem] = ["up", null];
  }

  /** @param {Goodbye} goodbye */
  async #beLeft({ error, replaced }) {
    const { match, settling } = this;
    this.#hangUp();
    if (match && settling) await this.#endSettling(match);
    else if (error !== undefined && replaced) this.#stop(problem("replaced"));
    else if (error !== undefined) this.#fault("host_error", "stopped", error);
    else if (match && !match.inPlay) {
      match.closed = true;
      this.#stop(problem("host_left"));
    } else this.state = "left";
  }

  /** @param {Match} match */
  async #endSettling(match) {
    match.abandoned = true;
    this.#done.add(match.id);
    await this.leave();
    this.dialing = true;
  }

  /** @type {(cause: string, message: string) => void} */
  #refused(cause, message) {
    // But for those about codes, our sentences are about a seat.
    const apt = !this.#attempt?.attending || cause.includes("code");
    const known = apt && Object.hasOwn(SENTENCES, cause);
    const why = known ? problem(cause) : problem("refused", `The host refused: ${message}`);
    const committed = this.#seated && this.match?.referee.game;
    if (["reserved", "unavailable"].includes(cause) || (cause === "full" && committed)) {
      return this.#drop(why);
    }
    this.#stop(why);
    // A code is wanted only for a new match, so the host has no use for the one that we hold.
    if (known && cause.includes("code")) [this.match, this.#seated] = [null, false];
  }

  /** @type {(code: string, what: string, error: string) => void} */
  #fault(code, what, error) {
    const message = `The host's program ${what}: ${error}. That proves no cheating.`;
    // Whatever follows from a fork is an error, and no news.
    const forked = this.match?.proof || this.match?.referee.game?.forked.guest;
    this.#stop(forked ? problem("host_left") : problem(code, message), error);
  }

  /**
   * Gives up this connection, to dial again.
   * @param {Problem} [why]
   */
  #drop(why) {
    const seated = this.#attempt?.link;
    this.#hangUp();
    this.#dialAt = this.#outside.clock.now() + (why ? 4 : seated ? 0.2 : 1) * REDIAL_MS;
    this.problem = why ?? (seated || this.state === "left" ? null : problem("unreachable"));
    if (this.state === "up") this.state = "lost";
  }

  /** @type {(why: Problem, error?: string) => void} */
  #stop(why, error) {
    this.#hangUp(true, error);
    if (this.match) this.match.maySign = false;
    [this.dialing, this.state, this.problem] = [false, "stopped", why];
  }

  /** @type {(goodbye?: boolean, error?: string) => void} */
  #hangUp(goodbye, error) {
    const attempt = this.#attempt;
    [this.#attempt, this.#dialAt] = [null, this.#outside.clock.now() + REDIAL_MS];
    if (attempt?.link instanceof Gathering) this.#attendance.part();
    if (!attempt?.link || !goodbye) return attempt?.connection.close();
    attempt.link.sayGoodbye(error);
    attempt.onEnd = this.#outside.clock.after(1_000, () => attempt.connection.close());
  }
}
