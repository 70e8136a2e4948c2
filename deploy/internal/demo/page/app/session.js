// The token is kept in memory alone, since the key can always get another.
import { state, update } from "../state.js";
import { sign } from "./device.js";
import { call, WRITE } from "./http.js";

const RENEW_EARLY_MS = 60_000;

/** @type {{token: string, expires_at: string} | undefined} */
let session;
/** @type {Promise<import("./http.js").Reply> | undefined} Shared by the calls that wait for it. */
let signingIn;

async function signIn() {
  const { device_id } = state.device;
  let reply = await call("POST", `${WRITE}/v1/sessions/challenges`, { body: { device_id } });
  if (reply.status === 200) {
    const { challenge } = reply.body;
    reply = await call("POST", `${WRITE}/v1/sessions`, { body: { device_id, challenge, signature: await sign(challenge) } });
  }
  if (reply.status === 201) {
    session = reply.body;
    update({ notice: "" });
  }
  if (reply.status === 401) update({ notice: "unknownDevice" });
  return reply;
}

/** @type {typeof call} */
async function callWithToken(method, url, options = {}) {
  if (!session || Date.parse(session.expires_at) - Date.now() < RENEW_EARLY_MS) {
    const { retryAfter } = await (signingIn ??= signIn().finally(() => (signingIn = undefined)));
    if (!session) return { status: 401, body: {}, headers: new Headers(), retryAfter };
  }
  const used = session;
  const reply = await call(method, url, { ...options, headers: { ...options.headers, Authorization: `Bearer ${used.token}` } });
  if (reply.status === 401 && session === used) session = undefined;
  return reply;
}

/**
 * Signs in when need be, and once more if the token is refused.
 * @type {typeof call}
 */
export async function callAsCustomer(method, url, options) {
  const hadToken = session !== undefined;
  const reply = await callWithToken(method, url, options);
  return reply.status === 401 && hadToken ? callWithToken(method, url, options) : reply;
}
