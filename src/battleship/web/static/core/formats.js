// The shapes of what travels and what is stored, and of what the core is given to work with.
// This module holds only types, and no browser loads it.

/** @import { Connection } from "./dialer/connection.js" */
/** @import { Match } from "./match/match.js" */
/** @import { Hint, JudgedShot, Review } from "./types.js" */
/** @import { Known } from "./problems.js" */
/** @import { League, PartyView, Pause, Problem, Role, Rules, Ship, Shot } from "./types.js" */
/** @import { Side, Square, Standing, Standings } from "./types.js" */

/**
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 * @typedef {{body: Bytes, signature: Bytes}} Signed
 * @typedef {{name: string, bot: boolean}} Person
 * @typedef {{host_key: Bytes, guest_key: Bytes, host_nonce: Bytes, guest_nonce: Bytes}} Pairing
 * @typedef {{pairing: Pairing, host: Person, guest: Person, role: Role, began: number}} Heading
 */

/**
 * The messages of SPEC.md section 6.
 * @typedef {{type: "offer", game: number, rules: object, best_of?: number,
 *   watchers?: boolean}} OfferMessage
 * @typedef {{best_of: number, since: number}} SeriesStart
 * @typedef {{type: "start", game: number, offer: Bytes, series?: SeriesStart}} Start
 * @typedef {{type: "ready", game: number, fleet: Bytes, coin: Bytes}} Ready
 * @typedef {{type: "proof", game: number, first: Signed, second: Signed}} Proof
 * @typedef {Ready
 *   | {type: "coin", game: number, value: Bytes}
 *   | {type: "call", game: number, squares: readonly Square[]}
 *   | {type: "reply", game: number, shots: Shot[]}
 *   | {type: "reveal", game: number, ships: readonly Ship[], salt: Bytes}
 *   | {type: "resign", game: number}} Move
 * @typedef {OfferMessage | Start | Move | Proof
 *   | {type: "decline", game: number, reason: string}
 *   | {type: "chat", text: string}} Message
 */

/**
 * @typedef {{role: Role, number: number}} Stamp An entry's place in the logs.
 * @typedef {{role: Role, seen: number}} Sight All of a role's log, and the other's up to `seen`.
 * @typedef {Stamp & Sight & {match: Bytes, previous: Bytes, seen_hash: Bytes, message: Message,
 *   name?: string}} Body
 * @typedef {Stamp & Signed & {hash: Bytes}} Logged An entry as a log keeps it, not decoded.
 * @typedef {Body & Logged} Entry
 * @typedef {Stamp & Sight & {hash: Bytes, rules: Rules | string, bestOf?: number,
 *   watchers?: boolean}} Offered
 *   For rules that are not known, `rules` says why not.
 * @typedef {{offence: string, text: string}} Lie `text` names the lie, and not the liar.
 * @typedef {{winner: Role | null, reason: "sunk" | "resigned" | "cheated",
 *   verdict: "verified" | "unverified" | "cheated", lies: Partial<Record<Role, Lie>>,
 *   withheld: Role[]}} Audit
 * @typedef {{winner: Role | null, rules: Rules, start: number}} Summary
 *   What is remembered of a game that is not judged again. `start` is that entry's number.
 */

/**
 * The frames of SPEC.md section 3.
 * @typedef {Person & {type: "hello", versions: number[], features: string[], key: Bytes,
 *   nonce: Bytes}} Hello
 * @typedef {{ack: number, length: number}} Counts
 * @typedef {Counts & {type: "goodbye", error?: string, replaced?: boolean}} Goodbye
 * @typedef {{type: "admit", matches: Bytes[], signature?: Bytes, unfinished?: Bytes[],
 *   ended?: Bytes[]}} Admit
 * @typedef {{type: "welcome", match: Bytes, settle: boolean, kept?: boolean}} Welcome
 * @typedef {Hello | Admit | Welcome | Goodbye
 *   | {type: "auth", signature: Bytes, code?: string}
 *   | {type: "seat", matches: Bytes[], playing: boolean, new: boolean, ended?: boolean}
 *   | {type: "refuse", cause: string, message: string, kept?: boolean, afresh?: boolean}
 *   | Signed & {type: "entry"}
 *   | Signed & {type: "handback"}
 *   | Counts & {type: "heartbeat"}
 *   | PartyFrame
 *   | CoachFrame
 *   | {type: "unknown"}} Frame
 */

