// What opens over the game: the chat, the menu, and the question before resigning.

import { bubbles, LINES_SHOWN } from "./bubbles.js";
import { enable, find, onPress, onSubmit, show, write } from "./dom.js";
import { rulesCard } from "./lobby.js";
import { saveRecord } from "./past.js";
import { count, timedOut } from "./words.js";

/** @import { Event, Player, View } from "../core/types.js" */

const ONE_GAME = "It counts as one game in the series.";

function closeReading() {
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.matches("#past, #review")) dialog.close();
  }
}

/** The three dialogs, and the count of unread lines on the chat's button. */
export class Dialogs {
  /** @type {HTMLDialogElement} */
  #chat = find("#chat");
  /** @type {HTMLDialogElement} */
  #menu = find("#menu");
  /** @type {HTMLDialogElement} */
  #confirm = find("#confirm");
  /** @type {HTMLInputElement} */
  #line = find("#line");
  /** The match for which the line is being typed. */
  #match = "";
  /** The fingerprint of the opponent for whom the line is kept, if this match goes. */
  #meantFor = "";
  #link = "";
  #drawn = { match: "", lines: 0 };
  /** @type {Set<string>} The matches in which this page has had chat. */
  #talkedIn = new Set();
  #unread = 0;
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    for (const dialog of [this.#chat, this.#menu, this.#confirm]) {
      find(".close", dialog).addEventListener("click", () => dialog.close());
      dialog.addEventListener("click", ({ target, clientY }) => {
        if (target === dialog && clientY < dialog.getBoundingClientRect().top) dialog.close();
      });
    }
    onPress("#open-chat", () => {
      write("#chat-problem", "");
      this.#chat.showModal();
      this.draw(player.view, []);
    });
    onPress("#open-menu", () => {
      const { view } = player;
      const { bestOf } = view.series ?? view.lastOffer ?? {};
      find("#menu-rules").replaceChildren(...rulesCard(view, view.rules, bestOf));
      this.#menu.showModal();
    });
    onPress("#menu-save", () => saveRecord(player));
    onPress("#leave", () => player.leave());
    onPress("#menu-lobby", () => player.toLobby());
    onPress("#resign", () => {
      this.#menu.close();
      write("#confirm-problem", "");
      const { series } = player.view;
      const decides = series && series.score.opponent + 1 > series.bestOf / 2;
      show("#confirm-series", series !== null);
      write("#confirm-series", decides ? "It also loses you the series." : ONE_GAME);
      this.#confirm.showModal();
    });
    onPress("#really-resign", async () => {
      write("#confirm-problem", (await player.resign())?.message ?? "");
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

  closeAll() {
    for (const dialog of [this.#chat, this.#menu, this.#confirm]) dialog.close();
  }

  /** @param {View} view @param {readonly Event[]} events */
  draw(view, events) {
    if (view.match !== this.#match) {
      // The chat of games that are settled is not read back, and so cannot be waiting here.
      this.#unread = Math.min(view.unread, view.chat.filter(({ by }) => by === "opponent").length);
      this.#takeLineTo(view);
    }
    if (events.some(({ type }) => type === "started")) {
      this.#meantFor = "";
      this.#player.draft(this.#line.value); // Each game has notes of its own.
    }
    if (view.phase === "agreeing") this.#meantFor = view.fingerprint;
    const inPlay = view.ways.includes("resign");
    show("#resign", inPlay && view.maySign);
    show("#menu-held", inPlay && !view.maySign);
    show("#menu-lobby", view.ways.includes("lobby"));
    const { match, standings } = view.party ?? {};
    const clock = inPlay && match && !match.friendly && standings?.clock;
    // Nobody loses a turn to the clock while they read about another game.
    const isDue = events.some(({ type }) => type === "your_turn" || type === "started");
    if (isDue && (view.rules.timer || clock)) closeReading();
    const forfeit = `If you leave, or take over ${count(clock || 0, "second")} for a move, you forfeit this game.`;
    write("#menu-forfeit", forfeit);
    show("#menu-forfeit", Boolean(clock));
    show("#menu-saved", !clock);
    show("#chat-overheard", view.overheard);
    if (view.chat.length) this.#talkedIn.add(view.match);
    show("#chat-earlier", view.game > 1 || [...this.#talkedIn].some((id) => id !== view.match));
    if (view.link !== this.#link) this.#noteLink(view.link);
    show("#menu-save", view.game > 0);
    if (!inPlay) this.#confirm.close();
    // Its banner is behind the chat.
    const late = events.find((event) => event.type === "timed_out");
    if (late && this.#chat.open) write("#chat-problem", `${timedOut(late)} on your last turn.`);
    show("#chat-turn", view.phase === "your_turn" && view.deadline !== null);

    const arrived = events.filter((event) => event.type === "chat" && event.by === "opponent");
    this.#unread = this.#chat.open ? 0 : this.#unread + arrived.length;
    if (this.#unread !== view.unread) this.#player.leaveUnread(this.#unread);
    const button = find("#open-chat");
    button.dataset.unread = this.#unread > 9 ? "9+" : `${this.#unread}`;
    button.setAttribute("aria-label", this.#unread ? `Chat, ${this.#unread} unread` : "Chat");
    if (this.#chat.open) this.#drawChat(view);
  }

  /** A line that could not be sent, or was about an offer, follows its reader into a new match. @param {View} view */
  #takeLineTo({ match, fingerprint, draft }) {
    const unsent = fingerprint === this.#meantFor ? this.#line.value : "";
    [this.#match, this.#meantFor, this.#line.value] = [match, "", draft || unsent];
    if (unsent && !draft) this.#player.draft(unsent);
  }

  /** @param {View["link"]} link */
  #noteLink(link) {
    this.#link = link;
    const [away, stopped] = [link === "lost" || link === "left", link === "stopped"];
    for (const refusal of ["#chat-problem", "#confirm-problem"]) write(refusal, "");
    show("#chat-waiting", away);
    show("#chat-stopped", stopped);
    // What was being typed stays in sight.
    show("#say", !stopped || this.#line.value !== "");
    enable("#say button", !stopped);
  }

  /** Adds only the new lines, which are all that a screen reader then reads. @param {View} view */
  #drawChat(view) {
    const lines = find("#chat-lines");
    const known = view.match === this.#drawn.match ? this.#drawn.lines : 0;
    if (known === 0) lines.replaceChildren();
    if (known === view.chat.length) return;
    lines.append(...bubbles(view.chat.slice(known), view.opponent));
    while (lines.childElementCount > LINES_SHOWN) lines.firstElementChild?.remove();
    lines.scrollTop = lines.scrollHeight;
    this.#drawn = { match: view.match, lines: view.chat.length };
  }
}
