// A player's name where room is short. It loses its middle, since two may differ only at the end.

import { html } from "./dom.js";

const LONG_NAME = 7;
const END_KEPT = 4;

/** In characters as a reader counts them. @param {string} name */
const lettersOf = (name) => [...new Intl.Segmenter().segment(name)].map(({ segment }) => segment);

/** A long name is in two parts, of which a style may shorten the first. @param {string} name */
export function named(name) {
  const letters = lettersOf(name);
  if (letters.length <= LONG_NAME) return html("bdi", {}, name);
  const start = html("span", { class: "shortened" }, letters.slice(0, -END_KEPT).join(""));
  return html("bdi", { class: "long" }, start, html("span", {}, letters.slice(-END_KEPT).join("")));
}

/**
 * Like `put`, for a sentence that may hold this name.
 * @type {(element: Element, text: string, name: string) => void}
 */
export function putNamed(element, text, name) {
  if (element.textContent === text) return;
  const at = lettersOf(name).length > LONG_NAME ? text.indexOf(name) : -1;
  const parts = at < 0 ? [text] : [text.slice(0, at), named(name), text.slice(at + name.length)];
  element.replaceChildren(...parts);
}
