import createClient, { type Client } from "openapi-fetch";
import type { Config } from "./config.js";
import { retryAfterOf } from "./errors.js";
import { bodyOf } from "./http.js";
import type { Pending } from "./pending.js";
import type { paths as ReadPaths } from "./read.gen.js";
import { Sender, type SendOptions } from "./sender.js";
import { type RetryOptions, Session } from "./session.js";
import { watchAccounts } from "./stream.js";
import { sleep } from "./time.js";
import type { Account, Balance, StandingOrder, StandingOrderRequest, Transfer, TransferRequest } from "./types.js";
import type { paths as WritePaths } from "./write.gen.js";

/** One customer's way into the bank. It signs in on its first request. Make one, and keep it. */
export class App {
  /**
   * `write` and `read` are the whole APIs. They sign in and renew the token, and repeat a GET or a request with an
   * idempotency key, waiting as Retry-After says. A 401, 429 or 5xx that is not got past is thrown as a `Problem`.
   */
  readonly write: Client<WritePaths>;
  readonly read: Client<ReadPaths>;

  private readonly session: Session;
  private readonly sender: Sender;

  constructor(config: Config) {
    const [writeUrl, readUrl] = [config.writeUrl.replace(/\/$/, ""), config.readUrl.replace(/\/$/, "")];
    this.session = new Session({ ...config, writeUrl, readUrl });
    this.sender = new Sender(this.session);
    const fetch = async (request: Request) => {
      const { method, url, signal } = request;
      const body = method === "GET" ? undefined : await request.arrayBuffer();
      const call = { method, url, headers: Object.fromEntries(request.headers), body: body?.byteLength ? body : undefined };
      return (await this.session.exchange(call, { signal })).response;
    };
    this.write = createClient({ baseUrl: writeUrl, fetch });
    this.read = createClient({ baseUrl: readUrl, fetch });
  }

  /** Changes the language of the bank's messages. */
  setLanguage(language: string): void {
    this.session.config.language = language;
  }

  /**
   * Makes a transfer, once. It gives one that is POSTED, since REVERSED, or still open, for `follow`.
   * @throws {Unresolved} It may have been made, and stays saved for `resume`.
   * @throws {Problem} No money has moved. A decline has its FAILED `transfer`.
   * @throws {NotSigned} No money has moved.
   */
  send(request: TransferRequest, options?: SendOptions): Promise<Transfer> {
    return this.sender.send({ kind: "transfer", request }, options);
  }

  /** Places a standing order, once. It throws as `send` does. */
  placeOrder(request: StandingOrderRequest, options?: SendOptions): Promise<StandingOrder> {
    return this.sender.send({ kind: "standing_order", request }, options);
  }

  /** Lists the payments that have no result and are not being sent, oldest first. Call it when the app starts. */
  unresolved(): Promise<Pending[]> {
    return this.sender.unresolved();
  }

  /** Sends a saved payment again, with its key and any signature. It throws as `send` does. */
  resume(pending: Pending, options?: RetryOptions): Promise<Transfer | StandingOrder> {
    return this.sender.send(pending, { ...options, key: pending.key });
  }

  /** Asks after an open transfer until it has a result, which may be FAILED. The bank finishes it whether or not anyone waits. */
  async follow(transfer: Transfer, options: RetryOptions & { onReply?: (transfer: Transfer) => void } = {}): Promise<Transfer> {
    const url = `${this.session.config.writeUrl}/v1/transfers/${encodeURIComponent(transfer.transfer_id)}`;
    for (let pause = 1000; transfer.pending_reason; ) {
      await sleep(pause, options.signal);
      const reply = await this.session.exchange({ method: "GET", url, expect: "transfer_id" }, options);
      transfer = bodyOf(reply);
      pause = Math.max(1000, retryAfterOf(reply.response));
      options.onReply?.(transfer);
    }
    return transfer;
  }

  /** Reads an account's balance. To be sure that it includes a transfer, give that transfer's `source_version`. */
  async balance(accountId: string, minVersion = 0, options?: RetryOptions): Promise<Balance> {
    const url = `${this.session.config.readUrl}/v1/accounts/${encodeURIComponent(accountId)}/balance?min_version=${minVersion}`;
    return bodyOf(await this.session.exchange({ method: "GET", url, expect: "account_id" }, options));
  }

  /**
   * Gives the customer's accounts with their balances, and again after each change, until the signal or the caller ends it.
   * It connects again after a drop, and throws a `Problem` if the device can no longer sign in.
   */
  watchAccounts(options: Omit<RetryOptions, "patience"> = {}): AsyncGenerator<Account[], void> {
    return watchAccounts(this.session, options);
  }
}
