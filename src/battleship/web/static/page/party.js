// A player's screens at a party: the card between matches, and the party's news over every screen.
// It is fetched only for a party, and draws after the rest of the page.

import { Challenges } from "./challenges.js";
import { announce, button, find, html, put, show, write } from "./dom.js";
import { isBetweenMatches } from "./lobby.js";
import * as words from "./party-words.js";
import { arrivals, podium, progress, table } from "./standings.js";
import { isolated, SUSPENDED, them, told } from "./words.js";

/** @import { PartyView, Player, Standings, View, Way } from "../core/types.js" */

const TICK_MS = 250;
const REJOIN = "Join the next party";

/** @type {(view: View, party: PartyView, standings: Standings) => [title: string, text: string]} */
function situation(view, { wish, suspended }, standings) {
  const { stage, next, you } = standings;
  const prospects = words.prospects(standings);
  if (view.problem?.code === "removed") return ["You are out of the party", ""];
  if (view.phase === "agreeing")
    return [`You play ${them(view)}`, "The game starts once you are both here."];
  if (stage === "over") return [words.champions(standings), prospects];
  if (suspended || view.link === "stopped") return ["The party has stopped", ""];
  if (you?.presence === "playing") return ["Finding your game", ""];
  if (stage === "gathering") {
    if (wish === "resting") return ["You are sitting out of the tournament", ""];
    return [you?.free ? "You are in!" : "Waiting for the party to start", ""];
  }
  if (!next) return ["Waiting for the tournament to end", prospects];
  const titles = {
    ready: "Waiting for your next game",
    resting: "You are sitting out",
    undecided: "Ready for your next game?",
  };
  return [titles[wish], prospects];
}

/** @param {View} view */
function trouble({ link, problem, party }) {
  if (link === "none") return words.CLOSED;
  if (link !== "lost" || (problem && problem.code !== "unreachable")) return told(problem);
  if (party?.suspended) return SUSPENDED;
  if (party?.standings?.stage === "over") return "Lost touch with the organiser. Reconnecting…";
  return "Lost touch with the organiser. Nothing is lost. Reconnecting…";
}

/** The party's news for this screen. During a game it is only what bears on that game. @type {(view: View, party: PartyView) => string[]} */
function newsFor(view, { ruling, notices, paused, opponentIsAway, match }) {
  if (view.problem?.code === "removed" || (view.link !== "up" && view.ways.includes("resign"))) {
    return [];
  }
  const atLeisure = !view.ways.includes("resign") && view.phase !== "auditing";
  const hasVerdict = ruling?.match === view.match;
  const stale = ruling?.match !== view.match && view.match !== "" && ruling?.reason !== "forfeit";
  const then = match?.friendly ? "the match waits" : "forfeits if their clock runs out";
  return [
    ruling && !hasVerdict && !stale ? words.ruled(ruling) : "",
    ...(atLeisure ? notices : []),
    view.link === "none" && view.result ? words.CLOSED : "",
    paused && (atLeisure || !match?.friendly) ? words.paused(paused) : "",
    opponentIsAway && !paused ? `${them(view)} is away, and ${then}.` : "",
  ];
}

/** What follows a game, under its verdict. @type {(view: View, party: PartyView) => string} */
function afterwards({ result, match: id }, { match, ruling, standings }) {
  if (!result || !standings) return "";
  if (match?.friendly) {
    return standings.next
      ? "The tournament has games for you. Go back to the lobby to play them."
      : "";
  }
  const disputed = ruling?.match === id && ruling.winner !== result.winner;
  const dispute = disputed ? `The organiser counts it otherwise: ${ruling.message} ` : "";
  return dispute + words.prospects(standings);
}

/** Everything that only a party has, on a player's page. */
export class PartyScreens {
  #lines = html("div");
  #countdown = html("p", { role: "timer" });
  #afterwards = html("p", { id: "again-party" });
  #terms = html("p", { class: "small" });
  #problem = html("p", { class: "warning", role: "status" });
  #table = html("div", { id: "party-table" });
  #footnote = html("p", { class: "small" });
  /** @type {Standings | null} */
  #tabled = null;
  /** @type {string[]} */
  #said = [];
  #match = "";
  #tick = 0;
  #giveUpWaiting;
  #rejoin;
  #challenges;
  #buttons;
  #leave;

