// A referee with no fleet, fed both logs of each match that it is shown (SPEC.md section 14).

import { identityOf, matchId, newKeyPair } from "./crypto.js";
import { readStandings, timeAfter } from "./gathering.js";
import { Guest, REVEAL_MS } from "./guest.js";
import { Referee } from "./referee.js";
import { other, perRole, ROLES } from "./rules.js";
import { decodeBody } from "./schema.js";
import { VERSIONS } from "./session.js";
import { gridOf, verdictSentence } from "./view.js";
import { hex, outOfPlace } from "./wire.js";

/** @import { Attendance, Frame, Ruling, Signed, Surroundings } from "./formats.js" */
/** @import { Problem, Role, Ship, Standings, WatchedMatch, WatchView } from "./types.js" */
/**
 * @typedef {object} Followed
 * @property {Referee} referee
 * @property {Record<Role, string>} players
 * @property {WatchedMatch["clocks"]} clocks
 * @property {number} heard When its last entry or its ruling came.
 * @property {Ruling} [ruling]
 */

const TICK_MS = 250;
/** How long a party's game stays on show once it is decided, and how many such do at once. */
const LINGER_MS = 8_000;
const MOST_LINGERING = 4;
const MOST_FOLLOWED = 256;
/** @type {readonly Ship[]} */
const NO_SHIPS = [];
/** A watcher has a new key each time, and nothing to keep. */
const NO_STORE = { list: async () => ({ heads: [] }), rows: async () => [], write: async () => {} };

/**
 * Follows a host's match, or every game of a party. It checks each signature itself.
 * @implements {Attendance}
 */
export class Watcher {
  feature = "watch";
  synced = true;
  present = false;
  over = false;
  /** @type {Map<string, Followed>} */
  #followed = new Map();
  /** @type {Standings | null} */
  #standings = null;
  /** @type {Guest | null} */
  #guest = null;
  /** @type {Problem | null} */
  #unsupported = null;
  #queue;
  #stopTick = () => {};
  #clock;
  #onChange;

  /**
   * @param {Omit<Surroundings, "store">} outside
   * @param {() => void} onChange Called whenever `view` may have changed, and at each tick.
   */
  constructor(outside, onChange) {
    this.#clock = outside.clock;
    this.#onChange = onChange;
    this.#queue = this.#start({ ...outside, store: NO_STORE }).catch(() => {
      const message = `This browser cannot check the game's moves. ${VERSIONS}`;
      this.#unsupported = { code: "no_ed25519", message };
    });
    this.retry();
  }

  /** @returns {WatchView} */
  get view() {
    const [guest, now] = [this.#guest, this.#clock.now()];
    const all = [...this.#followed].map(([id, followed]) => this.#look(id, followed, now));
    return {
      link: guest?.state ?? "none",
      problem: this.#unsupported ?? guest?.problem ?? null,
      over: this.over,
      standings: this.#standings,
      matches: this.#standings ? all : all.slice(-1),
    };
  }

  /** @param {string} [code] */
  retry(code) {
    this.#inTurn(() => {
      if (!this.#guest) return;
      this.#guest.code = code || this.#guest.code;
      this.#guest.dial();
    });
  }

  /** @returns {Promise<Frame>} */
  async request() {
    return { type: "watch" };
  }

  /** After a new connection, everything comes again from the first. */
  attend() {
    this.#followed.clear();
    [this.present, this.over, this.#standings] = [true, false, null];
  }

  part() {
    for (const followed of this.#followed.values()) followed.clocks = perRole(() => null);
  }

  async turnAway() {
    const message = "That game cannot be watched. Its host would have to give --watchers.";
    return { code: "no_watchers", message };
  }

  /** Lets go of the games that have been decided for a while. @param {number} now */
  sendDue(now) {
    const decided = [...this.#followed].filter(([, { ruling }]) => ruling);
    for (const [index, [id, { heard }]] of decided.entries()) {
      if (now > heard + LINGER_MS || index < decided.length - MOST_LINGERING) {
        this.#followed.delete(id);
      }
    }
  }

  /** @type {(frame: Frame) => Promise<undefined>} */
  async take(frame) {
    const now = this.#clock.now();
    const followed = "match" in frame ? this.#followed.get(hex(frame.match)) : undefined;
    if (frame.type === "entry") await this.#apply(frame, now);
    else if (frame.type === "match") {
      if (this.#followed.size >= MOST_FOLLOWED)
        this.#followed.delete([...this.#followed.keys()][0]);
      const id = await matchId(frame.pairing);
      this.#followed.set(hex(id), {
        referee: new Referee(frame.pairing, id),
        players: perRole((role) => frame[role].name),
        clocks: perRole(() => null),
        heard: now,
      });
    } else if (frame.type === "clocks" && followed) {
      followed.clocks = perRole((role) => timeAfter(frame[role], now));
    } else if (frame.type === "ruling" && followed) {
      Object.assign(followed, { ruling: frame, heard: now, clocks: perRole(() => null) });
    } else if (frame.type === "standings") {
      this.#standings = readStandings(frame, now);
      this.over = frame.stage === "over";
    } else if (frame.type === "goodbye") {
      // An organiser who stops before the end may be back.
      this.over = !this.#standings;
    }
  }

  /** @type {(signed: Signed, now: number) => Promise<void>} */
  async #apply(signed, now) {
    const { match, role } = decodeBody(signed.body);
    const followed = this.#followed.get(hex(match));
    if (!followed) throw outOfPlace("an entry belongs to no match that is being shown");
    const entry = await followed.referee.open(role, signed);
    await followed.referee.apply(entry);
    if (entry.message.type !== "chat") followed.heard = now;
  }

  /** @type {(id: string, followed: Followed, now: number) => WatchedMatch} */
  #look(id, { referee, players, clocks, heard, ruling }, now) {
    const { game, chat, count } = referee;
    const awaited = game?.audit?.withheld.some((role) => !game.audit?.lies[role]);
    const patient = !this.over && !ruling && (this.#standings || now < heard + REVEAL_MS);
    const audit = awaited && patient ? null : game?.audit;
    const fleetOf = (/** @type {Role} */ role) => (audit && game?.reveals[role]?.fleet) || NO_SHIPS;
    return {
      id,
      players,
      clocks,
      chat,
      game: count,
      rules: game?.rules ?? null,
      grids: game ? perRole((role) => gridOf(game.grids[other(role)], fleetOf(role), false)) : null,
      placing: game && !game.over ? ROLES.filter((role) => !game.ready[role]) : [],
      caller: game && !game.over && !ruling ? game.caller : null,
      score: referee.wins(1, audit ? count : Math.max(0, count - 1)),
      result:
        game && audit
          ? {
              winner: audit.winner,
              verdict: audit.verdict,
              message: verdictSentence(game, audit, null, players),
            }
          : null,
      ruling: ruling ?? null,
    };
  }

  /** @param {Surroundings} outside */
  async #start(outside) {
    const identity = await identityOf(await newKeyPair());
    const owner = { ...identity, name: "Watcher", now: outside.clock.now, write: NO_STORE.write };
    this.#guest = new Guest(owner, outside, (action) => this.#inTurn(action), this);
  }

  /** @param {() => unknown} action */
  #inTurn(action) {
    this.#queue = this.#queue.then(async () => {
      await action();
      this.#stopTick();
      do await this.#guest?.advance();
      while (await this.#guest?.takeFrame());
      if (this.#guest?.dialing) {
        this.#stopTick = this.#clock.after(TICK_MS, () => this.#inTurn(() => {}));
      }
      this.#onChange();
    });
  }
}
