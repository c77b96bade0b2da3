// After a game: who won, the verdict, each side's shooting, the record and the rematch.

import { describeRules } from "../core/rules/rules.js";
import { announce, enable, find, html, onPress, show, write } from "./dom.js";
import { explain } from "./lobby.js";
import { named } from "./names.js";
import { prospects } from "./party.js";
import { refusal, them, wins } from "./words.js";

/** @import { PartyView, Player, Result, Shot, View } from "../core/types.js" */

/** Hands the match's record to the browser as a download. @param {Player} player */
export async function saveRecord(player) {
  const record = await player.record();
  if (!record) return;
  const href = URL.createObjectURL(new Blob([record.bytes], { type: "application/octet-stream" }));
  html("a", { href, download: record.name }).click();
  // Safari asks first, and reads the file only once the player has agreed.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
  announce(`Saving ${record.name}.`);
}

/** @type {(name: string, shots: readonly Shot[], won: number) => HTMLElement} */
function tally(name, shots, won) {
  let [hits, streak, best] = [0, 0, 0];
  for (const { result } of shots) {
    streak = result === "miss" ? 0 : streak + 1;
    hits += Math.sign(streak);
    best = Math.max(best, streak);
  }
  const accuracy = shots.length > 0 ? `${Math.round((100 * hits) / shots.length)}%` : "–";
  const cells = [shots.length, accuracy, best, won].map((figure) => html("td", {}, `${figure}`));
  return html("tr", {}, html("th", { scope: "row" }, named(name)), ...cells);
}

/** @type {(view: View, result: Result) => [headline: string, byline: string]} */
function headlines(view, { winner, reason }) {
  const { series } = view;
  if (series?.winner) {
    const { you, opponent } = series.score;
    const score = `${Math.max(you, opponent)}–${Math.min(you, opponent)}`;
    const headline = series.winner === "you" ? "Champion" : "Match lost";
    return [headline, `${wins(view, series.winner)} the match ${score}`];
  }
  if (!winner) return ["No winner", ""];
  const loser = winner === "you" ? them(view) : "You";
  const bylines = {
    sunk: winner === "you" ? `You sank ${loser}'s fleet` : `${them(view)} sank your fleet`,
    resigned: `${loser} resigned`,
    cheated: `${loser} cheated`,
  };
  return [winner === "you" ? "Victory" : "Defeat", bylines[reason]];
}

/** The victory or defeat screen. */
export class Ending {
  /** @param {Player} player */
  constructor(player) {
    onPress("#save", () => saveRecord(player));
    onPress("#no-rematch", () => explain("#again-text", player.decline()));
    onPress("#again-unwatched", () => explain("#again-text", player.accept({ unwatched: true })));
    onPress("#sit-out", () => player.setReady(false));
    onPress("#next-game", () => player.setReady(true));
    onPress("#rematch", () => {
      const { opponent, you } = player.view.offers;
      if (opponent || !you) explain("#again-text", opponent ? player.accept() : player.offer());
    });
  }

  /** @param {View} view @param {Result} result */
  draw(view, result) {
    const [headline, byline] = headlines(view, result);
    write("#headline", headline);
    write("#byline", byline);
    const winner = view.series?.winner ?? result.winner;
    find("#outcome").dataset.mood = winner ? { you: "victory", opponent: "defeat" }[winner] : "";
    find("#verdict").dataset.verdict = result.verdict;
    write("#seal", result.verdict);
    write("#verdict-text", result.message);
    const { score } = view.series ?? view;
    find("#tally-rows").replaceChildren(
      tally("You", view.target.shots, score.you),
      tally(view.opponent, view.own.shots, score.opponent),
    );
    this.#drawOffers(view);
    this.#drawParty(view.party, result);
  }

  /** At a party, the next game takes the place of a rematch. @param {PartyView | null} party @param {Result} result */
  #drawParty(party, result) {
    const { standings = null, ruling } = party ?? {};
    const last = standings?.stage === "over" || standings?.stage === "ending";
    show("#rematch", party === null);
    show("#next-game", party !== null);
    show("#sit-out", party !== null && !last);
    if (!party) return;
    write("#next-game", last ? "Standings" : "Next game");
    const disputed = ruling && ruling.winner !== result.winner;
    const dispute = disputed ? `The organiser counts it otherwise: ${ruling.message} ` : "";
    write("#again-text", dispute + prospects(standings));
  }

  /** @param {View} view */
  #drawOffers(view) {
    const { opponent: theirs, you: ours } = view.offers;
    const midSeries = view.series !== null && !view.series.winner;
    const next = midSeries ? (view.series?.decider ? "the decider" : "the next game") : "a rematch";
    let text = view.declined ? refusal(view, view.declined) : "";
    if (ours) text = `Waiting for ${them(view)} to accept.`;
    if (theirs) {
      const series = theirs.bestOf && !midSeries ? `; best of ${theirs.bestOf}` : "";
      text = `${them(view)} offers ${next}: ${describeRules(theirs.rules)}${series}.`;
      if (theirs.watchers) text += " Others may watch, and read all the chat of this match.";
    }
    write("#again-text", text);
    write("#rematch", theirs ? "Accept" : midSeries ? "Next game" : "Rematch");
    enable("#rematch", view.link === "up" && (theirs !== null || ours === null));
    show("#no-rematch", theirs !== null);
    show("#again-unwatched", theirs?.watchers === true);
    show("#save", theirs === null);
  }
}
