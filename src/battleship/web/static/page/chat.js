// The chat: its dialog, the line being typed, and the count of unread lines on its button.

import { bubbles, LINES_SHOWN } from "./bubbles.js";
import { enable, find, onPress, onSubmit, show, write } from "./dom.js";
import { timedOut } from "./words.js";

/** @import { ChatLine, Event, Player, View } from "../core/types.js" */

const LAST_WORDS = 3;

/** One conversation, which outlasts an offer that leads to no game. */
export class Chat {
  /** @type {HTMLDialogElement} */
  #dialog = find("#chat");
  /** @type {HTMLInputElement} */
  #line = find("#line");
  /** The match for which the line is being typed. */
  #match = "";
  /** The fingerprint of the opponent for whom the line is kept, if this match goes. */
  #meantFor = "";
  #link = "";
  /** @type {View | null} The last in which the opponent was in touch, while there is no game. */
  #offer = null;
  /** @type {ChatLine[]} What was said about this opponent's offers just before this match. */
  #before = [];
  /** How many of this match's lines are older than those. */
  #older = 0;
  #drawn = { match: "", lines: 0 };
  /** @type {Set<string>} The matches in which this page has had chat. */
  #talkedIn = new Set();
  #unread = 0;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    onPress("#open-chat", () => {
      write("#chat-problem", "");
      this.#dialog.showModal();
      this.draw(player.view, []);
    });
    const line = this.#line;
    line.addEventListener("input", () => player.draft(line.value));
    onSubmit("#say", async () => {
      const text = line.value.trim();
      line.value = "";
      player.draft("");
      if (!text) return;
      const problem = await player.say(text);
      write("#chat-problem", problem?.message ?? "");
      if (problem) line.value ||= text;
      this.#meantFor = problem ? player.view.fingerprint : "";
      player.draft(line.value);
    });
  }

  /** In a match. @param {View} view @param {readonly Event[]} events */
  draw(view, events) {
    const isOpen = this.#dialog.open;
    if (view.match !== this.#match) this.#moveTo(view);
    if (view.link === "up") this.#offer = view.game ? null : view;
    if (events.some(({ type }) => type === "started")) {
      this.#meantFor = "";
      this.#player.draft(this.#line.value); // Each game has notes of its own.
    }
    if (view.phase === "agreeing") this.#meantFor = view.fingerprint;
    show("#chat-overheard", view.overheard);
    if (view.chat.length) this.#talkedIn.add(view.match);
    show("#chat-earlier", view.game > 1 || [...this.#talkedIn].some((id) => id !== view.match));
    if (view.link !== this.#link) this.#noteLink(view.link);
    // Its banner is behind the chat.
    const late = events.find((event) => event.type === "timed_out");
    if (late && isOpen) write("#chat-problem", `${timedOut(late)} on your last turn.`);
    show("#chat-turn", view.phase === "your_turn" && view.deadline !== null);

    const arrived = events.filter((event) => event.type === "chat" && event.by === "opponent");
    this.#unread = isOpen ? 0 : this.#unread + arrived.length;
    if (this.#unread !== view.unread) this.#player.leaveUnread(this.#unread);
    const button = find("#open-chat");
    button.dataset.unread = this.#unread > 9 ? "9+" : `${this.#unread}`;
    button.setAttribute("aria-label", this.#unread ? `Chat, ${this.#unread} unread` : "Chat");
    if (isOpen) this.#drawLines(view);
  }

  /** Outside a match. The notice that an offer has gone has the end of its chat. @param {View} view */
  drawLastWords({ problem }) {
    const isGone = problem?.code === "host_left" || problem?.code === "offer_gone";
    const { chat = [], opponent = "" } = (isGone && this.#offer) || {};
    show("#last-words", chat.length > 0);
    find("#last-words").replaceChildren(...bubbles(chat.slice(-LAST_WORDS), opponent));
  }

  /** The chat about an offer, and a line that is yet to be sent, follow their reader. @param {View} view */
  #moveTo({ match, fingerprint, draft, unread, chat }) {
    const offer = this.#offer?.fingerprint === fingerprint ? this.#offer : null;
    [this.#before, this.#older] = [offer ? [...this.#before, ...offer.chat] : [], chat.length];
    // The chat of games that are settled is not read back, and so cannot be waiting here.
    const stored = Math.min(unread, chat.filter(({ by }) => by === "opponent").length);
    [this.#unread, this.#offer] = [stored + (offer ? this.#unread : 0), null];
    const unsent = fingerprint === this.#meantFor ? this.#line.value : "";
    [this.#match, this.#meantFor, this.#line.value] = [match, "", draft || unsent];
    if (unsent && !draft) this.#player.draft(unsent);
  }

  /** @param {View["link"]} link */
  #noteLink(link) {
    this.#link = link;
    const [away, stopped] = [link === "lost" || link === "left", link === "stopped"];
    write("#chat-problem", "");
    show("#chat-waiting", away);
    show("#chat-stopped", stopped);
    // What was being typed stays in sight.
    show("#say", !stopped || this.#line.value !== "");
    enable("#say button", !stopped);
  }

  /** Adds only the new lines, which are all that a screen reader then reads. @param {View} view */
  #drawLines({ match, chat, opponent }) {
    const lines = find("#chat-lines");
    const isNew = match !== this.#drawn.match;
    if (!isNew && this.#drawn.lines === chat.length) return;
    if (isNew) lines.replaceChildren();
    const added = isNew
      ? chat.toSpliced(this.#older, 0, ...this.#before)
      : chat.slice(this.#drawn.lines);
    lines.append(...bubbles(added, opponent));
    while (lines.childElementCount > LINES_SHOWN) lines.firstElementChild?.remove();
    lines.scrollTop = lines.scrollHeight;
    this.#drawn = { match, lines: chat.length };
  }
}
