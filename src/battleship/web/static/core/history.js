// The games that a store holds, each judged again from its logs. It only reads, so any tab may.

import { readRows } from "./match/journal.js";
import { opponentOf } from "./match/match.js";
import { fingerprint, matchId } from "./protocol/crypto.js";
import { writeRecord } from "./protocol/record.js";
import { Referee } from "./protocol/referee.js";
import { equal, hex } from "./protocol/wire.js";
import { CLASSIC, other, shipNames } from "./rules/rules.js";
import { ShotGrid } from "./rules/shots.js";
import { endSentence, gridOf, resultOf } from "./view.js";

/** @import { Bytes, Head, Store } from "./formats.js" */
/** @import { Game } from "./protocol/game.js" */
/** @import { PastGame, Rivalry } from "./types.js" */

/** @type {(a: Head, b: Head) => number} */
export const newestFirst = (a, b) => b.touched - a.touched;

/** @param {Head} head */
const isGone = ({ notes, unfinished, openAt }) => (unfinished || openAt) && notes?.heard === "gone";

/** @param {Head} head */
export const lastPlayed = ({ played = {}, heading }) =>
  Object.values(played).at(-1) ?? heading.began * 1000;

/** @param {Pick<Head, "heading">} head */
export const keyOf = ({ heading }) => heading.pairing[`${other(heading.role)}_key`];

/** @type {(name: string) => (head: Head) => boolean} */
export const isAgainst = (name) => (head) => opponentOf(head).toLowerCase() === name.toLowerCase();

/** One who only made an offer counts until the next match. @type {(heads: Head[], name: string, key: Bytes) => boolean} */
export const hasNamesake = (heads, name, key) =>
  heads
    .toSorted(newestFirst)
    .filter((head, place) => place === 0 || head.played || head.secret || head.unfinished)
    .some((head) => isAgainst(name)(head) && !equal(keyOf(head), key));

/** @type {(store: Store, most: number) => Promise<PastGame[]>} The last played first. */
export async function pastGames(store, most) {
  const { heads } = await store.list();
  return toldApart(await gamesIn(store, heads, most), heads);
}

/** @type {(heads: Head[], key: Bytes) => string | undefined} The name last met with this key. */
export const lastName = (heads, key) =>
  heads
    .toSorted(newestFirst)
    .filter((head) => equal(keyOf(head), key))
    .map(opponentOf)[0];

/**
 * With a key where a name has had several, and a later name where a key has.
 * @type {(games: PastGame[], heads: Head[]) => Promise<PastGame[]>}
 */
const toldApart = (games, heads) =>
  Promise.all(
    games.map(async (game) => {
      const [key] = heads.filter(({ id }) => id === game.match).map(keyOf);
      const now = lastName(heads, key);
      return {
        ...game,
        ...(hasNamesake(heads, game.opponent, key) && { fingerprint: await fingerprint(key) }),
        ...(now !== game.opponent && { nowCalled: now }),
      };
    }),
  );

/** @type {typeof pastGames} The last game of each unfinished match, of the match last open, and of any others. */
export async function leadingGames(store, most) {
  const { heads } = await store.list();
  const newest = heads.toSorted(newestFirst);
  const unfinished = newest.filter((head) => (head.unfinished || head.openAt) && !isGone(head));
  const open = await Promise.all(unfinished.map((head) => gamesIn(store, [head], 1)));
  const first = open.flat().sort((a, b) => b.when - a.when);
  const justLeft = newest[0]?.unfinished ? [] : await gamesIn(store, newest.slice(0, 1), 1);
  const games = [...first, ...justLeft, ...(await gamesIn(store, heads, most))];
  const once = new Map(games.map((each) => [each.match + each.game, each]));
  return toldApart([...once.values()].slice(0, Math.max(most, first.length + 1)), heads);
}

