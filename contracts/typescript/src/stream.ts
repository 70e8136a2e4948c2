import { createParser, type EventSourceMessage } from "eventsource-parser";
import { has, NoReply, Problem } from "./errors.js";
import { parse, start } from "./http.js";
import { isPassing, pauseAfter, type RetryOptions, type Session } from "./session.js";
import { onAbort, sleep } from "./time.js";
import type { Balance } from "./types.js";

// The bank writes to a stream much more often than this, so a silent one is dead.
const SILENCE = 60_000;

/** Gives each account's balance and then its changes, and connects again whenever the stream drops. */
export async function* balances(session: Session, { signal, onRetry }: Omit<RetryOptions, "patience">): AsyncGenerator<Balance, void> {
  const versions = new Map<string, number>();
  for (let failures = 0; !signal?.aborted; failures++) {
    let why: unknown;
    try {
      for await (const { data } of events(session, signal)) {
        const balance = parse(data) as Balance;
        if (!has(balance, "account_id")) continue;
        failures = 0;
        // A new connection begins with every balance, and may reach a server that is behind.
        if (balance.version <= (versions.get(balance.account_id) ?? -1)) continue;
        versions.set(balance.account_id, balance.version);
        yield balance;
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
