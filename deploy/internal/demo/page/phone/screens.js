import { byId, show } from "../dom.js";
import { text } from "../language.js";
import { state, watch } from "../state.js";

export function startScreens() {
  watch(["notice"], () => show("notice", state.notice && text(state.notice)));
  watch(["screen"], () => {
    const before = document.querySelector("[data-screen]:not([hidden])");
    for (const screen of document.querySelectorAll("[data-screen]")) screen.hidden = screen.dataset.screen !== state.screen;
    // What had the focus is gone, so the keyboard goes on from the new screen.
    if (before?.hidden) document.querySelector("[data-screen]:not([hidden]) h2").focus();
  });
}

/**
 * Ignores the second click of a pair, which would land on the next screen's button.
 * @param {string} id
 * @param {() => void} act
 */
export function onPress(id, act) {
  byId(id).addEventListener("click", (event) => event.detail > 1 || act());
}
