// One match, on whatever link it is given. It feeds the table in states.js and does what that
// returns, keeps the match's timer, and signs what takes no decision of the player's.

import { Link } from "../match/link.js";
import { problemOf } from "../problems.js";
import { fingerprint } from "../protocol/crypto.js";
import { random } from "../rules/placing.js";
import { allSquares } from "../rules/rules.js";
import { Countdown } from "./countdown.js";
import { linkState, REVEAL_MS, step } from "./states.js";

/** @import { Clock, Ending, Frame, Goodbye, Policy } from "../formats.js" */
/** @import { Match } from "../match/match.js" */
/** @import { Game } from "../protocol/game.js" */
/** @import { Event, LinkState } from "../types.js" */
/** @import { Input, State } from "./states.js" */

const RETRY_MS = 2_000;
/** After so long out of touch the player may have gone, and the timer must not play for them. */
const FORGOTTEN_MS = 30_000;
/** A link is found to be lost only after a silence, which must not have used up the turn. */
const LEAST_SECONDS = 5;

/** Keeps one match running, in either role, across lost and restored links. */
export class Session {
  /** @type {number | null} When the timer calls for us. */
  deadline = null;
  /** @type {number | null} The seconds left, while our timer waits for the link or the player. */
  paused = null;
  fingerprint = "";
  #failedAt = 0;
  /** When the player last acted, or was last in touch with the opponent. */
  #attendedAt;
  /** @type {State} */
  #state;
  #clock;
  #countdown;

  /** @param {Match} match @param {"New" | "Reopened"} name @param {Clock} clock @param {Policy} [policy] */
  constructor(match, name, clock, policy) {
    this.match = match;
    this.policy = policy;
    // A bot may since have made way for a person, which only the next hello can tell.
    this.opponentIsBot = match.heading[match.them].bot && name === "New";
    this.#state = { name };
    this.#clock = clock;
    this.#countdown = new Countdown(match, clock);
    this.#attendedAt = match.closed || match.notes.unattended ? 0 : match.touched;
  }

  /** @param {ConstructorParameters<typeof Session>} parts */
  static async open(...parts) {
    const session = new Session(...parts);
    const { heading, them } = session.match;
    session.fingerprint = await fingerprint(heading.pairing[`${them}_key`]);
    return session;
  }

  get state() {
    return this.#state.name;
  }

  get link() {
    return linkState(this.#state);
  }

  /** Whether the newest game's verdict is to be given. */
  get judged() {
    return this.match.notes.judged === true;
  }

  get #link() {
    return "link" in this.#state ? this.#state.link : null;
  }

  /** @type {(send: (frame: Frame) => void, terms: {handsBack: boolean, settle?: boolean}) => void} */
  seat(send, { handsBack, settle = false }) {
    this.match.note({ heard: undefined });
    this.#feed({ type: "Seated", link: new Link(this.match, send, handsBack), settle });
  }

  /** @param {Frame} frame */
  async take(frame) {
    await this.#link?.take(frame);
    if (this.#link?.synced && frame.type !== "goodbye") this.#feed({ type: "Heard" });
  }

  /** @param {number} now */
  tick(now) {
    this.#link?.sendDue(now);
    return this.#feed({ type: "Tick" });
  }

  /** @param {Goodbye} goodbye */
  beLeft(goodbye) {
    return this.#feed({ type: "Left", goodbye });
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    this.#link?.sayGoodbye(error);
  }

  /** From now on, no other match is taken in place of this one. */
  insist() {
    this.#feed({ type: "Await" });
  }

  drop() {
    this.#feed({ type: "Dropped" });
  }

  stop() {
    this.#feed({ type: "Stop" });
  }

  /** The player has done something, and so is there. */
  attend() {
    this.#attendedAt = this.#clock.now();
  }

  /** The board is not on the screen, so its timer waits until the player next acts. */
  lookAway() {
    this.#attendedAt = 0;
  }

  /** Stores the match as closed. If storage refuses, it is only offered again at the next load. */
  async close() {
    this.match.closed = true;
    await this.match.flush().catch(() => {});
  }

  /**
   * Times our turn, or the opponent's reveal. Each stands still while the link is down, so that
   * nobody is hurried or blamed for that.
   * @param {LinkState} link As the player is told of it.
   */
  keepTime(link) {
    const { referee, state } = this.match;
    const { game } = referee;
    if (link === "left") this.lookAway();
    const forgotten = this.#clock.now() - this.#attendedAt > FORGOTTEN_MS;
    if (link === "up" && !forgotten) this.attend();
    // Any write makes the match look lately played, so a reload must be told that it was not.
    if (game?.rules.timer && !game.over) this.match.note({ unattended: forgotten || undefined });
    [this.deadline, this.paused] = [null, null];
    if (game?.over && !this.judged) this.#awaitReveal(game, link);
    else if (state !== "calling" || !game?.rules.timer) this.#countdown.stop();
    else this.#timeTurn(`${game.number} ${game.played.length}`, game.rules.timer, link, forgotten);
  }

  /** @type {(of: string, whole: number, link: LinkState, forgotten: boolean) => void} */
  #timeTurn(of, whole, link, forgotten) {
    const countdown = this.#countdown;
    // At a party somebody is waiting, and its clock runs in any case.
    if (link === "up" && (this.policy || !forgotten)) {
      this.deadline = countdown.run(of, whole);
      return;
    }
    if (countdown.stop() && link !== "up") {
      const seconds = Math.max(countdown.left(of, whole), Math.min(whole, LEAST_SECONDS));
      this.match.note({ timer: { of, seconds } });
    }
    if (!this.policy) this.paused = countdown.left(of, whole);
  }

