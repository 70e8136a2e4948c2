// An app on the TypeScript client. It does what each line of its input says, and answers in a line.
import { readdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { App, dataOf, NotSigned, Problem, type StandingOrder, type StandingOrderRequest, type Transfer, Unresolved, webCryptoSigner } from "@wonjang/client";

type Texts = Record<"do" | "key" | "writeUrl" | "readUrl" | "deviceId" | "folder" | "deviceKey" | "stepUpKey", string>;
type Command = Texts & { request: StandingOrderRequest; patience: number; agree: boolean };

let app: App;
let last: Transfer;
let asked = 0;

async function start({ writeUrl, readUrl, deviceId, deviceKey, stepUpKey, folder, patience, agree }: Command) {
  const signer = async (key: string) =>
    webCryptoSigner(await crypto.subtle.importKey("pkcs8", Buffer.from(key, "base64"), { name: "ECDSA", namedCurve: "P-256" }, false, ["sign"]));
  app = new App({
    writeUrl, readUrl, patience, language: "en",
    device: { id: deviceId, sign: await signer(deviceKey), signStepUp: await signer(stepUpKey) },
    storage: {
      save: (name, record) => writeFile(join(folder, name), record, { flush: true }),
      remove: (name) => rm(join(folder, name)),
      all: async () => Promise.all((await readdir(folder)).map((name) => readFile(join(folder, name), "utf8"))),
    },
    confirm: async () => (asked++, agree),
  });
  return "started";
}

const told = (result: Transfer | StandingOrder) => ("transfer_id" in result ? (last = result).message : result.status);

async function resume() {
  let outcome = "";
  for (const pending of await app.unresolved()) outcome = told(await app.resume(pending));
  return outcome;
}

async function tour() {
  const pot = await dataOf(app.write.POST("/v1/accounts", { body: { name: "여행", currency: "KRW" } }));
  const closed = await dataOf(app.write.POST("/v1/accounts/{id}/close", { params: { path: { id: pot.account_id } } }));
  const query = { q: "점심 & 100%+", from: last.created_at };
  const found = await dataOf(app.read.GET("/v1/accounts/{id}/transactions", { params: { path: { id: last.source_account_id }, query } }));
  const receipt = await dataOf(app.read.GET("/v1/transfers/{id}/receipt", {
    params: { path: { id: last.transfer_id } }, headers: { Accept: "application/pdf" }, parseAs: "arrayBuffer",
  }));
  await dataOf(app.write.DELETE("/v1/sessions/current"));
  return [closed.name, closed.status, ...found.items.map(({ amount }) => amount), Buffer.from(receipt).subarray(0, 4)].join(" ");
}

async function watch() {
  for await (const accounts of app.watchAccounts()) console.log(accounts.map((account) => account.available_balance).sort((a, b) => a - b).join(" "));
  return "ended";
}

const commands: Record<string, (command: Command) => Promise<string | number>> = {
  start, resume, tour, watch,
  send: async ({ request, key }) => told(await app.send(request, { key })),
  order: async ({ request, key }) => told(await app.placeOrder(request, { key })),
  follow: async () => told(await app.follow(last)),
  balance: async () => (await app.balance(last.source_account_id, last.source_version)).available_balance,
};

async function answer(command: Command) {
  asked = 0;
  const outcome = await commands[command.do](command).catch((error: unknown) => {
    if (error instanceof Unresolved) return "unresolved";
    if (error instanceof NotSigned) return "not signed";
    if (error instanceof Problem) return `refused ${error.code} ${error.transfer?.message ?? ""}`;
    throw error;
  });
  return `${outcome}; asked ${asked}; saved ${(await app.unresolved()).length}`;
}

for await (const line of createInterface({ input: process.stdin })) console.log(await answer(JSON.parse(line)));
