// Chooses the guest's messages: it takes any rules that it can, and calls at random.

import { randomBytes } from "node:crypto";
import { coinCommitment, fleetCommitment } from "./crypto.js";
import { trueShots } from "./fleet.js";
import { allSquares } from "./grid.js";
import { placeFleet } from "./placement.js";
import { sample } from "./random.js";
import { longestFirst, objection } from "./rules.js";

export class Player {
  #match;
  #games;
  #answered = null;
  // By the number of our entry that offered them: a start that crosses a later offer cites an older one.
  #secrets = new Map();

  constructor(match, games) {
    this.#match = match;
    this.#games = games;
  }

  /** The message to send now, or null if there is none. It must be sent before the next is asked for. */
  next() {
    const game = this.#match.referee.games.at(-1);
    const position = game?.position();
    const state = position?.state("guest") ?? "agreeing";
    if (state === "agreeing") return this.#answerOffer((game?.number ?? 0) + 1);
    if (state === "waiting") return null;
    return { game: game.number, ...this.#move(game, position, state) };
  }

  /** The proof of a fork, or null if this game has one already. */
  prove(fork) {
    const game = this.#match.referee.games.at(-1);
    if (game.position().host.forked) return null;
    const [first, second] = fork.map(({ body, signature }) => ({ body, signature }));
    return { type: "proof", game: game.number, first, second };
  }

  #answerOffer(game) {
    const offer = this.#match.referee.standingOffer("host", game);
    if (!offer || offer === this.#answered || game > this.#games) return null;
    this.#answered = offer;
    const { rules } = offer.message;
    const reason = objection(rules);
    // The fleet is placed before agreeing, since afterwards it is too late to find that none fits.
    const ships = reason ? null : placeFleet(rules);
    if (!ships) return { type: "decline", game, reason: reason ?? "No way was found to fit those ships on that grid." };
    this.#secrets.set(this.#match.logs.guest.length + 1, { ships, salt: randomBytes(32), coin: randomBytes(32) });
    return { type: "offer", game, rules: { ...rules, ships: longestFirst(rules.ships) } };
  }

  #move(game, position, state) {
    const { ships, salt, coin } = this.#secrets.get(game.offerNumber);
    switch (state) {
      case "placing":
        return {
          type: "ready",
          fleet: fleetCommitment(game, "guest", salt, ships),
          coin: coinCommitment(game, "guest", coin),
        };
      case "tossing":
        return { type: "coin", value: coin };
      case "replying":
        return { type: "reply", shots: trueShots(ships, game.rules, position.call, position.triedBy("host")) };
      case "calling": {
        const tried = position.triedBy("guest");
        const untried = allSquares(game.rules.size).filter((square) => !tried.has(square));
        return { type: "call", squares: sample(untried, position.callSize("guest")) };
      }
      case "revealing":
        return { type: "reveal", ships, salt };
    }
  }
}
