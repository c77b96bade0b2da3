// The core in a browser: IndexedDB for its store, a Web Lock to stop an older tab, and HTTPS.

import { overHttps } from "./dialer/https.js";
import { Player } from "./player.js";
import { Rejection } from "./problems.js";

/** @import { Clock, Store } from "./formats.js" */

const NAME = "battleship";
/** Of all that is stored: formats.js has the shapes, and journal.js the rows. */
const FORMAT = 1;
/** The keys of the profile table. */
const [PROFILE, OWNER] = [0, 1];

export function openPlayer() {
  return new Player({ acquire, store: indexedStore(), ...reachHost() });
}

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

/** @param {() => void} onLost */
async function acquire(onLost) {
  try {
    await crypto.subtle.generateKey("Ed25519", false, ["sign"]);
  } catch {
    throw new Rejection("no_ed25519");
  }
  if (!navigator.locks) throw new Rejection("no_locks");
  // It is stolen, since a frozen tab would never let go. It is then held until that is done to us.
  await new Promise((resolve, reject) => {
    const hold = () => new Promise(() => resolve(null));
    navigator.locks
      .request(NAME, { steal: true }, hold)
      .catch((error) => (error.name === "AbortError" ? resolve(onLost()) : reject(error)));
  });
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
      const later = request.error?.name === "VersionError";
      reject(later ? new Rejection("later_storage") : request.error);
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
    try {
      database ??= await openDatabase();
      const transaction = database.transaction(names, mode, { durability: "strict" });
      const requests = ask(...names.map((name) => transaction.objectStore(name)));
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
      return requests.map(({ result }) => result);
    } catch (error) {
      // A browser may have closed the database under us.
      database?.close();
      database = undefined;
      throw error;
    }
  }

  const from = (/** @type {string} */ id, index = 0) => IDBKeyRange.bound([id, index], [id, []]);
  return {
    async list() {
      const [owner, profile, heads] = await transact("readonly", (one, all) => [
        one.get(OWNER),
        one.get(PROFILE),
        all.getAll(),
      ]);
      return { owner, profile, heads };
    },
    rows: async (id) =>
      (await transact("readonly", (...tables) => [tables[2].getAll(from(id))]))[0],
    async write({ owner, claim, profile, match }) {
      const isOurs = (/** @type {unknown} */ token) => claim || (token ?? owner) === owner;
      const [token] = await transact("readwrite", (profiles, heads, rows) => {
        const holder = profiles.get(OWNER);
        // Inside the transaction, so that no claim can come between the look and the write.
        holder.onsuccess = () => {
          if (!isOurs(holder.result)) return;
          try {
            if (holder.result !== owner) profiles.put(owner, OWNER);
            if (profile) profiles.put(profile, PROFILE);
            if (!match) return;
            const { head, index, row } = match;
            heads.put(head, head.id);
            rows.delete(from(head.id, index));
            rows.put(row, [head.id, index]);
          } catch {
            profiles.transaction.abort();
          }
        };
        return [holder];
      });
      if (!isOurs(token)) throw new Rejection("elsewhere");
    },
  };
}
