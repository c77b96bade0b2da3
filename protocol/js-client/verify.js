// Audits every game in a record file.

import { readFileSync } from "node:fs";
import { readRecord } from "../../src/battleship/web/static/core/protocol/record.js";
import { printError, printGame, STATUS, statusOf } from "./lib/report.js";

try {
  if (process.argv.length !== 3) throw new Error("usage: node verify.js RECORD");
  const { games } = await readRecord(new Uint8Array(readFileSync(process.argv[2])));
  for (const { number, audit } of games) if (audit) printGame(number, audit);
  // A record with no game verifies nothing, so it does not get the status of success.
  process.exitCode = statusOf(games, 1);
} catch (error) {
  printError(error);
  process.exitCode = STATUS.error;
}
