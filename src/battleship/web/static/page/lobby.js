// Before a game: the name and code, what stands in the way, and the rules on offer.

import { CLASSIC, shipNames } from "../core/rules/rules.js";
import { announce, find, html, onPress, onSubmit, show, write } from "./dom.js";
import { roster } from "./fleets.js";
import { PartyCard } from "./party.js";
import { explainRules, refusal, them, told } from "./words.js";

/** @import { Done, Player, Rules, View } from "../core/types.js" */

/** @type {Record<string, string | undefined>} By phase, or else by problem. */
const TITLES = {
  unsupported: "This browser cannot play",
  elsewhere: "Open in another tab",
  full: "The seat is taken",
  reserved: "The seat is being kept",
  unreachable: "Looking for the host",
};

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
export async function explain(selector, done) {
  const problem = await done;
  if (!problem) return;
  write(selector, problem.message);
  announce(problem.message);
}

/** Says what this host offers besides a seat. @param {readonly string[]} features */
export function offerWays(features) {
  show("#join-overheard", features.includes("party"));
  show("#watch", features.includes("watch"));
  show("#notice-watch", features.includes("watch"));
}

function watch() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  location.hash = `watch${code ? `&code=${encodeURIComponent(code)}` : ""}`;
}

/** The card under the picture, which holds one of a form, a notice and an offer. */
export class Lobby {
  /** @type {HTMLInputElement} */
  #name = find("#name");
  /** @type {HTMLInputElement} */
  #code = find("#code");
  #party;

  /** @param {Player} player */
  constructor(player) {
    this.#party = new PartyCard(player);
    onPress("#watch", watch);
    onPress("#notice-watch", watch);
    onPress("#unwatched", () => explain("#offer-title", player.accept({ unwatched: true })));
    onSubmit("#join", () => {
      const code = player.view.phase === "code" ? { code: this.#code.value } : {};
      explain("#join-problem", player.join({ name: this.#name.value.trim(), ...code }));
    });
    onPress("#notice-back", () => player.leave());
    onPress("#notice-retry", () => player.retry());
    onPress("#accept", () => explain("#offer-title", player.accept()));
    onPress("#decline", () => explain("#offer-title", player.decline()));
    onPress("#counter", () =>
      explain("#offer-title", player.offer({ name_hits: false, ...CLASSIC })),
    );
  }

  /** Returns what should have the focus. @param {View} view */
  draw(view) {
    const { phase, problem } = view;
    const asking = phase === "name" || phase === "code";
    show("#loading", phase === "checking");
    show("#join", asking);
    show("#offer", phase === "agreeing" && !view.party);
    show("#notice", ["unsupported", "elsewhere", "connecting"].includes(phase));
    if (this.#party.draw(view)) return "#party-title";
    if (phase === "agreeing") return this.#drawOffer(view);
    if (asking) {
      this.#name.value ||= view.name;
      this.#code.required = phase === "code";
      show("#code-field", phase === "code");
      write("#join-problem", problem?.message ?? "");
      return phase === "code" ? "#code" : "#name";
    }
    const stopped = view.link === "stopped";
    const otherwise = stopped ? "Could not join" : "Joining the game";
    write("#notice-title", TITLES[phase] ?? TITLES[problem?.code ?? ""] ?? otherwise);
    write("#notice-text", told(problem));
    show("#notice-back", phase === "connecting" && problem !== null);
    show("#notice-retry", phase === "connecting" && stopped);
    return phase === "checking" ? "" : "#notice-title";
  }

  /** @param {View} view */
  #drawOffer(view) {
    const { opponent: theirs, you: ours } = view.offers;
    const offer = theirs ?? ours;
    const waiting = `Waiting for ${them(view)}`;
    const declined = view.declined ? refusal(view, view.declined) : waiting;
    write("#offer-title", theirs ? `${them(view)} offers a game` : ours ? waiting : declined);
    const idle = html("p", {}, `${them(view)} can offer other rules, or you can.`);
    const otherwise = view.declined ? [idle] : [];
    find("#offer-rules").replaceChildren(
      ...(offer ? rulesCard(view, offer.rules, offer.bestOf) : otherwise),
    );
    show("#accept", theirs !== null);
    show("#offer-overheard", theirs?.watchers === true);
    show("#unwatched", theirs?.watchers === true);
    show("#decline", theirs !== null);
    show("#counter", !offer && view.declined !== null);
    return "#offer-title";
  }
}
