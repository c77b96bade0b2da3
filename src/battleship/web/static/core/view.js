// A match as one player's view, and the difference between two views as events.

import { agrees, opponentOf } from "./match/match.js";
import { turnsAway } from "./problems.js";
import { CLASSIC, other, ROLES, shipNames, squaresOf } from "./rules/rules.js";
import { ShotGrid } from "./rules/shots.js";
import { waysOn } from "./ways.js";

/** @import { Audit, Offered } from "./formats.js" */
/** @import { Game } from "./protocol/game.js" */
/** @import { Match } from "./match/match.js" */
/** @import { Session } from "./session/session.js" */
/** @import { Event, Grid, Phase, Result, Role, Ship, Side, View } from "./types.js" */

/** @type {readonly Side[]} */
const SIDES = ["you", "opponent"];
/** @type {readonly Ship[]} */
const NO_SHIPS = [];
/** The problems behind which a series waits for its next game. */
const WAITS = ["kept_waiting", "at_stake", "stranger", "party_now", "offer_gone"];

/** @type {(one: unknown, other: unknown) => boolean} */
const same = (one, other) => one === other || JSON.stringify(one) === JSON.stringify(other);

/** @type {<T>(value: T) => T} */
function frozen(value) {
  if (value instanceof Object && !Object.isFrozen(value)) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** @type {WeakMap<ShotGrid, Grid>} */
const drawn = new WeakMap();

/**
 * @param {ShotGrid} grid
 * @param {readonly Ship[]} ships
 * @param {boolean} ours Whether we know which ship each shot has hit.
 * @returns {Grid}
 */
export function gridOf(grid, ships, ours) {
  const known = drawn.get(grid);
  if (known?.shots.length === grid.shots.size && known.ships === ships) return known;
  const hulls = ours ? ships.map((ship) => squaresOf(ship)) : [];
  const shots = [...grid.shots.values()].map((shot) => {
    const ship = hulls.findIndex((hull) => hull.includes(shot.square));
    return ship < 0 ? shot : { ...shot, ship };
  });
  const sunk = grid.rules.ships.map(() => false);
  for (const { result, length, ship } of shots) {
    if (result !== "sunk") continue;
    const index = ship ?? grid.rules.ships.findIndex((each, i) => each === length && !sunk[i]);
    if (index in sunk) sunk[index] = true;
  }
  const wrecks = ours ? ships.filter((_, index) => sunk[index]) : grid.wrecks();
  const at = Object.fromEntries(shots.map((shot) => [shot.square, shot]));
  const ruledOut = grid.ruledOut(wrecks);
  const made = { shots, at, ships, wrecks, ruledOut, afloat: [...grid.afloat], sunk };
  drawn.set(grid, made);
  return made;
}

/**
 * Who won, how, and what the audit found.
 * @type {(game: Game, audit: Audit, reader: Role | null, others: string | Record<Role, string>) => string}
 */
export function verdictSentence(game, { winner, lies, withheld }, reader, others) {
  const name = (/** @type {Role} */ role) =>
    role === reader ? "you" : typeof others === "string" ? others : others[role];
  const won = !winner ? "Nobody wins" : winner === reader ? "You win" : `${name(winner)} wins`;
  const [cheat, ...more] = ROLES.filter((role) => lies[role]);
  if (more.length) {
    const both = ROLES.map((role) => `${name(role)} (${lies[role]?.text})`);
    return `${won}, since both cheated: ${both.join("; ")}.`;
  }
  if (cheat) return `${won}, since ${name(cheat)} cheated (${lies[cheat]?.text}).`;
  let how = `, as ${game.resigned.length > 1 ? "both" : name(game.resigned[0])} resigned`;
  if (game.sunk) {
    const shots = game.grids[other(game.sunk)].shots.size;
    how = winner ? ` in ${shots} shot${shots === 1 ? "" : "s"}` : "";
  }
  if (!withheld.length) return `${won}${how}, and the game is verified: nobody lied.`;
  const silent = withheld.map(name).join(" and ");
  return `${won}${how}, and the game is unverified: no fleet was revealed by ${silent}.`;
}

/** @type {(game: Game, audit: Audit, role: Role, opponent: string) => Result} */
export function resultOf(game, audit, role, opponent) {
  const { winner, reason, verdict, lies } = audit;
  return {
    game: game.number,
    winner: winner && (winner === role ? "you" : "opponent"),
    reason,
    verdict,
    opponentFleet: game.reveals[other(role)]?.fleet ?? null,
    offence: (lies[other(role)] ?? lies[role])?.offence ?? null,
    message: verdictSentence(game, audit, role, opponent),
  };
}

/** How a game ended, with no word on who has won. @type {(game: Game, role: Role, opponent: string) => string} */
export function endSentence({ resigned, sunk }, role, opponent) {
  if (sunk) return sunk === role ? "Your fleet is sunk" : "You sank the last ship";
  if (resigned.length) return `${resigned.includes(role) ? "You" : opponent} resigned`;
  return "The game has ended";
}

/** A player's last unbroken run of shots. @type {(game: Game | undefined, by: Role, grid: Grid) => Grid["shots"]} */
function latestTurn(game, by, grid) {
  const callers = game?.played.map((each) => each.by) ?? [];
  const last = callers.lastIndexOf(by);
  return last < 0 ? [] : grid.shots.slice(callers.lastIndexOf(other(by), last) - last);
}

/** @type {(match: Match, judged: boolean) => Phase} */
function phaseOf({ referee: { game }, role }, judged) {
  if (!game) return "agreeing";
  if (game.over) return judged ? "over" : "auditing";
  if (!game.first) return game.ready[role] ? "ready" : "placing";
  return game.caller !== role ? "their_turn" : game.call ? "fired" : "your_turn";
}

/**
 * @param {View | null} before Its parts are used again wherever they have not changed.
 * @param {Pick<View, "phase" | "link" | "problem" | "name" | "party" | "earlier">} around `phase`
 *   counts only if there is no session, or it has been turned away before its verdict.
 * @param {Session | null} session
 * @returns {View}
 */
export function viewOf(before, around, session) {
  const { match, policy, judged = false, deadline = null, fingerprint = "" } = session ?? {};
  const name = match ? opponentOf(match) : "";
  const { referee, role = "guest" } = match ?? {};
  const [them, game, count] = [other(role), referee?.game, referee?.count ?? 0];
  /** @type {(by: Role | null | undefined) => Side | null} */
  const side = (by) => (by ? (by === role ? "you" : "opponent") : null);
  const score = (wins = { host: 0, guest: 0 }) => ({ you: wins[role], opponent: wins[them] });
  const playing = match && phaseOf(match, judged);
  const halted = around.link === "stopped" || turnsAway(around.problem);
  // A series that must wait is about its next game, and no longer about the last one's verdict.
  const waits = match?.inPlay && WAITS.includes(around.problem?.code ?? "");
  const phase = playing && (playing === "over" ? !waits : !halted) ? playing : around.phase;

  // An offer that has been answered with another is gone, even if that one is then declined.
  const [ours, theirs] = [role, them].map((by) => {
    const offer = referee?.standing(by);
    const answers = (/** @type {Offered} */ each) =>
      each.role !== by && each.seen >= (offer?.number ?? 0);
    return offer && !referee?.offers.some(answers) ? offer : null;
  });
  const crossed = ours && theirs && agrees(ours, theirs.rules, theirs.bestOf);
  const [you, opponent] = [ours, crossed ? null : theirs].map((offer) =>
    halted || (match && policy?.fixes(match))
      ? null
      : offerOf(offer, count + 1, game?.start.series?.best_of),
  );
  // A later decline only clears away an offer that was gone already.
  const { role: offerer, number = 0 } = referee?.offers.at(-1) ?? {};
  const declines = ours || theirs ? [] : referee?.declines;
  const refusal = declines?.find(({ role, seen }) => role !== offerer && seen >= number);
  const [lastOffer, replaced] = [-1, -2].map((at) =>
    game ? null : offerOf(referee?.offers.at(at) ?? null, 1),
  );
  const rules = game?.rules ?? (opponent ?? you ?? lastOffer)?.rules ?? policy?.rules ?? CLASSIC;
  const grids = game?.grids ?? { host: new ShotGrid(rules), guest: new ShotGrid(rules) };
  const last = phase === "over" ? count : Math.max(0, count - 1);
  const series = referee?.series(last);
  const audit = phase === "over" && game?.audit;
  const revealed = audit ? game.reveals[them]?.fleet : undefined;
  const own = gridOf(grids[them], match?.fleet ?? NO_SHIPS, true);
  const target = gridOf(grids[role], revealed ?? NO_SHIPS, false);

  /** @type {Parameters<typeof waysOn>[0]} */
  const seen = {
    ...around,
    phase,
    inPlay: Boolean(match?.inPlay && !match.givenUp),
    awaited: session?.state === "Awaited",
    maySign: match?.maySign ?? false,
    deadline,
    paused: session?.paused ?? null,
    fingerprint,
    opponent: name,
    opponentIsBot: session?.opponentIsBot ?? false,
    role,
    match: match?.id ?? "",
    game: count,
    rules,
    names: shipNames(rules.ships),
    offers: { you, opponent },
    declined: refusal ? { by: side(refusal.role) ?? "you", reason: refusal.reason } : null,
    lastOffer,
    replaced,
    overheard: around.party !== null || referee?.watched === true,
    opponentReady: game?.ready[them] !== undefined,
    first: side(game?.first),
    own,
    target,
    latest: { you: latestTurn(game, role, target), opponent: latestTurn(game, them, own) },
    toCall: game && phase === "your_turn" ? game.callSize(role) : 0,
    aim: (!game?.over && match?.notes.aim?.filter((at) => !grids[role].shots.has(at))) || [],
    arrangement: (phase === "placing" && match?.notes.arrangement) || null,
    fired: (phase === "fired" && game?.call) || [],
    chat:
      before && before.match === match?.id && before.chat.length === referee?.chat.length
        ? before.chat
        : (referee?.chat ?? []).map(({ role, text }) => ({ by: side(role) ?? "you", text })),
    draft: match?.notes.draft ?? "",
    unread: match?.notes.unread ?? 0,
    score: score(referee?.wins(1, last)),
    series: series
      ? {
          bestOf: series.start.best_of,
          game: count - series.start.since + 1,
          score: score(series.wins),
          decider: ROLES.every((by) => series.wins[by] === (series.start.best_of - 1) / 2),
          winner: side(series.winner),
        }
      : null,
    ended:
      match && game && playing === "auditing"
        ? { how: endSentence(game, role, name), told: match.endIsKnown }
        : null,
    result: audit ? resultOf(game, audit, role, name) : null,
  };
  const view = { ...seen, ...waysOn(seen) };
  if (!before) return frozen(view);
  const keys = /** @type {(keyof View)[]} */ (Object.keys(view));
  const changed = keys.filter((key) => !same(view[key], before[key]));
  if (!changed.length) return before;
  return frozen({ ...before, ...Object.fromEntries(changed.map((key) => [key, view[key]])) });
}

/**
 * One that names no length of series goes with the last game's.
 * @type {(offer: Offered | null, game: number, lastBestOf?: number) => View["offers"]["you"]}
 */
function offerOf(offer, game, lastBestOf = 1) {
  if (!offer || typeof offer.rules === "string") return null;
  const games = offer.bestOf ?? lastBestOf;
  const bestOf = games > 1 ? games : null;
  return { game, rules: offer.rules, bestOf, ...(offer.watchers && { watchers: true }) };
}

/**
 * What has happened between two views of one match.
 * @param {View} before
 * @param {View} view
 * @param {Game | undefined} game
 * @returns {Generator<Event>}
 */
export function* eventsBetween(before, view, game) {
  for (const by of SIDES) {
    const offer = view.offers[by];
    if (offer && !same(offer, before.offers[by])) yield { type: "offered", by, offer };
  }
  if (view.declined && view.declined !== before.declined)
    yield { type: "declined", ...view.declined };
  for (const line of view.chat.slice(before.chat.length)) yield { type: "chat", ...line };
  if (view.game !== before.game) yield { type: "started", game: view.game };
  if (view.game !== before.game || !game) return;
  if (view.opponentReady && !before.opponentReady) yield { type: "opponent_ready" };
  if (view.first && !before.first) {
    yield { type: "opened", first: view.first, tossed: view.rules.first === "coin" };
  }
  const landed = game.played.slice(before.own.shots.length + before.target.shots.length);
  for (const { by, shot } of landed) {
    if (by === view.role) yield { type: "landed", by: "you", shot };
    else yield { type: "landed", by: "opponent", shot: view.own.at[shot.square] };
  }
  if (view.phase !== before.phase) {
    if (view.phase === "your_turn") yield { type: "your_turn", shots: view.toCall };
    if (view.phase === "their_turn") yield { type: "their_turn" };
  }
  if (view.result && view.result !== before.result) {
    yield { type: "game_over", result: view.result };
    const { winner, score } = view.series ?? {};
    if (winner && score) yield { type: "match_over", winner, score };
  }
}
