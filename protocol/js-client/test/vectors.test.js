// Every file in ../vectors, held to what the README there asks of a client. Only code.json is left
// out: a page gives its code in another way.

import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { readdirSync } from "node:fs";
import { describe, it } from "node:test";
import { eventBytes } from "../../../src/battleship/web/static/core/dialer/https.js";
import { Journal } from "../../../src/battleship/web/static/core/match/journal.js";
import { Link } from "../../../src/battleship/web/static/core/match/link.js";
import { Match } from "../../../src/battleship/web/static/core/match/match.js";
import * as crypto from "../../../src/battleship/web/static/core/protocol/crypto.js";
import { Game } from "../../../src/battleship/web/static/core/protocol/game.js";
import {
  readRecord,
  replay,
  writeRecord,
} from "../../../src/battleship/web/static/core/protocol/record.js";
import { Referee } from "../../../src/battleship/web/static/core/protocol/referee.js";
import {
  COACH_FRAMES,
  decodeBody,
  decodeHeading,
  encodeFrame,
  FRAMES,
  FrameReader,
  PARTY_FRAMES,
  readCoachFrame,
  readFrame,
  readPartyFrame,
} from "../../../src/battleship/web/static/core/protocol/schema.js";
import { pack, unpack } from "../../../src/battleship/web/static/core/protocol/wire.js";
import {
  CLASSIC,
  other,
  perRole,
  ROLES,
} from "../../../src/battleship/web/static/core/rules/rules.js";
import { bin, heading, id, identities, keys, pairing, load as read, spelled } from "./known.js";

const tested = new Set(["keys", "code"]);
const load = (name) => tested.add(name) && read(name);
const signed = ({ body, signature }) => ({ body: bin(body), signature: bin(signature) });
const logsOf = (logs) => perRole((role) => logs[role].map(signed));
const bodies = (logs) => perRole((role) => logs[role].map(({ body }) => body));

const results = ({ games }) =>
  games.map(({ audit }) => {
    if (!audit) return null;
    const lies = Object.entries(audit.lies).map(([role, { offence }]) => [role, offence]);
    const { winner, reason, verdict } = audit;
    return { winner, reason, verdict, lies: Object.fromEntries(lies) };
  });

function readFrames(bytes, read) {
  const [reader, frames] = [new FrameReader(), []];
  reader.feed(bytes);
  for (let frame = reader.next(read); frame; frame = reader.next(read)) frames.push(frame);
  return frames;
}

async function matchWith(role, logs) {
  const head = { heading: heading(role), acknowledged: 0 };
  return new Match({}, new Journal(null, head, null), await replay(pairing, logsOf(logs)));
}

describe("keys.json", () => {
  for (const role of ROLES) {
    it(`the ${role}'s key and fingerprint`, async () => {
      assert.ok(crypto.isSoundKey(bin(keys[role].key)));
      assert.equal(await crypto.fingerprint(bin(keys[role].key)), keys[role].fingerprint);
    });
  }
  it("the match id", async () => assert.deepEqual(await crypto.matchId(pairing), id));
  it("the certificate and the guest's proof", async () => {
    const parts = ["guest", new X509Certificate(bin(keys.certificate)).raw, id];
    assert.deepEqual(crypto.tagged(...parts), bin(keys.auth_signed_bytes));
    assert.deepEqual(await identities.guest.sign(...parts), bin(keys.auth_signature));
  });
  for (const key of keys.refused_keys) {
    it(`refuses ${key}`, () => assert.ok(!crypto.isSoundKey(bin(key))));
  }
});

describe("commitments.json", () => {
  const { commitments, tosses } = load("commitments");
  for (const { game: number, role, offer, salt, ships, value, fleet, coin } of commitments) {
    it(`the ${role} in game ${number}`, async () => {
      const game = new Game({ match: id, number, offer: bin(offer) }, CLASSIC);
      assert.deepEqual(await game.commitment("fleet", role, bin(salt), ships.join()), bin(fleet));
      assert.deepEqual(await game.commitment("coin", role, bin(value)), bin(coin));
    });
  }
  tosses.forEach(({ host, guest, first }, index) => {
    it(`toss ${index + 1}`, () => assert.equal(crypto.toss(bin(host), bin(guest)), first));
  });
});

for (const [file, table, read] of [
  ["frames", FRAMES, readFrame],
  ["party-frames", PARTY_FRAMES, readPartyFrame],
  ["coach-frames", COACH_FRAMES, readCoachFrame],
]) {
  describe(`${file}.json`, () => {
    for (const { value, frame } of load(file)) {
      it(value.type, () => {
        const [decoded] = readFrames(bin(frame), read);
        assert.deepEqual(spelled(decoded), value);
        assert.deepEqual(encodeFrame(decoded), bin(frame));
      });
    }
    it("leaves no frame out", () => {
      const shown = load(file).map(({ value }) => value.type);
      assert.deepEqual(new Set(shown), new Set(Object.keys(table)));
    });
  });
}

