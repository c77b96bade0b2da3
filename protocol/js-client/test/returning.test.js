// Coming back: second tabs, hosts that have moved on, and the games that are kept. Throughout,
// World checks that every view is progressing or has a way on.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { readRecord } from "../../../src/battleship/web/static/core/protocol/record.js";
import { hex } from "../../../src/battleship/web/static/core/protocol/wire.js";
import { identities } from "./known.js";
import { FLEET, TINY, World } from "./world.js";

const seats = ({ host }) => host.frames.filter(({ type }) => type === "seat");

async function won(...rules) {
  const world = await World.playing(...rules);
  await world.sink();
  return world;
}

/** The host is started again, with no use for its match, and perhaps with a code. */
async function startAfresh(world, code) {
  const { host } = world;
  host.peer.end();
  Object.assign(host, { match: null });
  host.refusal = (given) => (given === code || !code ? null : given ? "wrong_code" : "code_needed");
  await world.wait(1);
}

describe("a second tab", () => {
  it("takes over at once, and the first can take it back", async () => {
    const world = new World();
    let tell = () => {};
    const acquire = async (onLost) => {
      tell();
      tell = onLost;
    };
    await (await world.load({ acquire })).do("join", { name: "Zoë" });
    await world.do("accept");
    await world.do("ready", FLEET);
    const first = await world.openTab({ acquire });
    assert.deepEqual([first.view.phase, first.view.ways[0]], ["elsewhere", "take_over"]);
    assert.equal(await world.do("fire", ["A1"]), null);
    await first.takeOver();
    await world.settle();
    assert.deepEqual([world.view.phase, first.view.target.at.A1.result], ["elsewhere", "hit"]);
    assert.ok(!world.host.frames.some(({ type }) => type === "goodbye"));
  });

  it("leaves a tab that was not told unable to sign", async () => {
    const world = await World.playing();
    const first = await world.openTab();
    await world.do("fire", ["A1"]);
    const kept = structuredClone(world.store.kept);
    assert.equal(first.view.phase, "your_turn");
    assert.equal((await first.fire(["E5"])).code, "elsewhere");
    assert.deepEqual([first.view.phase, world.store.kept], ["elsewhere", kept]);
  });

  it("is found by a tab that wakes, though no host can be reached", async () => {
    const world = await World.playing();
    const first = await world.openTab();
    world.reachable = false;
    world.clock.move(60_000);
    await world.settle();
    assert.equal(first.view.phase, "elsewhere");
  });

  it("keeps the seat when a tab that was not told dials again", async () => {
    const world = await World.playing();
    const { peer } = world.host;
    const first = await world.openTab();
    peer.end();
    await world.wait(1);
    assert.deepEqual([first.view.phase, seats(world).length], ["elsewhere", 2]);
  });
});

