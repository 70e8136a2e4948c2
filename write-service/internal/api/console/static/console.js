// Conveniences only: every page works without this file.
"use strict";

for (const element of document.querySelectorAll(".scripted")) {
  element.hidden = Boolean(element.dataset.copies) && !navigator.clipboard;
}

document.addEventListener("click", async ({ target }) => {
  if (target.dataset.copies) {
    await navigator.clipboard.writeText(document.getElementById(target.dataset.copies).textContent);
    target.textContent = target.dataset.copied;
  }
});

function moveByRows(step) {
  const rows = [...document.querySelectorAll("main tbody tr")].filter((row) => row.querySelector("a, button"));
  const next = rows[rows.indexOf(document.activeElement.closest("tr")) + step];
  next?.querySelector("a, button").focus();
}

// By the key's place, so that they work while the keyboard is typing Hangul.
const shortcuts = {
  Slash: () => document.getElementById("q")?.select(),
  KeyJ: () => moveByRows(1),
  KeyK: () => moveByRows(-1),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.closest("input, select, textarea") || document.querySelector("dialog[open]");
  if (typing && event.code === "Escape" && event.target.id === "q") event.target.blur();
  if (!typing && !event.ctrlKey && !event.metaKey && !event.altKey && shortcuts[event.code]) {
    event.preventDefault();
    shortcuts[event.code]();
  }
});
