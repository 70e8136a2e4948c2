// @ts-check
// What an app asks of the bank, and which answers it expects.

import http from "k6/http";
import { SharedArray } from "k6/data";
import { Counter } from "k6/metrics";

/** @typedef {{bank_code: string, account_number: string}} Destination */
/** @typedef {Destination & {account_id: string, token: string}} Customer */

/** @type {Customer[]} The reply to POST /sandbox/customers, less what is not needed here. */
export const customers = new SharedArray("customers", () =>
  JSON.parse(open(__ENV.FIXTURES).replace(/^\uFEFF/, "")).items.map(
    (/** @type {Customer} */ { account_id, token, bank_code, account_number }) => ({ account_id, token, bank_code, account_number }),
  ),
);

/** Answers that the profile does not allow. Any fails the run. */
export const unexpected = new Counter("unexpected");

/**
 * Returns a customer at random, from those after the first `skip`.
 * @param {number} [skip]
 * @returns {Customer}
 */
export function anyone(skip = 0) {
  return customers[skip + Math.floor(Math.random() * (customers.length - skip))];
}

/** @returns {[Customer, Customer]} Two different customers. */
export function pair() {
  const first = Math.floor(Math.random() * customers.length);
  const step = 1 + Math.floor(Math.random() * (customers.length - 1));
  return [customers[first], customers[(first + step) % customers.length]];
}

/**
 * Returns an account at another bank. Its ending tells the sandbox's network what to do.
 * @param {string} [ending]
 * @returns {Destination}
 */
export function elsewhere(ending = "5555") {
  const banks = ["011", "020", "081", "088", "090"];
  return { bank_code: banks[Math.floor(Math.random() * banks.length)], account_number: `11012345${ending}` };
}

/**
 * Returns a transfer under a new key, for http.batch.
 * @param {Customer} from
 * @param {Destination} to
 */
export function transfer(from, to) {
  const destination = { bank_code: to.bank_code, account_number: to.account_number };
  return {
    method: "POST",
    url: `${__ENV.WRITE_URL}/v1/transfers`,
    body: JSON.stringify({ source_account_id: from.account_id, destination, amount: 100, currency: "KRW", memo: "점심" }),
    params: {
      headers: { Authorization: `Bearer ${from.token}`, "Content-Type": "application/json", "Idempotency-Key": crypto.randomUUID() },
      tags: { name: "transfer", kind: to.bank_code === from.bank_code ? "same_bank" : "interbank" },
    },
  };
}

/**
 * Returns a read, for http.batch. Its name keeps ids out of the metrics.
 * @param {Customer} customer
 * @param {string} name
 * @param {string} path
 */
export function read(customer, name, path) {
  return {
    method: "GET",
    url: __ENV.READ_URL + path,
    params: { headers: { Authorization: `Bearer ${customer.token}` }, tags: { name, kind: "read" } },
  };
}

/**
 * Makes requests side by side, and counts each answer whose status is not allowed.
 * @param {number[]} allowed
 * @param {...any} requests
 */
export function ask(allowed, ...requests) {
  const replies = http.batch(requests);
  for (const { status } of replies) {
    if (!allowed.includes(status)) unexpected.add(1, { status: String(status) });
  }
  return replies;
}
