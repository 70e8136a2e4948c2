// From the customer's yes to a result. The client saves the key and the signature, and sends again until the
// bank has answered. This keeps only what the screen needs, so that a reload goes on where it left off.
import { newKey, NotSigned, Problem, Unresolved } from "../client.gen.js";
import { state, update } from "../state.js";
import { sleep } from "../time.js";
import { readOwnWrite } from "./account.js";
import { bank, codeOf } from "./bank.js";
import { forget, load, save } from "./storage.js";
import { isOpen, markTold } from "./transfers.js";

/**
 * @typedef {import("../client.gen.js").Transfer} Transfer
 * @typedef {import("../client.gen.js").Payment & {holder: string, returnTo: "home" | "pots" | "orders"}} Draft
 * @typedef {Draft & {key: string}} Order
 *
 * @typedef {object} Progress It is empty while the first reply is awaited.
 * @property {boolean} [unanswered] The money may have moved, or may not.
 * @property {string} [toSign] The bank wants a step-up.
 * @property {Transfer} [transfer] The bank's word.
 * @property {import("../client.gen.js").StandingOrder} [placed]
 * @property {string} [refusal] The code of a problem that left no transfer.
 * @property {boolean} [mayLeave]
 */

const LEAVE_AFTER_MS = 30_000;

/** @type {(agreed: boolean) => void} */
let answerStepUp;
let following = new AbortController();

/** @param {Draft} draft */
export async function send(draft) {
  const order = { ...draft, key: newKey() };
  update({ screen: "result", order, progress: {} });
  await save("order", { ...order, device: state.device.device_id });
  return pay(order);
}

/** Goes on with an order that a reload interrupted. */
export async function resume() {
  const saved = await load("order");
  // Another phone's order was saved just as that phone was being replaced.
  if (!saved || (saved.device ?? state.device.device_id) !== state.device.device_id) return update({ screen: "home" });
  const order = { kind: "transfer", returnTo: "home", ...saved };
  update({ screen: "result", order, progress: { unanswered: true } });
  return pay(order);
}

/** @type {import("../client.gen.js").Config["confirm"]} */
export function askCustomer(_, toSign) {
  update({ screen: "sign", progress: { toSign } });
  return new Promise((resolve) => (answerStepUp = resolve));
}

/** @param {boolean} agreed */
export function decideStepUp(agreed) {
  update({ screen: "result", progress: {} });
  answerStepUp(agreed);
}

/** Leaves an order that has ended, or that the bank will finish by itself. */
export async function leave() {
  following.abort();
  await Promise.all([forget("order"), markTold(state.progress.transfer)]);
  update({ screen: state.order.returnTo, progress: {} });
}

/** @param {Order} order */
async function pay(order) {
  const onRetry = () => update({ progress: { unanswered: true } });
  const options = { key: order.key, patience: Infinity, onRetry };
  try {
    if (order.kind === "standing_order") return await finish({ placed: await bank.placeOrder(order.request, options) });
    return await follow(await bank.send(order.request, options));
  } catch (error) {
    if (error instanceof Problem) return finish(error.transfer ? { transfer: error.transfer } : { refusal: error.code });
    if (error instanceof NotSigned) {
      await forget("order");
      return update({ screen: state.draft ? "form" : "home", progress: {} });
    }
    if (!(error instanceof Unresolved)) throw error;
    onRetry(); // the phone cannot sign in, or cannot use its storage
    await sleep(5);
    return pay(order);
  }
}

/**
 * Asks after an open transfer until it ends, or the customer leaves.
 * @param {Transfer} sent
 */
async function follow(sent) {
  const { signal } = (following = new AbortController());
  const started = Date.now();
  /** @param {Transfer} transfer */
  function onReply(transfer) {
    if (signal.aborted || !isOpen(transfer)) return;
    update({ progress: { transfer, mayLeave: transfer.pending_reason !== "network" || Date.now() - started > LEAVE_AFTER_MS } });
    readOwnWrite(transfer);
  }
  onReply(sent);
  try {
    const transfer = await bank.follow(sent, { signal, patience: Infinity, onReply });
    if (!signal.aborted) await finish({ transfer });
  } catch (error) {
    // If the phone can no longer ask, the bank goes on without it.
    if (!signal.aborted && codeOf(error)) update({ progress: { ...state.progress, mayLeave: true } });
  }
}

/** @param {Progress} result */
async function finish(result) {
  await forget("order");
  update({ progress: { ...result, mayLeave: true } });
  if (result.transfer) readOwnWrite(result.transfer);
}
