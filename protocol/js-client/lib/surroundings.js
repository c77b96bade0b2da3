// What the core needs from Node: a TLS connection, a clock, and a store that lasts for one run.

import tls from "node:tls";
import { Rejection } from "../../../src/battleship/web/static/core/problems.js";

/** @import { Bytes, Clock, Head, Profile, Store, Transport, Write } from "../../../src/battleship/web/static/core/formats.js" */

/** @type {(host: string, port: number) => Transport} */
export const overTls = (host, port) => (onBytes, onEnd) => {
  // No authority vouches for the certificate. The handshake ties it to the host's key instead.
  const socket = tls.connect({ host, port, minVersion: "TLSv1.3", rejectUnauthorized: false });
  socket.setNoDelay(true);
  socket.on("data", onBytes);
  socket.on("error", () => socket.destroy());
  socket.on("close", onEnd);
  return {
    send: (frame) => socket.write(frame),
    close: () => socket.destroy(),
    certificate() {
      const { raw, publicKey } = socket.getPeerX509Certificate() ?? {};
      const key =
        publicKey?.asymmetricKeyType === "ed25519" && publicKey.export({ format: "jwk" }).x;
      return { der: Buffer.from(raw ?? []), key: Buffer.from(key || "", "base64url") };
    },
  };
};

/** @type {Clock} */
export const clock = {
  now: () => Date.now(),
  after(milliseconds, action) {
    const timer = setTimeout(action, milliseconds);
    return () => clearTimeout(timer);
  },
};

/**
 * A store in memory. Like IndexedDB, it keeps copies.
 * @implements {Store}
 */
export class MemoryStore {
  /** @type {{owner?: string, profile?: Profile, heads: Record<string, Head>, rows: Record<string, Bytes[]>}} */
  kept = { heads: {}, rows: {} };

  async list() {
    const { owner, profile, heads } = this.kept;
    return structuredClone({ owner, profile, heads: Object.values(heads) });
  }

  /** @param {string} id */
  async rows(id) {
    return structuredClone(this.kept.rows[id]?.filter(Boolean) ?? []);
  }

  /** @param {Write} write */
  async write(write) {
    const { owner, claim, profile, match } = structuredClone(write);
    if (!claim && (this.kept.owner ?? owner) !== owner) throw new Rejection("elsewhere");
    this.kept.owner = owner;
    if (profile) this.kept.profile = profile;
    if (!match) return;
    const { head, index, row } = match;
    this.kept.heads[head.id] = head;
    this.kept.rows[head.id] = [...(this.kept.rows[head.id] ?? []).slice(0, index), row];
  }
}
