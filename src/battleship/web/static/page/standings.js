// A party's table, progress, podium and league, for a player's phone and for the big screen alike.

import { html, setVariables } from "./dom.js";
import { named } from "./names.js";
import { doing, setAside, winsOf } from "./party-words.js";
import { count } from "./words.js";

/** @import { League, Standing, Standings } from "../core/types.js" */

/** With this many rounds a party is a contest, and its table gives win rates. */
const RATES_FROM = 5;
const Z = 1.96;

/** Such as "62% (52–71)". Wilson's 95% interval stays sound for few games, and for lopsided ones. */
function winRate(/** @type {Pick<Standing, "won" | "lost">} */ { won, lost }) {
  const games = won + lost;
  if (!games) return ["–"];
  const [middle, spread] = [won + Z ** 2 / 2, Z * Math.sqrt((won * lost) / games + Z ** 2 / 4)];
  const [low, high] = [-spread, spread].map((by) => (100 * (middle + by)) / (games + Z ** 2));
  const interval = html("small", {}, `(${Math.abs(low).toFixed()}–${high.toFixed()})`);
  return [`${Math.round((100 * won) / games)}% `, interval];
}

/** @type {(label: string, headings: string[], rows: HTMLElement[]) => HTMLElement} */
function ranked(label, headings, rows) {
  const head = html("tr", {}, ...headings.map((each) => html("th", { scope: "col" }, each)));
  const attributes = { class: "standings", "aria-label": label };
  return html("table", attributes, html("thead", {}, head), html("tbody", {}, ...rows));
}

/** With its footnote. @type {(standings: Standings, players?: readonly Standing[]) => HTMLElement[]} */
export function table(standings, players = standings.players) {
  const { rounds, stage, you } = standings;
  const rates = rounds >= RATES_FROM;
  const headings = ["#", "Player", "Won", "Lost", rates ? "Win rate" : "Shots to win"];
  const rows = players.map((player) => {
    const { place, name, lost, cheated, left } = player;
    const { sinkings, shots } = player.counted ?? player;
    const note = left ? "left early" : doing(player, stage);
    const who = html("th", { scope: "row" }, named(name), " ");
    if (cheated) who.append(html("small", { class: "cheat" }, `cheated ×${cheated}`), " ");
    who.append(html("small", {}, note));
    const last = rates ? winRate(player) : [sinkings ? (shots / sinkings).toFixed(1) : "–"];
    const [first, ...figures] = [place, winsOf(player), lost].map((each) =>
      html("td", {}, `${each}`),
    );
    figures.push(html("td", {}, ...last));
    return html("tr", name === you?.name ? { "aria-current": "true" } : {}, first, who, ...figures);
  });
  return [ranked("Standings", headings, rows), html("p", { class: "small" }, setAside(standings))];
}

/** With its heading. @type {(league: League, shown: League["players"]) => HTMLElement[]} */
export function leagueTable({ players, parties }, shown) {
  const rows = shown.map((row) => {
    const place = players.findIndex(({ won, lost }) => won === row.won && lost === row.lost) + 1;
    const [first, ...figures] = [place, row.won, row.lost, row.parties].map((each) =>
      html("td", {}, `${each}`),
    );
    return html("tr", {}, first, html("th", { scope: "row" }, named(row.name)), ...figures);
  });
  const title = `The league, after ${parties} ${parties === 1 ? "party" : "parties"}`;
  return [html("h2", {}, title), ranked("League", ["#", "Player", "Won", "Lost", "Parties"], rows)];
}

/** @param {Standings} standings */
export function progress({ played, total }) {
  const bar = html("progress", { value: played, max: Math.max(1, total) });
  return html("label", { class: "progress" }, `${played} of ${count(total, "game")} played`, bar);
}

/** Who has come, before there is anything to rank them by. @param {Standings} standings */
export function arrivals({ players }) {
  const here = players.filter(({ presence }) => presence !== "away" && presence !== "removed");
  const names = here.map(({ name, against }) =>
    html("li", {}, named(name), against ? html("small", {}, " playing") : ""),
  );
  return html("ul", { class: "arrivals", "aria-label": "Who is here" }, ...names);
}

/** @param {Standings} standings */
export function podium({ players, played }) {
  const steps = (played ? players.slice(0, 3) : []).map((player, index) => {
    const { name, place } = player;
    const level = index < 2 ? 0 : players.slice(3).filter((other) => other.place === place).length;
    const step = html("div", {}, html("b", {}, `${place}`), `${winsOf(player)} won`);
    const item = html("li", { "data-place": place }, named(name), step);
    if (level) step.before(html("small", {}, `and ${level} more`));
    setVariables(item, { place });
    return item;
  });
  return html("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
}
