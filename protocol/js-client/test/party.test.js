// A player at a party, against an organiser whose every word is the test's.

import assert from "node:assert/strict";
import { it } from "node:test";
import { randomBytes } from "../../../src/battleship/web/static/core/protocol/crypto.js";
import { identities, pairing } from "./known.js";
import { Organiser } from "./organiser.js";
import { FLEET, Host, TINY, World } from "./world.js";

async function arrived() {
  const world = new World();
  world.host = new Organiser(world, TINY);
  await (await world.load()).do("join", { name: "Zoë" });
  await world.host.standings("gathering");
  return world;
}

async function playing() {
  const world = await arrived();
  await world.host.pair();
  await world.do("ready", FLEET);
  return world;
}

const said = ({ host }, type) => host.frames.filter((frame) => frame.type === type);

it("enters ready, and says when it sits out", async () => {
  const world = await arrived();
  assert.deepEqual([world.view.phase, said(world, "enter")[0].ready], ["between_games", true]);
  await world.do("setReady", false);
  assert.deepEqual(said(world, "ready"), [{ type: "ready", ready: false }]);
});

it("is not entered by a page that was opened in the middle of a match", async () => {
  const world = await World.playing();
  world.page = null;
  world.host = new Organiser(world, TINY);
  const { view } = await world.load();
  assert.deepEqual([view.problem.code, view.inPlay, said(world, "enter")], ["party_now", true, []]);
  await world.do("join");
  assert.equal(said(world, "enter").length, 1);
});

it("has its organiser named, if that is not the host of the match that was open", async () => {
  const world = await World.playing();
  world.page = null;
  world.host = new Organiser(world, TINY);
  world.host.owner = { ...world.host.owner, ...identities.guest };
  const { problem } = (await world.load()).view;
  assert.deepEqual([problem.code, problem.host.features.includes("party")], ["stranger", true]);
});

it("goes back to that match by itself once the party has made way for it", async () => {
  const world = await World.playing();
  const { host } = world;
  world.host = new Organiser(world, TINY);
  host.peer.end();
  await world.wait(3);
  assert.equal(world.view.problem.code, "party_now");
  world.host = host;
  await world.wait(3);
  assert.deepEqual([world.view.link, world.view.problem, world.view.inPlay], ["up", null, true]);
});

it("takes the party's rules unasked, and may offer no others", async () => {
  const world = await playing();
  assert.deepEqual([world.view.phase, world.view.rules], ["your_turn", TINY]);
  assert.equal(await world.do("setReady", true), "not_now");
  await world.sink();
  assert.equal(await world.do("offer"), "not_now");
});

it("asks for another game only after the ruling on this one", async () => {
  const world = await playing();
  await world.sink();
  await world.do("setReady", true);
  assert.deepEqual(said(world, "ready"), []);
  await world.host.rule("guest", "sunk");
  assert.deepEqual([said(world, "ready").length, world.view.phase], [1, "between_games"]);
});

it("keeps its own verdict when the organiser rules otherwise", async () => {
  const world = await playing();
  await world.sink();
  await world.host.rule("host", "forfeit");
  assert.deepEqual([world.view.result.winner, world.view.party.ruling.winner], ["you", "opponent"]);
});

it("ends a game on a forfeit, and heeds no word about another match", async () => {
  const world = await playing();
  const clocks = { type: "clocks", match: world.host.match.referee.id, host: null, guest: 30 };
  await world.host.say(clocks, { ...clocks, match: randomBytes(), guest: 1 });
  assert.deepEqual(world.view.party.clocks, { you: world.clock.now() + 30_000, opponent: null });
  await world.host.rule("host", "forfeit");
  const { phase, party } = world.view;
  assert.deepEqual(
    [phase, party.ruling.reason, party.wish],
    ["between_games", "forfeit", "resting"],
  );
});

it("answers each ruling, and has not chosen to sit out by looking at a result", async () => {
  const world = await playing();
  await world.sink();
  await world.host.rule("guest", "sunk");
  assert.deepEqual(said(world, "ready"), [{ type: "ready", ready: false }]);
  await world.load();
  assert.equal(world.view.party.wish, "undecided");
});

it("is ready after a walkover, and is told of it until the next game's first shot", async () => {
  const world = await playing();
  await world.host.rule("guest", "forfeit");
  assert.deepEqual(said(world, "ready"), [{ type: "ready", ready: true }]);
  await world.host.pair();
  assert.deepEqual([world.view.phase, world.view.party.ruling.winner], ["placing", "you"]);
  await world.do("ready", FLEET);
  assert.equal(world.view.party.ruling, null);
});

it("lists a forfeit as one, even of a game that never began", async () => {
  for (const begins of [true, false]) {
    const world = await arrived();
    if (!begins) world.host.edit = () => null;
    await world.host.pair(false, { nth: 3 });
    assert.equal(world.view.phase, begins ? "placing" : "agreeing");
    await world.host.rule("host", "forfeit");
    const [{ forfeit, nth, state }, ...others] = await world.player.games();
    assert.deepEqual([forfeit.winner, nth, state, others], ["opponent", 3, "over", []]);
  }
});

