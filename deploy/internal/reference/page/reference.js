// Shows one of the documents that the page links to. The address only chooses
// among them: Swagger UI is never given a URL that came from outside.
const links = [...document.querySelectorAll("nav a")];
const chosen = links.find((link) => link.dataset.api === new URLSearchParams(location.search).get("api")) ?? links[0];
const signedIn = document.querySelector("#signed-in");

chosen.setAttribute("aria-current", "page");
document.querySelector("#customer").hidden = chosen.dataset.try !== "as-customer";
document.querySelector("#read-only").hidden = "try" in chosen.dataset;

/** @type {{token: string, account_id: string, documents: Record<string, string>} | null} */
const customer = chosen.dataset.try === "as-customer" ? JSON.parse(sessionStorage.getItem("test-customer")) : null;

// The page waits for a whole reply, which a stream never gives.
const withoutStreams = () => ({
  statePlugins: { spec: { wrapSelectors: { allowTryItOutFor: (allowed) => (_, path, method) => !path.endsWith("/stream") && allowed(path, method) } } },
});

const ui = SwaggerUIBundle({
  dom_id: "#document",
  url: `/reference/${chosen.dataset.api}.yaml`,
  queryConfigEnabled: false,
  validatorUrl: null,
  supportedSubmitMethods: "try" in chosen.dataset ? ["get", "post", "put", "patch", "delete"] : [],
  deepLinking: true,
  plugins: [withoutStreams],
  responseInterceptor: withCustomersExamples,
  onComplete: authorize,
});

/** The test customer has a copy of the document, whose examples name their own things. */
function withCustomersExamples(response) {
  if (customer && response.url.endsWith(`/reference/${chosen.dataset.api}.yaml`)) response.text = customer.documents[chosen.dataset.api];
  return response;
}

function authorize() {
  if (!customer) return;
  ui.preauthorizeApiKey("session", customer.token);
  signedIn.textContent = `Signed in. Your account is ${customer.account_id}, and the examples work as they stand.`;
}

document.querySelector("#new-customer").addEventListener("click", async () => {
  signedIn.textContent = "Making a customer…";
  try {
    const reply = await fetch("/reference/customer", { method: "POST" });
    const made = await reply.json();
    if (!reply.ok) throw new Error(made.detail);
    sessionStorage.setItem("test-customer", JSON.stringify(made));
    location.reload();
  } catch (error) {
    signedIn.textContent = `No customer was made: ${error.message}`;
  }
});
