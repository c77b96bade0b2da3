// One grid: its sea, ships, marks and sights, and a button for each square.

import {
  allSquares,
  coordinates,
  onGrid,
  shapeOf,
  squareAt,
  squaresOf,
} from "../core/rules/rules.js";
import { copyOf, find, html, put, setVariables, svg } from "./dom.js";
import { drawShip } from "./ships.js";

/** @import { Grid, Ship, ShipName, Shot, Square } from "../core/types.js" */

/**
 * @typedef {object} Piece A ship as it is to be drawn.
 * @property {Ship} ship
 * @property {ShipName | undefined} known Which ship it is, if that is known.
 * @property {string} look Classes of board.css: wreck, surfaced, chosen, held or misplaced.
 */

/** In pixels. A thumb cannot be sure of a smaller square, so such a grid can be zoomed. */
const SMALLEST_SQUARE = 24;

/** @type {Record<string, [number, number] | undefined>} */
export const ARROWS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const clamp = (/** @type {number} */ value, /** @type {number} */ most) =>
  Math.max(0, Math.min(value, most));

/** @type {(kind: string, badge?: string) => SVGElement} */
export function drawMark(kind, badge = "") {
  const box = { class: "mark", viewBox: "-20 -20 40 40", "aria-hidden": "true" };
  const mark = svg("svg", box, svg("use", { href: `#mark-${kind}` }));
  if (badge) {
    mark.append(svg("circle", { cx: 11, cy: -11, r: 8.5 }), svg("text", { x: 11, y: -6.5 }, badge));
  }
  return mark;
}

/** @type {(className: string, square: Square) => HTMLElement} */
function over(className, square) {
  const [column, row] = coordinates(square);
  const element = html("div", { class: className });
  setVariables(element, { column, row });
  return element;
}

/** @param {Element} element */
function middleOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/** A labelled grid that is drawn by its owner, and is walked with the arrow keys. */
export class Board {
  size = 0;
  /** @type {Map<Square, HTMLElement>} */
  #buttons = new Map();
  /** @type {Map<Square, string>} All that each square shows, so that only changes are drawn. */
  #looks = new Map();
  /** @type {Map<string, SVGElement>} */
  #ships = new Map();
  /** @type {HTMLElement[]} */
  #sights = [];
  #aimed = "";
  /** The one square that Tab stops at. */
  #cursor = "A1";

