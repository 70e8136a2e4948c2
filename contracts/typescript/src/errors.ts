import type { Pending } from "./pending.js";
import type { Transfer, WriteSchemas } from "./types.js";

type Document = Partial<WriteSchemas["StepUp"] & WriteSchemas["Decline"]>;

/** A reply that is not what was asked for. Branch on `code`, which is empty unless the bank itself answered. */
export class Problem extends Error {
  override readonly name = "Problem";
  readonly status: number;
  readonly code: string;
  /** The whole problem document, with its `field` and `correlation_id`. */
  readonly document: Document;
  /** In milliseconds, or 0. */
  readonly retryAfter: number;

  constructor(response: Response, body: unknown) {
    // A proxy's own page knows nothing of earlier tries, whatever it says.
    const document = has(body, "code") && has(body, "correlation_id") ? (body as Document) : {};
    super(document.code ? `${response.status} ${document.code}: ${document.detail}` : `${response.status}, from something other than the bank`);
    this.status = response.status;
    this.code = document.code ?? "";
    this.document = document;
    this.retryAfter = retryAfterOf(response);
  }

  /** The FAILED transfer of a decline. Its `message` is for the screen. */
  get transfer(): Transfer | undefined {
    return this.document.transfer;
  }

  /** Whether the same request may fare better later. */
  get passing(): boolean {
    return this.code === "" || this.status >= 500 || this.status === 429 || this.status === 408;
  }
}

/** No whole reply came. The bank may still have done what was asked. */
export class NoReply extends Error {
  override readonly name = "NoReply";
}

/** A payment may or may not have been made. It is still saved: `resume` it, now or much later. */
export class Unresolved extends Error {
  override readonly name = "Unresolved";

  constructor(readonly pending: Pending, cause: unknown) {
    super("The payment's result is not known yet.", { cause });
  }
}

/** A step-up was not signed, so no money has moved. */
export class NotSigned extends Error {
  override readonly name = "NotSigned";
}

/** Gives the body of a call to `app.write` or `app.read`, or throws its refusal as a `Problem`. */
export async function dataOf<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw new Problem(response, error);
  return data as T;
}

/** Whether a body is an object with a member that is some text. */
export function has(body: unknown, member: string): boolean {
  const value = (body as Record<string, unknown> | null | undefined)?.[member];
  return typeof value === "string" && value !== "";
}

export function retryAfterOf(response: Response): number {
  const seconds = response.headers.get("Retry-After") ?? "";
  return /^\d{1,5}$/.test(seconds) ? Number(seconds) * 1000 : 0;
}
