// Asking a host for its seat, and choosing the match that is played there (SPEC.md section 3).

import { hasNamesake, keyOf, newestFirst } from "../history.js";
import { hostIn } from "../hosting.js";
import { Match, opponentOf } from "../match/match.js";
import { CODE_REFUSALS, problem, startedAfresh } from "../problems.js";
import { fingerprint, matchId } from "../protocol/crypto.js";
import { LIST_ITEMS, readFrame } from "../protocol/schema.js";
import { altered, equal, hex } from "../protocol/wire.js";
import { Session } from "./session.js";

/** @import { Activity, Admitted, Ending, Head, Hello, Request, Surroundings } from "../formats.js" */
/** @import { Owner } from "../match/match.js" */
/** @import { Earlier, Problem } from "../types.js" */

/** A page that is loaded this soon after a finished game goes back to it, for a rematch. */
export const RECENT_MS = 3_600_000;
const MATCH_OVER = "This match is over. To play again, join for a new one.";
/** The refusals that come only once a host has looked for each of our matches. */
const PASSED_OVER = ["no_match", "full", "reserved", ...CODE_REFUSALS];

/** @type {(match: Pick<Head, "heading">, key: Hello["key"]) => boolean} */
const isHostedBy = ({ heading }, key) => equal(heading.pairing.host_key, key);

/**
 * @param {Match} match
 * @param {Earlier["fate"]} ifOpen Its fate, unless it has been played out.
 * @param {boolean} awaited Whether a verdict that is still to come keeps it open.
 * @returns {Earlier}
 */
function earlierOf(match, ifOpen, awaited = false) {
  const { referee, role, them } = match;
  const { verdict, winner } = referee.game?.audit ?? {};
  const wins = verdict === "unverified" ? null : referee.series()?.wins;
  const result = winner === role ? "won" : "lost";
  const ifOver = verdict === "verified" && winner ? result : "finished";
  const ended = awaited && match.unfinished && referee.isPlayedOut && verdict !== "verified";
  return {
    opponent: opponentOf(match),
    fate: match.inPlay || ended ? ifOpen : ifOver,
    ...(ended && ifOpen !== "given_up" && { ended }),
    ...(referee.game?.resigned.includes(them) && { resigned: true }),
    series: wins ? { you: wins[role], opponent: wins[them] } : null,
  };
}

/**
 * The guest's place at a host: at most one session, which has the whole connection as its link.
 * @implements {Activity}
 */
export class Seat {
  /** @type {Session | null} */
  session = null;
  /** @type {Earlier | null} */
  earlier = null;
  /** @type {Set<string>} Matches that have been settled, whatever their host may go on saying. */
  #done = new Set();
  /** @type {Head[]} Those that the host keeps only until the match in hand has a game. */
  #heldBack = [];
  /** @type {Session | null} Waited for again since an offer in its place went, until a host answers. */
  #spared = null;
  /** Whether our last request was for the match that we hold. */
  #asked = false;
  /** @type {Hello | null} From the host whom we last asked. */
  #hello = null;
  /** Whether the host's last welcome was only to settle, so that its goodbye is no leaving. */
  #settles = false;
  #handsBack = false;
  /** How many lines of chat the match had at that welcome. */
  #lines = 0;
  #owner;
  #outside;

  /** @param {Owner} owner @param {Surroundings} outside */
  constructor(owner, outside) {
    this.#owner = owner;
    this.#outside = outside;
  }

  get link() {
    return this.session?.link ?? "none";
  }

  /** The key of the host with whom a game has started. Until then, a match may be dropped. */
  get committedTo() {
    const match = this.#current;
    return match?.referee.game && match.heading.pairing.host_key;
  }

  /** Whether we hold a game or a series, which is a claim on the seat with no code. */
  get hasClaim() {
    return this.#current?.inPlay ?? false;
  }

