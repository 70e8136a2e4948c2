import type { Config } from "./config.js";
import { has, NoReply, Problem } from "./errors.js";
import { onAbort } from "./time.js";

export interface Call {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string | ArrayBuffer;
  signal?: AbortSignal;
  /** A member that the bank's own success always has. A success without it is a `Problem`. */
  expect?: string;
}

export interface Reply {
  /** Its body has arrived whole, and is unread. */
  response: Response;
  /** The body, if it is JSON. */
  json: unknown;
}

/** Makes one try. It returns a success, or a refusal that waiting or signing in would not change, and throws anything else. */
export async function tryOnce(config: Config, call: Call): Promise<Reply> {
  const limit = new AbortController();
  const timer = setTimeout(() => limit.abort(), config.timeout ?? 15_000);
  const forget = onAbort(call.signal, () => limit.abort());
  let response: Response, text: string;
  try {
    response = await start(config, { ...call, signal: limit.signal });
    text = await response.clone().text();
  } catch (cause) {
    throw call.signal?.aborted ? call.signal.reason : new NoReply("No reply came from the bank.", { cause });
  } finally {
    clearTimeout(timer);
    forget();
  }
  const json = parse(text);
  if (!response.ok || (call.expect && !has(json, call.expect))) {
    const problem = new Problem(response, json);
    if (response.ok || problem.passing || problem.status === 401) throw problem;
  }
  return { response, json };
}

/** Resolves when the headers have come. The bank never redirects, so whatever does is not followed. */
export function start(config: Config, { method, url, headers, body, signal }: Call): Promise<Response> {
  const language: Record<string, string> = { "accept-language": config.language ?? "ko" };
  return (config.fetch ?? fetch)(url, { method, headers: { ...language, ...headers }, body, signal, redirect: "error" });
}

export function post(url: string, body: object, expect: string, headers?: Record<string, string>): Call {
  return { method: "POST", url, body: JSON.stringify(body), expect, headers: { "content-type": "application/json", ...headers } };
}

/** Gives a success's body, or throws a refusal. */
export function bodyOf<T>({ response, json }: Reply): T {
  if (!response.ok) throw new Problem(response, json);
  return json as T;
}

export function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
