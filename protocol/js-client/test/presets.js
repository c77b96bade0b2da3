// Prints the page's presets, for comparison with Python's.

import { PRESETS } from "../../../src/battleship/web/static/core/rules/presets.js";

console.log(JSON.stringify(PRESETS));
