// A seated connection, in either role: it keeps the two logs in step (SPEC.md section 4).

import { REASON_BYTES } from "../protocol/schema.js";
import { clipped, malformed, ProtocolError } from "../protocol/wire.js";

/** @import { Counts, Frame } from "../formats.js" */
/** @import { Match } from "./match.js" */

/** Sooner than is required, so that a late timer is still in time. */
export const HEARTBEAT_MS = 1_500;

/** Carries entries both ways. There is no queue: it sends from where the peer's copy ends. */
export class Link {
  /** @type {Counts | null} The peer's first heartbeat, which says what it holds. */
  #first = null;
  /** @type {number | null} */
  #sent = null;
  #beatAt = 0;
  #match;
  #send;
  #handsBack;

  /**
   * @param {Match} match
   * @param {(frame: Frame) => void} send
   * @param {boolean} handsBack Whether both sides have that feature, and the match is resumed.
   */
  constructor(match, send, handsBack) {
    this.#match = match;
    this.#send = send;
    this.#handsBack = handsBack;
    // The first ack counts even entries that storage has refused. Otherwise a peer that has lost
    // one would sign another in its place, and we would hold proof of a fork.
    send({ type: "heartbeat", ...this.#counts(), ack: match.referee.logs[match.them].length });
  }

  /** Whether the peer has said how much of our log it holds, and we hold that much too. */
  get synced() {
    return this.#sent !== null;
  }

  /** @param {Frame} frame */
  async take(frame) {
    const match = this.#match;
    if (frame.type === "entry" && this.#first) {
      await match.receive(frame);
    } else if (frame.type === "handback") {
      if (!this.#first || this.synced) return;
      await match.adopt(frame);
      this.#sync(this.#first);
    } else if (frame.type === "heartbeat" && !this.#first) {
      this.#first = frame;
      this.#sync(frame);
    } else if (frame.type === "heartbeat" || frame.type === "goodbye") {
      if (!match.acknowledge(frame)) throw claim();
    } else if (frame.type !== "unknown") {
      throw malformed(`a ${frame.type} frame came out of place`);
    }
  }

  /** @param {number} now */
  sendDue(now) {
    const match = this.#match;
    this.#sendEntries();
    // A second heartbeat tells a peer with the feature that no more will be handed back.
    if (this.#handsBack && !this.#first) return;
    // After a game, the peer's verdict may be waiting for our acknowledgement.
    const stored = match.ack === match.referee.logs[match.them].length;
    const awaited = match.owesAck && stored && match.referee.game?.over;
    if (!awaited && Math.abs(now - this.#beatAt) < HEARTBEAT_MS) return;
    this.#beatAt = now;
    match.owesAck &&= !stored;
    this.#send({ type: "heartbeat", ...this.#counts() });
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    this.#sendEntries();
    this.#send({
      type: "goodbye",
      ...this.#counts(),
      error: error && clipped(error, REASON_BYTES),
    });
  }

  #sendEntries() {
    const log = this.#match.referee.logs[this.#match.role];
    while (this.#sent !== null && this.#sent < log.length) {
      const { body, signature } = log[this.#sent++];
      this.#send({ type: "entry", body, signature });
    }
  }

  /** @param {Counts} first */
  #sync(first) {
    const { referee, role: ours } = this.#match;
    if (!this.#match.acknowledge(first)) {
      if (this.#handsBack) return;
      throw claim();
    }
    for (const { role, number, body, signature } of referee.applied) {
      if (role === ours ? number > first.ack : this.#handsBack && number > first.length) {
        this.#send({ type: role === ours ? "entry" : "handback", body, signature });
      }
    }
    this.#sent = referee.logs[ours].length;
  }

  #counts() {
    const { ack, referee, role } = this.#match;
    return { ack, length: referee.logs[role].length };
  }
}

const claim = () => new ProtocolError("claim", "it holds fewer of its own entries than you count");
