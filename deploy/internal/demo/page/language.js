import { byId } from "./dom.js";
import { state, update, watch } from "./state.js";
import benchTexts from "./bench/texts.js";
import phoneTexts from "./phone/texts.js";

/** @type {Record<string, [en: string, ko: string]>} */
const texts = { ...benchTexts, ...phoneTexts };

/** @param {string} name */
export const hasText = (name) => Object.hasOwn(texts, name);

/**
 * @param {string} name
 * @param {string | number} [value] It takes the place of {}.
 */
export function text(name, value) {
  const [en, ko] = texts[name];
  return (state.language === "ko" ? ko : en).replace("{}", () => String(value));
}

/** @param {number} amount */
export const won = (amount) => text("won", amount.toLocaleString("en"));

/**
 * @param {string | number} time
 * @param {Intl.DateTimeFormatOptions} [more]
 */
export const clock = (time, more) =>
  new Date(time).toLocaleString(state.language, { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23", ...more });

export function startLanguage() {
  update({ language: (localStorage.getItem("language") ?? navigator.language).startsWith("ko") ? "ko" : "en" });
  const other = () => (state.language === "ko" ? "en" : "ko");
  byId("language").addEventListener("click", () => {
    localStorage.setItem("language", other());
    update({ language: other() });
  });
  watch([], () => {
    document.documentElement.lang = state.language;
    byId("language").lang = other();
    for (const holder of document.querySelectorAll("[data-text]")) holder.textContent = text(holder.dataset.text);
  });
}
