// The sets of rules that have names, and any rules in the words that the terminal uses for them.

import { CLASSIC } from "./rules.js";

/** @import { Rules } from "../types.js" */

/** @type {Record<string, Rules>} */
export const PRESETS = {
  classic: CLASSIC,
  quick: { ...CLASSIC, size: 7, ships: [4, 3, 2] },
  hasbro: { ...CLASSIC, name_hits: true },
  russian: { ...CLASSIC, ships: [4, 3, 3, 2, 2, 2, 1, 1, 1, 1], touching: false, turns: "again" },
};

/** @param {Rules} rules */
function spelt({ size, ships, touching, turns, name_hits, timer, hints }) {
  const classic = size === CLASSIC.size && `${ships}` === `${CLASSIC.ships}`;
  const fleet = `${ships.length > 1 ? "ships" : "one ship, of length"} ${ships}`;
  return [
    classic ? "classic rules" : `${size} by ${size}; ${fleet}`,
    !touching && "no touching",
    { alternate: "", again: "a hit earns another call", salvo: "salvo" }[turns],
    name_hits && "hits name the ship",
    timer && `${timer} s a turn`,
    hints && "hints",
  ]
    .filter(Boolean)
    .join("; ");
}

/**
 * The house rules in one line, after the name of the preset that they are, but for a timer or hints.
 * Who starts is not one of them.
 * @param {Rules} rules
 */
export function describeRules(rules) {
  const [line, bare] = [spelt(rules), spelt({ ...rules, timer: null, hints: false })];
  const preset = Object.keys(PRESETS).find((name) => spelt(PRESETS[name]) === bare);
  if (!preset || preset === "classic") return line;
  return `${preset} rules (${line.replace("classic rules; ", "")})`;
}
