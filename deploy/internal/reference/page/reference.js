// Shows one of the documents that the page links to. The address only chooses
// among them: Swagger UI is never given a URL that came from outside.
const links = [...document.querySelectorAll("nav a")];
const chosen = links.find((link) => link.dataset.api === new URLSearchParams(location.search).get("api")) ?? links[0];
const signedIn = document.querySelector("#signed-in");

chosen.setAttribute("aria-current", "page");
document.querySelector("#customer").hidden = chosen.dataset.try !== "as-customer";
document.querySelector("#read-only").hidden = "try" in chosen.dataset;

const ui = SwaggerUIBundle({
  dom_id: "#document",
  url: `/reference/${chosen.dataset.api}.yaml`,
  queryConfigEnabled: false,
  validatorUrl: null,
  supportedSubmitMethods: "try" in chosen.dataset ? ["get", "post", "put", "delete"] : [],
  deepLinking: true,
  onComplete: authorize,
});

/** Gives Swagger UI the test customer's token, and shows what their requests need. */
function authorize() {
  const [customer, other] = JSON.parse(sessionStorage.getItem("test-customers")) ?? [];
  if (!customer || chosen.dataset.try !== "as-customer") return;
  ui.preauthorizeApiKey("session", customer.token);
  signedIn.textContent = `Signed in. Your account is ${customer.account_id}. ` +
    `You can pay bank ${other.bank_code}, account number ${other.account_number}.`;
}

document.querySelector("#new-customer").addEventListener("click", async () => {
  try {
    const wanted = { balance: 1_000_000, count: 2, token_ttl_seconds: 24 * 60 * 60 };
    const reply = await fetch("/sandbox/customers", { method: "POST", body: JSON.stringify(wanted) });
    const { items, detail } = await reply.json();
    if (!reply.ok) throw new Error(detail);
    sessionStorage.setItem("test-customers", JSON.stringify(items.map(({ device_key_pem, ...customer }) => customer)));
    authorize();
  } catch (error) {
    signedIn.textContent = `No customer was made: ${error.message}`;
  }
});
