// The vectors' files, and the two players of keys.json.

import { readFileSync } from "node:fs";
import { identityOf } from "../../../src/battleship/web/static/core/protocol/crypto.js";
import { perRole } from "../../../src/battleship/web/static/core/rules/rules.js";

export const load = (name) =>
  JSON.parse(readFileSync(new URL(`../../vectors/${name}.json`, import.meta.url), "utf8"));
export const bin = (hex) => new Uint8Array(Buffer.from(hex, "hex"));

/** A decoded value as the vectors write it. */
export function spelled(value) {
  if (value instanceof Uint8Array) return { hex: Buffer.from(value).toString("hex") };
  if (Array.isArray(value)) return value.map(spelled);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, spelled(item)]));
}

export const keys = load("keys");
export const id = bin(keys.match);
// WebCrypto takes a seed only inside DER, whose opening bytes never vary (RFC 8410).
export const pairs = perRole((role) => ({
  key: bin(keys[role].key),
  pkcs8: bin(`302e020100300506032b657004220420${keys[role].seed}`),
}));
export const identities = {
  host: await identityOf(pairs.host),
  guest: await identityOf(pairs.guest),
};
export const pairing = {
  host_key: pairs.host.key,
  guest_key: pairs.guest.key,
  host_nonce: bin(keys.host.nonce),
  guest_nonce: bin(keys.guest.nonce),
};
export const heading = (role) => {
  const [host, guest] = ["Ann", "Zoë"].map((name) => ({ name, bot: false }));
  return { pairing, host, guest, role, began: 0 };
};
