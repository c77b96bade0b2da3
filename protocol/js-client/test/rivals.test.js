// What a store says of an opponent who has been met before.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { rivalryIn } from "../../../src/battleship/web/static/core/history.js";
import { World } from "./world.js";

describe("a rivalry", () => {
  it("goes by key, leaves out the match in hand, and notices a name with a new key", async () => {
    const world = await World.playing();
    await world.sink();
    const [head] = (await world.store.list()).heads;
    const { name } = head.heading.host;
    const later = { ...head, id: "later" };
    const pairing = { ...head.heading.pairing, host_key: new Uint8Array(32) };
    const stranger = { ...later, heading: { ...head.heading, pairing } };
    for (const [match, called, you, keyChanged, renamed] of [
      [head, name, 0, false],
      [head, "Renamed", 0, false, { wasCalled: name }],
      [later, name, 1, false],
      [later, "Renamed", 1, false, { wasCalled: name }],
      [stranger, name, 0, true],
      [stranger, "Somebody else", 0, false, { wasCalled: name }],
    ]) {
      const expected = { score: { you, opponent: 0 }, keyChanged, ...renamed };
      assert.deepEqual(await rivalryIn(world.store, match, called), expected);
    }
  });

  it("warns of a new key until a game has been played against it", async () => {
    const world = await World.playing();
    const [head] = (await world.store.list()).heads;
    const pairing = { ...head.heading.pairing, host_key: new Uint8Array(32) };
    const declined = { ...head, id: "declined", heading: { ...head.heading, pairing } };
    const store = { list: async () => ({ heads: [head, declined] }), rows: async () => [] };
    const again = await rivalryIn(store, { ...declined, id: "again" }, head.heading.host.name);
    assert.equal(again.keyChanged, true);
  });

  it("does not warn of the first key because another came while its match waited", async () => {
    const world = await World.playing();
    const [head] = (await world.store.list()).heads;
    const pairing = { ...head.heading.pairing, host_key: new Uint8Array(32) };
    const heading = { ...head.heading, pairing, began: head.heading.began + 60 };
    const heads = [head, { ...head, id: "later", heading }];
    const store = { list: async () => ({ heads }), rows: async () => [] };
    const warns = async (match) => (await rivalryIn(store, match, heading.host.name)).keyChanged;
    assert.deepEqual(await Promise.all(heads.map(warns)), [false, true]);
  });
});
