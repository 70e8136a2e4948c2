import type { Payment } from "./pending.js";

/** Signs a text's UTF-8 bytes with ECDSA P-256 and SHA-256. It gives base64, of ASN.1 DER or of raw r||s. */
export type Signer = (text: string) => Promise<string>;

/** An enrolled device. Its keys stay wherever the phone keeps them. */
export interface Device {
  id: string;
  sign: Signer;
  /** If the device has a step-up key, this signs step-ups in place of `sign`, which then only signs in. */
  signStepUp?: Signer;
}

/** Keeps each payment, with its idempotency key and its signature, until it has a result. */
export interface Storage {
  /** Replaces the record of that name, and resolves once it would outlast a crash. */
  save(name: string, record: string): Promise<void>;
  remove(name: string): Promise<void>;
  /** Gives every record that was saved and not removed. */
  all(): Promise<string[]>;
}

/** Says which bank an app talks to, and as whom. Times are in milliseconds. */
export interface Config {
  writeUrl: string;
  readUrl: string;
  device: Device;
  storage: Storage;
  /**
   * Asks the customer to approve a payment that the bank has challenged. If it gives true, the device signs `toSign`.
   * Without it, the challenge is thrown as a `Problem`.
   */
  confirm?: (payment: Payment, toSign: string) => Promise<boolean>;
  /** The language of the bank's messages: "ko", the default, or "en". */
  language?: string;
  /** What the app has noticed about the device, such as "rooted". They are sent at each sign-in. */
  riskSignals?: string[];
  /** How long one request is tried again. The default is a minute. */
  patience?: number;
  /** How long one try waits for its reply. The default is 15 s. */
  timeout?: number;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}
