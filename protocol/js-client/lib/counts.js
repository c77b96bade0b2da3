// The counts of SPEC.md section 7, which catch a lie before the fleet is known.

import { coordinates, squareAt } from "./grid.js";
import { longestFirst } from "./rules.js";

export const sunkIn = (shots) => shots.filter((shot) => shot.result === "sunk");

/** Whether the last of one player's shots is impossible, given that the others were not. */
export function lastIsImpossible(shots, rules) {
  const shot = shots.at(-1);
  if (rules.name_hits && shot.result !== "miss" && misnamed(shots, rules)) return true;
  const hits = new Set(shots.filter(({ result }) => result !== "miss").map(({ square }) => square));
  const sunk = sunkIn(shots).map(({ length }) => length);
  if (shot.result === "sunk") {
    const alike = (lengths) => lengths.filter((length) => length === shot.length).length;
    if (alike(sunk) > alike(rules.ships)) return true;
    if (longestLine(hits, shot.square) < shot.length) return true;
  }
  const notYetHit = rules.ships.reduce((a, b) => a + b) - hits.size;
  const noneAfloat = sunk.length === rules.ships.length;
  const untried = rules.size ** 2 - shots.length;
  return notYetHit < 0 || (notYetHit === 0) !== noneAfloat || untried < notYetHit;
}

function misnamed(shots, rules) {
  const { result, length, ship } = shots.at(-1);
  const whole = Number.isInteger(ship) ? longestFirst(rules.ships)[ship] : undefined;
  if (whole === undefined) return true;
  const squares = shots.filter((shot) => shot.ship === ship).map(({ square }) => coordinates(square));
  if (result === "hit" ? squares.length >= whole : length !== whole || squares.length !== whole) return true;
  const [width, height] = [0, 1].map((axis) => {
    const values = squares.map((square) => square[axis]);
    return Math.max(...values) - Math.min(...values) + 1;
  });
  return Math.min(width, height) > 1 || Math.max(width, height) > whole;
}

function longestLine(hits, square) {
  const [x, y] = coordinates(square);
  const reach = (dx, dy) => {
    let steps = 1;
    while (hits.has(squareAt(x + dx * steps, y + dy * steps))) steps++;
    return steps - 1;
  };
  return 1 + Math.max(reach(-1, 0) + reach(1, 0), reach(0, -1) + reach(0, 1));
}