/** @type {(store: Store, among: Head[], most: number) => Promise<PastGame[]>} */
export async function gamesIn(store, among, most) {
  /** @type {PastGame[]} */
  const found = [];
  const heads = among.toSorted(newestFirst);
  for (const head of heads.sort((a, b) => lastPlayed(b) - lastPlayed(a))) {
    if (found[most - 1]?.when >= lastPlayed(head)) break;
    const referee = await refereeOf(store, head);
    const [{ games, chat }, { forfeit, draft } = {}] = [referee, head.notes];
    if (!games.length && (forfeit || chat.length || draft)) found.push(unplayed(head, referee));
    const newest = games.toReversed().slice(0, most);
    found.push(...newest.map((game) => pastGame(head, referee, game)));
    found.sort((a, b) => b.when - a.when);
  }
  return found.slice(0, most);
}

/** @type {(store: Store, match: Pick<Head, "id" | "heading">, name: string) => Promise<Rivalry>} */
export async function rivalryIn(store, match, name) {
  const isTheirs = (/** @type {Head} */ head) => equal(keyOf(head), keyOf(match));
  const earlier = (await store.list()).heads.filter(({ id }) => id !== match.id);
  const score = { you: 0, opponent: 0 };
  let hasPlayed = false;
  for (const head of earlier.filter(isTheirs)) {
    const referee = await refereeOf(store, head);
    const { games } = referee;
    hasPlayed ||= games.length > 0 && isAgainst(name)(head);
    for (const game of games) {
      const { result, forfeit } = pastGame(head, referee, game);
      const winner = (result ?? forfeit)?.winner;
      if (winner) score[winner] += 1;
    }
    const unplayed = !games.length && head.notes?.forfeit?.winner;
    if (unplayed) score[unplayed] += 1;
  }
  const names = [lastName(earlier, keyOf(match)), opponentOf({ heading: match.heading })];
  const wasCalled = names.find((each) => each && each !== name);
  // A namesake who came while this match waited is the newcomer.
  const since = names[1] === name ? match.heading.began : Infinity;
  const namesakes = earlier.filter(isAgainst(name)).filter(({ heading }) => heading.began <= since);
  return {
    score,
    keyChanged: !hasPlayed && !namesakes.every(isTheirs),
    ...(wasCalled && { wasCalled }),
  };
}

/** A match's record, as a file. @param {Pick<Head, "id" | "heading"> & {referee: Referee}} match */
export async function recordOf({ id, heading, referee }) {
  const day = new Date(heading.began * 1000).toISOString().slice(0, 10);
  const name = `${day}-${id.slice(0, 12)}-${heading.role}.record`;
  return { name, bytes: await writeRecord(heading, referee) };
}

/** @param {Store} store @param {string} id */
export async function storedRecord(store, id) {
  const head = (await store.list()).heads.find((each) => each.id === id);
  return head ? recordOf({ ...head, referee: await refereeOf(store, head) }) : null;
}

/** @type {(store: Store, head: Head) => Promise<Referee>} */
export async function refereeOf(store, { id, heading: { pairing } }) {
  const [referee, rows] = [new Referee(pairing, await matchId(pairing)), await store.rows(id)];
  try {
    await referee.restore(readRows(rows), []);
  } catch {
    // The rows are damaged. The games before the damage still stand.
  }
  return referee;
}

/** @type {(head: Head, referee: Referee, game: number) => PastGame["chat"]} */
const chatOf = ({ heading: { role }, acknowledged }, referee, game) =>
  referee.chat
    .filter((line) => line.game === game)
    .map((line) => ({
      by: line.role === role ? "you" : "opponent",
      text: line.text,
      unheard: line.role === role && line.number > acknowledged,
    }));

/** A game that never began, but was forfeited or talked about. @type {(head: Head, referee: Referee) => PastGame} */
function unplayed(head, referee) {
  const { id, heading, notes } = head;
  const { ruling = "No game has begun.", nth = null, forfeit = null, draft = "" } = notes ?? {};
  const offered = referee.offers.at(-1)?.rules;
  const rules = forfeit?.rules ?? (typeof offered === "object" ? offered : CLASSIC);
  const [opponent, empty] = [opponentOf(head), gridOf(new ShotGrid(rules), [], false)];
  const fleets = { rules, names: shipNames(rules.ships), own: empty, target: empty };
  const end = {
    result: null,
    series: null,
    place: null,
    forfeit,
    nth,
    chat: chatOf(head, referee, 1),
    draft,
    message: ruling,
    ending: "",
  };
  const when = heading.began * 1000;
  return {
    match: id,
    game: 1,
    opponent,
    when,
    state: forfeit ? "over" : "unplayed",
    ...fleets,
    ...end,
  };
}

