// The referee: two logs in, games and verdicts out (SPEC.md sections 5 and 7). It has no role.
// WebCrypto never answers at once, so whoever owns a referee awaits each call before the next.

import { other, perRole, ROLES, readRules } from "../rules/rules.js";
import { hash, verifier } from "./crypto.js";
import { Game, sees } from "./game.js";
import { decodeBody, LOG_BYTES } from "./schema.js";
import { altered, equal, outOfPlace } from "./wire.js";

/** @import { Body, Bytes, Entry, Logged, Message, Offered, Pairing } from "../formats.js" */
/** @import { Sight, Signed, Start, Summary } from "../formats.js" */
/** @import { Role } from "../types.js" */

/** Of chat lines, and of offers, declines and void entries, for one player in one game. */
const ALLOWANCE = 2_000;
const NO_HASH = new Uint8Array(32);

/** Judges each entry of a match as it comes, and holds the games that they make. */
export class Referee {
  /** @type {Record<Role, Logged[]>} */
  logs = perRole(() => []);
  /** @type {Logged[]} Both logs, each entry after all that it cites. */
  applied = [];
  bytes = perRole(() => 0);
  /** Each role's last `seen`. */
  cited = perRole(() => 0);
  /** @type {Game[]} Every game, but for those that `restore` skipped. */
  games = [];
  /** @type {{role: Role, text: string, game: number, number: number}[]} */
  chat = [];
  /** @type {Offered[]} For the next game. */
  offers = [];
  /** @type {{role: Role, seen: number, reason: string}[]} Likewise. */
  declines = [];
  /** Whether the guest's newest offer lets others watch. */
  watched = false;
  /** @type {Game["names"]} The last that each has signed. */
  #names = {};
  /** @type {Summary[]} */
  #skipped = [];
  /** @type {Map<string, number>} */
  #used = new Map();
  #verify;

  /**
   * @param {Pairing} pairing
   * @param {Bytes} id
   */
  constructor(pairing, id) {
    this.id = id;
    this.#verify = perRole((role) => verifier(pairing[`${role}_key`]));
  }

  get game() {
    return this.games.at(-1);
  }

  /** How many games have started. */
  get count() {
    return this.game?.number ?? 0;
  }

