// Lines of chat, for the match in hand and for a past game alike.

import { html } from "./dom.js";
import { isolated } from "./words.js";

/** @import { ChatLine } from "../core/types.js" */

export const LINES_SHOWN = 200;

/** @type {(lines: readonly ChatLine[], opponent: string) => HTMLElement[]} */
export const bubbles = (lines, opponent) =>
  lines.slice(-LINES_SHOWN).map(({ by, text, unheard }) => {
    const who = html("span", { class: "unseen" }, `${by === "you" ? "You" : isolated(opponent)}: `);
    const doubt = unheard ? "May not have arrived: " : "";
    return html("p", { class: by }, who, doubt, html("bdi", {}, text));
  });
