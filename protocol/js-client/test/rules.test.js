// The pure parts: fleets, what replies prove, and checks that no vector reaches.

import assert from "node:assert/strict";
import { it } from "node:test";
import { verifier } from "../../../src/battleship/web/static/core/protocol/crypto.js";
import { Referee } from "../../../src/battleship/web/static/core/protocol/referee.js";
import { clipped, pack, unpack } from "../../../src/battleship/web/static/core/protocol/wire.js";
import { randomFleet } from "../../../src/battleship/web/static/core/rules/placing.js";
import {
  allSquares,
  CLASSIC,
  fleetFault,
  misfit,
  shapeOf,
  shipNames,
} from "../../../src/battleship/web/static/core/rules/rules.js";
import { ShotGrid, trueShots } from "../../../src/battleship/web/static/core/rules/shots.js";
import { bin, id, load, pairing } from "./known.js";

const RUSSIAN = { ...CLASSIC, ships: [4, 3, 3, 2, 2, 2, 1, 1, 1, 1], touching: false };

it("finds varied legal fleets, however tight the rules", () => {
  for (const rules of [
    RUSSIAN,
    { ...CLASSIC, size: 5, ships: [5, 4, 4, 3, 3, 2, 2, 1, 1] },
    { ...CLASSIC, size: 7, touching: false },
    { ...CLASSIC, size: 26, ships: Array(24).fill(26) },
  ]) {
    const fleets = Array.from({ length: 6 }, () => randomFleet(rules));
    assert.ok(new Set(fleets.map(String)).size > 1);
    for (const fleet of fleets) {
      assert.equal(fleetFault(rules, fleet), null);
      assert.deepEqual(
        fleet.map((ship) => shapeOf(ship).length),
        rules.ships,
      );
    }
  }
  assert.equal(randomFleet({ ...CLASSIC, size: 5, touching: false }), null);
});

it("says why a ship does not fit", () => {
  const why = (ship) => misfit({ ...CLASSIC, touching: false }, ship, ["A1-E1", null])?.message;
  assert.deepEqual(["C1-C4", "F2-F5", "I9-I12", "A5-E5", "G1-J1"].map(why), [
    "C1-C4 overlaps the carrier at C1",
    "F2-F5 touches the carrier, and ships may not touch",
    "I9-I12 is off the grid, which runs from A1 to J10",
    "A5-E5 has length 5, and no ship of that length is left",
    undefined,
  ]);
});

it("gives each of 24 ships its own initial", () => {
  assert.equal(new Set(shipNames(Array(24).fill(3)).map(({ initial }) => initial)).size, 24);
});

function gridAfter(rules, fleet, squares) {
  const grid = new ShotGrid(rules);
  for (const shot of trueShots(rules, fleet, squares)) assert.equal(grid.mark(shot), null);
  return grid;
}

it("shows a wreck only once the replies prove its place", () => {
  const [rules, fleet] = [{ ...CLASSIC, ships: [3, 2] }, ["C1-E1", "A1-B1"]];
  const wrecks = (calls, more) =>
    gridAfter({ ...rules, ...more }, fleet, calls.split(" ")).wrecks();
  assert.deepEqual(wrecks("A1 C1 B1"), []);
  assert.deepEqual(wrecks("A1 C1 B1", { name_hits: true }), ["A1-B1"]);
  assert.deepEqual(wrecks("A1 C1 B1 D1 E1"), ["A1-B1", "C1-E1"]);
});

it("rules out the diagonals of a hit and the water round a wreck, where ships may not touch", () => {
  const [rules, fleet] = [{ ...RUSSIAN, ships: [3, 2] }, ["E5-G5", "A1-B1"]];
  const grid = gridAfter(rules, fleet, ["A1", "B1", "A2", "F5"]);
  const out = grid.ruledOut(grid.wrecks());
  assert.equal(
    allSquares(10)
      .filter((at) => out.includes(at))
      .join(" "),
    "C1 B2 C2 E4 G4 E6 G6",
  );
});

it("packs each size of value so that it reads back", () => {
  for (const size of [0, 15, 16, 31, 32, 127, 128, 255, 256, 65_535, 65_536]) {
    const value = {
      size,
      text: "x".repeat(size),
      bin: new Uint8Array(size),
      list: Array(size).fill(null),
    };
    assert.deepEqual({ ...unpack(pack(value)) }, value);
  }
  assert.equal(clipped("aé😀", 6), "aé");
});

it("checks a proof's game before its entries", async () => {
  const unsigned = { body: pack({}), signature: new Uint8Array(64) };
  const proof = { type: "proof", game: 1, first: unsigned, second: unsigned };
  const checked = new Referee(pairing, id).check({ role: "guest", seen: 0 }, proof);
  await assert.rejects(checked, { kind: "out of place" });
});

// Each signs the tag alone. The Python tests hold the other implementation to the same answers.
for (const { name, key, signature, holds } of load("../js-client/test/odd-signatures")) {
  it(`${holds ? "accepts" : "refuses"} ${name}`, async () => {
    assert.equal(await verifier(bin(key))(bin(signature), "entry"), holds);
  });
}
