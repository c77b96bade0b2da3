// The hashes and signatures of SPEC.md section 2, on WebCrypto. Tags lack their "battleship/1 ".

import { concat, hex, uint, utf8 } from "./wire.js";

/** @import { Bytes, Pairing } from "../formats.js" */
/** @typedef {Bytes | string | number} Part */
/** @typedef {{key: Bytes, sign: (tag: string, ...parts: Part[]) => Promise<Bytes>}} Identity */

const ED25519 = "Ed25519";
const P = 2n ** 255n - 19n;
const ORDER = 2n ** 252n + 0x14def9dea2f79cd65812631a5cf5d3edn;
const C = 0x05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826n;

/** @param {Bytes} bytes */
const littleEndian = (bytes) => BigInt(`0x${hex(bytes.toReversed())}`);

export const randomBytes = () => crypto.getRandomValues(new Uint8Array(32));

/** @type {(tag: string, ...parts: Part[]) => Bytes} */
export const tagged = (tag, ...parts) =>
  concat(
    [`battleship/1 ${tag}`, ...parts]
      .map((p) => (typeof p === "number" ? uint(4, p) : typeof p === "string" ? utf8(p) : p))
      .flatMap((piece) => [uint(4, piece.length), piece]),
  );

/** @type {(tag: string, ...parts: Part[]) => Promise<Bytes>} */
export const hash = async (tag, ...parts) =>
  new Uint8Array(await crypto.subtle.digest("SHA-256", tagged(tag, ...parts)));

/** As bytes, since not every browser that has Ed25519 can store its key objects. */
export async function newKeyPair() {
  const { subtle } = crypto;
  const pair = /** @type {CryptoKeyPair} */ (await subtle.generateKey(ED25519, true, ["sign"]));
  return {
    key: new Uint8Array(await subtle.exportKey("raw", pair.publicKey)),
    pkcs8: new Uint8Array(await subtle.exportKey("pkcs8", pair.privateKey)),
  };
}

/** @type {(pair: {key: Bytes, pkcs8: Bytes}) => Promise<Identity>} */
export async function identityOf({ key, pkcs8 }) {
  const secret = await crypto.subtle.importKey("pkcs8", pkcs8, ED25519, false, ["sign"]);
  return {
    key,
    sign: async (tag, ...parts) =>
      new Uint8Array(await crypto.subtle.sign(ED25519, secret, tagged(tag, ...parts))),
  };
}

/** @type {(key: Bytes) => (signature: Bytes, tag: string, ...parts: Part[]) => Promise<boolean>} */
export function verifier(key) {
  // Some engines refuse a key that is not on the curve. No signature holds under one anyway.
  const imported = crypto.subtle
    .importKey("raw", key, ED25519, false, ["verify"])
    .catch(() => null);
  return async (signature, tag, ...parts) => {
    const known = await imported;
    // The range of S is checked here, so as not to depend on the engine for it.
    if (!known || littleEndian(signature.subarray(32)) >= ORDER) return false;
    return crypto.subtle.verify(ED25519, known, signature, tagged(tag, ...parts));
  };
}

/**
 * Anyone can sign for a key of small order, so its signatures would prove nothing.
 * @param {Bytes} key
 */
export function isSoundKey(key) {
  const y = littleEndian(key) % 2n ** 255n;
  return y < P && ![0n, 1n, P - 1n, C, P - C].includes(y);
}

/** @param {Pairing} pairing */
export const matchId = ({ host_key, guest_key, host_nonce, guest_nonce }) =>
  hash("match", host_key, guest_key, host_nonce, guest_nonce);

/** @param {Bytes} key */
export const fingerprint = async (key) =>
  hex((await hash("fingerprint", key)).subarray(0, 10)).replace(/.{4}\B/g, "$&-");

/**
 * Who calls first. XOR keeps the parity of the 1 bits, so all the bytes can be folded into one.
 * @type {(one: Bytes, other: Bytes) => "host" | "guest"}
 */
export function toss(one, other) {
  const folded = [...one, ...other].reduce((a, b) => a ^ b);
  return folded.toString(2).replaceAll("0", "").length % 2 ? "guest" : "host";
}
