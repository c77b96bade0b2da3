// The page of a watcher, which is also a party's big screen. It stores nothing, and takes no lock.

import { reachHost } from "../core/browser.js";
import { needsCode } from "../core/problems.js";
import { describeRules } from "../core/rules/presets.js";
import { Watcher } from "../core/watch/watcher.js";
import { keepAwake } from "./awake.js";
import { addStyles, copyOf, find, html, onPress, onSubmit, show, write } from "./dom.js";
import { Duel } from "./duel.js";
import { awaited, CLOSED, champions, countdown, paused } from "./party-words.js";
import { soundButton } from "./speaker.js";
import { arrivals, leagueTable, podium, progress, table } from "./standings.js";
import { count, minutes, told } from "./words.js";

/** @import { League, Standings, WatchedMatch, WatchView } from "../core/types.js" */

/** What does not fit on a big screen takes turns on it. */
const GAMES_AT_ONCE = 4;
const ROWS_AT_ONCE = 10;
const LEAGUE_ROWS = 5;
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
function title({ standings, matches, over, link }) {
  const [match] = matches;
  const lastGame = matches.some(({ friendly }) => !friendly);
  if (standings?.stage === "over") return lastGame ? "The last game" : champions(standings);
  if (standings?.stage === "gathering") return "Come and play Battleship";
  if (standings?.stage === "ending") return "The last games";
  if (standings) return "Battleship";
  if (over) return "The match is over";
  if (match) return match.game ? `Battleship: game ${match.game}` : "Battleship";
  return link === "up" ? "Waiting for a game that may be watched" : "Battleship";
}

/** @param {WatchView} view */
function troubleOf({ standings, problem, link, over }) {
  if (over && standings) return CLOSED;
  return link === "lost" ? "Lost touch. Reconnecting…" : told(problem);
}

/** Draws a watcher's view, at most once a frame. */
export class BigScreen {
  /** @type {Map<string, Duel>} */
  #duels = new Map();
  /** @type {Record<string, unknown[] | undefined>} What each panel was last drawn from. */
  #drawnFrom = {};
  /** @type {string | null} */
  #invited = null;
  /** When this stage of the party began, so that each begins with the top of the table. */
  #since = 0;
  #frame = 0;
  #code;
  #watcher;

  constructor() {
    for (const name of ["party", "watching"]) addStyles(`page/${name}.css`);
    find("#bar").remove();
    find("main").replaceChildren(copyOf("#watching"));
    find("#masthead").append(soundButton({ remembered: false }));
    document.title = "Watching – Battleship";
    const outside = reachHost();
    this.#code = outside.code;
    const redraw = () => {
      this.#frame ||= requestAnimationFrame(() => this.#draw(this.#watcher.view));
    };
    this.#watcher = new Watcher(outside, redraw);
    // The final table still takes turns, when the watcher has nothing more to tell.
    setInterval(redraw, 500);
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
    // Games take the middle of the screen at any stage, and the rest moves to the side.
    const screen = standings ? (matches.length ? "playing" : standings.stage) : "match";
    if (screen !== document.body.dataset.screen) this.#since = Date.now();
    document.body.dataset.screen = screen;
    write("#watch-title", title(view));
    const onlyFriendlies = matches.length > 0 && matches.every(({ friendly }) => friendly);
    const rules = onlyFriendlies ? null : (standings?.rules ?? matches[0]?.rules);
    const left = standings?.stage === "playing" && !standings.paused && standings.endsAt;
    const time = left ? `${minutes(left - Date.now())} left · ` : "";
    write("#watch-rules", rules ? time + describeRules(rules) : "");

    const askCode = needsCode(problem);
    const trouble = troubleOf(view);
    show("#trouble", trouble !== "");
    write("#trouble-text", trouble);
    show("#watch-retry", (link === "stopped" && !askCode) || over);
    write("#watch-retry", over && standings ? "Watch the next party" : "Watch again");
    show("#watch-code", askCode);

    const live = link === "up" ? standings : null;
    const holdUp = live ? (live.paused ? paused(live.paused) : awaited(live)) : "";
    show("#party-news", holdUp !== "");
    write("#hold-up", holdUp);
    write("#countdown", live && !live.paused ? countdown(live) : "");

    const playing = screen !== "gathering" && screen !== "over";
    this.#drawGames(inTurns(matches, GAMES_AT_ONCE, this.#since));
    show("#games", playing);
    show("#room", standings !== null);
    if (standings) this.#drawRoom(view, standings, playing);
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

  /** @param {WatchView} view @param {Standings} standings @param {boolean} besideGames */
  #drawRoom({ league, link, matches }, standings, besideGames) {
    const { stage, players } = standings;
    show("#invitation", link === "up" && stage !== "ending");
    this.#invite();
    const rows = this.#turnOf(players, ROWS_AT_ONCE);
    this.#fill("#ranking", [standings, rows[0], besideGames], () => {
      if (stage === "gathering") {
        const here = arrivals(standings);
        return [html("h2", {}, `${count(here.childElementCount, "player")} here`), here];
      }
      const top = stage === "over" && !besideGames ? podium(standings) : progress(standings);
      return [top, html("div", {}, ...table(standings, rows))];
    });
    const between = stage === "gathering" || (stage === "over" && matches.every((m) => m.friendly));
    const panels = between && league?.players.length ? ["#ranking", "#league"] : ["#ranking"];
    const shown = besideGames ? this.#turnOf(panels, 1) : panels;
    for (const panel of ["#ranking", "#league"]) show(panel, shown.includes(panel));
    if (league) this.#drawLeague(league, besideGames);
  }

  /** @param {League} league @param {boolean} besideGames It then has only every other turn. */
  #drawLeague(league, besideGames) {
    const { players } = league;
    const top = besideGames && BIG.matches;
    const rows = top ? players.slice(0, ROWS_AT_ONCE) : this.#turnOf(players, LEAGUE_ROWS);
    this.#fill("#league", [league, rows[0], top], () => leagueTable(league, rows));
  }

  /** @type {<T>(items: readonly T[], most: number) => readonly T[]} A small screen scrolls instead. */
  #turnOf(items, most) {
    return BIG.matches ? inTurns(items, most, this.#since) : items;
  }

  /** @type {(panel: string, from: unknown[], make: () => Node[]) => void} */
  #fill(panel, from, make) {
    if (from.every((each, index) => each === this.#drawnFrom[panel]?.[index])) return;
    this.#drawnFrom[panel] = from;
    find(panel).replaceChildren(...make());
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
