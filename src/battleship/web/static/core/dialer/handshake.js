// The guest's side of hello, auth and admit, by which both prove their keys (SPEC.md sections 3
// and 13).

import { matchId, verifier } from "../protocol/crypto.js";
import { VERSION } from "../protocol/schema.js";
import { altered, equal, malformed } from "../protocol/wire.js";

/** @import { Identity } from "../protocol/crypto.js" */
/** @import { Admit, Bytes, Greeted, Hello, Person } from "../formats.js" */
/** @import { Connection } from "./connection.js" */

/** @type {(connection: Connection, us: Person & {key: Bytes}) => void} */
export function sayHello({ certificate, nonce, send }, { key, name, bot }) {
  const features = certificate ? ["handback", "room"] : ["handback", "keyproof", "room"];
  send({ type: "hello", versions: [VERSION], features, key, nonce, name, bot });
}

/** @type {(connection: Connection, us: Identity, hello: Hello, code?: string) => Promise<Greeted>} */
export async function answerHello(connection, us, hello, code) {
  if (!hello.versions.includes(VERSION)) throw malformed("no version is known to both");
  const pairing = {
    host_key: hello.key,
    guest_key: us.key,
    host_nonce: hello.nonce,
    guest_nonce: connection.nonce,
  };
  const [id, certificate] = [await matchId(pairing), connection.certificate?.()];
  if (certificate && !equal(certificate.key, hello.key)) throw altered("its key is not proved");
  const signature = await (certificate
    ? us.sign("guest", certificate.der, id)
    : us.sign("keyproof guest", id));
  connection.send({ type: "auth", signature, code: certificate ? undefined : code });
  return { hello, pairing, id };
}

/** @type {(connection: Connection, greeted: Greeted, admit: Admit) => Promise<void>} */
export async function checkAdmit({ certificate }, { hello, id }, { signature }) {
  if (certificate) return;
  if (signature && (await verifier(hello.key)(signature, "keyproof host", id))) return;
  throw altered("its key is not proved");
}
