"""All that a browser stores for one origin, as JSON and back. Bytes are written {"hex": "…"}.

`dump` and `plant` know nothing of the page's format, so that they can hold any release to what it
really stored.
"""

import json
import re
import time

from tests.program import PATIENCE

_DUMP = """async () => {
  const done = (request) => new Promise((resolve, reject) =>
    Object.assign(request, {onsuccess: () => resolve(request.result), onerror: reject}));
  const databases = {};
  for (const {name, version} of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name)), stores = {};
    for (const table of database.objectStoreNames) {
      const store = database.transaction(table).objectStore(table);
      const [keys, values] = await Promise.all([store.getAllKeys(), store.getAll()].map(done));
      stores[table] = keys.map((key, index) => [key, values[index]]);
    }
    database.close();
    databases[name] = {version, stores};
  }
  const all = {now: Date.now(), databases, local: {...localStorage}, session: {...sessionStorage}};
  const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, 0)).join("");
  return JSON.stringify(all, (_, v) => v instanceof Uint8Array ? {hex: hex(v)} : v, 1);
}"""

_PLANT = """async (text) => {
  const bytes = (hex) => Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16));
  const all = JSON.parse(text, (_, v) => v?.hex === undefined ? v : bytes(v.hex));
  Object.assign(localStorage, all.local);
  Object.assign(sessionStorage, all.session);
  for (const [name, {version, stores}] of Object.entries(all.databases)) {
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      for (const [table, items] of Object.entries(stores)) {
        const store = request.result.createObjectStore(table);
        for (const [key, value] of items) store.put(value, key);
      }
    };
    await new Promise((onsuccess, onerror) => Object.assign(request, {onsuccess, onerror}));
    request.result.close();
  }
}"""


_ARRANGE = """(arrangement) => new Promise((resolve) => {
  indexedDB.open("battleship").onsuccess = ({target: {result: database}}) => {
    const look = () => {
      const transaction = database.transaction("heads", "readwrite");
      const heads = transaction.objectStore("heads");
      heads.getAll().onsuccess = ({target: {result: all}}) => {
        const [head] = all.sort((a, b) => b.touched - a.touched);
        if (!head?.notes?.arrangement || head.notes.game === head.secret?.game) return look();
        if (arrangement) heads.put({...head, notes: {...head.notes, arrangement}}, head.id);
        transaction.oncomplete = () => resolve();
      };
    };
    look();
  };
})"""
"""Waits until a fleet that is being arranged has been stored, and perhaps changes it."""


def plant_arrangement(page, link, ships):
    """Leaves the page first, so that it writes nothing more."""
    page.evaluate(_ARRANGE, None)
    page.goto(link.partition("#")[0] + "page/icon.svg")
    page.evaluate(_ARRANGE, ships)


def dump(page):
    return page.evaluate(_DUMP) + "\n"


def await_note(page, name):
    """A write takes a moment, and only a test can reload within that."""
    deadline = time.monotonic() + PATIENCE
    while not re.search(rf'"{name}": \[\s*"', dump(page)):
        assert time.monotonic() < deadline, f"no {name} was stored"


def plant(page, link, text):
    """Fills an empty profile, and puts its clock back to the moment of the dump."""
    page.clock.set_system_time(json.loads(text)["now"] / 1000)
    page.goto(link.partition("#")[0] + "page/icon.svg")
    page.evaluate(_PLANT, text)
