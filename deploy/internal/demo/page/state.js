// All that the page shows. Whatever draws a part of it watches that part.

export const state = {
  /** @type {"ko" | "en"} */
  language: "en",
  /** @type {"none" | "home" | "receipt" | "pots" | "pot" | "orders" | "form" | "confirm" | "sign" | "result"} */
  screen: "none",
  /** @type {string} The name of a text about the phone as a whole, or "". */
  notice: "starting",
  /** @type {import("./app/device.js").Device | undefined} */
  device: undefined,

  /** @type {import("./client.gen.js").Balance | undefined} */
  balance: undefined,
  /** Whether the latest attempt to read the balance failed. */
  unreachable: false,
  /** @type {import("./app/history.js").Search} */
  search: {},
  /** @type {import("./app/history.js").History | undefined} */
  history: undefined,
  /** @type {import("./client.gen.js").ReadSchemas["Receipt"] | undefined} */
  receipt: undefined,
  /** @type {import("./client.gen.js").Transfer[]} The latest. */
  transfers: [],
  /** @type {string[]} The transfers that the customer knows to have failed or come back. */
  told: [],
  /** @type {import("./app/pots.js").Pot[] | undefined} */
  pots: undefined,
  /** @type {import("./app/orders.js").StandingOrder[] | undefined} */
  standingOrders: undefined,

  /** @type {import("./app/payment.js").Draft | undefined} */
  draft: undefined,
  /** @type {import("./app/payment.js").Order | undefined} The latest. */
  order: undefined,
  /** @type {import("./app/payment.js").Progress} What the phone knows of that order. */
  progress: {},

  /** @type {{key?: string, count?: number}} How many requests had the latest order's key. */
  tries: {},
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
 * Leaves alone what was read again and has not changed, so that a list is not redrawn under the customer's finger.
 * @param {Partial<typeof state>} changes
 */
export function updateIfDifferent(changes) {
  update(Object.fromEntries(Object.entries(changes).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(state[name]))));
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
