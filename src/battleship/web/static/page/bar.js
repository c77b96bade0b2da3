// What surrounds every screen: the status, the timer, the tab's title, trouble, and staying awake.

import { keepAwake } from "./awake.js";
import { WayButtons } from "./buttons.js";
import { announce, find, html, setVariables, show, write } from "./dom.js";
import { putNamed } from "./names.js";
import { play, soundButton } from "./speaker.js";
import { minutes, standing, status, told, trouble } from "./words.js";

/** @import { Player, View } from "../core/types.js" */

const URGENT_SECONDS = 5;
const URGENT_FORFEIT_SECONDS = 15;
const GRACE_MS = 1200;
const THEIRS = "Their clock";
const TURNS = ["ready", "your_turn", "fired", "their_turn"];

/** The time that runs out first, with its label if it is a party's. @type {(view: View) => [number | null, string]} */
function clockOf({ deadline, party, phase }) {
  const owing = phase === "placing" || phase === "your_turn";
  const forfeit = phase === "over" ? null : party?.clocks[owing ? "you" : "opponent"];
  if (!forfeit || (deadline !== null && deadline < forfeit)) return [deadline, ""];
  return [forfeit, owing ? "Forfeit in" : THEIRS];
}

/** Leaving is in the menu, and is offered here only where no game is waiting. @param {View} view */
function waysPast({ ways, link, party }) {
  const idle = (link === "left" || link === "lost") && !ways.includes("resign");
  return ways.filter((way) => way !== "leave" || (idle && !party));
}

/** Tells the styles where the bar ends, and its row for the turn, since both depend on their text. */
function measure() {
  const turn = find("#standing").getBoundingClientRect().top;
  setVariables(document.documentElement, {
    bar: `${find("#bar").offsetHeight}px`,
    turn: `${turn}px`,
  });
}

/** Its parts wrap whole, so that no score is split over two lines. @param {View} view */
function drawStanding(view) {
  const [line, text] = [find("#standing"), standing(view)];
  if (line.textContent === text) return;
  line.replaceChildren();
  for (const part of text.split(/(?<=· )/)) {
    putNamed(line.appendChild(html("span")), part, view.opponent);
  }
}

/** The top of the page during a match. */
export class Bar {
  #tick = 0;
  #grace = 0;
  /** The seconds that the clock last showed. */
  #seconds = 0;
  /** @type {number | null} */
  #lostAt = null;
  #trouble = "";
  #ways;

  /** @param {Player} player */
  constructor(player) {
    new ResizeObserver(measure).observe(find("#bar"));
    find("#open-chat").before(soundButton({ remembered: true }));
    this.#ways = new WayButtons("#trouble", player);
  }

  /** Returns whether a match is on. @param {View} view */
  draw(view) {
    const now = status(view);
    const inMatch = now !== "";
    show("#bar", inMatch);
    putNamed(find("#status"), now, view.opponent);
    drawStanding(view);
    const partyOver = view.party !== null && view.link === "none";
    const cut = inMatch && view.link !== "up" && !partyOver ? "Not connected" : now;
    document.title = cut ? `${cut} – Battleship` : "Battleship";

    // A reload, or a link that is back at once, should not make the boards jump.
    clearTimeout(this.#grace);
    if (view.link === "lost" && !this.#trouble && !view.problem) {
      this.#lostAt ??= performance.now();
      const wait = this.#lostAt + GRACE_MS - performance.now();
      this.#grace = window.setTimeout(() => this.#drawTrouble(view, inMatch), wait);
    } else {
      this.#lostAt = null;
      this.#drawTrouble(view, inMatch);
    }

    const [deadline, whose] = view.paused === null ? clockOf(view) : [null, "Paused"];
    if (whose) find("#timer").dataset.whose = whose;
    else delete find("#timer").dataset.whose;
    this.#countDown(deadline, whose ? URGENT_FORFEIT_SECONDS : URGENT_SECONDS);
    if (view.paused !== null) {
      show("#timer", true);
      write("#timer", minutes(view.paused * 1000));
    }
    const expectant = view.party ? !partyOver : inMatch && view.phase !== "over";
    keepAwake(expectant && view.link !== "stopped");
    return inMatch;
  }

  /** @param {View} view @param {boolean} inMatch */
  #drawTrouble(view, inMatch) {
    const text = inMatch ? trouble(view) : "";
    show("#trouble", text !== "");
    write("#trouble-text", text);
    if (text && view.link !== "up" && TURNS.includes(view.phase)) write("#status", "On hold");
    show("#trouble-past", this.#ways.draw({ ...view, ways: waysPast(view) }));
    // A party's card announces its own trouble.
    const said = inMatch || view.phase === "between_games" ? text : told(view.problem);
    if (said && said !== this.#trouble) announce(said);
    this.#trouble = said;
  }

  /** @param {number | null} deadline @param {number} urgentSeconds */
  #countDown(deadline, urgentSeconds) {
    clearTimeout(this.#tick);
    show("#timer", deadline !== null);
    if (deadline === null) return;
    const left = Math.max(0, deadline - Date.now());
    const seconds = Math.ceil(left / 1000);
    write("#timer", minutes(left));
    const urgent = seconds <= urgentSeconds;
    if (urgent && !find("#timer").classList.contains("urgent")) announce(`${seconds} s left.`);
    find("#timer").classList.toggle("urgent", urgent);
    const ours = find("#timer").dataset.whose !== THEIRS;
    if (ours && seconds !== this.#seconds && left > 0 && seconds <= URGENT_SECONDS) play("tick");
    this.#seconds = seconds;
    if (left > 0)
      this.#tick = window.setTimeout(
        () => this.#countDown(deadline, urgentSeconds),
        (left % 1000) + 1,
      );
  }
}
