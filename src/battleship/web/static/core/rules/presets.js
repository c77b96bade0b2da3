// The sets of rules that have names.

import { CLASSIC } from "./rules.js";

/** @type {Record<string, import("../types.js").Rules>} */
export const PRESETS = {
  classic: CLASSIC,
  quick: { ...CLASSIC, size: 7, ships: [4, 3, 2] },
  hasbro: { ...CLASSIC, name_hits: true },
  russian: { ...CLASSIC, ships: [4, 3, 3, 2, 2, 2, 1, 1, 1, 1], touching: false, turns: "again" },
};
