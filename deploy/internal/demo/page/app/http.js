import { state, update } from "../state.js";

// The sandbox forwards these to the two services, unchanged.
export const WRITE = "/sandbox/forward/write";
export const READ = "/sandbox/forward/read";

export const NO_REPLY = 0;

const CALLS_KEPT = 40;

/**
 * @typedef {object} Options
 * @property {object} [body]
 * @property {Record<string, string>} [headers]
 * @property {number} [patience] In seconds. The default is a little more than the bank gives a request.
 * @property {boolean} [quiet] Keeps a routine call out of the log.
 *
 * @typedef {{status: number, body: any, headers: Headers, retryAfter?: number}} Reply
 * @typedef {{at: number, request: string, key?: string, signed: boolean, status?: number, says?: string, replayed?: boolean}} Call
 */

/**
 * Never throws: when nothing comes back, the status is NO_REPLY. A body that is
 * no JSON object, such as a proxy's own page, is empty.
 * @param {string} method
 * @param {string} url
 * @param {Options} options
 * @returns {Promise<Reply>}
 */
export async function call(method, url, { body, headers = {}, patience = 12, quiet = false } = {}) {
  const logReply = quiet ? undefined : logRequest(method, url, headers);
  let reply;
  try {
    const response = await fetch(url, {
      method,
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json", "Accept-Language": state.language, ...headers },
      signal: AbortSignal.timeout(patience * 1000),
    });
    const retryAfter = Number(response.headers.get("Retry-After")) || undefined;
    const answer = await response.json().catch(() => null);
    const status = response.ok && !answer ? NO_REPLY : response.status; // a success that says nothing is none
    reply = { status, body: answer ?? {}, headers: response.headers, retryAfter };
  } catch {
    reply = { status: NO_REPLY, body: {}, headers: new Headers() };
  }
  logReply?.(reply);
  return reply;
}

/** @returns {(reply: Reply) => void} What completes the line. */
function logRequest(method, url, headers) {
  const path = url.replace(WRITE, "").replace(READ, "");
  /** @type {Call} */
  const line = { at: Date.now(), request: `${method} ${path}`, key: headers["Idempotency-Key"], signed: "Transfer-Signature" in headers };
  update({ calls: [line, ...state.calls].slice(0, CALLS_KEPT) });
  return ({ status, body, headers }) => {
    const outcome = { status, says: body.code ?? body.status ?? body.source, replayed: headers.get("Idempotent-Replayed") === "true" };
    update({ calls: state.calls.map((each) => (each === line ? { ...line, ...outcome } : each)) });
  };
}
