// The device key. The browser signs with it, and gives its private half to nobody, this page included.
import { state, update } from "../state.js";
import { sleep } from "../time.js";
import { call } from "./http.js";
import { load, save } from "./storage.js";

/** @typedef {{key: CryptoKey, device_id: string, account_id: string, bank_code: string, account_number: string, shop_account_number: string}} Device */

/** @param {ArrayBuffer} bytes */
const base64 = (bytes) => btoa(String.fromCharCode(...new Uint8Array(bytes)));

/** @returns {Promise<Device>} */
export async function loadDevice() {
  return (await load("device")) ?? enrol();
}

// A real bank would check who the customer is first. The sandbox takes anyone.
async function enrol() {
  const extractable = false;
  const { privateKey, publicKey } = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, extractable, ["sign"]);
  const spki = base64(await crypto.subtle.exportKey("spki", publicKey));
  const body = { public_key_pem: `-----BEGIN PUBLIC KEY-----\n${spki}\n-----END PUBLIC KEY-----\n` };
  for (;;) {
    const reply = await call("POST", "/sandbox/phones", { body, patience: 60 });
    if (reply.status === 201) {
      const device = { ...reply.body, key: privateKey };
      await save("device", device);
      return device;
    }
    update({ notice: "bankDown" });
    await sleep(reply.retryAfter ?? 2);
  }
}

/** @param {string} text */
export async function sign(text) {
  return base64(await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, state.device.key, new TextEncoder().encode(text)));
}
