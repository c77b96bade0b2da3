// Squares, ships, rules, and which fleets are legal (SPEC.md section 1).
// Squares and ships stay as they are written, "C7" and "D4-D6". Coordinates count from 0.

/** @import { Role, Rules, Ship, ShipName, Square } from "../types.js" */

/** @type {readonly Role[]} */
export const ROLES = ["host", "guest"];

/** @type {(role: Role) => Role} */
export const other = (role) => (role === "host" ? "guest" : "host");

/** @type {<T>(make: (role: Role) => T) => Record<Role, T>} */
export const perRole = (make) => ({ host: make("host"), guest: make("guest") });

/** @type {Rules} */
export const CLASSIC = {
  size: 10,
  ships: [5, 4, 3, 3, 2],
  touching: true,
  turns: "alternate",
  first: "coin",
  timer: null,
  hints: false,
};

/** @type {(length: number) => number[]} */
export const range = (length) => Array.from({ length }, (_, index) => index);

/** @type {(column: number, row: number) => Square} */
export const squareAt = (column, row) => `${String.fromCharCode(65 + column)}${row + 1}`;

/** @type {(square: Square) => [number, number]} */
export const coordinates = (square) => [square.charCodeAt(0) - 65, Number(square.slice(1)) - 1];

/** @type {(value: unknown) => boolean} */
export const isSquare = (value) =>
  typeof value === "string" && /^[A-Z](?:[1-9]|1\d|2[0-6])$/.test(value);

/** @type {(square: Square, size: number) => boolean} */
export const onGrid = (square, size) =>
  isSquare(square) && coordinates(square).every((value) => value < size);

/** @type {(size: number) => Square[]} */
export const allSquares = (size) =>
  range(size * size).map((index) => squareAt(index % size, Math.floor(index / size)));

/** @type {(size: number) => string} */
export const extent = (size) => `A1 to ${squareAt(size - 1, size - 1)}`;

/** @type {(column: number, row: number, length: number, vertical: boolean) => Ship} */
export function shipAt(column, row, length, vertical) {
  const last = vertical ? squareAt(column, row + length - 1) : squareAt(column + length - 1, row);
  return length === 1 ? last : `${squareAt(column, row)}-${last}`;
}

/** @param {Ship} ship */
export function shapeOf(ship) {
  const [first, last = first] = ship.split("-");
  const [[column, row], [right, bottom]] = [first, last].map(coordinates);
  return { column, row, length: right - column + bottom - row + 1, vertical: bottom !== row };
}

/** @param {unknown} value */
export function isShip(value) {
  if (typeof value !== "string" || !value.split("-").every(isSquare)) return false;
  const { column, row, length, vertical } = shapeOf(value);
  return length > 0 && shipAt(column, row, length, vertical) === value;
}

/**
 * A ship's squares, and with a `margin` of 1 its neighbours too, even those off the grid.
 * @param {Ship} ship
 */
export function squaresOf(ship, margin = 0) {
  const { column, row, length, vertical } = shapeOf(ship);
  const [width, height] = vertical ? [1, length] : [length, 1];
  return range(height + 2 * margin).flatMap((y) =>
    range(width + 2 * margin).map((x) => squareAt(column + x - margin, row + y - margin)),
  );
}

/**
 * Longest first. Ships of one length keep their order, and with it their names.
 * @type {(ships: readonly Ship[]) => Ship[]}
 */
export const asFleet = (ships) => ships.toSorted((a, b) => shapeOf(b).length - shapeOf(a).length);

const CLASSIC_NAMES = ["carrier", "battleship", "cruiser", "submarine", "destroyer"];
const OTHER_NAMES =
  "frigate,gunboat,minesweeper,patrol boat,tug,launch,escort,ketch,whaler,yawl,aviso," +
  "hovercraft,junk,narrowboat,U-boat,vedette,zulu,icebreaker,Q-ship";

/**
 * A different name and initial for each ship: the classic one where the length matches.
 * @type {(lengths: readonly number[]) => ShipName[]}
 */
