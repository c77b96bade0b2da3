// Joins a host as its guest, plays, and audits each game.

import { parseArgs } from "node:util";
import { Player } from "../../src/battleship/web/static/core/player.js";
import { readRecord } from "../../src/battleship/web/static/core/protocol/record.js";
import { playUntil } from "./lib/bot.js";
import { printError, printGame, STATUS, statusOf } from "./lib/report.js";
import { clock, MemoryStore, overTls } from "./lib/surroundings.js";

function readArguments() {
  const options = /** @type {const} */ ({ games: { type: "string", default: "1" } });
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const [host, port] = positionals;
  const whole = (/** @type {string} */ text) => /^[1-9][0-9]*$/.test(text);
  if (positionals.length !== 2 || !host || !whole(port) || +port > 65_535 || !whole(values.games)) {
    throw new Error("usage: node client.js HOST PORT [--games N]");
  }
  return { host, port: Number(port), games: Number(values.games) };
}

async function play() {
  const { host, port, games } = readArguments();
  const transport = overTls(host, port);
  const player = new Player({ store: new MemoryStore(), transport, clock, bot: true });
  let printed = 0;
  player.subscribe(({ result }) => {
    if (!result || result.game <= printed) return;
    printed = result.game;
    const winner = result.winner && { you: "guest", opponent: "host" }[result.winner];
    printGame(result.game, { ...result, winner });
  });
  await player.join({ name: "js-client" });
  await playUntil(player, ({ phase, link, problem }) => {
    if (phase === "auditing" && link === "up") return false;
    return printed >= games || problem || link === "lost" || link === "left";
  });

  const [{ problem }, record] = [player.view, await player.record()];
  await player.leave();
  const status = statusOf(record ? (await readRecord(record.bytes)).games : [], games);
  if (!problem || problem.code === "host_left") return status;
  printError(problem);
  // A cheat must not be able to hide a proved lie by causing an error afterwards.
  return status === STATUS.cheated ? status : STATUS.error;
}

process.exitCode = await play().catch((error) => {
  printError(error);
  return STATUS.error;
});
