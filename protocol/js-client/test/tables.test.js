// The two tables of states, one step at a time, with no connection and no match.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import * as redial from "../../../src/battleship/web/static/core/dialer/redial.js";
import * as states from "../../../src/battleship/web/static/core/session/states.js";

const NOW = 1_000_000;
/** A step as its state's name, and then its effects' types. */
const brief = ([state, ...effects]) => [state.name, ...effects.map(({ type }) => type)].join(" ");

describe("the dialer", () => {
  const [connection, activity] = [{ heard: NOW }, {}];
  const attempt = { connection, since: NOW, problem: null };
  const STATES = {
    Idle: {},
    Waiting: { until: NOW + 500, problem: null },
    Greeting: { attempt },
    Proving: { attempt },
    Requesting: { attempt, request: { activity } },
    Connected: { connection, activity },
    Stopped: { problem: { code: "version" } },
  };
  const HANDSHAKE = ["Greeting", "Proving", "Requesting"];
  const step = (name, type, more = {}, now = NOW) =>
    redial.step({ name, ...STATES[name] }, { type, ...more }, now);

  it("has no state but these", () => {
    assert.deepEqual(Object.keys(redial.TRANSITIONS), Object.keys(STATES));
  });

  it("goes from idle to connected, and by no shorter way", () => {
    const inputs = ["Dial", "Opened", "Greeted", "Requested", "Welcomed"];
    const names = Object.keys(STATES);
    inputs.forEach((type, index) => {
      assert.equal(brief(step(names[index], type)), names[index + 1]);
      for (const later of inputs.slice(index + 1)) {
        assert.equal(brief(step(names[index], later)), names[index]);
      }
    });
  });

  it("opens a connection when its wait is over, or the clock has been set back", () => {
    const at = (now) => brief(step("Waiting", "Tick", {}, now));
    assert.deepEqual([NOW, NOW + 500, 0].map(at), ["Waiting", "Waiting Open", "Waiting Open"]);
  });

  it("hangs up and dials again after six silent seconds", () => {
    for (const name of [...HANDSHAKE, "Connected"]) {
      assert.equal(brief(step(name, "Tick", {}, NOW + 5_999)), name);
      assert.equal(brief(step(name, "Tick", {}, NOW + 6_000)), "Waiting HangUp");
    }
  });

  it("leaves from every state, with a goodbye only where one can be heard", () => {
    for (const name of Object.keys(STATES)) {
      const rest =
        name === "Connected" ? " SayGoodbye HangUp" : "attempt" in STATES[name] && " HangUp";
      assert.equal(brief(step(name, "Leave")), `Idle${rest || ""}`);
    }
  });

  it("vanishes from every state with no goodbye", () => {
    for (const name of Object.keys(STATES))
      assert.match(brief(step(name, "Vanish")), /^Idle( HangUp)?$/);
  });

  it("asks again only where a refusal may be lifted", () => {
    const asksAgain = (cause, kept) =>
      step("Requesting", "Refused", { cause, kept, problem: { code: cause } })[0].name ===
      "Waiting";
    const causes = ["reserved", "unavailable", "full", "no_match", "wrong_code", "later"];
    const lifted = (kept) => causes.filter((cause) => asksAgain(cause, kept));
    assert.deepEqual(lifted(false), ["reserved", "unavailable"]);
    assert.deepEqual(lifted(true), ["reserved", "unavailable", "full", "no_match"]);
  });

  it("stops for an error, and tells the host of it", () => {
    const ending = { problem: { code: "protocol_error" }, error: "bad" };
    const stopped = step("Connected", "Ended", { ending });
    assert.equal(brief(stopped), "Stopped SayGoodbye HangUp GiveUp");
    assert.equal(stopped[1].error, "bad");
    assert.equal(brief(step("Stopped", "Tick", {}, 2 * NOW)), "Stopped");
  });
});

describe("a session", () => {
  const link = { synced: true };
  const [IN_PLAY, OWING, DONE] = [
    { inGame: true, inPlay: true, unfinished: true },
    { inPlay: false, unfinished: true },
    { inPlay: false, unfinished: false },
  ];
  const step = (name, input, match = IN_PLAY, now = NOW) =>
    states.step({ name, link, was: "lost", until: NOW + 1 }, input, { now, match });

  it("can be seated from every state but Settling, and plays only once it has heard", () => {
    for (const name of Object.keys(states.TRANSITIONS)) {
      const seated = step(name, { type: "Seated", link, settle: false });
      assert.equal(brief(seated), name === "Settling" ? name : "Syncing");
      assert.equal(brief(step(name, { type: "Heard" })), name === "Syncing" ? "Playing" : name);
    }
  });

  it("settles any match but a game that is on the screen", () => {
    const seated = { type: "Seated", link, settle: true };
    assert.equal(brief(step("Reopened", seated, OWING)), "Settling");
    assert.equal(brief(step("Reopened", seated, IN_PLAY)), "Syncing");
    assert.equal(brief(step("New", seated, IN_PLAY)), "Settling");
  });

  it("never abandons a game that settling has left open", () => {
    const left = { type: "Left", goodbye: {} };
    assert.equal(brief(step("Settling", { type: "Tick" }, IN_PLAY)), "Settling");
    assert.equal(brief(step("Settling", { type: "Tick" }, IN_PLAY, NOW + 1)), "Syncing");
    assert.equal(brief(step("Settling", left, IN_PLAY)), "Reconnecting EndConnection");
  });

  it("has settled once nothing is owed, or its time is up", () => {
    const settled = "Finished StopSigning Abandon Close EndConnection SayGoodbye";
    assert.equal(brief(step("Settling", { type: "Tick" }, OWING)), "Settling");
    assert.equal(brief(step("Settling", { type: "Tick" }, DONE)), settled);
    assert.equal(brief(step("Settling", { type: "Tick" }, OWING, NOW + 1)), settled);
  });

  it("waits after a goodbye only while in play, and never after an error", () => {
    const left = (goodbye, match) => step("Playing", { type: "Left", goodbye }, match);
    assert.equal(brief(left({})), "Reconnecting EndConnection");
    assert.equal(brief(left({}, DONE)), "Finished StopSigning Close EndConnection");
    assert.equal(left({ error: "" }).at(-1).ending.problem.code, "host_error");
    assert.equal(left({ error: "", replaced: true }).at(-1).ending.problem.code, "replaced");
  });

  it("goes on saying that the opponent has left until they are heard again", () => {
    let state = { name: "Reconnecting", cause: "left" };
    const told = ["Seated", "Dropped", "Seated", "Heard", "Dropped"].map((type) => {
      [state] = states.step(state, { type, link }, { now: NOW, match: IN_PLAY });
      return states.linkState(state);
    });
    assert.deepEqual(told, ["left", "left", "left", "up", "lost"]);
  });
});
