// As much of WebCrypto as the core uses, with seeded randomness and no thread of its own. Every
// answer is then ready within a microtask, so the same inputs always give the same order of work.

import { createHash, createPrivateKey, createPublicKey, sign, verify } from "node:crypto";

const PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

let [seed, draws] = ["", 0];

function getRandomValues(array) {
  const stream = createHash("shake256", { outputLength: array.byteLength });
  new Uint8Array(array.buffer).set(stream.update(`${seed} ${draws++}`).digest());
  return array;
}

// By way of JWK, which Node reads ten times as fast as DER. It works out a private key's `x` itself.
const jwk = (parts) => ({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: "", ...parts } });
const text = (bytes) => Buffer.from(bytes).toString("base64url");
const exported = (key, part) => Buffer.from(key.export({ format: "jwk" })[part], "base64url");

const subtle = {
  digest: async (_, data) => createHash("sha256").update(data).digest(),
  async generateKey() {
    const privateKey = createPrivateKey(jwk({ d: text(getRandomValues(new Uint8Array(32))) }));
    return { privateKey, publicKey: createPublicKey(privateKey) };
  },
  exportKey: async (format, key) =>
    format === "raw" ? exported(key, "x") : Buffer.concat([PKCS8_PREFIX, exported(key, "d")]),
  importKey: async (format, bytes) =>
    format === "raw"
      ? createPublicKey(jwk({ x: text(bytes) }))
      : createPrivateKey(jwk({ d: text(bytes.subarray(PKCS8_PREFIX.length)) })),
  sign: async (_, key, data) => sign(null, data, key),
  verify: async (_, key, signature, data) => verify(null, data, key, signature),
};

Object.defineProperty(globalThis, "crypto", { value: { getRandomValues, subtle } });

/** `random` is the core's, whose pool of numbers outlasts a seed unless it is used up. */
export function reseed(text, random) {
  [seed, draws] = [text, 0];
  while (!draws) random(1);
}
