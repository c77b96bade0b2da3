// A party's organiser in memory, which says only what a test tells it to. The opponent in each of
// its games is the host of world.js. The real one is in tests/protocol/test_second_client_at_a_party.py.

import { Link } from "../../../src/battleship/web/static/core/match/link.js";
import { Match } from "../../../src/battleship/web/static/core/match/match.js";
import { matchId, randomBytes } from "../../../src/battleship/web/static/core/protocol/crypto.js";
import {
  readFrame,
  readPartyFrame,
} from "../../../src/battleship/web/static/core/protocol/schema.js";
import { Host, TINY } from "./world.js";

const ANN = { name: "Ann", bot: false };
const NO_GAMES = { bot: false, place: 1, won: 0, lost: 0, sinkings: 0, shots: 0, cheated: 0 };

export class Organiser extends Host {
  features = ["keyproof", "handback", "party", "watch"];
  read = (value) => (readFrame(value).type === "unknown" ? readPartyFrame : readFrame)(value);

  async take(peer, frame) {
    if (frame.type === "hello" || frame.type === "auth") return super.take(peer, frame);
    if (frame.type === "carry") return this.peer.link.take(readFrame(frame.frame));
    if (frame.type !== "heartbeat") this.frames.push(frame);
    if (frame.type !== "enter" && frame.type !== "watch") return;
    const cause = this.refusal(peer.code);
    peer.send(
      cause
        ? { type: "refuse", cause, message: "No." }
        : { type: "welcome", match: peer.id, settle: false },
    );
    this.visitor = peer;
  }

  async say(...frames) {
    for (const frame of frames) this.visitor.send(frame);
    await this.world.settle();
  }

  /** `more` changes the frame, and its `you` the visitor's row. */
  standings(stage, presence = "ready", { you, ...more } = {}) {
    const players = [{ name: "Zoë", key: randomBytes(), presence, ...NO_GAMES, ...you }];
    const counts = { clock: 60, rounds: 1, played: 0, total: 1, seconds: null };
    return this.say({ type: "standings", stage, rules: TINY, ...counts, players, you: 0, ...more });
  }

  /** Gives the visitor a game as its guest, or gives them the same game again. */
  async pair(again = false, more = {}) {
    if (!again) {
      const pairing = { ...this.visitor.pairing, host_nonce: randomBytes() };
      const heading = { pairing, host: ANN, guest: ANN, role: "host" };
      this.match = Match.begin(this.owner, heading, await matchId(pairing));
    }
    const [{ pairing }, match] = [this.match.heading, this.match.referee.id];
    this.visitor.send({
      type: "pair",
      pairing,
      role: "guest",
      opponent: ANN,
      rules: TINY,
      ...more,
    });
    const carry = (frame) => this.visitor.send({ type: "carry", match, frame });
    this.peer = { link: new Link(this.match, carry, true) };
    await this.standings("playing", "playing");
  }

  part(by) {
    return this.say({ type: "part", match: this.match.referee.id, by });
  }

  rule(winner, reason) {
    const message = `Ruled: ${reason}.`;
    return this.say({ type: "ruling", match: this.match.referee.id, winner, reason, message });
  }
}
