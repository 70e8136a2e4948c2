// Sending money once, as docs/integrate/apps.md describes it. The key is made when the
// customer confirms, is saved before anything is sent, and is kept until a reply settles the matter.
import { state, update } from "../state.js";
import { sleep } from "../time.js";
import { readOwnWrite, refreshOpenTransfers } from "./account.js";
import { signStepUp } from "./device.js";
import { WRITE } from "./http.js";
import { callAsCustomer } from "./session.js";
import { forget, load, save } from "./storage.js";

/**
 * @typedef {{source_account_id: string, destination: import("./recipient.js").Destination, amount: number, currency: string, memo: string}} TransferRequest
 * @typedef {TransferRequest & {transfer_id: string, status: string, message: string, source_version: number, reason?: string, pending_reason?: string}} Transfer
 * @typedef {{request: TransferRequest, holder: string}} Draft
 * @typedef {Draft & {key: string, tries: number, signature?: string}} Order
 *
 * @typedef {object} Progress It is empty while the first reply is awaited.
 * @property {boolean} [unanswered] The money may have moved, or may not.
 * @property {string} [toSign] The bank wants a step-up.
 * @property {Transfer} [transfer] The bank's word.
 * @property {string} [refusal] The code of a problem that left no transfer.
 * @property {boolean} [mayLeave]
 */

// Nobody watches a demo for 12 s. Giving up sooner is safe, and cancels nothing.
const PATIENCE = 4;
const LEAVE_AFTER_MS = 30_000;

/** @param {Transfer} transfer */
export const isOpen = ({ status }) => !["POSTED", "FAILED", "REVERSED"].includes(status);

/** @param {Draft} draft */
export const send = (draft) => post({ ...draft, key: crypto.randomUUID(), tries: 0 }, {});

/** Goes on with an order that a reload interrupted. */
export async function resume() {
  const order = await load("order");
  // Another account's order was saved just as its phone was being replaced.
  if (order?.request.source_account_id === state.device.account_id) return post(order, { unanswered: true });
  return leave();
}

export async function approveStepUp() {
  const { order, progress } = state;
  update({ screen: "result", progress: {} });
  return post({ ...order, signature: await signStepUp(progress.toSign) }, {});
}

/** Ends an order that was never accepted, or that the bank will finish by itself. */
export async function leave() {
  await forget("order");
  return goHome();
}

function goHome() {
  update({ screen: "home", progress: {} });
  return refreshOpenTransfers();
}

/**
 * @param {Order} order
 * @param {Progress} progress
 */
async function post(order, progress) {
  update({ screen: "result", order, progress });
  for (;;) {
    order = { ...order, tries: order.tries + 1 };
    await save("order", order);
    update({ order });

    const headers = { "Idempotency-Key": order.key };
    if (order.signature) headers["Transfer-Signature"] = order.signature;
    if (state.conditions.reply === "lost") headers["Sandbox-Lose-Reply"] = "true"; // the one line that a real app would not have
    const reply = await callAsCustomer("POST", `${WRITE}/v1/transfers`, { body: order.request, headers, patience: PATIENCE });

    // A proxy that answers for itself, whatever its status, knows nothing of the money.
    const fromBank = reply.body.transfer_id || (reply.body.code && reply.body.correlation_id);
    const settlesNothing = !fromBank || [401, 408, 429].includes(reply.status) || reply.status >= 500;
    if (!settlesNothing) return conclude(order, reply);
    update({ progress: { unanswered: true } });
    await sleep(reply.retryAfter ?? 0.5 + Math.random());
  }
}

/**
 * @param {Order} order
 * @param {import("./http.js").Reply} reply
 */
async function conclude(order, reply) {
  const { status, body } = reply;
  if (status === 202) return follow(reply);
  if (status === 201 || status === 422) return finish(body.transfer ?? body);

  // The key signs only what the customer confirmed.
  const { amount, currency, destination } = order.request;
  const expected = `transfer.${amount}.${currency}.${destination.bank_code}.${destination.account_number}.`;
  if (body.code === "step_up_required" && !order.signature && body.to_sign.startsWith(expected)) {
    return update({ screen: "sign", progress: { toSign: body.to_sign } });
  }
  await forget("order");
  update({ progress: { refusal: body.code, mayLeave: true } });
}

/**
 * Asks after an open transfer until it ends, or the customer leaves.
 * @param {import("./http.js").Reply} reply A 202.
 */
async function follow(reply) {
  const url = WRITE + reply.headers.get("Location");
  const started = Date.now();
  let transfer = reply.body;
  while (isOpen(transfer)) {
    const progress = { transfer, mayLeave: transfer.pending_reason === "risk_review" || Date.now() - started > LEAVE_AFTER_MS };
    update({ progress });
    readOwnWrite(transfer);
    await sleep(reply.retryAfter ?? 1);
    reply = await callAsCustomer("GET", url);
    if (state.progress !== progress) return; // the customer has left
    if (reply.status === 200 && reply.body.transfer_id) transfer = reply.body;
  }
  return finish(transfer);
}

/** @param {Transfer} transfer */
async function finish(transfer) {
  await forget("order");
  update({ progress: { transfer, mayLeave: true } });
  readOwnWrite(transfer);
}

/** The bank words a transfer's message, so a new language needs a new read. */
export async function rereadTransfer() {
  const { progress } = state;
  if (!progress.transfer || isOpen(progress.transfer)) return;
  const { status, body } = await callAsCustomer("GET", `${WRITE}/v1/transfers/${progress.transfer.transfer_id}`);
  if (status === 200 && state.progress.transfer?.transfer_id === body.transfer_id) update({ progress: { ...progress, transfer: body } });
}
