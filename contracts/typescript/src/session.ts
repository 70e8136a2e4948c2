import type { Config } from "./config.js";
import { NoReply, Problem } from "./errors.js";
import { bodyOf, type Call, post, type Reply, tryOnce } from "./http.js";
import { backoff, sleep } from "./time.js";

export interface RetryOptions {
  /** Gives up, which cancels nothing at the bank. */
  signal?: AbortSignal;
  /** In place of the app's own, in milliseconds. `Infinity` goes on until there is an answer. */
  patience?: number;
  /** Hears of each try that settled nothing, before the pause that follows it. */
  onRetry?: (why: Problem | NoReply) => void;
}

/** Keeps a device signed in, and repeats a request whenever that cannot do a thing twice. */
export class Session {
  /** It is kept in memory alone, since the key can always get another. Requests that need one at the same time share it. */
  private token?: Promise<string>;

  constructor(readonly config: Config) {}

  /** Sends a request until it has an answer that waiting would not change. */
  async exchange(call: Call, { signal, patience = this.config.patience ?? 60_000, onRetry }: RetryOptions = {}): Promise<Reply> {
    const repeatable = call.method === "GET" || Boolean(call.headers?.["idempotency-key"]);
    const deadline = Date.now() + patience;
    for (let failures = 0; ; failures++) {
      try {
        return await this.signedIn((authorization) => tryOnce(this.config, { ...call, signal, headers: { ...call.headers, authorization } }));
      } catch (error) {
        if (!repeatable || !isPassing(error)) throw error;
        const pause = pauseAfter(error, failures);
        if (Date.now() + pause > deadline) throw error;
        onRetry?.(error);
        await sleep(pause, signal);
      }
    }
  }

  /** Makes a try, and another with a new token if the first is refused. Only the bank's clock can say that a token has expired. */
  async signedIn<T>(attempt: (authorization: string) => Promise<T>): Promise<T> {
    const used = this.currentToken();
    const authorization = `Bearer ${await used}`;
    try {
      return await attempt(authorization);
    } catch (error) {
      if (!(error instanceof Problem && error.status === 401)) throw error;
      if (this.token === used) this.token = undefined;
      return attempt(`Bearer ${await this.currentToken()}`);
    }
  }

  private currentToken(): Promise<string> {
    return (this.token ??= this.signIn().catch((error: unknown) => {
      this.token = undefined;
      throw error;
    }));
  }

  private async signIn(): Promise<string> {
    const { writeUrl, device, riskSignals } = this.config;
    const ask = async (path: string, body: object, member: string) =>
      bodyOf<Record<string, unknown>>(await tryOnce(this.config, post(writeUrl + path, body, member)))[member] as string;
    const challenge = await ask("/v1/sessions/challenges", { device_id: device.id }, "challenge");
    return ask("/v1/sessions", { device_id: device.id, challenge, signature: await device.sign(challenge), risk_signals: riskSignals }, "token");
  }
}

export const isPassing = (error: unknown): error is Problem | NoReply => error instanceof NoReply || (error instanceof Problem && error.passing);

export const pauseAfter = (error: unknown, failures: number): number => (error instanceof Problem && error.retryAfter) || backoff(failures);
