// Before a game: the name and code, what stands in the way, and the rules on offer.

import { ASK_TO_KEEP, GET_THE_CODE, isParty, option, problem } from "../core/problems.js";
import { CLASSIC, shipNames } from "../core/rules/rules.js";
import { WayButtons } from "./buttons.js";
import { addStyles, announce, find, html, onPress, onSubmit, show, write } from "./dom.js";
import { roster } from "./fleets.js";
import {
  absent,
  changes,
  explainRules,
  fate,
  isolated,
  offerInFull,
  refusal,
  standingOf,
  them,
  told,
} from "./words.js";

/** @import { Done, Earlier, Player, Rules, View } from "../core/types.js" */

/** @type {Record<string, string | undefined>} By problem. */
const TITLES = {
  no_ed25519: "This browser cannot play",
  no_locks: "This browser cannot play",
  no_storage: "Your games did not open",
  later_storage: "Your games did not open",
  elsewhere: "Open in another tab",
  full: "The seat was taken",
  kept_waiting: "Waiting for the seat",
  at_stake: "Your match may be given up",
  reserved: "The seat is being kept",
  still_wanted: "The seat is being kept",
  unreachable: "Looking for the host",
  afresh: "This match is not on offer",
  no_match: "This match is not on offer",
  host_left: "No new game began",
  offer_gone: "No new game began",
  stranger: "Another host is here",
  removed: "You are out of the party",
  party_stopped: "The party has stopped",
  party_now: "There is a party here",
};

/** @type {(view: View, kept: Earlier) => string} */
const atStake = (view, kept) =>
  `${them(view)} has started afresh. If this game begins, your unfinished match with them${standingOf(kept)} is given up. To keep it, ${ASK_TO_KEEP}.`;
const FOR_THE_SEAT = "A new game needs the seat.";
const OLD_CODE = "The code that this page had is another game's.";
const FOR_THE_NEW_GAME = `The code is for the new game that they offer. ${GET_THE_CODE}`;
const TWO_PHONES = `For two phones to play each other, the host starts the game with “battleship party ${option("browser")}”.`;

/** How a match that has been turned away stands. @param {View} view */
function standstill(view) {
  const { ended, inPlay, problem, party, earlier } = view;
  if (ended) {
    const awaited = ended.told ? "shown their fleet" : "heard";
    return `Your game with ${absent(view)} awaits its verdict. ${ended.how}, and they have not ${awaited}.`;
  }
  if (problem?.code === "at_stake") return "";
  if (earlier || party) return fate(view);
  if (inPlay && problem?.code !== "secrets_lost") {
    const isAway = problem?.host || problem?.code === "offer_gone";
    const waits = isAway ? ", and goes on if they come back to it" : "";
    return `Your match with ${absent(view)} is kept${waits}.`;
  }
  return problem?.code === "full" ? TWO_PHONES : "";
}

/** The fleet in a picture, and the rules in words. @type {(view: View, rules: Rules, bestOf?: number | null) => Node[]} */
export const rulesCard = (view, rules, bestOf) => [
  html("ul", { class: "roster named" }, ...roster({ rules, names: shipNames(rules.ships) })),
  html(
    "ul",
    { class: "rules" },
    ...explainRules(view, rules, bestOf).map((s) => html("li", {}, s)),
  ),
];

/** Shows why a command was refused, if it was. @param {string} selector @param {Done} done */
async function explain(selector, done) {
  const problem = await done;
  if (!problem) return;
  write(selector, problem.message);
  announce(problem.message);
}

/** @type {Promise<[typeof import("./rules-form.js"), unknown]> | undefined} */
let rulesForm;

/** @type {(player: Player, question: import("./rules-form.js").Question) => Promise<void>} */
export async function askRules(player, question) {
  rulesForm ??= Promise.all([import("./rules-form.js"), addStyles("page/rules-form.css")]);
  const [{ RulesForm } = {}] = await rulesForm.catch(() => []);
  if (!RulesForm) alert(problem("cut_short").message);
  else if (!document.querySelector("#rules-form")) new RulesForm(player, question);
}

