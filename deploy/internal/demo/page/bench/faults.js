// What each switch does, and how its real condition is read.
import { askSandbox as ask } from "../app/http.js";

/** The member of the simulated network that the second switch silences. */
export const OTHER_BANK = "092";

/**
 * @typedef {object} Fault
 * @property {string} healthy The condition in which the switch is off.
 * @property {() => Promise<string | undefined>} read
 * @property {(broken: boolean) => Promise<boolean>} set It says whether that worked.
 */

/** @returns {Fault} */
const process = (name) => ({
  healthy: "running",
  read: async () => (await ask("GET", "/parts")).body.items?.find((part) => part.name === name).state,
  set: async (broken) => (await ask("POST", `/parts/${name}/${broken ? "stop" : "start"}`)).status === 200,
});

/** @type {Record<string, Fault>} */
export const faults = {
  // Each request asks the sandbox to drop its reply, so this breaks nothing for anyone else.
  reply: {
    healthy: "delivered",
    read: async () => sessionStorage.getItem("reply") ?? "delivered",
    set: async (broken) => {
      sessionStorage.setItem("reply", broken ? "lost" : "delivered");
      return true;
    },
  },
  network: {
    healthy: "normal",
    read: async () => (await ask("GET", `/network/banks/${OTHER_BANK}`)).body.mode,
    set: async (broken) => (await ask("PUT", `/network/banks/${OTHER_BANK}`, { mode: broken ? "silent" : "normal" })).status === 200,
  },
  redis: process("redis"),
  kafka: process("kafka"),
};
