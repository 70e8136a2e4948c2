// What the bank and the network have on record for the latest order. It asks for
// itself, so it knows the result while the phone's replies are still being lost.
import { bank, codeOf } from "../app/bank.js";
import { askSandbox } from "../app/http.js";
import { isOpen } from "../app/transfers.js";
import { byId, show } from "../dom.js";
import { text } from "../language.js";
import { state, watch } from "../state.js";
import { everySecond } from "../time.js";

/** @type {{key?: string, transfer?: import("../client.gen.js").Transfer, debits?: number, received?: number}} */
let found = {};

export function startEvidence() {
  watch(["order", "tries"], draw);
  let looked; // at which progress, so that there is one more look after the phone moves on
  everySecond(async () => {
    const mayChange = state.screen === "result" || looked !== state.progress || (found.transfer && isOpen(found.transfer));
    if (!state.order || !mayChange) return;
    looked = state.progress;
    found = await lookUp(state.order.key);
    draw();
  });
}

/** What cannot be read is left out, never taken for zero. */
const list = (call) => call.then(({ data }) => data?.items, (error) => void codeOf(error));

async function lookUp(key) {
  const [transfer] = (await list(bank.write.GET("/v1/transfers", { params: { query: { idempotency_key: key } } }))) ?? [];
  if (!transfer) return { key };
  const ofTransfer = (items) => items?.filter((item) => item.transfer_id === transfer.transfer_id);
  const entries = ofTransfer(await list(bank.read.GET("/v1/accounts/{id}/transactions", { params: { path: { id: transfer.source_account_id } } })));
  const payments = isSameBank(transfer) ? undefined : ofTransfer((await askSandbox("GET", "/network/payments")).body.items);
  return {
    key,
    transfer,
    debits: entries?.filter((entry) => entry.direction === "debit" && entry.kind !== "fee").length,
    received: payments?.reduce((sum, payment) => sum + payment.times_received, 0),
  };
}

const isSameBank = (transfer) => transfer.destination.bank_code === state.device.bank_code;

function draw() {
  const { transfer, debits, received } = found.key === state.order?.key ? found : {};
  const figures = {
    requests: state.tries.key === state.order?.key ? state.tries.count : undefined,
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
