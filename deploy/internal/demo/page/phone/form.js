// Whom to pay and how much, up to the recipient check.
import { checkRecipient } from "../app/recipient.js";
import { OTHER_BANK } from "../bench/faults.js";
import { byId, show } from "../dom.js";
import { text } from "../language.js";
import { state, update, watch } from "../state.js";
import { onPress } from "./screens.js";
import { parseAmount, withHyphens, withoutSeparators } from "./typed.js";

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
  choose("to-other-bank");
  onPress("begin", () => update({ screen: "form" }));
  onPress("close-form", () => update({ screen: "home" }));
  byId("form").addEventListener("input", () => complain(undefined));
  byId("form").addEventListener("submit", (event) => {
    event.preventDefault();
    if (!checking) submit();
  });
  watch([], draw);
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
  const request = { source_account_id: state.device.account_id, destination, amount, currency: "KRW", memo };

  checking = true;
  complain(undefined);
  const { holder, status, retryAfter } = await checkRecipient(destination);
  checking = false;
  if (status === 404) return complain({ name: "recipient_not_found", field: "account-number" });
  if (status === 429) return complain({ name: "tooManyChecks", value: retryAfter });
  if (!holder) return complain({ name: "cannotCheck" });
  draw();
  if (state.screen === "form") update({ screen: "confirm", draft: { request, holder } });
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
  const typed = JSON.stringify(typedDestination());
  for (const [id, destination] of Object.entries(choices)) byId(id).setAttribute("aria-pressed", JSON.stringify(destination()) === typed);
}
