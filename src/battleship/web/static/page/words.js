// The view and its events in short sentences.

import { ASK_TO_KEEP, needsCode, startedAfresh } from "../core/problems.js";
import { describeRules } from "../core/rules/presets.js";
import { identify } from "./fleets.js";

/** @import { Earlier, Event, Host, Offer, Problem, Rules, Score, Shot, Side, View } from "../core/types.js" */

export const SUSPENDED =
  "The organiser has stopped the party. It is saved, and goes on if they come back to it.";

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const capital = (/** @type {string} */ text) => text.charAt(0).toUpperCase() + text.slice(1);

/** A name, isolated so that it cannot reverse the sentence round it. @param {string} name */
export const isolated = (name) => (/^[ -~]*$/.test(name) ? name : `\u2068${name}\u2069`);

export const them = (/** @type {View} */ { opponent }) => isolated(opponent) || "The host";

/** @type {(name: string, fingerprint?: string) => string} With the start of a key, if one is given. */
export const keyed = (name, fingerprint) =>
  isolated(name) + (fingerprint ? ` (key\u00a0${fingerprint.slice(0, 4)})` : "");

/** The opponent, told apart from another host of that name who is here instead. @param {View} view */
export const absent = (view) =>
  view.problem?.code === "stranger" && view.problem.host?.name === view.opponent
    ? `a different ${keyed(view.opponent, view.fingerprint)}`
    : them(view);

/** @param {number} when */
export const dated = (when) =>
  new Date(when).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Such as "1:30". @param {number} milliseconds */
export function minutes(milliseconds) {
  const seconds = Math.ceil(Math.max(0, milliseconds) / 1000);
  return `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
}

/** What is happening, for the top of the page and the tab's title. @param {View} view */
export function status(view) {
  switch (view.phase) {
    case "agreeing":
      return view.party ? "Your next game" : "The rules";
    case "placing":
      return "Place your fleet";
    case "ready":
      return `Waiting for ${them(view)}`;
    case "your_turn":
      return "Your turn";
    case "fired":
      return "Calling";
    case "their_turn":
      return `${them(view)}'s turn`;
    case "auditing":
      return view.ended && view.link !== "up" ? view.ended.how : "Checking the fleets";
    case "over":
      if (view.ways.includes("accept")) return view.inPlay ? "Play on?" : "Play again?";
      return view.result?.winner ? wins(view, view.result.winner) : "No winner";
    default:
      return "";
  }
}

/** @type {(view: View, winner: Side) => string} */
export const wins = (view, winner) => (winner === "you" ? "You win" : `${them(view)} wins`);

/** The heading of the grid that we call on. @param {Pick<View, "result">} game */
export function targetHeading({ result }) {
  if (result?.opponentFleet) return "Their fleet";
  return result?.verdict === "verified" ? "No fleet to check" : "Your shots";
}

/** Who is playing, and how the match stands. @param {View} view */
export function standing(view) {
  const { series } = view;
  const { you, opponent } = series?.score ?? view.score;
  // A game that has ended may have been played before the bot came.
  const isBot = view.opponentIsBot && !view.ended && !view.result;
  const name = them(view) + (isBot ? ", a\u00a0bot" : "");
  const players = you + opponent ? `You ${you}–${opponent} ${name}` : `You against ${name}`;
  const nth = view.party?.match?.nth;
  if (!series) return nth ? `Party game ${nth} · ${players}` : players;
  const decider = series.decider && view.phase !== "over";
  return `Game ${series.game}${decider ? ", the decider" : `, best of ${series.bestOf}`} · ${players}`;
}

/** @type {(view: View, rules: Rules, bestOf?: number | null) => string[]} */
export function explainRules(view, rules, bestOf) {
  const turns = {
    alternate: "Take turns to call one square. A hit earns no extra call.",
    again: "Take turns to call one square. A hit earns another call.",
    salvo: "Each turn is a salvo: one square for each of your ships still afloat.",
  };
  return [
    `Hide ${count(rules.ships.length, "ship")} on a grid of ${rules.size} by ${rules.size}. ` +
      (rules.touching ? "Ships may touch." : "Ships may not touch, even at a corner."),
    `${turns[rules.turns]} ${whoStarts(view, rules)}`,
    rules.name_hits ? "Every hit and sinking also says which ship it is." : "",
    rules.timer ? `After ${rules.timer} s, this page calls for you.` : "",
    rules.hints ? "Both players may ask for hints." : "",
    `Sink every ship to win.${bestOf ? ` The series is the best of ${bestOf} games.` : ""}`,
  ].filter(Boolean);
}

