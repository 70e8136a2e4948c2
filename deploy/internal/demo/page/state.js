// All that the page shows. Whatever draws a part of it watches that part.

export const state = {
  /** @type {"ko" | "en"} */
  language: "en",
  /** @type {"none" | "home" | "form" | "confirm" | "sign" | "result"} */
  screen: "none",
  /** @type {string} The name of a text about the phone as a whole, or "". */
  notice: "starting",
  /** @type {import("./app/device.js").Device | undefined} */
  device: undefined,

  /** @type {import("./app/account.js").Balance | undefined} */
  balance: undefined,
  /** Whether the latest attempt to read the balance failed. */
  unreachable: false,
  /** @type {import("./app/account.js").Entry[]} */
  entries: [],
  /** @type {import("./app/transfer.js").Transfer[]} */
  openTransfers: [],

  /** @type {import("./app/transfer.js").Draft | undefined} */
  draft: undefined,
  /** @type {import("./app/transfer.js").Order | undefined} The latest. */
  order: undefined,
  /** @type {import("./app/transfer.js").Progress} What the phone knows of that order. */
  progress: {},

  /** @type {Record<string, string | undefined>} The condition of what each switch breaks. */
  conditions: {},
  /** @type {import("./app/http.js").Call[]} Newest first. */
  calls: [],
};

const watchers = [];

/** @param {Partial<typeof state>} changes */
export function update(changes) {
  const changed = Object.keys(changes).filter((name) => state[name] !== changes[name]);
  Object.assign(state, changes);
  for (const { names, draw } of watchers) {
    if (names.some((name) => changed.includes(name))) draw();
  }
}

/**
 * Draws now, and whenever the language or one of the named members is replaced.
 * @param {(keyof typeof state)[]} names
 * @param {() => void} draw
 */
export function watch(names, draw) {
  watchers.push({ names: [...names, "language"], draw });
  draw();
}