/** Whether it is the last so far of a series that nobody has won. @type {(referee: Referee, game: Game) => boolean} */
function leavesSeriesOpen(referee, { number, start: { series } }) {
  const next = referee.games.find((game) => game.number === number + 1);
  if (!series || next?.start.series?.since === series.since) return false;
  return Object.values(referee.wins(series.since, number)).every((won) => won < series.best_of / 2);
}

/** @type {(head: Head, referee: Referee, game: Game) => PastGame} */
function pastGame(head, referee, game) {
  const newest = game === referee.game;
  const { id, heading, secret, notes, played } = head;
  const givenUp = head.givenUp ?? (isGone(head) && (head.openAt ? "party" : "host"));
  const unfinished = head.unfinished && !givenUp;
  const [{ role }, { number, rules, audit, grids, reveals }] = [heading, game];
  const [now, start] = [opponentOf(head), game.start.series];
  const name = (head.called && audit && game.names[other(role)]) || now;
  const noted = notes?.game === number ? notes : undefined;
  const { judged, heard, ruling, forfeit, nth = null, draft = "" } = noted ?? {};
  // Nobody is blamed for a fleet that they may yet show, or were never asked for.
  const awaited = newest && !judged && (unfinished || givenUp || ruling);
  const audited = audit && resultOf(game, audit, role, name);
  const overruled = forfeit && forfeit.winner !== audited?.winner;
  const stands = audited && !((awaited || overruled) && audited.verdict === "unverified");
  const result = stands ? audited : null;
  const fleet = reveals[role]?.fleet ?? (secret?.game === number ? secret.ships : []);
  const prospect = givenUp ? "given_up" : unfinished ? "unfinished" : "undecided";
  const open = (audit || heard === "ended") && unfinished ? "ended" : prospect;
  const state = result || ruling ? "over" : open;
  const outlook = newest ? prospect : "given_up";
  const series = result && leavesSeriesOpen(referee, game) ? outlook : null;
  const noun = series ? "series" : "match";
  let why = `The ${noun} was left undecided at a party. It can go on only there, if that party still has it open.`;
  if (givenUp === "party") why = `The ${noun} was left undecided at a party, and cannot go on.`;
  if (givenUp === "you") why = `You gave the ${noun} up. It cannot go on.`;
  if (givenUp === "host")
    why = `The ${noun} was given up: ${now} began another game in its place, or no longer had it.`;
  if (unfinished)
    why = `The ${noun} can go on when ${now} hosts a game for two here, if they still have it.`;
  if (state === "ended") why = `Its verdict comes when ${now} next hosts here, and resumes it.`;
  if (!newest) why = "The series ended there, as you both agreed to other terms.";
  const told = result?.message ?? ruling;
  const call = game.caller === role && game.call;
  const unanswered = call ? `Your call at ${call.join(", ")} has had no reply.` : "";
  const ending = told ?? (audit ? `${endSentence(game, role, name)}.` : unanswered);
  return {
    match: id,
    game: number,
    opponent: name,
    ...(head.called && { hostKey: hex(keyOf(head)) }),
    when: played?.[number] ?? heading.began * 1000,
    rules,
    names: shipNames(rules.ships),
    own: gridOf(grids[other(role)], fleet, true),
    target: gridOf(grids[role], result?.opponentFleet ?? [], false),
    state,
    series,
    place: start ? { game: number - start.since + 1, bestOf: start.best_of } : null,
    result,
    forfeit: (!result && forfeit) || null,
    nth,
    chat: chatOf(head, referee, number),
    draft,
    message: !told || series ? `${ending} ${why}`.trim() : ending,
    ending,
  };
}
