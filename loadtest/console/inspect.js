// The rules that every page of the console is held to. inspect returns what breaks them, at the window's present width.

// Users' own text, ids and addresses, which the console shows as they are.
const asGiven = "bdi, .code, code, pre, textarea";

function inspect(alsoInTheOtherLanguage) {
  if (!document.querySelector("link[href^='/console/static/']")) return []; // not one of the console's pages
  if (document.readyState !== "complete") throw new Error("the page is still loading");
  const faults = faultsOfPage();
  const other = alsoInTheOtherLanguage && !document.querySelector("dialog[open]") && otherLanguage();
  if (other) {
    const { body, activeElement, documentElement: root } = document;
    const [language, scrolled] = [root.lang, scrollY];
    document.body = other.body;
    root.lang = other.lang;
    faults.push(...faultsOfPage());
    document.body = body;
    root.lang = language;
    activeElement.focus();
    scrollTo(0, scrolled);
  }
  return [...new Set(faults)].slice(0, 12);
}

// otherLanguage follows the language switch without leaving the page, and then switches back.
function otherLanguage() {
  const link = document.querySelector("header #language");
  if (!link || location.pathname !== link.pathname) return null;
  const get = (address) => {
    const request = new XMLHttpRequest();
    request.open("GET", address, false); // a promise would never settle in a window that has scripts switched off
    request.send();
    return request.responseText;
  };
  if (!window.inOtherLanguage) {
    const page = new DOMParser().parseFromString(get(link.href), "text/html");
    get("/console/nowhere?lang=" + document.documentElement.lang);
    window.inOtherLanguage = { body: page.body, lang: page.documentElement.lang };
  }
  return window.inOtherLanguage;
}

function faultsOfPage() {
  const root = document.documentElement;
  const faults = [...outOfReach(document.body), ...wrongWords()];
  for (const box of [root, ...document.querySelectorAll(".panel")]) {
    if (box.scrollWidth > box.clientWidth + 1) faults.push(`${nameOf(box.querySelector("table") ?? box)} is ${box.scrollWidth - box.clientWidth} px too wide`);
  }
  const seen = new Set();
  for (const dialogue of document.querySelectorAll("dialog")) {
    if (!dialogue.open && seen.has(dialogue.ariaLabel)) continue;
    seen.add(dialogue.ariaLabel);
    const wasOpen = dialogue.open;
    dialogue.open = true;
    faults.push(...outOfReach(dialogue));
    const { top, bottom } = dialogue.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight || dialogue.scrollWidth > dialogue.clientWidth + 1) faults.push(`${nameOf(dialogue)} does not fit`);
    if (!wasOpen) dialogue.open = false;
  }
  return faults.map((fault) => `${location.pathname} in ${root.lang} at ${innerWidth} px: ${fault}`);
}

function nameOf(element) {
  return `<${element.localName}${element.id && "#" + element.id}> "${element.textContent.trim().replace(/\s+/g, " ").slice(0, 30)}"`;
}

function* outOfReach(within) {
  for (const control of within.querySelectorAll("a:not(.skip), button, input, select, textarea")) {
    if (!control.checkVisibility()) continue;
    const { left, right } = control.getBoundingClientRect();
    if (left < 0 || right > document.documentElement.clientWidth + 0.5) yield `${nameOf(control)} is off the screen`;
    if (control.localName === "button" && control.scrollWidth > control.clientWidth + 1) yield `${nameOf(control)} is too small for its words`;
    for (let box = control.parentElement; box && box !== document.body; box = box.parentElement) {
      const edges = box.getBoundingClientRect();
      if (getComputedStyle(box).overflowX !== "visible" && (left < edges.left - 0.5 || right > edges.right + 0.5)) yield `${nameOf(control)} is cut off`;
      if (box.localName === "dialog") break;
    }
  }
}

function* wrongWords() {
  const texts = [];
  for (const walk = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); walk.nextNode();) {
    texts.push([walk.currentNode.parentElement, walk.currentNode.data]);
  }
  for (const name of ["placeholder", "aria-label"]) {
    for (const element of document.querySelectorAll(`body [${name}]`)) texts.push([element, element.getAttribute(name)]);
  }
  for (const [element, text] of texts) {
    const inEnglish = element.closest("[lang]").lang === "en";
    const quoted = `"${text.trim().slice(0, 80)}" in <${element.localName}>`;
    if (/⟦|ZgotmplZ|%!|\{\d\}/.test(text) && !element.closest("bdi") || text.includes("⟦")) yield `a text is missing: ${quoted}`;
    if (inEnglish && /\S(은행|뱅크)/.test(text)) yield `a bank's Korean name: ${quoted}`;
    if (element.closest(asGiven)) continue;
    if (inEnglish && /\p{Script=Hangul}/u.test(text)) yield `Korean that is not marked as a user's own: ${quoted}`;
    if (/(^|[\s(])[a-z]{2,}([._][a-z]{2,})+($|[\s,)])/.test(text)) yield `a raw code: ${quoted}`;
    if (/\bopr_\w{26}/.test(text)) yield `an operator's id in place of their name: ${quoted}`;
    if (!inEnglish && element.matches(".pill, th") && /^[A-Za-z_ ]+$/.test(text) && text.trim()) yield `not in Korean: ${quoted}`;
  }
}
