// The device's keys: one signs in, and the other signs step-ups. The browser signs with them, and gives their private halves to nobody, this page included.
import { publicKeyPem } from "../client.gen.js";
import { update } from "../state.js";
import { sleep } from "../time.js";
import { askSandbox } from "./http.js";
import { load, save } from "./storage.js";

/** @typedef {{key: CryptoKey, stepUpKey?: CryptoKey, device_id: string, account_id: string, bank_code: string, account_number: string, shop_account_number: string}} Device */

/** @returns {Promise<Device>} */
export async function loadDevice() {
  return (await load("device")) ?? enrol();
}

function newKeyPair() {
  const extractable = false;
  return crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, extractable, ["sign"]);
}

// A real bank would check who the customer is first. The sandbox takes anyone.
async function enrol() {
  const [key, stepUpKey] = await Promise.all([newKeyPair(), newKeyPair()]);
  const body = { public_key_pem: await publicKeyPem(key.publicKey), step_up_public_key_pem: await publicKeyPem(stepUpKey.publicKey) };
  for (;;) {
    const reply = await askSandbox("POST", "/phones", body);
    if (reply.status === 201) {
      const device = { ...reply.body, key: key.privateKey, stepUpKey: stepUpKey.privateKey };
      await save("device", device);
      return device;
    }
    update({ notice: "bankDown" });
    await sleep(2);
  }
}