describe("a host that has moved on", () => {
  it("takes the board away, and one tap reaches its new game", async () => {
    const world = await World.playing();
    const { match } = world.view;
    await startAfresh(world);
    const { phase, link, ways } = world.view;
    assert.deepEqual([phase, link, ways], ["connecting", "stopped", ["join", "leave", "games"]]);
    await world.do("join");
    assert.deepEqual([world.view.ways[0], seats(world).at(-1).matches], ["accept", []]);
    const [game] = await world.player.games();
    assert.deepEqual([game.match, game.state, game.own.ships], [match, "given_up", FLEET]);
  });

  it("is reached with no tap by a new tab, which says what became of the old game", async () => {
    const world = await World.playing();
    const { match } = world.view;
    world.page = null;
    await startAfresh(world);
    await world.load();
    assert.equal(world.view.ways[0], "accept");
    assert.deepEqual(world.view.earlier, { opponent: "Ann", fate: "given_up", series: null });
    await world.do("leave");
    await world.do("join");
    assert.ok(!seats(world).at(-1).matches.map(hex).includes(match));
  });

  it("is not joined unasked by a tab that was opened before it came", async () => {
    const world = await World.playing();
    world.reachable = false;
    await (await world.load()).wait(1);
    world.reachable = true;
    await startAfresh(world);
    assert.deepEqual([world.view.problem.code, world.view.ways[0]], ["no_match", "join"]);
  });

  it("may ask a new tab for a code, which then also says what became of the old game", async () => {
    const world = await World.playing();
    world.page = null;
    await startAfresh(world, "seal");
    const { phase, earlier } = (await world.load()).view;
    assert.deepEqual([phase, earlier.fate], ["code", "given_up"]);
  });

  it("is given the code after a game, and once only if it is wrong", async () => {
    const world = await won();
    await world.load({ code: "otter" });
    await startAfresh(world, "seal");
    await world.wait(5);
    const codes = () => world.host.frames.filter(({ type }) => type === "auth").map((f) => f.code);
    assert.deepEqual(codes(), [undefined, "otter", "otter"]);
    assert.deepEqual([world.view.result.verdict, world.view.ways[0]], ["verified", "join"]);
    await world.do("join");
    assert.deepEqual([world.view.phase, codes().at(-1)], ["code", undefined]);
    await world.do("join", { code: "seal" });
    assert.equal(world.view.ways[0], "accept");
  });

  it("is waited for while it plays another, only if it says that our game is kept", async () => {
    for (const [world, keeps, link, state] of [
      [await World.playing(), true, "lost", "unfinished"],
      [await World.playing(), undefined, "stopped", "given_up"],
      [await won(), undefined, "stopped", "over"],
    ]) {
      world.host.keeps = keeps;
      world.host.refusal = () => "full";
      world.host.peer.end();
      await world.wait(1);
      assert.deepEqual([world.view.link, world.view.toCall], [link, 0]);
      assert.equal((await world.player.games())[0].state, state);
    }
  });

  it("is not called safe to wait for, if its other game may give ours up", async () => {
    const world = await World.playing();
    Object.assign(world.host, { keeps: true, afresh: true, refusal: () => "full" });
    world.host.peer.end();
    await world.wait(1);
    assert.deepEqual([world.view.problem.code, world.view.problem.retrying], ["at_stake", true]);
  });

  it("is not asked to review another host's game", async () => {
    const world = await won();
    world.host.owner.key = identities.guest.key;
    const review = world.player.review(world.view);
    await world.wait(1);
    assert.equal(
      (await review).message,
      "The host who is here now did not play that game. Ask when its host is back.",
    );
  });

  it("takes an old verdict off the screen while a series waits for the seat", async () => {
    const world = await won(TINY, 3);
    const [{ host }, { refusal }] = [world, world.host];
    Object.assign(host, { keeps: true, refusal: () => "full" });
    host.peer.end();
    await world.wait(1);
    assert.deepEqual([world.view.phase, world.view.result], ["connecting", null]);
    Object.assign(host, { keeps: undefined, refusal });
    await world.wait(3);
    assert.deepEqual([world.view.phase, world.view.ways[0]], ["over", "offer"]);
  });

  it("offers a game that is not given up until the new one begins, if it says so", async () => {
    const world = await World.playing();
    const states = async () => (await world.player.games()).map(({ state }) => state);
    world.host.keeps = true;
    await startAfresh(world);
    assert.deepEqual([world.view.problem.code, world.view.ways[0]], ["afresh", "join"]);
    assert.ok(world.view.problem.retrying);
    await world.do("join");
    await world.load();
    assert.deepEqual([world.view.earlier.fate, await states()], ["kept", ["unfinished"]]);
    await world.do("accept");
    assert.deepEqual((await states()).sort(), ["given_up", "unfinished"]);
  });

  it("hears of a resignation first, and that does not end the series", async () => {
    const world = await World.playing(TINY, 3);
    const [{ host }, { match }] = [world, world.view];
    const held = host.match;
    [host.peer.cut, world.reachable] = [true, false];
    await world.do("resign");
    await world.do("leave");
    [host.settles, world.reachable] = [true, true];
    await world.do("join");
    host.peer.link.sayGoodbye();
    await world.settle();
    Object.assign(host, { match: null, keeps: true, settles: false });
    await world.wait(1);
    const series = { you: 0, opponent: 1 };
    assert.deepEqual(world.view.earlier, { opponent: "Ann", fate: "kept", series });
    assert.equal((await world.player.games())[0].series, "unfinished");
    await world.do("leave");
    Object.assign(host, { match: held, keeps: undefined });
    await world.do("join");
    assert.deepEqual([world.view.match, world.view.inPlay], [match, true]);
  });

  it("is waited for in the kept match again, once the new game is off", async () => {
    const world = await World.playing();
    const [{ host }, { match }] = [world, world.view];
    const [held, { refusal }] = [host.match, host];
    host.keeps = true;
    await startAfresh(world);
    await world.do("join");
    world.reachable = false;
    host.peer.link.sayGoodbye();
    await world.wait(1);
    assert.deepEqual(
      [world.view.match, world.view.earlier, world.view.link],
      [match, null, "left"],
    );
    Object.assign(host, { match: held, refusal, keeps: undefined });
    world.reachable = true;
    await world.wait(1);
    assert.deepEqual([world.view.link, world.view.phase], ["up", "your_turn"]);
  });

  it("is not asked to give up a match twice, whether or not it was on the screen", async () => {
    for (const leaves of [false, true]) {
      const world = await World.playing();
      if (leaves) await world.do("leave");
      world.host.refusal = () => "full";
      world.host.peer.end();
      await (leaves ? world.do("join") : world.wait(1));
      assert.deepEqual(world.view.ways, [leaves ? "retry" : "join", "leave", "games"]);
      assert.equal((await world.player.games())[0].state, "given_up");
    }
  });

  it("does not cost a game that another host has only interrupted", async () => {
    const world = await World.playing();
    const { host } = world;
    host.peer.link.sayGoodbye();
    host.owner.key = identities.guest.key;
    await world.wait(1);
    assert.deepEqual([world.view.phase, world.view.ways[0]], ["connecting", "join"]);
    world.reachable = false;
    await world.do("join");
    [host.owner.key, world.reachable] = [identities.host.key, true];
    await world.wait(1);
    assert.equal(world.view.phase, "your_turn");
  });

  it("is not taken for the host of a match that the player chose to carry on", async () => {
    const world = await World.playing();
    const [{ host }, { match }] = [world, world.view];
    await world.do("leave");
    host.owner.key = identities.guest.key;
    await world.do("carryOn", match);
    assert.deepEqual([world.view.match, world.view.problem.code], [match, "stranger"]);
    host.owner.key = identities.host.key;
    await world.wait(3);
    assert.deepEqual([world.view.link, world.view.phase], ["up", "your_turn"]);
  });

  it("has its refusal shown in place of an old verdict that was only reopened", async () => {
    for (const [cause, phase] of [
      ["full", "connecting"],
      ["reserved", "connecting"],
      ["code_needed", "code"],
    ]) {
      const world = await won();
      world.page = null;
      await startAfresh(world);
      world.host.refusal = () => cause;
      const { view } = await world.load();
      assert.deepEqual([view.phase, view.result, view.earlier.fate], [phase, null, "won"]);
    }
  });

  it("is not waited for at another host's address once nothing is left to finish", async () => {
    const world = await won();
    world.host.owner.key = identities.guest.key;
    await startAfresh(world);
    const { link, problem, ways } = world.view;
    assert.deepEqual([link, problem.code, ways[0]], ["stopped", "host_left", "join"]);
  });

  it("tells another host of the same name by their key", async () => {
    const world = await World.playing();
    world.host.owner.key = identities.guest.key;
    await startAfresh(world);
    const { fingerprint, ...host } = world.view.problem.host;
    assert.deepEqual([host.name, host.match], ["Ann", undefined]);
    assert.notEqual(fingerprint, world.view.fingerprint);
  });

  it("is not called over at another host's while it awaits its verdict", async () => {
    const world = await World.playing();
    [world.host.peer.cut, world.reachable] = [true, false];
    await world.do("resign");
    world.page = null;
    Object.assign(world.host.owner, identities.guest);
    world.reachable = true;
    const { problem, ended, result } = (await world.load()).view;
    assert.deepEqual([problem.code, ended.how, result], ["stranger", "You resigned", null]);
  });

  it("is offered no rematch once it has left", async () => {
    const world = await won();
    assert.ok(world.view.ways.includes("offer"));
    world.host.peer.link.sayGoodbye();
    await world.settle();
    assert.deepEqual(world.view.ways, ["join", "leave", "games"]);
    assert.equal(
      (await world.player.say("hello?")).message,
      "Not sent: this page is no longer connected.",
    );
  });

  it("is never asked again for a match that the player gave up", async () => {
    const world = await World.playing();
    assert.equal(await world.do("giveUp"), "not_now");
    world.host.peer.link.sayGoodbye("it broke");
    await world.settle();
    world.host.refusal = () => "no_match";
    await world.do("giveUp");
    assert.deepEqual([seats(world).at(-1).matches, world.view.problem.code], [[], "still_wanted"]);
  });
});

