// Sends the upload form without leaving the page, so that the browser keeps the chosen
// file through the questions and the preview. Without this, the file is chosen at each step.
"use strict";

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "upload") return;
  event.preventDefault();
  if (form.inert) return;
  const main = form.closest("main");
  const body = new FormData(form);
  const showSending = (sending) => {
    form.inert = sending;
    main.ariaBusy = sending;
    form.querySelector("#sending").hidden = !sending;
  };
  form.querySelector("#unsent").hidden = true;
  showSending(true);
  try {
    const reply = await fetch(event.submitter?.getAttribute("formaction") ?? form.action, { method: "POST", body });
    if (reply.redirected) return location.assign(reply.url);
    showReply(main, form, new DOMParser().parseFromString(await reply.text(), "text/html"));
  } catch {
    form.querySelector("#unsent").hidden = false;
  } finally {
    showSending(false);
  }
});

function showReply(main, form, page) {
  const emptyInput = page.querySelector("#upload [type=file]");
  if (!emptyInput) { // The request was refused before its form was read. A proxy's own error page has no alert, and so throws.
    const alert = page.querySelector("[role=alert]");
    alert.classList.add("outcome");
    dropOutcome();
    return form.after(alert);
  }
  emptyInput.replaceWith(form.elements.file);
  for (const hint of page.querySelectorAll(".unscripted")) hint.remove();
  main.replaceChildren(...page.querySelector("main").children);
  // Going on takes a press of its own, so a second Enter cannot skip the preview.
  const next = main.querySelector("#questions select, #other-encoding, [role=alert], #preview");
  if (next.tabIndex < 0) next.tabIndex = -1;
  next.focus();
}

function dropOutcome() {
  for (const element of document.querySelectorAll(".outcome")) element.remove();
}

// A preview holds only for what was sent, and answers only for their file and route.
document.addEventListener("change", ({ target }) => {
  if (target.form?.id !== "upload") return;
  dropOutcome();
  if (target.name === "file" || target.name === "route") document.getElementById("answers")?.remove();
});
