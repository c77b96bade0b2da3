import { openPlayer } from "../core/browser.js";
import { Page } from "./page.js";

const player = openPlayer();
const page = new Page(player);
player.subscribe((view, events) => page.draw(view, events));
