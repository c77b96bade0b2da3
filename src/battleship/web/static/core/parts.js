// Wires a player's dialer, seat and party together, and chooses which runs on a connection.

import { Dialer } from "./dialer/dialer.js";
import { problem, Rejection } from "./problems.js";
import { identityOf, newKeyPair } from "./protocol/crypto.js";
import { NAME_BYTES } from "./protocol/schema.js";
import { clipped } from "./protocol/wire.js";
import { Seat } from "./session/seat.js";

/** @import { Admitted, Profile, Surroundings, Write } from "./formats.js" */
/** @import { Owner } from "./match/match.js" */
/** @import { PartyPlayer } from "./party/party-player.js" */
/** @import { Done } from "./types.js" */
/**
 * @typedef {{dialer: Dialer, seat: Seat, party: PartyPlayer | null, owner: Owner,
 *   profile: Profile}} Parts
 * @typedef {object} Tab One that has claimed the store.
 * @property {(changes: Omit<Write, "owner">) => Promise<void>} write
 * @property {(action: () => unknown) => Done} inTurn
 * @property {() => Promise<boolean>} stillOwns Whether no other tab has taken over.
 */

/**
 * It dials at once if the store has a match or a party to go on with.
 * @type {(outside: Surroundings, tab: Tab) => Promise<Parts>}
 */
export async function assemble(outside, { write, inTurn, stillOwns }) {
  const { heads, ...kept } = await outside.store.list();
  const profile = kept.profile ?? { ...(await newKeyPair()), name: "" };
  if (!kept.profile) await write({ profile });
  /** @type {Owner} */
  const owner = {
    ...(await identityOf(profile)),
    name: profile.name,
    now: outside.clock.now,
    write: (match) => write({ profile, match }),
  };
  const seat = new Seat(owner, outside);
  const dialer = new Dialer(owner, outside, {
    inTurn,
    objects: (hello) => seat.objects(hello),
    hasClaim: () => seat.hasClaim,
    choose: async (admitted) =>
      (await stillOwns()) ? choose(admitted, parts, outside) : problem("elsewhere"),
    givesUp: (now) => parts.party?.givesUp(now),
    stopped: (why) => {
      seat.stop(why);
      inTurn(stillOwns);
    },
  });
  /** @type {Parts} */
  const parts = { dialer, seat, party: null, owner, profile };
  if (profile.party?.touched) parts.party = await partyPlayer(parts, outside);
  if ((await parts.party?.resume(heads)) || (await seat.resume(heads))) dialer.dial();
  return parts;
}

/** Whichever has the player's match. @param {Parts} parts */
export const placeOf = ({ seat, party }) => (party?.present ? party : seat);

/** Its code is fetched only for a party. @type {(parts: Parts, outside: Surroundings) => Promise<PartyPlayer>} */
const partyPlayer = ({ owner, profile }, outside) =>
  import("./party/party-player.js").then(
    ({ PartyPlayer }) => new PartyPlayer(owner, profile, outside),
    () => Promise.reject(new Rejection("cut_short")),
  );

/** What to run on an admitted connection. @param {Admitted} admitted @param {Parts} parts @param {Surroundings} outside */
async function choose(admitted, parts, outside) {
  const { seat } = parts;
  if (!admitted.hello.features.includes("party")) {
    // A tab that was left at a party has not asked for this seat.
    const wasAtParty = parts.party?.present;
    await leaveParty(parts);
    return wasAtParty ? problem("party_stopped") : seat.request(admitted);
  }
  [seat.session, seat.earlier] = [null, null];
  parts.party ??= await partyPlayer(parts, outside).catch(() => null);
  return parts.party?.request(admitted) ?? problem("cut_short");
}

/** @param {Parts} parts @param {string} name */
export async function rename({ owner, profile }, name) {
  profile.name = owner.name = clipped(name.trim(), NAME_BYTES) || "Guest";
  await owner.write(undefined).catch(() => Promise.reject(new Rejection("storage_full")));
}

/** @param {Parts} parts */
async function leaveParty(parts) {
  await parts.party?.leave();
  parts.party = null;
}

/** @param {Parts} parts */
export async function leave(parts) {
  parts.dialer.leave();
  await parts.seat.leave();
  await leaveParty(parts);
}
