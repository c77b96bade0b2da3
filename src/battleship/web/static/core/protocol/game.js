// One game, from `start` to the audit (SPEC.md sections 7 and 8). Each move is judged by what its
// author had seen, so moves may cross on the wire and both players still come to the same game.

import {
  asFleet,
  extent,
  fleetFault,
  onGrid,
  other,
  perRole,
  ROLES,
  shipNames,
  squaresOf,
} from "../rules/rules.js";
import { ShotGrid, trueShots } from "../rules/shots.js";
import { hash, toss } from "./crypto.js";
import { equal } from "./wire.js";

/** @import { Audit, Bytes, Lie, Move, Ready, SeriesStart, Sight, Stamp } from "../formats.js" */
/** @import { Role, Rules, Ship, Shot, Square } from "../types.js" */
/**
 * @template T
 * @typedef {Partial<Record<Role, T>>} ByRole
 */

/** What may be sent in each state. Before the end anything else is cheating; after it, void. */
const MOVES = {
  agreeing: /** @type {string[]} */ ([]),
  placing: ["ready", "resign"],
  tossing: ["coin", "resign"],
  waiting: ["resign"],
  calling: ["call", "resign"],
  replying: ["reply", "resign"],
  revealing: ["reveal"],
};

/** @type {(offence: string, text: string) => Lie} */
const lie = (offence, text) => ({ offence, text });
const COPIED = lie("copied_commitment", "a commitment was copied from the opponent");

/** @type {(sight: Sight, stamp: Stamp) => boolean} */
export const sees = (sight, stamp) => stamp.role === sight.role || stamp.number <= sight.seen;

/** @type {(one: Ready, other: Ready) => boolean} */
const copies = (one, other) => equal(one.fleet, other.fleet) || equal(one.coin, other.coin);

/** The moves of one game so far, and what each player may do next. */
export class Game {
  /** @type {ByRole<string>} Those under which it was last played. */
  names = {};
  /** @type {ByRole<Stamp & Ready>} */
  ready = {};
  /** @type {ByRole<Stamp & {value: Bytes}>} */
  coins = {};
  /** @type {ByRole<Stamp & {fleet: Ship[], commitment: Bytes}>} */
  reveals = {};
  /** @type {Role | null} */
  first = null;
  /** @type {Role | null} */
  caller = null;
  /** @type {readonly Square[] | null} The call that awaits its reply. */
  call = null;
  /** @type {{by: Role, shot: Shot}[]} */
  played = [];
  /** @type {Role | null} */
  sunk = null;
  /** @type {Role[]} */
  resigned = [];
  /** @type {ByRole<Lie>} */
  forked = {};
  /** @type {ByRole<Lie>} */
  #caught = {};
  /** @type {Stamp[]} More than one entry may have ended it, if they crossed. */
  #endings = [];
  /** @type {Stamp[]} What the next call or reply must have seen. */
  #cue = [];
  /** @type {Audit | null} */
  #audit = null;
  #binding;

  /**
   * @param {{match: Bytes, number: number, offer: Bytes}} binding What its commitments are tied to.
   * @param {Rules} rules
   * @param {Stamp & {series?: SeriesStart}} start
   */
  constructor(binding, rules, start) {
    this.#binding = binding;
    this.number = binding.number;
    this.rules = rules;
    this.start = start;
    /** Each role's own calls. */
    this.grids = perRole(() => new ShotGrid(rules));
  }

  get over() {
    return this.#endings.length > 0;
  }

  /**
   * @param {"fleet" | "coin"} tag
   * @param {Role} role
   * @param {(Bytes | string)[]} secrets
   */
  commitment(tag, role, ...secrets) {
    const { match, number, offer } = this.#binding;
    return hash(tag, match, number, role, offer, ...secrets);
  }

