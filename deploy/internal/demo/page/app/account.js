// Keeps what the phone shows up to date.
import { Problem } from "../client.gen.js";
import { state, update } from "../state.js";
import { bank, codeOf } from "./bank.js";
import { refreshHistory } from "./history.js";
import { refreshOrders } from "./orders.js";
import { refreshPots } from "./pots.js";
import { refreshTransfers } from "./transfers.js";

let minVersion = 0;

/**
 * From now on, no balance is shown that lacks a transfer's effect.
 * @param {import("../client.gen.js").Transfer} transfer
 */
export function readOwnWrite({ source_account_id, source_version }) {
  if (source_account_id !== state.device.account_id || source_version <= minVersion) return;
  minVersion = source_version;
  refreshAccount();
}

/** @returns {Promise<number | undefined>} The seconds that the bank wants before the next call. */
export async function refreshAccount() {
  const ofScreen = { pots: refreshPots, pot: refreshPots, orders: refreshOrders }[state.screen];
  const results = await Promise.allSettled([refreshBalance(), refreshTransfers(), ofScreen?.()]);
  const error = results.find((result) => result.status === "rejected")?.reason;
  const refused = error instanceof Problem && !error.passing && error.status === 401;
  update({ notice: !error || codeOf(error) === "rate_limited" ? "" : refused ? "unknownDevice" : "bankDown" });
  return error?.retryAfter / 1000 || undefined;
}

async function refreshBalance() {
  try {
    const balance = await bank.balance(state.device.account_id, minVersion);
    update({ unreachable: false });
    if (!(balance.version < state.balance?.version)) update({ balance });
  } catch (error) {
    update({ unreachable: true });
    throw error;
  }
  await refreshHistory();
}
