import { createParser, type EventSourceMessage } from "eventsource-parser";
import { NoReply, Problem } from "./errors.js";
import { parse, start } from "./http.js";
import { isPassing, pauseAfter, type RetryOptions, type Session } from "./session.js";
import { onAbort, sleep } from "./time.js";
import type { Account, ReadSchemas } from "./types.js";

// The bank writes to a stream every 15 s at least, so a silent one is dead.
const SILENCE = 45_000;

/** Gives the customer's accounts after each change, and connects again whenever the stream ends. */
export async function* watchAccounts(session: Session, { signal, onRetry }: Omit<RetryOptions, "patience">): AsyncGenerator<Account[], void> {
  const accounts = new Map<string, Account>();
  for (let failures = 0; !signal?.aborted; failures++) {
    let why: unknown;
    try {
      for await (const event of events(session, signal)) {
        failures = 0;
        if (apply(event, accounts)) yield [...accounts.values()];
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!isPassing(error)) throw error;
      onRetry?.(error);
      why = error;
    }
    await sleep(pauseAfter(why, failures), signal).catch(() => undefined);
  }
}

/** Says whether an event changed anything. An `end` needs nothing, since the next connection finds out whether the token still counts. */
function apply({ event, data }: EventSourceMessage, accounts: Map<string, Account>): boolean {
  if (event === "accounts") {
    const { account_ids } = JSON.parse(data) as ReadSchemas["AccountSet"];
    return [...accounts.keys()].filter((id) => !account_ids.includes(id) && accounts.delete(id)).length > 0;
  }
  if (event !== "account") return false;
  const account = JSON.parse(data) as Account;
  const held = accounts.get(account.account_id);
  // A new connection begins with every account, and may reach a server that is behind.
  if (held && (account.version < held.version || (account.version === held.version && account.access === held.access))) return false;
  accounts.set(account.account_id, account);
  return true;
}

/** Gives the events of one connection. */
async function* events(session: Session, signal?: AbortSignal): AsyncGenerator<EventSourceMessage, void> {
  const connection = new AbortController();
  const forget = onAbort(signal, () => connection.abort());
  async function heard<T>(step: Promise<T>): Promise<T> {
    const timer = setTimeout(() => connection.abort(), SILENCE);
    try {
      return await step;
    } catch (cause) {
      throw new NoReply("The stream was cut.", { cause });
    } finally {
      clearTimeout(timer);
    }
  }
  try {
    const reader = await session.signedIn(async (authorization) => {
      const call = { method: "GET", url: `${session.config.readUrl}/v1/accounts/stream`, headers: { authorization }, signal: connection.signal };
      const response = await heard(start(session.config, call));
      if (response.ok && response.body) return response.body.getReader();
      throw new Problem(response, parse(await heard(response.text())));
    });
    const arrived: EventSourceMessage[] = [];
    const [parser, decoder] = [createParser({ onEvent: (event) => arrived.push(event) }), new TextDecoder()];
    for (let chunk; !(chunk = await heard(reader.read())).done; ) {
      parser.feed(decoder.decode(chunk.value, { stream: true }));
      yield* arrived.splice(0);
    }
  } finally {
    forget();
    connection.abort();
  }
}