  /**
   * @param {Sight} sight
   * @returns {keyof typeof MOVES}
   */
  state(sight) {
    const { role } = sight;
    if (this.#endings.some((stamp) => sees(sight, stamp))) {
      return this.ready[role] && !this.reveals[role] ? "revealing" : "agreeing";
    }
    if (!this.ready[role]) return "placing";
    if (this.rules.first === "coin" && !this.coins[role]) {
      const theirs = this.ready[other(role)];
      return theirs && sees(sight, theirs) ? "tossing" : "waiting";
    }
    if (!this.caller || !this.#cue.every((stamp) => sees(sight, stamp))) return "waiting";
    if (this.caller === role) return this.call ? "waiting" : "calling";
    return this.call ? "replying" : "waiting";
  }

  /** @param {Role} role */
  callSize(role) {
    if (this.rules.turns !== "salvo") return 1;
    return Math.min(this.grids[other(role)].afloat.length, this.grids[role].untried);
  }

  /** @type {(sight: Sight, move: Move) => boolean} */
  isVoid(sight, move) {
    const state = this.state(sight);
    return state === "agreeing" || (state === "revealing" && move.type !== "reveal");
  }

  /**
   * What is wrong with a move, short of the truth of its replies.
   * @type {(sight: Sight, move: Move) => Promise<Lie | null>}
   */
  async objection(sight, move) {
    const { role } = sight;
    const [ours, theirs] = [this.ready[role], this.ready[other(role)]];
    if (!MOVES[this.state(sight)].includes(move.type)) {
      const squares = move.type === "call" ? ` ${move.squares.slice(0, 24).join(" ")}` : "";
      return lie("out_of_turn", `the ${move.type}${squares} came out of turn`);
    }
    if (move.type === "call") return this.#badCall(role, move.squares);
    if (move.type === "reply" && `${move.shots.map((shot) => shot.square)}` !== `${this.call}`) {
      return lie("bad_reply", `the reply to ${this.call?.join(" ")} was about other squares`);
    }
    if (move.type === "ready" && theirs && sees(sight, theirs) && copies(move, theirs))
      return COPIED;
    if (move.type === "coin" && ours) {
      if (equal(await this.commitment("coin", role, move.value), ours.coin)) return null;
      return lie("false_coin", "the coin shown was not the coin committed to");
    }
    return null;
  }

  /**
   * Takes in a move that is not void. If it is a cheat's, that ends the game.
   * @type {(entry: Stamp & Sight, move: Move) => Promise<void>}
   */
  async apply({ role, number, seen }, move) {
    const stamp = { role, number };
    const offence = await this.objection({ role, seen }, move);
    if (move.type === "reveal" && this.ready[role]) {
      const commitment = await this.commitment("fleet", role, move.salt, move.ships.join());
      this.reveals[role] = { ...stamp, commitment, fleet: asFleet(move.ships) };
    }
    this.#audit = null;
    if (offence) return this.#catch(stamp, offence);
    if (move.type === "call") [this.call, this.#cue] = [move.squares, [stamp]];
    if (move.type === "reply") this.#reply(stamp, move.shots);
    if (move.type === "ready") {
      this.ready[role] = { ...stamp, ...move };
      const theirs = this.ready[other(role)];
      if (theirs && this.rules.first !== "coin") this.#open(this.rules.first, [stamp, theirs]);
    }
    if (move.type === "coin") {
      this.coins[role] = { ...stamp, value: move.value };
      const theirs = this.coins[other(role)];
      if (theirs) this.#open(toss(move.value, theirs.value), [stamp, theirs]);
    }
    if (move.type === "resign") {
      this.resigned.push(role);
      this.#endings.push(stamp);
    }
  }

  /** @type {(proof: Stamp, forked: number) => void} */
  proveFork({ role, number }, forked) {
    const text = `two different entries were signed with the number ${forked}`;
    this.forked[other(role)] = lie("fork", text);
    this.#endings.push({ role, number });
    this.#audit = null;
  }

  /** The result as the entries stand, or null until it is over. A late reveal can change it. */
  get audit() {
    if (this.#audit || !this.over) return this.#audit;
    /** @type {ByRole<Lie>} */
    const lies = {};
    for (const role of ROLES) {
      const first = this.#exposed(role) ?? this.#caught[role] ?? this.forked[role];
      if (first) lies[role] = first;
    }
    const cheats = ROLES.filter((role) => lies[role]);
    const withheld = ROLES.filter((role) => this.ready[role] && !this.reveals[role]);
    const losers = cheats.length ? cheats : this.#beaten;
    this.#audit = {
      winner: ROLES.find((role) => ![...losers, ...withheld].includes(role)) ?? null,
      reason: cheats.length ? "cheated" : this.sunk ? "sunk" : "resigned",
      verdict: cheats.length ? "cheated" : withheld.length ? "unverified" : "verified",
      lies,
      withheld,
    };
    return this.#audit;
  }

  /** Who has won if nobody has lied, while they are not credited for want of their own reveal. */
  get uncredited() {
    if (this.audit?.verdict !== "unverified") return undefined;
    return this.audit.withheld.find((role) => !this.#beaten.includes(role));
  }

  get #beaten() {
    return this.sunk ? [this.sunk] : this.resigned;
  }

  /** @type {(first: Role, cue: Stamp[]) => void} */
  #open(first, cue) {
    [this.first, this.caller, this.#cue] = [first, first, cue];
  }

  /** @type {(stamp: Stamp, offence: Lie) => void} */
  #catch(stamp, offence) {
    this.#caught[stamp.role] = offence;
    this.#endings.push(stamp);
  }

  /** @type {(role: Role, squares: readonly Square[]) => Lie | null} */
  #badCall(role, squares) {
    const [due, { size }] = [this.callSize(role), this.rules];
    if (squares.length !== due) {
      return lie("bad_call", `${squares.length} squares were called in place of ${due}`);
    }
    for (const [index, square] of squares.entries()) {
      if (!onGrid(square, size)) {
        return lie("bad_call", `${square} was called, off the grid of ${extent(size)}`);
      }
      if (this.grids[role].shots.has(square) || squares.indexOf(square) < index) {
        return lie("bad_call", `the call ${square} was a repeat`);
      }
    }
    return null;
  }

