// The page's own calls to the sandbox, and the road by which the client's calls reach the bank.
import { state, update } from "../state.js";

// The sandbox forwards these to the two services, unchanged.
export const WRITE = "/sandbox/forward/write";
export const READ = "/sandbox/forward/read";

export const NO_REPLY = 0;

const CALLS_KEPT = 40;
// Nobody watches a demo for 15 s. Giving up on a try sooner is safe, and cancels nothing.
const PAYMENT_TIMEOUT_MS = 4000;

/** @typedef {{at: number, request: string, key?: string, signed: boolean, status?: number, says?: string, replayed?: boolean}} Call */

/**
 * Never throws: when nothing comes back, the status is NO_REPLY.
 * @param {string} method
 * @param {string} path
 * @param {object} [body]
 * @returns {Promise<{status: number, body: any}>}
 */
export async function askSandbox(method, path, body) {
  try {
    const signal = AbortSignal.timeout(method === "GET" ? 12_000 : 150_000);
    const response = await fetch(`/sandbox${path}`, { method, body: JSON.stringify(body), signal });
    return { status: response.status, body: await response.json() };
  } catch {
    return { status: NO_REPLY, body: {} };
  }
}

/**
 * The client's fetch, which the panels beside the phone watch and break. A real app would not have it.
 * @param {string} url
 * @param {RequestInit} init
 */
export async function watchedFetch(url, init) {
  const headers = new Headers(init.headers);
  let { signal } = init;
  const key = headers.get("Idempotency-Key");
  if (key && key === state.order?.key) {
    update({ tries: { key, count: state.tries.key === key ? state.tries.count + 1 : 1 } });
    signal = AbortSignal.any([signal, AbortSignal.timeout(PAYMENT_TIMEOUT_MS)]);
    if (state.conditions.reply === "lost") headers.set("Sandbox-Lose-Reply", "true");
  }
  const request = `${init.method} ${url.replace(/^.*\/sandbox\/forward\/\w+/, "")}`;
  if (isRoutine(request)) return fetch(url, init);

  /** @type {Call} */
  const line = { at: Date.now(), request, key, signed: headers.has("Transfer-Signature") };
  update({ calls: [line, ...state.calls].slice(0, CALLS_KEPT) });
  let outcome = { status: NO_REPLY, says: "", replayed: false };
  try {
    const response = await fetch(url, { ...init, headers, signal });
    const body = await response.clone().json().catch(() => null);
    outcome = { status: response.status, says: body?.code ?? body?.status ?? body?.source, replayed: response.headers.get("Idempotent-Replayed") === "true" };
    return response;
  } finally {
    update({ calls: state.calls.map((each) => (each === line ? { ...line, ...outcome } : each)) });
  }
}

const versionsAskedFor = new Set(["0"]);

/**
 * What the phone asks every second stays out of the log.
 * @param {string} request
 */
function isRoutine(request) {
  const [, version] = request.match(/min_version=(\d+)/) ?? [];
  if (!version) return request.startsWith("GET") && !/\/v1\/transfers\/|[?&]q=[^&]/.test(request);
  const asked = versionsAskedFor.has(version);
  versionsAskedFor.add(version);
  return asked;
}
