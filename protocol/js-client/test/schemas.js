// Prints this schema's fields, and what it makes of each value on standard input, for comparison
// with Python's. With TABLE TYPE FIELD, that field is first taken out, to show that this is noticed.

import { readFileSync } from "node:fs";
import * as schema from "../../../src/battleship/web/static/core/protocol/schema.js";
import { ProtocolError, unpack } from "../../../src/battleship/web/static/core/protocol/wire.js";
import { bin, spelled } from "./known.js";

const READERS = {
  FRAMES: (packed) => schema.readFrame(unpack(packed)),
  PARTY_FRAMES: (packed) => schema.readPartyFrame(unpack(packed)),
  COACH_FRAMES: (packed) => schema.readCoachFrame(unpack(packed)),
  MESSAGES: schema.decodeBody,
};

const tables = { ...schema };
const [table, type, field] = process.argv.slice(2);
if (table) delete tables[table][type][field];

const fields = Object.keys(READERS).flatMap((name) =>
  Object.entries(tables[name]).map(([type, kinds]) => [`${name} ${type}`, Object.keys(kinds)]),
);
const readings = JSON.parse(readFileSync(0, "utf8")).map(([name, packed]) => {
  try {
    return spelled(READERS[name](bin(packed)));
  } catch (error) {
    if (error instanceof ProtocolError) return "refused";
    throw error;
  }
});
console.log(JSON.stringify({ fields: Object.fromEntries(fields), readings }));
