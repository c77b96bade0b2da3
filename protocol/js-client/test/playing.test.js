// What a page is shown, and what it may do, while nothing goes wrong with the link or the store.

import assert from "node:assert/strict";
import { it } from "node:test";
import { readRecord } from "../../../src/battleship/web/static/core/protocol/record.js";
import { pack } from "../../../src/battleship/web/static/core/protocol/wire.js";
import { identities } from "./known.js";
import { FLEET, TINY, World } from "./world.js";

it("tells a whole game, each thing once and in order", async () => {
  const world = await World.playing();
  await world.sink();
  const opening = "connected offered offered started opponent_ready opened your_turn";
  const play = "landed their_turn landed your_turn landed game_over";
  assert.equal(world.types().join(" "), `${opening} ${play}`);
  const { result, target, own, score } = world.view;
  assert.equal(result.message, "You win in 2 shots, and the game is verified: nobody lied.");
  assert.deepEqual(
    [target.wrecks, target.ships, target.afloat, own.afloat],
    [FLEET, FLEET, [], [2]],
  );
  assert.deepEqual(score, { you: 1, opponent: 0 });
});

it("keeps the parts of a view that have not changed, and lets none be altered", async () => {
  const world = await World.playing();
  const before = world.view;
  await world.do("say", "<b>hi</b>");
  assert.deepEqual(world.view.chat, [{ by: "you", text: "<b>hi</b>" }]);
  for (const part of ["own", "target", "rules"]) assert.equal(world.view[part], before[part]);
  assert.throws(() => world.view.own.ships.pop(), TypeError);
});

it("refuses a bad command with its cause, and signs nothing", async () => {
  const world = await World.playing();
  const signed = world.host.match.referee.logs.guest.length;
  for (const [code, ...command] of [
    ["off_grid", "fire", ["F1"]],
    ["off_grid", "fire", ["nowhere"]],
    ["repeat", "fire", ["A1", "A1"]],
    ["wrong_count", "fire", ["A1", "A2"]],
    ["too_long", "say", "é".repeat(1001)],
    ["not_now", "ready", FLEET],
    ["not_now", "accept"],
    ["not_now", "offer"],
    ["bad_rules", "offer", { size: 27 }],
    ["bad_rules", "offer", { ships: [5, 5, 5, 5], touching: false }],
    ["bad_rules", "offer", { bestOf: 4 }],
  ]) {
    assert.equal(await world.do(...command), code, `${command}`);
  }
  assert.equal(world.host.match.referee.logs.guest.length, signed);
});

it("takes commands given at once one at a time, so a double tap fires once", async () => {
  const world = await World.playing();
  world.host.edit = () => null;
  const { player } = world;
  const done = await Promise.all([player.fire(["A1"]), player.say("Ha"), player.fire(["A2"])]);
  assert.deepEqual(
    done.map((problem) => problem?.code),
    [undefined, undefined, "not_now"],
  );
});

it("declines, counters, and declines unknown or unplayable rules with a reason", async () => {
  const offered = async (rules) => {
    const world = await new World(rules).load();
    await world.do("join", { name: "Zoë" });
    return world;
  };
  const world = await offered(TINY);
  await world.do("decline", "Too small");
  assert.deepEqual(world.view.declined, { by: "you", reason: "Too small" });
  await world.do("offer", { size: 26 });
  assert.deepEqual([world.view.phase, world.view.rules.size], ["placing", 26]);
  assert.equal(await world.do("ready", ["Z26"]), "bad_placement");

  assert.match((await offered({ ...TINY, fog: true })).view.declined.reason, /"fog"/);
  const crowded = await offered({ ...TINY, ships: [5, 5, 5, 5], touching: false });
  assert.equal(await crowded.do("accept"), "bad_rules");
  assert.match(crowded.view.declined.reason, /No way was found/);
});

it("plays a series to its end, and swaps who starts", async () => {
  const world = await World.playing(TINY, 3);
  await world.do("resign");
  for (const [first, decider] of [
    ["opponent", false],
    ["you", true],
  ]) {
    assert.equal(world.view.series.winner, null);
    await world.load();
    await world.do("offer");
    await world.do("ready", FLEET);
    assert.deepEqual([world.view.first, world.view.series.decider], [first, decider]);
    await world.sink();
  }
  const score = { you: 2, opponent: 1 };
  assert.deepEqual(world.events.at(-1), { type: "match_over", winner: "you", score });
});

it("writes format 2 only for later rules, and signs its name once", async () => {
  for (const [rules, format] of [
    [TINY, 1],
    [{ ...TINY, name_hits: true }, 2],
  ]) {
    const world = await World.playing(rules);
    await world.sink();
    const { bytes } = await world.player.record();
    const { game, logs } = await readRecord(bytes);
    assert.deepEqual([bytes[19], game.audit.verdict], [format, "verified"]);
    const named = logs.guest.filter(({ body }) => Buffer.from(body).includes("Zoë"));
    assert.deepEqual(named, [logs.guest[0]]);
  }
});

