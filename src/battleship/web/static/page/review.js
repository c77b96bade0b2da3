// The review of a game: its lessons, its luck, and each shot beside the best one.
// The host's coach works it all out, and this only shows it. It is loaded when first asked for.

import { addStyles, announce, button, html, put, svg } from "./dom.js";
import { iconButton, ShotByShot } from "./review-shots.js";
import { count, isolated } from "./words.js";

/** @import { Player, Review, Reviewable, Shot } from "../core/types.js" */

const PARTS = { lessons: "Lessons", luck: "Luck", shots: "Shots" };
/** The chart's size, in its own units. */
const [WIDE, HIGH] = [300, 150];

await addStyles("page/review.css");

/** Each side's hits as its shots went by. @type {(game: Reviewable) => HTMLElement} */
function hitChart({ target, own, rules, opponent }) {
  const total = rules.ships.reduce((sum, length) => sum + length, 0);
  const most = Math.max(1, target.shots.length, own.shots.length);
  /** @type {(side: string, shots: readonly Shot[]) => SVGElement} */
  function line(side, shots) {
    const step = (/** @type {Shot} */ { result }) =>
      `l${WIDE / most} ${result === "miss" ? 0 : -HIGH / total}`;
    return svg("path", { class: side, d: `M0 ${HIGH}${shots.map(step).join("")}` });
  }
  /** @type {(x: number, y: number, anchor: string, text: string) => SVGElement} */
  const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
  const picture = svg(
    "svg",
    { viewBox: `-26 -10 ${WIDE + 34} ${HIGH + 32}`, "aria-hidden": "true" },
    svg("path", { class: "axes", d: `M0 0H${WIDE}M0 ${HIGH / 2}H${WIDE}M0 ${HIGH}H${WIDE}` }),
    label(-6, 4, "end", `${total}`),
    label(-6, HIGH + 4, "end", "0"),
    label(WIDE, HIGH + 18, "end", count(most, "shot")),
    line("opponent", own.shots),
    line("you", target.shots),
  );
  const caption = `Hits, shot by shot: yours are the solid line, and ${isolated(opponent)}'s the dashed.`;
  return html("figure", {}, picture, html("figcaption", { class: "small" }, caption));
}

/** The dialog. There is one, which shows one game at a time. */
class ReviewDialog {
  #title = html("h2", { id: "review-title", tabindex: -1 }, "Review");
  #status = html("p", { id: "review-status", role: "status" });
  #again = button("Try again", () => this.#game && this.open(this.#game));
  #shots = new ShotByShot();
  #parts = { lessons: html("div"), luck: html("div"), shots: this.#shots.root };
  #tabs = Object.entries(PARTS).map(([part, label]) => {
    const tab = button(label, () => this.#turnTo(part));
    tab.dataset.part = part;
    return tab;
  });
  #row = html("div", { id: "review-tabs" }, ...this.#tabs);
  #dialog = /** @type {HTMLDialogElement} */ (
    html("dialog", { id: "review", "aria-labelledby": "review-title" })
  );
  /** @type {Reviewable | null} */
  #game = null;
  /** @type {Map<string, ReturnType<Player["review"]>>} So that opening one again asks nothing. */
  #asked = new Map();
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    const close = iconButton("Close", "m6 6 12 12M18 6 6 18", () => this.#dialog.close());
    const heading = html("div", { class: "heading" }, this.#title, this.#row, close);
    for (const [part, element] of Object.entries(this.#parts)) element.id = `review-${part}`;
    const parts = Object.values(this.#parts);
    this.#dialog.append(heading, this.#status, this.#again, ...parts);
    document.body.append(this.#dialog);
    // A game that starts may have a clock.
    player.subscribe((_, events) => {
      if (events.some(({ type }) => type === "started" || type === "connected"))
        this.#dialog.close();
    });
  }

  /** @param {Reviewable} game */
  async open(game) {
    const name = `${game.match} ${game.game}`;
    this.#game = game;
    this.#say("Working out the odds…", false);
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#title.focus();
    const asked = this.#asked.get(name) ?? this.#player.review(game);
    this.#asked.set(name, asked);
    const answer = await asked;
    const { target, own } = game;
    const fits = (/** @type {Review} */ { shots }) =>
      shots.you.length === target.shots.length && shots.opponent.length === own.shots.length;
    if ("code" in answer || !fits(answer)) this.#asked.delete(name);
    if (this.#game !== game) return;
    if ("code" in answer)
      this.#say(answer.message, !["too_long", "no_match"].includes(answer.code));
    else if (fits(answer)) this.#draw(game, answer);
    else this.#say("The host's copy of that game has other shots than this browser's.", false);
  }

  /** In place of a review. @param {string} text @param {boolean} mayRetry */
  #say(text, mayRetry) {
    put(this.#status, text);
    this.#again.hidden = !mayRetry;
    this.#turnTo("");
  }

  /** @param {Reviewable} game @param {Review} review */
  #draw(game, review) {
    const { headline, lessons, placement, shooting } = review;
    put(this.#status, "");
    this.#shots.load(game, review);
    const cards = lessons.map(({ message, advice }, index) => {
      const id = `lesson-${index + 1}`;
      const showMe = button("Show me", () => {
        this.#turnTo("shots");
        this.#shots.showLesson(index + 1);
      });
      showMe.setAttribute("aria-describedby", id);
      return html("li", {}, html("b", { id }, message), html("p", {}, advice), showMe);
    });
    this.#parts.lessons.replaceChildren(
      html("h3", { class: lessons.length > 0 ? "" : "praise" }, headline),
      html("ol", {}, ...cards),
      html("p", { class: "placement" }, placement),
    );
    const blocks = Object.entries(shooting).map(([side, sentences]) =>
      html("div", { class: `shooting ${side}` }, ...sentences.map((text) => html("p", {}, text))),
    );
    this.#parts.luck.replaceChildren(hitChart(game), ...blocks);
    this.#turnTo("lessons");
    announce(headline);
  }

  /** @param {string} shown */
  #turnTo(shown) {
    this.#row.hidden = !shown;
    // The tabs take the title's place, since a small phone needs the height for the grid.
    this.#title.classList.toggle("unseen", shown !== "");
    for (const tab of this.#tabs) tab.setAttribute("aria-pressed", `${tab.dataset.part === shown}`);
    for (const [part, element] of Object.entries(this.#parts)) element.hidden = part !== shown;
    this.#dialog.scrollTo(0, 0);
  }
}

/** @type {ReviewDialog | undefined} */
let dialog;

/** @param {Player} player @param {Reviewable} game */
export function showReview(player, game) {
  dialog ??= new ReviewDialog(player);
  return dialog.open(game);
}
