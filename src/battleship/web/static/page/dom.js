// Finding and making elements. Text only ever becomes text nodes.

/**
 * The element that the page's own markup promises.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, within = document) {
  const found = within.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return /** @type {T} */ (found);
}

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: (Node | string)[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(label: string | (Node | string)[], action: () => unknown, style?: string) => HTMLElement} */
export function button(label, action, style = "") {
  const made = html("button", { type: "button", class: style }, ...[label].flat());
  made.addEventListener("click", action);
  return made;
}

/** Resolves once that style sheet is in force. @param {string} href */
export const addStyles = (href) =>
  new Promise((onload, onerror) => {
    const link = html("link", { rel: "stylesheet", href });
    document.head.append(Object.assign(link, { onload, onerror }));
  });

/** @param {string} selector */
export const copyOf = (selector) =>
  document.importNode(/** @type {HTMLTemplateElement} */ (find(selector)).content, true);

/**
 * Leaves text that has not changed alone, so that a screen reader does not read it again.
 * @param {Element} element
 * @param {string} text
 */
export function put(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {(selector: string, text: string) => void} */
export const write = (selector, text) => put(find(selector), text);

/** @type {(selector: string, shown: boolean) => void} */
export function show(selector, shown) {
  find(selector).toggleAttribute("hidden", !shown);
}

/**
 * Unlike `disabled`, this keeps the keyboard's focus, and a press can still be told why not.
 * @type {(selector: string, enabled: boolean) => void}
 */
export function enable(selector, enabled) {
  find(selector).setAttribute("aria-disabled", `${!enabled}`);
}

/** @type {(selector: string, action: () => unknown) => void} */
export function onPress(selector, action) {
  find(selector).addEventListener("click", action);
}

/** @type {(selector: string, action: () => unknown) => void} */
export function onSubmit(selector, action) {
  find(selector).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** @type {(element: HTMLElement | SVGElement, values: Attributes) => void} */
export function setVariables(element, values) {
  for (const [name, value] of Object.entries(values)) {
    element.style.setProperty(`--${name}`, `${value}`);
  }
}

/** Whether this is the plain letter key, and no shortcut of the browser's. */
export const isLetter = (/** @type {KeyboardEvent} */ event, /** @type {string} */ letter) =>
  event.key.toLowerCase() === letter && !(event.ctrlKey || event.metaKey || event.altKey);

const ANNOUNCEMENTS_KEPT = 12;

/** Says this to a screen reader. @param {string} text */
export function announce(text) {
  const log = find("#announcer");
  log.append(html("p", {}, text));
  if (log.childElementCount > ANNOUNCEMENTS_KEPT) log.firstElementChild?.remove();
}
