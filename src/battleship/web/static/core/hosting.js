// Who is hosting now, and what they say of the matches that we hold. Looking takes no seat.

import { visit } from "./dialer/visit.js";
import {
  hasNamesake,
  isAgainst,
  keyOf,
  lastName,
  lastPlayed,
  newestFirst,
  refereeOf,
} from "./history.js";
import { Match, opponentOf } from "./match/match.js";
import { needsCode } from "./problems.js";
import { fingerprint, identityOf } from "./protocol/crypto.js";
import { equal, hex } from "./protocol/wire.js";

/** @import { Admit, Head, Hello, Store, Surroundings } from "./formats.js" */
/** @import { Owner } from "./match/match.js" */
/** @import { Host, View } from "./types.js" */

/** @type {(heads: Head[], hello: Hello) => Promise<Host>} All that a hello tells. */
export async function hostIn(heads, { key, name, features, bot }) {
  const wasCalled = features.includes("party") ? name : (lastName(heads, key) ?? name);
  const others = heads.filter((head) => !equal(keyOf(head), key));
  const shared = [name, wasCalled].some((each) => hasNamesake(heads, each, key));
  const isOpen = heads.some((head) => head.unfinished && equal(keyOf(head), key));
  return {
    key: hex(key),
    name,
    features,
    ...(bot && { bot }),
    ...(wasCalled !== name && { wasCalled }),
    ...(shared && { fingerprint: await fingerprint(key) }),
    ...(shared && others.length === heads.length && { isNew: true }),
    ...(!isOpen &&
      others.filter((head) => head.unfinished).some(isAgainst(name)) && { namesake: true }),
  };
}

/**
 * Null if nobody answers. With `asking`, our key is proved to a host who may have a match of ours.
 * @type {(outside: Surroundings, asking: boolean) => Promise<Host | null>}
 */
export async function lookAtHost(outside, asking) {
  const { store } = outside;
  const { profile, heads } = await store.list();
  if (!profile) return null;
  return visit(outside, await identityOf(profile), async ({ hello, prove }) => {
    const host = await hostIn(heads, hello);
    if (!asking) return host;
    const newest = heads.toSorted(newestFirst);
    const theirs = newest.filter((head) => equal(keyOf(head), hello.key));
    if (hello.features.includes("party")) {
      const open = newest.filter(({ openAt }) => openAt === host.key);
      return { ...host, ...(await atTheirParty(open, prove)) };
    }
    const open = theirs.find((head) => head.unfinished);
    const news = await withThem(store, open, theirs, hello.features.includes("vacant"), prove);
    return { ...host, ...(open && news.match && { said: { [open.id]: news.match } }), ...news };
  }).catch(() => null);
}

/** @type {(head: Head, matches: Admit["matches"]) => boolean} */
const isAmong = ({ id }, matches) => matches.map(hex).includes(id);

/** @type {(store: Store, open: Head | undefined, heads: Head[], vacant: boolean, prove: () => Promise<Admit>) => Promise<Partial<Host>>} */
async function withThem(store, open, heads, vacant, prove) {
  const lost = heads.filter((head) => head.givenUp === "host");
  if (!heads.length || (vacant && !open && !lost.length)) return { taken: !vacant };
  const { matches, unfinished, ended = [] } = await prove();
  // A seat that is kept for us has our match listed, even if that has nothing left to finish.
  const taken = !vacant && !matches.length;
  const hasEnded = open && (isAmong(open, ended) || (await refereeOf(store, open)).isPlayedOut);
  if (hasEnded) return { taken, match: "ended" };
  if (open && isAmong(open, matches)) return { match: "on_offer" };
  const fate = open && unfinished && (isAmong(open, unfinished) ? "kept" : "gone");
  const found = lost.find((head) => isAmong(head, matches));
  if (!found) return { taken, ...(fate && { match: fate }) };
  return { match: "found", played: lastPlayed(found), said: fate ? { [open.id]: fate } : {} };
}

/** @type {(open: Head[], prove: () => Promise<Admit>) => Promise<Partial<Host>>} */
async function atTheirParty(open, prove) {
  const unfinished = open.length > 0 && (await prove()).unfinished;
  if (!unfinished) return {};
  const fate = (/** @type {Head} */ head) => (isAmong(head, unfinished) ? "on_offer" : "gone");
  const chief = open.find((head) => isAmong(head, unfinished)) ?? open[0];
  const said = Object.fromEntries(open.map((head) => [head.id, fate(head)]));
  return { match: fate(chief), against: opponentOf(chief), said };
}

/** @type {(owner: Owner, store: Store, said: Record<string, string>, inHand?: string) => Promise<void>} */
export async function storeWhatIsSaid(owner, store, said, inHand) {
  for (const head of (await store.list()).heads) {
    const word = said[head.id];
    const heard = word === "gone" || word === "ended" ? word : undefined;
    // The match in hand is told by its link.
    if (!word || head.notes?.heard === heard || head.id === inHand) continue;
    await (await Match.restore(owner, head, store)).hear(heard);
  }
}

/** Whether a seat there needs a code. A party knows its own players, so it may not. @param {Host} host */
export const asksForCode = ({ features, match = "gone" }) =>
  features.includes("private") &&
  !features.includes("party") &&
  (match === "gone" || (match === "kept" && features.includes("afresh")));

const CHOICES = ["host_left", "no_match", "party_stopped", "full", "stranger", "party_now"];

/** Whether the player is left to choose when to join, and the host may change meanwhile. @param {View} view */
export const isWaiting = ({ phase, problem }) =>
  phase === "name" || needsCode(problem) || CHOICES.includes(problem?.code ?? "");

/**
 * Whether the refusal on the screen is not what the host would give now.
 * @type {(view: View, then: Host, now: Host) => boolean} `then` is the first look since it came.
 */
export function isOutdated({ phase, problem, inPlay }, then, now) {
  const differs = (/** @type {string[]} */ ...features) =>
    then.key !== now.key ||
    features.some((each) => then.features.includes(each) !== now.features.includes(each));
  const isFound = now.match === "found" && then.match !== "found";
  if (problem?.code === "no_match") return isFound;
  if (problem?.code === "party_stopped") return now.features.includes("party");
  if (problem?.code === "host_left") return phase === "connecting" && now.match === "on_offer";
  if (phase === "code" || (inPlay && needsCode(problem)))
    return isFound || differs("party", "private", "afresh");
  const taken = phase === "connecting" && problem?.code === "full";
  return taken && (differs("party") || now.features.includes("vacant"));
}
