// The screens from confirming a transfer to its result.
import { approveStepUp, isOpen, leave, rereadTransfer, send } from "../app/transfer.js";
import { byId, element, show } from "../dom.js";
import { hasText, text, won } from "../language.js";
import { state, update, watch } from "../state.js";
import { onPress } from "./screens.js";
import { withHyphens } from "./typed.js";

export function startSending() {
  onPress("send", () => send(state.draft));
  onPress("edit", () => update({ screen: "form" }));
  onPress("sign", approveStepUp);
  onPress("decline", () => {
    update({ screen: "result", progress: {} }); // so that it cannot be signed while it is being forgotten
    leave();
  });
  onPress("done", leave);
  watch(["draft"], drawConfirmation);
  watch(["order", "progress"], drawOrder);
  watch([], rereadTransfer);
}

function drawConfirmation() {
  if (!state.draft) return;
  show("confirm-amount", won(state.draft.request.amount));
  drawDetails("confirm-details", state.draft);
}

function drawOrder() {
  if (!state.order) return;
  const { tone, title, why } = describe(state.progress);
  byId("result").className = tone;
  show("result-title", title);
  show("result-why", why);
  byId("done").hidden = !state.progress.mayLeave;
  show("to-sign", state.progress.toSign ?? "");
  drawDetails("sign-details", state.order);
  drawDetails("result-details", state.order);
}

/** @param {import("../app/transfer.js").Progress} progress */
function describe({ transfer, refusal, unanswered }) {
  const explain = (code) => (hasText(code) ? text(code) : text("otherReason", code));
  if (refusal) return { tone: "bad", title: text("notSent"), why: explain(refusal) };
  if (unanswered) return { tone: "wait", title: text("confirming"), why: text("noReplyYet") };
  if (!transfer) return { tone: "busy", title: text("sending"), why: "" };
  if (isOpen(transfer)) return { tone: "wait", title: transfer.message, why: explain(transfer.pending_reason) };
  if (transfer.status === "FAILED") return { tone: "bad", title: transfer.message, why: explain(transfer.reason) };
  return { tone: transfer.status === "POSTED" ? "good" : "bad", title: transfer.message, why: "" };
}

/**
 * @param {string} id
 * @param {import("../app/transfer.js").Draft} draft
 */
function drawDetails(id, { holder, request: { amount, destination, memo } }) {
  const details = { amount: won(amount), recipient: holder, account: `${destination.bank_code} ${withHyphens(destination.account_number)}`, memo };
  byId(id).replaceChildren(...Object.entries(details).filter(([, value]) => value)
    .map(([name, value]) => element("div", name, element("dt", "", text(name)), element("dd", "", value))));
}
