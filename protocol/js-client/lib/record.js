// Reads a record file (SPEC.md section 9).

import { hash } from "./crypto.js";
import { Cursor } from "./cursor.js";
import { altered, malformed } from "./errors.js";
import { RECORD_BYTES } from "./limits.js";
import { Match } from "./match.js";
import { other, perRole, ROLES } from "./roles.js";
import { claimedNumber, decodeHeading } from "./schema.js";

const MAGIC = Buffer.from("battleship record\n");
const FORMATS = [1, 2];

export function readRecord(file) {
  if (file.length > RECORD_BYTES) throw malformed("too long a record");
  if (!file.subarray(0, MAGIC.length).equals(MAGIC)) throw malformed("not a record");
  const content = file.subarray(0, -32);
  if (!hash("record", content).equals(file.subarray(-32))) throw altered("a wrong checksum");

  const cursor = new Cursor(content.subarray(MAGIC.length));
  if (!FORMATS.includes(cursor.uint(2))) throw malformed("an unknown record format");
  const { pairing } = decodeHeading(cursor.take(cursor.uint(2)));
  const logs = { host: readLog(cursor), guest: readLog(cursor) };
  cursor.finish();
  if (!ROLES.every((role) => isNumbered(logs[role]))) throw altered("a log that is not numbered in order");
  return replay(pairing, logs);
}

// A body with no readable number is left to fail the checks of section 5.
const isNumbered = (log) => log.every(({ body }, index) => [null, index + 1].includes(claimedNumber(body)));

function readLog(cursor) {
  const length = cursor.uint(4);
  const log = [];
  while (log.length < length) log.push({ body: cursor.take(cursor.uint(2)), signature: cursor.take(64) });
  return log;
}

/** Applies two whole logs, each entry after those that it cites. `choose` picks among roles that can go on. */
export function replay(pairing, logs, choose = (roles) => roles[0]) {
  const match = new Match(pairing);
  // An entry is opened only when it is its log's next, so a fault in an earlier one is met first.
  const opened = perRole(() => []);
  const next = (role) => {
    const index = match.logs[role].length;
    return logs[role][index] && (opened[role][index] ??= match.open(role, logs[role][index]));
  };
  while (ROLES.some(next)) {
    const able = ROLES.filter((role) => next(role) && next(role).seen <= match.logs[other(role)].length);
    if (able.length === 0) throw altered("an entry cites one that is not there");
    match.append(next(choose(able)));
  }
  return match;
}
