// A record: both logs of one match in one file, with no secret in it (SPEC.md section 9).

import { other, perRole, ROLES } from "../rules/rules.js";
import { hash, matchId } from "./crypto.js";
import { Referee } from "./referee.js";
import { decodeHeading } from "./schema.js";
import { altered, Cursor, concat, equal, malformed, pack, uint, utf8 } from "./wire.js";

/** @import { Bytes, Entry, Heading, Pairing, Signed } from "../formats.js" */
/** @import { Role } from "../types.js" */

const MAGIC = utf8("battleship record\n");
/** How many rules a reader of format 1 knows. A later one is there only when it is on. */
const FIRST_RULES = 7;
const RECORD_BYTES = 67_108_864;

/** @type {(heading: Heading, referee: Referee) => Promise<Bytes>} */
export async function writeRecord(heading, { logs, summaries }) {
  const packed = pack(heading);
  const version = summaries.some(({ rules }) => Object.keys(rules).length > FIRST_RULES) ? 2 : 1;
  const entries = ROLES.flatMap((role) => [
    uint(4, logs[role].length),
    ...logs[role].flatMap(({ body, signature }) => [uint(2, body.length), body, signature]),
  ]);
  const content = concat([MAGIC, uint(2, version), uint(2, packed.length), packed, ...entries]);
  return concat([content, await hash("record", content)]);
}

/**
 * Checks every byte and signature, and judges the logs.
 * @param {Bytes} file
 */
export async function readRecord(file) {
  if (file.length > RECORD_BYTES) throw malformed("it is over the limit of 64 MiB");
  if (!equal(file.subarray(0, MAGIC.length), MAGIC)) throw malformed("it is not a record");
  const content = file.subarray(0, -32);
  if (!equal(await hash("record", content), file.subarray(-32))) {
    throw altered("its checksum does not match, so it has been changed or cut short");
  }
  const cursor = new Cursor(content.subarray(MAGIC.length));
  if (![1, 2].includes(cursor.uint(2))) throw malformed("its format needs a later release");
  const { pairing } = decodeHeading(cursor.take(cursor.uint(2)));
  const logs = perRole(() => {
    const log = [];
    for (let left = cursor.uint(4); left > 0; left--) {
      log.push({ body: cursor.take(cursor.uint(2)), signature: cursor.take(64) });
    }
    return log;
  });
  if (cursor.left) throw malformed("something follows its last entry");
  return replay(pairing, logs);
}

/**
 * Judges two whole logs, each entry after those that it cites.
 * @param {Pairing} pairing
 * @param {Record<Role, Signed[]>} logs
 * @param {(able: Entry[]) => Entry} choose Picks among the entries that could come next.
 */
export async function replay(pairing, logs, choose = (able) => able[0]) {
  const referee = new Referee(pairing, await matchId(pairing));
  /** @type {Entry[][]} */
  const opened = [];
  for (const role of ROLES) {
    const log = await Promise.all(logs[role].map((signed) => referee.open(role, signed)));
    if (log.some(({ number }, index) => number !== index + 1)) throw altered("an entry is missing");
    opened.push(log);
  }
  for (;;) {
    const next = ROLES.flatMap((role, index) => opened[index][referee.logs[role].length] ?? []);
    if (!next.length) return referee;
    const able = next.filter(({ role, seen }) => seen <= referee.logs[other(role)].length);
    if (!able.length) throw altered("an entry cites one that is not there");
    await referee.apply(choose(able));
  }
}