  /** @returns {Summary[]} One for each game. */
  get summaries() {
    const judged = this.games.map(({ audit, rules, start }) => ({
      winner: audit?.winner ?? null,
      rules,
      start: start.number,
    }));
    return [...this.#skipped, ...judged];
  }

  /**
   * The games won by each role, from game `first` to game `last`.
   * @type {(first: number, last: number) => Record<Role, number>}
   */
  wins(first, last) {
    const games = this.summaries.slice(first - 1, last);
    return perRole((role) => games.filter(({ winner }) => winner === role).length);
  }

  /** The newest game's series, if it has one, as it stood after game `last`. */
  series(last = this.count) {
    const start = this.game?.start.series;
    if (!start || start.since > this.count) return null;
    const [before, after] = [this.count - 1, last].map((game) => {
      const wins = this.wins(start.since, game);
      return { start, wins, winner: ROLES.find((role) => wins[role] > start.best_of / 2) };
    });
    return before.winner ? null : after;
  }

  /** Whether a game is open, or a series is undecided. */
  get inPlay() {
    const series = this.series();
    return this.game?.over === false || (series !== null && !series.winner);
  }

  /** Whether nothing is left to play, or will be once a true reveal has decided the series. */
  get isPlayedOut() {
    const [series, due] = [this.series(), this.game?.uncredited];
    return (
      !this.inPlay || Boolean(series && due && series.wins[due] + 1 > series.start.best_of / 2)
    );
  }

  /** @type {(role: Role) => Sight} That of the role's next entry, if it has seen all that we have. */
  sight(role) {
    return { role, seen: this.logs[other(role)].length };
  }

  /** @param {Sight} sight */
  state(sight) {
    return this.#gameIn(sight)?.state(sight) ?? "agreeing";
  }

  /**
   * The role's newest offer in sight, unless it was declined.
   * @param {Role} role
   */
  standing(role, sight = this.sight(role)) {
    const offer = this.offers.findLast((each) => each.role === role && sees(sight, each));
    const declined = this.declines.findLast((each) => each.role !== role)?.seen ?? 0;
    return offer && offer.number > declined ? offer : null;
  }

  /** @type {(role: Role, message: Message, name?: string) => Body} */
  nextBody(role, message, name) {
    const [{ length }, { seen }] = [this.logs[role], this.sight(role)];
    const [previous, seen_hash] = [this.#hashOf(role, length), this.#hashOf(other(role), seen)];
    return { match: this.id, role, number: length + 1, previous, seen, seen_hash, message, name };
  }

  /**
   * The first three checks of section 5, which need no log.
   * @type {(role: Role, signed: Signed) => Promise<Entry>}
   */
  async open(role, { body, signature }) {
    const [holds, digest] = await Promise.all([
      this.#verify[role](signature, "entry", body),
      hash("entry hash", body),
    ]);
    if (!holds) throw altered("a signature does not hold");
    const fields = decodeBody(body);
    if (!equal(fields.match, this.id) || fields.role !== role) {
      throw altered("an entry is of another match or role");
    }
    return { ...fields, body, signature, hash: digest };
  }

  /**
   * Throws if no log may hold this message. Otherwise, gives the allowance that it uses, if any.
   * @type {(sight: Sight, message: Message) => Promise<string | null>}
   */
  async check(sight, message) {
    const game = this.#gameIn(sight);
    const number = game?.number ?? 0;
    if (message.type === "offer" || message.type === "decline" || message.type === "start") {
      if (message.game !== number + 1 || this.state(sight) !== "agreeing") {
        throw outOfPlace(`it is not the time to agree on game ${message.game}`);
      }
      if (message.type === "start" && this.#agreed(sight, message)) return null;
    } else if (message.type !== "chat") {
      if (!game || message.game !== number) {
        throw outOfPlace(`game ${message.game} is not the one being played`);
      }
      if (message.type === "proof") {
        const first = await this.open(other(sight.role), message.first);
        const second = await this.open(other(sight.role), message.second);
        if (first.number !== second.number || equal(first.hash, second.hash)) {
          throw outOfPlace("a proof does not hold two different entries with one number");
        }
        if (!game.forked[other(sight.role)]) return null;
      } else if (!game.isVoid(sight, message)) return null;
    }
    const what = message.type === "chat" ? "chat lines" : "offers and declines";
    const allowance = `${sight.role} ${number} ${what}`;
    if (this.#used.get(allowance) === ALLOWANCE) {
      throw outOfPlace(`the limit is 2,000 ${what} a player a game`);
    }
    return allowance;
  }

  /**
   * Takes the next entry of either log, from `open`. If it throws, nothing has changed.
   * @param {Entry} entry
   */
  async apply(entry) {
    const { role, number, seen, message } = entry;
    const { length } = this.logs[role];
    if (number !== length + 1 || !equal(entry.previous, this.#hashOf(role, length))) {
      throw altered("an entry does not follow the one before");
    }
    if (
      seen < this.cited[role] ||
      seen > this.sight(role).seen ||
      !equal(entry.seen_hash, this.#hashOf(other(role), seen))
    ) {
      throw altered("an entry cites the other log wrongly");
    }
    if (this.bytes[role] + entry.body.length + 64 > LOG_BYTES)
      throw outOfPlace("a log is too long");
    const allowance = await this.check(entry, message);
    if (allowance) this.#used.set(allowance, (this.#used.get(allowance) ?? 0) + 1);

    if (entry.name) this.#names = { ...this.#names, [role]: entry.name };
    const isPlaying = message.type === "start" || this.game?.over === false;
    // A void entry stays in the log, and no game hears of it.
    const game = allowance ? null : this.#gameIn(entry);
    if (message.type === "chat")
      this.chat.push({ role, text: message.text, game: this.count || 1, number: entry.number });
    else if (message.type === "start") this.#start(entry, message);
    else if (message.type === "offer" || message.type === "decline") this.#negotiate(entry);
    else if (message.type === "proof")
      game?.proveFork(entry, decodeBody(message.first.body).number);
    else await game?.apply(entry, message);
    if (isPlaying && this.game) this.game.names = this.#names;
    this.#append(entry);
    this.cited[role] = seen;
  }

  /**
   * Takes up entries that were checked before they were stored, in the order in which they were
   * applied. Of the `settled` games only the last is judged, so a long match opens like a short one.
   * @type {(entries: Logged[], settled: Summary[]) => Promise<void>}
   */
  async restore(entries, settled) {
    const from = settled.at(-1)?.start ?? 0;
    this.#skipped = settled.slice(0, -1);
    for (const logged of entries) {
      if (this.logs.host.length + (logged.role === "host" ? 1 : 0) < from) {
        this.#append(logged);
        continue;
      }
      const entry = { ...decodeBody(logged.body), ...logged };
      const { role, number, message } = entry;
      if (role === "host" && number === from && message.type === "start") {
        const offer = this.logs.guest.findLast((each) => equal(each.hash, message.offer));
        if (offer) this.#negotiate({ ...decodeBody(offer.body), ...offer });
        this.#start(entry, message);
        this.#append(entry);
      } else if (role === "guest" && entry.seen < from) this.#append(entry);
      else await this.apply(entry);
    }
  }

  /**
   * The newest game whose start is in sight. The guest lags by one game at most.
   * @param {Sight} sight
   */
  #gameIn(sight) {
    return this.games.findLast((game) => sees(sight, game.start));
  }

  /** @type {(role: Role, number: number) => Bytes} */
  #hashOf(role, number) {
    return number ? this.logs[role][number - 1].hash : NO_HASH;
  }

  /** @param {Logged} entry */
  #append({ role, number, body, signature, hash }) {
    const logged = { role, number, body, signature, hash };
    this.logs[role].push(logged);
    this.applied.push(logged);
    this.bytes[role] += body.length + signature.length;
  }

  /** @param {Entry} entry */
  #negotiate({ role, number, seen, hash, message }) {
    // One that crossed the start of its game is too late to matter.
    if (message.type === "offer" && message.game > this.count) {
      const rules = readRules(message.rules);
      const { best_of: bestOf, watchers } = message;
      this.offers.push({ role, number, seen, hash, rules, bestOf, watchers });
      if (role === "guest") this.watched = watchers === true;
    } else if (message.type === "decline" && message.game > this.count) {
      this.declines.push({ role, seen, reason: message.reason });
    }
  }

  /**
   * @param {Sight} sight
   * @param {Start} start
   */
  #agreed(sight, start) {
    const offer = this.standing("guest", sight);
    if (sight.role !== "host" || !offer || !equal(offer.hash, start.offer)) {
      throw outOfPlace("only the host starts a game, and only on the guest's standing offer");
    }
    if (typeof offer.rules !== "string") return offer.rules;
    throw outOfPlace("a game was started on rules that this release does not know");
  }

  /** @type {(entry: Entry, start: Start) => void} */
  #start(entry, start) {
    const binding = { match: this.id, number: start.game, offer: start.offer };
    const stamp = { role: entry.role, number: entry.number, series: start.series };
    this.games.push(new Game(binding, this.#agreed(entry, start), stamp));
    [this.offers, this.declines] = [[], []];
  }
}
