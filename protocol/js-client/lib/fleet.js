// What is true of a known fleet.

import { onGrid, squaresOf } from "./grid.js";
import { longestFirst } from "./rules.js";

/** The squares that a ship denies to the others. */
export const berth = (ship, rules) => squaresOf(ship, rules.touching ? 0 : 1);

export function isLegal(ships, rules) {
  const lengths = ships.map((ship) => squaresOf(ship).length);
  if (longestFirst(lengths).join() !== longestFirst(rules.ships).join()) return false;
  const taken = new Set();
  for (const ship of ships) {
    if (squaresOf(ship).some((square) => taken.has(square) || !onGrid(square, rules.size))) return false;
    for (const square of berth(ship, rules)) taken.add(square);
  }
  return true;
}

/** The true shots for `squares`, called in that order after those in `earlier`. */
export function trueShots(ships, rules, squares, earlier = []) {
  const hulls = ships.map((ship) => squaresOf(ship)).toSorted((a, b) => b.length - a.length);
  const called = new Set(earlier);
  return squares.map((square) => {
    called.add(square);
    const hull = hulls.find((each) => each.includes(square));
    if (!hull) return { square, result: "miss" };
    const named = rules.name_hits ? { ship: hulls.indexOf(hull) } : {};
    if (hull.every((part) => called.has(part))) return { square, result: "sunk", length: hull.length, ...named };
    return { square, result: "hit", ...named };
  });
}
