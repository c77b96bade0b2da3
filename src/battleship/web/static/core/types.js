// What the page sees of the core. This module holds only types, and no browser loads it.
// Any text in a view or an event may have come from the opponent.

/**
 * @typedef {string} Square As it is written: "C7".
 * @typedef {string} Ship Its ends, top or left first: "D4-D6". A ship of length 1 is "D4".
 * @typedef {"host" | "guest"} Role
 * @typedef {"you" | "opponent"} Side
 * @typedef {{you: number, opponent: number}} Score Games won.
 * @typedef {{initial: string, name: string}} ShipName
 */

/**
 * @typedef {object} Rules The grid, the fleet and the house rules of one game.
 * @property {number} size
 * @property {readonly number[]} ships The lengths, longest first.
 * @property {boolean} touching
 * @property {"alternate" | "again" | "salvo"} turns
 * @property {"coin" | Role} first
 * @property {number | null} timer Seconds for a turn.
 * @property {boolean} hints
 * @property {boolean} [name_hits]
 */

/**
 * @typedef {object} Shot One square that was called, with its reply.
 * @property {Square} square
 * @property {"miss" | "hit" | "sunk"} result
 * @property {number} [length] Of the ship that sank.
 * @property {number} [ship] The ship that was hit, as an index of `rules.ships`, where it is known.
 */

/**
 * @typedef {object} Grid One fleet's waters, as far as this player knows them.
 * @property {readonly Shot[]} shots The shots that landed here, oldest first.
 * @property {Readonly<Record<Square, Shot>>} at The same, by square.
 * @property {readonly Ship[]} ships Our fleet once it is fixed, or theirs once it is revealed.
 * @property {readonly Ship[]} wrecks The sunk ships whose place the replies prove.
 * @property {readonly Square[]} ruledOut Untried squares that no touching leaves empty.
 * @property {readonly number[]} afloat The lengths not yet sunk, longest first.
 * @property {readonly boolean[]} sunk For each of `rules.ships`, whether it has sunk.
 */

/**
 * @typedef {object} Offer Rules proposed for the next game.
 * @property {number} game
 * @property {Rules} rules
 * @property {number | null} bestOf The length of the series that the game would be part of.
 * @property {true} [watchers] To accept it is to let others watch, and read the match's chat.
 */

/**
 * @typedef {object} Series A run of games that ends when one player has won most of `bestOf`.
 * @property {number} bestOf
 * @property {number} game The place in the series of the newest game, from 1.
 * @property {Score} score
 * @property {boolean} decider Whether the game in play, or else the next, must settle it.
 * @property {Side | null} winner
 */

/**
 * @typedef {object} Result A game's result and verdict.
 * @property {number} game
 * @property {Side | null} winner
 * @property {"sunk" | "resigned" | "cheated"} reason
 * @property {"verified" | "unverified" | "cheated"} verdict
 * @property {readonly Ship[] | null} opponentFleet As revealed. A cheat's may be off the grid.
 * @property {string | null} offence The opponent's first lie, or else ours, as SPEC.md names it.
 * @property {string} message Result and verdict in plain sentences, which name any lie.
 */

/**
 * @typedef {object} Problem Something that went wrong: a code to act on, and sentences to show.
 * @property {string} code
 * @property {string} message
 * @property {true} [retrying] The page is still dialing.
 * @property {Host} [host] Who is there, for `stranger` and `party_now`.
 *
 * @typedef {object} Host Who is hosting, by their hello.
 * @property {string} key
 * @property {string} name
 * @property {readonly string[]} features
 * @property {"on_offer" | "kept" | "gone" | "found" | "ended"} [match] How one that we left
 *   open stands with them. It is `kept` for later, has `ended` if it lacks only a verdict, and is
 *   `found` if they offer one that they had seemed to give up.
 * @property {number} [played] When the one that is `found` was last played.
 * @property {string} [against] Our opponent in it, at a party.
 * @property {Record<string, string>} [said] By id, what `match` would be for each of our unfinished matches there.
 * @property {boolean} [isOpponent] Whether the match in hand is against them.
 * @property {true} [isNew] If we have played someone of that name, but never this key.
 * @property {true} [bot] If a bot plays for them.
 * @property {boolean} [taken] Whether someone else has their seat.
 * @property {string} [wasCalled]
 * @property {string} [fingerprint] If we have met another key under one of their names.
 * @property {true} [namesake] If we have a match open under their name, and it is another key's.
 */

