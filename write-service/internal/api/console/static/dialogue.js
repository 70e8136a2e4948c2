// The browser opens and closes a dialogue, and keeps the page behind it out of reach. This adds what it leaves out.
"use strict";

function openDialogue(dialogue) {
  dialogue.close(); // a refused form arrives open, but not modal
  document.querySelector(`[command=show-modal][commandfor="${dialogue.id}"]`)?.focus(); // to which Escape returns
  dialogue.showModal();
  dialogue.querySelector("[aria-invalid]")?.focus();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[commandfor]");
  if (!button) return;
  if (button.getAttribute("command") === "show-modal") window.stop(); // or a page that reloads itself would take the dialogue with it
  if ("commandForElement" in button) return;
  const dialogue = document.getElementById(button.getAttribute("commandfor")); // for an older browser
  if (dialogue.open) dialogue.close();
  else openDialogue(dialogue);
});

// Left to itself, Tab goes from a dialogue's last button to the address bar.
document.addEventListener("keydown", (event) => {
  const dialogue = document.querySelector("dialog:modal");
  if (!dialogue || event.key !== "Tab") return;
  const stops = [...dialogue.querySelectorAll("a, button, input:not([type=hidden]), select, textarea")];
  if (event.shiftKey) stops.reverse();
  if (document.activeElement === stops.at(-1) || !stops.includes(document.activeElement)) {
    event.preventDefault();
    stops[0].focus();
  }
});

// A form that is sent after its session has ended is kept in this tab, until the same operator has signed in again.
const operator = document.body.dataset.operator;
const typedFields = (form) => [...form.querySelectorAll("input:not([type=hidden], [type=password]), select, textarea")];

document.addEventListener("submit", ({ target: form }) => {
  if (!form.closest("dialog")) return;
  const typed = typedFields(form).map(({ value, checked }) => ({ value, checked }));
  sessionStorage.draft = JSON.stringify({ operator, action: form.getAttribute("action"), id: form.elements.namedItem("id")?.value, typed });
});

function restoreDraft(draft) {
  const form = [...document.querySelectorAll("dialog form")].find((form) =>
    form.getAttribute("action") === draft.action && form.elements.namedItem("id")?.value === draft.id);
  if (!form) return;
  typedFields(form).forEach((field, i) => Object.assign(field, draft.typed[i]));
  const notice = Object.assign(document.createElement("p"), { className: "notice wait", role: "alert", textContent: document.body.dataset.unsent });
  form.querySelector("h2").after(notice);
  openDialogue(form.closest("dialog"));
}

if (sessionStorage.draft) {
  const draft = JSON.parse(sessionStorage.draft);
  if (operator) {
    sessionStorage.removeItem("draft");
    if (draft.unsent && draft.operator === operator) restoreDraft(draft);
  } else if (new URLSearchParams(location.search).has("unsent")) {
    sessionStorage.draft = JSON.stringify({ ...draft, unsent: true });
  }
}

const refused = document.querySelector("dialog[open]:not(:modal)");
if (refused) openDialogue(refused);
// The address is that of the form's action, which a reload would send again.
if (location.pathname.startsWith("/console/do/")) history.replaceState(null, "", document.body.dataset.here);
