// A player who takes any rules that can be played, and places and calls at random.

import { random, randomFleet } from "../../../src/battleship/web/static/core/rules/placing.js";
import { allSquares } from "../../../src/battleship/web/static/core/rules/rules.js";

/** @import { Done, Player } from "../../../src/battleship/web/static/core/types.js" */

/**
 * Gives the command that the player's view calls for, if there is one.
 * @type {(player: Player) => Done | null}
 */
export function act(player) {
  const { link, offers, phase, rules, target, toCall } = player.view;
  if (link !== "up") return null;
  if (offers.opponent && (phase === "agreeing" || phase === "over")) return player.accept();
  if (phase === "placing") return player.ready(randomFleet(rules) ?? []);
  if (!toCall) return null;
  const untried = allSquares(rules.size).filter((square) => !target.at[square]);
  const pick = () => untried.splice(random(untried.length), 1)[0];
  return player.fire(Array.from({ length: toCall }, pick));
}

/**
 * Acts on each view, one command at a time, and resolves once `isDone` holds.
 * @type {(player: Player, isDone: (view: Player["view"]) => unknown) => Promise<void>}
 */
export async function playUntil(player, isDone) {
  let wake = () => {};
  const unsubscribe = player.subscribe(() => wake());
  while (!isDone(player.view)) {
    const before = player.view;
    await act(player);
    if (player.view !== before) continue;
    await new Promise((resolve) => {
      wake = () => resolve(null);
    });
  }
  unsubscribe();
}
