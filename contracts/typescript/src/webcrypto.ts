import type { Signer } from "./config.js";

const base64 = (bytes: ArrayBuffer) => btoa(String.fromCharCode(...new Uint8Array(bytes)));

/** Signs with a WebCrypto P-256 key, which need not be extractable. */
export function webCryptoSigner(key: CryptoKey): Signer {
  return async (text) => base64(await crypto.subtle.sign({ name: "ECDSA", hash: "SHA-256" }, key, new TextEncoder().encode(text)));
}

/** Gives a public key in the form in which a device is enrolled. */
export async function publicKeyPem(key: CryptoKey): Promise<string> {
  return `-----BEGIN PUBLIC KEY-----\n${base64(await crypto.subtle.exportKey("spki", key))}\n-----END PUBLIC KEY-----\n`;
}
