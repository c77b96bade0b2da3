// A player at a party: one connection to the organiser, which carries the link of one ordinary
// match after another, in either role (SPEC.md sections 15 and 16).

import { Match, opponentOf } from "../match/match.js";
import { problem } from "../problems.js";
import { matchId, randomBytes } from "../protocol/crypto.js";
import { readPartyFrame } from "../protocol/schema.js";
import { altered, equal, hex } from "../protocol/wire.js";
import { notNow } from "../session/commands.js";
import { RECENT_MS } from "../session/seat.js";
import { CarriedMatch, NO_CLOCKS } from "./carried-match.js";
import { Challenger } from "./challenger.js";
import { arriving, chosen, ended, isNewTournament, paired, restored } from "./entrant.js";
import { keepAlive, partyRules, readStandings, sayGoodbye } from "./party-frames.js";
import { Patience } from "./patience.js";

/** @import { Connection } from "../dialer/connection.js" */
/** @import { Activity, Admitted, Ending, Entrant, Frame, Goodbye, Head } from "../formats.js" */
/** @import { Pair, Part, Profile, Request, Ruling, StandingsFrame } from "../formats.js" */
/** @import { Surroundings } from "../formats.js" */
/** @import { Owner } from "../match/match.js" */
/** @import { PartyView, Standings } from "../types.js" */

const AT_ANOTHER =
  "You have an unfinished match at an earlier party. Ask the organiser if a game here would end it.";
/** How long a notice lasts once the player is free to read it, and how many do at once. */
const NOTICE_MS = 12_000;
const MOST_NOTICES = 3;

/**
 * Plays each match that the organiser gives, and says when the player wants another.
 * @implements {Activity}
 */
