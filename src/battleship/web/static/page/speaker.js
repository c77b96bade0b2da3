// Sound and vibration, and the one button that mutes both. Nothing waits for either.

import { copyOf } from "./dom.js";
import { schedule } from "./sounds.js";

/** @import { Shot } from "../core/types.js" */
/** @import { Sound } from "./sounds.js" */

/** In local storage, with its format. It is there only while the player has muted the page. */
const MUTED = "battleship.muted.1";

let on = false;
/** No browser lets a page make a sound or vibrate before its first tap. */
let tapped = false;
/** @type {AudioContext | null} */
let context = null;

/** After a call or a spell in the background, Safari's context may never run again if resumed. */
function renew() {
  context?.close();
  context = on && tapped ? new AudioContext() : null;
}

/** @param {Sound} sound @param {number} delay In seconds. */
export function play(sound, delay = 0) {
  // A context that is held up would keep its sounds, and play them all at once later.
  if (context?.state === "running") schedule(context, sound, delay);
}

/** One sound for a whole salvo: that of its best result. @param {readonly Shot[]} shots */
export function playLanding(shots) {
  const any = (/** @type {Shot["result"]} */ one) => shots.some(({ result }) => result === one);
  if (shots.length > 0) play(any("sunk") ? "sinking" : any("hit") ? "hit" : "splash");
}

/** @param {number[]} pattern Milliseconds on and off by turns. It replaces any that is under way. */
export function vibrate(pattern) {
  if (on && tapped && pattern.length > 0) navigator.vibrate?.(pattern);
}

/**
 * Starts the speaker, and makes its button.
 * @param {{remembered: boolean}} how One that is not remembered is off until it is asked for.
 */
export function soundButton({ remembered }) {
  const button = /** @type {HTMLElement} */ (copyOf("#sound-button").firstElementChild);
  /** @param {boolean} wanted */
  function turn(wanted) {
    on = wanted;
    button.setAttribute("aria-pressed", `${!on}`);
    renew();
  }
  turn(remembered && !stored((storage) => storage.getItem(MUTED)));
  button.addEventListener("click", (event) => {
    event.stopPropagation();
    tapped = true;
    turn(!on);
    if (context) schedule(context, "turn");
    if (remembered) stored((all) => (on ? all.removeItem(MUTED) : all.setItem(MUTED, "true")));
  });
  for (const type of ["click", "keydown"]) {
    addEventListener(type, () => {
      tapped = true;
      if (context?.state !== "running") renew();
    });
  }
  document.addEventListener("visibilitychange", () => document.hidden || renew());
  return button;
}

/** A browser that refuses storage only forgets the choice. @param {(storage: Storage) => unknown} use */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
