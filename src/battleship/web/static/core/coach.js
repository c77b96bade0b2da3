// Asks the host's coach one question, on a connection of its own (SPEC.md section 17).
// It is loaded only when advice is wanted, and works nothing out itself.

import { visit } from "./dialer/visit.js";
import { problemOf, Rejection } from "./problems.js";
import { identityOf, matchId } from "./protocol/crypto.js";
import { readCoachFrame } from "./protocol/schema.js";
import { equal, malformed } from "./protocol/wire.js";
import { allSquares } from "./rules/rules.js";

/** @import { Frame, Head, Surroundings } from "./formats.js" */
/** @import { Identity } from "./protocol/crypto.js" */
/** @import { Hint, JudgedShot, Review, Reviewable, Square } from "./types.js" */
/** @typedef {{us: Identity, outside: Surroundings, head: Head, game: number, size: number}} About */

const UNREACHABLE = "The coach is on the host's computer, which cannot be reached just now.";
const ANOTHER_HOST = "The host who is here now did not play that game. Ask when its host is back.";
const NO_COACH = "This host's program has no coach. A later release has one.";

/** @type {(outside: Surroundings, game: Reviewable) => Promise<About>} */
async function lookUp(outside, { match, game, rules: { size } }) {
  const { profile, heads } = await outside.store.list();
  const head = heads.find(({ id }) => id === match);
  if (!profile || !head) throw new Rejection("no_storage");
  return { us: await identityOf(profile), outside, head, game, size };
}

/** @type {(outside: Surroundings, game: Reviewable, aimed: readonly Square[]) => Promise<Hint>} */
export async function askHint(outside, game, aimed) {
  const about = await lookUp(outside, game);
  const answer = (await ask(about, "hint", aimed, 0)).at(-1);
  if (answer?.type !== "hint" || !allSquares(about.size).includes(answer.square)) {
    throw malformed("the coach's answer is no hint");
  }
  return { square: answer.square, message: answer.message };
}

/** @type {(outside: Surroundings, game: Reviewable) => Promise<Review>} */
export async function askReview(outside, game) {
  const about = await lookUp(outside, game);
  const hinted = about.head.hinted?.[game.game] ?? [];
  const frames = await ask(about, "review", hinted, 2 * about.size ** 2);
  const [last, { role }] = [frames.at(-1), about.head.heading];
  if (last?.type !== "review") throw malformed("the coach's answer is no review");
  const { headline, lessons, placement, host, guest } = last;
  const judged = frames.filter((frame) => frame.type === "judged");
  /** @type {(ours: boolean) => JudgedShot[]} */
  const shotsOf = (ours) => judged.filter(({ by }) => (by === role) === ours);
  const [you, opponent] = role === "host" ? [host, guest] : [guest, host];
  const shots = { you: shotsOf(true), opponent: shotsOf(false) };
  return { headline, lessons, placement, shooting: { you, opponent }, shots, hinted };
}

/**
 * The frames of the answer: at most so many shots, and then the frame that is named for it.
 * @type {(about: About, wanted: "hint" | "review", marks: readonly Square[], most: number) => Promise<Frame[]>}
 */
async function ask({ us, outside, head, game, size }, wanted, marks, most) {
  const marked = Uint8Array.from(allSquares(size), (square) => Number(marks.includes(square)));
  const match = await matchId(head.heading.pairing);
  return visit(outside, us, async ({ hello, prove, send, next }) => {
    // Only a game for two has its host's name.
    if (head.called && !equal(hello.key, head.heading.pairing.host_key)) {
      throw new Rejection("no_match", ANOTHER_HOST);
    }
    if (!hello.features.includes("coach")) throw new Rejection("no_coach", NO_COACH);
    await prove();
    send({ type: "coach", wanted, match, game, marked });
    const frames = [];
    while (frames.length <= most) {
      const frame = await next(readCoachFrame);
      if (frame.type === wanted) return [...frames, frame];
      if (frame.type === "judged") frames.push(frame);
    }
    throw malformed("the coach's answer is longer than any game");
  }).catch((error) => {
    throw problemOf(error).code === "unreachable"
      ? new Rejection("unreachable", UNREACHABLE)
      : error;
  });
}
