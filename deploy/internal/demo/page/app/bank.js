// The TypeScript client, with its three hooks: the keys, the storage and the customer's approval.
import { App, NoReply, Problem, webCryptoSigner } from "../client.gen.js";
import { state, watch } from "../state.js";
import { READ, watchedFetch, WRITE } from "./http.js";
import { forget, loadAll, save } from "./storage.js";

const PENDING = "pending ";

/** @type {App} */
export let bank;

/**
 * @param {import("./device.js").Device} device
 * @param {import("../client.gen.js").Config["confirm"]} confirm
 */
export function connect({ device_id, key, stepUpKey }, confirm) {
  bank = new App({
    writeUrl: WRITE,
    readUrl: READ,
    // A real phone would have the customer unlock the second key. A phone that was saved with no such key uses its only one.
    device: { id: device_id, sign: webCryptoSigner(key), signStepUp: webCryptoSigner(stepUpKey ?? key) },
    storage: { save: (name, record) => save(PENDING + name, record), remove: (name) => forget(PENDING + name), all: () => loadAll(PENDING) },
    confirm,
    patience: 0, // the screen says at once that the bank is down, and asks again by itself
    fetch: watchedFetch,
  });
  watch([], () => bank.setLanguage(state.language));
}

/**
 * Names a call's failure: by the bank's code for it, or as "unreachable". Any other error is a bug, and is thrown on.
 * @param {unknown} error
 */
export function codeOf(error) {
  if (error instanceof Problem) return error.code && error.status < 500 ? error.code : "unreachable";
  if (error instanceof NoReply) return "unreachable";
  throw error;
}
