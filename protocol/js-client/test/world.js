// A guest and a host in memory, under a clock that the test moves. The host is the core's own
// match and link in the other role. The real host is in tests/protocol/test_second_client.py.

import assert from "node:assert/strict";
import { readRows } from "../../../src/battleship/web/static/core/match/journal.js";
import { Link } from "../../../src/battleship/web/static/core/match/link.js";
import { Match } from "../../../src/battleship/web/static/core/match/match.js";
import { Player } from "../../../src/battleship/web/static/core/player.js";
import { matchId, randomBytes } from "../../../src/battleship/web/static/core/protocol/crypto.js";
import {
  decodeBody,
  encodeFrame,
  FrameReader,
} from "../../../src/battleship/web/static/core/protocol/schema.js";
import { equal, hex } from "../../../src/battleship/web/static/core/protocol/wire.js";
import { allSquares, CLASSIC } from "../../../src/battleship/web/static/core/rules/rules.js";
import { MemoryStore } from "../lib/surroundings.js";
import { identities } from "./known.js";

export const TINY = { ...CLASSIC, size: 5, ships: [2], first: "guest" };
export const FLEET = ["A1-B1"];

class Clock {
  time = 1_800_000_000_000;
  timers = new Set();
  now = () => this.time;

  after(milliseconds, action) {
    const timer = { at: this.time + milliseconds, action };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  move(milliseconds) {
    this.time += milliseconds;
    for (const timer of [...this.timers]) {
      if (timer.at <= this.time && this.timers.delete(timer)) timer.action();
    }
  }
}

/** Offers its rules, places its fleet, and calls from the far corner, so that it loses. */
export class Host {
  store = new MemoryStore();
  fleet = FLEET;
  features = ["keyproof", "handback"];
  /** Tests set these: a cause for a refusal, and changes to what it says and sends. */
  refusal = () => null;
  edit = (message) => message;
  tamper = (frame) => frame;
  queue = Promise.resolve();
  frames = [];

  constructor(world, rules, bestOf) {
    Object.assign(this, { world, rules, bestOf });
    const write = (match) => this.store.write({ match });
    this.owner = { ...identities.host, name: "Ann", now: world.clock.now, write };
  }

  inTurn(action) {
    this.queue = this.queue.then(action).then(() => this.#advance());
  }

  accept(onBytes, onEnd) {
    const reader = new FrameReader();
    const peer = {
      open: true,
      send: (frame) => peer.open && !peer.cut && onBytes(encodeFrame(this.tamper(frame))),
      end() {
        if (peer.open && !peer.cut) onEnd();
        peer.open = false;
      },
    };
    return {
      send: (bytes) => {
        reader.feed(bytes);
        const frame = reader.next(this.read);
        if (peer.open && !peer.cut) this.inTurn(() => this.take(peer, frame));
      },
      close: () => this.inTurn(peer.end),
    };
  }

  /** As after being killed, with whatever is in its store. */
  async restart() {
    this.peer.end();
    const [head] = (await this.store.list()).heads;
    this.match = await Match.restore(this.owner, head, this.store);
    this.wasIn = this.match.inPlay;
  }

  async take(peer, frame) {
    this.frames.push(frame);
    if (frame.type === "hello") {
      const [{ key, name }, nonce, { features }] = [this.owner, randomBytes(), this];
      peer.pairing = {
        host_key: key,
        guest_key: frame.key,
        host_nonce: nonce,
        guest_nonce: frame.nonce,
      };
      peer.id = await matchId(peer.pairing);
      peer.send({ type: "hello", versions: [1], features, key, nonce, name, bot: false });
    } else if (frame.type === "auth") {
      peer.code = frame.code;
      const signature = await this.owner.sign("keyproof host", peer.id);
      const listed = this.match && (this.wasIn || this.match.unfinished);
      const matches = listed ? [this.match.referee.id] : [];
      peer.send({ type: "admit", matches, signature, unfinished: matches });
    } else if (frame.type === "seat") {
      this.#seat(peer, frame);
    } else if (peer === this.peer) {
      await peer.link.take(frame).catch((error) => peer.link.sayGoodbye(error.message));
      if (frame.type === "goodbye") peer.end();
    }
  }

  #seat(peer, { matches, playing, new: mayStart }) {
    const resumed = Boolean(this.match) && matches.some((id) => hex(id) === this.match.id);
    const cause = this.refusal(peer.code) ?? (resumed || mayStart ? null : "no_match");
    const { keeps: kept, afresh } = this;
    if (cause) return peer.send({ type: "refuse", cause, message: "No.", kept, afresh });
    const over = resumed && !this.wasIn && !playing && !this.match.inPlay;
    const settle = over || this.settles === true;
    const person = { name: "", bot: false };
    const heading = { pairing: peer.pairing, host: person, guest: person, role: "host" };
    if (!resumed) this.match = Match.begin(this.owner, heading, peer.id);
    peer.send({ type: "welcome", match: this.match.referee.id, settle, kept: this.keeps });
    peer.link = new Link(this.match, peer.send, resumed && this.features.includes("handback"));
    Object.assign(this, { peer, wasIn: !settle });
  }

