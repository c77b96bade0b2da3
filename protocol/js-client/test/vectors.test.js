// Every file in ../vectors but code.json and handback.json, held to what the README there asks of a client.

import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { audit } from "../lib/audit.js";
import * as crypto from "../lib/crypto.js";
import { encodeFrame, FrameReader } from "../lib/frames.js";
import { Match } from "../lib/match.js";
import { pack } from "../lib/msgpack.js";
import { readRecord, replay } from "../lib/record.js";
import { perRole, ROLES } from "../lib/roles.js";
import { decodeBody } from "../lib/schema.js";

const load = (name) => JSON.parse(readFileSync(new URL(`../../vectors/${name}.json`, import.meta.url), "utf8"));
const bin = (hex) => Buffer.from(hex, "hex");
const signed = ({ body, signature }) => ({ body: bin(body), signature: bin(signature) });
const logsOf = (vector) => perRole((role) => vector.logs[role].map(signed));
const results = (match) => match.referee.games.map(audit);

/** A decoded value as the vectors write it. */
function spelled(value) {
  if (Buffer.isBuffer(value)) return { hex: value.toString("hex") };
  if (Array.isArray(value)) return value.map(spelled);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, spelled(item)]));
}

function readFrame(hex) {
  const reader = new FrameReader();
  reader.feed(bin(hex));
  return reader.next();
}

const keys = load("keys");
const identities = perRole((role) => crypto.identity(bin(keys[role].seed)));
const pairing = {
  host_key: bin(keys.host.key),
  guest_key: bin(keys.guest.key),
  host_nonce: bin(keys.host.nonce),
  guest_nonce: bin(keys.guest.nonce),
};

describe("keys.json", () => {
  for (const role of ROLES) {
    it(`the ${role}'s key and fingerprint`, () => {
      const { key } = identities[role];
      assert.deepEqual(key, bin(keys[role].key));
      assert.ok(crypto.isSoundKey(key));
      const digits = crypto.hash("fingerprint", key).toString("hex", 0, 10);
      assert.equal(digits.match(/.{4}/g).join("-"), keys[role].fingerprint);
    });
  }
  it("the match id", () => assert.deepEqual(crypto.matchId(pairing), bin(keys.match)));
  it("the certificate and the guest's proof", () => {
    const certificate = new X509Certificate(bin(keys.certificate));
    assert.deepEqual(crypto.rawKey(certificate.publicKey), pairing.host_key);
    const parts = ["guest", certificate.raw, bin(keys.match)];
    assert.deepEqual(crypto.tagged(...parts), bin(keys.auth_signed_bytes));
    assert.deepEqual(identities.guest.sign(...parts), bin(keys.auth_signature));
  });
  for (const key of keys.refused_keys) it(`refuses ${key}`, () => assert.ok(!crypto.isSoundKey(bin(key))));
});

describe("commitments.json", () => {
  const { commitments, tosses } = load("commitments");
  for (const { game: number, role, offer, salt, ships, value, fleet, coin } of commitments) {
    it(`the ${role} in game ${number}`, () => {
      const game = { matchId: bin(keys.match), number, offerHash: bin(offer) };
      assert.deepEqual(crypto.fleetCommitment(game, role, bin(salt), ships), bin(fleet));
      assert.deepEqual(crypto.coinCommitment(game, role, bin(value)), bin(coin));
    });
  }
  tosses.forEach(({ host, guest, first }, index) => {
    it(`toss ${index + 1}`, () => assert.equal(crypto.toss(bin(host), bin(guest)), first));
  });
});

describe("frames.json", () => {
  for (const { value, frame } of load("frames")) {
    it(value.type, () => {
      assert.deepEqual(spelled(readFrame(frame)), value);
      assert.deepEqual(encodeFrame(readFrame(frame)), bin(frame));
    });
  }
});

describe("odd-frames.json", () => {
  for (const { name, frame, outcome } of load("odd-frames")) {
    it(name, () => {
      if (outcome === "malformed") assert.throws(() => readFrame(frame), { kind: "malformed" });
      else assert.equal(readFrame(frame).type === "unknown" ? "ignored" : "accepted", outcome);
    });
  }
});

describe("messages.json", () => {
  for (const vector of load("messages")) {
    const { value, body, signature, hash } = vector;
    it(value.message.type, () => {
      assert.deepEqual(spelled(decodeBody(bin(body))), value);
      assert.deepEqual(pack(decodeBody(bin(body))), bin(body));
      assert.deepEqual(identities[value.role].sign("entry", bin(body)), bin(signature));
      assert.deepEqual(new Match(pairing).open(value.role, signed(vector)).hash, bin(hash));
    });
  }
});

for (const file of ["honest-games", "cheats"]) {
  describe(`${file}.json`, () => {
    for (const vector of load(file)) {
      it(vector.name, () => {
        let turn = 0;
        const orders = [(roles) => roles[0], (roles) => roles.at(-1), (roles) => roles[turn++ % roles.length]];
        for (const order of orders) assert.deepEqual(results(replay(pairing, logsOf(vector), order)), vector.games);
      });
    }
  });
}

describe("refused-entries.json", () => {
  for (const vector of load("refused-entries")) {
    it(vector.name, () => {
      const match = replay(pairing, logsOf(vector));
      const receive = () => match.receive(vector.role, signed(vector.entry));
      if (vector.error === "repeat") {
        assert.equal(receive().fork, undefined);
      } else if (vector.error === "fork") {
        const [held, arrived] = receive().fork;
        assert.deepEqual(held.body, bin(vector.logs[vector.role][arrived.number - 1].body));
        assert.deepEqual(arrived.body, bin(vector.entry.body));
      } else {
        assert.throws(receive, { kind: vector.error });
      }
      const bodies = (logs) => perRole((role) => logs[role].map(({ body }) => body));
      assert.deepEqual(bodies(match.logs), bodies(logsOf(vector)));
    });
  }
});

describe("records.json", () => {
  for (const { name, record, games, error } of load("records")) {
    it(name, () => {
      if (error) assert.throws(() => readRecord(bin(record)), { kind: error });
      else assert.deepEqual(results(readRecord(bin(record))), games);
    });
  }
});
