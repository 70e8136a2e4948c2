import { WRITE } from "./http.js";
import { callAsCustomer } from "./session.js";
import { load, save } from "./storage.js";

/** @typedef {{bank_code: string, account_number: string}} Destination */

/**
 * Finds whose account a number is. The bank allows few checks, so names are remembered.
 * @param {Destination} destination
 * @returns {Promise<{holder: string} | {status: number, retryAfter?: number}>}
 */
export async function checkRecipient(destination) {
  const name = `holder ${destination.bank_code} ${destination.account_number}`;
  const holder = await load(name);
  if (holder) return { holder };

  const reply = await callAsCustomer("POST", `${WRITE}/v1/recipient-checks`, { body: destination });
  if (reply.status !== 200) return reply;
  await save(name, reply.body.holder_name);
  return { holder: reply.body.holder_name };
}
