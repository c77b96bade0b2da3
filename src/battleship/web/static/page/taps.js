// Ignores the second press of a finger or a key, if what lies under it has changed since the first.
// It sees each event before the rest of the page does, so no button has to ask for this.

/** How long something new is safe from the finger that was already there. */
const SETTLING_MS = 600;
/** How long an answer to a press may take, and still count as appearing under that finger. */
const ANSWER_MS = 2000;
const LOOK_MS = 100;
/** In pixels: two taps this close together are on one spot. */
const SAME_SPOT = 40;

/**
 * What a press on this element would mean. A button means its words and whatever describes it, such
 * as the offer that it accepts. A grid is one control, whichever square is pressed.
 * @param {Element | null} element
 */
function meaningOf(element) {
  const control = element?.closest("[role=grid]") ?? element?.closest("button, input, a, dialog");
  if (!control) return "";
  const name = control.id || control.getAttribute("aria-label");
  if (!control.matches("button, a")) return `${name}`;
  const description = document.getElementById(control.getAttribute("aria-describedby") ?? "");
  return [name, control.textContent, description?.textContent].join("\n");
}

/** One press: of a finger on a spot, or with no spot, of a key on whatever has the focus. */
class Press {
  #made = performance.now();
  /** Until when a press here is a second one. It starts once the change has been drawn, however late. */
  #until = Number.POSITIVE_INFINITY;
  #spot;
  #meaning;
  #seen;

  /** @param {{clientX: number, clientY: number}} [spot] */
  constructor(spot) {
    this.#spot = spot;
    this.#meaning = meaningOf(this.#under);
    this.#seen = this.#meaning;
  }

  get #under() {
    const spot = this.#spot;
    return spot ? document.elementFromPoint(spot.clientX, spot.clientY) : document.activeElement;
  }

  get changed() {
    return meaningOf(this.#under) !== this.#meaning;
  }

  /** By when the event was made, since a busy page hears of it late. @param {Event} event */
  isRecent(event) {
    return event.timeStamp < this.#until;
  }

  /** @param {{clientX: number, clientY: number}} [spot] */
  isAt(spot) {
    const ours = this.#spot;
    if (!spot || !ours) return spot === ours;
    return Math.hypot(spot.clientX - ours.clientX, spot.clientY - ours.clientY) < SAME_SPOT;
  }

  prolong() {
    this.#until = performance.now() + SETTLING_MS;
  }

  /** A third tap is as blind as the second, but someone who goes on tapping means it. */
  repeat() {
    if (performance.now() - this.#made < ANSWER_MS) this.prolong();
  }

  /** Each change starts the guard afresh. Returns whether to look again. */
  look() {
    const before = this.#seen;
    this.#seen = meaningOf(this.#under);
    if (this.#seen !== before) this.prolong();
    if (performance.now() - this.#made < ANSWER_MS) return true;
    if (this.#until === Number.POSITIVE_INFINITY) this.#until = 0;
    return false;
  }
}

export function ignoreSecondPresses() {
  /** @type {Press | null} */
  let last = null;
  /** Whether the rest of this press's events are to be ignored, as its first was. */
  let ignoring = false;
  let looking = 0;

  /** @param {Press} press */
  function remember(press) {
    last = press;
    clearInterval(looking);
    looking = window.setInterval(() => last?.look() || clearInterval(looking), LOOK_MS);
  }

  /** @param {Event} event */
  function ignore(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
    last?.repeat();
  }

  /** @param {Event} event @param {PointerEvent} [spot] */
  function begin(event, spot, held = false) {
    ignoring = last !== null && (held || last.isRecent(event)) && last.isAt(spot) && last.changed;
    if (ignoring) ignore(event);
    else remember(new Press(spot));
  }

  /** @type {<K extends keyof WindowEventMap>(type: K, act: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, act) => addEventListener(type, act, { capture: true });

  on("pointerdown", (event) => begin(event, event));
  on("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") begin(event, undefined, event.repeat);
    else [last, ignoring] = [null, false];
  });
  on("pointerup", (event) => ignoring && ignore(event));
  on("click", (event) => {
    const byPointer = event.detail > 0 && last?.isAt(event);
    // A tap goes to what is there when the finger lifts, which may have come since it landed.
    if (ignoring || (byPointer && last?.changed)) ignore(event);
    // A browser moves a near miss onto the button, so this spot is truer than where it landed.
    else if (byPointer) remember(new Press(event));
    ignoring = false;
  });
  on("keyup", (event) => {
    if (ignoring) ignore(event);
    ignoring = false;
  });
  // A finger that scrolls, or a mouse that goes elsewhere, has finished with its spot.
  on("pointercancel", () => {
    [last, ignoring] = [null, false];
  });
  on("pointermove", (event) => {
    if (!last?.isAt(event) && !last?.isAt(undefined)) last = null;
  });
}
