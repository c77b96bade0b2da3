const between = (value, least, most) => Number.isInteger(value) && value >= least && value <= most;

const TABLE = {
  size: (value) => between(value, 5, 26),
  ships: (value, { size }) =>
    Array.isArray(value) && between(value.length, 1, 24) && value.every((ship) => between(ship, 1, size)),
  touching: (value) => typeof value === "boolean",
  turns: (value) => ["alternate", "again", "salvo"].includes(value),
  first: (value) => ["coin", "host", "guest"].includes(value),
  timer: (value) => value === null || between(value, 1, 86_400),
  hints: (value) => typeof value === "boolean",
  name_hits: (value) => value === undefined || typeof value === "boolean",
};

/** Why these rules are not known (SPEC.md section 6), or null if they are. */
export function objection(rules) {
  const unknown = Object.keys(rules).find((name) => !Object.hasOwn(TABLE, name));
  // The name is the opponent's, and is cut so that the reason fits in a decline.
  if (unknown !== undefined) return `The rule "${unknown.slice(0, 40).toWellFormed()}" is unknown.`;
  const wrong = Object.keys(TABLE).find((name) => !TABLE[name](rules[name], rules));
  return wrong ? `The rule "${wrong}" is missing or has a value that is not allowed.` : null;
}

export const longestFirst = (lengths) => lengths.toSorted((a, b) => b - a);
