// The list of pots, and one pot.
import { closePot, move, openPot, refreshPots } from "../app/pots.js";
import { byId, element, show } from "../dom.js";
import { text, won } from "../language.js";
import { state, update, watch } from "../state.js";
import { row } from "./parts.js";
import { attempt, onPress } from "./screens.js";
import { parseAmount, withHyphens } from "./typed.js";

/** @type {import("../app/pots.js").Pot | undefined} */
let chosen;

export function startPots() {
  watch(["screen"], () => state.screen === "pots" && attempt(refreshPots));
  watch(["pots"], draw);
  byId("new-pot").addEventListener("submit", (event) => {
    event.preventDefault();
    const name = byId("pot-name").value.trim();
    byId("pot-name").value = "";
    if (name) attempt(() => openPot(name));
    else byId("pot-name").focus();
  });
  const main = () => ({ id: state.device.account_id, number: state.device.account_number, name: text("myAccount") });
  onPress("put-in", () => moveTyped(main(), chosen));
  onPress("take-out", () => moveTyped(chosen, main()));
  onPress("close-pot", () => attempt(() => closePot(chosen).then(() => update({ screen: "pots" }))));
}

function moveTyped(from, to) {
  const amount = parseAmount(byId("pot-amount").value);
  show("pot-error", amount ? "" : text("badAmount"));
  if (amount) move(from, to, amount);
}

/** @param {import("../app/pots.js").Pot} pot */
function choose(pot) {
  chosen = pot;
  byId("pot-amount").value = "";
  show("pot-error", "");
  draw();
  update({ screen: "pot" });
}

function draw() {
  const potRow = (pot) => element("li", "", onPress(row("button", pot.name, won(pot.balance), [withHyphens(pot.number)]), () => choose(pot)));
  byId("pot-list").replaceChildren(...(state.pots ?? []).map(potRow));
  byId("no-pots").hidden = state.pots?.length !== 0;
  chosen = state.pots?.find(({ id }) => id === chosen?.id) ?? chosen;
  if (!chosen) return;
  show("pot-title", chosen.name);
  show("pot-balance", won(chosen.balance));
}
