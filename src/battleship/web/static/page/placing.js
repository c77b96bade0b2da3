// Arranging a fleet: by dragging, by tapping and by keyboard.

import { randomFleet } from "../core/rules/placing.js";
import { coordinates, misfit, shapeOf, shipAt, squareAt, squaresOf } from "../core/rules/rules.js";
import { ARROWS, clamp } from "./board.js";
import { announce, enable, isLetter, onPress, write } from "./dom.js";
import { capital, them } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Player, Ship, Square, View } from "../core/types.js" */

/**
 * @typedef {object} Grip A ship in the hand.
 * @property {number} along Which of its squares is held, counted from its top or left end.
 * @property {Ship} from Where it was picked up.
 * @property {number | null} pointer The pointer that drags it, or null for the keyboard.
 * @property {boolean} moved
 */

const HOW_BY_POINTER = "Drag to move a ship. Tap to turn it.";
const HOW_BY_KEYS = "The arrows move it, R turns it, and Enter puts it down.";

/**
 * The draft of a fleet. A ship may be left where it does not fit, since a tight fleet could not be
 * rearranged otherwise; the fleet is then not ready.
 */
export class Placing {
  /** @type {Ship[]} */
  #fleet = [];
  #chosen = 0;
  /** @type {Grip | null} */
  #grip = null;
  #refusal = "";
  #player;
  #board;

