// The device's keys: one signs in, and the other signs step-ups. The browser signs with them, and gives their private halves to nobody, this page included.
import { state, update } from "../state.js";
import { sleep } from "../time.js";
import { call } from "./http.js";
import { load, save } from "./storage.js";

/** @typedef {{key: CryptoKey, stepUpKey?: CryptoKey, device_id: string, account_id: string, bank_code: string, account_number: string, shop_account_number: string}} Device */

/** @param {ArrayBuffer} bytes */
const base64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));

/** @returns {Promise<Device>} */
export async function loadDevice() {
  return (await load("device")) ?? enrol();
}

async function newKey() {
  const extractable = false;
  const { privateKey, publicKey } = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, extractable, ["sign"]);
  const spki = base64(await crypto.subtle.exportKey("spki", publicKey));
  return { privateKey, pem: `-----BEGIN PUBLIC KEY-----\n${spki}\n-----END PUBLIC KEY-----\n` };
}

// A real bank would check who the customer is first. The sandbox takes anyone.
async function enrol() {
  const [key, stepUpKey] = await Promise.all([newKey(), newKey()]);
  const body = { public_key_pem: key.pem, step_up_public_key_pem: stepUpKey.pem };
  for (;;) {
    const reply = await call("POST", "/sandbox/phones", { body, patience: 60 });
    if (reply.status === 201) {
      const device = { ...reply.body, key: key.privateKey, stepUpKey: stepUpKey.privateKey };
      await save("device", device);
      return device;
    }
    update({ notice: "bankDown" });
    await sleep(reply.retryAfter ?? 2);
  }
}

/** @param {string} text */
export async function sign(text, key = state.device.key) {
  return base64(await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, key, new TextEncoder().encode(text)));
}

/**
 * A real phone would have the customer unlock this key. A phone that was saved with no such key uses its only one.
 * @param {string} text
 */
export const signStepUp = (text) => sign(text, state.device.stepUpKey);