/**
 * @typedef {"checking" | "unsupported" | "failed" | "elsewhere" | "name" | "connecting" | "code"
 *   | "agreeing" | "placing" | "ready" | "your_turn" | "fired" | "their_turn" | "auditing"
 *   | "over" | "between_games"} Phase
 *   `failed` is storage that would not open. `connecting` is also a match that has been turned away.
 * @typedef {"join" | "retry" | "give_up" | "take_over" | "leave" | "reload" | "copy_link" | "games"
 *   | "accept" | "decline" | "offer" | "amend" | "ready" | "fire" | "resign"
 *   | "next_game" | "sit_out" | "standings" | "challenge" | "answer" | "withdraw" | "lobby"} Way
 *   The player's command of that name. `next_game`, `sit_out` and `standings` are `setReady`,
 *   `amend` is `offer`, `withdraw` is `answer`, and `lobby` is `toLobby`.
 *   A page does `reload` and `copy_link` itself.
 * @typedef {"none" | "up" | "lost" | "left" | "stopped"} LinkState
 * @typedef {{by: Side, text: string, unheard?: boolean}} ChatLine A past game says which of
 *   ours the opponent has not acknowledged.
 */

/**
 * @typedef {object} Earlier What became of a match that the host did not resume.
 * @property {string} opponent
 * @property {string} [fingerprint] Of their key, if we have played another of that name.
 * @property {"won" | "lost" | "finished" | "given_up" | "kept"} fate It is `kept` if the host says so.
 * @property {true} [ended] If it is kept only for its verdict.
 * @property {true} [resigned] If the opponent resigned its last game.
 * @property {true} [wrote] If chat of theirs arrived as it was settled, and so was never on show.
 * @property {Score | null} series The score of its last series, unless a verdict is awaited.
 */

/**
 * @typedef {object} View All that a player knows. It is frozen, and replaced at each change.
 * @property {Phase} phase
 * @property {LinkState} link
 * @property {Problem | null} problem What stands in the way now, if anything.
 * @property {readonly Way[]} ways What the player can do now, the likeliest first.
 * @property {boolean} progressing Whether it is waiting for the host, or for anything but the player.
 * @property {Earlier | null} earlier
 * @property {boolean} awaited Whether the match was taken from storage, and its host has yet to come.
 * @property {boolean} maySign Whether a move can be made. A match from storage must hear its opponent first.
 * @property {boolean} inPlay Whether a game is open, or a series is undecided.
 * @property {string} name Our own: the one last used, or "".
 * @property {string} opponent
 * @property {boolean} opponentIsBot
 * @property {string} fingerprint Of the opponent's key.
 * @property {Role} role Our own.
 * @property {string} match The match id in hex, or "".
 * @property {number} game From 1, and 0 before the first.
 * @property {Rules} rules Of the newest game, or else of the newest offer.
 * @property {readonly ShipName[]} names For each of `rules.ships`.
 * @property {Record<Side, Offer | null>} offers Those that await an answer.
 * @property {{by: Side, reason: string} | null} declined A refusal that left no offer standing.
 * @property {Offer | null} lastOffer Before the first game, even if it was declined.
 * @property {Offer | null} replaced The offer before that one, whoever made it.
 * @property {boolean} opponentReady
 * @property {Side | null} first Who calls first, once both are ready.
 * @property {Grid} own "Your fleet": our ships, and the opponent's shots at them.
 * @property {Grid} target "Your shots".
 * @property {Record<Side, readonly Shot[]>} latest The shots of each side's latest turn.
 * @property {number} toCall How many squares `fire` needs, or 0 out of turn.
 * @property {readonly Square[]} aim The untried squares last given to `aim`, before a reload too.
 * @property {readonly Ship[] | null} arrangement The fleet last given to `arrange`, while placing.
 * @property {readonly Square[]} fired Our call, while it awaits its reply.
 * @property {number | null} deadline When the timer calls for us, as `Date.now()` counts.
 * @property {number | null} paused The seconds left, while the timer waits for the link, or for us to aim.
 * @property {readonly ChatLine[]} chat
 * @property {string} draft The line last given to `draft`.
 * @property {number} unread The count last given to `leaveUnread`.
 * @property {Score} score
 * @property {Series | null} series
 * @property {{how: string, told: boolean} | null} ended How the newest game ended, and whether the
 *   opponent has heard, until its verdict is in.
 * @property {Result | null} result Of the newest game, once its verdict is in.
 * @property {PartyView | null} party
 * @property {boolean} overheard Whether others may watch, and read the chat.
 */

