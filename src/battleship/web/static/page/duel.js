// One watched match: both grids, whose turn it is, the clocks, the chat and the verdict.

import { ROLES, shipNames } from "../core/rules/rules.js";
import { Board } from "./board.js";
import { find, html, put } from "./dom.js";
import { piecesOf, roster } from "./fleets.js";
import { putNamed } from "./names.js";
import { play, playLanding } from "./speaker.js";
import { isolated, minutes } from "./words.js";

/** @import { Grid, Role, WatchedMatch } from "../core/types.js" */

const CHAT_LINES = 50;
const URGENT_MS = 15_000;
const TICKING_MS = 5_000;
/** Seconds for which a win lets the last ship be heard going down. */
const AFTER_A_SINKING = 1;
/** More shots than this at once are a watcher catching up, and make no splash. */
const MOST_SPLASHES = 5;

/** @param {WatchedMatch} match */
function commentary({ players, grids, placing, caller, result, ruling, away }) {
  const name = (/** @type {Role} */ role) => isolated(players[role]);
  if (result && ruling && result.verdict !== "unverified" && result.winner !== ruling.winner) {
    return `${result.message} The organiser counts it otherwise: ${ruling.message}`;
  }
  if (ruling && (ruling.reason === "forfeit" || !result)) return ruling.message;
  if (result) return result.message;
  if (away.length && caller && !away.includes(caller))
    return `${name(away[0])} is away; ${name(caller)} to call`;
  if (away.length) return away.length > 1 ? "Both are away" : `${name(away[0])} is away`;
  if (!grids) return "Agreeing on the rules";
  if (placing.length > 1) return "Both are placing their fleets";
  if (placing.length > 0) return `${name(placing[0])} is placing ships`;
  if (caller) return `${name(caller)} to call`;
  return ROLES.some((role) => grids[role].shots.length) ? "Checking the fleets" : "";
}

/** The element that shows one match, for as long as it is on the screen. */
export class Duel {
  #status = html("p", { class: "commentary" });
  #chat = html("div", { class: "talk", role: "log", "aria-label": "Chat", tabindex: 0 });
  /** @type {Partial<Record<Role, Grid>>} */
  #drawn = {};
  #game = -1;
  #lines = 0;
  #sides;

  /** @param {WatchedMatch} match */
  constructor({ players }) {
    this.#sides = ROLES.map((role) => {
      const board = new Board(html("section", { class: "waters" }), `${players[role]}'s fleet`);
      const [name, clock] = [
        find("h2", board.root),
        html("span", { class: "clock", role: "timer" }),
      ];
      name.after(clock);
      return { role, board, name, clock };
    });
    const boards = html("div", { class: "pair" }, ...this.#sides.map(({ board }) => board.root));
    this.root = html("article", { class: "duel" }, boards, this.#status, this.#chat);
  }

  /** @param {WatchedMatch} match */
  draw(match) {
    const { players, rules, grids, clocks, chat, score, result, ruling, caller } = match;
    put(this.#status, (match.friendly ? "Friendly match · " : "") + commentary(match));
    const undecided = match.game === this.#game && !this.root.classList.contains("decided");
    if (undecided && (result ?? ruling)?.winner) play("victory", AFTER_A_SINKING);
    this.root.classList.toggle("decided", Boolean(result || ruling));
    for (const { role, board, name, clock } of this.#sides) {
      const wins = match.game > 1 ? ` · ${score[role]}` : "";
      putNamed(name, isolated(players[role]) + wins, players[role]);
      const left = (clocks[role] ?? Number.POSITIVE_INFINITY) - Date.now();
      const time = Number.isFinite(left) ? minutes(left) : "";
      if (time !== clock.textContent && left > 0 && left <= TICKING_MS) play("tick");
      put(clock, time);
      clock.classList.toggle("urgent", left <= URGENT_MS);
      board.root.classList.toggle("calling", caller === role);
      board.root.classList.toggle("winner", (result ?? ruling)?.winner === role);
      if (match.game !== this.#game) board.reset(rules?.size ?? 0);
      if (!rules || !grids || grids[role] === this.#drawn[role]) continue;
      const [grid, names] = [grids[role], shipNames(rules.ships)];
      const pieces = piecesOf({ rules, names, target: grid }, grid);
      board.draw(
        pieces.filter(({ ship }) => board.holds(ship)),
        grid,
        names,
      );
      find(".roster", board.root).replaceChildren(
        ...roster({ rules, names }, grid.sunk, rules.name_hits === true),
      );
      const fresh = grid.shots.slice(this.#drawn[role]?.shots.length ?? grid.shots.length);
      if (fresh.length <= MOST_SPLASHES) {
        for (const shot of fresh) board.land(shot);
        playLanding(fresh);
      }
      board.highlight(result ? [] : grid.shots.slice(-1));
      this.#drawn[role] = grid;
    }
    this.#game = match.game;

    for (const { role, text } of chat.slice(this.#lines).slice(-CHAT_LINES)) {
      const who = html("b", {}, `${isolated(players[role])}: `);
      this.#chat.append(html("p", {}, who, html("bdi", {}, text)));
      if (this.#chat.childElementCount > CHAT_LINES) this.#chat.firstElementChild?.remove();
      this.#chat.scrollTop = this.#chat.scrollHeight;
    }
    this.#lines = chat.length;
  }
}
