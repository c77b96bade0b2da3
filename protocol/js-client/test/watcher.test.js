// A watcher, shown the logs of a real game by an organiser whose every word is the test's.

import assert from "node:assert/strict";
import { it } from "node:test";
import { Watcher } from "../../../src/battleship/web/static/core/watch/watcher.js";
import { Organiser } from "./organiser.js";
import { FLEET, World } from "./world.js";

const played = await World.playing();
await played.sink();
const { heading, referee } = played.host.match;
const MATCH = { type: "match", pairing: heading.pairing, host: heading.host, guest: heading.guest };
/** The last two are the reveals. */
const ENTRIES = referee.applied.map(({ body, signature }) => ({ type: "entry", body, signature }));
const GOODBYE = { type: "goodbye", ack: 0, length: 0 };

async function watching(prepare = () => {}) {
  const world = new World();
  const host = new Organiser(world);
  prepare(host);
  const transport = (onBytes, onEnd) => host.accept(onBytes, onEnd);
  const watcher = new Watcher({ transport, clock: world.clock }, () => {});
  Object.assign(world, { host, player: { fire: () => watcher.caughtUp } });
  await watcher.caughtUp;
  await world.settle();
  return { world, host, watcher };
}

it("shows no ship until both are revealed, and then its own verdict", async () => {
  const { host, watcher } = await watching();
  await host.say(MATCH, ...ENTRIES.slice(0, -1));
  const [before] = watcher.view.matches;
  assert.deepEqual([before.result, before.grids.host.ships], [null, []]);
  assert.deepEqual(before.grids.host.wrecks, FLEET);
  await host.say(ENTRIES.at(-1));
  const [{ result, grids, score }] = watcher.view.matches;
  assert.deepEqual([result.verdict, grids.guest.ships, score.guest], ["verified", FLEET, 1]);
});

it("calls a game unverified once a reveal is ten seconds late", async () => {
  const { world, host, watcher } = await watching();
  await host.say(MATCH, ...ENTRIES.slice(0, -1));
  for (const [seconds, verdict] of [[5], [4], [1, "unverified"]]) {
    await host.say({ type: "heartbeat", ack: 0, length: 0 });
    await world.wait(seconds);
    assert.equal(watcher.view.matches[0].result?.verdict, verdict);
  }
});

it("blames nobody while it is only out of touch", async () => {
  const { world, host, watcher } = await watching();
  await host.say(MATCH, ...ENTRIES.slice(0, -1));
  host.refusal = () => "unavailable";
  host.visitor.end();
  await world.wait(12);
  assert.equal(watcher.view.matches[0].result, null);
});

it("stops at an entry that is forged, or of no match on show", async () => {
  for (const frames of [[MATCH, { ...ENTRIES[0], signature: ENTRIES[1].signature }], ENTRIES]) {
    const { host, watcher } = await watching();
    await host.say(...frames);
    assert.deepEqual([watcher.view.link, watcher.view.problem.code], ["stopped", "protocol_error"]);
  }
});

it("follows everything from the first on a new connection", async () => {
  const { world, host, watcher } = await watching();
  await host.say(MATCH, ...ENTRIES.slice(0, 5));
  host.visitor.end();
  await world.wait(1);
  await host.say(MATCH, ...ENTRIES);
  assert.deepEqual([watcher.view.link, watcher.view.matches[0].result.winner], ["up", "guest"]);
});

it("lets a party's decided game linger, and then go", async () => {
  const { world, host, watcher } = await watching();
  await host.standings("playing");
  const ruling = { type: "ruling", match: referee.id, winner: "host", reason: "forfeit" };
  await host.say(MATCH, { ...ruling, message: "" });
  for (const shown of [1, 0]) {
    await host.standings("playing");
    await world.wait(5);
    assert.equal(watcher.view.matches.length, shown);
  }
});

it("shows a party's last game as long as any other, though the organiser has gone", async () => {
  const { world, host, watcher } = await watching();
  await host.standings("playing");
  const ruling = { type: "ruling", match: referee.id, winner: "guest", reason: "sunk" };
  await host.say(MATCH, ...ENTRIES, { ...ruling, message: "" });
  await host.standings("over");
  for (const shown of [1, 0]) {
    await world.wait(5);
    assert.deepEqual([watcher.view.over, watcher.view.matches.length], [true, shown]);
  }
});

it("stays in an open room for its friendly matches and league, until it closes", async () => {
  const { world, host, watcher } = await watching((host) => host.features.push("room"));
  const league = { players: [{ name: "Ann", won: 2, lost: 0, parties: 1 }], parties: 1 };
  await host.standings("over");
  await host.say(
    { type: "league", ...league },
    { ...MATCH, friendly: true },
    ...ENTRIES.slice(0, 5),
  );
  const { over, matches } = watcher.view;
  assert.deepEqual([over, matches[0].friendly, watcher.view.league], [false, true, league]);
  await host.say({ type: "part", match: referee.id });
  assert.deepEqual(watcher.view.matches, []);
  const accept = host.accept;
  host.accept = (_, onEnd) => queueMicrotask(onEnd) ?? { send() {}, close() {} };
  host.visitor.end();
  await world.wait(25);
  assert.deepEqual([watcher.view.over, watcher.view.link], [false, "lost"], "silence is no ending");
  host.accept = accept;
  await world.wait(1);
  await host.standings("over");
  await host.say(GOODBYE);
  assert.deepEqual([watcher.view.over, watcher.view.link], [true, "none"]);
});

it("takes a goodbye as the end of a match, but not of a party", async () => {
  for (const party of [false, true]) {
    const { world, host, watcher } = await watching();
    if (party) await host.standings("playing");
    await host.say(GOODBYE);
    await world.wait(1);
    assert.deepEqual(
      [watcher.view.over, watcher.view.link],
      party ? [false, "up"] : [true, "none"],
    );
  }
});

it("says when a game cannot be watched, or needs a code", async () => {
  const closed = await watching((host) => host.features.pop());
  assert.equal(closed.watcher.view.problem.code, "no_watchers");
  const { world, watcher } = await watching((host) => {
    host.refusal = (code) => (code === "otter" ? null : "code_needed");
  });
  assert.equal(watcher.view.problem.code, "code_needed");
  await watcher.retry("otter");
  await world.settle();
  assert.equal(watcher.view.link, "up");
});
