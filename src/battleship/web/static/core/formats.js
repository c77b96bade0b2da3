// The shapes of what travels and what is stored, and of what the core is given to work with.
// This module holds only types, and no browser loads it.

/** @import { Problem, Role, Rules, Ship, Shot, Square, Standing, Standings } from "./types.js" */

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
 * @typedef {Hello | Goodbye
 *   | {type: "auth", signature: Bytes, code?: string}
 *   | {type: "admit", matches: Bytes[], signature?: Bytes}
 *   | {type: "seat", matches: Bytes[], playing: boolean, new: boolean}
 *   | {type: "welcome", match: Bytes, settle: boolean}
 *   | {type: "refuse", cause: string, message: string}
 *   | Signed & {type: "entry"}
 *   | Signed & {type: "handback"}
 *   | Counts & {type: "heartbeat"}
 *   | GatheringFrame
 *   | {type: "unknown"}} Frame
 */

/**
 * The frames of SPEC.md section 14.
 * @typedef {{type: "pair", pairing: Pairing, role: Role, opponent: Person, rules: object}} Pair
 * @typedef {{type: "ruling", match: Bytes, winner: Role | null,
 *   reason: Audit["reason"] | "forfeit", message: string}} Ruling
 * @typedef {Pick<Standings, "stage" | "clock" | "rounds" | "played" | "total"> & {type: "standings",
 *   rules: object, seconds: number | null, players: (Standing & {key: Bytes})[], you?: number,
 *   next?: number}} StandingsFrame
 * @typedef {Pair | Ruling | StandingsFrame
 *   | {type: "watch"}
 *   | {type: "enter", run: Bytes, ready: boolean, playing?: Bytes}
 *   | {type: "match", pairing: Pairing, host: Person, guest: Person}
 *   | {type: "carry", match: Bytes, frame: object}
 *   | {type: "ready", ready: boolean}
 *   | {type: "clocks", match: Bytes, host: number | null, guest: number | null}} GatheringFrame
 *
 * @typedef {object} Attendance What a guest does in place of taking a seat, across connections.
 * @property {string} feature What a host names in its hello, if it allows that.
 * @property {boolean} present Whether it has been let in.
 * @property {boolean} synced Whether it has caught up, on this connection.
 * @property {boolean} over Whether there is nothing more to dial for.
 * @property {() => Promise<Frame>} request What to send in place of `seat`.
 * @property {() => Promise<Problem | undefined>} turnAway The host lacks the feature. With no
 *   problem, the guest asks for the seat.
 * @property {(send: (frame: Frame) => void) => void} attend A connection has begun.
 * @property {() => void} part It has ended.
 * @property {(frame: Frame) => Promise<Problem | undefined>} take A problem stops the guest.
 * @property {(now: number) => void} sendDue
 */

/**
 * What is stored, in format 1.
 * @typedef {{key: Bytes, pkcs8: Bytes, name: string, party?: Attended}} Profile
 *   Our key pair, and the name last used.
 * @typedef {{run: Bytes, ready: boolean, playing: {id: string, match: Bytes, rules: Rules} | null,
 *   touched: number}} Attended Our part in a party. `touched` is 0 once we have left.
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
 *
 * @typedef {object} Write What is stored in one step: all of it or none.
 * @property {Profile} [profile]
 * @property {{head: Head, index: number, row: Bytes}} [match] It replaces any rows from `index` on.
 */

/**
 * @typedef {object} Store Storage that outlives the page. Any method may reject.
 * @property {() => Promise<{profile?: Profile, heads: Head[]}>} list
 * @property {(id: string) => Promise<Bytes[]>} rows
 * @property {(write: Write) => Promise<void>} write Resolves once it would survive a power cut.
 *
 * @typedef {object} Connection Bytes on their way to a host, in order.
 * @property {(frame: Bytes) => void} send
 * @property {() => void} close At once, with whatever is still unsent.
 * @property {() => {der: Bytes, key: Bytes}} [certificate] The host's, where TLS proves its key.
 *
 * @typedef {(onBytes: (bytes: Bytes) => void, onEnd: () => void) => Connection} Transport
 *   Starts to connect. A failure at any time is an `onEnd`.
 *
 * @typedef {object} Surroundings All that a session needs from outside.
 * @property {Store} store
 * @property {Transport} transport
 * @property {Clock} clock
 * @property {(onWait: () => void) => Promise<void>} [acquire] Resolves once the store is ours alone.
 * @property {string} [code] For a private game, unless the player gives another.
 * @property {boolean} [bot]
 *
 * @typedef {object} Clock
 * @property {() => number} now Milliseconds since 1970, which go on while a phone sleeps.
 * @property {(milliseconds: number, action: () => void) => () => void} after Returns its canceller.
 */

export {};
