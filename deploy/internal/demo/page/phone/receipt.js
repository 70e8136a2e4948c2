import { receiptAsPdf } from "../app/history.js";
import { byId, show } from "../dom.js";
import { dayAndTime, fee, text, won } from "../language.js";
import { state, watch } from "../state.js";
import { drawDetails, fullNumber } from "./parts.js";
import { attempt, onPress } from "./screens.js";

export function startReceipt() {
  onPress("save-pdf", () => attempt(savePdf));
  watch(["receipt"], () => {
    if (!state.receipt) return;
    const { status, side, amount, sender, recipient, memo, posted_at, reversed_at, transfer_id } = state.receipt;
    byId("receipt").className = status === "POSTED" ? "good" : "bad";
    show("receipt-status", text(status === "REVERSED" ? "returned" : side === "sender" ? "sent" : "receivedMoney"));
    show("receipt-amount", won(amount));
    show("receipt-id", transfer_id);
    const party = (who) => [who.name, fullNumber(who)].filter(Boolean).join("\n") || text("theBank");
    drawDetails("receipt-details", {
      sender: party(sender), recipient: party(recipient), fee: fee(state.receipt.fee), memo,
      postedAt: dayAndTime(posted_at), returnedAt: reversed_at && dayAndTime(reversed_at),
    });
  });
}

async function savePdf() {
  const { transfer_id } = state.receipt;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await receiptAsPdf(transfer_id));
  link.download = `${transfer_id}.pdf`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // by when the browser has it
}
