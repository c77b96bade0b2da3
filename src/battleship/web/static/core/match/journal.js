// One match in a store: a head, and rows of entries in the order in which they were applied.
// In a row each entry is its role (0 for the host), hash, signature, body's length and body.

import { Cursor, concat, uint } from "../protocol/wire.js";
import { perRole, ROLES } from "../rules/rules.js";

/** @import { Bytes, Head, Logged, Write } from "../formats.js" */

/** @param {Bytes[]} rows */
export function readRows(rows) {
  /** @type {Logged[]} */
  const entries = [];
  const counts = perRole(() => 0);
  for (const row of rows) {
    for (const cursor = new Cursor(row); cursor.left; ) {
      const role = ROLES[cursor.uint(1)];
      const [hash, signature] = [cursor.take(32), cursor.take(64)];
      const body = cursor.take(cursor.uint(2));
      entries.push({ role, number: ++counts[role], hash, signature, body });
    }
  }
  return entries;
}

/** Writes the entries of one match that its store lacks, with its head, in one step. */
export class Journal {
  /**
   * @param {(match: Write["match"]) => Promise<void>} write
   * @param {Head} head
   * @param {{rows: number, entries: number} | null} stored Null if it must all be written afresh.
   */
  constructor(write, head, stored) {
    this.write = write;
    this.head = head;
    this.stored = stored;
  }

  /**
   * @param {Logged[]} entries All of the match's.
   * @param {number} games
   * @param {Partial<Head>} changes
   * @returns {Promise<void>}
   */
  async save(entries, games, changes) {
    const { stored } = this;
    let { merged } = this.head;
    // When a game starts, the rows since the last start become one, which is quicker to read.
    const from = !stored ? { rows: 0, entries: 0 } : games > merged.games ? merged : stored;
    // A write that changes only the head leaves an empty row, which the next write replaces.
    const rows = from.rows + (entries.length > from.entries ? 1 : 0);
    const after = { rows, entries: entries.length };
    if (from !== stored) merged = { ...after, games };
    const row = concat(
      entries.slice(from.entries).flatMap(({ role, hash, signature, body }) => {
        return [[ROLES.indexOf(role)], hash, signature, uint(2, body.length), body];
      }),
    );
    const head = { ...this.head, ...changes, merged };
    try {
      await this.write({ head, index: from.rows, row });
    } catch (error) {
      // The store may have been emptied under us, so nothing in it is counted on any more.
      this.stored = null;
      if (stored) return this.save(entries, games, changes);
      throw error;
    }
    [this.head, this.stored] = [head, after];
  }
}
