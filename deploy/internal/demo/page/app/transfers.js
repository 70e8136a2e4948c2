// The customer's latest transfers. One can fail, or come back, long after its screen was left.
import { dataOf } from "../client.gen.js";
import { state, update, updateIfDifferent } from "../state.js";
import { inOrder } from "../time.js";
import { bank } from "./bank.js";
import { load, save } from "./storage.js";

/** @typedef {import("../client.gen.js").Transfer} Transfer */

const LISTED = 50;

/** @param {Transfer} transfer */
export const isOpen = ({ status }) => !["POSTED", "FAILED", "REVERSED"].includes(status);

/** @param {Transfer} transfer */
const wentWrong = ({ status }) => status === "FAILED" || status === "REVERSED";

/** Those that went wrong, and that the customer has not been told of. */
export const badNews = () => state.transfers.filter((transfer) => wentWrong(transfer) && !state.told.includes(transfer.transfer_id));

export const loadTold = async () => update({ told: (await load("told")) ?? [] });

/** @param {Transfer | undefined} transfer As the customer has seen it. */
export async function markTold(transfer) {
  if (!transfer || !wentWrong(transfer)) return;
  const told = [transfer.transfer_id, ...state.told].slice(0, 2 * LISTED);
  await save("told", told);
  update({ told });
}

export const refreshTransfers = inOrder(() => dataOf(bank.write.GET("/v1/transfers", { params: { query: { limit: LISTED } } })), ({ items }) => {
  updateIfDifferent({ transfers: items });

  // The result on the screen changes too, with a return or with the language.
  const shown = state.progress.transfer;
  const latest = items.find(({ transfer_id }) => transfer_id === shown?.transfer_id);
  if (latest && !isOpen(latest) && !isOpen(shown)) updateIfDifferent({ progress: { ...state.progress, transfer: latest } });
});
