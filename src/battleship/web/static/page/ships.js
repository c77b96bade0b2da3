// Ships seen from above, bow to the right. A square is 40 units, and the keel lies along y = 0.

import { svg } from "./dom.js";

/** @typedef {[paint: string, path: string]} Part The paint is a class of board.css. */

const SQUARE = 40;

/** @type {(paint: string, x: number, width: number, height: number, y?: number) => Part} */
const box = (paint, x, width, height, y = 0) => [
  paint,
  `M${x} ${y - height / 2}h${width}v${height}h${-width}z`,
];

/** @type {(paint: string, x: number, radius: number, y?: number) => Part} */
const disc = (paint, x, radius, y = 0) => [
  paint,
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 0-.01z`,
];

/** @type {(paint: string, aft: number, fore: number, beam: number, bow: number) => Part} */
function outline(paint, aft, fore, beam, bow) {
  const [shoulder, curve, quarter] = [fore - bow, fore - bow * 0.35, aft + bow * 0.5];
  return [
    paint,
    `M${aft} 0C${aft} ${-beam * 0.8} ${aft + 3} ${-beam} ${quarter} ${-beam}H${shoulder}` +
      `Q${curve} ${-beam} ${fore} 0Q${curve} ${beam} ${shoulder} ${beam}H${quarter}` +
      `C${aft + 3} ${beam} ${aft} ${beam * 0.8} ${aft} 0z`,
  ];
}

/** @type {(end: number, beam: number, bow: number, deck?: string) => Part[]} */
const hull = (end, beam, bow, deck = "deck") => [
  outline("hull", 2.5, end - 2, beam, bow),
  outline(deck, 5, end - 7, beam - 2.6, bow - 4),
];

/** @type {(x: number, facing: number, guns: number) => Part[]} */
function turret(x, facing, guns) {
  const half = 3 + guns * 1.4;
  const barrels = Array.from(
    { length: guns },
    (_, gun) => `M${x} ${(gun - (guns - 1) / 2) * 3.6}h${facing * (half + 9)}`,
  );
  const [back, front] = [x - facing * half, x + facing * half];
  return [
    ["barrel", barrels.join("")],
    [
      "house",
      `M${back} ${1.5 - half}L${x} ${-half}L${front} ${2 - half}V${half - 2}` +
        `L${x} ${half}L${back} ${half - 1.5}z`,
    ],
  ];
}

/** @type {(x: number, radius: number) => Part[]} */
const funnel = (x, radius) => [disc("trim", x, radius), disc("dark", x, radius - 1.8)];

/** @type {(x: number, width: number, beam: number) => Part[]} */
const bridge = (x, width, beam) => [
  ["house", `M${x} ${-beam}h${width - 4}l4 4V${beam - 4}l-4 4H${x}z`],
  ["glass", `M${x + width - 6} ${2.5 - beam}l3 3V${beam - 5.5}l-3 3`],
];

/** @type {(x: number, y: number) => Part} */
const aircraft = (x, y) => ["aircraft", `M${x + 7} ${y}l-5-1.4-4-5h-2l1 5-3-2v6.8l3-2-1 5h2l4-5z`];

/** @type {(end: number) => Part[]} */
const carrier = (end) => [
  outline("hull", 4, end - 2, 12, 30),
  ["runway", `M3-12H30l8-5H${end - 58}l12 6L${end - 10}-8V8L${end - 46} 11l-12 6H38l-8-5H3z`],
  ["edge", `M26-8.5H${end - 16}M26 4.5H${end - 16}`],
  ["stripes", `M28-2H${end - 16}`],
  box("house", 98, 32, 9, 11.5),
  box("dark", 103, 8, 4, 11.5),
  disc("trim", 121, 2.6, 11.5),
  ...[48, 65, 82].map((x) => aircraft(x, 10)),
  aircraft(end - 48, -2),
];

/** @type {(end: number) => Part[]} */
const battleship = (end) => [
  ...hull(end, 15.5, 44, "planks"),
  ...turret(43, -1, 3),
  box("deck", 54, 36, 19),
  ...funnel(62, 5.5),
  ...funnel(74, 5.5),
  ...turret(128, 1, 3),
  ...turret(106, 1, 3),
  ...bridge(82, 14, 9.5),
];

/** @type {(end: number) => Part[]} */
const cruiser = (end) => [
  ...hull(end, 13, 40, "green"),
  ...turret(38, -1, 2),
  box("house", 48, 18, 12),
  ...funnel(56, 5),
  ...turret(91, 1, 2),
  ...bridge(66, 15, 8),
];

/** @type {(end: number) => Part[]} */
const submarine = (end) => [
  ["casing", `M5-11h5l8 11-8 11H5zM${end - 32}-15h6l3 15-3 15h-6z`],
  ["casing", `M2 0Q18-11 46-11H${end - 22}c26 0 26 22 0 22H46Q18 11 2 0z`],
  ["sheen", `M32-6.5Q40-7.5 48-7.5H${end - 20}`],
  ...[34, 43, 52].map((x) => disc("dark", x, 2.7)),
  box("house", 73, 5, 20),
  outline("house", 61, 90, 5, 10),
  disc("dark", 76, 2),
  disc("trim", end - 16, 2.4),
];

/** @type {(end: number) => Part[]} */
const destroyer = (end) => [
  ...hull(end, 11, 32),
  ...funnel(29, 4.5),
  ...turret(57, 1, 1),
  ...bridge(36, 13, 6.5),
];

/** @type {(end: number) => Part[]} */
const boat = (end) => [...hull(end, 11, 18, "planks"), ...bridge(20, 10, 6)];

/** A bridge amidships, with as many guns and funnels as there is room for. @param {number} end */
function warship(end) {
  const middle = end / 2;
  const parts = hull(end, 12.5, Math.min(36, end * 0.3));
  for (let x = middle + 17; x < end - 20; x += 27) parts.push(...turret(x, 1, 2));
  for (let x = middle - 16, n = 0; x > 24; x -= 22, n++) {
    parts.push(...(n % 3 === 0 ? funnel(x, 5.5) : turret(x + 3, -1, 2)));
  }
  return [...parts, ...bridge(middle - 8, 16, 8)];
}

/** The classic five, by name and length. @type {Record<string, (end: number) => Part[]>} */
const CLASSIC = {
  "carrier 5": carrier,
  "battleship 4": battleship,
  "cruiser 3": cruiser,
  "submarine 3": submarine,
  "destroyer 2": destroyer,
};

/**
 * @param {number} length
 * @param {import("../core/types.js").ShipName} [known] Without it, a ship of no particular kind.
 */
export function drawShip(length, known) {
  const end = length * SQUARE;
  const design = CLASSIC[`${known?.name} ${length}`] ?? (length === 1 ? boat : warship);
  const cracks = Array.from({ length: length - 1 }, (_, index) => {
    const lean = index % 2 ? -1 : 1;
    return `M${(index + 1) * SQUARE} ${-12 * lean}l-4 ${7 * lean} 7 ${5 * lean}-5 ${6 * lean}`;
  });
  const drawing = svg(
    "svg",
    { class: "ship", viewBox: `0 -20 ${end} ${SQUARE}`, "aria-hidden": "true" },
    svg("path", { class: "wake", d: outline("", 1, end, 17.5, Math.min(26, end / 3))[1] }),
    ...design(end).map(([paint, d]) => svg("path", { class: paint, d })),
    svg("path", { class: "cracks", d: cracks.join("") }),
  );
  if (known) {
    const badge = [svg("circle", { r: 6.8 }), svg("text", { y: 3.7 }, known.initial)];
    drawing.append(svg("g", { class: "initial" }, ...badge));
  }
  drawing.style.setProperty("--length", `${length}`);
  return drawing;
}
