// The fields of frames, entries and a record's heading, and the limits of SPEC.md section 11.

import { between, isShip, isSquare, ROLES } from "../rules/rules.js";
import { isSoundKey } from "./crypto.js";
import { concat, isMap, malformed, pack, uint, unpack, utf8 } from "./wire.js";

/** @import { Body, Bytes, Frame, Heading } from "../formats.js" */
/** @typedef {(value: any, name: string) => any} Kind Gives a value less its unknown keys, or throws. */

export const VERSION = 1;
export const FRAME_BYTES = 65_536;
export const ENTRY_BYTES = 4_096;
export const LOG_BYTES = 31_457_280;
export const NAME_BYTES = 128;
export const CHAT_BYTES = 2_000;
export const REASON_BYTES = 500;
export const LIST_ITEMS = 256;
const PROOF_BYTES = 12_288;
const PLAYERS = 128;

/** @type {(test: (value: any) => boolean) => Kind} */
const where = (test) => (value, name) => {
  if (!test(value)) throw malformed(`${name} is missing or wrong`);
  return value;
};
/** @type {(test: (value: any) => boolean) => Kind} Any other value is ignored. */
const only = (test) => (value) => (test(value) ? value : undefined);
/** @type {(kind: Kind) => Kind} */
const optional = (kind) => (value, name) => (value === undefined ? value : kind(value, name));
/** @param {number} length */
const bytes = (length) => where((v) => v instanceof Uint8Array && v.length === length);
/** @type {(most: number) => (value: any) => boolean} */
const isText = (most) => (v) => typeof v === "string" && utf8(v).length <= most;
/** @param {number} most */
const text = (most) => where(isText(most));
/** @param {readonly unknown[]} choices */
const oneOf = (choices) => where((v) => choices.includes(v));

const count = where((v) => between(v, 0, 2 ** 32 - 1));
const number = where((v) => between(v, 1, 2 ** 32 - 1));
const flag = oneOf([true, false]);
const anyFlag = only((v) => typeof v === "boolean");
const role = oneOf(ROLES);
const square = where(isSquare);
const bytes32 = bytes(32);
const key = where((v) => isSoundKey(bytes32(v, "key")));
const reason = text(REASON_BYTES);
const anyMap = where(isMap);
const anyList = where((v) => Array.isArray(v) && v.length <= LIST_ITEMS);

/** @type {(kind: Kind) => Kind} */
const list = (kind) => (value, name) =>
  Array.from(anyList(value, name), (item) => kind(item, name));

/** @type {(fields: Record<string, Kind>) => Kind} */
const map = (fields) => (value, name) => {
  anyMap(value, name);
  /** @type {Record<string, unknown>} */
  const known = {};
  for (const field in fields) {
    const item = fields[field](value[field], field);
    if (item !== undefined) known[field] = item;
  }
  return known;
};

/** @type {(field: string, table: Record<string, Record<string, Kind>>, first?: object) => Kind} */
function chosenBy(field, table, first) {
  const choice = oneOf(Object.keys(table));
  return (value, name) =>
    map({ ...first, [field]: choice, ...table[choice(anyMap(value, name)[field], field)] })(
      value,
      name,
    );
}

// Only the referee knows whether a game names hits. If it does not, `ship` is an unknown key.
const ship = only((v) => between(v, 0, 23));
const shot = chosenBy(
  "result",
  { miss: {}, hit: { ship }, sunk: { length: where((v) => between(v, 1, 26)), ship } },
  { square },
);

const SIGNED = {
  body: where((v) => v instanceof Uint8Array && v.length <= PROOF_BYTES),
  signature: bytes(64),
};
const PERSON = { name: text(NAME_BYTES), bot: flag };

