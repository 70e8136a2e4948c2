// The balance, and news of transfers that went wrong.
import { badNews, markTold } from "../app/transfers.js";
import { byId, element, show } from "../dom.js";
import { clock, text, won } from "../language.js";
import { state, watch } from "../state.js";
import { fullNumber, shortName } from "./parts.js";
import { onPress } from "./screens.js";

export function startHome() {
  watch(["balance", "unreachable"], drawBalance);
  watch(["transfers", "told"], () => byId("news").replaceChildren(...badNews().slice(0, 1).map(newsOf)));
}

function drawBalance() {
  const { balance, device, unreachable } = state;
  if (!balance) return;
  const held = balance.ledger_balance - balance.available_balance;
  const stale = balance.stale || unreachable;
  byId("account").hidden = false;
  byId("account").classList.toggle("stale", stale);
  show("my-number", fullNumber(device));
  show("balance", won(balance.available_balance));
  show("held", held > 0 ? text("held", won(held)) : "");
  show("as-of", text("asOf", clock(balance.as_of, { fractionalSecondDigits: 3 })));
  show("source", text(stale ? "stale" : balance.source));
}

/** @param {import("../client.gen.js").Transfer} transfer */
function newsOf(transfer) {
  const title = text(transfer.status === "REVERSED" ? "cameBack" : "didNotGo", won(transfer.amount));
  return element("div", "", element("b", "", title), element("small", "", `${shortName(transfer.destination)} · ${transfer.message}`),
    onPress(element("button", "", text("gotIt")), () => markTold(transfer)));
}