  /** The match in which we have had the seat since the page was loaded, or that we wait for. */
  get #current() {
    return this.session?.state === "Reopened" ? undefined : this.session?.match;
  }

  /**
   * Goes back to the newest stored match unless it is done with, and returns whether it has.
   * @param {Head[]} heads
   */
  async resume(heads) {
    const [{ clock }, [head]] = [this.#outside, heads.toSorted(newestFirst)];
    if (!head || head.closed) return false;
    if (!head.unfinished && clock.now() > head.touched + RECENT_MS) return false;
    await this.#reopen(head);
    return true;
  }

  /** Goes back to this match, and will take no other in its place. @param {Head} head */
  async choose(head) {
    const session = await this.#reopen(head);
    [session.match.closed, this.earlier] = [false, null];
    session.match.putFirst();
    session.insist();
    return session;
  }

  /** The host is not there, and whoever opened the page may be gone by the time that it is. */
  wait() {
    if (this.session?.match.referee.game) this.session.insist();
  }

  /** @param {Head} head */
  async #reopen(head) {
    const { store, clock } = this.#outside;
    const match = await Match.restore(this.#owner, head, store);
    this.session = await Session.open(match, "Reopened", clock);
    return this.session;
  }

  /** @type {(hello: Hello) => Promise<Ending | undefined>} To all but the host and match that we wait for. */
  async objects(hello) {
    const code = this.#objection(hello);
    if (!code) return;
    this.#spared = null;
    if (code === "host_left") return { problem: problem(code) };
    const host = await hostIn((await this.#outside.store.list()).heads, hello);
    return { problem: { ...problem(code), host } };
  }

  /** @type {(hello: Hello) => "host_left" | "stranger" | "party_now" | null} */
  #objection({ key, features }) {
    const [match, isParty] = [this.session?.match, features.includes("party")];
    const other = match && !isHostedBy(match, key) ? "stranger" : isParty ? "party_now" : null;
    if (other === "stranger" || (isParty && this.committedTo)) {
      return match?.referee.game && match.unfinished ? other : "host_left";
    }
    // Whoever came for a game, a series or a verdict has not asked for a party.
    const came = match?.inPlay || match?.unfinished || this.earlier?.fate === "kept";
    return isParty && came ? other : null;
  }

  /** @type {(admitted: Admitted) => Promise<Request>} */
  async request({ hello, admit, pairing, id, connection }) {
    const [owner, { store, clock, bot = false }] = [this.#owner, this.#outside];
    const [current, committed, listed] = [this.#current, this.committedTo, admit.matches.map(hex)];
    const heads = (committed ? [] : (await store.list()).heads)
      .filter(
        (head) =>
          isHostedBy(head, hello.key) && head.id !== current?.id && !this.#done.has(head.id),
      )
      // A host whose journal was lost, and has been put back, lists it again.
      .filter((head) => head.unfinished || (head.givenUp !== "you" && listed.includes(head.id)))
      .sort((a, b) => Number(b.unfinished) - Number(a.unfinished) || newestFirst(a, b));
    const playing = current !== undefined && isHostedBy(current, hello.key);
    const held = [...(playing ? [current] : []), ...heads].slice(0, LIST_ITEMS);
    this.#asked = held.some(({ id }) => id === this.session?.match.id);
    this.#hello = hello;
    const matches = await Promise.all(held.map(({ heading }) => matchId(heading.pairing)));
    const first = held[0]?.unfinished ? await this.#open(held[0]) : null;
    const ended = (first?.referee.game?.over && !first.endIsKnown) || undefined;

    /** @type {Request["begin"]} */
    const begin = async (welcome) => {
      const chosen = hex(welcome.match);
      const head = heads.find((each) => each.id === chosen);
      const resumed = held.some((each) => each.id === chosen);
      if (!resumed && (committed || chosen !== hex(id))) throw altered("it chose another match");
      if (this.session?.match.id !== chosen) {
        const host = { name: hello.name, bot: hello.bot };
        const people = { pairing, host, guest: { name: owner.name, bot } };
        const match = head
          ? await Match.restore(owner, head, store)
          : Match.begin(owner, { ...people, role: "guest" }, id);
        if (!welcome.settle || !head) await this.#recall();
        if (!welcome.settle) match.putFirst();
        this.session = await Session.open(match, "New", clock);
      }
      const others = resumed && welcome.settle ? [] : heads.filter((each) => each.id !== chosen);
      await this.#passOver(others, welcome.kept ?? false);
      this.#heldBack = welcome.kept ? others : [];
      const { session } = this;
      this.#spared = null;
      session.opponentIsBot = hello.bot;
      Object.assign(session.match, { called: hello.name, closed: false, givenUp: undefined });
      this.#settles = resumed && welcome.settle;
      this.#lines = session.match.referee.chat.length;
      this.#handsBack = resumed && hello.features.includes("handback");
      session.seat(connection.send, { handsBack: this.#handsBack, settle: head && welcome.settle });
    };
    return {
      frame: { type: "seat", matches, playing, new: !committed, ended },
      refusals: ["full", "reserved", "unavailable", "no_match"],
      activity: this,
      begin,
      refused: (cause, kept) => PASSED_OVER.includes(cause) && this.#turnedAway(held, kept),
    };
  }

  /** @type {Activity["read"]} Without the feature, `handback` is as unknown as any other type. */
  read = (value) =>
    this.#handsBack || value.type !== "handback" ? readFrame(value) : { type: "unknown" };

  /** @type {Activity["take"]} */
  async take(frame) {
    await this.session?.take(frame);
    if (frame.type !== "goodbye") return;
    const ending = await this.#after(this.session?.beLeft(frame));
    const [kept] = this.#heldBack.splice(0);
    if (!kept?.unfinished || frame.error !== undefined || this.committedTo) return ending;
    // The game that was to replace it is off, so it is waited for again.
    await this.session?.close();
    this.#spared = await this.choose(kept);
    return this.#spared.beLeft(frame);
  }

  /** @type {Activity["tick"]} */
  async tick(now) {
    const ending = await this.#after(this.session?.tick(now));
    const match = this.session?.match;
    if (match?.referee.game && this.link === "up") {
      await this.#passOver(this.#heldBack.splice(0), false);
      this.earlier = null;
    }
    if (!match?.maySign || !match.referee.game?.ready.guest || match.fleet) return ending;
    return { problem: problem("secrets_lost") };
  }

  /** @param {string} [error] */
  sayGoodbye(error) {
    this.session?.sayGoodbye(error);
  }

  drop() {
    this.session?.drop();
  }

  /** @param {Problem} why The dialer has stopped. */
  stop(why) {
    this.session?.stop();
    if (why.code === "no_match" && this.#asked) this.session?.match.giveUp("host");
  }

  /** @type {(why: Problem | null) => Problem | null} A problem of the dialer's, as it bears on us. */
  explain(why) {
    const match = this.session?.match;
    // Whatever follows from a fork is an error, and no news.
    const forked = match?.proof || match?.referee.game?.forked.guest;
    const error = why?.code === "protocol_error" || why?.code === "host_error";
    if (forked && error) return problem("host_left");
    const isOver = match?.referee.game && !match.inPlay;
    const gone = { ...problem("no_match"), ...(isOver && { message: MATCH_OVER }) };
    if (why?.code === "host_left" && this.#settles) return gone;
    const host = match ? opponentOf(match) : "the host";
    let message = `You are no longer connected to ${host}.`;
    if (why?.code === "host_left" && !match?.referee.game) return { ...why, message };
    if (match && this.#spared === this.session && (!why || why.code === "unreachable")) {
      if (why) message = `${host} has stopped hosting.`;
      return { code: "offer_gone", message };
    }
    if (this.#hello && (why?.code === "afresh" || why?.code === "at_stake")) {
      const { name, features } = this.#hello;
      // A request for nothing but our match is refused alike, whoever has the seat.
      const isTaken = features.includes("afresh") && !features.includes("vacant");
      const code = isTaken ? "at_stake" : why.code;
      return { ...why, code, message: startedAfresh(name, features, code === "afresh") };
    }
    if (why?.code === "no_match") return this.#asked ? gone : problem("still_wanted");
    return this.link === "left" && why?.code === "unreachable" ? null : why;
  }

  async leave() {
    await this.session?.close();
    [this.session, this.earlier] = [null, null];
  }

  /** Notes what is becoming of the match that we hold, which its host has not resumed. */
  async #recall() {
    const match = this.session?.match;
    if (match?.referee.game) await this.#note(match, earlierOf(match, "given_up"));
  }

  /** @param {Match} match @param {Earlier} earlier What has become of it. */
  async #note(match, earlier) {
    const key = keyOf(match);
    const { heads } = await this.#outside.store.list().catch(() => ({ heads: [] }));
    const isShared = hasNamesake(heads, earlier.opponent, key);
    this.earlier = { ...earlier, ...(isShared && { fingerprint: await fingerprint(key) }) };
  }

  /**
   * A match that has had no link since it was reopened leaves the screen, unless it is kept.
   * @param {(Head | Match)[]} asked @param {boolean} kept
   */
  async #turnedAway(asked, kept) {
    const { state = "", match } = this.session ?? {};
    const guess = state === "Reopened" || (state === "Awaited" && match?.unfinished) ? match : null;
    this.#spared = null;
    if (guess) await this.#recall();
    await this.#passOver(asked, kept);
    if (guess && !(this.#asked && guess.unfinished)) this.session = null;
  }

  /** @param {Head | Match} held */
  async #open(held) {
    if (held instanceof Match) return held;
    const match = this.session?.match;
    return match?.id === held.id ? match : Match.restore(this.#owner, held, this.#outside.store);
  }

  /**
   * The host has not resumed these matches. Unless it says that it keeps one, it never will.
   * @param {(Head | Match)[]} asked @param {boolean} kept
   */
  async #passOver(asked, kept) {
    for (const each of asked.filter(({ unfinished }) => unfinished)) {
      const match = await this.#open(each);
      await this.#note(match, earlierOf(match, kept ? "kept" : "given_up", true));
      if (kept) continue;
      match.giveUp("host");
      // If storage refuses, it is only asked for again, and the host will not resume it.
      await match.flush().catch(() => {});
    }
  }

  /** A settled match makes way for a new one. @param {Ending | undefined} ending */
  async #after(ending) {
    if (this.session && ending?.cause === "settled") {
      const { match } = this.session;
      if (match.abandoned) this.#done.add(match.id);
      const earlier = earlierOf(match, match.abandoned ? "given_up" : "kept");
      const arrived = match.referee.chat.slice(this.#lines);
      if (arrived.some(({ role }) => role === match.them)) earlier.wrote = true;
      await this.#note(match, earlier);
      await this.session.close();
      this.session = null;
    }
    return ending;
  }
}