/**
 * The party frames of SPEC.md section 14.
 * @typedef {{best_of: number, agreed: boolean}} Friendly
 * @typedef {{type: "pair", pairing: Pairing, role: Role, opponent: Person, rules: object,
 *   friendly?: Friendly, missed?: boolean, nth?: number}} Pair
 * @typedef {{type: "clocks", match: Bytes, host: number | null, guest: number | null, away: Role[],
 *   paused?: Pause}} Clocks
 * @typedef {{type: "challenge", opponent: string, rules: object, best_of: number,
 *   computer?: boolean, number?: number, yours?: boolean}} ChallengeFrame
 * @typedef {{type: "called_off", why: "declined" | "withdrawn" | "refused" | "lapsed",
 *   yours: boolean, message: string}} CalledOff
 * @typedef {{type: "part", match: Bytes, by?: Role}} Part
 * @typedef {{type: "ruling", match: Bytes, winner: Role | null,
 *   reason: Audit["reason"] | "forfeit", message: string}} Ruling
 * @typedef {Pick<Standings, "stage" | "clock" | "rounds" | "played" | "total"> & {type: "standings",
 *   rules: object, seconds: number | null, players: (Standing & {key: Bytes})[], you?: number,
 *   next?: number, tournament?: Bytes, paused?: Pause, ends_in?: number}} StandingsFrame
 * @typedef {Pair | Clocks | Ruling | StandingsFrame | ChallengeFrame | CalledOff | Part
 *   | {type: "watch"}
 *   | {type: "enter", run: Bytes, ready: boolean, playing?: Bytes, looking?: boolean}
 *   | {type: "match", pairing: Pairing, host: Person, guest: Person, friendly?: boolean}
 *   | {type: "carry", match: Bytes, frame: object}
 *   | {type: "ready", ready: boolean}
 *   | {type: "answer", number: number, accept: boolean}
 *   | League & {type: "league"}} PartyFrame
 */

/**
 * The coach frames of SPEC.md section 17.
 * @typedef {{type: "coach", wanted: "hint" | "review", match: Bytes, game: number, marked: Bytes}
 *   | Hint & {type: "hint"}
 *   | JudgedShot & {type: "judged", by: Role}
 *   | Pick<Review, "headline" | "lessons" | "placement"> & Record<Role, string[]>
 *     & {type: "review"}} CoachFrame
 */

/**
 * What a dialer gives, and what it is given.
 * @typedef {{hello: Hello, pairing: Pairing, id: Bytes}} Greeted `id` is the connection's match id.
 * @typedef {Greeted & {admit: Admit, connection: Connection}} Admitted Both keys are proved.
 * @typedef {{cause: "lost" | "left" | "settled" | "over"}
 *   | {problem: Problem, error?: string, cause?: never}} Ending Why a connection is to end. `error`
 *   is told to the host. Its `cause`, or else its problem, decides whether to dial again.
 *
 * @typedef {object} Caller Whoever a dialer works for.
 * @property {(action: () => unknown) => void} inTurn Runs an action once all earlier ones are done.
 * @property {(admitted: Admitted) => Promise<Request | Problem>} choose
 * @property {(hello: Hello) => Promise<Ending | undefined>} [objects] Why this host will not do.
 * @property {() => boolean} [hasClaim] Whether it needs to give no code.
 * @property {(now: number) => Ending | undefined} [givesUp] Why not to dial again, if it is time.
 * @property {(problem: Problem) => void} [stopped] The dialer has given up.
 *
 * @typedef {object} Request What to ask of a host that has admitted us.
 * @property {Frame} frame
 * @property {Known[]} [refusals] The causes that have a message of ours, for this request.
 * @property {(welcome: Welcome) => unknown} begin
 * @property {(cause: string, kept: boolean) => unknown} [refused]
 * @property {Activity} activity
 *
 * @typedef {object} Activity What runs on a connection: a seat, a party player or a watcher.
 * @property {(value: Record<string, any>) => Frame} read
 * @property {(frame: Frame) => Promise<Ending | undefined>} take
 * @property {(now: number) => Promise<Ending | undefined> | void} tick
 * @property {(error?: string) => void} sayGoodbye
 * @property {() => void} drop The connection has ended.
 *
 * @typedef {object} Policy What is laid over a match that a party has arranged.
 * @property {Rules} rules
 * @property {(match: Match) => boolean} fixes Whether the next game's rules are not ours to choose.
 * @property {string} noOffers Why the player may then make no offer.
 * @property {(match: Match) => Message | null} owed What it demands of us next.
 */

/**
 * What each input does in each state.
 * @template {{name: string}} State
 * @template {{type: string}} Input
 * @template Step, Context
 * @typedef {{[N in State["name"]]: {[T in Input["type"]]?:
 *   (state: State & {name: N}, input: Input & {type: T}, context: Context) => Step}}} Table
 */