  /** @param {Player} player */
  constructor(player) {
    this.#challenges = new Challenges(player);
    this.#leave = button("Leave", () => player.leave());
    this.#giveUpWaiting = button("Back to the lobby", () => player.toLobby());
    this.#rejoin = button(REJOIN, () => player.retry());
    /** @type {[Way, HTMLElement][]} */
    const buttons = [
      ["sit_out", button("Sit out", () => player.setReady(false))],
      ["lobby", button("Back to the lobby", () => player.toLobby())],
      ["reload", button("Reload", () => location.reload(), "primary")],
      ["next_game", button("Next game", () => player.setReady(true), "primary")],
      ["retry", button("Try again", () => player.retry(), "primary")],
    ];
    this.#buttons = new Map(buttons);
    const news = {
      id: "party-news",
      role: "region",
      "aria-label": "News",
      tabindex: 0,
      hidden: "",
    };
    find("#stage").before(
      html("div", news, this.#lines, this.#countdown, this.#giveUpWaiting, this.#rejoin),
    );
    find("#again-text").after(this.#afterwards);
    find("#party").append(
      this.#problem,
      this.#challenges.root,
      this.#terms,
      html("div", { class: "buttons" }, this.#leave, ...this.#buttons.values()),
      this.#table,
      this.#footnote,
    );
    player.subscribe((view) => this.#draw(view));
  }

  /** @param {View} view */
  #draw(view) {
    const { party, match } = view;
    // A match must not begin unseen, behind whatever the player was reading.
    if (party && match && match !== this.#match) {
      for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    }
    this.#match = match;
    put(this.#afterwards, party ? afterwards(view, party) : "");
    this.#drawNews(view);
    this.#challenges.draw(view);
    if (party?.standings && isBetweenMatches(view)) this.#drawCard(view, party, party.standings);
  }

  /** @param {View} view */
  #drawNews(view) {
    const { party, ways, link } = view;
    const waiting = link === "up" && !ways.includes("resign") && !party?.paused && party?.standings;
    const awaited = waiting ? words.awaited(waiting) : "";
    const lines = [...(party ? newsFor(view, party) : []), awaited].filter(Boolean);
    for (const line of lines) if (!this.#said.includes(line)) announce(line);
    if (`${lines}` !== `${this.#said}`) {
      this.#lines.replaceChildren(...lines.map((line) => html("p", {}, line)));
    }
    this.#said = lines;
    show("#party-news", lines.length > 0);
    this.#giveUpWaiting.hidden = !(ways.includes("lobby") && ways.includes("resign"));
    this.#rejoin.hidden = !(link === "none" && view.result);
    const countdown = waiting && awaited ? words.countdown(waiting) : "";
    put(this.#countdown, countdown);
    clearTimeout(this.#tick);
    if (countdown) this.#tick = window.setTimeout(() => this.#drawNews(view), TICK_MS);
  }

  /** @param {View} view @param {PartyView} party @param {Standings} standings */
  #drawCard(view, party, standings) {
    const [title, text] = situation(view, party, standings);
    const [removed, starting] = [view.problem?.code === "removed", view.phase === "agreeing"];
    write("#party-title", title);
    write("#party-text", text);
    put(this.#problem, starting ? "" : trouble(view));
    for (const [way, each] of this.#buttons) {
      each.hidden = !view.ways.includes(way);
      if (way === "retry") put(each, view.link === "none" ? REJOIN : "Try again");
      if (way === "next_game")
        put(each, standings.stage === "gathering" ? "Take part" : "Next game");
    }
    this.#leave.hidden = starting;
    const who = standings.you ? `You are ${isolated(standings.you.name)}. ` : "";
    put(
      this.#footnote,
      `${who}The organiser and anyone watching see your shots, and read your chat.`,
    );
    this.#footnote.hidden = removed;
    const early = standings.stage === "gathering";
    put(this.#terms, words.terms(standings));
    this.#terms.hidden = !early || removed || starting || party.suspended;
    const noArrivals = party.suspended || !this.#challenges.root.hidden;
    this.#table.hidden = removed || starting || (early && noArrivals);
    if (standings === this.#tabled) return;
    this.#tabled = standings;
    const top = standings.stage === "over" ? podium(standings) : progress(standings);
    this.#table.replaceChildren(...(early ? [arrivals(standings)] : [top, ...table(standings)]));
  }
}