  /** @param {HTMLElement} root @param {string} label */
  constructor(root, label) {
    root.append(copyOf("#waters"));
    this.root = root;
    this.squares = find(".squares", root);
    this.zoomButton = find(".zoom", root);
    this.head(label);
    this.squares.setAttribute("aria-label", label);
    this.zoomButton.setAttribute("aria-label", `Zoom in on ${label.toLowerCase()}`);
    this.zoomButton.addEventListener("click", () => this.zoom(!this.zoomed, this.#cursor));
    root.addEventListener("keydown", (event) => this.#walk(event));
    this.squares.addEventListener("focusin", (event) => this.#moveCursor(this.squareOf(event)));
    new ResizeObserver(() => this.#offerZoom()).observe(find(".board", root));
  }

  get zoomed() {
    return this.root.classList.contains("zoomed");
  }

  /** @param {string} text What stands over the grid. */
  head(text) {
    put(find("h2", this.root), text);
  }

  /** Starts a game, with an empty sea. @param {number} size */
  reset(size) {
    this.size = size;
    this.#buttons.clear();
    this.#looks.clear();
    this.#ships.clear();
    setVariables(this.root, { size });
    const rows = Array.from({ length: size }, () => html("div", { role: "row" }));
    for (const square of allSquares(size)) {
      const button = html("button", { type: "button", tabindex: -1, "data-square": square });
      this.#buttons.set(square, button);
      rows[coordinates(square)[1]]?.append(html("div", { role: "gridcell" }, button));
    }
    this.squares.replaceChildren(...rows);
    const letters = rows.map((_, column) => html("span", {}, squareAt(column, 0).charAt(0)));
    const numbers = rows.map((_, row) => html("span", {}, `${row + 1}`));
    find(".letters", this.root).replaceChildren(...letters);
    find(".numbers", this.root).replaceChildren(...numbers);
    find(".ships", this.root).replaceChildren();
    this.#moveCursor("A1");
    this.aim([]);
    this.zoom(false);
    this.#offerZoom();
  }

  /**
   * @param {readonly Piece[]} pieces
   * @param {Pick<Grid, "at" | "ruledOut">} grid
   * @param {readonly ShipName[]} names
   * @param {Map<Square, {words: string, look: Node}>} [notes] For untried squares to say and show.
   */
  draw(pieces, grid, names, notes) {
    this.#drawShips(pieces);
    const covered = new Map(
      pieces.flatMap((piece) => squaresOf(piece.ship).map((s) => [s, piece])),
    );
    const ruledOut = new Set(grid.ruledOut);
    for (const [square, button] of this.#buttons) {
      const [shot, piece] = [grid.at[square], covered.get(square)];
      const known = names[shot?.ship ?? -1] ?? piece?.known;
      const wrecked = piece?.look === "wreck";
      let [mark, badge] = [ruledOut.has(square) && !piece ? "empty" : "", ""];
      let words = mark ? "no ship can be here" : piece ? (known?.name ?? "ship") : "untried";
      if (shot) {
        mark = wrecked ? "wreck" : shot.result;
        badge = piece ? "" : `${known?.initial ?? shot.length ?? ""}`;
        const which = known?.name ?? (shot.length && `length ${shot.length}`);
        words = [wrecked ? "sunk" : shot.result, which].filter(Boolean).join(", ");
      }
      const note = notes?.get(square);
      const label = `${square}, ${note?.words ?? words}`;
      const look = [label, mark, badge, Boolean(piece)].join();
      if (!note && this.#looks.get(square) === look) continue;
      this.#looks.set(square, look);
      button.setAttribute("aria-label", label);
      button.classList.toggle("aboard", piece !== undefined);
      button.replaceChildren(...(note ? [note.look] : mark ? [drawMark(mark, badge)] : []));
    }
  }

  /** A ship that is already there keeps its element, and so glides. @param {readonly Piece[]} pieces */
  #drawShips(pieces) {
    const before = this.#ships;
    this.#ships = new Map();
    for (const { ship, known, look } of pieces) {
      const { column, row, length, vertical } = shapeOf(ship);
      const key = known?.initial ?? ship;
      const drawing = before.get(key) ?? drawShip(length, known);
      if (!before.delete(key)) find(".ships", this.root).append(drawing);
      this.#ships.set(key, drawing);
      drawing.setAttribute("class", `ship ${look}`);
      setVariables(drawing, { column, row, angle: vertical ? "90deg" : "0deg" });
    }
    for (const drawing of before.values()) drawing.remove();
  }

  /** Puts sights on these squares, and lights their labels. @param {readonly Square[]} squares */
  aim(squares) {
    if (squares.join() === this.#aimed) return;
    this.#aimed = squares.join();
    for (const sight of this.#sights) sight.remove();
    this.#sights = squares.map((square) => over("sight", square));
    for (const sight of this.#sights) sight.append(drawMark("sight"));
    this.#sights.at(-1)?.classList.add("crossed");
    find(".effects", this.root).append(...this.#sights);
    this.#flag("aria-pressed", squares);
    const [column, row] = squares.map(coordinates).at(-1) ?? [];
    for (const [labels, lit] of Object.entries({ letters: column, numbers: row })) {
      find(`.${labels}`, this.root).querySelector(".lit")?.classList.remove("lit");
      find(`.${labels}`, this.root).children[lit ?? -1]?.classList.add("lit");
    }
  }

  /** Outlines the squares of the latest turn. @param {readonly Shot[]} shots */
  highlight(shots) {
    this.#flag(
      "data-newest",
      shots.map((shot) => shot.square),
    );
  }

  /** @param {string} attribute @param {readonly Square[]} squares The only ones to have it. */
  #flag(attribute, squares) {
    for (const button of this.squares.querySelectorAll(`[${attribute}]`)) {
      button.removeAttribute(attribute);
    }
    for (const square of squares) this.#buttons.get(square)?.setAttribute(attribute, "true");
  }

  /** A splash or a burst, which clears itself away. @param {Shot} shot */
  land({ square, result }) {
    const effect = over(`impact ${result}`, square);
    for (let drop = 0; drop < 9; drop++) {
      setVariables(effect.appendChild(html("i")), { drop });
    }
    find(".effects", this.root).append(effect);
    setTimeout(() => effect.remove(), 1100);
  }

  /**
   * @param {boolean} zoomed
   * @param {Square} [square] The one to keep in view.
   * @param {{x: number, y: number}} [spot] Where on the screen it goes, if not the grid's middle.
   */
  zoom(zoomed, square, spot) {
    this.root.classList.toggle("zoomed", zoomed);
    this.zoomButton.setAttribute("aria-pressed", `${zoomed}`);
    const button = this.#buttons.get(square ?? "");
    if (!zoomed || !button) return;
    const window = find(".board", this.root);
    const [from, to] = [middleOf(button), spot ?? middleOf(window)];
    window.scrollBy(from.x - to.x, from.y - to.y);
  }

  #offerZoom() {
    const fine = find(".board", this.root).clientWidth / (this.size + 0.6) < SMALLEST_SQUARE;
    this.zoomButton.hidden = !fine;
    if (!fine) this.zoom(false);
  }

  /**
   * Zooms in on a tap that a thumb could not have been sure of, and returns whether it did.
   * The square stays under the thumb.
   * @param {MouseEvent} event
   * @param {Square} square
   */
  zoomForThumb(event, square) {
    const byThumb = event.detail > 0 && matchMedia("(any-pointer: coarse)").matches;
    if (!byThumb || this.zoomButton.hidden || this.zoomed) return false;
    this.zoom(true, square, { x: event.clientX, y: event.clientY });
    return true;
  }

  /** The square on which an event happened. @param {Event} event */
  squareOf({ target }) {
    return target instanceof Element ? target.closest("button")?.dataset.square : undefined;
  }

  /** The column and row nearest to a pointer. @param {PointerEvent} event @returns {[number, number]} */
  under({ clientX, clientY }) {
    const { left, top, width } = this.squares.getBoundingClientRect();
    const along = (/** @type {number} */ offset) =>
      clamp(Math.floor((offset / width) * this.size), this.size - 1);
    return [along(clientX - left), along(clientY - top)];
  }

  /** @param {Square} square */
  focus(square = this.#cursor) {
    this.#buttons.get(square)?.focus({ preventScroll: true });
    this.reveal(square);
  }

  /** Scrolls a zoomed grid as far as this square. @param {Square} square */
  reveal(square) {
    if (!this.zoomed) return;
    this.#buttons.get(square)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {Square | undefined} square */
  #moveCursor(square) {
    if (!square) return;
    this.#buttons.get(this.#cursor)?.setAttribute("tabindex", "-1");
    this.#buttons.get(square)?.setAttribute("tabindex", "0");
    this.#cursor = square;
  }

  /** @param {KeyboardEvent} event */
  #walk(event) {
    const far = { Home: [-this.size, 0], End: [this.size, 0] }[event.key];
    const [right, down] = ARROWS[event.key] ?? far ?? [];
    if (right === undefined || down === undefined) return;
    if (event.defaultPrevented || event.altKey || !this.squareOf(event)) return;
    event.preventDefault();
    const [column, row] = coordinates(this.#cursor);
    this.focus(squareAt(clamp(column + right, this.size - 1), clamp(row + down, this.size - 1)));
  }

  /** Whether a ship can be drawn here: a cheat's may lie off the grid. @param {Ship} ship */
  holds(ship) {
    return squaresOf(ship).every((square) => onGrid(square, this.size));
  }
}
