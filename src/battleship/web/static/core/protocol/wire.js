// Bytes, and the strict msgpack of SPEC.md section 2. Stock decoders let through what it forbids.

/** @import { Bytes } from "../formats.js" */

const NESTING = 8;

/** Something that cannot be accepted, and proves nothing. Cheating is not an error: see game.js. */
export class ProtocolError extends Error {
  /**
   * @param {"malformed" | "altered" | "out of place" | "claim"} kind
   * @param {string} detail
   */
  constructor(kind, detail) {
    super(detail);
    this.kind = kind;
  }
}

/** @param {string} detail */
export const malformed = (detail) => new ProtocolError("malformed", detail);
/** @param {string} detail */
export const altered = (detail) => new ProtocolError("altered", detail);
/** @param {string} detail */
export const outOfPlace = (detail) => new ProtocolError("out of place", detail);

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** @type {(text: string) => Bytes} */
export const utf8 = (text) => encoder.encode(text);

/**
 * As much of the text as fits in so many bytes.
 * @type {(text: string, most: number) => string}
 */
export const clipped = (text, most) =>
  text.slice(0, encoder.encodeInto(text, new Uint8Array(most)).read).toWellFormed();

/** @type {(bytes: Bytes) => string} */
export const hex = (bytes) => Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join("");

/** @type {(a: Bytes, b: Bytes) => boolean} */
export const equal = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** @type {(width: number, value: number) => Bytes} */
export const uint = (width, value) =>
  new Uint8Array(width).map((_, index) => value >>> (8 * (width - 1 - index)));

/** @type {(parts: readonly ArrayLike<number>[]) => Bytes} */
export function concat(parts) {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** Reads bytes from the front, and never past their end. */
export class Cursor {
  #bytes;
  #offset = 0;

  /** @param {Bytes} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get left() {
    return this.#bytes.length - this.#offset;
  }

  /** @param {number} length */
  take(length) {
    if (length > this.left) throw malformed("it ends too soon");
    this.#offset += length;
    return this.#bytes.subarray(this.#offset - length, this.#offset);
  }

  /** @param {number} width */
  uint(width) {
    if (width > this.left) throw malformed("it ends too soon");
    let value = 0;
    while (width--) value = value * 256 + this.#bytes[this.#offset++];
    return value;
  }
}

/**
 * In the shortest encodings. Numbers are counts, and a key whose value is undefined is left out.
 * @type {(value: unknown) => Bytes}
 */
export const pack = (value) => concat(pieces(value));

/** @type {(value: any) => ArrayLike<number>[]} */
function pieces(value) {
  if (value === null) return [[0xc0]];
  if (typeof value === "boolean") return [[value ? 0xc3 : 0xc2]];
  if (typeof value === "number") return [head(value, 0, 128, 0xcc)];
  if (value instanceof Uint8Array) return [head(value.length, 0, 0, 0xc4), value];
  if (typeof value === "string") {
    const bytes = utf8(value);
    return [head(bytes.length, 0xa0, 32, 0xd9), bytes];
  }
  if (Array.isArray(value))
    return [head(value.length, 0x90, 16, 0xdc, 2), ...value.flatMap(pieces)];
  const pairs = Object.entries(value).filter(([, item]) => item !== undefined);
  return [head(pairs.length, 0x80, 16, 0xde, 2), ...pairs.flat().flatMap(pieces)];
}

/**
 * A size below `few` is added to the byte `short`. Another follows `long`, or a byte after it.
 * @type {(size: number, short: number, few: number, long: number, width?: number) => number[]}
 */
function head(size, short, few, long, width = 1) {
  if (size < few) return [short + size];
  if (size >= 256 ** width) return head(size, short, few, long + 1, width * 2);
  return [long, ...uint(width, size)];
}

/** @type {(value: any) => boolean} */
export const isMap = (value) => value != null && Object.getPrototypeOf(value) === null;

/** @type {(bytes: Bytes) => Record<string, any>} */
export function unpack(bytes) {
  const cursor = new Cursor(bytes);
  const value = read(cursor, 1);
  if (cursor.left || !isMap(value)) throw malformed("it is not exactly one map");
  return value;
}

/** @type {(cursor: Cursor, depth: number) => any} */
function read(cursor, depth) {
  const byte = cursor.uint(1);
  /** @param {number} first */
  const size = (first, width = 1) => cursor.uint(width << (byte - first));
  if (byte < 0x80) return byte;
  if (byte < 0x90) return readMap(cursor, byte - 0x80, depth);
  if (byte < 0xa0) return readList(cursor, byte - 0x90, depth);
  if (byte < 0xc0) return readText(cursor.take(byte - 0xa0));
  if (byte === 0xc0) return null;
  if (byte === 0xc2 || byte === 0xc3) return byte === 0xc3;
  if (byte >= 0xc4 && byte <= 0xc6) return cursor.take(size(0xc4));
  // No field holds a float or a negative number, so it is enough that neither passes for a count.
  if (byte === 0xca || byte === 0xcb) return size(0xca, 4) * Number.NaN;
  if (byte >= 0xe0) return -1;
  if (byte >= 0xcc && byte <= 0xcf) return size(0xcc);
  if (byte >= 0xd0 && byte <= 0xd3) {
    const value = size(0xd0);
    return value < 2 ** ((8 << (byte - 0xd0)) - 1) ? value : -1;
  }
  if (byte >= 0xde) return readMap(cursor, size(0xde, 2), depth);
  if (byte >= 0xdc) return readList(cursor, size(0xdc, 2), depth);
  if (byte >= 0xd9) return readText(cursor.take(size(0xd9)));
  throw malformed("it holds an extension type");
}

/** @param {Bytes} bytes */
function readText(bytes) {
  try {
    return decoder.decode(bytes);
  } catch {
    throw malformed("a string is not UTF-8");
  }
}

/** @type {(cursor: Cursor, length: number, depth: number) => any[]} */
function readList(cursor, length, depth) {
  if (depth > NESTING) throw malformed("it is nested too deeply");
  // Grown item by item, since the length is only the sender's claim.
  const list = [];
  while (list.length < length) list.push(read(cursor, depth + 1));
  return list;
}

/** @type {(cursor: Cursor, length: number, depth: number) => object} */
function readMap(cursor, length, depth) {
  const items = readList(cursor, 2 * length, depth);
  // Without a prototype, "__proto__" and "constructor" are keys like any other.
  const map = Object.create(null);
  for (let index = 0; index < items.length; index += 2) {
    const key = items[index];
    if (typeof key !== "string" || key in map)
      throw malformed("a key is repeated, or not a string");
    map[key] = items[index + 1];
  }
  return map;
}
