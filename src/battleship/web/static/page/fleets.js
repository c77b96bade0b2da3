// What is known of a fleet: as pieces for its board, and as a list of small ships.

import { squaresOf } from "../core/rules/rules.js";
import { html } from "./dom.js";
import { drawShip } from "./ships.js";

/** @import { Grid, Shot, View } from "../core/types.js" */

/** With more ships than this, those of one length share a place in the list. */
const LISTED_SINGLY = 6;
const LONGEST_DRAWN = 5;

/**
 * Which ship this was, if the reply says so or its length settles it.
 * @param {Pick<View, "rules" | "names">} view
 * @param {Pick<Shot, "ship" | "length">} shot
 */
export function identify({ rules, names }, { ship, length = 0 }) {
  const first = rules.ships.indexOf(length);
  return names[ship ?? (first === rules.ships.lastIndexOf(length) ? first : -1)];
}

/** @type {(view: Pick<View, "rules" | "names" | "target">, grid: Grid) => import("./board.js").Piece[]} */
export function piecesOf(view, grid) {
  const whole = grid.ships.length > 0;
  return (whole ? grid.ships : grid.wrecks).map((ship, index) => {
    const squares = squaresOf(ship);
    const shots = squares.map((square) => grid.at[square]);
    const { length } = squares;
    const inOrder = whole && view.rules.ships[index] === length;
    const known = inOrder ? view.names[index] : identify(view, { ...shots[0], length });
    const wrecked = shots.every((shot) => shot && shot.result !== "miss");
    return { ship, known, look: wrecked ? "wreck" : grid === view.target ? "surfaced" : "" };
  });
}

/**
 * Items for a list of the fleet.
 * @param {Pick<View, "rules" | "names">} view
 * @param {readonly boolean[]} sunk
 * @param {boolean} named Whether ships of one length are told apart when they sink.
 */
export function roster({ rules: { ships }, names }, sunk = [], named = true) {
  const groups = new Map(
    ships.map((length, index) => {
      const singly = ships.length <= LISTED_SINGLY;
      const members = [...ships.keys()].filter((i) => (singly ? i === index : ships[i] === length));
      return [members[0], { length, members }];
    }),
  );
  return [...groups.values()].map(({ length, members }) => {
    const alone = members.length === 1;
    const afloat = members.filter((index) => !sunk[index]).length;
    const sure = named || ships.every((each, i) => each !== length || !sunk[i] === afloat > 0);
    const known = alone && sure ? names[members[0]] : undefined;
    const drawn = Math.min(length, LONGEST_DRAWN);
    const numbered = length > drawn || groups.size > LISTED_SINGLY;
    const count = [numbered ? length : "", alone ? "" : `×${afloat}`].join("");
    const state = alone ? (afloat ? "afloat" : "sunk") : `${afloat} of ${members.length} afloat`;
    return html(
      "li",
      { class: afloat ? "" : "wreck" },
      drawShip(drawn, known),
      html("b", { "aria-hidden": "true" }, count),
      html("span", { class: "name" }, known?.name ?? `length ${length}`),
      html("span", { class: "unseen" }, `${known ? `, length ${length}` : ""}, ${state}`),
    );
  });
}
