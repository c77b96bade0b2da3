// A party's table, progress and podium, for a player's phone and for the big screen alike.

import { html, setVariables } from "./dom.js";
import { named } from "./names.js";
import { count, isolated } from "./words.js";

/** @import { Standing, Standings } from "../core/types.js" */

/** With this many rounds a party is a contest, and its table gives win rates. */
const RATES_FROM = 5;
const Z = 1.96;
const PRESENCE = {
  ready: "",
  playing: "playing",
  resting: "resting",
  away: "away",
  removed: "removed",
};
/** @type {Record<string, string | undefined>} */
const ENDINGS = { one: "st", two: "nd", few: "rd" };
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

/** @param {number} place */
export const ordinal = (place) => `${place}${ENDINGS[ORDINALS.select(place)] ?? "th"}`;

/** Such as "62% (52–71)". Wilson's 95% interval stays sound for few games, and for lopsided ones. */
function winRate(/** @type {Pick<Standing, "won" | "lost">} */ { won, lost }) {
  const games = won + lost;
  if (!games) return ["–"];
  const [middle, spread] = [won + Z ** 2 / 2, Z * Math.sqrt((won * lost) / games + Z ** 2 / 4)];
  const [low, high] = [-spread, spread].map((by) => (100 * (middle + by)) / (games + Z ** 2));
  const interval = html("small", {}, `(${Math.abs(low).toFixed()}–${high.toFixed()})`);
  return [`${Math.round((100 * won) / games)}% `, interval];
}

/** @type {(standings: Standings, players?: readonly Standing[]) => HTMLElement} */
export function table({ rounds, stage, you, players: all }, players = all) {
  const rates = rounds >= RATES_FROM;
  const headings = ["#", "Player", "Won", "Lost", rates ? "Win rate" : "Shots to win"];
  const rows = players.map((player) => {
    const { place, name, won, lost, sinkings, shots, cheated, presence } = player;
    const note = stage === "over" && presence !== "removed" ? "" : PRESENCE[presence];
    const who = html("th", { scope: "row" }, named(name), " ");
    if (cheated) who.append(html("small", { class: "cheat" }, `cheated ×${cheated}`), " ");
    who.append(html("small", {}, note));
    const last = rates ? winRate(player) : [sinkings ? (shots / sinkings).toFixed(1) : "–"];
    const [first, ...figures] = [place, won, lost].map((each) => html("td", {}, `${each}`));
    figures.push(html("td", {}, ...last));
    return html("tr", name === you?.name ? { "aria-current": "true" } : {}, first, who, ...figures);
  });
  const head = html("tr", {}, ...headings.map((each) => html("th", { scope: "col" }, each)));
  const label = { class: "standings", "aria-label": "Standings" };
  return html("table", label, html("thead", {}, head), html("tbody", {}, ...rows));
}

/** @param {Standings} standings */
export function progress({ played, total }) {
  const bar = html("progress", { value: played, max: Math.max(1, total) });
  return html("label", { class: "progress" }, `${played} of ${count(total, "game")} played`, bar);
}

/** Who has come, before there is anything to rank them by. @param {Standings} standings */
export function arrivals({ players }) {
  const here = players.filter(({ presence }) => presence !== "away" && presence !== "removed");
  const names = here.map(({ name }) => html("li", {}, named(name)));
  return html("ul", { class: "arrivals", "aria-label": "Who is here" }, ...names);
}

/** @param {Standings} standings */
export function champions({ players, played }) {
  if (!played) return "The party is over, with no game played";
  const first = players.filter(({ place }) => place === 1).map(({ name }) => isolated(name));
  if (first.length > 3) return `${first.length} players share the party`;
  const names = new Intl.ListFormat("en-GB").format(first);
  return `${names} ${first.length === 1 ? "wins" : "share"} the party`;
}

/** @param {Standings} standings */
export function podium({ players, played }) {
  const steps = (played ? players.slice(0, 3) : []).map(({ name, place, won }) => {
    const step = html("div", {}, html("b", {}, `${place}`), `${won} won`);
    const item = html("li", { "data-place": place }, named(name), step);
    setVariables(item, { place });
    return item;
  });
  return html("ol", { class: "podium", "aria-label": "Podium" }, ...steps);
}