/** @type {(view: View, rules: Rules) => string} */
function whoStarts(view, { first }) {
  if (first === "coin") return "A coin decides who starts.";
  return first === view.role ? "You start." : `${them(view)} starts.`;
}

/** Each rule but who starts, under the terminal's label for it. @type {(rules: Rules, bestOf: number | null) => string[]} */
function settings({ size, ships, touching, turns, timer, hints, name_hits }, bestOf) {
  const yes = (/** @type {boolean | undefined} */ on) => (on ? "yes" : "no");
  const calls = { alternate: "one call each", again: "a hit earns another", salvo: "salvo" };
  return [
    `grid (${size} by ${size})`,
    `ships (${ships})`,
    `ships may touch (${yes(touching)})`,
    `turns (${calls[turns]})`,
    `timer (${timer ? `${timer} s a turn` : "none"})`,
    `hints (${yes(hints)})`,
    `hits name ships (${yes(name_hits)})`,
    `series (${bestOf ? `best of ${bestOf}` : "single games"})`,
  ];
}

/** Each rule that differs, or "". @type {(...terms: Pick<Offer, "rules" | "bestOf">[]) => string} */
export function changes(...terms) {
  const [before, after] = terms.map(({ rules, bestOf }) => settings(rules, bestOf));
  const changed = after.filter((each) => !before.includes(each));
  return changed.length ? `Changes: ${new Intl.ListFormat("en-GB").format(changed)}.` : "";
}

/**
 * An offer after a game, and all that it changes. One that is by nobody is yet to be made.
 * @type {(view: View, offer: Omit<Offer, "game">, by?: Side) => string}
 */
