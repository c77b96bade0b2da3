// Reloads, lost links, frozen pages and failing storage. Throughout, World checks that nothing is
// sent before it is stored, and that no number is signed twice.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { it } from "node:test";
import { readRecord } from "../../../src/battleship/web/static/core/protocol/record.js";
import { bin, identities } from "./known.js";
import { FLEET, TINY, World } from "./world.js";

const refuse = () => Promise.reject(new Error("QuotaExceededError"));

/** One step towards winning, from wherever the page finds itself. */
function step(world) {
  const { phase, link, offers, target } = world.view;
  if (phase === "name") return world.do("join", { name: "Zoë" });
  if (link !== "up" || world.view.problem) return world.wait(0.5);
  if (offers.opponent) return world.do("accept");
  if (phase === "over" && !offers.you) return world.do("offer");
  if (phase === "placing") return world.do("ready", FLEET);
  return phase === "your_turn" ? world.do("fire", [target.at.A1 ? "B1" : "A1"]) : world.wait(0.5);
}

async function win(world, count = 1) {
  for (let steps = 0; world.view.score.you < count; steps++) {
    assert.ok(steps < 200, `stuck in ${world.view.phase}: ${world.view.problem?.message}`);
    await (world.page && world.view.phase !== "failed" ? step(world) : world.load());
  }
  const { games } = await readRecord((await world.player.record()).bytes);
  assert.deepEqual(
    games.map(({ audit }) => audit.verdict),
    Array(count).fill("verified"),
  );
  assert.equal(world.host.match.proof, null);
}

const TOSSED = { ...TINY, first: "coin" };

it("loses nothing if the page dies in place of any one write", async () => {
  let [writes, at] = [Infinity, 0];
  while (++at <= writes) {
    const world = new World(TOSSED);
    writes = 0;
    world.onWrite = async (write) => {
      if (++writes === at) world.page = null;
      else await write();
    };
    await win(await world.load());
  }
  assert.ok(at > 10);
});

it("loses nothing if the page dies just after every write", async () => {
  const world = await new World(TOSSED, 3).load();
  await world.do("join", { name: "Zoë" });
  world.onWrite = async (write) => {
    await write();
    world.page = null;
  };
  await win(world, 2);
});

for (const [name, mishap] of Object.entries({
  "lands, and is said to have failed": (_, write) => write(),
  "finds that storage has been emptied": (world) => {
    world.store.kept = { heads: {}, rows: {} };
  },
})) {
  it(`loses nothing if every write at first ${name}`, async () => {
    const world = await new World(TOSSED, 3).load();
    await world.do("join", { name: "Zoë" });
    let writes = 0;
    world.onWrite = async (write) => (writes++ % 2 ? write() : refuse(await mishap(world, write)));
    await win(world);
    await win(await world.load(), 2);
  });
}

it("sends nothing while storage refuses, says so, and then carries on by itself", async () => {
  const world = await World.playing({ ...TINY, first: "host" });
  const { logs } = world.host.match.referee;
  let spare = 1;
  world.onWrite = (write) => (spare-- > 0 ? write() : refuse());
  await world.do("fire", ["A1"]);
  const sent = logs.guest.length;
  await world.wait(8);
  assert.equal(await world.do("say", "Hello?"), "storage_full");
  assert.deepEqual([world.view.problem.code, world.view.link], ["storage_full", "up"]);
  assert.equal(logs.guest.length, sent);
  spare = Infinity;
  await world.wait(2);
  assert.deepEqual([world.view.problem, world.view.phase], [null, "your_turn"]);
});

it("tries storage again before it says that it failed, and then offers a reload", async () => {
  for (const [failures, phase, ways] of [
    [2, "name", ["join", "games"]],
    [3, "failed", ["reload", "games"]],
  ]) {
    const world = new World();
    let reads = 0;
    const list = world.store.list.bind(world.store);
    world.store.list = () => (reads++ < failures ? refuse() : list());
    await world.load();
    assert.deepEqual([world.view.phase, world.view.problem], ["checking", null]);
    await world.wait(1);
    assert.deepEqual([world.view.phase, world.view.ways], [phase, ways]);
  }
});

it("shows the whole game after a reload with no host, and repeats no event", async () => {
  const world = await World.playing();
  await world.do("fire", ["A1"]);
  await world.do("say", "Got you");
  const before = world.view;
  world.reachable = false;
  await world.load();
  const connected = { link: "up", problem: null, progressing: false, maySign: true };
  assert.deepEqual([{ ...world.view, ...connected }, world.view.maySign], [before, false]);
  assert.equal(await world.do("fire", ["B1"]), "offline");
  world.reachable = true;
  await world.wait(0.5);
  assert.deepEqual(world.types(), ["problem", "connected"]);
});

