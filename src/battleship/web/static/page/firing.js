// Aiming, the Fire button, and the results of each side's latest turn.

import { drawMark } from "./board.js";
import { announce, enable, find, html, isLetter, onPress, write } from "./dom.js";
import { results, them } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Event, Player, Shot, Side, Square, View } from "../core/types.js" */

/** The squares that the player has picked, which go only when Fire is pressed. */
export class Firing {
  /** @type {Square[]} */
  #aimed = [];
  /** How many may be picked. Out of turn, it is as many as last time. */
  #wanted = 1;
  #refusal = "";
  #player;
  #boards;

  /** @param {Player} player @param {Record<Side, Board>} boards Where each side's shots land. */
  constructor(player, boards) {
    this.#player = player;
    this.#boards = boards;
    onPress("#fire", () => this.#fire());
    find("#game").addEventListener("keydown", (event) => {
      if (isLetter(event, "f") && player.view.first && !event.repeat) this.#fire();
    });
  }

  /** @param {View} view A game that is new to this page, though it may be half played. */
  reset(view) {
    this.#aimed = [];
    this.#wanted = 1;
    this.#report(view, "you", view.target.shots.slice(-1));
    this.#report(view, "opponent", view.own.shots.slice(-1));
  }

  /** @param {View} view @param {readonly Event[]} events */
  draw(view, events) {
    this.#wanted = view.toCall || this.#wanted;
    this.#refusal = "";
    this.#aimAt(this.#aimed.filter((square) => !view.target.at[square] && !view.result));
    for (const side of /** @type {const} */ (["you", "opponent"])) {
      const shots = events.flatMap((e) => (e.type === "landed" && e.by === side ? [e.shot] : []));
      if (shots.length > 0) this.#report(view, side, shots);
      if (view.result) this.#boards[side].highlight([]);
    }
  }

  /** @param {View} view @param {Side} side @param {readonly Shot[]} shots */
  #report(view, side, shots) {
    this.#boards[side].highlight(shots);
    const mark = drawMark(shots.some((shot) => shot.result !== "miss") ? "hit" : "miss");
    const who = html("b", {}, side === "you" ? "You" : them(view));
    const line = [mark, html("span", {}, who, " ", results(view, shots))];
    find(`#news-${side}`).replaceChildren(...(shots.length > 0 ? line : []));
  }

  /** Aims at a square, or in a salvo takes it back. @param {Square} square */
  pick(square) {
    const { view } = this.#player;
    const earlier = view.target.at[square];
    if (view.result || view.fired.length > 0) return;
    this.#refusal = earlier ? `Already tried: ${results(view, [earlier])}` : "";
    const others = this.#aimed.filter((each) => each !== square);
    const takenBack = this.#wanted > 1 && others.length < this.#aimed.length;
    // A slip onto a tried square must not leave Fire pointing at the square before it.
    if (earlier) this.#aimAt(this.#wanted > 1 ? others : []);
    else this.#aimAt(takenBack ? others : [...others, square]);
    announce(this.#advice());
  }

  /** @param {Square[]} squares */
  #aimAt(squares) {
    const { view } = this.#player;
    this.#aimed = squares.slice(-this.#wanted);
    this.#player.aim(this.#aimed);
    this.#boards.you.aim(view.fired.length > 0 ? view.fired : this.#aimed);
    write("#aim", this.#advice());
    enable("#fire", view.phase === "your_turn" && this.#aimed.length === view.toCall);
  }

  #advice() {
    const { view } = this.#player;
    const dotted = this.#aimed.find((square) => view.target.ruledOut.includes(square));
    if (this.#refusal) return this.#refusal;
    if (view.phase === "fired") return "Waiting for the reply";
    if (dotted) return `No ship can be at ${dotted}`;
    if (view.toCall > 1) return `Salvo: ${this.#aimed.length} of ${view.toCall} aimed`;
    if (this.#aimed.length > 0) return `Aimed at ${this.#aimed.join(", ")}`;
    if (view.phase === "your_turn") return "Pick a square";
    if (view.phase === "ready") return `${them(view)} is placing ships`;
    return view.phase === "their_turn" ? "You can aim already" : "";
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
