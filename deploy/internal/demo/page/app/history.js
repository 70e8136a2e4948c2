// The account's entries, a page at a time, and the receipt of one.
import { dataOf } from "../client.gen.js";
import { state, update } from "../state.js";
import { bank } from "./bank.js";

/**
 * @typedef {import("../client.gen.js").ReadSchemas["Entry"]} Entry
 * @typedef {{q?: string, direction?: "debit" | "credit"}} Search
 * @typedef {{search: Search, version: number, entries: Entry[], cursor: string | null}} History It was read at that version of the account.
 */

const PAGE = 20;

/** @param {Search & {limit: number, cursor?: string}} query */
const readPage = (query) => dataOf(bank.read.GET("/v1/accounts/{id}/transactions", { params: { path: { id: state.device.account_id }, query } }));

/** Reads again as many entries as are shown, since an old one changes when its money comes back. */
export async function refreshHistory() {
  const { search, history: before, balance } = state;
  if (!balance || (before?.search === search && before.version === balance.version)) return;
  const shown = before?.search === search ? before.entries.length : 0;
  const page = await readPage({ ...search, limit: Math.min(Math.max(shown, PAGE), 200) });
  if (state.search === search && state.history === before) update({ history: { search, version: balance.version, entries: page.items, cursor: page.next_cursor } });
}

export async function readMore() {
  const before = state.history;
  const page = await readPage({ limit: PAGE, cursor: before.cursor });
  if (state.history === before) update({ history: { ...before, entries: [...before.entries, ...page.items], cursor: page.next_cursor } });
}

/** @param {string} id A transfer's. */
export async function openReceipt(id) {
  const receipt = await dataOf(bank.read.GET("/v1/transfers/{id}/receipt", { params: { path: { id } } }));
  if (state.screen === "home") update({ screen: "receipt", receipt });
}

/** @param {string} id A transfer's. */
export function receiptAsPdf(id) {
  return dataOf(bank.read.GET("/v1/transfers/{id}/receipt", { params: { path: { id } }, headers: { Accept: "application/pdf" }, parseAs: "blob" }));
}