  async #advance() {
    const { match, peer } = this;
    if (!match) return;
    while (match.maySign && (await this.#step(match)));
    await match.flush();
    peer.link.sendDue(this.world.clock.now());
  }

  async #step(match) {
    const { game, offers, logs } = match.referee;
    const theirs = match.referee.standing("guest");
    let message = match.owed();
    if (!logs.host.length) message = match.offer(this.rules, this.bestOf);
    else if (offers.length && theirs) message ??= match.offer(theirs.rules, theirs.bestOf);
    if (!message && match.state === "placing")
      return match.commit(game, this.fleet).then(() => true);
    if (!message && match.state === "calling") {
      const untried = allSquares(game.rules.size).filter((at) => !game.grids.host.shots.has(at));
      message = { type: "call", game: game.number, squares: untried.slice(-game.callSize("host")) };
    }
    message &&= this.edit(message);
    if (message) await match.write(message);
    return Boolean(message);
  }
}

export class World {
  clock = new Clock();
  store = new MemoryStore();
  reachable = true;
  /** Stands between the guest and its store. `write` carries a write out. */
  onWrite = (write) => write();
  events = [];
  others = [];
  #sent = new Map();

  constructor(rules = TINY, bestOf = undefined) {
    this.host = new Host(this, rules, bestOf);
  }

  /** A world whose guest has joined, accepted and placed. */
  static async playing(rules = TINY, bestOf = undefined) {
    const world = await new World(rules, bestOf).load();
    await world.do("join", { name: "Zoë" });
    await world.do("accept");
    await world.do("ready", FLEET);
    return world;
  }

  get view() {
    return this.player.view;
  }

  /** Loads the page. An earlier one stops dead: nothing more of it is stored or sent. */
  load(more = {}) {
    const page = Symbol();
    this.page = page;
    return this.#open(() => this.page === page, more);
  }

  /** Opens another tab, and returns the player of the last, which runs on. */
  async openTab(more = {}) {
    const { player } = this;
    this.others.push(player);
    await this.#open(() => true, more);
    return player;
  }

  async #open(live, more) {
    const store = {
      list: () => this.store.list(),
      rows: (id) => this.store.rows(id),
      write: async (write) => {
        const carryOut = () => this.store.write(write);
        if (live()) await (write.claim ? carryOut() : this.onWrite(carryOut));
        if (!live()) throw new Error("the page has gone");
      },
    };
    const transport = (onBytes, onEnd) => {
      if (!this.reachable || !live()) return queueMicrotask(onEnd) ?? { send() {}, close() {} };
      const { send, close } = this.host.accept((bytes) => live() && onBytes(bytes), onEnd);
      return { send: (bytes) => live() && send(this.#checked(bytes)), close };
    };
    const after = (milliseconds, action) =>
      this.clock.after(milliseconds, () => live() && action());
    this.player = new Player({ store, transport, clock: { now: this.clock.now, after }, ...more });
    this.events = [];
    this.player.subscribe((view, events) => {
      if (live()) this.events.push(...events);
      const onward = view.ways.filter((way) => way !== "games" && way !== "leave");
      const stranded = !view.progressing && !onward.length && view.problem?.code !== "removed";
      if (stranded) this.broken = { stranded: view.phase };
    });
    await this.settle();
    return this;
  }

  /** Gives a command, and lets all that follows from it happen. */
  async do(command, ...parts) {
    const problem = await this.player[command](...parts);
    await this.settle();
    return problem?.code ?? null;
  }

  async sink() {
    for (const square of ["A1", "B1"]) assert.equal(await this.do("fire", [square]), null);
  }

  async settle() {
    for (let before; before !== this.host.queue; ) {
      before = this.host.queue;
      await before;
      // It is always refused, once all before it is done.
      for (const player of [...this.others, this.player]) await player.fire([]);
    }
    assert.deepEqual(this.broken, undefined);
  }

  async wait(seconds) {
    for (let step = 0; step < seconds * 2; step++) {
      this.clock.move(500);
      this.host.inTurn(() => {});
      await this.settle();
    }
  }

  types() {
    return this.events.splice(0).map(({ type }) => type);
  }

  /** Every entry that is sent is stored first, with its secret, and no number is signed twice. */
  #checked(bytes) {
    const reader = new FrameReader();
    reader.feed(bytes);
    const { type, body, signature } = reader.next();
    if (type !== "entry") return bytes;
    const { match, number, message } = decodeBody(body);
    const [{ heads, rows }, id] = [this.store.kept, hex(match)];
    const stored = readRows(rows[id] ?? []).some((entry) => equal(entry.signature, signature));
    const hasSecret = message.type !== "ready" || heads[id].secret?.game >= message.game;
    const once = equal(this.#sent.get(id + number) ?? signature, signature);
    if (!(stored && hasSecret && once)) this.broken = { number, stored, hasSecret, once };
    this.#sent.set(id + number, signature);
    return bytes;
  }
}
