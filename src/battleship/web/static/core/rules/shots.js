// Replies: the true ones, the ones that counting rules out, and what they prove.

import { coordinates, onGrid, range, shipAt, shipNames, squareAt, squaresOf } from "./rules.js";

/** @import { Rules, Ship, Shot, Square } from "../types.js" */

/**
 * The true replies to `squares`, called in that order after those in `earlier`.
 * @param {Rules} rules
 * @param {readonly Ship[]} fleet Longest first.
 * @param {readonly Square[]} squares
 * @param {Iterable<Square>} earlier
 * @returns {Shot[]}
 */
export function trueShots(rules, fleet, squares, earlier = []) {
  const hulls = fleet.map((ship) => squaresOf(ship));
  const called = new Set(earlier);
  return squares.map((square) => {
    called.add(square);
    const ship = hulls.findIndex((hull) => hull.includes(square));
    if (ship < 0) return { square, result: "miss" };
    const named = rules.name_hits && { ship };
    return hulls[ship].every((part) => called.has(part))
      ? { square, result: "sunk", length: hulls[ship].length, ...named }
      : { square, result: "hit", ...named };
  });
}

/**
 * Every place for a ship of this length that covers the square and lies wholly on hits.
 * @type {(hits: Set<Square>, square: Square, length: number) => Ship[]}
 */
function linesThrough(hits, square, length) {
  const [x, y] = coordinates(square);
  const lines = range(length).flatMap((back) => [
    ...(back <= x ? [shipAt(x - back, y, length, false)] : []),
    ...(back <= y ? [shipAt(x, y - back, length, true)] : []),
  ]);
  return [...new Set(lines)].filter((ship) => squaresOf(ship).every((part) => hits.has(part)));
}

/** One player's calls and the replies to them: all that they know of the other fleet. */
export class ShotGrid {
  /** @type {Map<Square, Shot>} */
  shots = new Map();
  /** @type {Set<Square>} */
  hits = new Set();
  /** @type {Ship[][]} For each sinking, where that ship may lie. */
  #sinkings = [];

  /** @param {Rules} rules */
  constructor(rules) {
    this.rules = rules;
    this.afloat = [...rules.ships];
  }

  get untried() {
    return this.rules.size ** 2 - this.shots.size;
  }

  /**
   * Writes a reply down, and returns why it cannot be true, by the counts of SPEC.md section 7.
   * @param {Shot} shot
   */
  mark(shot) {
    const { square, result, length = 0 } = shot;
    this.shots.set(square, shot);
    if (result === "miss") return this.#againstTheFleet();
    this.hits.add(square);
    const named = [...this.hits].filter((hit) => this.shots.get(hit)?.ship === shot.ship);
    let why = this.rules.name_hits ? this.#againstTheShip(shot, named) : null;
    if (result === "sunk") {
      const lines = linesThrough(new Set(named), square, length);
      if (!this.afloat.includes(length)) return why ?? "no ship of that length was afloat";
      if (!lines.length) why ??= `no line of ${length} hits runs through it`;
      this.afloat.splice(this.afloat.indexOf(length), 1);
      this.#sinkings.push(lines);
    }
    return why ?? this.#againstTheFleet();
  }

  /** The sunk ships that have only one place left, once each keeps off the others' squares. */
  wrecks() {
    let sinkings = this.#sinkings;
    for (let before = Infinity; sinkings.flat().length < before; ) {
      before = sinkings.flat().length;
      const certain = sinkings.map((lines) =>
        lines.length ? lines.map((line) => squaresOf(line)).reduce(common) : [],
      );
      sinkings = sinkings.map((lines, index) => {
        const taken = certain.toSpliced(index, 1).flat();
        return lines.filter((line) => !common(squaresOf(line), taken).length);
      });
    }
    return sinkings.filter((lines) => lines.length === 1).flat();
  }

  /**
   * Where ships may not touch: the untried diagonals of hits, and the water round the wrecks.
   * @param {readonly Ship[]} wrecks
   */
  ruledOut(wrecks) {
    if (this.rules.touching) return [];
    const corners = [...this.hits]
      .map(coordinates)
      .flatMap(([x, y]) => [-1, 1].flatMap((dx) => [-1, 1].map((dy) => squareAt(x + dx, y + dy))));
    const close = new Set([...corners, ...wrecks.flatMap((ship) => squaresOf(ship, 1))]);
    return [...close].filter((near) => onGrid(near, this.rules.size) && !this.shots.has(near));
  }

  /**
   * @param {Shot} shot
   * @param {Square[]} hits All that name its ship, itself included.
   */
  #againstTheShip({ result, length: said, ship = -1 }, hits) {
    const length = this.rules.ships[ship];
    if (!length) return "it named no ship of the fleet";
    const name = `the ${shipNames(this.rules.ships)[ship].name}`;
    if (hits.length > length) return `${name} was sunk already`;
    if (result === "sunk" && said !== length) return `${name} is ${length} long`;
    if ((result === "sunk") !== (hits.length === length)) {
      return `that was hit ${hits.length} on ${name}, which is ${length} long`;
    }
    const spans = [0, 1].map((axis) => {
      const values = hits.map((hit) => coordinates(hit)[axis]);
      return Math.max(...values) - Math.min(...values);
    });
    if (Math.min(...spans)) return `that is out of line with ${name}'s other hits`;
    return Math.max(...spans) >= length ? `that is too far from ${name}'s other hits` : null;
  }

  #againstTheFleet() {
    const unhit = this.rules.ships.reduce((a, b) => a + b) - this.hits.size;
    if (unhit < 0) return "the whole fleet was sunk already";
    if (!unhit && this.afloat.length) {
      return "that was the last square of the fleet, and a ship is still called afloat";
    }
    if (unhit && !this.afloat.length) return "that would sink the fleet with too few hits";
    if (this.untried < unhit) return "too few squares are left untried for the rest of the fleet";
    return null;
  }
}

/** @type {(some: Square[], others: Square[]) => Square[]} */
const common = (some, others) => some.filter((square) => others.includes(square));