/**
 * @typedef {object} PastGame A game that this browser has stored.
 * @property {string} match
 * @property {number} game
 * @property {string} opponent
 * @property {string} [fingerprint] Of their key, only if another opponent has had the same name.
 * @property {string} [hostKey] In hex. Only of a game for two, which nobody else can review.
 * @property {string} [nowCalled] Only if they have since been met under another name.
 * @property {number} when As `Date.now()` counts: when it was last played.
 * @property {Rules} rules
 * @property {readonly ShipName[]} names
 * @property {Grid} own
 * @property {Grid} target
 * @property {"over" | "ended" | "unfinished" | "given_up" | "undecided" | "unplayed"} state An `unfinished`
 *   one can go on, and one that has `ended` can still get its verdict.
 * @property {"unfinished" | "given_up" | "undecided" | null} series If it is the last of a series
 *   that nobody has won.
 * @property {{game: number, bestOf: number} | null} place In its series.
 * @property {Result | null} result
 * @property {{winner: Side | null} | null} forfeit A party's ruling, where the logs prove no result.
 * @property {number | null} nth Its place among our games in a tournament.
 * @property {readonly ChatLine[]} chat
 * @property {string} draft A line that was typed, and never sent.
 * @property {string} message Its verdict, or else why it has none.
 * @property {string} ending As much of that as tells how it ended, if it has.
 */

/**
 * @typedef {object} Rivalry What a store holds of one opponent, apart from the match in hand.
 * @property {Score} score Against their key.
 * @property {boolean} keyChanged Whether their name was met before with another key, and never played with this one.
 * @property {string} [wasCalled] Only if they were last met, or began this match, under another name.
 */

/**
 * What the host's coach says. SPEC.md section 17 explains each part.
 * @typedef {{square: Square, message: string}} Hint
 * @typedef {{best: Square, worth: number, sound: boolean, message: string, lesson?: number,
 *   chances?: Uint8Array}} JudgedShot
 * @typedef {{headline: string, lessons: {message: string, advice: string}[], placement: string,
 *   shooting: Record<Side, string[]>, shots: Record<Side, JudgedShot[]>,
 *   hinted: readonly Square[]}} Review
 * @typedef {Pick<PastGame, "match" | "game" | "opponent" | "rules" | "names" | "own" | "target"
 *   | "result">} Reviewable A past game, or a view.
 */

