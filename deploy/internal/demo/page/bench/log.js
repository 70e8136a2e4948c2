// The phone's calls, newest first. It has no token, signature or account number.
import { NO_REPLY } from "../app/http.js";
import { byId, element } from "../dom.js";
import { clock, text } from "../language.js";
import { state, update, watch } from "../state.js";

export function startLog() {
  // It outlives a reload, to show that the key does. A call that was under way never got its reply.
  update({ calls: (JSON.parse(sessionStorage.getItem("calls")) ?? []).map((call) => ({ status: NO_REPLY, ...call })) });
  update({ tries: JSON.parse(sessionStorage.getItem("tries")) ?? {} });
  watch(["tries"], () => sessionStorage.setItem("tries", JSON.stringify(state.tries)));
  watch(["calls"], () => {
    sessionStorage.setItem("calls", JSON.stringify(state.calls));
    byId("calls").replaceChildren(...withoutRepeatedPolls(state.calls).map(row));
  });
}

/** @param {import("../app/http.js").Call[]} calls */
function withoutRepeatedPolls(calls) {
  const repeats = (call, other) => call.request === other?.request && call.request.startsWith("GET");
  return calls.filter((call, index) => {
    const [newer, older] = [calls[index - 1], calls[index + 1]];
    return call.status === undefined ? !repeats(call, older) : !(repeats(call, newer) && call.says === newer.says);
  });
}

/** @param {import("../app/http.js").Call} call */
function row({ at, request, key, signed, status, says, replayed }) {
  const tag = (name, applies) => (applies ? [" ", element("span", `tag ${name}`, text(name))] : []);
  return element("tr", "",
    element("td", "", clock(at)),
    element("td", "", request.replace(/\b([a-z]{3})_\w{16,}(\w{4})/, "$1_…$2"), ...tag("signed", signed)),
    element("td", "", key ? element("span", "tag key", key.slice(0, 8)) : ""),
    element("td", "", outcome(status, says), ...tag("replayed", replayed)));
}

function outcome(status, says = "") {
  if (status === undefined) return text("waiting");
  if (status === NO_REPLY) return element("b", "bad", text("noReply"));
  return element("b", status >= 400 || says === "UNKNOWN" ? "wait" : "good", `${status} ${says}`.trim());
}
