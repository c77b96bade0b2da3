// The core in a browser: IndexedDB for its store, a Web Lock for its one writer, and HTTPS.

import { overHttps } from "./dialer/https.js";
import { Player } from "./player.js";
import { Rejection } from "./problems.js";

/** @import { Clock, Store } from "./formats.js" */

const NAME = "battleship";
/** Of all that is stored: formats.js has the shapes, and journal.js the rows. */
const FORMAT = 1;

export const openPlayer = () => new Player({ acquire, store: indexedStore(), ...reachHost() });

/** All that it takes to reach the host that served this page. */
export function reachHost() {
  return {
    transport: overHttps(location.origin),
    code: new URLSearchParams(location.hash.slice(1)).get("code")?.slice(0, 100) || undefined,
    clock: {
      now: () => Date.now(),
      /** @type {Clock["after"]} */
      after(milliseconds, action) {
        const timer = setTimeout(action, milliseconds);
        return () => clearTimeout(timer);
      },
    },
  };
}

/** @param {() => void} onWait */
async function acquire(onWait) {
  try {
    await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
  } catch {
    throw new Rejection("no_ed25519");
  }
  if (!navigator.locks) throw new Rejection("no_locks");
  /** The lock is held until the page goes. @type {(ifAvailable: boolean) => Promise<unknown>} */
  const request = (ifAvailable) =>
    new Promise((resolve, reject) => {
      const hold = (/** @type {Lock | null} */ lock) => {
        resolve(lock);
        return lock && new Promise(() => {});
      };
      navigator.locks.request(NAME, { ifAvailable }, hold).catch(reject);
    });
  if (await request(true)) return;
  onWait();
  await request(false);
}

/** @returns {Promise<IDBDatabase>} */
function openDatabase() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, FORMAT);
    request.onupgradeneeded = () => {
      for (const name of ["profile", "heads", "rows"]) request.result.createObjectStore(name);
    };
    request.onsuccess = () => {
      request.result.onversionchange = () => request.result.close();
      resolve(request.result);
    };
    request.onerror = () => {
      const message = "A later release saved this browser's games. Ask the host to upgrade.";
      const later = request.error?.name === "VersionError";
      reject(later ? new Rejection("no_storage", message) : request.error);
    };
  });
}

/** @returns {Store} */
function indexedStore() {
  /** @type {IDBDatabase | undefined} */
  let database;

  /**
   * Resolves to the results of the requests, once the transaction is on disk.
   * @param {IDBTransactionMode} mode
   * @param {(...tables: IDBObjectStore[]) => IDBRequest[]} ask
   */
  async function transact(mode, ask) {
    const names = ["profile", "heads", "rows"];
    /** @type {IDBTransaction | undefined} */
    let opened;
    try {
      database ??= await openDatabase();
      const transaction = database.transaction(names, mode, { durability: "strict" });
      opened = transaction;
      const requests = ask(...names.map((name) => transaction.objectStore(name)));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
        opened = undefined;
      });
      return requests.map(({ result }) => result);
    } catch (error) {
      // Half of a write must not be kept. A browser may also have closed the database under us.
      opened?.abort();
      database?.close();
      database = undefined;
      throw error;
    }
  }

  const from = (/** @type {string} */ id, index = 0) => IDBKeyRange.bound([id, index], [id, []]);
  return {
    async list() {
      const [profile, heads] = await transact("readonly", (one, all) => [one.get(0), all.getAll()]);
      return { profile, heads };
    },
    rows: async (id) =>
      (await transact("readonly", (...tables) => [tables[2].getAll(from(id))]))[0],
    async write({ profile, match }) {
      await transact("readwrite", (profiles, heads, rows) => {
        if (profile) profiles.put(profile, 0);
        if (!match) return [];
        const { head, index, row } = match;
        heads.put(head, head.id);
        return [rows.delete(from(head.id, index)), rows.put(row, [head.id, index])];
      });
    },
  };
}