export const FRAMES = {
  hello: {
    versions: list(number),
    features: list(text(64)),
    key,
    nonce: bytes32,
    ...PERSON,
    spake: optional(bytes(33)),
  },
  auth: { signature: bytes(64), confirm: optional(bytes32), code: optional(reason) },
  admit: {
    matches: list(bytes32),
    confirm: optional(bytes32),
    signature: optional(bytes(64)),
    unfinished: optional(list(bytes32)),
    ended: optional(list(bytes32)),
  },
  seat: { matches: list(bytes32), playing: flag, new: flag, ended: anyFlag },
  welcome: { match: bytes32, settle: flag, kept: anyFlag },
  refuse: { cause: text(64), message: reason, kept: anyFlag, afresh: anyFlag },
  entry: SIGNED,
  handback: SIGNED,
  heartbeat: { ack: count, length: count },
  goodbye: {
    ack: count,
    length: count,
    error: optional(reason),
    replaced: anyFlag,
  },
};

/** @type {(kind: Kind) => Kind} */
const orNil = (kind) => (value, name) => (value === null ? value : kind(value, name));
const pairing = map({ host_key: key, guest_key: key, host_nonce: bytes32, guest_nonce: bytes32 });
const shownName = text(NAME_BYTES + 8);
const yes = optional(flag);
const bestOf = where((v) => between(v, 1, 99));
const paused = only((v) => ["suspended", "cannot_save", "restarted", "lost_everybody"].includes(v));
const row = map({
  name: shownName,
  key: bytes32,
  bot: flag,
  presence: oneOf(["ready", "playing", "resting", "away", "removed"]),
  place: number,
  won: count,
  lost: count,
  sinkings: count,
  shots: count,
  cheated: count,
  left: yes,
  awaited: yes,
  free: yes,
  against: optional(shownName),
  counted: optional(map({ won: count, sinkings: count, shots: count })),
});

/** @type {Kind} */
const away = (value = [], name) => list(role)(value, name);
const playerIndex = where((v) => between(v, 0, PLAYERS - 1));

/** Those of a watcher, or of a party player. */
export const PARTY_FRAMES = {
  watch: {},
  enter: { run: bytes32, ready: flag, playing: optional(bytes32), looking: yes },
  match: { pairing, host: map(PERSON), guest: map(PERSON), friendly: yes },
  entry: SIGNED,
  pair: {
    pairing,
    role,
    opponent: map(PERSON),
    rules: anyMap,
    friendly: optional(map({ best_of: bestOf, agreed: flag })),
    missed: yes,
    nth: optional(number),
  },
  carry: { match: bytes32, frame: anyMap },
  ready: { ready: flag },
  clocks: { match: bytes32, host: orNil(count), guest: orNil(count), away, paused },
  ruling: {
    match: bytes32,
    winner: orNil(role),
    reason: oneOf(["sunk", "resigned", "cheated", "forfeit"]),
    message: reason,
  },
  standings: {
    stage: oneOf(["gathering", "playing", "ending", "over"]),
    rules: anyMap,
    clock: number,
    rounds: number,
    played: count,
    total: count,
    seconds: orNil(count),
    players: list(row),
    you: optional(playerIndex),
    next: optional(playerIndex),
    tournament: optional(bytes(8)),
    paused,
    ends_in: optional(count),
  },
  challenge: {
    opponent: shownName,
    rules: anyMap,
    best_of: bestOf,
    computer: yes,
    number: optional(number),
    yours: yes,
  },
  answer: { number, accept: flag },
  called_off: {
    why: oneOf(["declined", "withdrawn", "refused", "lapsed"]),
    yours: flag,
    message: reason,
  },
  part: { match: bytes32, by: optional(role) },
  league: {
    players: list(map({ name: shownName, won: count, lost: count, parties: count })),
    parties: count,
  },
  heartbeat: FRAMES.heartbeat,
  goodbye: FRAMES.goodbye,
};

const advice = text(2_000);
const eachSquare = where((v) => v instanceof Uint8Array && v.length <= 26 * 26);

