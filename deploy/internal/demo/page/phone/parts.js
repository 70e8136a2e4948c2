// What several screens show.
import { byId, element } from "../dom.js";
import { text } from "../language.js";
import { withHyphens } from "./typed.js";

/** @typedef {{bank_code?: string, account_number?: string}} Account */

/** @param {Account} account */
export const shortName = ({ bank_code, account_number = "" }) => `${text("bank", bank_code)} ··${account_number.slice(-4)}`;

/** @param {Account} account */
export const fullNumber = ({ bank_code, account_number }) => account_number && `${bank_code} ${/^\d+$/.test(account_number) ? withHyphens(account_number) : account_number}`;

/** @param {string} [rule] One that the form makes. */
export const howOften = (rule) => text({ "FREQ=WEEKLY": "weekly", "FREQ=MONTHLY": "monthly" }[rule] ?? "once");

/**
 * Two lines, each with a left and a right side.
 * @param {string} tag
 * @param {string} who
 * @param {string} amount
 * @param {string[]} notes
 * @param {string} [after]
 */
export function row(tag, who, amount, notes, after = "") {
  return element(tag, "row", element("b", "", who), element("b", "amount", amount),
    element("small", "", notes.filter(Boolean).join(" · ")), element("small", "amount", after));
}

/**
 * @param {string} id
 * @param {Record<string, string | undefined>} details By the names of their texts. An empty one is left out.
 */
export function drawDetails(id, details) {
  byId(id).replaceChildren(...Object.entries(details).filter(([, value]) => value)
    .map(([name, value]) => element("div", name, element("dt", "", text(name)), element("dd", "", value))));
}
