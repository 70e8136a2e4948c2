// What the customer is shown before they confirm: whose account it is, and the fee.
import { dataOf } from "../client.gen.js";
import { bank } from "./bank.js";
import { load, save } from "./storage.js";

/** @typedef {{bank_code: string, account_number: string}} Destination */

/** @param {Destination} destination */
const nameOf = ({ bank_code, account_number }) => `holder ${bank_code} ${account_number}`;

/** @type {(destination: Destination) => Promise<string | undefined>} */
export const knownHolder = (destination) => load(nameOf(destination));

/**
 * The bank allows few checks, so names are remembered.
 * @param {Destination} destination
 */
export async function checkRecipient(destination) {
  const known = await knownHolder(destination);
  if (known) return known;
  const { holder_name } = await dataOf(bank.write.POST("/v1/recipient-checks", { body: destination }));
  await save(nameOf(destination), holder_name);
  return holder_name;
}

/** @param {import("../client.gen.js").TransferRequest} request */
export const quote = (request) => dataOf(bank.write.POST("/v1/quotes", { body: request }));
