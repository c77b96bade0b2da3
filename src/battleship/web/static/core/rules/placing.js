// Random fleets. Work is bounded by counting steps, so every machine finds the same rules playable.

import { asFleet, range, shipAt } from "./rules.js";

/** @import { Rules, Ship } from "../types.js" */
/** @typedef {{column: number, row: number, length: number, vertical: boolean}} Place */
/** @typedef {(bound: number) => number} Random A whole number below the bound. */

const DRAWS = 120_000;
const RESTARTS = 300;
const STEPS = 2_000;
const LOOSENINGS = 6;

const pool = new Uint32Array(1024);
let unused = 0;

/**
 * From the system's source, since a fleet that can be predicted is not hidden.
 * @type {Random}
 */
export function random(bound) {
  unused ||= crypto.getRandomValues(pool).length;
  return Math.floor((pool[--unused] / 2 ** 32) * bound);
}

/**
 * If this is true, `randomFleet` cannot fail.
 * @type {(rules: Rules) => boolean}
 */
export const isPlayable = (rules) => knownPacking(rules) !== null;

/**
 * Every legal fleet is equally likely, unless the rules are too tight to find one by luck.
 * @type {(rules: Rules) => Ship[] | null}
 */
export function randomFleet(rules) {
  const known = knownPacking(rules);
  const places = known && (draw(rules) ?? loosen(rules, pack(rules, random) ?? known));
  return places && asFleet(places.map((p) => shipAt(p.column, p.row, p.length, p.vertical)));
}

/**
 * The squares that ships have taken. Where they may not touch, each is padded by a square to its
 * right and below, and so is the grid. Either way, rectangles must not overlap.
 */
class Sea {
  /** @param {Rules} rules */
  constructor(rules) {
    this.pad = rules.touching ? 0 : 1;
    this.side = rules.size + this.pad;
    this.rows = new Int32Array(this.side);
  }

  /** @param {Place} place */
  fits({ column, row, length, vertical }) {
    const width = (vertical ? 1 : length) + this.pad;
    const end = row + (vertical ? length : 1) + this.pad;
    if (column + width > this.side || end > this.side) return false;
    for (let y = row; y < end; y++) if (this.rows[y] & (((1 << width) - 1) << column)) return false;
    return true;
  }

  /**
   * Puts a ship down, or takes it up again.
   * @param {Place} place
   */
  toggle({ column, row, length, vertical }) {
    const mask = ((1 << ((vertical ? 1 : length) + this.pad)) - 1) << column;
    for (let y = (vertical ? length : 1) + this.pad; y--; ) this.rows[row + y] ^= mask;
  }
}

/** @type {(size: number, length: number) => Place[]} */
const placesFor = (size, length) =>
  range(size).flatMap((line) =>
    range(size - length + 1).flatMap((step) => [
      { column: step, row: line, length, vertical: false },
      { column: line, row: step, length, vertical: true },
    ]),
  );

/**
 * Starts again from nothing at a clash. Retrying only the ship that clashed would be biased.
 * @param {Rules} rules
 */
function draw(rules) {
  const choices = rules.ships.map((length) => placesFor(rules.size, length));
  const sea = new Sea(rules);
  for (let count = 0; count < DRAWS; count++) {
    const fleet = [];
    sea.rows.fill(0);
    for (const places of choices) {
      const place = places[random(places.length)];
      if (!sea.fits(place)) break;
      sea.toggle(place);
      fleet.push(place);
    }
    if (fleet.length === choices.length) return fleet;
  }
  return null;
}

/**
 * A packing leans on the top left corner, so turn it over, and then move each ship.
 * @type {(rules: Rules, packed: Place[]) => Place[]}
 */
function loosen(rules, packed) {
  const [across, down, diagonal] = [random(2), random(2), random(2)];
  const sea = new Sea(rules);
  let fleet = packed.map(({ column, row, length, vertical }) => {
    if (across) column = rules.size - column - (vertical ? 1 : length);
    if (down) row = rules.size - row - (vertical ? length : 1);
    if (diagonal) [column, row, vertical] = [row, column, !vertical];
    return { column, row, length, vertical };
  });
  for (const place of fleet) sea.toggle(place);
  for (let count = 0; count < LOOSENINGS; count++) {
    fleet = fleet.map((old) => {
      sea.toggle(old);
      const free = placesFor(rules.size, old.length).filter((place) => sea.fits(place));
      const place = free[random(free.length)];
      sea.toggle(place);
      return place;
    });
  }
  return fleet;
}

/** @param {Rules} rules */
function knownPacking(rules) {
  let state = 1;
  return pack(rules, (bound) => {
    state = (state * 48_271) % 0x7fffffff;
    return state % bound;
  });
}

/**
 * Fills the grid in reading order: the first free square starts a ship, or stays empty. When that
 * leads nowhere it starts again. The wildest order comes first, or all tight fleets would be alike.
 * @type {(rules: Rules, random: Random) => Place[] | null}
 */
function pack(rules, random) {
  const sea = new Sea(rules);
  const { pad, side } = sea;
  let steps = 0;
  let disorder = 0;

  /** @type {(lengths: readonly number[], from: number, spare: number) => Place[] | null} */
  function fill(lengths, from, spare) {
    if (!lengths.length) return [];
    for (let index = from; spare >= 0 && index < side * side; index++) {
      const [column, row] = [index % side, Math.floor(index / side)];
      if (sea.rows[row] & (1 << column)) continue;
      const order = [...new Set(lengths)]
        .map((length) => [(random(1000) / 1000) * disorder ** 2 - length, length])
        .sort((a, b) => a[0] - b[0]);
      const upright = random(10) < disorder;
      for (const vertical of [upright, !upright]) {
        for (const [, length] of order) {
          const place = { column, row, length, vertical };
          if (!sea.fits(place) || (length === 1 && vertical !== upright)) continue;
          sea.toggle(place);
          const rest = fill(lengths.toSpliced(lengths.indexOf(length), 1), index, spare);
          sea.toggle(place);
          if (rest) return [place, ...rest];
          if (steps <= 0) return null;
        }
      }
      steps--;
      spare--;
    }
    return null;
  }

  const needed = rules.ships.reduce((sum, length) => sum + (length + pad) * (1 + pad), 0);
  for (let restart = 0; restart < RESTARTS; restart++) {
    [steps, disorder] = [STEPS, 5 - (restart % 6)];
    const fleet = fill(rules.ships, 0, side * side - needed);
    if (fleet) return fleet;
  }
  return null;
}
