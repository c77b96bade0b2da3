// A player's time between a party's games: their place, the table, and who is next.

import { describeRules } from "../core/rules/rules.js";
import { announce, find, onPress, show, write } from "./dom.js";
import { arrivals, champions, ordinal, podium, progress, table } from "./standings.js";
import { count, isolated, them, told } from "./words.js";

/** @import { PartyView, Player, Standings, View } from "../core/types.js" */

/** Our place, and our likeliest next opponent. @param {Standings | null} standings */
export function prospects(standings) {
  const you = standings?.you;
  if (!you || you.presence === "playing") return "";
  const { players, next, stage } = standings;
  const tense = stage === "over" ? "came" : "are";
  const place = `You ${tense} ${ordinal(you.place)} of ${players.length}.`;
  if (stage === "over") return place;
  if (stage === "ending") return `${place} No more games will start.`;
  return `${place} ${next ? `Next: ${isolated(next.name)}.` : "You have nobody left to play."}`;
}

/** @type {(view: View, party: PartyView, standings: Standings) => [title: string, text: string]} */
function situation(view, { ready }, standings) {
  const { stage, next, rules, clock } = standings;
  if (stage === "over") return [champions(standings), prospects(standings)];
  if (view.problem?.code === "removed") return ["You are out of the party", ""];
  if (view.phase === "agreeing")
    return [`You play ${them(view)}`, "The game starts once you are both here."];
  if (stage === "gathering") {
    const how = `Rules: ${describeRules(rules)}. Take over ${count(clock, "second")} for a move, and you forfeit the game.`;
    return [ready ? "Waiting for the party to start" : "You are sitting out", how];
  }
  if (stage === "ending" || !next)
    return ["Waiting for the others to finish", prospects(standings)];
  return [ready ? "Waiting for your next game" : "You are sitting out", prospects(standings)];
}

/** The card that stands in for the lobby's at a party. */
export class PartyCard {
  /** @type {Standings | null} */
  #drawn = null;
  #said = "";

  /** @param {Player} player */
  constructor(player) {
    onPress("#party-next", () => player.setReady(true));
    onPress("#party-rest", () => player.setReady(false));
    onPress("#party-leave", () => player.leave());
    onPress("#party-join", () => player.join());
    onPress("#party-retry", () => player.retry());
  }

  /** Returns whether it is on show. @param {View} view */
  draw(view) {
    const { party, phase, link, problem, ways } = view;
    const shown = party !== null && (phase === "between_games" || phase === "agreeing");
    show("#party", shown && party.standings !== null);
    if (!shown || !party.standings) return false;
    const { standings, ruling } = party;
    const [title, text] = situation(view, party, standings);
    write("#party-title", title);
    write("#party-text", text);
    const over = standings.stage === "over";
    const lost = link === "lost" && "Lost touch with the organiser. Nothing is lost. Reconnecting…";
    write("#party-problem", phase === "agreeing" ? "" : lost || told(problem));
    const news = ruling && ruling.reason !== "sunk" ? ruling.message : "";
    show("#party-ruling", news !== "");
    write("#party-ruling", news);
    if (news && news !== this.#said) announce(news);
    this.#said = news;

    show("#party-next", ways.includes("next_game"));
    show("#party-rest", ways.includes("sit_out"));
    show("#party-retry", ways.includes("retry"));
    show("#party-join", ways.includes("join"));
    show("#party-leave", phase !== "agreeing");
    if (standings !== this.#drawn) {
      const early = standings.stage === "gathering";
      const top = over ? podium(standings) : progress(standings);
      find("#party-table").replaceChildren(
        ...(early ? [arrivals(standings)] : [top, table(standings)]),
      );
    }
    this.#drawn = standings;
    return true;
  }
}
