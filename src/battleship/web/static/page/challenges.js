// Friendly matches: who can be played, and the challenge that awaits an answer.

import { announce, button, html, put } from "./dom.js";
import { askRules, rulesCard } from "./lobby.js";
import { named } from "./names.js";
import { doing, matchOf } from "./party-words.js";
import { isolated } from "./words.js";

/** @import { Challenge, Done, Player, Standings, View } from "../core/types.js" */

const LEVELS = ["easy", "normal", "hard"];

/** The others who are here, in an order that no result changes. @param {Standings} standings */
const company = ({ players, you }) =>
  players
    .filter(({ name, presence }) => name !== you?.name && presence !== "removed")
    .sort((a, b) => a.name.localeCompare(b.name));

/** The list of opponents on the party's card, and the dialog of a challenge. */
export class Challenges {
  #people = html("ul", { class: "opponents" });
  #alone = html("p", { class: "small" }, "Nobody else is here yet.");
  #title = html("h2", { id: "challenge-title", tabindex: -1 });
  #rules = html("div", { id: "challenge-rules" });
  #problem = html("p", { class: "warning", role: "alert" });
  #dialog = /** @type {HTMLDialogElement} */ (
    html("dialog", { id: "challenge", "aria-labelledby": "challenge-title" })
  );
  /** @type {Challenge | null} */
  #shown = null;
  /** What the list was last drawn from. */
  #listed = "";
  #no;
  #yes;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    const levels = LEVELS.map((level) => {
      const label = ["Computer ", html("small", {}, level)];
      return html(
        "li",
        {},
        button(label, () => this.#choose(level, true)),
      );
    });
    this.root = html(
      "section",
      { id: "opponents", "aria-labelledby": "opponents-title" },
      html("h3", { id: "opponents-title" }, "Who do you want to play?"),
      this.#alone,
      this.#people,
      html("ul", { class: "opponents computers" }, ...levels),
    );
    this.#no = button("Decline", () => this.#explain(player.answer(false)));
    this.#yes = button("Accept", () => this.#explain(player.answer(true)), "primary");
    for (const each of [this.#no, this.#yes]) each.setAttribute("aria-describedby", this.#rules.id);
    const buttons = html("div", { class: "buttons" }, this.#no, this.#yes);
    const heading = html("div", { class: "heading" }, this.#title);
    this.#dialog.append(heading, this.#rules, this.#problem, buttons);
    this.#dialog.addEventListener("cancel", () => player.answer(false));
    document.body.append(this.#dialog);
  }

  /** @param {View} view */
  draw(view) {
    const { challenge = null, standings } = view.party ?? {};
    this.root.hidden = !view.ways.includes("challenge") && !challenge;
    if (standings) this.#list(standings);
    if (challenge?.number === this.#shown?.number) return;
    this.#shown = challenge;
    if (challenge) this.#open(view, challenge);
    else this.#dialog.close();
  }

  /** It is left alone unless it has changed, since a finger may be on it. @param {Standings} standings */
  #list(standings) {
    const rows = company(standings).map((player) => {
      const why = doing(player, standings.stage) || "only in the tournament";
      return { name: player.name, busy: player.free ? "" : why };
    });
    if (JSON.stringify(rows) === this.#listed) return;
    this.#listed = JSON.stringify(rows);
    const focused = this.#people.querySelector(":focus")?.textContent;
    this.#alone.hidden = rows.length > 0;
    this.#people.replaceChildren(
      ...rows.map(({ name, busy }) =>
        busy
          ? html("li", { class: "busy" }, named(name), " ", html("small", {}, busy))
          : html(
              "li",
              {},
              button([named(name)], () => this.#choose(name, false), "primary"),
            ),
      ),
    );
    const buttons = [...this.#people.querySelectorAll("button")];
    buttons.find(({ textContent }) => textContent === focused)?.focus();
  }

  /** @param {string} opponent @param {boolean} computer */
  #choose(opponent, computer) {
    const [player, { standings } = {}] = [this.#player, this.#player.view.party ?? undefined];
    if (!standings) return;
    askRules(player, {
      way: "challenge",
      action: "Challenge",
      opponent: computer ? `Computer (${opponent})` : isolated(opponent),
      role: "host",
      rules: standings.rules,
      called: "The party's",
      bestOf: 1,
      submit: (rules, bestOf) => player.challenge({ opponent, computer, rules, bestOf }),
    });
  }

  /** @param {View} view @param {Challenge} challenge */
  #open(view, { by, opponent, rules, bestOf }) {
    const [ours, name] = [by === "you", isolated(opponent)];
    const title = ours
      ? `Waiting for ${name} to answer`
      : `${name} challenges you to ${matchOf(bestOf)}`;
    put(this.#title, title);
    const seats = {
      ...view,
      opponent,
      role: /** @type {View["role"]} */ (ours ? "host" : "guest"),
    };
    this.#rules.replaceChildren(...rulesCard(seats, rules, bestOf > 1 ? bestOf : null));
    put(this.#problem, "");
    put(this.#no, ours ? "Withdraw" : "Decline");
    this.#yes.hidden = ours;
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#title.focus();
    announce(`${title}.`);
  }

  /** @param {Done} done */
  async #explain(done) {
    put(this.#problem, (await done)?.message ?? "");
  }
}