/** @type {(player: Player, from: {rules: Rules, bestOf?: number | null}) => Promise<void>} */
export const offerRules = (player, { rules, bestOf }) =>
  askRules(player, {
    way: player.view.ways.includes("amend") ? "amend" : "offer",
    action: "Offer",
    opponent: them(player.view),
    role: player.view.role,
    rules,
    called: "As before",
    bestOf: bestOf ?? 1,
    explain: player.view.game
      ? (rules, games) => offerInFull(player.view, { rules, bestOf: games > 1 ? games : null })
      : undefined,
    submit: (chosen, games) => player.offer({ ...chosen, bestOf: games }),
  });

/** Whether a party's card takes the place of the lobby's. @param {View} view */
export function isBetweenMatches({ party, phase, offers, declined }) {
  const starting = phase === "agreeing" && !(offers.you || offers.opponent || declined);
  return party !== null && (phase === "between_games" || starting);
}

const codeInLink = (link = location.hash) => new URLSearchParams(link.split("#")[1]).get("code");

/** On the first screen, which otherwise asks only for a name. @param {boolean} isNeeded */
export function offerCodeField(isNeeded) {
  const asks = isNeeded && !codeInLink();
  show("#code-field", asks);
  show("#code-source", asks);
}

function watch() {
  const code = codeInLink();
  location.hash = `watch${code ? `&code=${encodeURIComponent(code)}` : ""}`;
}

/** The card under the picture, which holds one of a form, a notice and an offer. */
export class Lobby {
  /** @type {HTMLInputElement} */
  #name = find("#name");
  /** @type {HTMLInputElement} */
  #code = find("#code");
  /** @type {Promise<unknown> | undefined} */
  #partyScreens;
  /** The player's, before they began to type another. */
  #formerName = "";
  /** The one that was drawn last. */
  #phase = "";
  #ways;

