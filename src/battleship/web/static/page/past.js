// Your games: those that this browser has stored, each with its verdict, fleets, review and record.

import { ASK_TO_KEEP } from "../core/problems.js";
import { describeRules } from "../core/rules/presets.js";
import { canBeReviewed, openReview } from "./advice.js";
import { Board } from "./board.js";
import { bubbles } from "./bubbles.js";
import { announce, find, html, onPress, show, write } from "./dom.js";
import { piecesOf } from "./fleets.js";
import { dated, isolated, keyed, matchThere, targetHeading } from "./words.js";

/** @import { PastGame, Player, View } from "../core/types.js" */

const ON_FIRST_SCREEN = 3;
const AT_A_TIME = 30;
const STATES = {
  over: "Over",
  ended: "Awaiting the verdict",
  unfinished: "Unfinished",
  given_up: "Given up",
  undecided: "Undecided",
  unplayed: "Chat",
};

/** Hands a match's record to the browser as a download. @param {Player} player @param {string} [match] */
export async function saveRecord(player, match) {
  const record = await player.record(match);
  if (!record) return;
  const href = URL.createObjectURL(new Blob([record.bytes], { type: "application/octet-stream" }));
  html("a", { href, download: record.name }).click();
  // Safari asks first, and reads the file only once the player has agreed.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
  announce(`Saving ${record.name}.`);
}

/** Whether it is the game on the screen, and is going on. @type {(game: PastGame, view: View) => boolean} */
const isInPlay = (game, { match, game: number, link, ways }) =>
  game.match === match && game.game === number && link === "up" && ways.includes("resign");

/** @type {(game: PastGame, view: View) => string} */
function headline(game, view) {
  if (isInPlay(game, view)) return "In play";
  return game.series === "unfinished" ? "Unfinished series" : outcome(game);
}

/** @param {PastGame} game */
function outcome({ result, state, forfeit }) {
  if (forfeit) return forfeit.winner === "you" ? "Won by forfeit" : "Lost by forfeit";
  if (!result) return STATES[state];
  return result.winner ? { you: "Victory", opponent: "Defeat" }[result.winner] : "No winner";
}

/** @param {PastGame} game */
const withWhom = ({ state, opponent, fingerprint, nowCalled }) =>
  `${state === "given_up" || state === "unplayed" ? "with" : "against"} ${keyed(opponent, fingerprint)}` +
  (nowCalled ? `, now ${isolated(nowCalled)}` : "");

/** @param {PastGame} game */
function occasion({ when, game, nth, place, state }) {
  const date = dated(when);
  if (nth) return `${date}, party game ${nth}`;
  if (state === "undecided") return `${date}, at a party`;
  if (place) return `${date}, game ${place.game} of a best of ${place.bestOf}`;
  return game > 1 ? `${date}, rematch` : date;
}

/** Whether this opponent is hosting now, and will not resume. @type {(view: View, opponent: string) => boolean} */
const isHeldBack = ({ earlier, phase, party }, opponent) =>
  earlier?.fate === "kept" &&
  earlier.opponent === opponent &&
  !party &&
  (phase === "agreeing" || phase === "code");