  /** @type {(game: Game, link: LinkState) => void} */
  #awaitReveal({ audit, number }, link) {
    const { endIsKnown, verdictIsDue } = this.match;
    // No word from the opponent can then be wanted to make the verdict a fair one.
    const plain = audit?.verdict === "cheated" || audit?.verdict === "verified";
    const hopeless = link === "left" || link === "stopped" || this.state === "Finished";
    let due = verdictIsDue || (hopeless && (plain || endIsKnown));
    if (link === "up" || (plain && endIsKnown)) {
      due ||= this.#countdown.run(`${number} reveal`, REVEAL_MS / 1000) <= this.#clock.now();
    } else this.#countdown.stop();
    if (due) this.match.note({ judged: true });
  }

  /**
   * Signs the next entry that takes no decision of the player's, and returns whether there was one.
   * @param {(event: Event) => void} tell
   */
  signDue(tell) {
    return this.#trying(tell, async () => {
      const [{ match, deadline }, { game }] = [this, this.match.referee];
      if (!match.maySign) return false;
      const owed = match.owed() ?? this.policy?.owed(match);
      if (owed) return match.write(owed).then(() => true);
      if (!game || deadline === null || this.#clock.now() < deadline) return false;
      const [{ shots }, size] = [game.grids[match.role], game.callSize(match.role)];
      const untried = allSquares(game.rules.size).filter((square) => !shots.has(square));
      const aimed = new Set(match.notes.aim?.filter((square) => untried.includes(square)));
      while (aimed.size < size) aimed.add(untried[random(untried.length)]);
      const squares = [...aimed].slice(0, size);
      match.suggest(squares.filter((square) => !match.notes.aim?.includes(square)));
      await match.write({ type: "call", game: game.number, squares });
      tell({ type: "timed_out", squares });
      return true;
    });
  }

  /** @param {(event: Event) => void} tell */
  save(tell) {
    return this.#trying(tell, () => this.match.flush());
  }

  /** Lets what has failed be tried again at once. */
  retry() {
    this.#failedAt = 0;
  }

  /**
   * What has failed, as when storage refuses it, is tried again now and then.
   * @type {(tell: (event: Event) => void, action: () => Promise<unknown>) => Promise<unknown>}
   */
  async #trying(tell, action) {
    const now = this.#clock.now();
    if (Math.abs(now - this.#failedAt) < RETRY_MS) return false;
    try {
      return await action();
    } catch (error) {
      this.#failedAt = now;
      if (!this.match.unsaved) tell({ type: "problem", problem: problemOf(error) });
      return false;
    }
  }

  /** @type {(input: Input) => Ending | undefined} */
  #feed(input) {
    const { match } = this;
    const [state, ...effects] = step(this.#state, input, { now: this.#clock.now(), match });
    this.#state = state;
    for (const effect of effects) {
      if (effect.type === "StopSigning") match.maySign = false;
      else if (effect.type === "Close") match.closed = true;
      else if (effect.type === "Abandon") match.abandon();
      else if (effect.type === "SayGoodbye") effect.link.sayGoodbye();
    }
    return effects.find((effect) => effect.type === "EndConnection")?.ending;
  }
}
