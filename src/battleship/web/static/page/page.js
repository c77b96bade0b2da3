// Chooses the screen for each view, and hands the view to the parts that draw it.

import { Bar } from "./bar.js";
import { Board } from "./board.js";
import { Cues } from "./cues.js";
import { Dialogs } from "./dialogs.js";
import { announce, copyOf, find, show } from "./dom.js";
import { Ending } from "./ending.js";
import { Firing } from "./firing.js";
import { piecesOf, roster } from "./fleets.js";
import { followHosting } from "./hosting.js";
import { Lobby } from "./lobby.js";
import { Moments } from "./moments.js";
import { PastGames } from "./past.js";
import { Placing } from "./placing.js";
import { Rivals } from "./rivals.js";
import { sentence, targetHeading } from "./words.js";

/** @import { Event, Grid, Player, View } from "../core/types.js" */

/** The whole page. It knows a match only by its player's views, events and commands. */
export class Page {
  #own = new Board(find("#own"), "Your fleet");
  #target = new Board(find("#target"), "Your shots");
  #moments = new Moments(() => this.#player.view.result && this.#draw(this.#player.view, []));
  /** @type {Map<Board, Grid>} What each board shows, so that it is drawn only when that changes. */
  #drawn = new Map();
  #game = "";
  #focus = "";
  #player;
  #parts;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#parts = {
      bar: new Bar(player),
      cues: new Cues(),
      dialogs: new Dialogs(player),
      ending: new Ending(player),
      firing: new Firing(player, { you: this.#target, opponent: this.#own }),
      lobby: new Lobby(player),
      past: new PastGames(player),
      placing: new Placing(player, this.#own),
      rivals: new Rivals(player, (text, note) => this.#moments.say(text, note)),
    };
    for (const scene of document.querySelectorAll(".scene")) scene.prepend(copyOf("#scene"));
    for (const swell of document.querySelectorAll(".swell")) {
      swell.setAttribute("d", `M-1400 128q20-7 40 0${"t40 0".repeat(79)}v60h-3200z`);
    }
    for (const board of [this.#own, this.#target]) {
      board.root.addEventListener("click", (event) => this.#press(board, event));
    }
    player.subscribe((view, events) => this.#draw(view, events));
    const { ending, past } = this.#parts;
    followHosting(
      player,
      () => past.readAgain(),
      (host) => ending.noteHost(player.view, host),
    );
  }

  /** @param {View} view @param {readonly Event[]} events */
  #draw(view, events) {
    const { bar, cues, dialogs, lobby, past, rivals } = this.#parts;
    for (const said of events.map((event) => sentence(view, event))) if (said) announce(said);
    this.#moments.add(view, events);
    const inMatch = bar.draw(view);
    if (inMatch) dialogs.draw(view, events);
    else dialogs.closeAll(view);

    const screen = this.#screenFor(view, inMatch);
    const changed = screen !== document.body.dataset.screen;
    Object.assign(document.body.dataset, { screen, phase: view.phase });
    show("#lobby", screen === "lobby");
    show("#game", screen !== "lobby");
    if (changed || events.some((event) => event.type === "your_turn")) {
      this.#enlarge(screen === "placing" ? this.#own : this.#target);
    }
    if (changed) {
      find("#stage").scrollTo(0, 0);
      find("#game").classList.remove("spread");
      for (const board of [this.#own, this.#target]) board.zoom(false);
    }
    cues.give(view, events, screen);
    rivals.draw(view);
    past.draw(view, screen === "lobby");
    if (screen === "lobby") {
      // Another tab may play on before this one is back at the boards.
      this.#game = "";
      this.#moveFocus(lobby.draw(view));
    } else {
      this.#drawGame(view, events);
      const focus = { placing: "#status", battle: "#target [tabindex='0']", ending: "#headline" };
      this.#moveFocus(focus[screen]);
    }
  }

  /** @param {View} view @param {boolean} inMatch */
  #screenFor({ phase, result }, inMatch) {
    if (!inMatch || phase === "agreeing") return "lobby";
    if (phase === "placing") return "placing";
    const stillSinking = this.#moments.sinking && document.body.dataset.screen === "battle";
    return phase === "over" && result && !stillSinking ? "ending" : "battle";
  }

  /** @param {View} view @param {readonly Event[]} events */
  #drawGame(view, events) {
    const { ending, firing, placing } = this.#parts;
    const game = `${view.match} ${view.game}`;
    if (game !== this.#game) {
      this.#game = game;
      this.#drawn.clear();
      this.#own.reset(view.rules.size);
      this.#target.reset(view.rules.size);
      placing.reset();
      firing.reset(view);
    }
    this.#drawGrid(view, this.#own, view.own);
    this.#drawGrid(view, this.#target, view.target);
    for (const event of events) {
      if (event.type === "landed") (event.by === "you" ? this.#target : this.#own).land(event.shot);
    }
    firing.draw(view);
    this.#target.head(targetHeading(view));
    if (view.phase === "placing") {
      placing.draw(view);
      this.#drawn.delete(this.#own);
    }
    if (view.result) ending.draw(view, view.result);
  }

  /** @param {View} view @param {Board} board @param {Grid} grid */
  #drawGrid(view, board, grid) {
    const before = this.#drawn.get(board);
    if (before === grid) return;
    this.#drawn.set(board, grid);
    const pieces = piecesOf(view, grid).filter(({ ship }) => board.holds(ship));
    board.draw(pieces, grid, view.names);
    if (before?.afloat.length === grid.afloat.length) return;
    const named = board === this.#own || view.rules.name_hits;
    find(".roster", board.root).replaceChildren(...roster(view, grid.sunk, named));
    const lastShip = grid.afloat.length === 1 && view.rules.ships.length > 1;
    board.root.classList.toggle("last-ship", lastShip);
  }

  /** Where there is room for only one large board, this is it. @param {Board} large */
  #enlarge(large) {
    for (const board of [this.#own, this.#target]) {
      board.root.classList.toggle("large", board === large);
    }
    (large === this.#own ? this.#target : this.#own).zoom(false);
  }

  /** A small board is enlarged by a press, and the large one aimed at. @param {Board} board @param {MouseEvent} event */
  #press(board, event) {
    const square = board.squareOf(event);
    const { screen } = document.body.dataset;
    if (screen === "ending") {
      const spread = find("#game").classList.toggle("spread", square ? undefined : true);
      if (!spread) for (const each of [this.#own, this.#target]) each.zoom(false);
      board.root.scrollIntoView({ block: "center" });
    }
    if (!square || screen !== "battle") return;
    const other = board === this.#own ? this.#target : this.#own;
    const small = board.root.clientWidth < other.root.clientWidth - 2;
    this.#enlarge(board);
    if (board === this.#own || (small && event.detail > 0)) return;
    this.#parts.firing.pick(square, event);
  }

  /** Each screen takes the focus once, as what had it is gone. @param {string} selector */
  #moveFocus(selector) {
    if (selector && selector !== this.#focus) find(selector).focus({ preventScroll: true });
    this.#focus = selector;
  }
}
