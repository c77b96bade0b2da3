// The core's side of a question to the coach. The answers are tested against the real host.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  readCoachFrame,
  readFrame,
} from "../../../src/battleship/web/static/core/protocol/schema.js";
import { TINY, World } from "./world.js";

describe("a question to the coach", () => {
  it("is not put to a host that names none", async () => {
    const world = await World.playing({ ...TINY, hints: true });
    assert.equal((await world.player.hint()).code, "no_coach");
    assert.ok(!world.host.frames.some(({ type }) => type === "coach" || type === "unknown"));
  });

  it("counts a call as hinted only in the turn of its hint", async () => {
    const world = await World.playing({ ...TINY, hints: true, turns: "again" });
    const { host } = world;
    const take = host.take.bind(host);
    let square = "B1";
    host.features = [...host.features, "coach"];
    host.read = (value) => (value.type === "coach" ? readCoachFrame : readFrame)(value);
    host.take = (peer, frame) =>
      frame.type === "coach" ? peer.send({ type: "hint", square, message: "" }) : take(peer, frame);
    assert.equal((await world.player.hint()).square, "B1");
    square = "A1";
    await world.player.hint();
    await world.sink();
    assert.deepEqual((await world.store.list()).heads[0].hinted, { 1: ["A1"] });
  });
});
