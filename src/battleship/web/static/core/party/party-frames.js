// What a party player and a watcher both do with party frames (SPEC.md section 14).

import { HEARTBEAT_MS } from "../match/link.js";
import { REASON_BYTES } from "../protocol/schema.js";
import { clipped, malformed } from "../protocol/wire.js";
import { readRules } from "../rules/rules.js";

/** @import { Connection } from "../dialer/connection.js" */
/** @import { StandingsFrame } from "../formats.js" */
/** @import { Rules, Standings } from "../types.js" */

const NO_COUNTS = { ack: 0, length: 0 };

/** @type {(connection: Connection | null, now: number) => void} */
export function keepAlive(connection, now) {
  if (connection && Math.abs(now - connection.sentAt) >= HEARTBEAT_MS) {
    connection.send({ type: "heartbeat", ...NO_COUNTS });
  }
}

/** @type {(connection: Connection | null, error?: string) => void} */
export const sayGoodbye = (connection, error) =>
  connection?.send({ type: "goodbye", ...NO_COUNTS, error: error && clipped(error, REASON_BYTES) });

/** @type {(written: object) => Rules} */
export function partyRules(written) {
  const rules = readRules(written);
  if (typeof rules === "string") throw malformed("the party's rules are a later release's");
  return rules;
}

/** @type {(seconds: number | null, now: number) => number | null} */
export const timeAfter = (seconds, now) => (seconds === null ? null : now + seconds * 1000);

/** @type {(frame: StandingsFrame, now: number) => Standings} */
export function readStandings(
  { type, rules, seconds, players, you, next, tournament, paused, ends_in, ...rest },
  now,
) {
  const rows = players.map(({ key, ...row }) => row);
  if ([you, next].some((index) => index !== undefined && index >= rows.length)) {
    throw malformed(`the ${type} point to a player who is not in them`);
  }
  return {
    ...rest,
    rules: partyRules(rules),
    paused: paused ?? null,
    endsAt: timeAfter(seconds, now),
    waitsUntil: timeAfter(ends_in ?? null, now),
    players: rows,
    you: rows[you ?? -1] ?? null,
    next: rows[next ?? -1] ?? null,
  };
}
