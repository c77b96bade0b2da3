// A player in a party's open room: challenges and friendly matches, against an organiser whose
// every word is the test's.

import assert from "node:assert/strict";
import { it } from "node:test";
import { Organiser } from "./organiser.js";
import { FLEET, TINY, World } from "./world.js";

const FROM_ANN = { type: "challenge", opponent: "Ann", rules: TINY, best_of: 3, number: 1 };
const BEST_OF_3 = { friendly: { best_of: 3, agreed: true } };

async function inTheLobby(stage = "gathering") {
  const world = new World();
  world.host = new Organiser(world, TINY, 3);
  world.host.features.push("room");
  await (await world.load()).do("join", { name: "Zoë" });
  await world.host.standings(stage, "ready", { you: { free: true } });
  return world;
}

async function inAFriendly() {
  const world = await inTheLobby();
  await world.host.pair(false, BEST_OF_3);
  await world.do("ready", FLEET);
  return world;
}

const said = ({ host }, type) => host.frames.filter((frame) => frame.type === type);

it("can challenge after a tournament, on rules that can be played", async () => {
  const world = await inTheLobby("over");
  const terms = { opponent: "hard", computer: true, rules: TINY };
  assert.equal(await world.do("challenge", { ...terms, bestOf: 2 }), "bad_rules");
  const crowded = { ...TINY, ships: [5, 5, 5, 5], touching: false };
  assert.equal(await world.do("challenge", { ...terms, rules: crowded }), "bad_rules");
  assert.equal(await world.do("challenge", terms), null);
  assert.deepEqual(structuredClone(said(world, "challenge")), [
    { type: "challenge", ...terms, best_of: 1 },
  ]);
  await world.host.standings("playing");
  assert.equal(await world.do("challenge", terms), "not_now");
});

it("answers only the challenge that was on show", async () => {
  const world = await inTheLobby();
  await world.host.say(FROM_ANN);
  const seen = world.view.party.challenge;
  await world.host.say({ ...FROM_ANN, number: 2, best_of: 99 });
  assert.equal(await world.do("answer", true, seen), "not_now");
  assert.equal(await world.do("answer", true), null);
  assert.deepEqual(said(world, "answer"), [{ type: "answer", number: 2, accept: true }]);
});

it("can withdraw its own challenge, and cannot accept it", async () => {
  const world = await inTheLobby();
  await world.host.say({ ...FROM_ANN, yours: true });
  assert.equal(await world.do("answer", true), "not_now");
  await world.do("answer", false);
  assert.deepEqual(said(world, "answer"), [{ type: "answer", number: 1, accept: false }]);
});

it("declines rules that it does not know, unasked", async () => {
  const world = await inTheLobby();
  await world.host.say({ ...FROM_ANN, rules: { ...TINY, mines: 3 } });
  assert.deepEqual([world.view.party.challenge, said(world, "answer")[0].accept], [null, false]);
});

it("keeps a challenge through a refusal of another, but not through a lost connection", async () => {
  const world = await inTheLobby();
  await world.host.say(FROM_ANN, {
    type: "called_off",
    why: "refused",
    yours: true,
    message: "No.",
  });
  assert.deepEqual([world.view.party.challenge.number, world.view.party.notices], [1, ["No."]]);
  world.host.visitor.end();
  await world.wait(1);
  assert.deepEqual([world.view.party.challenge, world.view.party.notices.length], [null, 2]);
});

it("plays a series with its true score, through a reload", async () => {
  const world = await inAFriendly();
  await world.sink();
  await world.load();
  await world.host.pair(true, BEST_OF_3);
  assert.deepEqual(world.view.series.score, { you: 1, opponent: 0 });
  await world.do("offer", { first: "guest" });
  await world.do("ready", FLEET);
  await world.sink();
  assert.equal(world.view.series.winner, "you");
});

it("asks before playing on the terms of a challenge that crossed ours", async () => {
  const world = await inTheLobby();
  await world.host.pair(false, { friendly: { best_of: 3, agreed: false } });
  assert.deepEqual([world.view.phase, world.view.offers.opponent.bestOf], ["agreeing", 3]);
  await world.do("accept");
  assert.equal(world.view.phase, "placing");
});

it("leaves a game in play only if the opponent is away, and asks until it is answered", async () => {
  const world = await inAFriendly();
  assert.equal(await world.do("toLobby"), "not_now");
  const match = world.host.match.referee.id;
  await world.host.say({ type: "clocks", match, host: null, guest: null, away: ["host"] });
  await world.do("toLobby");
  await world.load();
  assert.equal(said(world, "part").length, 2);
  await world.host.part("guest");
  await world.host.standings("gathering");
  assert.deepEqual([world.view.phase, world.view.party.notices], ["between_games", []]);
});

it("keeps its result on show when the opponent leaves, with no rematch to offer", async () => {
  const world = await inAFriendly();
  await world.sink();
  await world.host.part("host");
  const { phase, ways, party } = world.view;
  assert.deepEqual([phase, ways], ["over", ["lobby", "leave", "games"]]);
  assert.deepEqual(party.notices, ["Ann has left the match."]);
  await world.do("toLobby");
  assert.equal(world.view.phase, "between_games");
});

it("stops when the room closes, and one command leads into the next party", async () => {
  const world = await inTheLobby("over");
  await world.host.say({ type: "goodbye", ack: 0, length: 0 });
  await world.wait(2);
  assert.deepEqual([said(world, "enter").length, world.view.ways[0]], [1, "retry"]);
  await world.do("retry");
  await world.host.standings("gathering");
  assert.deepEqual([world.view.link, world.view.party.wish], ["up", "ready"]);
});
