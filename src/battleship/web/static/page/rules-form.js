// The form for the rules of a challenge or a rematch: a preset and the number of games, with every
// other rule behind "More". It is fetched when it is first wanted.

import { describeRules, PRESETS } from "../core/rules/presets.js";
import { other, range } from "../core/rules/rules.js";
import { button, html, put } from "./dom.js";
import { capital, count } from "./words.js";

/** @import { Done, Player, Role, Rules, Way } from "../core/types.js" */
/**
 * @typedef {object} Question
 * @property {Way} way The form closes when this is no longer on offer.
 * @property {string} action The words on its button.
 * @property {string} opponent
 * @property {Role} role Ours, in the match that the rules are for.
 * @property {Rules} rules Those that it opens with.
 * @property {string} called Their name, if they are no preset.
 * @property {number} bestOf
 * @property {(rules: Rules, bestOf: number) => string} [explain] If there is more to say than the rules.
 * @property {(rules: Rules, bestOf: number) => Done} submit
 */
/** @typedef {[value: string | number, label: string]} Option */

const SERIES = [1, 3, 5];
const TIMERS = [10, 20, 30, 60, 120];
const TURNS = { alternate: "One call each", again: "A hit earns another", salvo: "Salvo" };
const SWITCHES = /** @type {const} */ ([
  ["touching", "Ships may touch"],
  ["name_hits", "Hits name ships"],
  ["hints", "Hints"],
]);

/** @type {Record<string, string | undefined>} What sets a preset apart, unless its grid and fleet do. */
const NOTES = { hasbro: "hits name the ship", russian: "10 ships, no touching" };

/** @type {(label: string, buttons: Iterable<HTMLElement>, style?: string) => HTMLElement} */
const choices = (label, buttons, style = "") =>
  html("fieldset", { class: style }, html("legend", {}, label), ...buttons);

/** @type {(label: string, name: string, options: Option[]) => HTMLElement} */
function menu(label, name, options) {
  const items = options.map(([value, text]) => html("option", { value }, text));
  return html("label", {}, label, html("select", { name }, ...items));
}

/** Every rule, under the terminal's label for it. @param {Question} question */
function everyRule({ rules, role, opponent }) {
  const sizes = range(22).map((n) => /** @type {Option} */ ([n + 5, `${n + 5} by ${n + 5}`]));
  const timers = [...new Set([...TIMERS, rules.timer ?? TIMERS[0]])].map(
    (s) => /** @type {Option} */ ([s, `${s} s a turn`]),
  );
  const switches = SWITCHES.map(([name, label]) =>
    html("label", { class: "switch" }, html("input", { type: "checkbox", name }), label),
  );
  return [
    menu("Grid", "size", sizes),
    html("label", {}, "Ships, by length", html("input", { name: "ships", autocomplete: "off" })),
    menu("Turns", "turns", Object.entries(TURNS)),
    menu("Who starts", "first", [
      ["coin", "A coin decides"],
      [role, "You"],
      [other(role), opponent],
    ]),
    menu("Timer", "timer", [["", "None"], ...timers]),
    html("label", {}, "Best of", html("input", { name: "games", inputmode: "numeric" })),
    ...switches,
  ];
}

/** Why these lengths are no fleet, or "". @param {Rules} rules */
function shipsFault({ ships, size }) {
  if (ships.some((length) => !Number.isInteger(length) || length < 1) || !ships.length) {
    return "Give the length of each ship, like 4, 3, 2.";
  }
  if (ships.length > 24) return "A fleet has 24 ships at most.";
  return ships.some((length) => length > size) ? "No ship can be longer than the grid." : "";
}

/** @type {(rules: Rules, games: number) => string} */
const inBrief = (rules, games) =>
  capital(`${games > 1 ? `a best of ${games}: ` : ""}${describeRules(rules)}.`);

/** @type {{opponent: string, rules: Rules, games: string} | null} What was chosen when the form had to close. */
let interrupted = null;

/** One asking of the question, as a dialog that goes when it is closed. */
export class RulesForm {
  #form = /** @type {HTMLFormElement} */ (html("form"));
  #summary = html("p", { id: "rules-summary", class: "small", role: "status" });
  #problem = html("p", { class: "warning", role: "alert" });
  /** @type {Map<string, HTMLElement>} By their rules in a line. */
  #presets = new Map();
  /** @type {Map<string, HTMLElement>} By their number of games. */
  #series = new Map();
  #explain;