  /** @param {Player} player */
  constructor(player) {
    player.subscribe(({ party }) => {
      if (!party) return;
      this.#partyScreens ??= Promise.all([import("./party.js"), addStyles("page/party.css")]).then(
        ([{ PartyScreens }]) => new PartyScreens(player),
        () => write("#party-text", problem("cut_short").message),
      );
    });
    this.#ways = new WayButtons("#notice .buttons", player);
    onPress("#watch", watch);
    onPress("#notice-watch", watch);
    onPress("#unwatched", () => explain("#offer-title", player.accept({ unwatched: true })));
    this.#name.addEventListener("input", () => {
      this.#warnOfLending(player.view);
      if (this.#name.value.trim()) player.rename(this.#name.value);
    });
    onSubmit("#join", () => {
      const typed = this.#code.value;
      const code = find("#code-field").hidden ? undefined : (codeInLink(typed) ?? typed);
      // The link then holds it, so that a reload does not ask again.
      if (code) history.replaceState(null, "", `#${new URLSearchParams({ code })}`);
      explain("#join-problem", player.join({ name: this.#name.value.trim(), code }));
    });
    onPress("#accept", () => explain("#offer-title", player.accept()));
    onPress("#decline", () => explain("#offer-title", player.decline()));
    onPress("#counter", () => offerRules(player, player.view.lastOffer ?? { rules: CLASSIC }));
  }

  /** Returns what should have the focus. @param {View} view */
  draw(view) {
    const { phase, problem, party, earlier, link } = view;
    const replaces = phase === "agreeing" && link === "up" && !party && earlier?.fate === "kept";
    const became = phase === "code" || phase === "agreeing" ? fate(view) : "";
    write("#earlier", replaces ? atStake(view, earlier) : became);
    find("#earlier").classList.toggle("warning", replaces);
    const asking = phase === "name" || phase === "code";
    show("#loading", phase === "checking");
    show("#join", asking);
    if (phase !== this.#phase) {
      show("#code-field", phase === "code");
      show("#code-source", false);
      if (phase === "name" || link === "up") this.#code.value = "";
    }
    this.#phase = phase;
    if (!asking) {
      this.#formerName = "";
      show("#renamed", false);
    }
    const atParty = isBetweenMatches(view);
    show("#party", atParty);
    show("#offer", phase === "agreeing" && !atParty);
    show("#notice", ["unsupported", "failed", "elsewhere", "connecting"].includes(phase));
    if (atParty) return "#party-title";
    if (phase === "agreeing") return this.#drawOffer(view);
    if (asking) {
      this.#name.value ||= view.name;
      write("#join-problem", this.#aboutTheCode(view));
      const mistyped = this.#code.value !== "" && problem?.code !== "code_needed";
      find("#join-problem").classList.toggle("warning", mistyped);
      return phase === "code" ? "#code" : "#name";
    }
    const otherwise = view.game ? "The match has stopped" : "Could not join";
    const title = link === "stopped" || view.game ? otherwise : "Joining the game";
    const cause = isParty(problem) ? "party_now" : problem?.code;
    // Whoever came for their match must not think that the seat would bring it back.
    const isLost = earlier?.fate === "given_up" && (cause === "full" || cause === "reserved");
    write("#notice-title", isLost ? "Your match cannot go on" : (TITLES[cause ?? ""] ?? title));
    write("#notice-text", isLost ? fate(view) : told(problem));
    write("#notice-more", isLost ? `${FOR_THE_SEAT} ${told(problem)}` : standstill(view));
    // Until there is something to say, a button would only flash past.
    this.#ways.draw(problem ? view : { ways: [], problem }, true);
    return phase === "checking" ? "" : "#notice-title";
  }

  /** @param {View} view */
  #aboutTheCode({ problem, earlier }) {
    const untyped = problem && problem.code !== "too_many_codes" && !this.#code.value;
    const isOld = untyped && problem.code === "wrong_code";
    if (untyped && earlier?.fate === "kept" && !earlier.ended) {
      return isOld ? `${FOR_THE_NEW_GAME} ${OLD_CODE}` : FOR_THE_NEW_GAME;
    }
    return isOld ? `${OLD_CODE} This game has its own. ${GET_THE_CODE}` : (problem?.message ?? "");
  }

  /** A name is not a player: the key is. @param {View} view */
  #warnOfLending({ name }) {
    this.#formerName ||= name;
    const [was, typed] = [this.#formerName, this.#name.value.trim()];
    show("#renamed", !find("#recent").hidden && was !== "" && typed !== was);
    write(
      "#renamed",
      `A new name takes over ${isolated(was)}'s games and score. If this phone is only lent to you, use a private window.`,
    );
  }

  /** @param {View} view @param {boolean} isChanged */
  #offerTitle(view, isChanged) {
    const { offers, declined } = view;
    if (!offers.opponent) {
      return declined && !offers.you ? refusal(view, declined) : `Waiting for ${them(view)}`;
    }
    const { bestOf } = offers.opponent;
    const what = bestOf ? `a best of ${bestOf}` : "a game";
    if (view.link !== "up") return `${them(view)} had offered ${what}`;
    return `${them(view)} ${isChanged ? "now offers other rules" : `offers ${what}`}`;
  }

  /** @param {View} view */
  #drawOffer(view) {
    const { opponent: theirs, you: ours } = view.offers;
    const offer = theirs ?? ours;
    const changed = offer && view.replaced ? changes(view.replaced, offer) : "";
    write("#offer-title", this.#offerTitle(view, changed !== ""));
    const who = view.opponentIsBot ? "You" : `${them(view)} or you`;
    const idle = html("p", {}, `${who} can offer a game, on these rules or others.`);
    const isIdle = !offer && view.declined && view.link === "up";
    const shown = isIdle ? view.lastOffer : offer;
    find("#offer-rules").replaceChildren(
      ...(changed ? [html("p", {}, changed)] : []),
      ...(isIdle ? [idle] : []),
      ...(shown ? rulesCard(view, shown.rules, shown.bestOf) : []),
    );
    const { ways } = view;
    show("#accept", ways.includes("accept"));
    show("#offer-overheard", theirs?.watchers === true);
    show("#unwatched", ways.includes("accept") && theirs?.watchers === true);
    show("#decline", ways.includes("decline"));
    show("#counter", ways.includes("offer") || ways.includes("amend"));
    write("#counter", ways.includes("amend") ? "Change offer" : "Offer a game");
    return "#offer-title";
  }
}