it("calls what was aimed at when the timer runs out", async () => {
  const world = await World.playing({ ...TINY, timer: 5 });
  world.player.aim(["C3"]);
  await world.wait(4.5);
  assert.deepEqual(world.view.target.shots, []);
  await world.wait(0.5);
  assert.deepEqual(world.view.target.shots, [{ square: "C3", result: "miss" }]);
  assert.equal(world.view.deadline, world.clock.now() + 5_000);
});

it("names a host's lie", async () => {
  const world = await World.playing();
  const miss = (shots) => shots.map(({ square }) => ({ square, result: "miss" }));
  world.host.edit = (said) => (said.shots ? { ...said, shots: miss(said.shots) } : said);
  await world.do("fire", ["A1"]);
  await world.do("resign");
  const lie = "Shot 1: A1 was answered miss, but the destroyer lies on A1-B1";
  assert.equal(world.view.result.message, `You win, since Ann cheated (${lie}).`);
});

it("gives its verdict without a reveal after ten seconds, and again when one comes", async () => {
  const world = await World.playing();
  world.host.edit = (said) => (said.type === "reveal" ? null : said);
  await world.sink();
  await world.wait(9.5);
  assert.equal(world.view.phase, "auditing");
  await world.wait(0.5);
  assert.equal(world.view.result.verdict, "unverified");
  world.host.edit = (said) => said;
  await world.wait(0.5);
  assert.equal(world.events.at(-1).result.verdict, "verified");
});

it("proves a fork before it reveals", async () => {
  const world = await World.playing();
  const { match, peer } = world.host;
  const body = pack({ ...match.referee.nextBody("host", { type: "chat", text: "" }), number: 1 });
  peer.send({ type: "entry", body, signature: await identities.host.sign("entry", body) });
  await world.settle();
  assert.deepEqual([world.view.result.winner, world.view.result.offence], ["you", "fork"]);
  assert.equal(match.referee.game.audit.lies.host.offence, "fork");
});

it("counts an ack towards a verdict only once the host's log has reached its length", async () => {
  const world = await new World().load();
  await world.do("join", { name: "Zoë" });
  // The host's `ready` is held up, and so it owes a reveal that the guest cannot know of.
  const late = [];
  const isLate = ({ type }) => type === "entry" && world.host.match.referee.game?.ready.host;
  world.host.tamper = (frame) => {
    const { body } = world.host.match.referee.logs.host[1] ?? {};
    return isLate(frame) && frame.body !== body ? late.push(frame) && { type: "later" } : frame;
  };
  await world.do("accept");
  await world.do("resign");
  await world.wait(2);
  assert.equal(world.view.phase, "auditing");
  world.host.tamper = (frame) => frame;
  late.forEach(world.host.peer.send);
  await world.settle();
  assert.deepEqual([world.view.result.verdict, world.view.target.ships], ["verified", FLEET]);
});

it("asks for a code until it is right, and sends none while a game is in play", async () => {
  const world = await new World().load();
  world.host.refusal = (code) => (code === "otter" ? null : code ? "wrong_code" : "code_needed");
  for (const [code, problem] of [
    [undefined, "code_needed"],
    ["seal", "wrong_code"],
  ]) {
    await world.do("join", { name: "Zoë", code });
    assert.deepEqual([world.view.phase, world.view.problem.code], ["code", problem]);
  }
  await world.do("join", { name: "Zoë", code: "otter" });
  await world.do("accept");
  world.host.refusal = () => null;
  world.host.peer.end();
  await world.wait(1);
  assert.deepEqual([world.view.link, world.host.peer.code], ["up", undefined]);
});

it("asks for no seat from a host that has not proved its key", async () => {
  for (const signature of [undefined, new Uint8Array(64)]) {
    const world = await new World().load();
    world.host.tamper = (frame) => (frame.type === "admit" ? { ...frame, signature } : frame);
    await world.do("join", { name: "Zoë" });
    assert.equal(world.view.problem.code, "protocol_error");
    assert.equal(world.host.frames.at(-1).type, "auth");
  }
});

for (const [asked, unwatched, consents] of [
  [true, false, true],
  [true, true, false],
  [false, false, false],
]) {
  it(`lets others watch only if asked and agreed: ${asked}, ${!unwatched}`, async () => {
    const world = new World();
    world.host.edit = (message) => ({ ...message, watchers: asked });
    await (await world.load()).do("join", { name: "Zoë" });
    assert.equal(world.view.offers.opponent.watchers ?? false, asked);
    assert.equal(world.host.match.referee.watched, false);
    await world.do("accept", { unwatched });
    assert.equal(world.host.match.referee.watched, consents);
    // The answer outlasts a reload, and a rematch of ours repeats it.
    await (await world.load()).do("resign");
    assert.equal(await world.do("offer"), null);
    assert.deepEqual([world.view.game, world.view.overheard], [2, consents]);
    assert.equal(world.host.match.referee.watched, consents);
  });
}