it("keeps an arrangement, an aim and the time left over a reload", async () => {
  const world = await new World({ ...TINY, timer: 20 }).load();
  await world.do("join", { name: "Zoë" });
  await world.do("accept");
  await world.do("arrange", ["C3-C4"]);
  assert.deepEqual((await world.load()).view.arrangement, ["C3-C4"]);
  await world.do("ready", FLEET);
  await world.do("aim", ["D4"]);
  await world.wait(7);
  world.reachable = false;
  await (await world.load()).wait(20);
  world.reachable = true;
  await world.wait(0.5);
  assert.deepEqual([world.view.aim, world.view.deadline], [["D4"], world.clock.now() + 13_000]);
  await world.wait(13);
  assert.deepEqual([world.view.aim, world.view.target.shots[0].square], [[], "D4"]);
  assert.ok(world.store.kept.rows[world.view.match].length < 10);
});

it("gives no verdict while it is only out of touch, whoever ended the game", async () => {
  for (const end of [(world) => world.do("resign"), (world) => world.sink()]) {
    const world = await World.playing();
    world.host.edit = (said) => (said.type === "reveal" ? null : said);
    await end(world);
    [world.host.peer.cut, world.reachable] = [true, false];
    await world.wait(20);
    assert.deepEqual([world.view.phase, world.view.result], ["auditing", null]);
    [world.host.edit, world.reachable] = [(said) => said, true];
    await world.wait(1);
    assert.equal(world.view.result.verdict, "verified");
  }
});

it("notices a silent link, stops the timer, and delivers a call made meanwhile", async () => {
  const world = await World.playing({ ...TINY, timer: 8 });
  [world.host.peer.cut, world.reachable] = [true, false];
  await world.wait(10);
  assert.deepEqual([world.view.link, world.view.deadline], ["lost", null]);
  assert.equal(await world.do("fire", ["A1"]), null);
  world.reachable = true;
  await world.wait(0.5);
  assert.deepEqual(world.view.target.shots, [{ square: "A1", result: "hit" }]);
});

for (const seconds of [5, 600]) {
  it(`counts none of the turn against a page that is frozen for ${seconds} s`, async () => {
    const world = await World.playing({ ...TINY, timer: 4 });
    world.host.peer.cut = seconds > 6;
    world.clock.move(seconds * 1000);
    await world.settle();
    await world.wait(0.5);
    assert.deepEqual([world.view.link, world.view.target.shots], ["up", []]);
    const { paused, deadline } = world.view;
    assert.ok((paused ?? (deadline - world.clock.now()) / 1000) >= 3.5);
  });
}

it("plays no turn for a player who has been out of touch for long, until they aim", async () => {
  const world = await World.playing({ ...TINY, timer: 8 });
  await world.wait(3);
  world.reachable = false;
  world.host.peer.end();
  await world.wait(40);
  world.reachable = true;
  await (await world.load()).wait(20);
  await world.do("aim", []);
  const { link, paused, deadline, target } = world.view;
  assert.deepEqual([link, paused, deadline, target.shots], ["up", 5, null, []]);
  await world.do("aim", ["D4"]);
  assert.deepEqual([world.view.paused, world.view.deadline], [null, world.clock.now() + 5_000]);
});

/** Puts back what a store held before a shot was fired. */
async function withBackup(world, store) {
  const backup = structuredClone(store.kept);
  await world.do("fire", ["A1"]);
  store.kept = backup;
}

it("takes back entries that it has lost", async () => {
  const world = await World.playing();
  await withBackup(world, world.store);
  await world.load();
  assert.equal(world.view.target.at.A1.result, "hit");
  await win(world);
});

it("takes back all its entries if its rows are damaged", async () => {
  const world = await World.playing();
  await world.do("fire", ["A1"]);
  world.store.kept.rows[world.view.match].splice(1, 1);
  await win(await world.load());
});

it("hands back entries that the host has lost", async () => {
  const world = await World.playing();
  await withBackup(world, world.host.store);
  await world.host.restart();
  await world.wait(0.5);
  assert.ok(world.host.frames.some(({ type }) => type === "handback"));
  await win(world);
});

it("signs nothing under a claim that is not proved, and plays on once it is dropped", async () => {
  for (const features of [["keyproof"], ["keyproof", "handback"]]) {
    const world = await World.playing();
    world.host.features = features;
    world.host.tamper = (frame) => (frame.type === "heartbeat" ? { ...frame, ack: 99 } : frame);
    await world.load();
    assert.ok(await world.do("fire", ["A1"]));
    await world.wait(2);
    assert.deepEqual([world.view.link, world.view.problem.code], ["stopped", "claim"]);
    world.host.tamper = (frame) => frame;
    await world.do("retry");
    await win(world);
  }
});

