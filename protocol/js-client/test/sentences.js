// Prints the guest's verdict on every game in the vectors, for comparison with the terminal's.

import { replay } from "../../../src/battleship/web/static/core/protocol/record.js";
import { perRole } from "../../../src/battleship/web/static/core/rules/rules.js";
import { verdictSentence } from "../../../src/battleship/web/static/core/view.js";
import { bin, load, pairing } from "./known.js";

for (const { logs } of [...load("honest-games"), ...load("cheats")]) {
  const signed = ({ body, signature }) => ({ body: bin(body), signature: bin(signature) });
  const { games } = await replay(
    pairing,
    perRole((role) => logs[role].map(signed)),
  );
  for (const game of games)
    if (game.over) console.log(verdictSentence(game, game.audit, "guest", "Ann"));
}