/**
 * What is stored, in format 1.
 * @typedef {{key: Bytes, pkcs8: Bytes, name: string, party?: Entrant}} Profile
 *   Our key pair, and the name last used.
 * @typedef {{id: string, match: Bytes, rules: Rules, friendly?: Friendly, nth?: number,
 *   leaving?: true}} Paired A match at a party, whose end we have not been told.
 * @typedef {Pick<PartyView, "wish" | "ruling"> & {run: Bytes, playing: Paired | null,
 *   tournament?: string, touched: number}} Entrant Our part in a party. `touched` is 0 once we have left.
 * @typedef {{game: number, ships: readonly Ship[], salt: Bytes, coin: Bytes}} Secret
 *
 * @typedef {object} Head All that is stored of a match besides its rows of entries.
 * @property {string} id In hex.
 * @property {Heading} heading
 * @property {Secret | null} secret Of the last game in which we were ready.
 * @property {string} signedName The last that we signed.
 * @property {number} acknowledged How much of our log the opponent is known to hold.
 * @property {Summary[]} settled Every game but the newest. Resuming starts at the last of them.
 * @property {{rows: number, entries: number, games: number}} merged The rows that hold a game each.
 * @property {boolean} unfinished
 * @property {boolean} closed Whether a goodbye has ended it.
 * @property {number} touched When it was last written, in milliseconds since 1970.
 * @property {string} [called] A host's latest name. At a party, the names are the organiser's to give.
 * @property {"you" | "host" | "party"} [givenUp] Who ended it before it was finished.
 * @property {string} [openAt] The key of the organiser at whose party it is in play.
 * @property {Record<number, number>} [played] When each game last had a move, in milliseconds since 1970.
 * @property {Notes} [notes]
 * @property {Record<number, readonly Square[]>} [hinted] For each game, our calls that followed a hint.
 *
 * @typedef {object} Notes What a player has done or been told in one game, and no log holds.
 * @property {number} game
 * @property {readonly Ship[]} [arrangement] The fleet, until it is fixed.
 * @property {readonly Square[]} [aim]
 * @property {string} [draft] A line of chat that is not sent yet.
 * @property {number} [unread] How many of the opponent's lines of chat have not been opened.
 * @property {{after: number, squares: readonly Square[]}} [hints] Those given after so many shots.
 * @property {{of: string, seconds: number}} [timer] The time left for one turn, or for a reveal.
 * @property {true} [unattended] The player may have gone, so the timer waits until they act.
 * @property {"gone" | "ended"} [heard] What its host last said of it to a look. It is asked for
 *   all the same, since a match that is gone may still have a verdict to give.
 * @property {true} [judged] Its verdict has been given.
 * @property {string} [ruling] What a party's organiser said of it.
 * @property {{winner: Side | null, rules: Rules}} [forfeit] If that was a forfeit.
 * @property {number} [nth] Its place among our games in that tournament.
 *
 * @typedef {object} Write What is stored in one step: all of it or none.
 * @property {string} owner The writer's token, which is stored too. If the store holds another,
 *   the write is refused with the code `elsewhere`. So two tabs never both store an entry.
 * @property {true} [claim] It takes the store over, whatever token is there.
 * @property {Profile} [profile]
 * @property {{head: Head, index: number, row: Bytes}} [match] It replaces any rows from `index` on.
 */

/**
 * @typedef {object} Store Storage that outlives the page. Any method may reject.
 * @property {() => Promise<{owner?: string, profile?: Profile, heads: Head[]}>} list
 * @property {(id: string) => Promise<Bytes[]>} rows
 * @property {(write: Write) => Promise<void>} write Resolves once it would survive a power cut.
 *
 * @typedef {object} Stream Bytes on their way to a host, in order.
 * @property {(frame: Bytes) => void} send
 * @property {() => void} close At once, with whatever is still unsent.
 * @property {() => {der: Bytes, key: Bytes}} [certificate] The host's, where TLS proves its key.
 *
 * @typedef {(onBytes: (bytes: Bytes) => void, onEnd: () => void) => Stream} Transport
 *   Starts to connect. A failure at any time is an `onEnd`.
 *
 * @typedef {object} Surroundings All that a player needs from outside.
 * @property {Store} store
 * @property {Transport} transport
 * @property {Clock} clock
 * @property {(onLost: () => void) => Promise<void>} [acquire] Tells the tab that has the store to
 *   stop, and asks to be told likewise. Without it, a tab finds out when it next writes or dials.
 * @property {string} [code] For a private game, unless the player gives another.
 * @property {boolean} [bot]
 *
 * @typedef {object} Clock
 * @property {() => number} now Milliseconds since 1970, which go on while a phone sleeps.
 * @property {(milliseconds: number, action: () => void) => () => void} after Returns its canceller.
 */

export {};