it("hears of a pause, of an opponent who is away, and of others' forfeits", async () => {
  const world = await playing();
  const match = world.host.match.referee.id;
  await world.host.say(
    { type: "clocks", match, host: null, guest: null, away: ["host"], paused: "suspended" },
    {
      type: "ruling",
      match: randomBytes(),
      winner: "host",
      reason: "forfeit",
      message: "Eve wins.",
    },
  );
  const { paused, opponentIsAway, notices } = world.view.party;
  assert.deepEqual(
    [paused, opponentIsAway, notices],
    ["suspended", true, ["In another game: Eve wins."]],
  );
  assert.equal(world.view.phase, "your_turn");
});

it("is ready for a new tournament, even one that began while the page was closed", async () => {
  const world = await arrived();
  const tournament = () => ({ tournament: randomBytes().slice(0, 8) });
  await world.host.standings("playing", "ready", tournament());
  await world.do("setReady", false);
  await world.load();
  await world.host.standings("gathering", "ready", tournament());
  assert.deepEqual([world.view.party.wish, said(world, "ready").at(-1).ready], ["ready", true]);
});

it("stops dialing an organiser who has gone, but outlasts an outage", async () => {
  const world = await arrived();
  world.reachable = false;
  world.host.visitor.end();
  const dialFor = async (seconds) => {
    for (let step = 0; step < seconds / 5; step++) {
      world.clock.move(5_000);
      await world.settle();
    }
  };
  await dialFor(180);
  // As when a phone is locked, which is no time spent in trying.
  world.clock.move(3_600_000);
  await dialFor(180);
  assert.equal(world.view.link, "lost");
  await dialFor(300);
  assert.deepEqual([world.view.problem.code, world.view.ways[0]], ["party_gone", "retry"]);
  world.reachable = true;
  await world.do("retry");
  assert.equal(world.view.link, "up");
});

it("is the same player in the same game after a reload", async () => {
  const world = await playing();
  await world.do("fire", ["A1"]);
  await world.load();
  const [before, after] = said(world, "enter");
  assert.deepEqual([after.run, after.playing], [before.run, world.host.match.referee.id]);
  await world.host.pair(true);
  await world.do("fire", ["B1"]);
  assert.equal(world.view.result.verdict, "verified");
});

it("refuses a match that is for another key", async () => {
  const world = await arrived();
  const opponent = { name: "Ann", bot: false };
  await world.host.say({ type: "pair", pairing, role: "guest", opponent, rules: TINY });
  assert.deepEqual([world.view.match, world.view.problem.code], ["", "protocol_error"]);
});

it("dials again after a plain goodbye, but not once it is removed or the party is over", async () => {
  const goodbye = { type: "goodbye", ack: 0, length: 0 };
  for (const [end, entries] of [
    [(host) => host.say(goodbye), 2],
    [(host) => host.say({ ...goodbye, error: "you were removed" }), 1],
    [(host) => host.standings("over"), 1],
  ]) {
    const world = await arrived();
    await end(world.host);
    await world.wait(3);
    assert.equal(said(world, "enter").length, entries);
  }
});

it("tells an organiser who has quit from one who is out of touch, until they are back", async () => {
  const world = await arrived();
  world.reachable = false;
  await world.host.say({ type: "goodbye", ack: 0, length: 0 });
  await world.wait(1);
  assert.equal(world.view.party.suspended, true);
  world.reachable = true;
  await world.wait(1);
  assert.equal(world.view.party.suspended, false);
});

for (const [tournament, stage, wish] of [
  [1, "playing", "ready"],
  [2, "gathering", "ready"],
  [2, "playing", "undecided"],
]) {
  it(`is ${wish} when it is opened again on tournament ${tournament}, which is ${stage}`, async () => {
    const world = await arrived();
    const numbered = (number) => ({ tournament: new Uint8Array(8).fill(number) });
    await world.host.standings("playing", "ready", numbered(1));
    await world.load();
    const { ready, looking } = said(world, "enter").at(-1);
    assert.deepEqual([ready, looking, said(world, "ready")], [false, true, []]);
    await world.host.standings(stage, "resting", numbered(tournament));
    const asked = said(world, "ready").map((frame) => frame.ready);
    assert.deepEqual([world.view.party.wish, asked], [wish, wish === "ready" ? [true] : []]);
  });
}

it("takes no seat unasked when a game for two replaces the party", async () => {
  const world = await playing();
  const { visitor } = world.host;
  world.host = new Host(world, TINY);
  visitor.end();
  await world.wait(5);
  assert.deepEqual([world.view.problem.code, said(world, "seat")], ["party_stopped", []]);
  assert.equal((await world.player.games())[0].state, "undecided");
  await world.do("join");
  assert.equal(world.view.ways[0], "accept");
});

for (const [unfinished, state] of [
  [[], "given_up"],
  [undefined, "undecided"],
]) {
  it(`calls a game ${state} if the next party's list of open matches is ${JSON.stringify(unfinished)}`, async () => {
    const world = await playing();
    const { visitor } = world.host;
    world.host = new Organiser(world, TINY);
    world.host.tamper = (frame) => (frame.type === "admit" ? { ...frame, unfinished } : frame);
    visitor.end();
    await world.wait(5);
    await world.host.standings("gathering");
    assert.equal((await world.player.games())[0].state, state);
  });
}
