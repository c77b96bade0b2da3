// Two pages play each other at the party at LINK, for two rounds, while a third watches.
// It prints "placing", and waits for a line. Then both play a little, one is reloaded, and it prints
// "paused" and waits for the link to be lost. At the end it prints what each of the three saw.

import { once } from "node:events";
import { overHttps } from "../../../src/battleship/web/static/core/dialer/https.js";
import { Player } from "../../../src/battleship/web/static/core/player.js";
import { Watcher } from "../../../src/battleship/web/static/core/watch/watcher.js";
import { playUntil } from "../lib/bot.js";
import { clock, MemoryStore } from "../lib/surroundings.js";

const { origin, hash } = new URL(process.argv[2]);
const code = new URLSearchParams(hash.slice(1)).get("code");
const transport = overHttps(origin);

/** A tab: once it is closed, its player hears nothing more. */
function open(store) {
  const tab = { store, closed: false };
  const outside = {
    store,
    code,
    transport: (onBytes, onEnd) => {
      tab.connection = transport((bytes) => tab.closed || onBytes(bytes), onEnd);
      return tab.connection;
    },
    clock: { ...clock, after: (wait, action) => clock.after(wait, () => tab.closed || action()) },
  };
  return Object.assign(tab, { player: new Player(outside) });
}

const until = (player, holds) =>
  new Promise((resolve) => player.subscribe((view) => holds(view) && resolve()));

const watched = new Map();
const watcher = new Watcher({ transport, clock, code }, () => {
  for (const { id, players, result, grids } of watcher.view.matches) {
    const ships = grids ? grids.host.ships.length + grids.guest.ships.length : 0;
    if (result) watched.set(id, [players[result.winner], result.verdict, ships]);
    else if (ships) throw new Error("a ship was shown before the end");
  }
});

const tabs = [open(new MemoryStore()), open(new MemoryStore())];
const both = (action) => Promise.all(tabs.map(({ player }, index) => action(player, index)));
await both((player, index) => player.join({ name: ["Zoë", "Max"][index] }));
await both((player) => until(player, ({ phase }) => phase === "placing"));
console.log("placing");
await once(process.stdin, "data");
process.stdin.destroy();

const midGame = ({ own, target }) => own.shots.length + target.shots.length >= 4;
await both((player) => playUntil(player, midGame));
// Its old connection is left open, as a phone's may be. It must still be the same player.
const reloaded = tabs.findIndex(({ player }) => player.view.role === "host");
tabs[reloaded].closed = true;
tabs[reloaded] = open(tabs[reloaded].store);
await both((player) => until(player, (view) => view.link === "up" && midGame(view)));
console.log("paused");
await both((player) => until(player, ({ link }) => link === "lost"));

const played = await both(async (player) => {
  const games = [];
  const isOver = ({ party }) => party.standings?.stage === "over";
  while (!isOver(player.view) || player.view.result) {
    await playUntil(player, (view) => view.result || isOver(view));
    const { role, result } = player.view;
    if (!result) break;
    games.push([role, result.winner, result.verdict]);
    await player.setReady(true);
    await until(player, (view) => view.result !== result);
  }
  return { games, you: player.view.party.standings.you };
});
while (!watcher.view.over) await new Promise((resolve) => setTimeout(resolve, 20));
const table = watcher.view.standings.players.map(({ name, won }) => [name, won]);
console.log(JSON.stringify({ played, watched: [...watched.values()], table }));
