import { byId, element, show } from "../dom.js";
import { text } from "../language.js";
import { state, update, watch } from "../state.js";
import { everySecond } from "../time.js";
import { faults } from "./faults.js";

/** @param {string} name */
export const isBroken = (name) => ![undefined, "switching", faults[name].healthy].includes(state.conditions[name]);

export function startSwitches() {
  for (const name of Object.keys(faults)) addSwitch(name);
}

function addSwitch(name) {
  const [title, condition, effect] = [element("b", ""), element("span", "condition"), element("small", "")];
  const button = element("button", "switch", title, condition, element("span", "lever"), effect);
  button.id = `switch-${name}`;
  button.setAttribute("role", "switch");
  byId("switch-list").append(button);

  const setCondition = (now) => now === state.conditions[name] || update({ conditions: { ...state.conditions, [name]: now } });
  let presses = 0;
  let switching = false;

  async function refresh() {
    const pressesBefore = presses;
    const now = await faults[name].read();
    if (presses === pressesBefore) setCondition(now); // or it was read too early
  }

  button.addEventListener("click", async () => {
    if (switching) return;
    const broken = !isBroken(name);
    presses++;
    switching = true;
    setCondition("switching");
    show("switch-error", (await faults[name].set(broken)) ? "" : text("switchFailed"));
    await refresh();
    switching = false;
  });

  watch(["conditions"], () => {
    button.setAttribute("aria-checked", String(isBroken(name)));
    title.textContent = text(`${name}Switch`);
    condition.textContent = text(state.conditions[name] ?? "unknown");
    effect.textContent = text(`${name}Effect`);
  });
  refresh();
  everySecond(async () => void (switching || (await refresh())));
}
