import { dataOf, newKey } from "../client.gen.js";
import { state, updateIfDifferent } from "../state.js";
import { inOrder } from "../time.js";
import { bank } from "./bank.js";
import { send } from "./payment.js";

/** @typedef {{id: string, name: string, number: string, balance: number}} Pot */

export const refreshPots = inOrder(async () => {
  const { items } = await dataOf(bank.read.GET("/v1/accounts", { params: { query: { limit: 200 } } }));
  const open = items.filter(({ pot, status }) => pot && status !== "closed").toReversed();
  return open.map((pot) => ({ id: pot.account_id, name: pot.name, number: pot.account_number, balance: pot.available_balance }));
}, (pots) => updateIfDifferent({ pots }));

/** @param {string} name */
export async function openPot(name) {
  await dataOf(bank.write.POST("/v1/accounts", { params: { header: { "Idempotency-Key": newKey() } }, body: { name, currency: "KRW" } }));
  await refreshPots();
}

/** @param {Pot} pot */
export async function closePot({ id }) {
  await dataOf(bank.write.POST("/v1/accounts/{id}/close", { params: { path: { id } } }));
  await refreshPots();
}

/**
 * A move is a transfer like any other, but it has no fee and needs no step-up.
 * @param {{id: string}} from
 * @param {{name: string, number: string}} to
 * @param {number} amount
 */
export function move(from, to, amount) {
  const destination = { bank_code: state.device.bank_code, account_number: to.number };
  return send({ kind: "transfer", request: { source_account_id: from.id, destination, amount, currency: "KRW" }, holder: to.name, returnTo: "pots" });
}