describe("a player who comes back", () => {
  it("has the line of chat that they were typing", async () => {
    const world = await World.playing();
    world.player.draft("where did y");
    await world.settle();
    assert.equal((await world.load()).view.draft, "where did y");
  });

  it("finds the match that they last took up, though another had a later move", async () => {
    const world = await World.playing();
    const { match } = world.view;
    const held = world.host.match;
    [world.host.keeps, world.page] = [true, null];
    await startAfresh(world);
    await (await world.load()).wait(1);
    assert.notEqual(world.view.match, match);
    world.page = null;
    Object.assign(world.host, { match: held, keeps: undefined });
    await (await world.load()).wait(1);
    assert.deepEqual([world.view.match, world.view.link], [match, "up"]);
    world.reachable = false;
    assert.equal((await world.load()).view.match, match);
  });

  it("is not timed in a game that they left, until they aim", async () => {
    const world = await World.playing({ ...TINY, timer: 20 });
    const { match } = world.view;
    await world.do("leave");
    await world.do("carryOn", match);
    await world.wait(1);
    assert.deepEqual([world.view.link, world.view.paused, world.view.deadline], ["up", 20, null]);
  });

  it("is not timed in a game that its host left, however soon they are back", async () => {
    const world = await World.playing({ ...TINY, timer: 20 });
    world.host.peer.link.sayGoodbye();
    await world.wait(2);
    assert.deepEqual([world.view.link, world.view.deadline], ["up", null]);
    assert.ok(world.view.paused > 0);
  });

  it("is still not timed after a reload, whatever has been stored meanwhile", async () => {
    const world = await World.playing({ ...TINY, timer: 20 });
    const { host } = world;
    await world.do("leave");
    await world.do("join");
    host.inTurn(() => host.match.write({ type: "chat", text: "are you there?" }));
    await world.wait(1);
    await (await world.load()).wait(1);
    assert.deepEqual([world.view.link, world.view.paused], ["up", 20]);
    world.player.aim(["A1"]);
    await world.settle();
    await (await world.load()).wait(1);
    assert.equal(world.view.paused, null);
  });

  it("is not timed on getting a seat that they were queuing for", async () => {
    const world = await World.playing({ ...TINY, timer: 20 });
    const { host } = world;
    const { refusal } = host;
    Object.assign(host, { keeps: true, refusal: () => "full" });
    host.peer.end();
    await world.wait(1);
    Object.assign(host, { keeps: undefined, refusal });
    await world.wait(3);
    assert.deepEqual([world.view.link, world.view.paused], ["up", 20]);
  });

  it("has five seconds at least, however late the link was found to be lost", async () => {
    const world = await World.playing({ ...TINY, timer: 20 });
    await world.wait(18);
    world.reachable = false;
    world.host.peer.end();
    await world.wait(1);
    assert.equal(world.view.paused, 5);
  });

  it("sees the time that is left while the host is away", async () => {
    const world = await World.playing({ ...TINY, timer: 20 });
    world.reachable = false;
    world.host.peer.end();
    await world.wait(5);
    assert.deepEqual([world.view.paused, world.view.deadline], [20, null]);
  });
});

