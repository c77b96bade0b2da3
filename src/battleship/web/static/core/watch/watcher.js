// A referee with no fleet, fed both logs of each match that it is shown (SPEC.md section 14).

import { Dialer } from "../dialer/dialer.js";
import { keepAlive, readStandings, sayGoodbye, timeAfter } from "../party/party-frames.js";
import { Patience } from "../party/patience.js";
import { problem } from "../problems.js";
import { identityOf, matchId, newKeyPair } from "../protocol/crypto.js";
import { Referee } from "../protocol/referee.js";
import { decodeBody, readPartyFrame } from "../protocol/schema.js";
import { hex, outOfPlace } from "../protocol/wire.js";
import { other, perRole, ROLES } from "../rules/rules.js";
import { REVEAL_MS } from "../session/states.js";
import { gridOf, verdictSentence } from "../view.js";

/** @import { Connection } from "../dialer/connection.js" */
/** @import { Activity, Caller, Part, Ruling, Signed, Surroundings } from "../formats.js" */
/** @import { League, Problem, Role, Ship, Standings, WatchedMatch, WatchView } from "../types.js" */
/**
 * @typedef {object} Followed
 * @property {Referee} referee
 * @property {Record<Role, string>} players
 * @property {WatchedMatch["clocks"]} clocks
 * @property {readonly Role[]} away
 * @property {boolean} friendly
 * @property {number} heard When its last entry or its ruling came.
 * @property {Ruling | Part} [ending]
 */

/** How long a party's game stays on show once it is decided, and how many such do at once. */
const LINGER_MS = 8_000;
const MOST_LINGERING = 4;
const MOST_FOLLOWED = 256;
/** @type {readonly Ship[]} */
const NO_SHIPS = [];

/**
 * Follows a host's match, or every game of a party. It checks each signature itself.
 * @implements {Activity}
 */
export class Watcher {
  read = readPartyFrame;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {"none" | "lost" | "up"} */
  #link = "none";
  #over = false;
  /** @type {Map<string, Followed>} */
  #followed = new Map();
  /** @type {Standings | null} */
  #standings = null;
  /** @type {League | null} */
  #league = null;
  /** Whether the host is an organiser who stays after a tournament. */
  #staysOpen = false;
  #patience = new Patience();
  /** @type {Dialer | null} */
  #dialer = null;
  /** @type {Problem | null} */
  #unsupported = null;
  /** @type {Promise<void>} */
  #queue;
  #clock;
  #onChange;

