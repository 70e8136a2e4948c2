// Whom to pay, how much and when, up to the recipient check and the quote.
import { codeOf } from "../app/bank.js";
import { checkRecipient, quote } from "../app/recipient.js";
import { OTHER_BANK } from "../bench/faults.js";
import { byId, show } from "../dom.js";
import { text } from "../language.js";
import { state, update, watch } from "../state.js";
import { onPress } from "./screens.js";
import { parseAmount, withHyphens, withoutSeparators } from "./typed.js";

const DAY_MS = 24 * 60 * 60 * 1000;

const choices = {
  "to-other-bank": () => ({ bank_code: OTHER_BANK, account_number: "110022003456" }),
  "to-shop": () => ({ bank_code: state.device?.bank_code, account_number: state.device?.shop_account_number }),
};

/** @typedef {{name: string, field?: string, value?: number}} Complaint A text's name and value, and the input at fault. */

/** @type {Complaint | undefined} */
let complaint;
let checking = false;

export function startForm() {
  for (const id of Object.keys(choices)) byId(id).addEventListener("click", () => choose(id));
  onPress("begin", () => begin("now"));
  onPress("new-order", () => begin("FREQ=MONTHLY"));
  byId("form").addEventListener("input", () => complain(undefined));
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    if (!checking) submit();
  });
  watch([], draw);
}

/** Empties the form, so that the last payment cannot be made again by mistake. Only a phone that has never paid gets a suggestion. */
function begin(when) {
  byId("form").reset();
  byId("when").value = when;
  const tomorrow = new Date(Date.now() + DAY_MS - new Date().getTimezoneOffset() * 60_000);
  byId("starts-at").value = `${tomorrow.toISOString().slice(0, 10)}T09:00`;
  if (!state.order && state.transfers.length === 0) {
    byId("amount").value = "50,000";
    choose("to-other-bank");
  }
  complain(undefined);
  update({ screen: "form" });
}

function choose(id) {
  const { bank_code, account_number } = choices[id]();
  byId("bank-code").value = bank_code;
  byId("account-number").value = withHyphens(account_number);
  complain(undefined);
}

const typedDestination = () => ({
  bank_code: withoutSeparators(byId("bank-code").value),
  account_number: withoutSeparators(byId("account-number").value),
});

async function submit() {
  const destination = typedDestination();
  const amount = parseAmount(byId("amount").value);
  if (!/^\d{3}$/.test(destination.bank_code)) return complain({ name: "badBankCode", field: "bank-code" });
  if (!/^\d{1,34}$/.test(destination.account_number)) return complain({ name: "badAccountNumber", field: "account-number" });
  if (!amount) return complain({ name: "badAmount", field: "amount" });
  const memo = byId("memo").value.trim().normalize();
  if ([...memo].length > 100) return complain({ name: "longMemo", field: "memo" });
  const [when, startsAt] = [byId("when").value, new Date(byId("starts-at").value)];
  const ahead = startsAt.getTime() - Date.now();
  if (when !== "now" && !(ahead > 0 && ahead < 366 * DAY_MS)) return complain({ name: "badStart", field: "starts-at" });
  const asked = { source_account_id: state.device.account_id, destination, amount, currency: "KRW", memo };

  checking = true;
  complain(undefined);
  try {
    const holder = await checkRecipient(destination);
    // The fee that the customer sees is the most that the bank may take. A later payment may not be one of the month's free ones.
    const { fee, usual_fee = fee } = await quote(asked);
    const request = { ...asked, max_fee: when === "now" ? fee : usual_fee };
    /** @type {import("../app/payment.js").Draft} */
    const draft = when === "now" ? { kind: "transfer", request, holder, returnTo: "home" }
      : { kind: "standing_order", request: { ...request, starts_at: startsAt.toISOString(), rrule: when === "once" ? undefined : when }, holder, returnTo: "orders" };
    if (state.screen === "form") update({ screen: "confirm", draft });
  } catch (error) {
    complain(complaintOf(error));
  } finally {
    checking = false;
    draw();
  }
}

/** @returns {Complaint} */
function complaintOf(error) {
  const code = codeOf(error);
  if (code === "recipient_not_found") return { name: code, field: "account-number" };
  if (code === "rate_limited") return { name: "tooManyChecks", value: error.retryAfter / 1000 };
  return { name: code === "invalid_request" ? code : "cannotCheck" };
}

/** @param {Complaint | undefined} about */
function complain(about) {
  complaint = about;
  draw();
  if (about?.field) byId(about.field).focus();
}

function draw() {
  show("check", text(checking ? "checkingRecipient" : "checkRecipient"));
  show("form-error", complaint ? text(complaint.name, complaint.value) : "");
  for (const input of byId("form").querySelectorAll("input")) input.setAttribute("aria-invalid", input.id === complaint?.field);
  byId("starts").hidden = byId("when").value === "now";
  show("form-title", text(byId("starts").hidden ? "sendMoney" : "newOrder"));
  const typed = JSON.stringify(typedDestination());
  for (const [id, destination] of Object.entries(choices)) byId(id).setAttribute("aria-pressed", JSON.stringify(destination()) === typed);
}
