// Plays a series at a host's link as a page would, and saves its record: LINK FILE.
// It prints a line when its third shot has landed, and waits there until the link has been lost.

import { writeFileSync } from "node:fs";
import { overHttps } from "../../../src/battleship/web/static/core/dialer/https.js";
import { Player } from "../../../src/battleship/web/static/core/player.js";
import { playUntil } from "../lib/bot.js";
import { clock, MemoryStore } from "../lib/surroundings.js";

const { origin, hash } = new URL(process.argv[2]);
const code = new URLSearchParams(hash.slice(1)).get("code");
const player = new Player({ store: new MemoryStore(), transport: overHttps(origin), clock, code });
await player.join({ name: "Zoë" });
await playUntil(player, ({ target }) => target.shots.length >= 3);
console.log("paused");
await new Promise((resolve) => player.subscribe(({ link }) => link === "lost" && resolve()));
await playUntil(player, ({ series, link }) => series.winner || link === "stopped");
console.log(JSON.stringify(player.view.series));
writeFileSync(process.argv[3], (await player.record()).bytes);
await player.leave();
