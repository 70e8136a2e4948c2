// Numbers as people type them.

/** A Korean keyboard can give full-width characters, such as ５０，０００. */
const narrow = (typed) => typed.replace(/[！-～￦]/g, (wide) => wide.normalize("NFKC"));

/**
 * A comma must come before three digits, since "50,5" may well mean a fraction.
 * @param {string} typed
 * @returns {number | undefined} Whole won, from 1 to 2^53 − 1.
 */
export function parseAmount(typed) {
  const [, digits] = narrow(typed).replace(/\s/g, "").match(/^₩?(\d+|\d{1,3}(?:,\d{3})+)(?:원|won|krw)?$/i) ?? [];
  const amount = Number(digits?.replaceAll(",", ""));
  return Number.isSafeInteger(amount) && amount > 0 ? amount : undefined;
}

/**
 * Invisible marks go too, except the one that shows digits backwards.
 * @param {string} typed A bank code or an account number.
 */
export const withoutSeparators = (typed) => narrow(typed).replace(/(?!\u202e)[\s\p{Dash}\p{Cf}]/gu, "");

/** @param {string} number */
export const withHyphens = (number) => number.replace(/(.)(?=(.{4})+$)/g, "$1-");