/**
 * @typedef {object} Standing One player's line in a party's table.
 * @property {string} name
 * @property {boolean} bot
 * @property {"ready" | "playing" | "resting" | "away" | "removed"} presence
 * @property {number} place
 * @property {number} won
 * @property {number} lost
 * @property {number} sinkings Wins by sinking the fleet.
 * @property {number} shots Fired in those.
 * @property {number} cheated
 * @property {boolean} [left] Games against them do not decide the order.
 * @property {boolean} [awaited] No game can start without them.
 * @property {boolean} [free] They can be challenged.
 * @property {string} [against] Their opponent in a friendly match.
 * @property {Pick<Standing, "won" | "sinkings" | "shots">} [counted] Those figures without their
 *   wins over those who left, if they have any.
 *
 * @typedef {"suspended" | "cannot_save" | "restarted" | "lost_everybody"} Pause
 * @typedef {{players: readonly {name: string, won: number, lost: number, parties: number}[],
 *   parties: number}} League The season's running table, the best first.
 * @typedef {{opponent: string, computer?: boolean, rules: Rules, bestOf?: number}} ChallengeTerms
 *   With `computer`, the opponent is a level.
 * @typedef {{by: Side, opponent: string, rules: Rules, bestOf: number, number: number}} Challenge
 *
 * @typedef {object} Standings The whole state of a party, apart from its games.
 * @property {"gathering" | "playing" | "ending" | "over"} stage
 * @property {Rules} rules
 * @property {number} clock The seconds for which a move may be owed.
 * @property {number} rounds
 * @property {number} played
 * @property {number} total
 * @property {number | null} endsAt When no more games start, as `Date.now()` counts.
 * @property {number | null} waitsUntil When it ends without those who are awaited.
 * @property {Pause | null} paused
 * @property {readonly Standing[]} players The best first.
 * @property {Standing | null} you
 * @property {Standing | null} next Your likeliest next opponent.
 *
 * @typedef {object} PartyView A player's part in a party.
 * @property {Standings | null} standings
 * @property {"ready" | "resting" | "undecided"} wish Whether we want another game. Only a choice
 *   or a forfeit makes it `resting`.
 * @property {{friendly: boolean, nth: number | null, ended: boolean} | null} match The one on show.
 * @property {Challenge | null} challenge The one that awaits an answer.
 * @property {Pause | null} paused
 * @property {boolean} suspended Whether the organiser has quit before the end.
 * @property {boolean} opponentIsAway
 * @property {readonly string[]} notices What has lately happened, in sentences.
 * @property {Record<Side, number | null>} clocks When each forfeits, as `Date.now()` counts.
 * @property {{match: string, winner: Side | null, reason: Result["reason"] | "forfeit" | null,
 *   message: string} | null} ruling The organiser's word on the last game.
 */

/**
 * @typedef {object} WatchedMatch One match, as a watcher's own referee has it.
 * @property {string} id
 * @property {Record<Role, string>} players
 * @property {number} game
 * @property {Rules | null} rules
 * @property {Record<Role, Grid> | null} grids Each role's own waters.
 * @property {readonly Role[]} placing
 * @property {Role | null} caller
 * @property {Record<Role, number | null>} clocks
 * @property {readonly Role[]} away
 * @property {boolean} friendly
 * @property {readonly {role: Role, text: string}[]} chat
 * @property {Record<Role, number>} score
 * @property {{winner: Role | null, verdict: Result["verdict"], message: string} | null} result
 * @property {{winner: Role | null, reason: string, message: string} | null} ruling
 *
 * @typedef {object} WatchView All that a watcher knows.
 * @property {LinkState} link
 * @property {Problem | null} problem
 * @property {boolean} over Whether the match or the party has ended, and its host has gone.
 * @property {League | null} league
 * @property {Standings | null} standings None, unless it is a party.
 * @property {readonly WatchedMatch[]} matches
 */

/**
 * @typedef {{type: "connected", resumed: boolean}
 *   | {type: "link", state: LinkState}
 *   | {type: "offered", by: Side, offer: Offer}
 *   | {type: "declined", by: Side, reason: string}
 *   | {type: "started", game: number}
 *   | {type: "opponent_ready"}
 *   | {type: "opened", first: Side, tossed: boolean}
 *   | {type: "your_turn", shots: number}
 *   | {type: "their_turn"}
 *   | {type: "timed_out", squares: readonly Square[]}
 *   | {type: "landed", by: Side, shot: Shot}
 *   | {type: "chat", by: Side, text: string}
 *   | {type: "game_over", result: Result}
 *   | {type: "match_over", winner: Side, score: Score}
 *   | {type: "problem", problem: Problem}} Event
 *   What has just happened, for sounds, effects and announcements. None is repeated on a reload.
 */

/**
 * @typedef {Promise<Problem | null>} Done Null, or why the command changed nothing.
 * @typedef {import("./player.js").Player} Player The one object that a page talks to.
 */

export {};
