import type { StandingOrderRequest, TransferRequest } from "./types.js";

/** What a customer has asked for. Its `kind` is also how its text to sign begins. */
export type Payment = { kind: "transfer"; request: TransferRequest } | { kind: "standing_order"; request: StandingOrderRequest };

/** A payment that has no result yet, as `Storage` keeps it. */
export type Pending = Payment & {
  key: string;
  deviceId: string;
  /** When the customer asked for it, in ISO 8601. */
  savedAt: string;
  signature?: string;
};

/** Makes an idempotency key. */
export function newKey(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Whether a text to sign has this payment's amount and recipient. */
export function describes(toSign: string, { kind, request: { amount, currency, destination } }: Payment): boolean {
  // The bank reads an account number without its hyphens and spaces, and in plain digits.
  const digits = destination.account_number.replace(/[０-９]/g, (wide) => wide.normalize("NFKC")).replace(/\D/g, "");
  return toSign.startsWith(`${kind}.${amount}.${currency}.${destination.bank_code}.${digits}.`);
}

/** Whether two payments differ only in the order of their members. */
export function same(a: Payment, b: Payment): boolean {
  const members = [...Object.keys({ ...a.request, ...b.request }), "bank_code", "account_number"];
  return a.kind === b.kind && JSON.stringify(a.request, members) === JSON.stringify(b.request, members);
}
