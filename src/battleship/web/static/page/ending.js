// After a game: who won, the verdict, each side's shooting, the review and the rematch.

import { turnsAway } from "../core/problems.js";
import { canBeReviewed, openReview } from "./advice.js";
import { announce, find, html, onPress, show, write } from "./dom.js";
import { offerRules } from "./lobby.js";
import { named } from "./names.js";
import { offerInFull, refusal, them, wins } from "./words.js";

/** @import { Done, Host, Player, Result, Shot, View } from "../core/types.js" */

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
    const headline = series.winner === "you" ? "Champion" : "Series lost";
    return [headline, `${wins(view, series.winner)} the series ${score}`];
  }
  if (!winner) return ["No winner", ""];
  const loser = winner === "you" ? them(view) : "You";
  const bylines = {
    sunk: winner === "you" ? `You sank ${loser}'s fleet` : `${them(view)} sank your fleet`,
    resigned: `${loser} resigned`,
    cheated: `${loser} cheated`,
  };
  const which = series ? `Game ${series.game}: ` : "";
  return [winner === "you" ? "Victory" : "Defeat", which + bylines[reason]];
}

/** Says why a command was refused, and leaves the offer on show. @param {Done} done */
async function explain(done) {
  const problem = await done;
  if (!problem) return;
  const said = find("#again-text").textContent ?? "";
  if (!said.startsWith(problem.message)) write("#again-text", `${problem.message} ${said}`);
  announce(problem.message);
}

/** @param {Player} player */
function offerOtherRules(player) {
  const { view } = player;
  const { role, rules, series } = view;
  // Whoever did not start that game starts the next.
  const first = (view.first === "you") === (role === "host") ? "guest" : "host";
  offerRules(player, {
    rules: { ...rules, first: view.first ? first : rules.first },
    bestOf: series?.bestOf,
  });
}

/** The victory or defeat screen. */
export class Ending {
  /** @type {Result | null} */
  #result = null;
  /** The match in which an offer of ours stood, when it could last have been answered. */
  #offeredIn = "";
  /** Whether the opponent, who had left, is hosting again. */
  #isBack = false;

  /** @param {Player} player */
  constructor(player) {
    onPress("#open-review", async () => {
      write("#review-problem", await openReview(player, player.view));
    });
    onPress("#no-rematch", () => explain(player.decline()));
    onPress("#again-unwatched", () => explain(player.accept({ unwatched: true })));
    onPress("#sit-out", () => player.setReady(false));
    onPress("#next-game", () => player.setReady(true));
    onPress("#to-lobby", () => explain(player.toLobby()));
    onPress("#other-rules", () => offerOtherRules(player));
    onPress("#rematch", () => explain(player.offer()));
    onPress("#yes-rematch", () => explain(player.accept()));
  }

  /** @param {View} view @param {Result} result */
  draw(view, result) {
    const [headline, byline] = headlines(view, result);
    if (result !== this.#result) write("#review-problem", "");
    this.#result = result;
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
    this.#drawParty(view);
  }

  /** @param {View} view @param {Host | null} host Whoever is hosting now. */
  noteHost(view, host) {
    this.#isBack = host?.isOpponent === true;
    if (view.result) this.#drawOffers(view);
  }

  /** In a tournament, the next game takes the place of a rematch. @param {View} view */
  #drawParty({ ways }) {
    const last = ways.includes("standings");
    show("#next-game", last || ways.includes("next_game"));
    show("#sit-out", ways.includes("sit_out"));
    show("#to-lobby", ways.includes("lobby"));
    write("#next-game", last ? "Standings" : "Next game");
  }

  /** @param {View} view */
  #drawOffers(view) {
    const { offers, ways, series, declined } = view;
    const { opponent: theirs, you: ours } = offers;
    let text = declined ? refusal(view, declined, " the last offer") : "";
    if (ours && view.link !== "stopped") text = offerInFull(view, ours, "you");
    if (ours && view.link === "up") text += ` Waiting for ${them(view)} to accept.`;
    if (theirs && view.link === "up") text = offerInFull(view, theirs, "opponent");
    const away = ["left", "lost"].includes(view.link) && !turnsAway(view.problem);
    const gone = away || (view.problem?.code === "host_left" && !this.#isBack);
    if (gone && canBeReviewed(view))
      text ||= `The review is in Your games, whenever ${them(view)} is hosting.`;
    if (view.link !== "stopped") this.#offeredIn = ours ? view.match : "";
    else if (this.#offeredIn === view.match && !view.inPlay)
      text = `Your offer has lapsed. ${text}`;
    write("#again-text", text);
    write("#rematch", series && !series.winner ? "Next game" : "Rematch");
    const answering = ways.includes("accept");
    show("#rematch", ways.includes("offer"));
    show("#other-rules", ways.includes("offer") || ways.includes("amend"));
    write("#other-rules", ways.includes("amend") ? "Change offer" : "Other rules");
    show("#yes-rematch", answering);
    show("#no-rematch", answering);
    show("#again-unwatched", answering && theirs?.watchers === true);
    show("#open-review", canBeReviewed(view) && !gone);
  }
}