  /**
   * @param {Omit<Surroundings, "store">} outside
   * @param {() => void} onChange Called whenever `view` may have changed, and at each tick.
   */
  constructor(outside, onChange) {
    this.#clock = outside.clock;
    this.#onChange = onChange;
    this.#queue = this.#start(outside).catch(() => {
      this.#unsupported = problem("no_ed25519");
    });
    this.retry();
  }

  /** @returns {WatchView} */
  get view() {
    const [dialer, now] = [this.#dialer, this.#clock.now()];
    this.#forgetEnded(now);
    const all = [...this.#followed].map(([id, followed]) => this.#look(id, followed, now));
    return {
      link: dialer?.link(this.#link) ?? "none",
      problem: this.#unsupported ?? dialer?.problem ?? null,
      over: this.#over,
      standings: this.#standings,
      league: this.#league,
      matches: this.#standings ? all : all.slice(-1),
    };
  }

  /** Resolves once all that has come so far is in the view. */
  get caughtUp() {
    return this.#queue;
  }

  /** @param {string} [code] */
  retry(code) {
    return this.#inTurn(() => {
      if (!this.#dialer) return;
      this.#dialer.code = code || this.#dialer.code;
      if (this.#standings) [this.#over, this.#link] = [false, "lost"];
      this.#dialer.dial();
    });
  }

  /** @type {Caller["choose"]} */
  async #choose({ hello, connection }) {
    if (!hello.features.includes("watch")) return problem("no_watchers");
    const begin = () => {
      // On a new connection, everything comes again from the first.
      this.#followed.clear();
      [this.#connection, this.#link, this.#over, this.#standings] = [connection, "up", false, null];
      [this.#league, this.#staysOpen] = [null, hello.features.includes("room")];
      this.#patience.renew();
    };
    return { frame: { type: "watch" }, activity: this, begin };
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    sayGoodbye(this.#connection, error);
  }

  drop() {
    [this.#connection, this.#link] = [null, "lost"];
    for (const followed of this.#followed.values()) followed.clocks = perRole(() => null);
  }

  /** @param {number} now */
  tick(now) {
    keepAlive(this.#connection, now);
  }

  /** Lets go of the matches that have been over for a while. @param {number} now */
  #forgetEnded(now) {
    const decided = [...this.#followed].filter(([, { ending }]) => ending);
    for (const [index, [id, { heard }]] of decided.entries()) {
      if (now > heard + LINGER_MS || index < decided.length - MOST_LINGERING) {
        this.#followed.delete(id);
      }
    }
  }

  /** @type {Activity["take"]} */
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
        away: [],
        friendly: frame.friendly ?? false,
        heard: now,
      });
    } else if (frame.type === "clocks" && followed) {
      followed.clocks = perRole((role) => timeAfter(frame[role], now));
      followed.away = frame.away;
    } else if (frame.type === "ruling" && followed) {
      Object.assign(followed, { ending: frame, heard: now, clocks: perRole(() => null), away: [] });
    } else if (frame.type === "part" && followed) {
      Object.assign(followed, { ending: frame, away: [] });
      if (!followed.referee.game?.over) this.#followed.delete(hex(frame.match));
    } else if (frame.type === "league") {
      this.#league = { players: frame.players, parties: frame.parties };
    } else if (frame.type === "standings") {
      this.#standings = readStandings(frame, now);
      this.#over = frame.stage === "over" && !this.#staysOpen;
    } else if (frame.type === "goodbye") {
      // An organiser who stops before the end may be back.
      if (this.#standings && !this.#finished) return { cause: "lost" };
      this.#over = true;
    }
    if (this.#over) return { cause: "over" };
  }

  /** Whether a party's tournament is over, and no friendly match goes on. */
  get #finished() {
    const unended = [...this.#followed.values()].some(({ ending }) => !ending);
    return this.#standings?.stage === "over" && !unended;
  }

  /** @param {number} now */
  #givesUp(now) {
    return this.#standings ? this.#patience.runsOut(now) : undefined;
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
  #look(id, { referee, players, clocks, away, friendly, heard, ending }, now) {
    const ruling = ending?.type === "ruling" ? ending : null;
    const { game, chat, count } = referee;
    const awaited = game?.audit?.withheld.some((role) => !game.audit?.lies[role]);
    // A reveal that we could not have heard is not late.
    const late = !this.#standings && this.#link === "up" && now >= heard + REVEAL_MS;
    const patient = !this.#over && !ending && !late;
    const audit = awaited && patient ? null : game?.audit;
    const fleetOf = (/** @type {Role} */ role) => (audit && game?.reveals[role]?.fleet) || NO_SHIPS;
    return {
      id,
      players,
      clocks,
      away,
      friendly,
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
      ruling,
    };
  }

  /** A watcher has a new key each time, and nothing to keep. @param {Omit<Surroundings, "store">} outside */
  async #start(outside) {
    const us = { ...(await identityOf(await newKeyPair())), name: "Watcher" };
    this.#dialer = new Dialer(us, outside, {
      inTurn: (action) => this.#inTurn(action),
      choose: (admitted) => this.#choose(admitted),
      givesUp: (now) => this.#givesUp(now),
    });
  }

  /** @param {() => unknown} action */
  #inTurn(action) {
    this.#queue = this.#queue.then(async () => {
      await action();
      do await this.#dialer?.tick();
      while (await this.#dialer?.takeFrame());
      this.#onChange();
    });
    return this.#queue;
  }
}
