// Standing orders, once they are placed.
import { dataOf } from "../client.gen.js";
import { updateIfDifferent } from "../state.js";
import { inOrder } from "../time.js";
import { bank } from "./bank.js";
import { knownHolder } from "./recipient.js";

/** @typedef {import("../client.gen.js").StandingOrder & {holder?: string}} StandingOrder */

export const refreshOrders = inOrder(async () => {
  const { items } = await dataOf(bank.write.GET("/v1/standing-orders", { params: { query: { limit: 200 } } }));
  const going = items.filter(({ status }) => status === "active" || status === "paused");
  return Promise.all(going.map(async (order) => ({ ...order, holder: await knownHolder(order.destination) })));
}, (standingOrders) => updateIfDifferent({ standingOrders }));

/**
 * @param {StandingOrder} order
 * @param {"skip" | "pause" | "resume" | "cancel"} action
 */
export async function changeOrder({ standing_order_id, due_at }, action) {
  const params = { path: { id: standing_order_id } };
  // A skip names the payment that the customer saw, so that a second tap skips no other.
  if (action === "skip") await dataOf(bank.write.POST("/v1/standing-orders/{id}/skip", { params, body: { due_at } }));
  else await dataOf(bank.write.POST(`/v1/standing-orders/{id}/${action}`, { params }));
  await refreshOrders();
}
