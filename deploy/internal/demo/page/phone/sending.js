// The screens from confirming a payment to its result.
import { decideStepUp, leave, send } from "../app/payment.js";
import { isOpen } from "../app/transfers.js";
import { byId, show } from "../dom.js";
import { dayAndTime, explain, fee, hasText, text, won } from "../language.js";
import { state, watch } from "../state.js";
import { drawDetails, fullNumber, howOften } from "./parts.js";
import { onPress } from "./screens.js";

export function startSending() {
  onPress("send", () => send(state.draft));
  onPress("sign", () => decideStepUp(true));
  onPress("decline", () => decideStepUp(false));
  onPress("done", leave);
  watch(["draft"], drawConfirmation);
  watch(["order", "progress"], drawOrder);
}

function drawConfirmation() {
  if (!state.draft) return;
  const later = state.draft.kind === "standing_order";
  show("confirm-title", text(later ? "confirmOrder" : "confirmTitle"));
  show("confirm-amount", won(state.draft.request.amount));
  show("send", text(later ? "placeOrder" : "send"));
  drawDetails("confirm-details", detailsOf(state.draft));
}

function drawOrder() {
  if (!state.order) return;
  const { tone, title, why } = describe(state.progress);
  byId("result").className = tone;
  show("result-title", title);
  show("result-why", why);
  byId("done").hidden = !state.progress.mayLeave;
  show("to-sign", state.progress.toSign ?? "");
  show("sign", text(state.order.kind === "transfer" ? "sign" : "signOrder"));
  drawDetails("sign-details", detailsOf(state.order));
  drawDetails("result-details", detailsOf(state.order, state.progress.transfer));
}

/** @param {import("../app/payment.js").Progress} progress */
function describe({ transfer, placed, refusal, unanswered }) {
  if (refusal) return { tone: "bad", title: text("notSent"), why: explain(refusal) };
  if (unanswered) return { tone: "wait", title: text("confirming"), why: text("noReplyYet") };
  if (placed) return { tone: "good", title: text("orderPlaced"), why: text("judgedOnTheDay") };
  if (!transfer) return { tone: "busy", title: text("sending"), why: "" };
  const title = transfer.message;
  if (isOpen(transfer)) return { tone: "wait", title, why: hasText(transfer.pending_reason) ? text(transfer.pending_reason) : "" };
  if (transfer.status === "POSTED") return { tone: "good", title, why: "" };
  return { tone: "bad", title, why: text(transfer.status === "FAILED" ? "noMoneyMoved" : "moneyIsBack") };
}

/**
 * @param {import("../app/payment.js").Draft} draft
 * @param {import("../client.gen.js").Transfer} [transfer] Once there is one, the fee is what it says.
 */
function detailsOf(draft, transfer) {
  const { amount, destination, memo, max_fee } = draft.request;
  const charged = transfer && !isOpen(transfer) ? (transfer.status === "POSTED" ? transfer.fee : undefined) : max_fee;
  const when = draft.kind === "standing_order" ? { when: howOften(draft.request.rrule), firstPayment: dayAndTime(draft.request.starts_at) } : {};
  return { amount: won(amount), recipient: draft.holder, account: fullNumber(destination), memo, fee: fee(charged), ...when };
}