it("says so if it is handed back a commitment to a fleet that it has lost", async () => {
  const world = await new World().load();
  await world.do("join", { name: "Zoë" });
  await world.do("accept");
  const backup = structuredClone(world.store.kept);
  await world.do("ready", FLEET);
  world.store.kept = backup;
  assert.equal((await world.load()).view.problem.code, "secrets_lost");
});

it("stops for good when it is replaced", async () => {
  const world = await World.playing();
  world.host.peer.send({ type: "goodbye", ack: 0, length: 0, error: "Taken", replaced: true });
  await world.wait(5);
  assert.deepEqual([world.view.link, world.view.problem.code], ["stopped", "replaced"]);
  assert.equal(await world.do("resign"), "offline");
});

it("waits for a host that leaves during a game, and not for one that leaves after it", async () => {
  const world = await World.playing();
  world.host.peer.link.sayGoodbye();
  await world.settle();
  assert.equal(world.view.link, "left");
  await world.wait(0.5);
  await world.sink();
  world.host.peer.link.sayGoodbye();
  await world.wait(2);
  assert.deepEqual([world.view.phase, world.view.problem.code], ["over", "host_left"]);
  const { phase, name } = (await world.load()).view;
  assert.deepEqual([phase, name], ["name", "Zoë"]);
});

it("keeps its match from a stranger, and lets it go for a host that starts afresh", async () => {
  const world = await World.playing();
  const [{ host }, { match }] = [world, world.view];
  host.peer.end();
  Object.assign(host, { match: null }).owner.key = identities.guest.key;
  await world.wait(1);
  assert.deepEqual([world.view.match, world.view.problem.code], [match, "stranger"]);
  host.owner.key = identities.host.key;
  await world.wait(2);
  assert.deepEqual([world.view.match, world.view.problem.code], [match, "no_match"]);
  await world.do("join", { name: "Zoë" });
  assert.deepEqual([world.view.phase, world.view.link], ["agreeing", "up"]);
});

it("resumes a game that it left", async () => {
  const world = await World.playing();
  await world.do("leave");
  assert.equal((await world.load()).view.phase, "name");
  await world.do("join", { name: "Zoë" });
  assert.equal(world.view.phase, "your_turn");
});

it("settles a finished match whose reveal was lost, and then starts a new one", async () => {
  const world = await World.playing();
  const { host } = world;
  host.peer.cut = true;
  await world.do("resign");
  await world.do("leave");
  host.wasIn = false;
  host.inTurn(() => host.match.write({ type: "chat", text: "Bedtime" }));
  host.inTurn(() => host.match.write({ type: "resign", game: 1 }));
  const old = host.match;
  await world.do("join", { name: "Zoë" });
  await world.wait(1);
  assert.deepEqual([old.referee.game.audit.verdict, old.unfinished], ["verified", false]);
  assert.equal(world.store.kept.heads[old.id].unfinished, false);
  assert.equal(world.view.earlier.wrote, true);
  assert.deepEqual([world.view.phase, world.view.link], ["agreeing", "up"]);
});

it("opens a long match by judging only its last games, wherever chat crossed a start", async () => {
  const world = await World.playing();
  for (let game = 1; game < 7; game++) {
    await world.sink();
    await Promise.all([world.player.offer(), world.player.say(`After ${game}`)]);
    await world.settle();
    await world.do("ready", FLEET);
    const [before, record] = [world.view, await world.player.record()];
    await world.load();
    assert.deepEqual({ ...world.view, chat: [] }, { ...before, chat: [] });
    assert.deepEqual(await world.player.record(), record);
    assert.ok(!world.host.frames.some(({ type }) => type === "handback"));
  }
  assert.ok(world.view.chat.length <= 3);
  assert.ok(world.store.kept.rows[world.view.match].length < 7 + 5);
});

it("opens what was stored in format 1", async () => {
  const text = readFileSync(new URL("format-1.json", import.meta.url), "utf8");
  const world = new World();
  world.store.kept = JSON.parse(text, (_, value) =>
    value?.hex === undefined ? value : bin(value.hex),
  );
  world.reachable = false;
  const { phase, name, game, own, target, score, series } = (await world.load()).view;
  assert.deepEqual([phase, name, game, own.ships], ["your_turn", "Zoë", 4, FLEET]);
  assert.deepEqual([target.at.A1.result, score.opponent, series.bestOf], ["hit", 3, 7]);
});