describe("offers", () => {
  async function offered(world, rules, bestOf) {
    const { host } = world;
    host.inTurn(() => host.match.write(host.match.offer(rules, bestOf)));
    await world.settle();
  }

  it("go back to the rules just played after a decline", async () => {
    const world = await won(TINY, 3);
    await offered(world, { ...TINY, size: 9 }, 5);
    await world.do("decline");
    await world.do("offer");
    assert.deepEqual([world.view.rules, world.view.series.bestOf], [{ ...TINY, first: "host" }, 3]);
  });

  it("do not come back once they have been countered", async () => {
    const world = await won();
    world.host.edit = () => null;
    await world.do("offer");
    await offered(world, { ...TINY, size: 9 });
    assert.equal(world.view.offers.you, null);
    await world.do("decline");
    assert.deepEqual(world.view.offers, { you: null, opponent: null });
    assert.equal(world.view.ways[0], "offer");
  });

  it("are not accepted if they changed after the press", async () => {
    const world = await won();
    await offered(world, TINY);
    const { match, peer } = world.host;
    await match.write(match.offer({ ...TINY, size: 9 }));
    peer.link.sendDue(world.clock.now());
    assert.equal(await world.do("accept"), "not_now");
    assert.equal(world.view.offers.opponent.rules.size, 9);
  });
});