export function offerInFull(view, { rules, bestOf, watchers }, by) {
  const undecided = view.series?.winner ? null : view.series;
  let game = bestOf ? `a best of ${bestOf}` : "a rematch";
  let dropped = "";
  if (undecided?.bestOf === bestOf) game = "the next game";
  else if (undecided) {
    const { you, opponent } = undecided.score;
    const score = scoreline(undecided.score);
    const leads = you > opponent ? "you lead" : `${them(view)} leads`;
    const standing = you === opponent ? `at ${score}` : `though ${leads} ${score}`;
    dropped = `This ends the best of ${undecided.bestOf} with no winner, ${standing}.`;
  }
  const offers = by === "you" ? "You offer" : `${them(view)} offers`;
  return [
    `${by ? `${offers} ${game}` : capital(game)}: ${describeRules(rules)}.`,
    whoStarts(view, rules),
    changes({ rules: view.rules, bestOf: view.series?.bestOf ?? null }, { rules, bestOf }),
    dropped,
    watchers && "Others may watch, and read all the chat of this match.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** @type {(view: View, by: Side, shot: Shot) => string} */
export function sinking(view, by, shot) {
  const ship = identify(view, shot)?.name ?? `ship of length ${shot.length}`;
  return by === "you" ? `You sank ${them(view)}'s ${ship}!` : `${them(view)} sank your ${ship}!`;
}

/** Such as "hit, cruiser". @type {(view: View, shot: Shot) => string} */
function reply(view, shot) {
  const ship = identify(view, shot)?.name ?? (shot.length && `length ${shot.length}`);
  return ship ? `${shot.result}, ${ship}` : shot.result;
}

/** One turn's results: "C7 hit, cruiser", or "C7, D7 hit; E7 sunk, cruiser; A1, B4 miss". */
export function results(/** @type {View} */ view, /** @type {readonly Shot[]} */ shots) {
  const replies = shots.map((shot) => reply(view, shot));
  const squares = (/** @type {string} */ said) =>
    shots.filter((_, index) => replies[index] === said).map((shot) => shot.square);
  const missesLast = [...new Set(replies)].sort(
    (a, b) => Number(a === "miss") - Number(b === "miss"),
  );
  return missesLast.map((said) => `${squares(said).join(", ")} ${said}`).join("; ");
}

/** @type {(event: {squares: readonly string[]}) => string} */
export const timedOut = ({ squares }) => `Time ran out: called ${squares.join(", ")}`;

/** @type {(view: View, first: Side, tossed: boolean) => string} */
export function opening(view, first, tossed) {
  const toss = tossed ? "won the toss and " : "";
  return first === "you" ? `You ${toss}call first.` : `${them(view)} ${toss}calls first.`;
}

/** @type {(view: View, declined: {by: Side, reason: string}, what?: string) => string} */
export const refusal = (view, { by, reason }, what = "") =>
  `${by === "you" ? "You" : them(view)} declined${what}${reason ? `: ${reason}` : "."}`;

/** @param {Problem | null} problem */
export function told(problem) {
  if (!problem) return "";
  const { host, message, retrying } = problem;
  // The line after it tells namesakes apart.
  if (host) return hosting({ ...host, namesake: undefined, isNew: undefined });
  if (problem.code === "afresh") return `${message} Or join, to ask for the new game.`;
  return message + (retrying ? " This page keeps trying." : "");
}

/** @param {Host} host */
export function hosting({ name, fingerprint, namesake, isNew, wasCalled, features, bot }) {
  const named = keyed(name, fingerprint);
  const who = wasCalled ? `${named}, who was ${isolated(wasCalled)},` : named;
  const isPrivate = features.includes("private");
  const game = isPrivate ? "hosting a private game" : "hosting";
  const party = `running a ${isPrivate ? "private " : ""}party`;
  let notThem = isNew
    ? ` You have met a different ${isolated(name)}, or they are at another computer.`
    : "";
  if (namesake)
    notThem = ` You have an unfinished match with a different ${isolated(name)}, or they are at another computer.`;
  return `${who} is ${features.includes("party") ? party : game} at this address now.${bot ? " A bot plays for them." : ""}${notThem}`;
}

/** How our match with them stands, or else their seat. @param {Host} host @param {string} join The way back to it. */
export function matchThere(host, join = "Join") {
  const { name, fingerprint, features, match, against, taken, played = 0 } = host;
  const seat = taken ? "The seat is taken just now." : "";
  if (!match) return seat;
  if (against) {
    const stands =
      match === "gone"
        ? "is no longer open, so it cannot go on."
        : "is still open. Join to go back to it.";
    return `Your party match with ${isolated(against)} ${stands}`;
  }
  const who = keyed(name, fingerprint);
  return {
    on_offer: `Your match against ${who} is still open. ${join} to go back to it${features.includes("private") ? ", with no code" : ""}.`,
    kept: features.includes("afresh")
      ? startedAfresh(who, features, features.includes("vacant"))
      : `${who} is keeping your unfinished match, but has another open. ${join} to wait until they are free.`,
    gone: `Your match with ${who} is no longer open there, so it cannot go on. ${seat}`.trim(),
    found: `${who} has found a match that is listed as given up: the one of ${dated(played)}. ${join} to go back to that one.`,
    ended: `Your last game with ${who} has ended. ${join} for its verdict. ${seat}`.trim(),
  }[match];
}

/** Such as "2–1", with the greater first. @param {Score} score */
const scoreline = ({ you, opponent }) => `${Math.max(you, opponent)}–${Math.min(you, opponent)}`;

/** Such as " (you lead its series 1–0)", or "". @param {Earlier} earlier */
export function standingOf({ series }) {
  if (!series || series.you + series.opponent === 0) return "";
  if (series.you === series.opponent) return ` (its series stands at ${scoreline(series)})`;
  return ` (${series.you > series.opponent ? "you" : "they"} lead its series ${scoreline(series)})`;
}

/** What became of a match that the host did not resume, or "". @param {View} view */
export function fate({ earlier, party, problem, link }) {
  if (!earlier || party || problem?.code === "afresh" || problem?.code === "at_stake") return "";
  const { series, wrote } = earlier;
  const name = keyed(earlier.opponent, earlier.fingerprint);
  const stored = `in Your games${wrote ? ", with a message from them" : ""}.`;
  const also = series ? `, and the series ${scoreline(series)}` : "";
  const unfinished = earlier.ended
    ? `Your last game with ${name}, which awaits its verdict,`
    : `Your unfinished match with ${name}${standingOf(earlier)}`;
  return {
    won: `You won your last game with ${name}${earlier.resigned ? ", who resigned" : ""}${also}. It is ${stored}`,
    lost: `You lost your last game with ${name}${also}. It is ${stored}`,
    finished: `Your last match with ${name} is over. Its result is ${stored}`,
    given_up: `${unfinished} cannot go on: they started afresh, or no longer have it. It is ${stored}`,
    kept:
      link === "stopped"
        ? `${name} had started afresh, so your unfinished match with them did not resume. To keep it, ${ASK_TO_KEEP}. That match needs no code.`
        : `${unfinished} is kept.`,
  }[earlier.fate];
}

/** What stands in the way of a match, or "". @param {View} view */
export function trouble(view) {
  const { link, problem, ended, inPlay, party } = view;
  let locked = inPlay ? `${them(view)} has moved on from this match.` : "This match is over.";
  if (inPlay && view.earlier?.fate === "kept") locked = "";
  if (problem && problem.code !== "unreachable") {
    const kept = inPlay && problem.host ? `Your match with ${absent(view)} is kept.` : "";
    let why = needsCode(problem) ? locked : told(problem);
    if (problem.code === "host_left" && view.game) why = `${them(view)} left after that game.`;
    return `${why} ${kept || (view.game ? fate(view) : "")}`.trim();
  }
  if (link !== "left" && link !== "lost") return "";
  if (party?.suspended) return SUSPENDED;
  let gone = `Lost touch with ${party ? "the organiser" : them(view)}.`;
  if (view.awaited && !party) gone = `${them(view)} is not hosting here, or cannot be reached.`;
  if (link === "left") gone = `${them(view)} has left.`;
  if (ended) {
    return ended.told
      ? `${ended.how}. ${gone} Waiting for their fleet, to check the game. It is saved.`
      : `${gone} ${ended.how}. Waiting to tell them. It is saved.`;
  }
  const saved = `The match is saved${view.phase === "your_turn" ? " at your turn" : ""}`;
  if (link === "lost") return `${gone}${inPlay ? ` ${saved}.` : ""} Reconnecting…`;
  return inPlay ? `${gone} ${saved}, and goes on if they come back to it.` : gone;
}

/** A party's bots are players of their own. @param {View} view */
export const standIn = (view) =>
  view.opponentIsBot && !view.party
    ? `A bot is now playing for ${them(view)}, and its games count as theirs.`
    : "";

/** What a screen reader says of an event, or "". @type {(view: View, event: Event) => string} */
export function sentence(view, event) {
  switch (event.type) {
    case "connected":
      if (!event.resumed) return `Playing ${them(view)}.`;
      return `${view.inPlay ? "Resumed your match" : "Back in touch"} with ${them(view)}.`;
    case "link":
      return event.state === "up" ? "Connected." : "";
    case "offered":
      if (event.by === "you") return "";
      return view.game ? offerInFull(view, event.offer, event.by) : `${them(view)} offers a game.`;
    case "declined":
      return refusal(view, event);
    case "started":
      return `Game ${view.party?.match?.nth ?? view.series?.game ?? event.game}. Place your fleet.`;
    case "opponent_ready":
      return `${them(view)} is ready.`;
    case "opened":
      return opening(view, event.first, event.tossed);
    case "your_turn":
      return event.shots > 1 ? `Your turn: ${event.shots} shots.` : "Your turn.";
    case "timed_out":
      return "Time ran out.";
    case "landed": {
      const { by, shot } = event;
      const call = `${by === "you" ? "You call" : `${them(view)} calls`} ${shot.square}`;
      if (shot.result !== "sunk") return `${call}: ${reply(view, shot)}.`;
      return `${call}: sunk, length ${shot.length}. ${sinking(view, by, shot)}`;
    }
    case "chat":
      return event.by === "you" ? "" : `${them(view)} says: ${event.text}`;
    case "game_over":
      return event.result.message;
    case "match_over":
      return `${wins(view, event.winner)} the series.`;
    default:
      return "";
  }
}
