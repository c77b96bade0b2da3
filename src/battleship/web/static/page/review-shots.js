// The part of a review that steps through the game: the grid as it was known before each call,
// every square's chance then, and what the call was worth.

import { allSquares } from "../core/rules/rules.js";
import { ShotGrid } from "../core/rules/shots.js";
import { gridOf } from "../core/view.js";
import { Board, clamp, drawMark } from "./board.js";
import { button, html, put, setVariables, svg } from "./dom.js";
import { piecesOf } from "./fleets.js";
import { isolated } from "./words.js";

/** @import { Review, Reviewable, Side } from "../core/types.js" */

/** As many shades of heat as review.css has. */
const SHADES = 5;
const LOWEST_BAR = 8;

/** @type {(label: string, path: string, action: () => void) => HTMLElement} */
export function iconButton(label, path, action) {
  const picture = svg(
    "svg",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: path }),
  );
  const made = button([picture], action, "icon");
  made.setAttribute("aria-label", label);
  return made;
}

/** A grid, a slider over every shot's worth, and the coach's words on one shot. */
export class ShotByShot {
  #board = new Board(html("section", { class: "waters" }), "Chances then");
  #bars = svg("svg", { preserveAspectRatio: "none", "aria-hidden": "true" });
  #slider = /** @type {HTMLInputElement} */ (
    html("input", { type: "range", min: 0, "aria-label": "Shot" })
  );
  #words = html("div", { class: "judgement", "aria-live": "polite" });
  #more = button("", () => this.#goTo(this.#next(this.#lessonHere)));
  #swap = button("", () => this.#showSide(this.#side === "you" ? "opponent" : "you"));
  /** @type {{game: Reviewable, review: Review} | null} */
  #shown = null;
  /** @type {Side} */
  #side = "you";
  #at = 0;

  constructor() {
    const stepper = html(
      "div",
      { class: "stepper" },
      iconButton("Previous shot", "m15 5-7 7 7 7", () => this.#goTo(this.#at - 1)),
      html("div", { class: "worths" }, this.#bars, this.#slider),
      iconButton("Next shot", "m9 5 7 7-7 7", () => this.#goTo(this.#at + 1)),
    );
    this.#slider.addEventListener("input", () => this.#goTo(this.#slider.valueAsNumber));
    const key =
      "Numbers are chances in %. A diamond is the best call. A bar is a shot's worth, out of 100.";
    const buttons = html("div", { class: "buttons" }, this.#more, this.#swap);
    const beside = html(
      "div",
      {},
      stepper,
      this.#words,
      buttons,
      html("p", { class: "small" }, key),
    );
    this.root = html("div", {}, this.#board.root, beside);
  }

  /** @param {Reviewable} game @param {Review} review */
  load(game, review) {
    this.#shown = { game, review };
    this.#showSide(review.shots.you.length > 0 ? "you" : "opponent");
  }

  /** Goes to the first shot that shows it. @param {number} lesson */
  showLesson(lesson) {
    this.#showSide("you");
    this.#goTo(this.#judged.findIndex((shot) => shot.lesson === lesson));
    this.#slider.focus({ preventScroll: true });
  }

  get #judged() {
    return this.#shown?.review.shots[this.#side] ?? [];
  }

  get #lessonHere() {
    return this.#judged[this.#at]?.lesson;
  }

  /** The next shot of that lesson, or with none the next weak one, going round. @param {number} [lesson] */
  #next(lesson) {
    const wanted = this.#judged.map((shot) => (lesson ? shot.lesson === lesson : !shot.sound));
    const later = wanted.indexOf(true, this.#at + 1);
    return later < 0 ? wanted.indexOf(true) : later;
  }

  /** @param {Side} side */
  #showSide(side) {
    if (!this.#shown) return;
    const { game, review } = this.#shown;
    this.#side = side;
    const { shots } = side === "you" ? game.target : game.own;
    const bars = this.#judged.map(({ worth, sound }, x) => {
      const hinted = side === "you" && review.hinted.includes(shots[x].square);
      const [height, kind] = [Math.max(LOWEST_BAR, worth), sound ? "sound" : "weak"];
      const place = { x: x + 0.1, y: 100 - height, width: 0.8, height };
      return svg("rect", { ...place, class: hinted ? "hinted" : kind });
    });
    this.#bars.setAttribute("viewBox", `0 0 ${bars.length} 100`);
    this.#bars.replaceChildren(...bars);
    this.#slider.max = `${bars.length - 1}`;
    setVariables(this.#slider, { shots: bars.length });
    put(this.#swap, side === "you" ? "Their shots" : "Your shots");
    this.#swap.hidden = review.shots[side === "you" ? "opponent" : "you"].length === 0;
    this.#board.reset(game.rules.size);
    this.#goTo(0);
  }

  /** @param {number} index */
  #goTo(index) {
    if (!this.#shown || this.#judged.length === 0) return;
    const [{ game, review }, ours] = [this.#shown, this.#side === "you"];
    this.#at = clamp(index, this.#judged.length - 1);
    const { square, result } = (ours ? game.target : game.own).shots[this.#at];
    const { worth, sound, message, lesson = 0 } = this.#judged[this.#at];
    const place = `Shot ${this.#at + 1} of ${this.#judged.length}`;
    const hinted = ours && review.hinted.includes(square);
    const [kind, grade] = hinted
      ? ["hinted", "Computer"]
      : sound
        ? ["sound", "Sound"]
        : ["weak", "Weak"];
    this.#board.head(ours ? "Your shots" : `${isolated(game.opponent)}'s shots`);
    this.#drawGrid(game);
    this.#slider.value = `${this.#at}`;
    this.#slider.setAttribute("aria-valuetext", place);
    this.#words.replaceChildren(
      html("b", {}, `${place}: ${square}, ${result}`),
      html("span", { class: `grade ${kind}` }, `${grade}: worth ${worth}`),
      html("p", {}, message),
      html("p", { class: "advice" }, review.lessons[lesson - 1]?.advice ?? ""),
    );
    put(this.#more, lesson ? "Next like this" : "Next weak shot");
    this.#more.hidden = [-1, this.#at].includes(this.#next(lesson));
  }

  /** As it was known when the call was made: in a salvo, before all of it. @param {Reviewable} game */
  #drawGrid({ rules, names, target, own }) {
    const { shots } = this.#side === "you" ? target : own;
    const call = this.#judged.findLastIndex((shot, index) => index <= this.#at && shot.chances);
    const [known, chances] = [new ShotGrid(rules), this.#judged[call]?.chances ?? []];
    // Our own grid names the ship of every hit, which the opponent may not have been told.
    for (const { ship, ...shot } of shots.slice(0, Math.max(0, call))) {
      known.mark(rules.name_hits ? { ...shot, ship } : shot);
    }
    const grid = gridOf(known, [], false);
    const pieces = piecesOf({ rules, names, target: grid }, grid);
    const [called, { best }, most] = [
      shots[this.#at],
      this.#judged[this.#at],
      Math.max(...chances),
    ];
    const notes = allSquares(rules.size).flatMap((square, index) => {
      const chance = chances[index] ?? 0;
      if (!chance && square !== called.square) return [];
      const heat = chance ? Math.ceil(SHADES * (chance / most) ** 2) : 0;
      const words = [`${chance}%`, square === best && "best", square === called.square && "called"];
      const look = html("span", {
        class: square === best ? "chance best" : "chance",
        "data-heat": heat,
      });
      look.append(square === called.square ? drawMark(called.result) : `${Math.min(99, chance)}`);
      return [/** @type {const} */ ([square, { words: words.filter(Boolean).join(", "), look }])];
    });
    this.#board.draw(pieces, grid, names, new Map(notes));
    this.#board.aim([called.square]);
    this.#board.reveal(called.square);
  }
}