export function shipNames(lengths) {
  /** @type {string[]} */
  const names = [];
  const spare = OTHER_NAMES.split(",");
  CLASSIC_NAMES.forEach((name, classic) => {
    const index = lengths.findIndex((length, i) => length === CLASSIC.ships[classic] && !names[i]);
    if (index < 0) spare.push(name);
    else names[index] = name;
  });
  return lengths.map((_, index) => {
    const name = names[index] ?? spare.shift();
    return { initial: name === "cruiser" ? "R" : name[0].toUpperCase(), name };
  });
}

/** @type {(rules: Rules, ships: readonly (Ship | null)[]) => number[]} */
function missingLengths(rules, ships) {
  const missing = [...rules.ships];
  for (const ship of ships) {
    const index = ship ? missing.indexOf(shapeOf(ship).length) : -1;
    if (index >= 0) missing.splice(index, 1);
  }
  return missing;
}

/**
 * Why a ship may not join the others, or null if it may.
 * @param {Rules} rules
 * @param {Ship} ship
 * @param {readonly (Ship | null)[]} others Lined up with `rules.ships`.
 * @returns {{code: "off_grid" | "length" | "overlaps" | "touches", message: string,
 *   other: Ship | null} | null}
 */
export function misfit(rules, ship, others, named = true) {
  if (!isShip(ship) || !ship.split("-").every((end) => onGrid(end, rules.size))) {
    const message = `${ship} is off the grid, which runs from ${extent(rules.size)}`;
    return { code: "off_grid", message, other: null };
  }
  const { length } = shapeOf(ship);
  if (!missingLengths(rules, others).includes(length)) {
    const message = `${ship} has length ${length}, and no ship of that length is left`;
    return { code: "length", message, other: null };
  }
  for (const margin of rules.touching ? [0] : [0, 1]) {
    const near = new Set(squaresOf(ship, margin));
    for (const [index, other] of others.entries()) {
      const shared = other && squaresOf(other).find((square) => near.has(square));
      if (!shared) continue;
      const name = named ? shipNames(rules.ships)[index].name : `ship on ${other}`;
      const [code, where] = margin
        ? /** @type {const} */ (["touches", ", and ships may not touch"])
        : /** @type {const} */ (["overlaps", ` at ${shared}`]);
      return { code, message: `${ship} ${code} the ${name}${where}`, other };
    }
  }
  return null;
}

/**
 * Why these ships are not a whole legal fleet, or null if they are.
 * @type {(rules: Rules, ships: readonly Ship[]) => string | null}
 */
export function fleetFault(rules, ships) {
  for (const [count, ship] of ships.entries()) {
    const wrong = misfit(rules, ship, ships.slice(0, count), false);
    if (wrong) return wrong.message;
  }
  const missing = missingLengths(rules, ships);
  const what = missing.length === 1 ? "a ship" : "ships";
  return missing.length ? `the fleet is missing ${what} of length ${missing.join(", ")}` : null;
}

/** @type {(value: any, least: number, most: number) => boolean} */
export const between = (value, least, most) =>
  Number.isInteger(value) && value >= least && value <= most;

/** @type {Record<string, (value: any, rules: any) => boolean>} */
const ALLOWED = {
  size: (value) => between(value, 5, 26),
  ships: (value, { size }) =>
    Array.isArray(value) && between(value.length, 1, 24) && value.every((n) => between(n, 1, size)),
  touching: (value) => typeof value === "boolean",
  turns: (value) => ["alternate", "again", "salvo"].includes(value),
  first: (value) => ["coin", ...ROLES].includes(value),
  timer: (value) => value === null || between(value, 1, 86_400),
  hints: (value) => typeof value === "boolean",
  name_hits: (value) => value === undefined || typeof value === "boolean",
};

/**
 * Known rules in the one form in which they are sent and compared, or else why they are not known.
 * @type {(written: Record<string, any>) => Rules | string}
 */
export function readRules(written) {
  const unknown = Object.keys(written).find((name) => !Object.hasOwn(ALLOWED, name));
  if (unknown !== undefined) return `This release has no rule called "${unknown.slice(0, 40)}".`;
  const wrong = Object.keys(ALLOWED).find((name) => !ALLOWED[name](written[name], written));
  if (wrong) return `The rule "${wrong}" is missing, or has a value that is not allowed.`;
  const { size, touching, turns, first, timer, hints, name_hits } = written;
  const ships = [...written.ships].sort((a, b) => b - a);
  return { size, ships, touching, turns, first, timer, hints, ...(name_hits && { name_hits }) };
}
