// The buttons for the ways past a problem. Which of them are on offer is the core's decision.

import { isParty } from "../core/problems.js";
import { announce, find, html, put } from "./dom.js";

/** @import { Player, View, Way } from "../core/types.js" */

/** @type {[Way, string, (player: Player) => unknown][]} The likeliest last, under the thumb. */
const BUTTONS = [
  ["leave", "Back", (player) => player.leave()],
  ["give_up", "Give up this match", (player) => player.giveUp()],
  ["copy_link", "Copy the link", copyLink],
  ["reload", "Reload", () => location.reload()],
  ["take_over", "Play here", (player) => player.takeOver()],
  ["retry", "Try again", (player) => player.retry()],
  ["join", "Join the host", (player) => player.join()],
];

async function copyLink() {
  await navigator.clipboard.writeText(location.href);
  find("#notice-more").textContent = "Copied. Paste it into another browser.";
  announce("Copied.");
}

let seatIsTaken = false;

/** Names each button that joins for what it would do. @param {boolean} party */
export function nameJoining(party, taken = seatIsTaken) {
  seatIsTaken = taken;
  const atHost = taken ? "Ask for the seat" : "Join the host";
  for (const button of document.querySelectorAll("[data-way=join]")) {
    put(button, party ? "Join the party" : atHost);
  }
}

/** A row of those buttons. */
export class WayButtons {
  #buttons;

  /** @param {string} selector @param {Player} player */
  constructor(selector, player) {
    this.#buttons = BUTTONS.map(([way, label, act]) => {
      const button = html("button", { type: "button", hidden: "", "data-way": way }, label);
      button.addEventListener("click", () => act(player));
      find(selector).append(button);
      return { way, button };
    });
  }

  /** Returns whether any is on show. @param {Pick<View, "ways" | "problem">} view */
  draw({ ways, problem }, leading = false) {
    // Once a host has left, it is hosting.js that learns who has come.
    if (problem && problem.code !== "host_left") nameJoining(isParty(problem));
    for (const { way, button } of this.#buttons) {
      button.hidden = !ways.includes(way);
      const safe = way !== "leave" && way !== "give_up";
      button.classList.toggle("primary", leading && safe && way === ways[0]);
    }
    return this.#buttons.some(({ button }) => !button.hidden);
  }
}
