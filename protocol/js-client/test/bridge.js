// The Node half of tests/page_core.py: browsers and tabs that run the core of the source tree at
// argv[2]. Each line of input gives the time and one thing to do. Once all that follows from it has
// happened, one line of output says what the tabs sent and showed, and when the next timer is due.

import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { reseed } from "./seeded-crypto.js";

const load = (path) => import(pathToFileURL(`${process.argv[2]}/${path}.js`));
const { Player } = await load("src/battleship/web/static/core/player");
const { random } = await load("src/battleship/web/static/core/rules/placing");
// The core would otherwise wait for the disk at its first party. An earlier release has no such file.
await load("src/battleship/web/static/core/party/party-player").catch(() => {});
const { act } = await load("protocol/js-client/lib/bot");
const { MemoryStore } = await load("protocol/js-client/lib/surroundings");

const [stores, tabs, connections, timers] = [new Map(), new Map(), new Map(), new Set()];
let [now, opened, reply] = [0, 0, null];
const never = () => new Promise(() => {});

class Tab {
  /** What has happened since it was frozen, or null if it is not. */
  held = null;
  closed = false;
  /** It is closed once it has made this many more writes. */
  writesLeft = Infinity;
  onLost = null;

  constructor(id, store, code) {
    Object.assign(this, { id, store });
    const { acquire, transport, after, write } = this;
    this.player = new Player({
      ...{ acquire, transport, code },
      clock: { now: () => now, after },
      store: { list: () => store.list(), rows: (match) => store.rows(match), write },
    });
    this.player.subscribe((view, events) => {
      if (this.closed) return;
      reply.shown[id] = { view, events: [...(reply.shown[id]?.events ?? []), ...events] };
    });
  }

  run(action) {
    if (this.held) this.held.push(action);
    else if (!this.closed) action();
  }

  close() {
    [this.closed, this.held] = [true, null];
    for (const [id, { tab }] of connections) if (tab === this) hangUp(id);
    tabs.delete(this.id);
    delete reply.shown[this.id];
    reply.closed.push(this.id);
  }

  acquire = async (onLost) => {
    for (const other of tabs.values()) {
      if (other.store !== this.store || !other.onLost) continue;
      // One that is frozen is the last to hear, so only its token keeps it from signing.
      const lost = other.onLost;
      other.onLost = null;
      if (other !== this) other.held ? other.after(0, lost) : lost();
    }
    this.onLost = onLost;
  };

  write = async (write) => {
    if (this.closed) return never();
    await this.store.write(write);
    if (--this.writesLeft) return;
    this.close();
    return never();
  };

  after = (milliseconds, action) => {
    const timer = { tab: this, at: now + milliseconds, action };
    timers.add(timer);
    return () => timers.delete(timer);
  };

  transport = (onBytes, onEnd) => {
    const id = opened++;
    if (!this.closed) {
      connections.set(id, { tab: this, onBytes, onEnd });
      reply.wire.push(["open", id, this.id]);
    }
    const base64 = (bytes) => Buffer.from(bytes).toString("base64");
    return {
      send: (bytes) => connections.has(id) && reply.wire.push(["send", id, base64(bytes)]),
      close: () => hangUp(id),
    };
  };
}

function hangUp(id) {
  if (connections.delete(id)) reply.wire.push(["close", id, null]);
}

const running = () => [...timers].filter(({ tab }) => !tab.held && !tab.closed);

const ACTIONS = {
  reset(seed) {
    for (const each of [stores, tabs, connections, timers]) each.clear();
    opened = 0;
    reseed(seed, random);
  },
  open(id, browser, code) {
    if (!stores.has(browser)) stores.set(browser, new MemoryStore());
    tabs.set(id, new Tab(id, stores.get(browser), code ?? undefined));
  },
  close: (id) => tabs.get(id)?.close(),
  closeAfter(id, writes) {
    tabs.get(id).writesLeft = writes;
  },
  freeze(id) {
    tabs.get(id).held ??= [];
  },
  thaw(id) {
    const tab = tabs.get(id);
    const held = tab.held ?? [];
    tab.held = null;
    for (const action of held) action();
  },
  call: (id, method, parts) => tabs.get(id).player[method](...parts),
  act: (id) => act(tabs.get(id).player),
  receive(id, data) {
    const { tab, onBytes, onEnd } = connections.get(id) ?? {};
    const bytes = data && new Uint8Array(Buffer.from(data, "base64"));
    tab?.run(() => connections.has(id) && (bytes ? onBytes(bytes) : onEnd()));
  },
  tick() {
    for (const timer of running()) if (timer.at <= now && timers.delete(timer)) timer.action();
  },
};

process.on("unhandledRejection", (error) => {
  reply.error = error.stack;
});

const bytesAsText = (_, value) =>
  value instanceof Uint8Array ? Buffer.from(value).toString("base64") : value;

for await (const line of createInterface({ input: process.stdin })) {
  const [time, action, ...parts] = JSON.parse(line);
  [now, reply] = [time, { wire: [], shown: {}, closed: [] }];
  (async () => {
    reply.result = JSON.stringify((await ACTIONS[action](...parts)) ?? null, bytesAsText);
  })();
  // Nothing here waits for more than a microtask, so by the next turn of the loop all is done.
  await setImmediate();
  console.log(JSON.stringify({ ...reply, due: Math.min(...running().map(({ at }) => at)) }));
}
