// Aiming, hints, the Fire button, and the results of each side's latest turn.

import { coordinates } from "../core/rules/rules.js";
import { drawMark } from "./board.js";
import { announce, enable, find, html, isLetter, onPress, show, write } from "./dom.js";
import { named, putNamed } from "./names.js";
import { results, them } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Player, Shot, Side, Square, View } from "../core/types.js" */

/** How many squares may be picked, out of turn too. @param {View} view */
const wanted = ({ toCall, rules, own }) =>
  toCall || (rules.turns === "salvo" ? own.afloat.length : 1);

/** Of equally near ones, the newest. @type {(squares: readonly Square[], to: Square) => Square} */
function nearest(squares, to) {
  const [x, y] = coordinates(to);
  const distances = squares
    .map(coordinates)
    .map(([column, row]) => Math.hypot(column - x, row - y));
  return squares[distances.lastIndexOf(Math.min(...distances))];
}

/** The squares that the player has picked, which go only when Fire is pressed. */
export class Firing {
  /** @type {Square[]} */
  #aimed = [];
  /** @type {Pick<View, "latest" | "opponent"> | null} */
  #reported = null;
  #refusal = "";
  /** Whether a hint is on its way. */
  #asking = false;
  #player;
  #boards;

  /** @param {Player} player @param {Record<Side, Board>} boards Where each side's shots land. */
  constructor(player, boards) {
    this.#player = player;
    this.#boards = boards;
    onPress("#fire", () => this.#fire());
    onPress("#hint", () => this.#hint());
    find("#game").addEventListener("keydown", (event) => {
      if (isLetter(event, "h") && player.view.rules.hints && !event.repeat) this.#hint();
      if (isLetter(event, "f") && player.view.first && !event.repeat) this.#fire();
    });
  }

  /** @param {View} view A game that is new to this page, though it may be half played and aimed. */
  reset(view) {
    this.#aimed = [...view.aim];
    this.#reported = null;
  }

  /** @param {View} view */
  draw(view) {
    find("#game").dataset.turns = view.rules.turns;
    this.#refusal = "";
    const over = view.ended !== null || view.result !== null;
    // Their room is kept, so that the last sinking moves nothing.
    find("#firing").style.visibility = over ? "hidden" : "";
    show("#hint", view.rules.hints);
    enable("#hint", view.phase === "your_turn");
    if (view.phase !== "your_turn") this.#showHint("");
    this.#aimAt(this.#aimed.filter((square) => !view.target.at[square] && !over));
    const { latest, opponent } = this.#reported ?? {};
    for (const side of /** @type {const} */ (["you", "opponent"])) {
      if (view.latest !== latest || view.opponent !== opponent)
        this.#report(view, side, view.latest[side]);
      if (view.result) this.#boards[side].highlight([]);
    }
    this.#reported = view;
  }

  /** @param {View} view @param {Side} side @param {readonly Shot[]} shots */
  #report(view, side, shots) {
    this.#boards[side].highlight(shots);
    const mark = drawMark(shots.some((shot) => shot.result !== "miss") ? "hit" : "miss");
    const who = html("b", {}, side === "you" ? "You" : named(view.opponent));
    const line = [mark, html("span", {}, who, " ", results(view, shots))];
    find(`#news-${side}`).replaceChildren(...(shots.length > 0 ? line : []));
  }

  /**
   * Aims at a square, or in a salvo takes it back. With no sight to spare, the nearest one moves.
   * @param {Square} square
   * @param {MouseEvent} event
   */
  pick(square, event) {
    const { view } = this.#player;
    const [earlier, salvo] = [view.target.at[square], wanted(view) > 1];
    const zoomed = this.#boards.you.zoomForThumb(event, square);
    // The tap that zooms may have slipped, and in a salvo the next would not replace it.
    if (view.ended || view.result || view.fired.length > 0 || (zoomed && salvo)) return;
    this.#refusal = earlier ? `Already tried: ${results(view, [earlier])}` : "";
    const without = (/** @type {Square} */ gone) => this.#aimed.filter((each) => each !== gone);
    // A slip onto a tried square must not leave Fire pointing at the square before it.
    if (earlier) this.#aimAt(salvo ? this.#aimed : []);
    else if (salvo && this.#aimed.includes(square)) this.#aimAt(without(square));
    else if (this.#aimed.length < wanted(view)) this.#aimAt([...this.#aimed, square]);
    else this.#aimAt([...without(nearest(this.#aimed, square)), square]);
    announce(this.#advice());
  }

  /** @param {Square[]} squares */
  #aimAt(squares) {
    const { view } = this.#player;
    this.#aimed = squares.slice(-wanted(view));
    this.#player.aim(this.#aimed);
    this.#boards.you.aim(view.fired.length > 0 ? view.fired : this.#aimed);
    putNamed(find("#aim"), this.#advice(), view.opponent);
    enable("#fire", view.phase === "your_turn" && this.#aimed.length === view.toCall);
  }

  #advice() {
    const { view } = this.#player;
    const dotted = this.#aimed.find((square) => view.target.ruledOut.includes(square));
    if (this.#refusal) return this.#refusal;
    if (view.phase === "fired") {
      const call = view.fired.length > 1 ? "salvo" : `call at ${view.fired[0]}`;
      return view.link === "up" ? "Waiting for the reply" : `Your ${call} is saved`;
    }
    const held = view.paused !== null && view.link === "up";
    if (held && this.#aimed.length < view.toCall) return "Aim to start the clock";
    if (dotted) return `No ship can be at ${dotted}`;
    const then = held ? ". Fire when ready" : "";
    if (view.toCall > 1) return `Salvo: ${this.#aimed.length} of ${view.toCall} aimed${then}`;
    if (this.#aimed.length > 0) return `Aimed at ${this.#aimed.join(", ")}${then}`;
    if (view.phase === "your_turn") return "Pick a square";
    if (view.phase === "ready" && view.link !== "up") return "Your fleet is saved";
    if (view.phase === "ready" && !view.opponentReady) return `${them(view)} is placing ships`;
    return view.phase === "their_turn" ? "You can aim already" : "";
  }

  /** Aims at the coach's square. In a salvo that is fully aimed, it takes the newest sight. */
  async #hint() {
    const { view } = this.#player;
    if (view.phase !== "your_turn") return announce("A hint is given only on your turn.");
    if (this.#asking) return;
    const kept = () => this.#aimed.slice(0, view.toCall - 1);
    this.#asking = true;
    this.#showHint("Asking the coach…");
    const hint = await this.#player.hint(kept());
    this.#asking = false;
    const now = this.#player.view;
    if (now.phase !== "your_turn" || now.target !== view.target) return;
    this.#showHint(hint.message);
    announce(hint.message);
    if ("code" in hint) return;
    this.#refusal = "";
    this.#aimAt([...new Set([...kept(), hint.square])]);
    this.#boards.you.reveal(hint.square);
  }

  /** In the place of the latest results. @param {string} text */
  #showHint(text) {
    write("#hint-text", text);
    show("#hint-text", text !== "");
  }

  async #fire() {
    const { view } = this.#player;
    if (view.phase !== "your_turn" || this.#aimed.length !== view.toCall) {
      announce(view.phase === "your_turn" ? this.#advice() : "It is not your turn.");
      return;
    }
    const problem = await this.#player.fire(this.#aimed);
    // A second press, while the first is being stored, needs no answer.
    if (!problem || problem.code === "not_now") return;
    this.#refusal = problem.message;
    this.#aimAt(this.#aimed);
    announce(problem.message);
  }
}
