// What opens over the game: the chat, the menu, and the question before resigning.

import { Chat } from "./chat.js";
import { find, onPress, show, write } from "./dom.js";
import { rulesCard } from "./lobby.js";
import { saveRecord } from "./past.js";
import { count } from "./words.js";

/** @import { Event, Player, View } from "../core/types.js" */

const ONE_GAME = "It counts as one game in the series.";

function closeReading() {
  for (const dialog of document.querySelectorAll("dialog")) {
    if (dialog.matches("#past, #review")) dialog.close();
  }
}

/** The three dialogs, which are open only in a match. */
export class Dialogs {
  /** @type {HTMLDialogElement} */
  #menu = find("#menu");
  /** @type {HTMLDialogElement} */
  #confirm = find("#confirm");
  /** @type {HTMLDialogElement[]} */
  #all = [find("#chat"), this.#menu, this.#confirm];
  #link = "";
  #chat;

  /** @param {Player} player */
  constructor(player) {
    this.#chat = new Chat(player);
    for (const dialog of this.#all) {
      find(".close", dialog).addEventListener("click", () => dialog.close());
      dialog.addEventListener("click", ({ target, clientY }) => {
        if (target === dialog && clientY < dialog.getBoundingClientRect().top) dialog.close();
      });
    }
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
  }

  /** @param {View} view It is outside a match. */
  closeAll(view) {
    for (const dialog of this.#all) dialog.close();
    this.#chat.drawLastWords(view);
  }

  /** @param {View} view @param {readonly Event[]} events */
  draw(view, events) {
    this.#chat.draw(view, events);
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
    show("#menu-save", view.game > 0);
    if (view.link !== this.#link) write("#confirm-problem", "");
    this.#link = view.link;
    if (!inPlay) this.#confirm.close();
  }
}