describe("odd-frames.json", () => {
  for (const { name, frame, outcome } of load("odd-frames")) {
    it(name, () => {
      const take = () => (readFrames(bin(frame))[0].type === "unknown" ? "ignored" : "accepted");
      if (outcome === "malformed") assert.throws(take, { kind: "malformed" });
      else assert.equal(take(), outcome);
    });
  }
});

describe("messages.json", () => {
  for (const vector of load("messages")) {
    const { value, body, signature, hash } = vector;
    it(value.message.type, async () => {
      assert.deepEqual(spelled(decodeBody(bin(body))), value);
      assert.deepEqual(pack(decodeBody(bin(body))), bin(body));
      assert.deepEqual(await identities[value.role].sign("entry", bin(body)), bin(signature));
      const entry = await new Referee(pairing, id).open(value.role, signed(vector));
      assert.deepEqual(entry.hash, bin(hash));
    });
  }
});

for (const file of ["honest-games", "cheats"]) {
  describe(`${file}.json`, () => {
    for (const { name, logs, games } of load(file)) {
      it(name, async () => {
        let turn = 0;
        for (const order of [
          (all) => all[0],
          (all) => all.at(-1),
          (all) => all[turn++ % all.length],
        ]) {
          assert.deepEqual(results(await replay(pairing, logsOf(logs), order)), games);
        }
      });
    }
  });
}

describe("refused-entries.json", () => {
  for (const { name, logs, role, entry, error } of load("refused-entries")) {
    it(name, async () => {
      const match = await matchWith(other(role), logs);
      const received = match.receive(signed(entry));
      if (error === "repeat" || error === "fork") await received;
      else await assert.rejects(received, { kind: error });
      const held = error === "fork" && logs[role][decodeBody(bin(entry.body)).number - 1];
      const proved = match.proof && [match.proof.first, match.proof.second];
      assert.deepEqual(proved, held ? [signed(held), signed(entry)] : null);
      assert.deepEqual(bodies(match.referee.logs), bodies(logsOf(logs)));
    });
  }
});

describe("records.json", () => {
  for (const { name, record, games, error } of load("records")) {
    it(name, async () => {
      const file = bin(record);
      if (error) return assert.rejects(readRecord(file), { kind: error });
      const referee = await readRecord(file);
      assert.deepEqual(results(referee), games);
      const written = decodeHeading(file.subarray(22, 22 + file[20] * 256 + file[21]));
      assert.deepEqual(await writeRecord(written, referee), file);
    });
  }
});

it("handback.json", async () => {
  const { backup, frames, logs } = load("handback");
  const [match, sent] = [await matchWith("guest", backup), []];
  const link = new Link(match, (frame) => sent.push(frame.type), true);
  const arriving = readFrames(bin(frames.join("")));
  const lastHandedBack = arriving.findLastIndex(({ type }) => type === "handback");
  for (const [index, frame] of arriving.entries()) {
    await link.take(frame);
    assert.equal(match.maySign, index >= lastHandedBack);
  }
  assert.deepEqual(bodies(match.referee.logs), bodies(logsOf(logs)));
  assert.deepEqual(sent, ["heartbeat"]);
});

describe("web.json", () => {
  const web = load("web");
  const holds = (role, signature) =>
    crypto.verifier(identities[role].key)(signature, `keyproof ${role}`, id);
  for (const role of ROLES) {
    it(`the ${role}'s proof`, async () => {
      const { signed_bytes, signature } = web[role];
      assert.deepEqual(crypto.tagged(`keyproof ${role}`, id), bin(signed_bytes));
      assert.deepEqual(await identities[role].sign(`keyproof ${role}`, id), bin(signature));
      assert.ok(await holds(role, bin(signature)));
    });
  }
  it("the posts", () => {
    for (const post of web.posts.map(bin)) {
      assert.deepEqual(spelled(readFrames(post)), [spelled(unpack(post.subarray(4)))]);
      assert.deepEqual(encodeFrame(readFrames(post)[0]), post);
    }
  });
  it("the events", () => {
    const frames = web.events.flatMap((event) => readFrames(eventBytes(event.slice(6).trim())));
    assert.equal(frames.map(({ type }) => type).join(), "hello,admit,welcome,heartbeat");
    assert.deepEqual([frames[1].signature, frames[2].match], [bin(web.host.signature), id]);
  });
  for (const { name, role, signature } of web.refused_proofs) {
    it(`refuses ${name}`, async () => assert.ok(!(await holds(role, bin(signature)))));
  }
});

it("leaves no file of vectors out", () => {
  const files = readdirSync(new URL("../../vectors", import.meta.url));
  const names = files.filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -5));
  assert.deepEqual(names.sort(), [...tested].sort());
});
