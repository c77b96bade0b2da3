// The page of a watcher, which is also a party's big screen. It stores nothing, and takes no lock.

import { reachHost } from "../core/browser.js";
import { needsCode } from "../core/problems.js";
import { describeRules } from "../core/rules/rules.js";
import { Watcher } from "../core/watch/watcher.js";
import { keepAwake } from "./awake.js";
import { copyOf, find, html, onPress, onSubmit, show, write } from "./dom.js";
import { Duel } from "./duel.js";
import { arrivals, champions, podium, progress, table } from "./standings.js";
import { count, minutes, told } from "./words.js";

/** @import { Standings, WatchedMatch, WatchView } from "../core/types.js" */

/** What does not fit on a big screen takes turns on it. */
const GAMES_AT_ONCE = 4;
const ROWS_AT_ONCE = 10;
const TURN_MS = 10_000;
const BIG = matchMedia("(min-aspect-ratio: 5 / 4) and (min-height: 35rem)");

/** @type {<T>(items: readonly T[], most: number, since: number) => readonly T[]} */
function inTurns(items, most, since) {
  const turns = Math.ceil(items.length / most);
  const [size, turn] = [
    Math.ceil(items.length / turns),
    Math.floor((Date.now() - since) / TURN_MS) % turns,
  ];
  return items.slice(turn * size, (turn + 1) * size);
}

/** @param {WatchView} view */
function title({ standings, matches: [match], over, link }) {
  if (standings?.stage === "over") return champions(standings);
  if (standings?.stage === "gathering") return "Come and play Battleship";
  if (standings?.stage === "ending") return "The last games";
  if (standings) return "Battleship";
  if (over) return "The match is over";
  if (match) return match.game ? `Battleship: game ${match.game}` : "Battleship";
  return link === "up" ? "Waiting for a game that may be watched" : "Battleship";
}

/** Draws a watcher's view, at most once a frame. */
export class BigScreen {
  /** @type {Map<string, Duel>} */
  #duels = new Map();
  /** @type {unknown[]} What the table was last drawn from. */
  #tabled = [];
  /** @type {string | null} */
  #invited = null;
  /** When this stage of the party began, so that each begins with the top of the table. */
  #since = 0;
  #frame = 0;
  #code;
  #watcher;

  constructor() {
    document.head.append(html("link", { rel: "stylesheet", href: "page/watching.css" }));
    find("#bar").remove();
    find("main").replaceChildren(copyOf("#watching"));
    document.title = "Watching – Battleship";
    const outside = reachHost();
    this.#code = outside.code;
    const redraw = () => {
      this.#frame ||= requestAnimationFrame(() => this.#draw(this.#watcher.view));
    };
    this.#watcher = new Watcher(outside, redraw);
    // The final table still takes turns, when the watcher has nothing more to tell.
    setInterval(redraw, 1000);
    onSubmit("#watch-code", () => {
      this.#code = /** @type {HTMLInputElement} */ (find("#watch-code input")).value;
      this.#watcher.retry(this.#code);
    });
    onPress("#watch-retry", () => this.#watcher.retry());
    keepAwake(true);
  }

  /** @param {WatchView} view */
  #draw(view) {
    const { standings, matches, problem, link, over } = view;
    this.#frame = 0;
    const screen = standings?.stage ?? "match";
    if (screen !== document.body.dataset.screen) this.#since = Date.now();
    document.body.dataset.screen = screen;
    write("#watch-title", title(view));
    const rules = standings?.rules ?? matches[0]?.rules;
    const left = standings?.stage === "playing" && standings.endsAt;
    const time = left ? `${minutes(left - Date.now())} left · ` : "";
    write("#watch-rules", rules ? time + describeRules(rules) : "");

    const askCode = needsCode(problem);
    const trouble = link === "lost" ? "Lost touch. Reconnecting…" : told(problem);
    show("#trouble", trouble !== "");
    write("#trouble-text", trouble);
    show("#watch-retry", (link === "stopped" && !askCode) || (over && !standings));
    show("#watch-code", askCode);

    const playing = !standings || standings.stage === "playing" || standings.stage === "ending";
    this.#drawGames(playing ? inTurns(matches, GAMES_AT_ONCE, this.#since) : []);
    show("#games", playing);
    show("#room", standings !== null);
    if (standings) this.#drawRoom(standings);
  }

  /** @param {readonly WatchedMatch[]} matches */
  #drawGames(matches) {
    const [games, before] = [find("#games"), this.#duels];
    this.#duels = new Map(
      matches.map((match) => [match.id, before.get(match.id) ?? new Duel(match)]),
    );
    for (const [id, { root }] of before) if (!this.#duels.has(id)) root.remove();
    for (const [id, { root }] of this.#duels) if (!before.has(id)) games.append(root);
    games.dataset.count = `${matches.length}`;
    for (const match of matches) this.#duels.get(match.id)?.draw(match);
  }

  /** @param {Standings} standings */
  #drawRoom(standings) {
    const { stage, players } = standings;
    show("#invitation", stage === "gathering" || stage === "playing");
    this.#invite();
    const rows = BIG.matches ? inTurns(players, ROWS_AT_ONCE, this.#since) : players;
    if (this.#tabled[0] === standings && this.#tabled[1] === rows[0]) return;
    this.#tabled = [standings, rows[0]];
    const here = arrivals(standings);
    const heading = html("h2", {}, `${count(here.childElementCount, "player")} here`);
    const top = stage === "over" ? podium(standings) : progress(standings);
    find("#ranking").replaceChildren(
      ...(stage === "gathering" ? [heading, here] : [top, table(standings, rows)]),
    );
  }

  /** The link is made here, with the code that let us in, so the server gives no code away. */
  async #invite() {
    const [{ origin, hostname }, code] = [location, this.#code];
    const link = `${origin}/${code ? `#code=${encodeURIComponent(code)}` : ""}`;
    if (link === this.#invited) return;
    this.#invited = link;
    write("#address", origin);
    write("#passcode", code ? `Code: ${code}` : "");
    show("#loopback", /^(localhost|127\..*|\[::1\])$/.test(hostname));
    const response = await fetch("/qr", { method: "POST", body: link }).catch(() => null);
    const picture = response?.ok && (await response.text().catch(() => ""));
    show("#qr", Boolean(picture));
    if (picture)
      find("#qr").setAttribute("src", `data:image/svg+xml,${encodeURIComponent(picture)}`);
  }
}
