import { refreshAccount } from "./app/account.js";
import { connect } from "./app/bank.js";
import { loadDevice } from "./app/device.js";
import { askCustomer, resume } from "./app/payment.js";
import { loadTold } from "./app/transfers.js";
import { startEvidence } from "./bench/evidence.js";
import { startLog } from "./bench/log.js";
import { startSteps } from "./bench/steps.js";
import { startSwitches } from "./bench/switches.js";
import { byId } from "./dom.js";
import { startLanguage } from "./language.js";
import { startForm } from "./phone/form.js";
import { startHistory } from "./phone/history.js";
import { startHome } from "./phone/home.js";
import { startOrders } from "./phone/orders.js";
import { startPots } from "./phone/pots.js";
import { startReceipt } from "./phone/receipt.js";
import { startReplacing } from "./phone/replace.js";
import { startScreens } from "./phone/screens.js";
import { startSending } from "./phone/sending.js";
import { update } from "./state.js";
import { everySecond } from "./time.js";

const phone = [startScreens, startHome, startHistory, startReceipt, startPots, startOrders, startForm, startSending, startReplacing];
const bench = [startSwitches, startSteps, startEvidence, startLog];
for (const start of [startLanguage, ...phone, ...bench]) start();

async function runPhone() {
  update({ notice: "starting" });
  const device = await loadDevice();
  connect(device, askCustomer);
  await loadTold();
  update({ device, notice: "" });
  resume();
  byId("language").addEventListener("click", refreshAccount); // the bank words its own messages
  await everySecond(refreshAccount);
}

// Tabs share the saved order, so only one at a time is the phone. The next takes over when it closes.
update({ notice: "otherTab" });
navigator.locks.request("phone", runPhone).catch((error) => {
  update({ notice: "broken" });
  throw error;
});
