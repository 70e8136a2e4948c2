// Points at what to do next.
import { byId } from "../dom.js";
import { state, watch } from "../state.js";
import { faults } from "./faults.js";
import { isBroken } from "./switches.js";

export function startSteps() {
  watch(["conditions", "screen", "progress"], () => {
    const { unanswered, transfer } = state.progress;
    const current = unanswered || transfer ? 2 : Object.keys(faults).some(isBroken) || ["form", "confirm", "sign", "result"].includes(state.screen) ? 1 : 0;
    [...byId("steps").children].forEach((step, index) => step.setAttribute("aria-current", index === current ? "step" : "false"));

    const inTheWay = { reply: unanswered, network: transfer?.pending_reason === "network" };
    for (const [name, blocks] of Object.entries(inTheWay)) byId(`switch-${name}`).classList.toggle("next", Boolean(blocks) && isBroken(name));
  });
}
