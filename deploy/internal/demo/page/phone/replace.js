// "New phone" throws the keys away, and the account can never be reached without them.
import { forgetAll } from "../app/storage.js";
import { byId } from "../dom.js";
import { state, update } from "../state.js";

export function startReplacing() {
  // Another tab may be in the middle of a transfer.
  byId("new-phone").addEventListener("click", () => state.notice === "otherTab" || byId("replace").showModal());
  byId("keep-phone").addEventListener("click", () => byId("replace").close());
  byId("replace-phone").addEventListener("click", async () => {
    await forgetAll();
    update({ calls: [] });
    location.reload();
  });
}
