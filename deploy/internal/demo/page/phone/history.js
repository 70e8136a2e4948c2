// The list of entries, under their dates, with its search.
import { openReceipt, readMore, refreshHistory } from "../app/history.js";
import { isOpen } from "../app/transfers.js";
import { byId, element, show } from "../dom.js";
import { clock, day, hasText, text, won } from "../language.js";
import { state, update, watch } from "../state.js";
import { row, shortName } from "./parts.js";
import { attempt, onPress } from "./screens.js";

const TYPING_MS = 250;

export function startHistory() {
  let typing;
  byId("filters").addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      update({ search: { q: byId("search").value.trim() || undefined, direction: byId("direction").value || undefined } });
      attempt(refreshHistory);
    }, TYPING_MS);
  });
  onPress("more", () => attempt(readMore));
  watch(["history", "transfers", "unreachable"], draw);
}

function draw() {
  const { history, transfers, unreachable } = state;
  const entries = history?.entries ?? [];
  const open = history?.search.q || history?.search.direction ? [] : transfers.filter(isOpen);
  const rows = entries.flatMap((entry, index) => {
    const date = day(entry.posted_at);
    return index > 0 && date === day(entries[index - 1].posted_at) ? [entryRow(entry)] : [element("li", "date", date), entryRow(entry)];
  });
  // A list that has not changed is left alone, with its focus.
  const list = element("ul", "", ...open.map(openRow), ...rows);
  if (list.innerHTML !== byId("history").innerHTML) byId("history").replaceChildren(...list.children);
  byId("more").hidden = !history?.cursor;
  show("no-history", history ? (entries.length > 0 || history.cursor ? "" : text("nothingFound")) : text(unreachable ? "historyUnread" : "loading"));
}

/** @param {import("../app/history.js").Entry} entry */
function entryRow(entry) {
  const { kind, direction, amount, returned } = entry;
  const notes = [clock(entry.posted_at, { second: undefined }), returned && text("returned"), entry.standing_order_id && text("standingOrder"), entry.memo];
  const hasReceipt = !entry.description && kind !== "opening";
  const line = row(hasReceipt ? "button" : "div", whose(entry), (direction === "debit" ? "−" : "+") + won(amount), notes, won(entry.balance_after));
  line.dataset.entry = String(entry.sequence_no);
  if (hasReceipt) onPress(line, () => attempt(() => openReceipt(entry.transfer_id)));
  return element("li", returned ? `${direction} returned` : direction, line);
}

/** @param {import("../app/history.js").Entry} entry */
function whose({ kind, description, counterparty }) {
  if (hasText(kind)) return text(kind);
  return description || counterparty.account_name || counterparty.name || (counterparty.bank_code ? shortName(counterparty) : text("deposit"));
}

/** @param {import("../client.gen.js").Transfer} transfer */
const openRow = ({ destination, amount, message, memo }) => element("li", "open", row("div", shortName(destination), won(amount), [message, memo]));
