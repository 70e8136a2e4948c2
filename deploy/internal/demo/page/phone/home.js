// The balance and the history.
import { byId, element, show } from "../dom.js";
import { clock, text, won } from "../language.js";
import { state, watch } from "../state.js";
import { withHyphens } from "./typed.js";

export function startHome() {
  watch(["balance", "unreachable"], drawBalance);
  watch(["entries", "openTransfers"], () => byId("history").replaceChildren(...state.openTransfers.map(openRow), ...state.entries.map(entryRow)));
}

function drawBalance() {
  const { balance, device, unreachable } = state;
  if (!balance) return;
  const held = balance.ledger_balance - balance.available_balance;
  const stale = balance.stale || unreachable;
  byId("account").hidden = false;
  byId("account").classList.toggle("stale", stale);
  show("my-number", `${device.bank_code} ${withHyphens(device.account_number)}`);
  show("balance", won(balance.available_balance));
  show("held", held > 0 ? text("held", won(held)) : "");
  show("as-of", text("asOf", clock(balance.as_of, { fractionalSecondDigits: 3 })));
  show("source", text(stale ? "stale" : balance.source));
}

/** @param {import("../app/account.js").Entry} entry */
function entryRow({ counterparty, direction, amount, balance_after, memo, description, posted_at }) {
  const who = description || counterparty.name || (counterparty.bank_code ? nameOf(counterparty) : text("deposit"));
  return row(direction, who, [clock(posted_at), memo], (direction === "debit" ? "−" : "+") + won(amount), won(balance_after));
}

/** @param {import("../app/transfer.js").Transfer} transfer */
function openRow({ destination, amount, message, memo }) {
  return row("open", nameOf(destination), [message, memo], won(amount), "");
}

const nameOf = ({ bank_code, account_number = "" }) => `${text("bank", bank_code)} ··${account_number.slice(-4)}`;

function row(kind, who, notes, amount, after) {
  return element("li", kind,
    element("b", "", who), element("b", "amount", amount),
    element("small", "", notes.filter(Boolean).join(" · ")), element("small", "amount", after));
}