  /** @param {Player} player @param {Question} question */
  constructor(player, question) {
    this.#explain = question.explain ?? inBrief;
    const { way, action, opponent, rules, called, bestOf } = question;
    // If the rules that it opens with are a preset, that takes their place.
    for (const [name, preset] of Object.entries({ [called]: rules, ...PRESETS })) {
      const { size, ships } = preset;
      const note = NOTES[name] ?? `${size} by ${size}, ${count(ships.length, "ship")}`;
      const label = [capital(name), html("small", {}, ` ${note}`)];
      this.#presets.set(
        describeRules(preset),
        button(label, () => this.#fill(preset)),
      );
    }
    for (const games of SERIES) {
      const label = games > 1 ? `Best of ${games}` : "One game";
      this.#series.set(
        `${games}`,
        button(label, () => this.#set({ games })),
      );
    }
    this.#form.append(
      choices(`You against ${opponent}`, this.#presets.values(), "presets"),
      choices("How many games?", this.#series.values()),
      html("details", {}, html("summary", {}, "More"), html("div", {}, ...everyRule(question))),
      this.#summary,
      this.#problem,
      html("button", { class: "primary", "aria-describedby": this.#summary.id }, action),
    );
    const start = interrupted?.opponent === opponent ? interrupted : { rules, games: bestOf };
    interrupted = null;
    this.#set({ games: start.games, first: rules.first });
    this.#fill(start.rules);

    const dialog = /** @type {HTMLDialogElement} */ (
      html("dialog", { id: "rules-form", "aria-labelledby": "rules-title" })
    );
    const heading = html("h2", { id: "rules-title", tabindex: -1, autofocus: "" }, "The rules");
    const close = button("Close", () => dialog.close());
    dialog.append(html("div", { class: "heading" }, heading, close), this.#form);
    this.#form.addEventListener("input", () => this.#describe());
    this.#form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const [chosen, games] = [this.#rules, Number(this.#field("games").value)];
      const fault = shipsFault(chosen) || (await question.submit(chosen, games))?.message;
      if (fault) return put(this.#problem, fault);
      interrupted = null; // Its own offer may have closed it.
      dialog.close();
    });
    document.body.append(dialog);
    dialog.showModal();
    const unsubscribe = player.subscribe(({ ways }) => {
      if (ways.includes(way) || !dialog.open) return;
      const games = this.#field("games").value;
      interrupted = { opponent, rules: this.#rules, games };
      dialog.close();
    });
    dialog.addEventListener("close", () => {
      unsubscribe();
      dialog.remove();
    });
  }

  /** @param {string} name */
  #field(name) {
    return /** @type {HTMLInputElement} */ (this.#form.elements.namedItem(name));
  }

  /** @returns {Rules} */
  get #rules() {
    const value = (/** @type {string} */ name) => this.#field(name).value;
    const [touching, name_hits, hints] = SWITCHES.map(([name]) => this.#field(name).checked);
    return {
      size: Number(value("size")),
      ships: (value("ships").match(/[^\s,]+/g) ?? []).map(Number).sort((a, b) => b - a),
      touching,
      turns: /** @type {Rules["turns"]} */ (value("turns")),
      first: /** @type {Rules["first"]} */ (value("first")),
      timer: Number(value("timer")) || null,
      hints,
      name_hits,
    };
  }

  /** A preset leaves who starts. @param {Rules} rules */
  #fill(rules) {
    const { size, ships, turns, timer } = rules;
    for (const [name] of SWITCHES) this.#field(name).checked = rules[name] ?? false;
    this.#set({ size, ships: ships.join(", "), turns, timer: timer ?? "" });
  }

  /** @param {Record<string, string | number>} values */
  #set(values) {
    for (const [name, value] of Object.entries(values)) this.#field(name).value = `${value}`;
    this.#describe();
  }

  /** Says what the fields come to, and marks the preset that they are. */
  #describe() {
    const [rules, games] = [this.#rules, this.#field("games").value];
    put(this.#summary, shipsFault(rules) ? "" : this.#explain(rules, Number(games)));
    put(this.#problem, "");
    press(this.#presets, describeRules(rules));
    press(this.#series, games);
  }
}

/** @type {(buttons: Map<string, HTMLElement>, chosen: string) => void} */
function press(buttons, chosen) {
  for (const [key, each] of buttons) each.setAttribute("aria-pressed", `${key === chosen}`);
}
