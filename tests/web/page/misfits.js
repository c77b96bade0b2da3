// What cannot be read or reached on the screen that is up. A test evaluates this, and calls it.

globalThis.misfits = () => {
  const SLACK = 1.5;
  const SMALLEST_CONTROL = 24;
  const found = new Set();
  const note = (what, element, text = element.textContent) =>
    found.add(`${what}: #${element.closest("[id]")?.id} ${text.trim().slice(0, 30)}`);
  const shown = (element) => element.checkVisibility({ opacityProperty: true });
  const all = (selector, within = document) => [...within.querySelectorAll(selector)].filter(shown);
  const box = (thing) => thing.getBoundingClientRect();
  const lineage = (element) => (element ? [element, ...lineage(element.parentElement)] : []);
  const screen = new DOMRect(0, 0, document.documentElement.clientWidth, innerHeight);
  const across = (a, b) => a.left >= b.left - SLACK && a.right <= b.right + SLACK;
  const inside = (a, b) => across(a, b) && a.top >= b.top - SLACK && a.bottom <= b.bottom + SLACK;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  /** A line's box is taller than its letters. */
  const letters = ({ x, y, width, height }) => new DOMRect(x, y + height / 5, width, height * 0.6);

  /** Whether all of this is on the screen, with nothing else on top. */
  function clear(rect, owner) {
    const [dx, dy] = [Math.min(4, rect.width / 2), Math.min(4, rect.height / 2)];
    const [x, y] = [rect.x + rect.width / 2, rect.y + rect.height / 2];
    const points = [
      [rect.left + dx, y],
      [rect.right - dx, y],
      [x, rect.top + dy],
      [x, rect.bottom - dy],
    ];
    const hits = points.map((point) => document.elementFromPoint(...point));
    return inside(rect, screen) && hits.every((hit) => owner.contains(hit));
  }

  /** Whether a finger, scrolling up and down, can bring it into the clear. */
  function reachable(measure, owner) {
    if (clear(measure(), owner)) return true;
    const scrollers = lineage(owner).filter((each) => getComputedStyle(each).overflowY === "auto");
    if (getComputedStyle(document.body).overflowY === "visible")
      scrollers.push(document.documentElement);
    const before = scrollers.map((each) => each.scrollTop);
    const reached = [0.5, 0.02, 0.25, 0.75, 0.98].some((part) => {
      for (const each of scrollers) {
        const { top, height } = measure();
        each.scrollTop += top - Math.max(0, box(each).top) - (each.clientHeight - height) * part;
      }
      return clear(measure(), owner);
    });
    for (const [index, each] of scrollers.entries()) each.scrollTop = before[index];
    return reached;
  }

  const root = all("dialog[open]").at(-1) ?? document.body;
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const [text, range] = [texts.currentNode, new Range()];
    const owner = text.parentElement;
    // A shortened name keeps its end, which is measured. Banners and grids are measured below.
    const exempt = owner.closest(".unseen, .shortened, #banner, .board, svg");
    if (!text.data.trim() || exempt || !shown(owner)) continue;
    if (getComputedStyle(owner).fontSize === "0px") continue;
    range.selectNode(text);
    for (const [index, line] of [...range.getClientRects()].entries()) {
      const measure = () => letters(range.getClientRects()[index]);
      if (line.width > 0 && !reachable(measure, owner)) note("cannot be read", owner, text.data);
    }
    if (owner.closest(".long")) continue;
    for (const word of text.data.matchAll(/(?<!\S)\p{L}{2,10}(?![^\s.,:])/gu)) {
      range.setStart(text, word.index);
      range.setEnd(text, word.index + word[0].length);
      if (range.getClientRects().length > 1) note("a word is broken", owner, word[0]);
    }
  }

  for (const control of all("button:not([data-square]), input, select, summary, a", root)) {
    const { width, height } = box(control);
    if (Math.min(width, height) < SMALLEST_CONTROL) note("too small to press", control);
    if (!reachable(() => box(control), control)) note("cannot be reached", control);
  }
  for (const board of all(".board", root)) {
    for (const edge of ["top", "bottom"]) {
      const measure = () => {
        const rect = box(board);
        return new DOMRect(rect.x + 8, rect[edge] - (edge === "top" ? 0 : 16), rect.width - 16, 16);
      };
      if (!reachable(measure, board)) note(`its ${edge} cannot be reached`, board, "");
    }
  }
  for (const each of [document.documentElement, ...all("body, main, #stage, dialog")]) {
    if (each.scrollWidth > each.clientWidth + SLACK) note("is wider than its place", each, "");
  }

  const covers = all("#banner > *, dialog[open]");
  for (const vital of all("#status, #timer")) {
    const covered = covers.some((cover) => meet(box(cover), box(vital)));
    if (covered || !inside(box(vital), screen)) note("is covered", vital, "");
  }
  for (const banner of all("#banner > *")) {
    const whole = inside(box(banner), screen) && banner.scrollWidth <= banner.clientWidth;
    if (!whole) note("is cut off", banner);
  }
  const hasNotice = all("#trouble, #party-news").length > 0;
  if (root === document.body && hasNotice && !matchMedia("(max-height: 17em)").matches) {
    for (const each of all("#fire")) if (!clear(box(each), each)) note("needs scrolling", each, "");
  }
  if (root === document.body && !hasNotice) {
    for (const labels of all(":is([data-screen=battle], [data-screen=placing]) .large .numbers")) {
      if (box(labels).width < 10) note("has no labels", labels, "");
    }
    for (const each of all("#fire, #ready, [data-screen=battle] .large .board")) {
      if (!clear(box(each), each)) note("needs scrolling", each, "");
    }
  }
  return [...found];
};
