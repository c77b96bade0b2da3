// What this browser knows of the opponent from earlier matches: the all-time score, and whether
// their name or their key has changed.

import { announce, put } from "./dom.js";
import { isolated, standIn, them } from "./words.js";

/** @import { Player, Rivalry, View } from "../core/types.js" */

/** @type {(view: View, rivalry: Rivalry) => string} */
function allTime(view, { score }) {
  const [you, opponent] = [score.you + view.score.you, score.opponent + view.score.opponent];
  const onShow = view.series?.score ?? view.score;
  if (you === onShow.you && opponent === onShow.opponent) return "";
  return `All time: you ${you}, ${them(view)} ${opponent}`;
}

/** @type {(view: View, rivalry: Rivalry) => string} */
const identity = (view, { keyChanged, wasCalled }) =>
  [
    wasCalled && `${them(view)} is the player who was called ${isolated(wasCalled)}.`,
    keyChanged &&
      `You have met another ${them(view)} before, or they have a new key: ${view.fingerprint}`,
  ]
    .filter(Boolean)
    .join(" ");

/** Fills every place on the page that is kept for those two. */
export class Rivals {
  /** The match and the name for which the store was last read. */
  #readFor = "";
  /** @type {Rivalry | null} */
  #rivalry = null;
  /** Our name at a party, once it has been pointed out. */
  #alias = "";
  #player;
  #greet;

  /** @param {Player} player @param {(text: string, note: string) => void} greet Shows a banner. */
  constructor(player, greet) {
    this.#player = player;
    this.#greet = greet;
  }

  /** @param {View} view */
  draw(view) {
    const about = view.match && `${view.match} ${view.opponent}`;
    if (about !== this.#readFor) this.#lookUp(about);
    this.#tellOfAlias(view);
    const [score, key] = [allTime, identity].map((say) =>
      this.#rivalry ? say(view, this.#rivalry) : "",
    );
    const who = [view.link === "up" && standIn(view), key].filter(Boolean).join(" ");
    for (const [name, text] of Object.entries({ "all-time": score, "new-key": who })) {
      for (const place of document.getElementsByClassName(name)) put(place, text);
    }
  }

  /** A party keeps the name with which we first came. Its lobby shows that, and a game does not. @param {View} view */
  #tellOfAlias({ party, name, inPlay, link }) {
    const alias = party?.standings?.you?.name ?? name;
    if (!inPlay || link !== "up" || alias.startsWith(name) || alias === this.#alias) return;
    this.#alias = alias;
    const text = `This party still knows you as ${isolated(alias)}`;
    announce(`${text}.`);
    this.#greet(text, "");
  }

  /** @param {string} about */
  async #lookUp(about) {
    [this.#readFor, this.#rivalry] = [about, null];
    const rivalry = about ? await this.#player.rivalry().catch(() => null) : null;
    if (!rivalry || about !== this.#readFor) return;
    const { view } = this.#player;
    this.#rivalry = rivalry;
    this.draw(view);
    // A game that is taken up again may have ended meanwhile, so its score is yet to be known.
    const meeting = view.phase === "agreeing" || (view.party && view.phase === "placing");
    if (!meeting) return;
    const [text, note = ""] = [allTime(view, rivalry), identity(view, rivalry)].filter(Boolean);
    if (text) announce(`${text}. ${note}`);
    // An offer has a place for it, and a party's game starts with none.
    if (text && view.party) this.#greet(text, note);
  }
}
