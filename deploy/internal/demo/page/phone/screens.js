import { codeOf } from "../app/bank.js";
import { all, byId, show } from "../dom.js";
import { explain, text } from "../language.js";
import { state, update, watch } from "../state.js";

const GUARD_MS = 1000;

/** @type {string} The code of what went wrong with the customer's last action on this screen. */
let trouble = "";

export function startScreens() {
  watch(["notice"], () => show("notice", state.notice && text(state.notice)));
  watch([], drawTrouble);
  watch(["screen"], drawScreen);
  for (const button of all("[data-go]")) button.addEventListener("click", (event) => event.detail > 1 || update({ screen: button.dataset.go }));
}

let drawn = "none";

function drawScreen() {
  if (drawn === state.screen) return;
  const first = drawn === "none";
  drawn = state.screen;
  trouble = "";
  drawTrouble();
  for (const screen of all("[data-screen]")) screen.hidden = screen.dataset.screen !== state.screen;
  for (const tab of all("#tabs button")) tab.setAttribute("aria-current", String(tab.dataset.go === state.screen));
  byId("tabs").hidden = !all("#tabs button").some((tab) => tab.dataset.go === state.screen);
  all(`[data-screen=${state.screen}] [data-guarded]`).forEach(guard);
  // What had the focus is gone, so the keyboard goes on from the new screen.
  if (!first) all(`[data-screen=${state.screen}] h2`)[0].focus();
}

/**
 * Keeps a button off while it fades in. It is where the last screen's was, so a second tap on that one would land on it.
 * @param {HTMLButtonElement} button
 */
function guard(button) {
  button.disabled = true;
  for (const earlier of button.getAnimations()) earlier.cancel();
  button.animate({ opacity: [0.25, 0.6] }, GUARD_MS).onfinish = () => (button.disabled = false);
}

const drawTrouble = () => show("trouble", trouble && explain(trouble));

/**
 * Does something that the customer asked for, and tells them if the bank would not.
 * @param {() => Promise<unknown>} act
 */
export async function attempt(act) {
  trouble = "";
  drawTrouble();
  await act().catch((error) => (trouble = codeOf(error)));
  drawTrouble();
}

/**
 * Ignores the second click of a pair, which would land on the next screen's button.
 * @param {string | HTMLElement} button Or its id.
 * @param {() => void} act
 */
export function onPress(button, act) {
  const pressed = typeof button === "string" ? byId(button) : button;
  pressed.addEventListener("click", (event) => event.detail > 1 || act());
  return pressed;
}