/** A few on the first screen, and a dialog with all of them. */
export class PastGames {
  /** @type {HTMLDialogElement} */
  #dialog = find("#past");
  /** @type {Record<"own" | "target", Board> | null} They are made when they are first wanted. */
  #boards = null;
  #wanted = AT_A_TIME;
  /** @type {PastGame | null} The one that is open. */
  #game = null;
  /** Whether going back from it leads to the whole list, or to the first screen. */
  #cameFromList = false;
  /** The screen for which the store was last read. */
  #readFor = "";
  /** All in a view that can change what is said of a stored game. */
  #situation = "";
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    find(".close", this.#dialog).addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("cancel", (event) => {
      if (!this.#cameFromList || find("#past-one").hidden) return;
      event.preventDefault();
      this.#list(this.#wanted);
    });
    for (const place of ["lobby", "trouble", "menu"]) {
      onPress(`#${place}-past`, () => this.#list(AT_A_TIME));
    }
    onPress("#past-more", () => this.#list(this.#wanted + AT_A_TIME));
    onPress("#past-back", () => this.#list(this.#wanted));
    onPress("#past-save", () => saveRecord(player, this.#game?.match));
    onPress("#past-resume", () => {
      this.#dialog.close();
      if (this.#game) player.carryOn(this.#game.match);
    });
    onPress("#past-review", async () => {
      if (this.#game) write("#past-problem", await openReview(player, this.#game));
    });
  }

  /** @param {View} view @param {boolean} inLobby */
  async draw({ phase, match, ways, party, earlier, result, link }, inLobby) {
    const situation = `${match} ${phase} ${link} ${result?.verdict} ${earlier?.fate}`;
    if (situation !== this.#situation && this.#dialog.open) this.#refresh();
    this.#situation = situation;
    // It stays out of the way of a game that is starting, unless that replaces another.
    const busy = phase === "agreeing" && (party || !earlier || link !== "up");
    const offered = inLobby && ways.includes("games") && !busy;
    const screen = offered ? `${phase} ${match}` : "";
    if (screen === this.#readFor) return;
    this.#readFor = screen;
    // The dialog says so if the store cannot be read, so its button stays.
    const games = offered ? await this.#player.leadingGames(ON_FIRST_SCREEN).catch(() => null) : [];
    if (screen !== this.#readFor) return;
    show("#recent", games?.length !== 0);
    const isForm = phase === "name" || phase === "code";
    find("#recent-list").replaceChildren(...this.#rows((isForm && games) || []));
  }

  /** For when a stored game has changed, and the view has not. */
  readAgain() {
    this.#situation = this.#readFor = "stale";
    this.draw(this.#player.view, !find("#lobby").hidden);
  }

  /** @param {readonly PastGame[]} games */
  #rows(games) {
    return games.map((game) => {
      const state = html("b", {}, headline(game, this.#player.view));
      const what = html("span", {}, state, ` ${withWhom(game)}`);
      const goesOn = game.series === "unfinished";
      const won = goesOn ? `${outcome(game).toLowerCase()}, ` : "";
      const series = game.series && !goesOn ? ` · series ${STATES[game.series].toLowerCase()}` : "";
      const verdict = game.result ? ` · ${won}${game.result.verdict}${series}` : "";
      const words = game.chat.length ? "chat" : game.draft && "unsent chat";
      const chat = words && game.state !== "unplayed" ? ` · with ${words}` : "";
      const { size } = game.rules;
      const grid = game.state === "unplayed" ? "" : ` · ${size}\u00a0by\u00a0${size}`;
      const when = html("span", { class: "small" }, ` ${occasion(game)}${grid}${verdict}${chat}`);
      const button = html("button", { type: "button" }, what, when);
      button.addEventListener("click", () => {
        this.#cameFromList = this.#dialog.open;
        this.#show(game);
      });
      return html("li", {}, button);
    });
  }

  /** The match behind the dialog may have ended, or been given up, since it was opened. */
  async #refresh() {
    await this.#player.stored();
    const games = await this.#fillList(this.#wanted);
    const { match, game } = this.#game ?? {};
    const now = games?.find((each) => each.match === match && each.game === game);
    if (now && this.#dialog.open && !find("#past-one").hidden) this.#show(now);
  }

  /** @param {number} most */
  async #list(most) {
    await this.#fillList(most);
    this.#open("Your games", "#past-all");
  }

  /** @param {number} most */
  async #fillList(most) {
    this.#wanted = most;
    const games = await this.#player.games(most + 1).catch(() => null);
    const none = games
      ? "You have played no game at this address."
      : "They cannot be read just now. Reload the page.";
    write("#past-none", games?.length ? "Each is dated by when it was last played." : none);
    find("#past-list").replaceChildren(...this.#rows(games?.slice(0, most) ?? []));
    show("#past-more", games !== null && games.length > most);
    return games;
  }

  /** @param {PastGame} game */
  #show(game) {
    const [{ rules, names, result }, { view }] = [game, this.#player];
    const message = isInPlay(game, view) ? "You are playing it now." : game.message;
    this.#game = game;
    show("#past-review", canBeReviewed(game));
    const outlook = game.series ?? game.state;
    const unfinished = ["unfinished", "ended"].includes(outlook);
    const { phase, match, ways, party, inPlay } = view;
    const another = unfinished && game.match !== match && ways.includes("games");
    const isDone = phase === "over" && !inPlay && !party;
    const free = isDone || ["name", "code", "connecting"].includes(phase);
    show("#past-resume", another && free);
    if (another || canBeReviewed(game)) this.#checkWithHost(game, another && free);
    const heldBack = another && isHeldBack(view, game.nowCalled ?? game.opponent);
    let advice = heldBack ? ` They have started afresh, so ${ASK_TO_KEEP}.` : "";
    const isAwaited = unfinished && game.match === match && ["lost", "left"].includes(view.link);
    if (isAwaited) advice = " This page is already waiting for that.";
    const unsent = game.draft
      ? [{ by: /** @type {const} */ ("you"), text: `A draft, not sent: ${game.draft}` }]
      : [];
    find("#past-chat").replaceChildren(...bubbles([...game.chat, ...unsent], game.opponent));
    show("#past-boards", game.state !== "unplayed");
    write("#past-problem", "");
    write("#past-when", `${occasion(game)} · ${describeRules(rules)}`);
    find("#past-verdict").dataset.verdict = result?.verdict ?? "";
    write("#past-verdict", message + advice);
    this.#open(`${headline(game, view)} ${withWhom(game)}`, "#past-one");
    this.#boards ??= {
      own: new Board(find("#past-own"), "Your fleet"),
      target: new Board(find("#past-target"), "Your shots"),
    };
    this.#boards.target.head(targetHeading(game));
    for (const side of /** @type {const} */ (["own", "target"])) {
      const board = this.#boards[side];
      board.reset(rules.size);
      const pieces = piecesOf(game, game[side]).filter(({ ship }) => board.holds(ship));
      board.draw(pieces, game[side], names);
    }
  }

  /** Nothing is offered that whoever is hosting now rules out. @param {PastGame} game @param {boolean} isOpen */
  async #checkWithHost(game, isOpen) {
    const host = game.hostKey && (await this.#player.host());
    if (!host || game !== this.#game) return;
    const called = game.nowCalled ?? game.opponent;
    const isNamesake = host.name === called && !game.fingerprint;
    const name = isNamesake
      ? `the ${isolated(called)} whom you played`
      : keyed(called, game.fingerprint);
    if (host.key !== game.hostKey) {
      show("#past-review", false);
      const only = canBeReviewed(game) ? `Only ${name} can review this game.` : "";
      const waits = isOpen ? `Carry on waits until ${name} is back.` : "";
      const other = host.name === called ? `A different ${isolated(host.name)}` : "Another host";
      write("#past-problem", `${other} is here now. ${only || waits}`);
    } else if (isOpen && host.match && !host.against) {
      show("#past-resume", host.match !== "gone");
      write("#past-verdict", `${game.ending} ${matchThere(host, "Press Carry on")}`);
    }
  }

  /** @param {string} title @param {string} part */
  #open(title, part) {
    write("#past-title", title);
    for (const each of ["#past-all", "#past-one"]) show(each, each === part);
    /** @type {HTMLDialogElement} */ (find("#menu")).close();
    if (!this.#dialog.open) this.#dialog.showModal();
    find("#past-title").focus();
  }
}
