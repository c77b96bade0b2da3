// Prints the page's presets, and its words for the rules given, for comparison with Python's.

import { describeRules, PRESETS } from "../../../src/battleship/web/static/core/rules/presets.js";

console.log(JSON.stringify([PRESETS, JSON.parse(process.argv[2]).map(describeRules)]));
