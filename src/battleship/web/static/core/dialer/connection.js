// One connection to a host, as frames.

import { randomBytes } from "../protocol/crypto.js";
import { encodeFrame, FrameReader } from "../protocol/schema.js";

/** @import { Frame, Surroundings } from "../formats.js" */

const LINGER_MS = 1_000;

/** Sends and reads frames, and knows when it last did either. */
export class Connection {
  reader = new FrameReader();
  /** Ours, for its handshake. */
  nonce = randomBytes();
  sentAt = 0;
  /** Whether the last frame sent was a goodbye. */
  #leaving = false;
  #stopLingering = () => {};
  #clock;
  #stream;

  /**
   * @param {Pick<Surroundings, "transport" | "clock">} outside
   * @param {(action: () => unknown) => void} inTurn Runs an action once all earlier ones are done.
   * @param {() => void} onEnd
   */
  constructor({ transport, clock }, inTurn, onEnd) {
    this.#clock = clock;
    this.heard = clock.now();
    this.#stream = transport(
      (bytes) => {
        this.heard = clock.now();
        inTurn(() => this.reader.feed(bytes));
      },
      () => {
        this.#stopLingering();
        inTurn(onEnd);
      },
    );
  }

  /** The host's, where TLS proves its key. */
  get certificate() {
    return this.#stream.certificate;
  }

  send = (/** @type {Frame} */ frame) => {
    [this.sentAt, this.#leaving] = [this.#clock.now(), frame.type === "goodbye"];
    this.#stream.send(encodeFrame(frame));
  };

  /** After a goodbye, the host has a moment in which to read it and close first. */
  close() {
    if (!this.#leaving) this.#stream.close();
    else this.#stopLingering = this.#clock.after(LINGER_MS, () => this.#stream.close());
  }
}