/** Those of a question to the host's coach. */
export const COACH_FRAMES = {
  coach: { wanted: oneOf(["hint", "review"]), match: bytes32, game: number, marked: eachSquare },
  hint: { square, message: advice },
  judged: {
    by: role,
    best: square,
    worth: where((v) => between(v, 0, 100)),
    sound: flag,
    message: advice,
    lesson: optional(number),
    chances: optional(eachSquare),
  },
  review: {
    headline: advice,
    lessons: list(map({ message: advice, advice })),
    placement: advice,
    host: list(advice),
    guest: list(advice),
  },
  refuse: FRAMES.refuse,
  heartbeat: FRAMES.heartbeat,
};

/** @type {(table: Record<string, Record<string, Kind>>) => (value: any) => Frame} */
function readerOf(table) {
  const frame = chosenBy("type", table);
  return (value) => {
    if (typeof value.type !== "string") throw malformed("a frame has no type");
    return Object.hasOwn(table, value.type) ? frame(value, "frame") : { type: "unknown" };
  };
}
export const readFrame = readerOf(FRAMES);
export const readPartyFrame = readerOf(PARTY_FRAMES);
export const readCoachFrame = readerOf(COACH_FRAMES);

/** @type {(value: any, least: number) => boolean} */
const isOdd = (value, least) => between(value, least, 99) && value % 2 === 1;
const series = only((v) => isMap(v) && isOdd(v.best_of, 3) && between(v.since, 1, 2 ** 32 - 1));

const game = number;
export const MESSAGES = {
  // Rules that are not known are declined, not refused, so the referee looks inside them.
  offer: {
    game,
    rules: anyMap,
    best_of: only((v) => isOdd(v, 1)),
    watchers: anyFlag,
  },
  decline: { game, reason },
  start: { game, offer: bytes32, series },
  ready: { game, fleet: bytes32, coin: bytes32 },
  coin: { game, value: bytes32 },
  call: { game, squares: list(square) },
  reply: { game, shots: list(shot) },
  reveal: { game, ships: list(where(isShip)), salt: bytes32 },
  resign: { game },
  proof: { game, first: map(SIGNED), second: map(SIGNED) },
  chat: { text: text(CHAT_BYTES) },
};

const readBody = map({
  match: bytes32,
  role,
  number,
  previous: bytes32,
  seen: count,
  seen_hash: bytes32,
  message: chosenBy("type", MESSAGES),
  name: only(isText(NAME_BYTES)),
});

const readHeading = map({
  pairing,
  host: map(PERSON),
  guest: map(PERSON),
  role,
  began: count,
});

/** @type {(packed: Bytes) => Heading} */
export const decodeHeading = (packed) => readHeading(unpack(packed), "heading");

/** @type {(packed: Bytes) => Body} */
export function decodeBody(packed) {
  const value = readBody(unpack(packed), "body");
  const most = value.message.type === "proof" ? PROOF_BYTES : ENTRY_BYTES;
  if (packed.length > most) throw malformed("an entry is too long");
  return value;
}

/** @param {Frame} value */
export function encodeFrame(value) {
  const packed = pack(value);
  return concat([uint(4, packed.length), packed]);
}

/** Cuts a stream of bytes into frames. */
export class FrameReader {
  #pending = new Uint8Array();

  /** @param {Bytes} chunk */
  feed(chunk) {
    this.#pending = concat([this.#pending, chunk]);
  }

  /** @returns {Frame | null} Null until all of it has arrived. */
  next(read = readFrame) {
    const pending = this.#pending;
    if (pending.length < 4) return null;
    const end = 4 + new DataView(pending.buffer, pending.byteOffset).getUint32(0);
    if (end > 4 + FRAME_BYTES) throw malformed("a frame is too long");
    if (pending.length < end) return null;
    this.#pending = pending.subarray(end);
    return read(unpack(pending.slice(4, end)));
  }
}