describe("past games", () => {
  it("each have their verdict, both fleets and a record, however long the match", async () => {
    const world = await World.playing();
    for (let game = 1; game < 5; game++) {
      await (game % 2 ? world.sink() : world.do("resign"));
      await world.do("offer");
      await world.do("ready", FLEET);
    }
    const { match } = world.view;
    await world.do("leave");
    const games = await (await world.load()).player.games();
    assert.deepEqual(
      games.map(({ game, state, result }) => `${game} ${result?.winner ?? state}`),
      ["5 unfinished", "4 opponent", "3 you", "2 opponent", "1 you"],
    );
    assert.deepEqual([games[4].own.ships, games[4].target.ships], [FLEET, FLEET]);
    assert.equal((await world.player.games(2)).length, 2);
    assert.equal((await readRecord((await world.player.record(match)).bytes)).count, 5);
  });

  it("have one that is kept only for its verdict, while the seat is taken", async () => {
    const world = await World.playing();
    [world.host.peer.cut, world.reachable] = [true, false];
    await world.do("resign");
    await world.do("leave");
    Object.assign(world.host, { keeps: true, refusal: () => "full" });
    world.reachable = true;
    await world.do("join");
    assert.deepEqual([world.view.earlier.fate, world.view.earlier.ended], ["kept", true]);
  });

  it("name a call that was never answered, since no grid shows it", async () => {
    const world = await World.playing();
    [world.host.peer.cut, world.reachable] = [true, false];
    await world.do("fire", ["C3"]);
    await world.wait(20);
    world.reachable = true;
    await startAfresh(world);
    const [{ state, ending }] = await world.player.games();
    assert.deepEqual([state, ending], ["given_up", "Your call at C3 has had no reply."]);
  });

  it("blame nobody for a resignation that was never delivered", async () => {
    const world = await World.playing();
    [world.host.peer.cut, world.reachable] = [true, false];
    await world.do("resign");
    await world.wait(20);
    assert.deepEqual(world.view.ended, { how: "You resigned", told: false });
    const [waiting] = await world.player.games();
    assert.deepEqual([waiting.state, waiting.result], ["ended", null]);
    world.reachable = true;
    await startAfresh(world);
    const [{ result, message }] = await world.player.games();
    assert.deepEqual([world.view.result, result, seats(world).at(-1).ended], [null, null, true]);
    assert.equal(
      message,
      "You resigned. The match was given up: Ann began another game in its place, or no longer had it.",
    );
  });

  it("are led by one that can go on, however old", async () => {
    const world = await World.playing();
    const { match } = world.view;
    await world.do("leave");
    await world.wait(2);
    world.host.owner = { ...world.host.owner, ...identities.guest };
    world.host.match = null;
    await world.do("join");
    await world.do("accept");
    await world.do("resign");
    const first = async (games) => (await world.player[games](1))[0].match === match;
    assert.deepEqual([await first("games"), await first("leadingGames")], [false, true]);
    assert.equal((await world.player.leadingGames(1))[1].match, world.view.match);
    // However few are asked for, none that can go on is left out.
    assert.equal((await world.player.leadingGames(0))[0].match, match);
  });

  it("have the host's latest name, whether it came with a move or a connection", async () => {
    const world = await World.playing();
    const names = async () => [world.view.opponent, (await world.player.games())[0].opponent];
    world.host.owner.name = "Annie";
    await world.do("fire", ["A1"]);
    assert.deepEqual(await names(), ["Annie", "Annie"]);
    world.host.owner.name = "Nan";
    world.host.peer.end();
    await world.wait(1);
    world.reachable = false;
    await world.load();
    assert.deepEqual(await names(), ["Nan", "Nan"]);
  });

  it("show their keys once two hosts have had one name", async () => {
    const world = await won();
    const keys = async () => (await world.player.games()).map(({ fingerprint }) => fingerprint);
    const first = world.view.fingerprint;
    assert.deepEqual(await keys(), [undefined]);
    await world.do("leave");
    await world.wait(2);
    Object.assign(world.host, { owner: { ...world.host.owner, ...identities.guest }, match: null });
    await world.do("join");
    await world.do("accept");
    assert.deepEqual(await keys(), [world.view.fingerprint, first]);
  });

  it("say where a series was dropped for other terms", async () => {
    const world = await won(TINY, 3);
    await world.do("offer", { bestOf: 1 });
    const [, { series, message }] = await world.player.games();
    assert.equal(series, "given_up");
    assert.match(message, /The series ended there/);
  });

  it("say which lines of chat the host has not acknowledged", async () => {
    const world = await World.playing();
    const unheard = async () => (await world.player.games())[0].chat.map((line) => line.unheard);
    await world.do("say", "hello");
    await world.wait(3);
    [world.host.peer.cut, world.reachable] = [true, false];
    await world.do("say", "are you there?");
    assert.deepEqual(await unheard(), [false, true]);
    world.reachable = true;
    await world.wait(20);
    assert.deepEqual(await unheard(), [false, false]);
  });

  it("include chat about an offer that led to no game", async () => {
    const world = await new World(TINY).load();
    await world.do("join", { name: "Zoë" });
    assert.deepEqual(await world.player.games(), []);
    await world.do("say", "not tonight");
    world.host.owner.name = "Annie";
    await world.host.match.write({ type: "chat", text: "call me Annie" });
    await world.wait(2);
    await world.do("decline");
    await world.do("leave");
    const [{ state, chat, rules, opponent }] = await (await world.load()).player.games();
    assert.deepEqual([state, chat[0].text, rules.size], ["unplayed", "not tonight", TINY.size]);
    assert.equal(opponent, "Annie");
  });

  it("each have their own chat, and a line that was never sent", async () => {
    const world = await won();
    await world.do("say", "good game");
    await world.do("offer");
    await world.do("say", "again");
    world.player.draft("good lu");
    await world.settle();
    const said = (await world.player.games()).map(({ chat, draft }) => [chat[0].text, draft]);
    assert.deepEqual(said, [
      ["again", "good lu"],
      ["good game", ""],
    ]);
  });

  it("are dated by their end, though it was the opponent who resigned", async () => {
    const world = await World.playing();
    const { host } = world;
    await world.wait(3);
    host.inTurn(() => host.match.write({ type: "resign", game: 1 }));
    await world.settle();
    assert.equal((await world.player.games())[0].when, world.clock.now());
  });

  it("are numbered within their series", async () => {
    const world = await won();
    await world.do("offer", { bestOf: 3 });
    const places = (await world.player.games()).map(({ place }) => place);
    assert.deepEqual(places, [{ game: 1, bestOf: 3 }, null]);
  });

  it("are each dated by their own last move, and say what became of their series", async () => {
    const world = await won(TINY, 5);
    const began = world.clock.now();
    await world.wait(2);
    await world.do("offer");
    await world.do("resign");
    const listed = async () => (await world.player.games()).map((g) => [g.when - began, g.series]);
    assert.deepEqual(await listed(), [
      [2000, "unfinished"],
      [0, null],
    ]);
    await startAfresh(world);
    assert.deepEqual(await listed(), [
      [2000, "given_up"],
      [0, null],
    ]);
  });
});
