// A connection that has no seat: a watcher's, or that of a player at a party (SPEC.md section 14).

import { newKeyPair, randomBytes } from "./crypto.js";
import { HEARTBEAT_MS } from "./link.js";
import { readRules } from "./rules.js";
import { encodeFrame, FrameReader, REASON_BYTES, VERSION } from "./schema.js";
import { clipped, malformed } from "./wire.js";

/** @import { Attendance, Clock, Frame, StandingsFrame, Transport } from "./formats.js" */
/** @import { Rules, Standings } from "./types.js" */

const NO_COUNTS = { ack: 0, length: 0 };

/** Stands where a seated guest has its link, and keeps the connection alive for an attendance. */
export class Gathering {
  #sentAt = 0;
  #send;

  /**
   * @param {Attendance} attendance
   * @param {(frame: Frame) => void} send
   * @param {Clock} clock
   */
  constructor(attendance, send, clock) {
    this.attendance = attendance;
    this.#send = (/** @type {Frame} */ frame) => {
      this.#sentAt = clock.now();
      send(frame);
    };
    attendance.attend(this.#send);
  }

  get synced() {
    return this.attendance.synced;
  }

  /** @param {number} now */
  sendDue(now) {
    this.attendance.sendDue(now);
    if (Math.abs(now - this.#sentAt) >= HEARTBEAT_MS) {
      this.#send({ type: "heartbeat", ...NO_COUNTS });
    }
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    this.#send({ type: "goodbye", ...NO_COUNTS, error: error && clipped(error, REASON_BYTES) });
  }
}

/**
 * What a host names in its hello, so that a page can say what joining means before it joins.
 * @param {Transport} transport
 * @returns {Promise<readonly string[]>} None, if it cannot be asked.
 */
export async function featuresOf(transport) {
  const [{ key }, reader] = [await newKeyPair(), new FrameReader()];
  return new Promise((resolve) => {
    const connection = transport(
      (bytes) => {
        reader.feed(bytes);
        const frame = reader.next();
        if (!frame) return;
        connection.close();
        resolve(frame.type === "hello" ? frame.features : []);
      },
      () => resolve([]),
    );
    const us = { key, nonce: randomBytes(), name: "", bot: false };
    connection.send(
      encodeFrame({ type: "hello", versions: [VERSION], features: ["keyproof"], ...us }),
    );
  });
}

/** @type {(written: object) => Rules} */
export function partyRules(written) {
  const rules = readRules(written);
  if (typeof rules === "string") throw malformed("the party's rules are a later release's");
  return rules;
}

/** @type {(seconds: number | null, now: number) => number | null} */
export const timeAfter = (seconds, now) => (seconds === null ? null : now + seconds * 1000);

/** @type {(frame: StandingsFrame, now: number) => Standings} */
export function readStandings({ type, rules, seconds, players, you, next, ...rest }, now) {
  const rows = players.map(({ key, ...row }) => row);
  if ([you, next].some((index) => index !== undefined && index >= rows.length)) {
    throw malformed(`the ${type} point to a player who is not in them`);
  }
  return {
    ...rest,
    rules: partyRules(rules),
    endsAt: timeAfter(seconds, now),
    players: rows,
    you: rows[you ?? -1] ?? null,
    next: rows[next ?? -1] ?? null,
  };
}
