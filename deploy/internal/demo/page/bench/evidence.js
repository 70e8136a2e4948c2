// What the bank and the network have on record for the latest order. It asks for
// itself, so it knows the result while the phone's replies are still being lost.
import { call, READ, WRITE } from "../app/http.js";
import { callAsCustomer } from "../app/session.js";
import { isOpen } from "../app/transfer.js";
import { byId, show } from "../dom.js";
import { text } from "../language.js";
import { state, watch } from "../state.js";
import { everySecond } from "../time.js";

/** @type {{key?: string, transfer?: import("../app/transfer.js").Transfer, debits?: number, received?: number}} */
let found = {};

export function startEvidence() {
  watch(["order"], draw);
  let looked; // at which progress, so that there is one more look after the phone moves on
  everySecond(async () => {
    const mayChange = state.screen === "result" || looked !== state.progress || (found.transfer && isOpen(found.transfer));
    if (!state.order || !mayChange) return;
    looked = state.progress;
    found = await lookUp(state.order.key);
    draw();
  });
}

const list = async (ask, url) => (await ask("GET", url, { quiet: true })).body.items;

/** What cannot be read is left out, never taken for zero. */
async function lookUp(key) {
  const [transfer] = (await list(callAsCustomer, `${WRITE}/v1/transfers?idempotency_key=${key}`)) ?? [];
  if (!transfer) return { key };
  const ofTransfer = (items) => items?.filter((item) => item.transfer_id === transfer.transfer_id);
  const entries = ofTransfer(await list(callAsCustomer, `${READ}/v1/accounts/${transfer.source_account_id}/transactions`));
  const payments = isSameBank(transfer) ? undefined : ofTransfer(await list(call, "/sandbox/network/payments"));
  return {
    key,
    transfer,
    debits: entries?.filter((entry) => entry.direction === "debit").length,
    received: payments?.reduce((sum, payment) => sum + payment.times_received, 0),
  };
}

const isSameBank = (transfer) => transfer.destination.bank_code === state.device.bank_code;

function draw() {
  const { transfer, debits, received } = found.key === state.order?.key ? found : {};
  const figures = {
    requests: state.order?.tries,
    "bank-status": transfer?.status,
    debits,
    received: transfer && isSameBank(transfer) ? text("sameBank") : received,
  };
  show("transfer-id", transfer?.transfer_id ?? "");
  for (const [id, figure] of Object.entries(figures)) {
    show(id, String(figure ?? "–"));
    byId(id).classList.toggle("word", typeof figure === "string");
    byId(id).parentElement.classList.toggle("once", figure === 1 && id !== "requests");
  }
}