  /** @type {(stamp: Stamp, shots: Shot[]) => void} */
  #reply(stamp, shots) {
    const by = other(stamp.role);
    [this.call, this.caller, this.#cue] = [null, null, [stamp]];
    for (const said of shots) {
      const { ship: _, ...unnamed } = said;
      const shot = this.rules.name_hits ? said : unnamed;
      this.played.push({ by, shot });
      const why = this.grids[by].mark(shot);
      if (why) return this.#catch(stamp, lie("impossible_reply", this.#answered(shot, why)));
    }
    if (this.grids[by].afloat.length) {
      this.caller = this.rules.turns === "again" && shots[0].result !== "miss" ? by : stamp.role;
    } else {
      this.sunk = stamp.role;
      this.#endings.push(stamp);
    }
  }

  /** @type {(role: Role) => Lie | null} */
  #exposed(role) {
    const [ready, theirs, reveal] = [this.ready[role], this.ready[other(role)], this.reveals[role]];
    if (!ready || !reveal) return null;
    if (!equal(reveal.commitment, ready.fleet)) {
      if (theirs && copies(ready, theirs)) return COPIED;
      return lie("broken_commitment", "the fleet shown is not the fleet committed to");
    }
    const fault = fleetFault(this.rules, reveal.fleet);
    if (fault) return lie("illegal_fleet", `the fleet was illegal: ${fault}`);
    const { shots } = this.grids[other(role)];
    for (const truth of trueShots(this.rules, reveal.fleet, [...shots.keys()])) {
      const said = shots.get(truth.square) ?? truth;
      if (
        said.result !== truth.result ||
        said.length !== truth.length ||
        said.ship !== truth.ship
      ) {
        return lie("false_reply", this.#answered(said, this.#truth(reveal.fleet, said, truth)));
      }
    }
    return null;
  }

  /** @type {(fleet: Ship[], said: Shot, truth: Shot) => string} */
  #truth(fleet, said, truth) {
    const index = fleet.findIndex((ship) => squaresOf(ship).includes(said.square));
    if (index < 0) return "no ship lies there";
    const [ship, name] = [fleet[index], `the ${shipNames(this.rules.ships)[index].name}`];
    if (this.rules.ships[said.ship ?? -1] && said.ship !== index) {
      return `that is the wrong ship: ${name} lies on ${ship}`;
    }
    if (truth.result === "sunk") return `it sank ${name} on ${ship}, of length ${truth.length}`;
    return said.result === "sunk"
      ? `${name} on ${ship} was still afloat`
      : `${name} lies on ${ship}`;
  }

  /** @type {(shot: Shot, truth: string) => string} */
  #answered(shot, truth) {
    const number = this.played.findIndex((each) => each.shot === shot) + 1;
    const named = shipNames(this.rules.ships)[shot.ship ?? -1];
    const said = shot.result === "sunk" ? `sunk (length ${shot.length})` : shot.result;
    const naming = named ? `, naming the ${named.name}` : "";
    return `Shot ${number}: ${shot.square} was answered ${said}${naming}, but ${truth}`;
  }
}
