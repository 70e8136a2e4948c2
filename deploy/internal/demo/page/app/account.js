import { state, update } from "../state.js";
import { READ, WRITE } from "./http.js";
import { callAsCustomer } from "./session.js";

/**
 * @typedef {{available_balance: number, ledger_balance: number, as_of: string, version: number, source: string, stale: boolean}} Balance
 * @typedef {{transfer_id: string, direction: string, amount: number, balance_after: number, memo: string, description: string, posted_at: string,
 *   counterparty: {name?: string, bank_code?: string, account_number?: string}}} Entry
 */

let minVersion = 0;
let listedVersion = -1;
let openUnheard = false;

/**
 * From now on, no balance is shown that lacks a transfer's effect.
 * @param {import("./transfer.js").Transfer} transfer
 */
export function readOwnWrite({ source_version }) {
  if (source_version <= minVersion) return;
  minVersion = source_version;
  refreshAccount({ quiet: false });
}

/** @returns {Promise<number | undefined>} The seconds that the bank wants before the next call. */
export async function refreshAccount({ quiet = true } = {}) {
  const account = `${READ}/v1/accounts/${state.device.account_id}`;
  const { status, body: balance, retryAfter } = await callAsCustomer("GET", `${account}/balance?min_version=${minVersion}`, { quiet });
  update({ unreachable: status !== 200 });
  if (status !== 200 || balance.version < state.balance?.version) return retryAfter;
  update({ balance });

  if (balance.version !== listedVersion) {
    const history = await callAsCustomer("GET", `${account}/transactions?limit=20`, { quiet: true });
    if (history.status === 200 && balance.version > listedVersion) {
      listedVersion = balance.version;
      update({ entries: history.body.items });
    }
  }
  // A transfer can end with no change to the account, as when a review rejects it.
  if (state.openTransfers.length > 0 || openUnheard) await refreshOpenTransfers();
}

export async function refreshOpenTransfers() {
  const { status, body } = await callAsCustomer("GET", `${WRITE}/v1/transfers?status=open`, { quiet: true });
  openUnheard = status !== 200;
  if (status === 200) update({ openTransfers: body.items });
}