  /** @param {Player} player @param {Board} board */
  constructor(player, board) {
    this.#player = player;
    this.#board = board;
    /** @type {<K extends keyof HTMLElementEventMap>(type: K, act: (event: HTMLElementEventMap[K]) => void) => void} */
    const on = (type, act) =>
      board.squares.addEventListener(type, (event) => this.#open && act(event));
    on("pointerdown", (event) => this.#press(event));
    on("pointermove", (event) => this.#drag(event));
    on("pointerup", (event) => this.#release(event));
    on("pointercancel", () => this.#putBack());
    on("click", (event) => this.#click(event));
    on("keydown", (event) => this.#key(event));
    onPress("#random", () => this.#deal());
    onPress("#turn", () => this.#turn(Math.floor(shapeOf(this.#ship).length / 2)));
    onPress("#ready", () => this.#ready());
  }

  get #open() {
    return this.#player.view.phase === "placing";
  }

  get #ship() {
    return this.#fleet[this.#chosen] ?? "A1";
  }

  /** Starts a game that is new to this page, though its fleet may be half arranged. */
  reset() {
    [this.#fleet, this.#chosen, this.#grip] = [[], 0, null];
  }

  /** @param {View} view */
  draw(view) {
    if (this.#fleet.length === 0) {
      this.#fleet = [...(view.arrangement ?? earlierDraft(view) ?? randomFleet(view.rules) ?? [])];
    }
    this.#refusal = "";
    this.#paint();
  }

  #paint() {
    const { view } = this.#player;
    const faults = this.#fleet.map((ship, index) => this.#fault(ship, index));
    const inHand = this.#grip ? "chosen held" : "chosen";
    const pieces = this.#fleet.map((ship, index) => ({
      ship,
      known: view.names[index],
      look: `${index === this.#chosen ? inHand : ""} ${faults[index] ? "misplaced" : ""}`,
    }));
    this.#board.draw(pieces, view.own, view.names);
    const fault = faults[this.#chosen] || faults.find(Boolean);
    const how = this.#grip?.pointer === null ? HOW_BY_KEYS : HOW_BY_POINTER;
    const waiting = view.opponentReady ? ` ${them(view)} is ready.` : "";
    // The offer may have been accepted on another evening, and Ready can start the clock.
    const timed = view.rules.timer ? ` You will have ${view.rules.timer}\u00a0s a turn.` : "";
    write("#advice", this.#refusal || fault || how + timed + waiting);
    enable("#ready", !fault);
    this.#player.arrange(this.#fleet);
  }

  /** Why the ship with this index cannot lie there, or "". @param {Ship} ship @param {number} index */
  #fault(ship, index) {
    const others = this.#fleet.map((other, at) => (at === index ? null : other));
    return capital(misfit(this.#player.view.rules, ship, others)?.message ?? "");
  }

  /**
   * The chosen ship with one of its squares here, pushed back onto the grid if need be.
   * @param {[number, number]} place
   * @param {number} along
   */
  #laid([column, row], along, vertical = shapeOf(this.#ship).vertical) {
    const { length } = shapeOf(this.#ship);
    const { size } = this.#board;
    return vertical
      ? shipAt(clamp(column, size - 1), clamp(row - along, size - length), length, true)
      : shipAt(clamp(column - along, size - length), clamp(row, size - 1), length, false);
  }

  /** @param {Ship} ship */
  #put(ship) {
    this.#fleet[this.#chosen] = ship;
    this.#refusal = "";
    this.#paint();
    if (this.#grip?.pointer != null) return;
    const name = capital(this.#player.view.names[this.#chosen]?.name ?? "");
    announce(`${name}, ${ship.replace("-", " to ")}. ${this.#fault(ship, this.#chosen)}`);
  }

  /** Turns the chosen ship about one of its squares, sliding it clear if it can. @param {number} along */
  #turn(along) {
    const squares = squaresOf(this.#ship);
    const pivot = coordinates(squares[along] ?? "A1");
    const places = [...squares.keys()]
      .sort((a, b) => Math.abs(a - along) - Math.abs(b - along))
      .map((at) => this.#laid(pivot, at, !shapeOf(this.#ship).vertical));
    this.#put(places.find((ship) => !this.#fault(ship, this.#chosen)) ?? places[0] ?? this.#ship);
  }

  /** Takes the ship on this square, if there is one. @param {Square} square @param {number | null} pointer */
  #pickUp(square, pointer) {
    const covers = (/** @type {Ship} */ ship) => squaresOf(ship).includes(square);
    const index = covers(this.#ship) ? this.#chosen : this.#fleet.findLastIndex(covers);
    if (index < 0) return false;
    this.#chosen = index;
    const along = squaresOf(this.#ship).indexOf(square);
    this.#grip = { along, from: this.#ship, pointer, moved: false };
    this.#paint();
    return true;
  }

  #putBack() {
    const from = this.#grip?.from;
    this.#grip = null;
    if (from) this.#put(from);
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const square = this.#board.squareOf(event);
    if (!square || !event.isPrimary || event.button !== 0) return;
    if (this.#pickUp(square, event.pointerId)) {
      this.#board.squares.setPointerCapture(event.pointerId);
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    if (this.#grip?.pointer !== event.pointerId) return;
    const place = this.#board.under(event);
    if (squareAt(...place) !== squaresOf(this.#grip.from)[this.#grip.along]) {
      this.#grip.moved = true;
    }
    const ship = this.#laid(place, this.#grip.along);
    if (ship === this.#ship) return;
    this.#put(ship);
    this.#board.reveal(squareAt(...place));
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#grip?.pointer !== event.pointerId) return;
    const { moved, along } = this.#grip;
    this.#grip = null;
    if (moved) this.#put(this.#ship);
    else this.#turn(along);
  }

  /** Enter, a screen reader's press, or a tap that took hold of no ship. @param {MouseEvent} event */
  #click(event) {
    const square = this.#board.squareOf(event);
    if (!square) return;
    const aboard = this.#fleet.some((ship) => squaresOf(ship).includes(square));
    if (aboard ? event.detail > 0 : this.#board.zoomForThumb(event, square)) return;
    const held = this.#grip !== null && squaresOf(this.#ship).includes(square);
    this.#grip = null;
    if (held) this.#put(this.#ship);
    else if (this.#pickUp(square, null)) announce(`Picked up. ${HOW_BY_KEYS}`);
    else this.#put(this.#laid(coordinates(square), 0));
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const square = this.#board.squareOf(event);
    const step = ARROWS[event.key];
    if (!square) return;
    if (event.key === "Escape") this.#putBack();
    if (isLetter(event, "r") && (this.#grip || this.#pickUp(square, null))) {
      this.#turn(this.#grip?.along ?? 0);
    } else if (step && this.#grip) {
      const { column, row } = shapeOf(this.#ship);
      this.#put(this.#laid([column + step[0], row + step[1]], 0));
    } else {
      return;
    }
    event.preventDefault();
    this.#board.focus(squaresOf(this.#ship)[this.#grip?.along ?? 0]);
  }

  #deal() {
    this.#fleet = randomFleet(this.#player.view.rules) ?? this.#fleet;
    this.#grip = null;
    this.#refusal = "";
    this.#paint();
    announce(`A new fleet: ${this.#fleet.join(", ").replaceAll("-", " to ")}.`);
  }

  async #ready() {
    this.#grip = null;
    const problem = await this.#player.ready(this.#fleet);
    if (!problem || !this.#open) return;
    this.#refusal = problem.message;
    this.#paint();
    announce(problem.message);
  }
}

/** Release 84c2c17 kept the arrangement with the tab. @type {(view: View) => Ship[] | null} */
function earlierDraft({ match, game }) {
  try {
    const draft = JSON.parse(sessionStorage.getItem("draft") ?? "{}");
    return draft.version === 1 && draft.game === `${match} ${game}` ? draft.fleet : null;
  } catch {
    return null;
  }
}
