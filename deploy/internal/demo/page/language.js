import { all, byId } from "./dom.js";
import { state, update, watch } from "./state.js";
import benchTexts from "./bench/texts.js";
import phoneTexts from "./phone/texts.js";

/** @type {Record<string, string[]>} Each is in English, and then in Korean. */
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

/** @param {string} time */
export const day = (time) => new Date(time).toLocaleDateString(state.language, { year: "numeric", month: "long", day: "numeric", weekday: "short" });

/** @param {string} time */
export const dayAndTime = (time) => new Date(time).toLocaleString(state.language, { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

/** @param {number | undefined} amount */
export const fee = (amount) => (amount === 0 ? text("free") : amount && won(amount));

/** @param {string} code The bank's, for a refusal. */
export const explain = (code) => (hasText(code) ? text(code) : text("otherReason", code));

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
    for (const holder of all("[data-text]")) holder.textContent = text(holder.dataset.text);
    for (const field of all("[data-label]")) field.ariaLabel = field.placeholder = text(field.dataset.label);
  });
}
