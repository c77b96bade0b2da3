// Which sound and which vibration go with what a player's screen has just shown.

import { play, playLanding, vibrate } from "./speaker.js";

/** @import { Event, View } from "../core/types.js" */

/** Seconds for which the chime of a turn lets the opponent's shot be heard first. */
const AFTER_A_SHOT = 0.45;
const [STRUCK, PAUSE, TURN] = [[220], [230], [40, 70, 40]];

/** Follows one player's views. A reload brings no events, and so repeats no sound. */
export class Cues {
  #phase = "";
  /** @type {"victory" | "defeat" | null} It waits for the last ship to go down. */
  #fanfare = null;

  /** @param {View} view @param {readonly Event[]} events @param {string} screen */
  give(view, events, screen) {
    const landed = events.filter((event) => event.type === "landed");
    const turn = events.some((event) => event.type === "your_turn");
    if (view.phase === "fired" && this.#phase === "your_turn") play("shot");
    this.#phase = view.phase;
    playLanding(landed.map(({ shot }) => shot));
    if (turn) play("turn", landed.length > 0 ? AFTER_A_SHOT : 0);
    const struck = landed.some(({ by, shot }) => by === "opponent" && shot.result !== "miss");
    vibrate([struck && STRUCK, struck && turn && PAUSE, turn && TURN].flatMap((one) => one || []));

    const winner = view.result?.winner;
    if (!winner) this.#fanfare = null;
    else if (events.some((event) => event.type === "game_over")) {
      this.#fanfare = winner === "you" ? "victory" : "defeat";
    }
    if (this.#fanfare && screen === "ending") {
      play(this.#fanfare);
      this.#fanfare = null;
    }
  }
}