export class PartyPlayer {
  read = readPartyFrame;
  /** @type {"none" | "lost" | "up"} With the organiser. It is "none" until we are first let in. */
  link = "none";
  challenger = new Challenger(
    (frame) => this.#connection?.send(frame),
    (text) => this.#tell(text),
  );
  /** @type {CarriedMatch | null} The one in play, or the last, until the player has done with it. */
  #match = null;
  /** @type {CarriedMatch | null} One that the player has done with before the organiser has. */
  #dismissed = null;
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Standings | null} */
  #standings = null;
  /** @type {PartyView["paused"]} */
  #paused = null;
  /** @type {{text: string, until: number}[]} */
  #notices = [];
  /** Whether the organiser stays after a tournament. */
  #staysOpen = false;
  /** Whether the page has been opened again, and is yet to see which tournament is on. */
  #looking = false;
  /** Whether the organiser has said goodbye, and not been heard since. */
  #suspended = false;
  /** The key of the organiser who last let us in. */
  #organiser = "";
  /** Whether they then listed our open matches, as they do not while they keep one at another party. */
  listsAll = false;
  /** Whether we may have a match at that other party, and have yet to begin one here. */
  #hasOneElsewhere = false;
  #patience = new Patience();
  #kept;
  #owner;
  #profile;
  #outside;

  /**
   * @param {Owner} owner
   * @param {Profile} profile It is stored with each of the owner's writes.
   * @param {Surroundings} outside
   */
  constructor(owner, profile, outside) {
    this.#owner = owner;
    this.#profile = profile;
    this.#outside = outside;
    // One tab at a time has the store, so a reload is the same run, and not a second player.
    this.#kept = profile.party ? restored(profile.party) : arriving(randomBytes());
  }

  /** Whether we are at a party, connected or not. */
  get present() {
    return this.link !== "none";
  }

  get session() {
    return this.#match?.session ?? null;
  }

  /** @returns {PartyView | null} */
  get view() {
    if (!this.present) return null;
    const [{ wish, ruling, playing }, shown] = [this.#kept, this.#match?.paired];
    return {
      ...(this.#match?.news ?? NO_CLOCKS),
      standings: this.#standings,
      paused: this.#paused,
      suspended: this.#suspended,
      wish,
      ruling,
      match: shown
        ? { friendly: Boolean(shown.friendly), nth: shown.nth ?? null, ended: !playing }
        : null,
      challenge: this.challenger.standing,
      notices: [
        ...this.#notices.map(({ text }) => text),
        ...(this.#hasOneElsewhere && this.link === "up" && this.#standings ? [AT_ANOTHER] : []),
      ],
    };
  }

  /**
   * Goes back to the party that we were at if that was lately, and returns whether it has.
   * @param {Head[]} heads
   */
  async resume(heads) {
    const [{ run, playing, touched }, { store, clock }] = [this.#kept, this.#outside];
    const head = heads.find(({ id }) => id === playing?.id);
    if (clock.now() >= Math.max(touched, head?.touched ?? 0) + RECENT_MS) {
      this.#kept = arriving(run);
      return false;
    }
    [this.link, this.#looking] = ["lost", true];
    if (head && playing) {
      const match = await Match.restore(this.#owner, head, store);
      this.#match = await CarriedMatch.open(match, playing, clock);
    }
    return true;
  }

  /** @type {(admitted: Admitted) => Promise<Request>} */
  async request({ connection, hello, admit }) {
    [this.#organiser, this.listsAll] = [hex(hello.key), admit.unfinished !== undefined];
    if (admit.unfinished) await this.#endAllBut(admit.unfinished.map(hex));
    const heads = this.listsAll ? [] : (await this.#outside.store.list()).heads;
    this.#hasOneElsewhere = heads.some((head) => head.openAt === this.#organiser);
    await this.#keep({ touched: this.#outside.clock.now() });
    const [{ run, playing }, looking] = [this.#kept, this.#looking || undefined];
    return {
      frame: { type: "enter", run, ready: this.#ready, playing: playing?.match, looking },
      refusals: ["removed"],
      activity: this,
      begin: () => {
        [this.#connection, this.link] = [connection, playing ? "lost" : "up"];
        this.#staysOpen = hello.features.includes("room");
        this.#suspended = false;
        this.#patience.renew();
        if (playing?.leaving) connection.send({ type: "part", match: playing.match });
      },
    };
  }

  /** @type {Activity["take"]} */
  async take(frame) {
    const ours = "match" in frame && hex(frame.match) === this.#kept.playing?.id;
    if (frame.type === "goodbye") return this.#beLeft(frame);
    // What became of an earlier challenge would be taken for news of this one.
    if (frame.type === "challenge") this.#notices = [];
    if (frame.type === "pair") await this.#takePair(frame);
    else if (frame.type === "standings") await this.#takeStandings(frame);
    else if (frame.type === "challenge" || frame.type === "called_off") this.challenger.take(frame);
    else if (frame.type === "carry" && ours) await this.#match?.take(frame.frame);
    else if ((frame.type === "ruling" || frame.type === "part") && ours) await this.#end(frame);
    else if (frame.type === "ruling") this.#tell(`In another game: ${frame.message}`);
    else if (frame.type === "clocks" && ours) {
      this.#match?.takeClocks(frame, this.#outside.clock.now());
      if (!this.#kept.playing?.friendly) this.#paused = frame.paused ?? null;
    }
    if (!this.#kept.playing || this.session?.link === "up") this.link = "up";
    if (frame.type === "standings" && this.#finished && !this.#staysOpen) return this.#beLeft({});
  }

  /** @type {Activity["tick"]} */
  tick(now) {
    this.session?.tick(now);
    keepAlive(this.#connection, now);
    const game = this.#kept.playing && this.session?.match.referee.game;
    if (game && !game.over) {
      for (const notice of this.#notices) notice.until = now + NOTICE_MS;
      // The last game's ruling stays on show until the shooting starts.
      if (game.first) this.#kept = { ...this.#kept, ruling: null };
    }
    this.#notices = this.#notices.filter(({ until }) => now < until);
  }

  /** @param {number} now */
  givesUp(now) {
    return this.present ? this.#patience.runsOut(now) : undefined;
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    sayGoodbye(this.#connection, error);
  }

  drop() {
    this.#match?.drop();
    this.challenger.cutOff();
    [this.#connection, this.link, this.#paused] = [null, "lost", null];
  }

  /** A game in play stays stored, and goes on if the organiser pairs us in it again. */
  async leave() {
    await this.#match?.close();
    await this.#keep({ ...arriving(this.#kept.run), tournament: undefined });
  }

  /** @param {boolean} ready */
  async setReady(ready) {
    const { playing } = this.#kept;
    if (playing?.friendly) throw notNow("You are in a match. Go back to the lobby first.");
    if (playing && !this.session?.match.referee.game?.over) {
      throw notNow("Finish this game first, or resign.");
    }
    this.#looking = false;
    await this.#keep(chosen(this.#kept, ready));
    this.#dismissed = this.#match;
    // The organiser forgets it at a game's ruling, so it must not be said before that.
    if (playing) return;
    this.#match = null;
    this.#connection?.send({ type: "ready", ready });
  }

  /** Leaves a friendly match, once the organiser has answered. */
  async toLobby() {
    const { playing } = this.#kept;
    if (!playing) return this.setReady(true);
    await this.#keep({ playing: { ...playing, leaving: true } });
    this.#connection?.send({ type: "part", match: playing.match });
  }

  /** What the organiser is told. A wish that was left in storage may be for another tournament. */
  get #ready() {
    return this.#kept.wish === "ready" && !this.#looking;
  }

  /** Whether the tournament is over, and we are in no friendly match. */
  get #finished() {
    return this.#standings?.stage === "over" && !this.#kept.playing;
  }

  /** @type {(goodbye: Partial<Goodbye>) => Promise<Ending>} */
  async #beLeft({ error, replaced }) {
    if (replaced) return { problem: problem("replaced") };
    // An organiser who stops before the end may be back.
    this.#suspended = error === undefined && !this.#finished;
    if (this.#suspended) return { cause: "lost" };
    await this.#keep({ touched: 0 });
    if (error === undefined) return { cause: "over" };
    const message = `The organiser has ended your part in the party: ${error}.`;
    await this.#match?.close();
    this.#match = null;
    return { problem: { code: "removed", message } };
  }

  /** @param {StandingsFrame} frame */
  async #takeStandings(frame) {
    this.#standings = readStandings(frame, this.#outside.clock.now());
    this.#paused = frame.paused ?? null;
    const tournament = frame.tournament && hex(frame.tournament);
    const isNew = isNewTournament(this.#kept, tournament);
    const leftBehind = (isNew || frame.stage === "over") && !this.#kept.playing?.friendly;
    if (leftBehind || this.#standings.you?.presence !== "playing") await this.#end();
    if (tournament !== this.#kept.tournament) await this.#keep({ tournament });
    const looking = this.#looking;
    this.#looking = false;
    if (this.#kept.playing) return;
    if (isNew && looking && frame.stage === "playing") {
      await this.#keep({ wish: "undecided" });
      this.#tell("Another tournament is under way. Take part, or leave.");
    } else if (isNew) {
      const { ruling } = this.#kept;
      await this.setReady(true);
      if (looking) await this.#keep({ ruling }); // which they have only just been told
      this.#tell("This is not the party or the tournament that you were in before.");
    } else if (looking && this.#ready) this.#connection?.send({ type: "ready", ready: true });
  }

  /** The match in hand is left for its ruling to end. @param {string[]} open At this party. */
  async #endAllBut(open) {
    const { store } = this.#outside;
    for (const head of (await store.list()).heads) {
      const isOpen = [...open, this.#kept.playing?.id].includes(head.id);
      if (head.openAt !== this.#organiser || isOpen) continue;
      const match = await Match.restore(this.#owner, head, store);
      match.endAtParty();
      // If storage refuses, it is found again at the next connection.
      await match.flush().catch(() => {});
    }
  }

  /** @param {Pair} pair */
  async #takePair({ pairing, role, opponent, rules, friendly, missed, nth }) {
    const [owner, { store, clock, bot = false }] = [this.#owner, this.#outside];
    if (!equal(pairing[`${role}_key`], owner.key)) throw altered("a match is for another key");
    this.#hasOneElsewhere = false;
    const bytes = await matchId(pairing);
    const [id, { playing }] = [hex(bytes), this.#kept];
    if (this.#match?.paired.id !== id || !playing) {
      const terms = { id, match: bytes, rules: partyRules(rules), friendly, nth };
      await this.#match?.close();
      const head = (await store.list()).heads.find((each) => each.id === id);
      const us = { name: owner.name, bot };
      const [host, guest] = role === "host" ? [us, opponent] : [opponent, us];
      const match = head
        ? await Match.restore(owner, head, store)
        : Match.begin(owner, { pairing, host, guest, role }, bytes);
      this.#match = await CarriedMatch.open(match, terms, clock);
      [this.challenger.standing, this.#notices] = [null, []];
      if (playing?.id !== id) await this.#keep(paired(this.#kept, terms, missed));
    }
    if (missed && !friendly)
      this.#tell(`Your game with ${opponent.name} ended while you were away.`);
    const carry = (/** @type {Frame} */ frame) =>
      this.#connection?.send({ type: "carry", match: bytes, frame });
    Object.assign(this.#match.session.match, { openAt: this.#organiser, givenUp: undefined });
    this.#match.session.seat(carry, { handsBack: true });
  }

  /** @param {Ruling | Part} [ending] None, if only the standings say that the match is over. */
  async #end(ending) {
    const [{ playing }, match] = [this.#kept, this.#match];
    if (!playing) return;
    const ruling = ending?.type === "ruling" ? ending : undefined;
    const isGone = this.listsAll && this.session?.match.openAt === this.#organiser;
    if (ending || isGone) match?.session.match.endAtParty();
    await match?.close(ruling);
    const outcome = match && !playing.friendly ? match.outcome(ruling) : null;
    await this.#keep({ ...ended(this.#kept, outcome), touched: this.#outside.clock.now() });
    // It also shows the organiser that we have had the result.
    this.#connection?.send({ type: "ready", ready: this.#ready });
    if (playing.friendly && !playing.leaving) {
      const theyLeft = ending?.type === "part" && match?.side(ending.by) === "opponent";
      const name = match && opponentOf(match.session.match);
      const gone = ending ? "That match has ended." : "Your match is not open at this party.";
      this.#tell(theyLeft ? `${name} has left the match.` : gone);
    }
    const done = playing.leaving || this.#dismissed === match;
    if (done || !match?.hasVerdict(ruling)) this.#match = null;
  }

  /** @param {string} text */
  #tell(text) {
    const others = this.#notices.filter((notice) => notice.text !== text);
    const until = this.#outside.clock.now() + NOTICE_MS;
    this.#notices = [...others, { text, until }].slice(-MOST_NOTICES);
  }

  /** @param {Partial<Entrant>} changes */
  async #keep(changes) {
    this.#profile.party = this.#kept = { ...this.#kept, ...changes };
    // If storage refuses, this goes with the next entry, which is not sent until it is stored.
    await this.#owner.write(undefined).catch(() => {});
  }
}
