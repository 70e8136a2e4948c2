import { refreshAccount } from "./app/account.js";
import { loadDevice } from "./app/device.js";
import { forgetAll } from "./app/storage.js";
import { resume } from "./app/transfer.js";
import { startEvidence } from "./bench/evidence.js";
import { startLog } from "./bench/log.js";
import { startSteps } from "./bench/steps.js";
import { startSwitches } from "./bench/switches.js";
import { byId } from "./dom.js";
import { startLanguage } from "./language.js";
import { startForm } from "./phone/form.js";
import { startHome } from "./phone/home.js";
import { startScreens } from "./phone/screens.js";
import { startSending } from "./phone/sending.js";
import { state, update } from "./state.js";
import { everySecond } from "./time.js";

for (const start of [startLanguage, startScreens, startHome, startForm, startSending, startSwitches, startSteps, startEvidence, startLog]) {
  start();
}

byId("new-phone").addEventListener("click", async () => {
  if (state.notice === "otherTab") return; // that tab may be in the middle of a transfer
  await forgetAll();
  update({ calls: [] });
  location.reload();
});

async function runPhone() {
  update({ notice: "starting" });
  update({ device: await loadDevice(), notice: "" });
  resume();
  await everySecond(refreshAccount);
}

// Tabs share the saved order, so only one at a time is the phone. The next takes over when it closes.
update({ notice: "otherTab" });
navigator.locks.request("phone", runPhone).catch((error) => {
  update({ notice: "broken" });
  throw error;
});
