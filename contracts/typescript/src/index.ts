export { App } from "./app.js";
export type { Config, Device, Signer, Storage } from "./config.js";
export { dataOf, NoReply, NotSigned, Problem, Unresolved } from "./errors.js";
export { newKey, type Payment, type Pending } from "./pending.js";
export type { SendOptions } from "./sender.js";
export type * from "./types.js";
export { publicKeyPem, webCryptoSigner } from "./webcrypto.js";
