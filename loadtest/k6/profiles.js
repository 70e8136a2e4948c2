// @ts-check
// The load profiles. `make load` runs this file, and sets its environment.

import { anyone, ask, customers, elsewhere, pair, read, transfer, unexpected } from "./bank.js";

// Arrivals a second, for 30 million customers.
const peak = { transfers: 2315, reads: 13900 };
const average = { transfers: peak.transfers / 10, reads: peak.reads / 10 };

const interbankShare = 0.3;

// k6 is slow while it opens its connections, and at the full rate would drop arrivals.
const ramp = "3s";

/** @type {Record<string, Record<string, number>>} Each profile's functions, with their rates. */
const profiles = {
  average_day: { send: average.transfers, balance: average.reads },
  peak_reads: { balance: peak.reads },
  peak_transfers: { send: peak.transfers },
  both_peaks: { send: peak.transfers, balance: peak.reads },
  home_screen: { homeScreen: average.reads, send: average.transfers },
  hot_merchant: { payMerchant: peak.transfers },
  payroll: { paySalary: peak.transfers },
  retry_storm: { sendAndRetry: peak.transfers / 2 },
  degraded_network: { sendOverBadNetwork: average.transfers * 2, balance: average.reads },
};

const profile = profiles[__ENV.PROFILE];
if (!profile) throw new Error(`PROFILE must be one of ${Object.keys(profiles).join(", ")}`);

/**
 * Requests arrive at their rate however slowly they are answered, as customers do.
 * @param {string} exec
 * @param {number} perSecond
 */
function scenario(exec, perSecond) {
  const rate = perSecond * Number(__ENV.SCALE);
  const slowestSeconds = { balance: 0.25, homeScreen: 0.25, sendOverBadNetwork: 2 }[exec] ?? 1;
  return {
    executor: "ramping-arrival-rate", exec, startRate: 0, timeUnit: "1m",
    stages: [ramp, __ENV.DURATION].map((duration) => ({ duration, target: Math.ceil(rate * 60) })),
    preAllocatedVUs: Math.min(20 + Math.ceil(rate * slowestSeconds), 4096),
  };
}

export const options = {
  scenarios: Object.fromEntries(Object.entries(profile).map(([exec, rate]) => [exec, scenario(exec, rate)])),
  thresholds: {
    "http_req_duration{kind:same_bank}": ["p(99)<1000"],
    "http_req_duration{kind:read}": ["p(99)<100"],
    unexpected: ["count==0"],
    dropped_iterations: ["count==0"], // or the rate was not really offered
  },
  summaryTrendStats: ["count", "med", "p(99)", "max"],
  maxRedirects: 0,
};

export function balance() {
  const customer = anyone();
  ask([200], read(customer, "balance", `/v1/accounts/${customer.account_id}/balance`));
}

export function homeScreen() {
  const customer = anyone();
  ask([200], read(customer, "accounts", "/v1/accounts"), read(customer, "history", `/v1/accounts/${customer.account_id}/transactions?limit=20`));
}

/**
 * Returns a transfer of the usual mix, and the statuses that it may get.
 * @param {string} [ending]
 * @returns {[number[], any]}
 */
function usualTransfer(ending) {
  const [from, to] = pair();
  return Math.random() < interbankShare ? [[201, 202], transfer(from, elsewhere(ending))] : [[201], transfer(from, to)];
}

export function send() {
  ask(...usualTransfer());
}

export function payMerchant() {
  ask([201], transfer(anyone(1), customers[0]));
}

export function paySalary() {
  ask([201], transfer(customers[0], anyone(1)));
}

/** One key is sent three times at once, and once more afterwards. All must name one transfer. */
export function sendAndRetry() {
  const [allowed, request] = usualTransfer();
  const replies = [...ask(allowed, request, request, request), ...ask(allowed, request)];
  if (new Set(replies.map((reply) => reply.headers.Location)).size !== 1) unexpected.add(1, { status: "two transfers" });
}

/** Half of the interbank payments meet a timeout, a lost request, a delay, a reset or a 500. */
export function sendOverBadNetwork() {
  const faults = ["0002", "0003", "0004", "0005", "0007"];
  ask(...usualTransfer(faults[Math.floor(Math.random() * 2 * faults.length)]));
}
