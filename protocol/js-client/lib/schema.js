// The fields of frames, entries and a record's heading. A type is a function that returns the
// value without its unknown keys, or throws.

import { isSoundKey } from "./crypto.js";
import { malformed, ProtocolError } from "./errors.js";
import { isShip, isSquare } from "./grid.js";
import { CHAT_BYTES, ENTRY_BYTES, LIST_ITEMS, NAME_BYTES, PROOF_BYTES, REASON_BYTES } from "./limits.js";
import { isMap, unpack } from "./msgpack.js";
import { ROLES } from "./roles.js";

export const VERSION = 1;

const where = (test) => (value, name) => {
  if (!test(value)) throw malformed(`${name} is missing or wrong`);
  return value;
};
const integer = (least, most) => where((v) => Number.isInteger(v) && v >= least && v <= most);
const bytes = (length) => where((v) => Buffer.isBuffer(v) && v.length === length);
const text = (most) => where((v) => typeof v === "string" && Buffer.byteLength(v) <= most);
const oneOf = (choices) => where((v) => choices.includes(v));
const optional = (type) => (value, name) => (value === undefined ? undefined : type(value, name));

const count = integer(0, 2 ** 32 - 1);
const number = integer(1, 2 ** 32 - 1);
const flag = oneOf([true, false]);
const string = where((v) => typeof v === "string");
const anyMap = where(isMap);
const anyList = where((v) => Array.isArray(v) && v.length <= LIST_ITEMS);
const square = where(isSquare);
const key = where((v) => Buffer.isBuffer(v) && v.length === 32 && isSoundKey(v));

const list = (type) => (value, name) => anyList(value, name).map((item) => type(item, name));
const map = (fields) => (value, name) => {
  anyMap(value, name);
  const pairs = Object.entries(fields).map(([field, type]) => [field, type(value[field], field)]);
  return Object.fromEntries(pairs.filter(([, item]) => item !== undefined));
};
const typed = (table) => (value, name) => {
  const type = oneOf(Object.keys(table))(anyMap(value, name).type, "type");
  return { type, ...map(table[type])(value, name) };
};

function shot(value, name) {
  const fields = { square, result: oneOf(["miss", "hit", "sunk"]) };
  if (value?.result === "sunk") fields.length = integer(1, 26);
  // Whether it means anything depends on the rules, so the referee judges it.
  if (value?.result !== "miss") fields.ship = (ship) => ship;
  return map(fields)(value, name);
}

const SIGNED = {
  body: where((v) => Buffer.isBuffer(v) && v.length <= PROOF_BYTES),
  signature: bytes(64),
};

const FRAMES = {
  hello: {
    versions: (value, name) => {
      if (!list(number)(value, name).includes(VERSION)) throw malformed("no version in common");
      return value;
    },
    features: list(text(64)),
    key,
    nonce: bytes(32),
    name: text(NAME_BYTES),
    bot: flag,
    spake: optional(bytes(33)),
  },
  auth: { signature: bytes(64), confirm: optional(bytes(32)) },
  admit: { matches: list(bytes(32)), confirm: optional(bytes(32)) },
  seat: { matches: list(bytes(32)), playing: flag, new: flag },
  welcome: { match: bytes(32), settle: flag },
  refuse: { cause: text(64), message: text(REASON_BYTES) },
  entry: SIGNED,
  heartbeat: { ack: count, length: count },
  goodbye: { ack: count, length: count, error: optional(text(REASON_BYTES)), replaced: (v) => v === true || undefined },
};

const MESSAGES = {
  // Rules that are not known are declined, not refused, so rules.js looks inside them later.
  offer: { game: number, rules: anyMap },
  decline: { game: number, reason: text(REASON_BYTES) },
  start: { game: number, offer: bytes(32) },
  ready: { game: number, fleet: bytes(32), coin: bytes(32) },
  coin: { game: number, value: bytes(32) },
  call: { game: number, squares: list(square) },
  reply: { game: number, shots: list(shot) },
  reveal: { game: number, ships: list(where(isShip)), salt: bytes(32) },
  resign: { game: number },
  proof: { game: number, first: map(SIGNED), second: map(SIGNED) },
  chat: { text: text(CHAT_BYTES) },
};

const entryBody = map({
  match: bytes(32),
  role: oneOf(ROLES),
  number,
  previous: bytes(32),
  seen: count,
  seen_hash: bytes(32),
  message: typed(MESSAGES),
});

const player = map({ name: text(NAME_BYTES), bot: flag });
const heading = map({
  pairing: map({ host_key: key, guest_key: key, host_nonce: bytes(32), guest_nonce: bytes(32) }),
  host: player,
  guest: player,
  role: oneOf(ROLES),
  began: count,
});

/** A frame whose type is not in the table comes back as `{type: "unknown"}`. */
export function decodeFrame(payload) {
  const value = unpack(payload);
  if (!Object.hasOwn(FRAMES, string(value.type, "type"))) return { type: "unknown" };
  return typed(FRAMES)(value, "frame");
}

export function decodeBody(body) {
  const value = entryBody(unpack(body), "body");
  const most = value.message.type === "proof" ? PROOF_BYTES : ENTRY_BYTES;
  if (body.length > most) throw malformed("too long a body");
  return value;
}

/** The number that a body claims, or null if none can be read from it. */
export function claimedNumber(body) {
  try {
    return number(unpack(body).number, "number");
  } catch (error) {
    if (error instanceof ProtocolError) return null;
    throw error;
  }
}

export const decodeHeading = (buffer) => heading(unpack(buffer), "heading");
