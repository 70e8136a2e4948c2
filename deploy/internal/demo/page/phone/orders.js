// The list of standing orders. The form places them.
import { changeOrder, refreshOrders } from "../app/orders.js";
import { byId, element } from "../dom.js";
import { dayAndTime, text, won } from "../language.js";
import { state, watch } from "../state.js";
import { howOften, row, shortName } from "./parts.js";
import { attempt, onPress } from "./screens.js";

export function startOrders() {
  watch(["screen"], () => state.screen === "orders" && attempt(refreshOrders));
  watch(["standingOrders"], () => {
    byId("order-list").replaceChildren(...(state.standingOrders ?? []).map(card));
    byId("no-orders").hidden = state.standingOrders?.length !== 0;
  });
}

/** @param {import("../app/orders.js").StandingOrder} order */
function card(order) {
  const active = order.status === "active";
  const button = (action) => onPress(element("button", action, text(`${action}Order`)), () => attempt(() => changeOrder(order, action)));
  return element("li", order.status,
    row("div", order.holder ?? shortName(order.destination), won(order.amount), [howOften(order.rrule), order.memo]),
    element("p", "next", active ? text("nextPayment", dayAndTime(order.next_run_at)) : text("orderPaused")),
    element("p", "links", ...(active ? ["skip", "pause", "cancel"] : ["resume", "cancel"]).map(button)));
}
